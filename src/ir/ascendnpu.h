// How the ops of AscendNPU IR correspond to those of VMI and VPTO: specs/ascendnpu.map, in both directions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"

namespace lanesmith::ir::ascendnpu {

enum class Signedness : uint8_t { AsTyped, Signed, Unsigned };

/// An op that is one of ours with the same operands.
struct Row {
  std::string theirs;
  std::string ours;
  Signedness signedness = Signedness::AsTyped;
  std::vector<size_t> order;  ///< For each of our operands, its position among theirs. Empty if the same.
  /// An attribute, under its two names. Its values are in the list named as ours is.
  std::string theirAttribute;
  std::string ourAttribute;
};

/// The row of an `arith`, `math` or `vector` op, or of an `ave` op. Null if there is none.
[[nodiscard]] const Row* rowOf(std::string_view theirs);

/// Translates a word by the map's `list`. Empty if the list lacks it.
[[nodiscard]] std::string_view ourName(std::string_view list, std::string_view theirs);
[[nodiscard]] std::string_view theirName(std::string_view list, std::string_view ours);

/// The integer type of the same width. Any other type stays as it is.
[[nodiscard]] Element withSignedness(Element element, Signedness signedness);
[[nodiscard]] Element signless(Element element);

/// The name of the argument, after all that are written, which holds a size that a memref's type leaves open.
[[nodiscard]] std::string sizeArgument(std::string_view memref, size_t dimension);

/// An `ave` op, less its operands.
struct Instruction {
  std::string name;
  std::vector<Attribute> attributes;
  const Row* row = nullptr;
};

/// The `ave` op for a vector instruction of VPTO, if there is one. `elements` are the types in its registers:
/// those of its operands, then those of its results.
[[nodiscard]] std::optional<Instruction> instructionFor(std::string_view op,
                                                        std::span<const Attribute> attributes,
                                                        std::span<const Element> elements);

/// Whether `emit::printAve` can write this instruction. A bitcast, which is none, counts.
[[nodiscard]] bool hasInstruction(std::string_view op, std::span<const Attribute> attributes,
                                  std::span<const Element> elements);

/// For people: `ave.hir.vtruncf <part_odd> <rint> sat=1`.
[[nodiscard]] std::optional<std::string> aveName(std::string_view op, std::span<const Attribute> attributes,
                                                 std::span<const Element> elements);

/// The attribute of a load or a store whose address may have any alignment.
inline constexpr const char* kUnaligned = "ave.unaligned_ub_access";

}  // namespace lanesmith::ir::ascendnpu
