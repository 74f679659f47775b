#include "front/cce/surroundings.h"

#include <algorithm>

namespace lanesmith::front::cce {
namespace {

void noteVariable(Objects& objects, std::string spelling, const Cell& cell,
                  std::vector<Variable>& variables) {
  const Type& type = *cell.type;
  const bool isNumber = type.is(Type::Kind::Integer) || type.is(Type::Kind::Pointer);
  if (isNumber ? !std::holds_alternative<Affine>(cell.value) : !std::holds_alternative<ValueId>(cell.value))
    return;
  if (spelling.find(".__") != std::string::npos || spelling.find("->__") != std::string::npos) return;
  if (spelling.ends_with(".reg[0]")) spelling.resize(spelling.rfind('.'));
  const auto isSpeltWith = [&](const char* words) { return type.name.find(words) != std::string::npos; };
  const bool needsCast =
      type.is(Type::Kind::Pointer) &&
      (spelling.ends_with(')') || !type.space || isSpeltWith("const ") || isSpeltWith("volatile ") ||
       (type.element == ir::Element::U8 && !isSpeltWith("unsigned char")));
  try {
    variables.push_back({std::move(spelling),
                         type.is(Type::Kind::Integer) ? ir::Type::scalar(type.element) : irType(type),
                         objects.emit(cell.value, type), needsCast});
  } catch (const Error&) {
    // It is a pointer that no instruction could take.
  }
}

}  // namespace

std::vector<Variable> variablesAround(const Unit& unit, const Inputs& inputs, Objects& objects) {
  std::vector<Variable> variables;
  for (const auto& [spelling, cell] : inputs.held()) noteVariable(objects, spelling, cell, variables);
  for (const Node& each : unit.constants)
    noteVariable(objects, each.text, {objects.constant(each), each.type}, variables);
  return variables;
}

std::string obstacleOf(const Unit& unit, const Inputs& inputs, const Locals& beforeScope) {
  const auto isWide = [](const Type& each) {
    return each.is(Type::Kind::Register) && ir::bits(each.element) == 64;
  };
  if (std::ranges::any_of(unit.types, isWide))
    return "it has 64-bit elements, for which the vendor's library has other instructions than ours";
  return inputs.outputs(beforeScope, /*withScalars=*/true).empty()
             ? ""
             : "it changes a variable that later code may read";
}

}  // namespace lanesmith::front::cce
