#include "prove/check/trial.h"

#include <algorithm>

#include "exec/naming.h"
#include "exec/values.h"
#include "numeric/any_order.h"
#include "numeric/values.h"
#include "prove/lane/nans.h"
#include "prove/placement.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using Kind = ir::Type::Kind;
using term::Term;

term::Pool::Options poolOptions(term::Pool::Mode mode, const Options& options) {
  return {mode, options.nansEqual, options.reorderReductions};
}

}  // namespace

Trial::Trial(const Question& question, Case values, std::function<void(std::string)> auditor)
    : question_(question),
      pool_(poolOptions(term::Pool::Mode::Prove, question.options)),
      values_(std::move(values)) {
  audit(pool_, std::move(auditor));
  integers_ = values_.enter(pool_);
}

Trial::Trial(const Question& question, const Sample& sample)
    : question_(question),
      pool_(poolOptions(term::Pool::Mode::Refute, question.options)),
      values_(question, sample.integers),
      integers_(values_.enter(pool_)),
      sample_(sample) {}

ir::Element Trial::elementAt(const Position& at) const {
  const auto after = unifiedElements_.upper_bound(at);
  if (at.buffer == isa::kUnifiedBuffer && after != unifiedElements_.begin()) return std::prev(after)->second;
  return exec::elementOf(question_.function(), at.buffer);
}

bool Trial::learnElements(const exec::Outcome& source) {
  const size_t known = unifiedElements_.size();
  for (const exec::Footprint& access : source.footprints) {
    if (access.at.buffer != isa::kUnifiedBuffer || isFromData(access.at.frame)) continue;
    for (const ir::ValueId operand : access.op->operands) {
      const ir::Type& type = question_.function().typeOf(operand);
      if (type.is(Kind::Pointer) && type.space == ir::Space::Unified)
        unifiedElements_.emplace(access.at, type.element);
    }
  }
  return unifiedElements_.size() > known;
}

void Trial::dropNans(const Position& at, std::span<Term> bytes) {
  for (int64_t i = 0; i < std::ssize(bytes);) {
    const ir::Element element = elementAt(at + i);
    const int width = ir::bytes(element);
    const bool isElement = hasNans(element) && (at.offset + i) % width == 0 &&
                           i + width <= std::ssize(bytes) && urem(at.frame, term::wide(width)).is(0);
    if (isElement) split(withoutNan(pool_, element, join(bytes.subspan(i, width))), bytes.subspan(i, width));
    i += isElement ? width : 1;
  }
}

void Trial::initial(const Position& at, std::span<Term> bytes) {
  if (sample_) {
    sample_->fill(at, elementAt(at), bytes);
  } else {
    symbols_.fill(at, bytes);
  }
  if (question_.options.noNanInputs) dropNans(at, bytes);
  // Bytes of a symbolic frame stay arbitrary, even where they are known.
  if (!at.frame.isConstant()) return;
  if (const auto given = question_.options.arguments.find(at.buffer);
      given != question_.options.arguments.end()) {
    const auto& [range, known] = given->second;
    if (range) return split(term::constant(static_cast<int>(bytes.size()) * 8, range->first), bytes);
    exec::fillFrom(known, at.offset,
                   bytes.first(std::clamp<int64_t>(std::ssize(known) - at.offset, 0, std::ssize(bytes))));
  }
  for (size_t i = 0; i < question_.parameters.size(); ++i) {
    const Parameter& parameter = question_.parameters[i];
    for (int byte = 0;
         parameter.field && parameter.field->argument == at.buffer && byte < ir::bytes(parameter.type);
         ++byte) {
      const int64_t place = parameter.field->offset + byte - at.offset;
      if (place >= 0 && place < std::ssize(bytes)) bytes[place] = extract(integers()[i], 8 * byte, 8);
    }
  }
}

std::vector<isa::Value> Trial::sourceArguments() {
  std::vector<isa::Value> values;
  for (const ir::Type& type : question_.function().argumentTypes()) {
    const int position = static_cast<int>(values.size());
    if (const auto axis = question_.axisOf(position)) {
      values.push_back({{extract(integers()[*axis], 0, bits(type.element))}});
      continue;
    }
    std::vector<Term> bytes(exec::bytesOf(type));
    if (!bytes.empty()) initial(Position::fixed(position, 0), bytes);
    const bool isAlias = question_.aliased && question_.aliased->second == position;
    values.push_back(exec::argumentFrom(type, isAlias ? question_.aliased->first : position, bytes));
  }
  return values;
}

