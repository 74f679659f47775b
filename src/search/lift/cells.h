// What one element is, wherever it sits: the lifter's hash-consed expressions, and their bytes as terms.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/index.h"
#include "term/pool.h"

namespace lanesmith::lift {

/// Where input bytes come from.
struct Origin {
  enum class Kind : uint8_t {
    Memory,    ///< At `address` plus a constant.
    Register,  ///< The result of an op that stays as it is.
    Uniform,   ///< The same, with one value in every lane.
    Scalar,
  };
  Kind kind = Kind::Memory;
  analysis::Index address;
  ir::ValueId value = 0;

  auto operator<=>(const Origin&) const = default;
};

/// A memory origin's address plus `offset` is a multiple of `bytes`.
struct Alignment {
  int bytes = 1;
  int64_t offset = 0;
};

/// A constant, or else a value of the function.
struct ScalarOperand {
  ir::Element element = ir::Element::I32;
  std::optional<ir::ValueId> value;
  int64_t bits = 0;

  bool operator==(const ScalarOperand&) const = default;
};

/// A lane op with its scalars.
struct Operation {
  std::string name;
  std::vector<ir::Attribute> attributes;
  /// A vector of this element type, which for a predicate is I1, or a scalar.
  std::vector<std::variant<ir::Element, ScalarOperand>> operands;
  ir::Element result = ir::Element::I1;

  bool operator==(const Operation&) const = default;
};

using CellId = int;

struct Cell {
  enum class Kind : uint8_t { Constant, Input, Computed };
  Kind kind = Kind::Constant;
  int bits = 0;
  int source = 0;                ///< The origin of an input, or the operation that computes it.
  int64_t offset = 0;            ///< In its origin; for a constant, its bits.
  std::vector<CellId> operands;  ///< One for each vector operand.

  auto operator<=>(const Cell&) const = default;
};

class Cells {
 public:
  [[nodiscard]] term::Pool& pool() { return pool_; }
  [[nodiscard]] const Cell& operator[](CellId id) const { return *cells_[static_cast<size_t>(id)]; }
  [[nodiscard]] const Origin& origin(int id) const { return origins_[static_cast<size_t>(id)]; }
  [[nodiscard]] const Operation& operation(int id) const { return operations_[static_cast<size_t>(id)]; }

  [[nodiscard]] bool contains(const Cell& cell) const { return ids_.contains(cell); }

  [[nodiscard]] int add(const Origin& origin);
  [[nodiscard]] int add(const Operation& operation);
  [[nodiscard]] CellId add(Cell cell);

  [[nodiscard]] term::Term inputByte(int origin, int64_t offset) {
    return pool_.variable(8, {origin, offset});
  }
  [[nodiscard]] term::Term junk(int width);
  /// The variable that stands for a computed cell.
  [[nodiscard]] term::Term variable(CellId id);
  /// Notes that `pieces`, which are plain, are also the result of an op: a shift by whole bytes, say.
  void alias(std::span<const term::Term> pieces, CellId id);

  /// Whether `piece` is a constant or part of a variable: data that was only moved.
  [[nodiscard]] static bool isPlain(term::Term piece);
  [[nodiscard]] static bool isJunk(term::Term piece);
  /// The size of the computed cell that starts with `byte`.
  [[nodiscard]] std::optional<int> computedBytes(term::Term byte) const;
  /// The element that these bytes, or this one bit, hold. None if they mix several.
  [[nodiscard]] std::optional<CellId> read(std::span<const term::Term> pieces);
  /// `id`, truncated or extended with zeros.
  [[nodiscard]] CellId resize(CellId id, int bytes);

 private:
  [[nodiscard]] std::optional<CellId> readWhole(std::span<const term::Term> pieces);

  term::Pool pool_{term::Pool::Mode::Prove};
  std::vector<Origin> origins_;
  std::vector<Operation> operations_;
  std::map<Cell, CellId> ids_;
  std::vector<const Cell*> cells_;
  std::unordered_map<term::Term, CellId, term::TermHash> aliases_;
};

}  // namespace lanesmith::lift
