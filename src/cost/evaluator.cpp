#include "cost/evaluator.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "exec/values.h"
#include "isa/inert_machine.h"

namespace lanesmith::cost {
namespace {

using term::Term;

/// Rows of 32 bytes go round 16 banks, and banks `b` and `b + 8` form a group.
constexpr int kRowShift = 5;
constexpr int kBanks = 16;
constexpr int kGroups = 8;

int bankOf(int64_t row) { return static_cast<int>(row & (kBanks - 1)); }

}  // namespace

struct Evaluator::Effect final : isa::InertMachine {
  using InertMachine::InertMachine;

  void load(isa::Pipe /*pipe*/, const isa::Address& at, std::span<Term> bytes, Term when) override {
    std::ranges::fill(bytes, term::constant(8, 0));
    if (!when.is(0)) touch(at, 0, std::ssize(bytes));
  }
  void store(isa::Pipe /*pipe*/, const isa::Address& at, std::span<const Term> /*bytes*/,
             std::span<const Term> enabled) override {
    const auto on = [](Term condition) { return !condition.is(0); };
    touch(at, std::ranges::find_if(enabled, on) - enabled.begin(),
          enabled.rend() - std::find_if(enabled.rbegin(), enabled.rend(), on));
  }
  Term special(std::string_view name) override { return term::wide(name == "block_num" ? 1 : 0); }
  Term arbitrary(int width) override { return term::constant(width, 0); }

  void touch(const isa::Address& at, int64_t from, int64_t to) {
    if (from >= to || !at.offset.isConstant()) return;
    const uint64_t start = at.offset.value();
    if (!first) first = start + from;
    length = std::max(length, static_cast<int64_t>(start + to - *first));
    const auto skew = static_cast<int64_t>((start + from) & term::lowBits(kRowShift));
    for (int64_t i = 0; i << kRowShift < skew + to - from; ++i)
      rows.push_back(static_cast<int64_t>((start + from) >> kRowShift) + i);
  }

