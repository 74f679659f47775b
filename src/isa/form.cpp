#include "isa/form.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/hash.h"

namespace lanesmith::isa {
namespace {

std::string written(const ir::AttributeValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("\"{}\"", *text);
  if (const auto* integer = std::get_if<int64_t>(&value)) return std::to_string(*integer);
  return fmt::format("[{}]", fmt::join(std::get<std::vector<int64_t>>(value), ", "));
}

}  // namespace

Form Form::of(const ir::Function& function, const ir::Op& op) {
  return {op.name, function.typesOf(op.operands), function.typesOf(op.results), op.attributes};
}

std::string typeSpelling(const Form& form) {
  return fmt::format("{} -> {}", ir::spelling(form.operands), ir::spelling(form.results));
}

std::string spelling(const Form& form) {
  std::vector<std::string> attributes;
  attributes.reserve(form.attributes.size());
  for (const ir::Attribute& attribute : form.attributes) {
    attributes.push_back(fmt::format("{} = {}", attribute.name, written(attribute.value)));
  }
  const std::string braces = attributes.empty() ? "" : fmt::format(" {{{}}}", fmt::join(attributes, ", "));
  return fmt::format("{}{} : {}", form.name, braces, typeSpelling(form));
}

size_t FormHash::operator()(const Form& form) const {
  size_t hash = std::hash<std::string>()(form.name);

  for (const auto* types : {&form.operands, &form.results}) {
    for (const ir::Type& type : *types) {
      hash = mix(hash, static_cast<size_t>(type.kind) | static_cast<size_t>(type.element) << 8 |
                           static_cast<size_t>(type.lanes) << 16);
    }
  }
  for (const ir::Attribute& attribute : form.attributes) {
    if (const auto* text = std::get_if<std::string>(&attribute.value))
      hash = mix(hash, std::hash<std::string>()(*text));
    if (const auto* integer = std::get_if<int64_t>(&attribute.value))
      hash = mix(hash, static_cast<size_t>(*integer));
  }
  return hash;
}

}  // namespace lanesmith::isa
