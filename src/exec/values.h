// The shape of an `isa::Value` for each type, and its concrete form.
#pragma once

#include "exec/run.h"

namespace lanesmith::exec {

struct Shape {
  int count = 0;  ///< Of terms. None for an align state.
  int width = 0;
};
[[nodiscard]] Shape shapeOf(const ir::Type& type);

/// The argument at `position`, from the bytes that hold it: one for each bit of a mask. A pointer needs none.
[[nodiscard]] isa::Value argumentFrom(const ir::Type& type, int position, std::span<const term::Term> bytes);
/// How many bytes that takes.
[[nodiscard]] size_t bytesOf(const ir::Type& type);

[[nodiscard]] isa::Value toValue(const ir::Type& type, int position, const Datum& datum);
/// Of a value that holds constants.
[[nodiscard]] Datum toDatum(const ir::Type& type, const isa::Value& value);

/// Copies the bytes of `contents` from `offset`, with zeros outside it.
void fillFrom(std::span<const uint8_t> contents, int64_t offset, std::span<term::Term> bytes);

}  // namespace lanesmith::exec
