#include "prove/diagnose/blame.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "prove/diagnose/causes.h"
#include "prove/diagnose/spelling.h"
#include "prove/lane/nans.h"

namespace lanesmith::prove {
namespace {

using term::Term;

Term unfiltered(Term term) {
  const bool filtered = !term.isConstant() && term.node().function != nullptr &&
                        filtersNans(*term.node().function) && !exec::asInput(term.node().operands[0]);
  return filtered ? term.node().operands[0] : term;
}

/// What the source holds in its registers, in any lane and at any time.
struct SourceValues final : exec::Observer {
  void executed(const ir::Op& /*op*/, std::span<const isa::Value* const> /*operands*/,
                std::span<const isa::Value> results, std::span<const exec::Access> /*accesses*/) override {
    for (const isa::Value& value : results) {
      for (const Term term : value.terms) {
        if (!term.isConstant()) nodes.insert(&term.node());
      }
    }
  }

  std::unordered_set<const term::Node*> nodes;
};

/// The first byte in which two terms differ, of each.
std::pair<Term, Term> firstDifference(Term expected, Term actual) {
  const int width = std::min(8, actual.width());
  std::pair<Term, Term> bytes;
  for (int low = 0; low + width <= actual.width() && bytes.first == bytes.second; low += width)
    bytes = {extract(expected, low, width), extract(actual, low, width)};
  return bytes;
}

/// Follows one byte of the wrong value, and the byte that should be in its place.
class Tracer final : public exec::Observer {
 public:
  Tracer(const Trial& trial, const Goal& goal, std::vector<Divergence> causes)
      : function_(trial.question().target->function()),
        spell_(trial),
        spellInFull_(trial, true),
        goal_(goal),
        causes_(std::move(causes)) {
    std::tie(wanted_, wrong_) = firstDifference(unfiltered(goal.expected), unfiltered(goal.actual));
    for (size_t i = 0; i < causes_.size(); ++i)
      depths_[firstDifference(causes_[i].expected, causes_[i].actual).second] = i + 1;
  }

  void executed(const ir::Op& op, std::span<const isa::Value* const> operands,
                std::span<const isa::Value> results, std::span<const exec::Access> accesses) override {
    const auto inOperands = [&](Term byte) {
      return std::ranges::any_of(operands,
                                 [&](const isa::Value* value) { return placeIn(*value, byte) >= 0; });
    };
    for (size_t i = 0; i < results.size() && made_.empty(); ++i) {
      if (const int64_t place = placeIn(results[i], wrong_);
          place >= 0 && isVector(function_.typeOf(op.results[i]))) {
        made_ = line(op, fmt::format("puts it in lane {} of {}{}",
                                     place / bytes(function_.typeOf(op.results[i]).element),
                                     nameOf(op.results[i]), sourceOf(op, operands)));
      }
    }
    for (size_t i = 0; i < results.size() && depth_ < causes_.size(); ++i)
      noteCause(op, op.results[i], results[i]);
    if (!results.empty() && inOperands(wanted_) &&
        std::ranges::all_of(results, [&](const isa::Value& value) { return placeIn(value, wanted_) < 0; })) {
      lost_ = line(op, "is given the right value and does not pass it on");
    }
    for (const exec::Access& access : accesses) {
      const bool covers = goal_.kind == Goal::Kind::Memory && access.buffer == goal_.at.buffer &&
                          access.offset <= goal_.at.offset && goal_.at.offset < access.offset + access.length;
      if (!access.isStore || storedExactly_) continue;
      storedExactly_ = !wrong_.isConstant() && inOperands(wrong_);
      if (storedExactly_ || covers) noteStore(op);
    }
    for (const ir::ValueId result : op.results) {
      if (isMask(function_.typeOf(result)))
        maskMakers_[result] = op.isBitcast() ? maskMakers_[op.operands.front()] : &op;
    }
  }

