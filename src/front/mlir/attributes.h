// The meaning of written attributes.
#pragma once

#include <vector>

#include "front/mlir/statement.h"
#include "ir/program.h"

namespace lanesmith::front::mlir {

/// Whether an attribute is an annotation for some pass, which by MLIR's rules an op may drop.
[[nodiscard]] inline bool isDiscardable(const Entry& entry) {
  return entry.name.find('.') != std::string_view::npos;
}

/// An `overflow` or `fastmath` flag that grants something.
[[nodiscard]] inline bool isLaxFlag(const Entry& entry) {
  const bool isFlag = entry.name == "fastmath" || entry.name == "overflow" || entry.name == "overflowFlags";
  return isFlag && entry.value.find("none") == std::string_view::npos;
}

/// An attribute that is a number, a truth value, a string, an enumerator or an array of integers.
[[nodiscard]] ir::AttributeValue plainAttribute(const Source& source, std::string_view text);

/// The attributes of `statement`, under their usual names and spellings and without hints and discardable
/// ones. A constant's is read as a value of `result`: for a vector, as one entry a lane.
[[nodiscard]] std::vector<ir::Attribute> readAttributes(const Source& source, const Statement& statement,
                                                        const ir::Type& result);

}  // namespace lanesmith::front::mlir
