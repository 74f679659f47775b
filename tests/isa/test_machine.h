#pragma once

#include <functional>
#include <map>
#include <set>

#include "isa/isa.h"

namespace lanesmith::isa {

/// Writes down all that an instruction does, as terms. Memory does not remember stores.
class TestMachine final : public Machine {
 public:
  /// `input` makes each term that comes from outside, given its width and a name for it.
  using Input = std::function<term::Term(int, term::Symbol)>;
  /// `value` gives what an address or a count comes to.
  using Concrete = std::function<uint64_t(term::Term)>;

  TestMachine(term::Pool& pool, Input input, Concrete value)
      : pool_(pool), input_(std::move(input)), value_(std::move(value)) {}

  /// Appends the results' terms to `effects` too.
  std::vector<Value> run(const Instruction& instruction, const std::vector<Value>& operands,
                         size_t resultCount) {
    std::vector<const Value*> pointers;
    pointers.reserve(operands.size());
    for (const Value& operand : operands) pointers.push_back(&operand);
    std::vector<Value> results(resultCount);
    instruction.evaluate(*this, pointers, results);
    for (const Value& result : results)
      effects.insert(effects.end(), result.terms.begin(), result.terms.end());
    return results;
  }

  term::Pool& pool() override { return pool_; }
  void load(Pipe /*pipe*/, const Address& at, std::span<term::Term> bytes, term::Term when) override {
    const uint64_t first = value_(at.offset);
    if (value_(when) == 1) effects.push_back(at.offset);
    for (size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = input_(8, {kMemory, static_cast<int64_t>(first + i)});
  }
  void store(Pipe /*pipe*/, const Address& at, std::span<const term::Term> bytes,
             std::span<const term::Term> enabled) override {
    for (size_t i = 0; i < bytes.size(); ++i) {
      if (value_(enabled[i]) == 1)
        effects.insert(effects.end(), {enabled[i], at.offset + term::constant(64, i), bytes[i]});
    }
  }
  void copy(Pipe /*pipe*/, const Address& to, const Address& from, term::Term length) override {
    if (value_(length) != 0) effects.insert(effects.end(), {to.offset, from.offset, length});
  }
  void requireAligned(const Address& at, int /*alignment*/, term::Term when) override {
    if (value_(when) == 1) effects.push_back(at.offset);
  }
  void require(term::Term condition, std::string_view /*reason*/) override {
    if (value_(condition) == 0) effects.push_back(condition);
  }
  void sync(const Sync& event) override { effects.push_back(term::constant(64, event.id)); }
  term::Term special(std::string_view name) override {
    return name == "ctrl" ? input_(64, {kControl, 0}) : term::constant(64, 0);
  }
  void setSpecial(std::string_view /*name*/, term::Term value) override { effects.push_back(value); }
  uint64_t concrete(term::Term value) override { return value_(value); }
  term::Term arbitrary(int width) override { return input_(width, {kArbitrary, arbitraries_++}); }
  void rely(const Fact& fact) override { facts.insert(fact.name); }

  static constexpr int kMemory = -1;
  static constexpr int kControl = -2;
  static constexpr int kArbitrary = -3;

  std::vector<term::Term> effects;
  std::set<std::string> facts;

 private:
  term::Pool& pool_;
  Input input_;
  Concrete value_;
  int64_t arbitraries_ = 0;
};

/// An operand of this type, made of `input`'s terms in the space `position`.
inline Value operandOf(const ir::Type& type, int position, const TestMachine::Input& input) {
  using Kind = ir::Type::Kind;
  const bool isMask = type.is(Kind::Mask) || type.is(Kind::LogicalMask);
  const int width = isMask                   ? 1
                    : type.is(Kind::Scalar)  ? ir::bits(type.element)
                    : type.is(Kind::Pointer) ? 64
                                             : 8;
  int count = type.is(Kind::Register) || type.is(Kind::Mask) ? ir::kRegisterBytes : 1;
  if (type.is(Kind::Align)) count = kAlignStateBytes;
  if (type.is(Kind::LogicalVector) || type.is(Kind::LogicalMask))
    count = type.lanes * ir::bytes(type.element);
  Value value;
  for (int cell = 0; cell < count; ++cell) value.terms.push_back(input(width, {position, cell}));
  return value;
}

}  // namespace lanesmith::isa