  [[nodiscard]] std::vector<std::string> lines(bool withMask) const {
    std::vector<std::string> all{!cause_.empty() ? cause_
                                 : made_.empty() ? lost_
                                                 : made_,
                                 stored_, withMask ? masked_ : ""};
    std::erase(all, "");
    return all;
  }

 private:
  void noteStore(const ir::Op& op) {
    stored_ = line(op, storedExactly_ ? "stores it" : "is the last store to span it");
    const ir::Op* maker = maskMakers_[op.operands.back()];
    masked_ = maker != nullptr ? line(*maker, "makes the mask of that store") : "";
  }

  /// Some causes lie inside one op, such as the partial sums of a reduction. The deepest that is in a
  /// register counts.
  void noteCause(const ir::Op& op, ir::ValueId result, const isa::Value& value) {
    const ir::Type& type = function_.typeOf(result);
    for (size_t place = 0; place < value.terms.size() && isVector(type); ++place) {
      const auto found = depths_.find(value.terms[place]);
      if (found == depths_.end() || found->second <= depth_ || value.terms[place].isConstant()) continue;
      depth_ = found->second;
      const auto& [expected, actual] = causes_[depth_ - 1];
      const Speller& spell = spell_(expected) == spell_(actual) ? spellInFull_ : spell_;
      cause_ =
          line(op, fmt::format("is where it goes wrong: lane {} of {} should be {} but is {}",
                               place / bytes(type.element), nameOf(result), spell(expected), spell(actual)));
    }
  }

  static int64_t placeIn(const isa::Value& value, Term byte) {
    const auto found = std::ranges::find(value.terms, byte);
    return byte.isConstant() || found == value.terms.end() ? -1 : found - value.terms.begin();
  }

  [[nodiscard]] std::string nameOf(ir::ValueId value) const {
    const std::string& name = function_.values[value].name;
    return name.empty() ? "its result" : function_.language == ir::Language::Cce ? name : "%" + name;
  }

  [[nodiscard]] std::string sourceOf(const ir::Op& op, std::span<const isa::Value* const> operands) const {
    for (size_t i = 0; i < operands.size(); ++i) {
      const ir::Type& type = function_.typeOf(op.operands[i]);
      const bool named = !function_.values[op.operands[i]].name.empty();
      if (isVector(type))
        return fmt::format(", from {}, which holds {}", named ? nameOf(op.operands[i]) : "a register",
                           spell_.lanes(type, *operands[i]));
    }
    return "";
  }

  static std::string line(const ir::Op& op, const std::string& what) {
    std::string text = fmt::format("{}: {}", op.location.str(), op.name);
    for (const char* attribute : {"dist", "part"}) {
      const auto* value = std::get_if<std::string>(op.find(attribute));
      if (value != nullptr) text += fmt::format(" {} {}", attribute, *value);
    }
    text += " " + what;
    for (const Location& call : op.location.calls()) text += fmt::format("\n    called from {}", call.str());
    return text;
  }

  const ir::Function& function_;
  Speller spell_;
  Speller spellInFull_;
  const Goal& goal_;
  std::vector<Divergence> causes_;
  std::unordered_map<Term, size_t, term::TermHash> depths_;  ///< Of one byte of each cause, from 1.
  size_t depth_ = 0;
  std::string cause_;
  Term wanted_;
  Term wrong_;
  std::string made_;
  std::string lost_;
  std::string stored_;
  std::string masked_;
  bool storedExactly_ = false;
  std::unordered_map<ir::ValueId, const ir::Op*> maskMakers_;
};

}  // namespace

std::vector<std::string> blame(Trial& trial, const Goal& goal, bool withMask) {
  SourceValues source;
  std::ignore = trial.run(Side::Source, exec::Setting::Data::Followed, &source);
  Tracer tracer(trial, goal,
                causesOf(trial.pool(), {unfiltered(goal.expected), unfiltered(goal.actual)}, source.nodes));
  std::ignore = trial.run(Side::Target, exec::Setting::Data::Followed, &tracer);
  return tracer.lines(withMask);
}

}  // namespace lanesmith::prove
