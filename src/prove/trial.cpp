#include "prove/trial.h"

#include <algorithm>

#include "exec/naming.h"
#include "exec/values.h"
#include "numeric/any_order.h"
#include "numeric/values.h"
#include "prove/nans.h"
#include "prove/placement.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using Kind = ir::Type::Kind;
using term::Term;

term::Pool::Options poolOptions(term::Pool::Mode mode, const Options& options) {
  return {mode, options.nansEqual, options.reorderReductions,
          mode == term::Pool::Mode::Prove && options.emitQuery != nullptr};
}

}  // namespace

Trial::Trial(const Question& question, const Box& box)
    : question_(question), pool_(poolOptions(term::Pool::Mode::Prove, question.options)), box_(box) {}

Trial::Trial(const Question& question, const Sample& sample)
    : question_(question),
      pool_(poolOptions(term::Pool::Mode::Refute, question.options)),
      box_(Box::at(sample.integers)),
      sample_(sample) {}

ir::Element Trial::elementAt(const Position& at) const {
  if (at.buffer == isa::kUnifiedBuffer && unifiedElements_) {
    const auto after = unifiedElements_->upper_bound(at);
    if (after != unifiedElements_->begin()) return std::prev(after)->second;
  }
  return exec::elementOf(question_.function(), at.buffer);
}

void Trial::learnElements(const exec::Outcome& source) {
  unifiedElements_.emplace();
  for (const exec::Footprint& access : source.footprints) {
    if (access.at.buffer != isa::kUnifiedBuffer || access.at.isComputed()) continue;
    for (const ir::ValueId operand : access.op->operands) {
      const ir::Type& type = question_.function().typeOf(operand);
      if (type.is(Kind::Pointer) && type.space == ir::Space::Unified)
        unifiedElements_->emplace(access.at, type.element);
    }
  }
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
    words_.fill(at, bytes);
  }
  if (question_.options.noNanInputs) dropNans(at, bytes);
  const auto given = question_.options.arguments.find(at.buffer);
  if (given == question_.options.arguments.end()) return;
  const auto& [range, known] = given->second;
  if (range) return split(term::constant(static_cast<int>(bytes.size()) * 8, range->first), bytes);
  if (known.empty()) return;
  if (!at.frame.isConstant())
    throw exec::Undecided{exec::Undecided::Need::Fewer, at.frame, 0, question_.function().location};
  const int64_t count = std::clamp<int64_t>(std::ssize(known) - at.offset, 0, std::ssize(bytes));
  exec::fillFrom(known, at.offset, bytes.first(count));
}

Term Trial::junk(Side side, int width, const ir::Op* maker) {
  if (sample_ && side == Side::Target) return term::constant(width, sample_->junk);
  makers_.push_back(maker);
  return pool_.variable(width, {side == Side::Source ? exec::space::kSourceJunk : exec::space::kTargetJunk,
                                std::ssize(makers_) - 1});
}

std::vector<isa::Value> Trial::sourceArguments() {
  std::vector<isa::Value> values;
  for (const ir::Type& type : question_.function().argumentTypes()) {
    const int position = static_cast<int>(values.size());
    if (const auto axis = question_.axisOf(position)) {
      values.push_back({{extract(integers_[*axis], 0, bits(type.element))}});
      continue;
    }
    std::vector<Term> bytes(exec::bytesOf(type));
    if (!bytes.empty()) initial(Position::fixed(position, 0), bytes);
    values.push_back(exec::argumentFrom(type, position, bytes));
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
        for (size_t word = 0; word < terms.size(); word += 8)
          split(junk(Side::Target, 64, nullptr), std::span(terms).subspan(word, 8));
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
  return {.pool = &pool_,
          .initial = [this](const Position& at, std::span<Term> bytes) { initial(at, bytes); },
          .capacity =
              [this, side, &options](isa::BufferId buffer) {
                const bool mayOverRead = side == Side::Target && buffer != isa::kUnifiedBuffer;
                return exec::capacityOf(question_.function(), buffer) + (mayOverRead ? options.overRead : 0);
              },
          .special =
              [this, side, &options](std::string_view name) {
                if (name == numeric::kAnyOrder) return term::wide(side == Side::Source && options.anyOrder);
                const auto& all = question_.parameters;
                const auto found = std::ranges::find_if(
                    all, [&](const Parameter& p) { return p.argument < 0 && p.name == name; });
                return found == all.end() ? Term{} : integers_[found - all.begin()];
              },
          .junk = [this, side](int width, const ir::Op& op) { return junk(side, width, &op); },
          .namer = &question_.function(),
          .keepGoing = question_.target == nullptr,
          .footprints = true,
          .refineMasks = box_.refineMasks,
          .guardLoops = box_.guardLoops,
          .carriedNames = side == Side::Target && !box_.pairCarried ? 1 : 0,
          .deadline = options.deadline,
          .work = &work_};
}

exec::Outcome Trial::run(Side side, exec::Observer* observer) {
  exec::Setting chosen = setting(side);
  chosen.observer = observer;
  if (side == Side::Target) return execute(*question_.target, targetArguments(), chosen);
  exec::Outcome outcome = execute(*question_.source, sourceArguments(), chosen);
  if (unifiedElements_) return outcome;
  // Only the source's accesses tell what the Unified Buffer holds, so inputs that depend on it are made
  // again.
  learnElements(outcome);
  const bool typed = question_.options.noNanInputs || (sample_ && sample_->filler != Sample::Filler::Zeros);
  return typed && !unifiedElements_->empty() ? run(side, observer) : outcome;
}

Sample Trial::sampleOf(const Model& model) const {
  const Model all = box_.complete(model);
  Sample sample{box_.integers(all)};
  term::Pool constants;
  term::Rewriter evaluate(constants, [&](const term::Node& node, std::span<const Term>) {
    return node.kind == term::Kind::Variable ? term::constant(node.width, all.at(node.symbol)) : Term{};
  });
  for (const auto& [symbol, value] : all) {
    if (symbol.space == exec::space::kTargetJunk) sample.junk |= value;
    const std::optional<Position> at = words_.locate(symbol);
    if (!at) continue;
    const int64_t start = evaluate(at->address()).signedValue();
    for (int byte = 0; byte < 8; ++byte) {
      if (const auto bits = static_cast<uint8_t>(value >> (8 * byte)); bits != 0)
        sample.bytes[{at->buffer, start + byte}] = bits;
    }
  }
  // A target's arbitrary values all hold the same bytes in a replay, so make every byte count.
  if (sample.junk != 0) sample.junk = ~uint64_t{0};
  if (const auto block = question_.axisOf(-1))
    sample.integers[*block + 1] = std::max(sample.integers[*block + 1], sample.integers[*block] + 1);
  return sample;
}

}  // namespace lanesmith::prove