std::vector<isa::Value> Trial::targetArguments() {
  const std::vector<isa::Value> given = sourceArguments();
  const std::vector<ir::Type> ours = question_.function().argumentTypes();
  const std::vector<ir::Type> theirs = question_.target->function().argumentTypes();
  std::vector<isa::Value> values;
  for (const Pair& pair : question_.arguments) {
    const ir::Type& from = ours[pair.source];
    const ir::Type& to = theirs[pair.target];
    if (isLogical(to) && !isLogical(from)) {
      values.push_back(Placement(to, from).gather(std::span(given).subspan(pair.source)));
    } else if (isLogical(from) && !isLogical(to)) {
      const Placement placement(from, to);
      std::vector<Term> terms(size_t{ir::kRegisterBytes} * placement.registers, term::boolean(false));
      if (to.is(Kind::Register)) {
        for (size_t word = 0; word < terms.size(); word += 8) {
          const Term junk = sample_ ? term::wide(sample_->junk) : symbols_.unknown(64, {});
          split(junk, std::span(terms).subspan(word, 8));
        }
      }
      for (const int gap : placement.gaps) {
        if (question_.options.gapsIn == Gaps::Zero) terms[gap] = term::constant(8, 0);
      }
      for (size_t i = 0; i < placement.elements.size(); ++i)
        terms[placement.elements[i]] = given[pair.source].terms[i];
      for (auto first = terms.begin(); first != terms.end(); first += ir::kRegisterBytes)
        values.push_back({{first, first + ir::kRegisterBytes}});
    } else if (from.is(Kind::Scalar) && from.element != to.element) {
      values.push_back({{numeric::resize(from.element, given[pair.source].terms[0], bits(to.element))}});
    } else {
      values.push_back(given[pair.source]);
    }
  }
  return values;
}

exec::Setting Trial::setting(Side side) {
  const Options& options = question_.options;
  exec::Setting chosen{.symbols = &symbols_,
                       .namer = &question_.function(),
                       .keepGoing = question_.target == nullptr,
                       .guide = guide,
                       .lessons = &lessons[static_cast<size_t>(side)],
                       .normalForm = std::ref(normalForms_),
                       .deadline = options.deadline,
                       .mostWork = mostWork,
                       .work = &work_};
  chosen.initial = [this](const Position& at, std::span<Term> bytes) { initial(at, bytes); };
  chosen.capacity = [this, side, &options](isa::BufferId buffer) {
    const bool mayOverRead = side == Side::Target && buffer != isa::kUnifiedBuffer;
    return exec::capacityOf(question_.function(), buffer) + (mayOverRead ? options.overRead : 0);
  };
  chosen.special = [this, side, &options](std::string_view name) {
    if (name == numeric::kAnyOrder) return term::wide(side == Side::Source && options.anyOrder);
    const auto& all = question_.parameters;
    const auto found =
        std::ranges::find_if(all, [&](const Parameter& p) { return p.isBlock() && p.name == name; });
    return found == all.end() ? Term{} : integers()[found - all.begin()];
  };
  if (sample_ && side == Side::Target)
    chosen.undefined = [this](int width) { return term::constant(width, sample_->junk); };
  chosen.steers = [this](const ir::Type& type, Term value) {
    const std::optional<exec::InputByte> input = exec::asInput(value);
    if (input && onField &&
        (input->argument == isa::kUnifiedBuffer ||
         isPointer(question_.function().argumentType(input->argument))))
      onField(*input, type.element);
  };
  return chosen;
}

exec::Outcome Trial::run(Side side, exec::Setting::Data data, exec::Observer* observer) {
  exec::Setting chosen = setting(side);
  chosen.data = data;
  chosen.observer = observer;
  if (side == Side::Target) return execute(*question_.target, targetArguments(), chosen);
  exec::Outcome outcome = execute(*question_.source, sourceArguments(), chosen);
  // Only the source's accesses tell what the Unified Buffer holds, so inputs that depend on it are made
  // again.
  const bool typed = question_.options.noNanInputs || (sample_ && sample_->filler != Sample::Filler::Zeros);
  if (!learnElements(outcome) || !typed) return outcome;
  return execute(*question_.source, sourceArguments(), chosen);
}

std::vector<exec::Race> Trial::racesOf(Side side, const exec::Outcome& outcome) {
  return side == Side::Source ? liveRaces(*question_.source, sourceArguments(), setting(side), outcome)
                              : liveRaces(*question_.target, targetArguments(), setting(side), outcome);
}

Sample Trial::sampleOf(const Model& model) const {
  Sample sample;
  for (const Term value : integers()) sample.integers.push_back(value.signedValue());
  for (const auto& [symbol, value] : model) {
    // A target's arbitrary values all hold the same bytes in a replay, so make every byte count.
    const bool isJunk = symbol.space == exec::space::kUndefined || symbol.space == exec::space::kUnknown;
    if (isJunk && value != 0) sample.junk = ~uint64_t{0};
    const std::optional<Position> at = symbols_.locate(symbol);
    for (int byte = 0; at && at->frame.isConstant() && byte < 8; ++byte) {
      if (const auto bits = static_cast<uint8_t>(value >> (8 * byte)); bits != 0)
        sample.bytes[{at->buffer, at->offset + byte}] = bits;
    }
  }
  return sample;
}

}  // namespace lanesmith::prove
