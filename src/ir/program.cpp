#include "ir/program.h"

#include <fmt/format.h>

#include "ir/op_kind.h"

namespace lanesmith::ir {

const AttributeValue* Op::find(std::string_view attribute) const {
  for (const Attribute& candidate : attributes) {
    if (candidate.name == attribute) return &candidate.value;
  }
  return nullptr;
}

std::string_view Op::text(std::string_view attribute, std::string_view otherwise) const {
  const AttributeValue* value = find(attribute);
  if (value == nullptr) return otherwise;
  if (const auto* found = std::get_if<std::string>(value)) return *found;
  throw Error(location, fmt::format("attribute '{}' of {} must be a string", attribute, name));
}

int64_t Op::integer(std::string_view attribute, int64_t otherwise) const {
  const AttributeValue* value = find(attribute);
  if (value == nullptr) return otherwise;
  if (const auto* found = std::get_if<int64_t>(value)) return *found;
  throw Error(location, fmt::format("attribute '{}' of {} must be an integer", attribute, name));
}

void Op::set(std::string_view attribute, AttributeValue value) {
  for (Attribute& candidate : attributes) {
    if (candidate.name != attribute) continue;
    candidate.value = std::move(value);
    return;
  }
  attributes.push_back({std::string(attribute), std::move(value)});
}

std::vector<Type> Function::typesOf(std::span<const ValueId> ids) const {
  std::vector<Type> types;
  for (const ValueId id : ids) types.push_back(typeOf(id));
  return types;
}

bool Op::isLogical() const { return isA(name, Dialect::Vmi); }

bool Op::isBitcast() const { return isA(name, OpKind::RegisterCast); }

bool Function::isLogical() const {
  bool found = false;
  walk(body, [&](const Op& op) { found = found || op.isLogical(); });
  return found;
}

ValueId Function::addValue(Type type, std::string valueName) {
  values.push_back({type, std::move(valueName)});
  return static_cast<ValueId>(values.size() - 1);
}

}  // namespace lanesmith::ir