  std::optional<uint64_t> first;
  int64_t length = 0;
  std::vector<int64_t> rows;
};

uint16_t Footprint::banksAt(int64_t firstByte) const {
  return std::rotl(banks, bankOf(firstByte >> kRowShift));
}

/// Registers of zeros, and masks with every lane on.
const isa::Value& Evaluator::blankOf(const ir::Type& type) {
  const exec::Shape shape =
      type.is(ir::Type::Kind::Align) ? exec::Shape{isa::kAlignStateBytes, 8} : exec::shapeOf(type);
  isa::Value& blank = blanks_[{shape.count, shape.width}];
  if (blank.terms.empty())
    blank.terms.assign(shape.count, term::constant(shape.width, shape.width == 1 ? 1 : 0));
  return blank;
}

Evaluator::Effect Evaluator::evaluate(const Node& node) {
  const ir::Op& op = *node.op;
  scalars_.resize(std::max(scalars_.size(), op.operands.size()));
  operands_.clear();
  for (size_t i = 0; i < op.operands.size(); ++i) {
    const Slot& slot = slots_[op.operands[i]];
    const ir::Type& type = function_.typeOf(op.operands[i]);
    if (isScalar(type) || isPointer(type)) {
      scalars_[i].terms.assign(1,
                               term::constant(exec::shapeOf(type).width, static_cast<uint64_t>(slot.number)));
      scalars_[i].buffer = slot.buffer;
      operands_.push_back(&scalars_[i]);
    } else {
      operands_.push_back(slot.contents != nullptr ? slot.contents : &blankOf(type));
    }
  }
  results_.resize(std::max(results_.size(), op.results.size()));
  Effect effect(pool_);
  node.instruction->evaluate(effect, operands_, std::span(results_).first(op.results.size()));
  return effect;
}

void Evaluator::computeScalars(const Node& node) {
  evaluate(node);
  for (size_t i = 0; i < node.op->results.size(); ++i) {
    const ir::Type& type = function_.typeOf(node.op->results[i]);
    if (!isScalar(type) && !isPointer(type)) continue;
    Slot& slot = slots_[node.op->results[i]];
    slot.number = results_[i].terms[0].isConstant() ? results_[i].terms[0].signedValue() : 0;
    slot.buffer = results_[i].buffer;
  }
}

void Evaluator::computeContents(const Node& node) {
  const auto unknown = [this](ir::ValueId value) {
    return isVector(function_.typeOf(value)) && slots_[value].contents == nullptr;
  };
  if (node.instruction->traits().loads || std::ranges::any_of(node.op->operands, unknown)) return;
  evaluate(node);
  for (size_t i = 0; i < node.op->results.size(); ++i)
    slots_[node.op->results[i]].contents = &contents_.emplace_back(results_[i]);
}

Footprint Evaluator::measure(const Node& node, const std::vector<bool>& varies) {
  const ir::Op& op = *node.op;
  const isa::Traits& traits = node.instruction->traits();
  const auto pointerIn = [this](const std::vector<ir::ValueId>& values) {
    return std::ranges::find_if(values, [this](ir::ValueId id) { return isPointer(function_.typeOf(id)); });
  };
  Footprint footprint;
  const auto base = pointerIn(op.operands);
  const auto result = pointerIn(op.results);
  if (base != op.operands.end()) footprint.base = *base;
  if (result != op.results.end()) footprint.result = *result;
  const auto pointer = [&] {
    return footprint.result ? results_[result - op.results.begin()].terms[0].value() : 0;
  };

  Effect effect = evaluate(node);
  uint64_t address = effect.first.value_or(0);
  const uint64_t given = pointer();
  uint64_t constant = given;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    const ir::Type& type = function_.typeOf(op.operands[i]);
    if (!varies[op.operands[i]] || (!isIntegerScalar(type) && !isPointer(type))) continue;
    int64_t& number = slots_[op.operands[i]].number;
    const auto [slope, fresh] = slopes_.try_emplace({&traits, i});
    if (fresh) {
      // A step of a whole row keeps every alignment.
      const int64_t before = number;
      number = before ^ 1 << kRowShift;
      const Effect moved = evaluate(node);
      const int64_t step = std::exchange(number, before) - before;
      if (effect.first && moved.first)
        slope->second.address = static_cast<int64_t>(*moved.first - *effect.first) / step;
      slope->second.pointer = static_cast<int64_t>(pointer() - given) / step;
    }
    footprint.terms.push_back({op.operands[i], slope->second.address, slope->second.pointer});
    address -= static_cast<uint64_t>(slope->second.address) * number;
    constant -= static_cast<uint64_t>(slope->second.pointer) * number;
    if (!effect.first) slopes_.erase(slope);
  }
  footprint.address = static_cast<int64_t>(address);
  footprint.pointer = static_cast<int64_t>(constant);
  if (!effect.first) return footprint;

  // A bank serves one row a cycle. A group serves two rows of a plain load, and one of anything else.
  const auto index = indexOperand(function_, op, traits);
  std::ranges::sort(effect.rows);
  std::array<int, kBanks> rows{};
  for (const int64_t row : std::span(effect.rows.begin(), std::ranges::unique(effect.rows).begin()))
    ++rows[bankOf(row - static_cast<int64_t>(*effect.first >> kRowShift))];
  int passes = 1;
  for (int bank = 0; bank < kBanks; ++bank) {
    if (rows[bank] > 0) footprint.banks |= static_cast<uint16_t>(1U << bank);
    passes = std::max(passes, rows[bank] + (traits.stores || index ? rows[bank ^ kGroups] : 0));
  }
  footprint.length = effect.length;
  footprint.passes = static_cast<uint8_t>(std::min(passes, UINT8_MAX));
  if (index && slots_[*index].contents == nullptr) {
    footprint.banks = UINT16_MAX;
    footprint.passes = 0;
  }
  return footprint;
}

}  // namespace lanesmith::cost
