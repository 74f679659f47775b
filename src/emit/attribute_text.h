#pragma once

#include <string>

#include "ir/program.h"
#include "ir/syntax.h"

namespace lanesmith::emit {

/// An attribute's value where a custom form places it. A constant is a value of `result`.
[[nodiscard]] std::string placedAttribute(const ir::AttributeValue& value, const ir::AttributeSyntax& syntax,
                                          ir::Piece::Style style, const ir::Type& result);

/// `name = value` for a dictionary, or nothing for a unit attribute that is off. `constantType` is the
/// type written after a constant.
[[nodiscard]] std::string dictionaryEntry(const ir::Attribute& attribute, const ir::AttributeSyntax& syntax,
                                          const ir::Type& result, std::string_view constantType);

}  // namespace lanesmith::emit
