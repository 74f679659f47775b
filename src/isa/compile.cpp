#include "isa/compile.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "isa/language/operators.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using TypeKind = ir::Type::Kind;

/// A vector of this type with no cell set, unless the type is a scalar or a pointer.
std::optional<Vector> emptyVector(const ir::Type& type) {
  const auto make = [&](int64_t cells, int cellBits, int laneBits) {
    const size_t count = checkedIndex(cells, limits::kSpecValues);
    return Vector{std::make_shared<std::vector<Slot>>(count, Vector::kUnset), cellBits, laneBits, &type};
  };
  switch (type.kind) {
    case TypeKind::Register:
    case TypeKind::LogicalVector:
      return make(int64_t{type.lanes} * ir::bytes(type.element), 8, 8 * ir::bytes(type.element));
    case TypeKind::Mask: return make(ir::kRegisterBytes, 1, 1);
    case TypeKind::LogicalMask: return make(type.lanes, 1, 1);
    case TypeKind::Align: return make(kAlignStateBytes, 8, 8);
    case TypeKind::Scalar:
    case TypeKind::Pointer: break;
  }
  return std::nullopt;
}

class Compiler {
 public:
  Compiler(const Library& library, const Match& match, const Form& form, Instruction::Bound& bound)
      : library_(library),
        match_(match),
        form_(form),
        tape_(bound.tape),
        traits_(bound.traits),
        assembler_(tape_, traits_),
        evaluator_(library, assembler_) {}

  void run() {
    for (const Block* block : match_.path) traits_.pipe = block->pipe.value_or(traits_.pipe);
    for (const Binding& binding : match_.bindings) evaluator_.declare(binding.name, binding.item);
    declare(match_.spec->operands, match_.operandCounts, form_.operands, &Compiler::operand);
    const size_t firstResult = evaluator_.locals().size();
    declare(match_.spec->results, match_.resultCounts, form_.results, &Compiler::unsetResult);

    assembler_.rely(match_.evidence());
    for (const Block* block : match_.path) execute(block->before);
    for (auto block = match_.path.rbegin(); block != match_.path.rend(); ++block) execute((*block)->after);

    for (size_t index = 0; index < match_.resultCounts.size(); ++index) {
      finish(match_.spec->results[index], match_.resultCounts[index],
             evaluator_.locals()[firstResult + index].item);
    }
    deriveTraits();
  }

 private:
  void declare(std::span<const Parameter> parameters, std::span<const size_t> counts,
               std::span<const ir::Type> types, Item (Compiler::*make)(const Parameter&, const ir::Type&)) {
    auto type = types.begin();
    for (size_t index = 0; index < parameters.size(); ++index) {
      const Parameter& parameter = parameters[index];
      std::vector<Item> items;
      while (items.size() < counts[index]) items.push_back((this->*make)(parameter, *type++));
      const bool single = parameter.count != Parameter::Count::Any;
      evaluator_.declare(parameter.name, !single         ? listOf(std::move(items))
                                         : items.empty() ? Item{}
                                                         : items[0]);
    }
  }

  Item operand(const Parameter& parameter, const ir::Type& type) {
    if (library_.spelling(parameter.name) == "mask")
      traits_.maskOperand = static_cast<int>(tape_.operands.size());
    if (const auto vector = emptyVector(type)) {
      *vector->cells =
          consecutive(assembler_.allocate(vector->cellBits, vector->cells->size()), vector->cells->size());
      tape_.operands.push_back({*vector->cells});
      return {*vector};
    }
    if (type.is(TypeKind::Pointer)) {
      const Pointer pointer{assembler_.allocate(64), assembler_.allocate(Tape::kBufferBits)};
      tape_.operands.push_back({{pointer.offset, pointer.buffer}, true});
      return {pointer};
    }
    const Slot slot = assembler_.allocate(ir::bits(type.element));
    tape_.operands.push_back({{slot}});
    return {assembler_.bitsOf(slot)};
  }

  Item unsetResult(const Parameter& /*parameter*/, const ir::Type& type) {
    traits_.needsScope |= livesInScope(type);
    const auto vector = emptyVector(type);
    return vector ? Item{*vector} : Item{Unset{}};
  }

  static bool livesInScope(const ir::Type& type) {
    return type.is(TypeKind::Register) || type.is(TypeKind::Mask) || type.is(TypeKind::Align);
  }

  void execute(const std::vector<Statement>& statements) {
    if (evaluator_.execute(statements)) throw Error("only a 'def' may return");
  }

  void finish(const Parameter& parameter, size_t count, const Item& value) {
    try {
      if (parameter.count != Parameter::Count::Any) {
        if (count == 1) addResult(value);
        return;
      }
      if (value.list().size() != count) value.expected(fmt::format("a list of {}", count));
      for (const Item& item : value.list()) addResult(item);
    } catch (const Error& error) {
      throw Error(fmt::format("in the result '{}': {}", library_.spelling(parameter.name), error.message()));
    }
  }

  void addResult(const Item& value) {
    const ir::Type& type = form_.results[tape_.results.size()];
    Tape::Port port;
    if (const auto shape = emptyVector(type)) {
      const Vector vector = reshape(assembler_, value, *shape);
      const auto cells = vector.setCells(0, vector.cells->size());
      port.slots.assign(cells.begin(), cells.end());
    } else if (type.is(TypeKind::Pointer)) {
      port = {{value.pointer().offset, value.pointer().buffer}, true};
    } else {
      port.slots = {assembler_.whole(toBits(assembler_, value, ir::bits(type.element)))};
    }
    for (const Slot slot : port.slots) assembler_.read(slot);
    tape_.results.push_back(std::move(port));
  }

  void deriveTraits() {
    traits_.listed = match_.listed;
    traits_.evidence = match_.evidence().evidence;
    traits_.needsScope |= std::ranges::any_of(form_.operands, livesInScope);
    if (traits_.maskOperand < 0) return;
    const std::vector<Slot>& mask = tape_.operands[traits_.maskOperand].slots;
    traits_.ignoresMask = std::ranges::none_of(mask, [&](Slot slot) { return assembler_.isRead(slot); });
    if (!form_.operands[traits_.maskOperand].is(TypeKind::Mask)) return;
    for (int bit = 0; bit < ir::kRegisterBytes; ++bit) {
      traits_.maskBits[bit] = assembler_.isRead(mask[bit]);
      if (traits_.maskBits[bit]) traits_.maskLaneBytes = std::gcd(traits_.maskLaneBytes, bit);
    }
  }

  const Library& library_;
  const Match& match_;
  const Form& form_;
  Tape& tape_;
  Traits& traits_;
  Assembler assembler_;
  Evaluator evaluator_;
};

}  // namespace

std::unique_ptr<Instruction::Bound> compile(const Library& library, const Match& match, const Form& form) {
  auto bound = std::make_unique<Instruction::Bound>();
  locating(match.path.back()->position, [&] { Compiler(library, match, form, *bound).run(); });
  return bound;
}

}  // namespace lanesmith::isa
