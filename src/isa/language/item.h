// The values that a spec computes with while it is compiled.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "isa/language/assembler.h"
#include "isa/language/syntax.h"

namespace lanesmith::isa {

struct Builtin;
struct Item;

struct None {};
/// A result that has no value yet.
struct Unset {};
struct Unspecified {};

struct Pointer {
  Slot offset = 0;
  Slot buffer = 0;
};

/// `when(condition, value)`.
struct Guarded {
  Bits value;
  Slot condition = 0;
};

/// Bytes or bits, read in lanes. Copies share their cells until one is assigned to.
struct Vector {
  static constexpr Slot kUnset = ~Slot{0};
  std::shared_ptr<std::vector<Slot>> cells;
  int cellBits = 8;
  int laneBits = 8;
  const ir::Type* type = nullptr;  ///< Of an operand, or of a result that has not been assigned whole.

  [[nodiscard]] size_t bits() const { return cells->size() * cellBits; }
  [[nodiscard]] size_t size() const { return bits() / laneBits; }
  /// Throws `Error` if a bit of lane `index` is not set.
  [[nodiscard]] Bits lane(Assembler& assembler, size_t index) const;
  /// Throws `Error` if one is not set.
  [[nodiscard]] std::span<const Slot> setCells(size_t first, size_t count) const;
  [[nodiscard]] Vector viewed(int64_t width) const;
};

using List = std::shared_ptr<const std::vector<Item>>;

/// The accessors throw an `Error` with no location for an item of another kind.
struct Item {
  std::variant<None, Unset, Unspecified, int64_t, std::string, ir::Element, List, Bits, Pointer, Guarded,
               Vector, const Fact*, const Definition*, const Builtin*>
      value;

  template <typename T>
  [[nodiscard]] const T* get() const {
    return std::get_if<T>(&value);
  }
  template <typename T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(value);
  }

  [[nodiscard]] int64_t integer() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] ir::Element element() const;
  [[nodiscard]] const std::vector<Item>& list() const;
  [[nodiscard]] const Bits& bits() const;
  [[nodiscard]] const Pointer& pointer() const;
  [[nodiscard]] const Vector& vector() const;
  [[nodiscard]] const Fact& fact() const;

  /// Whether it holds nothing that is on a tape.
  [[nodiscard]] bool isKnown() const;
  /// For a message.
  [[nodiscard]] std::string describe() const;
  [[noreturn]] void expected(std::string_view what) const;
};

[[nodiscard]] Item listOf(std::vector<Item> items);
[[nodiscard]] Item vectorOf(std::vector<Slot> cells, int cellBits, int laneBits);
[[nodiscard]] inline Item truth(bool value) { return {int64_t{value ? 1 : 0}}; }

/// Of two known items.
[[nodiscard]] bool same(const Item& a, const Item& b);
[[nodiscard]] bool contains(std::span<const Item> items, const Item& wanted);

/// Bits of this width, from those, from an integer that fits or from `unspecified`.
[[nodiscard]] Bits toBits(Assembler& assembler, const Item& item, int width);
/// The items of a list, or the lanes of a vector.
[[nodiscard]] std::vector<Item> elementsOf(Assembler& assembler, const Item& item);

}  // namespace lanesmith::isa
