// What new code in the place of a vector function may use, and what it could not keep.
#include <algorithm>

#include "front/cce/lowering.h"

namespace lanesmith::front::cce {

void Lowering::noteVariable(std::string spelling, const Cell& cell) {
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
    surroundings_->variables.push_back(
        {std::move(spelling), type.is(Type::Kind::Integer) ? ir::Type::scalar(type.element) : irType(type),
         emit(cell.value, type), needsCast});
  } catch (const Error&) {
    // It is a pointer that no instruction could take.
  }
}

void Lowering::noteSurroundings() {
  const Location where = code_.location();
  for (const auto& [spelling, cell] : inputs_.held()) noteVariable(spelling, cell);
  for (const Node& each : unit_.constants) noteVariable(each.text, {constant(each), each.type});
  surroundings_->context = code_.snapshot();
  code_.locate(where);
}

void Lowering::noteObstacles(const Locals& beforeScope) {
  if (!inputs_.outputs(beforeScope, /*withScalars=*/true).empty())
    surroundings_->obstacle = "it changes a variable that later code may read";
  if (std::ranges::any_of(unit_.types, [](const Type& each) {
        return each.is(Type::Kind::Register) && ir::bits(each.element) == 64;
      }))
    surroundings_->obstacle =
        "it has 64-bit elements, for which the vendor's library has other instructions than ours";
}

}  // namespace lanesmith::front::cce
