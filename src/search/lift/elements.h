// What one element is, wherever it sits. It is a term: a constant, adjacent bytes of an input, or an
// uninterpreted function that stands for a lane op, applied to other elements.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <tuple>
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

class Elements {
 public:
  /// Elements with equal sources make a vector with no merge.
  struct Source {
    enum class Kind : uint8_t { Constant, Input, Computed };
    Kind kind = Kind::Constant;
    int64_t id = 0;  ///< The bits of a constant, the number of an origin, or that of an operation.

    auto operator<=>(const Source&) const = default;
  };

  [[nodiscard]] term::Pool& pool() { return pool_; }
  [[nodiscard]] const Origin& origin(int64_t id) const { return origins_[static_cast<size_t>(id)]; }
  [[nodiscard]] const Operation& operation(int64_t id) const { return operations_[static_cast<size_t>(id)]; }
  [[nodiscard]] int add(const Origin& origin);
  [[nodiscard]] int add(const Operation& operation);

  [[nodiscard]] Source sourceOf(term::Term element) const;
  /// Of an input, in its origin.
  [[nodiscard]] static int64_t offsetOf(term::Term input);

  [[nodiscard]] term::Term inputByte(int64_t origin, int64_t offset) {
    return pool_.variable(8, {static_cast<int32_t>(origin), offset});
  }
  /// The element of `size` bytes at this place. It counts as read from then on.
  [[nodiscard]] term::Term input(int64_t origin, int64_t offset, int size);
  [[nodiscard]] bool hasRead(int64_t origin, int64_t offset, int size) const {
    return read_.contains({origin, offset, size});
  }
  /// `operands` has one element for each vector operand.
  [[nodiscard]] term::Term computed(int operation, std::span<const term::Term> operands);
  [[nodiscard]] term::Term junk(int width);
  /// Notes that `pieces`, which are plain, are also the result of an op: a shift by whole bytes, say.
  void alias(std::span<const term::Term> pieces, term::Term element);

  /// Whether `piece` is a constant, or part of an element or of junk: data that was only moved.
  [[nodiscard]] bool isPlain(term::Term piece) const;
  [[nodiscard]] static bool isJunk(term::Term piece);
  /// The size of the computed element that starts with `byte`.
  [[nodiscard]] std::optional<int> computedBytes(term::Term byte) const;
  /// The element that these bytes, or this one bit, hold. None if they mix several.
  [[nodiscard]] std::optional<term::Term> read(std::span<const term::Term> pieces);
  /// Truncated, or extended with zeros.
  [[nodiscard]] term::Term resize(term::Term element, int bytes);

 private:
  [[nodiscard]] bool isComputed(term::Term piece) const;
  [[nodiscard]] std::optional<term::Term> readWhole(std::span<const term::Term> pieces);

  std::vector<Origin> origins_;
  std::vector<Operation> operations_;
  std::deque<term::Function> functions_;  ///< One for each operation. They outlive the pool.
  std::unordered_map<const term::Function*, int> operationOf_;
  term::Pool pool_{term::Pool::Mode::Prove};
  std::set<std::tuple<int64_t, int64_t, int>> read_;
  std::unordered_map<term::Term, term::Term, term::TermHash> aliases_;
};

}  // namespace lanesmith::lift
