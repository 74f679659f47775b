#include "analysis/op_table.h"

#include <algorithm>

#include "support/hash.h"

namespace lanesmith::analysis {
namespace {

constexpr int kLaneBytes = 4;
/// An address with room below it.
constexpr int64_t kProbeAddress = 4096;

bool isAlign(const ir::Type& type) { return type.is(ir::Type::Kind::Align); }

bool sameTerms(const std::vector<isa::Value>& a, const std::vector<isa::Value>& b) {
  return std::ranges::equal(a, b, {}, &isa::Value::terms, &isa::Value::terms);
}

/// Runs one spec on chosen operands.
class Classifier {
 public:
  Classifier(const OpTable& table, OpInfo& info) : table_(table), info_(info), types_(info.form.operands) {}

  void classify() {
    const isa::Traits& traits = info_.traits();
    const std::vector<ir::Type>& results = info_.form.results;
    const auto pointer = std::ranges::find_if(types_, ir::isPointer);
    if (pointer != types_.end()) info_.pointerOperand = static_cast<int>(pointer - types_.begin());
    const bool isMemoryBarrier = traits.synchronizes && !info_.text("kind").empty() && types_.empty();
    const bool usesOtherPipe =
        info_.accessesMemory() && !traits.needsScope && (traits.stores || traits.pipe != isa::Pipe::Scalar);
    if (traits.synchronizes || traits.writesSpecial || usesOtherPipe) {
      info_.opClass = isMemoryBarrier ? OpClass::Barrier : OpClass::Stateful;
      return;
    }
    if (info_.pointerOperand >= 0) measureAddresses();
    if (std::ranges::any_of(types_, isAlign) || std::ranges::any_of(results, isAlign)) {
      info_.opClass = OpClass::Stream;
    } else if (info_.accessesMemory()) {
      classifyAccess();
    } else if (std::ranges::none_of(results, ir::isData)) {
      info_.opClass = OpClass::Scalar;
    } else if (results.size() == 2 && isMask(results[0]) && isIntegerScalar(results[1])) {
      info_.opClass = OpClass::TailMask;
    } else if (std::ranges::any_of(types_, ir::isLogical) || std::ranges::any_of(results, ir::isLogical)) {
      info_.opClass = OpClass::CrossLane;
    } else {
      classifyComputation();
    }
  }

 private:
  /// Full masks, and 1 for all else.
  [[nodiscard]] std::vector<isa::Value> plain() const {
    std::vector<isa::Value> operands;
    for (const ir::Type& type : types_) operands.push_back(filled(type, isPointer(type) ? kProbeAddress : 1));
    return operands;
  }

  /// Random registers and masks, turned by `turn` lanes.
  [[nodiscard]] std::vector<isa::Value> random(uint64_t seed, int turn) const {
    std::vector<isa::Value> operands = plain();
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!isData(types_[i])) continue;
      for (term::Term& item : operands[i].terms)
        item = term::constant(item.width(), (seed = mix(seed, 1)) >> 40);
      if (turn != 0) std::ranges::rotate(operands[i].terms, operands[i].terms.begin() + turn * kLaneBytes);
    }
    return operands;
  }

  [[nodiscard]] Evaluation run(const std::vector<isa::Value>& operands) {
    return table_.run(info_, pool_, operands);
  }

  [[nodiscard]] std::pair<int64_t, int64_t> addressAndNext(const std::vector<isa::Value>& operands) {
    const Evaluation done = run(operands);
    const bool givesPointer = !done.results.empty() && isPointer(info_.form.results.back());
    return {done.accesses.empty() ? 0 : done.accesses.front(),
            givesPointer ? done.results.back().terms.front().signedValue() : 0};
  }

  void measureAddresses() {
    info_.addressScales.resize(types_.size());
    info_.advanceScales.resize(types_.size());
    const auto [address, next] = addressAndNext(plain());
    info_.advance = next - kProbeAddress;
    for (size_t i = 0; i < types_.size(); ++i) {
      if (!isIntegerScalar(types_[i])) continue;
      std::vector<isa::Value> operands = plain();
      operands[i] = filled(types_[i], 2);
      const auto [movedAddress, movedNext] = addressAndNext(operands);
      info_.addressScales[i] = movedAddress - address;
      info_.advanceScales[i] = movedNext - next;
      info_.advance -= movedNext - next;
      if (movedAddress != address && types_[i].element == ir::Element::Index)
        info_.offsetOperand = static_cast<int>(i);
    }
  }

