// Between a logical vector or mask and the physical registers that hold it.
#pragma once

#include <span>
#include <vector>

#include "ir/type.h"
#include "isa/machine.h"

namespace lanesmith::prove {

/// `logical`, with the granularity of `physical` if it is a mask that has none of its own.
[[nodiscard]] ir::Type laidOut(ir::Type logical, const ir::Type& physical);

/// Where the terms of a logical value lie, counting through its registers one after another.
struct Placement {
  Placement(const ir::Type& logical, const ir::Type& physical);

  int registers = 0;
  std::vector<int> elements;  ///< For each term of the logical value.
  std::vector<int> gaps;      ///< Of the lanes that a lane stride leaves after each element.

  [[nodiscard]] isa::Value gather(std::span<const isa::Value> physical) const;
  [[nodiscard]] static term::Term at(std::span<const isa::Value> physical, int place) {
    return physical[place / ir::kRegisterBytes].terms[place % ir::kRegisterBytes];
  }
};

}  // namespace lanesmith::prove