  void classifyAccess() {
    const Evaluation done = run(plain());
    info_.opClass = info_.traits().stores ? OpClass::Store : OpClass::Load;
    std::vector<isa::Value> operands = plain();
    for (size_t i = 0; i < types_.size(); ++i) {
      if (isVector(types_[i])) operands[i] = filled(types_[i], 0);
    }
    if (run(operands).accesses != done.accesses) info_.opClass = OpClass::Indexed;
    if (done.accesses.size() == 1) info_.extent = static_cast<int>(done.ends[0] - done.accesses[0]);
    if (info_.is(OpClass::Indexed)) return;
    testInactiveLanes();
    info_.movesVerbatim = info_.offsetOperand >= 0 && info_.extent == ir::kRegisterBytes && keepsOrder();
  }

  /// Of an access to a register's worth of adjacent bytes.
  [[nodiscard]] bool keepsOrder() {
    std::vector<isa::Value> operands = plain();
    const bool stores = info_.traits().stores;
    if (stores) operands.front() = random(1, 0).front();
    const Evaluation done = run(operands);
    const std::vector<term::Term>& bytes = (stores ? operands : done.results).front().terms;
    for (int64_t at = done.accesses.front(); const term::Term byte : bytes) {
      const auto stored = done.stored.find(at);
      if (stores ? stored == done.stored.end() || stored->second != byte : pool_.variable(8, {0, at}) != byte)
        return false;
      ++at;
    }
    return true;
  }

  void classifyComputation() {
    constexpr int kTurn = 5;
    const std::vector<isa::Value> operands = random(1, 0);
    std::vector<isa::Value> results = run(operands).results;
    if (types_.size() == 1 && sameTerms(operands, results)) {
      info_.opClass = OpClass::Bitcast;
      return;
    }
    for (isa::Value& result : results)
      std::ranges::rotate(result.terms, result.terms.begin() + kTurn * kLaneBytes);
    const bool turnsToo = sameTerms(results, run(random(1, kTurn)).results);
    info_.opClass = turnsToo ? OpClass::LaneWise : OpClass::CrossLane;
    testInactiveLanes();
  }

  void testInactiveLanes() {
    const int mask = info_.traits().maskOperand;
    if (mask < 0) return;
    const auto withNoLanes = [&](uint64_t seed) {
      std::vector<isa::Value> operands = random(seed, 0);
      operands[mask] = filled(types_[mask], 0);
      return run(operands);
    };
    const Evaluation first = withNoLanes(1);
    info_.hidesInactiveLanes = first.stored.empty() && sameTerms(first.results, withNoLanes(2).results);
  }

  const OpTable& table_;
  OpInfo& info_;
  const std::vector<ir::Type>& types_;
  term::Pool pool_;
};

}  // namespace

std::string_view OpInfo::text(std::string_view attribute) const {
  const auto found = std::ranges::find(form.attributes, attribute, &ir::Attribute::name);
  const auto* value = found == form.attributes.end() ? nullptr : std::get_if<std::string>(&found->value);
  return value != nullptr ? std::string_view(*value) : std::string_view();
}

const OpInfo& OpTable::of(const isa::Form& form, const Location& where) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = known_.find(form); found != known_.end()) return *found->second;
  auto info =
      std::make_unique<OpInfo>(OpInfo{form, isa_.bind(form, language_, where), isa::FormHash{}(form)});
  try {
    Classifier(*this, *info).classify();
  } catch (const Error&) {
    // The spec does not support these operands, so nothing is known of the op.
    info->opClass = OpClass::Stateful;
  }
  return *known_.emplace(form, std::move(info)).first->second;
}

const OpInfo* OpTable::find(const isa::Form& form) const {
  const std::optional<isa::LegalForm> legal = isa_.find(form);
  return legal && legal->listed ? &of(form) : nullptr;
}

std::vector<const OpInfo*> OpTable::variants(const OpInfo& info, std::string_view attribute) const {
  std::vector<ir::Element> elements;
  for (const ir::Type& type : {info.form.operands.front(), info.form.results.front()})
    elements.push_back(type.element);
  std::vector<const OpInfo*> found{&info};
  for (const isa::LegalForm& other : isa_.forms(info.form.name, elements)) {
    const auto value = std::ranges::find(other.form.attributes, attribute, &ir::Attribute::name);
    if (value == other.form.attributes.end()) continue;
    isa::Form form = info.form;
    std::erase_if(form.attributes, [&](const ir::Attribute& each) { return each.name == attribute; });
    form.attributes.push_back(*value);
    std::ranges::sort(form.attributes, {}, &ir::Attribute::name);
    if (const OpInfo* variant = find(form); variant != nullptr && std::ranges::count(found, variant) == 0)
      found.push_back(variant);
  }
  return found;
}

}  // namespace lanesmith::analysis
