// What the values of a VPTO function become in AscendNPU IR.
#pragma once

#include <optional>
#include <unordered_map>

#include "ir/builder.h"

namespace lanesmith::emit {

/// Throws an `Error` that says why `op` cannot be written as `ave`.
[[noreturn]] void refuse(const ir::Op& op, std::string_view why);

/// That dialect has no pointers, so a pointer is a place in a flat memref.
struct Place {
  ir::ValueId memref = 0;
  std::optional<ir::ValueId> offset;  ///< An index, in the memref's elements.
};

class AveValues {
 public:
  /// `made` starts with the arguments of `original`, and its first ops view each buffer as flat.
  AveValues(const ir::Function& original, ir::Function& made);

  [[nodiscard]] static ir::Type typeFor(ir::Type type);

  [[nodiscard]] std::vector<ir::Type> resultTypes(const ir::Op& op) const;
  [[nodiscard]] bool isPointer(ir::ValueId from) const { return ir::isPointer(original_.typeOf(from)); }
  void requireNoPointer(const ir::Op& user, ir::ValueId from) const;

  /// For anything but a pointer. `to` takes over the name of `from`, unless it has one.
  void bind(ir::ValueId from, ir::ValueId to);
  void bind(const std::vector<ir::ValueId>& from, const std::vector<ir::ValueId>& to);
  /// The operands of `op`, of which none may be a pointer.
  [[nodiscard]] std::vector<ir::ValueId> mapped(const ir::Op& op) const;
  [[nodiscard]] ir::ValueId operator[](ir::ValueId from) const { return values_.at(from); }
  /// The same bits as another type.
  [[nodiscard]] ir::ValueId cast(ir::Builder& builder, ir::ValueId value, const ir::Type& type);
  [[nodiscard]] ir::ValueId asIndex(ir::Builder& builder, ir::ValueId value) const;

  void bindPointer(ir::ValueId from, const Place& place) { places_[from] = place; }
  /// All of the unified buffer from `address` on.
  [[nodiscard]] Place placeAt(ir::Builder& builder, ir::ValueId address, ir::Element element);
  /// The place of the original's `pointer`, moved on by its `elements`, if any. The place has an offset.
  [[nodiscard]] Place placeOf(ir::Builder& builder, ir::ValueId pointer,
                              std::optional<ir::ValueId> elements = {}) const;

 private:
  /// An argument that stands for a size of a memref goes back to being that.
  [[nodiscard]] std::optional<ir::ValueId> sizeNamed(ir::Builder& builder, std::string_view name) const;
  [[nodiscard]] ir::ValueId flatten(ir::Builder& builder, ir::ValueId memref);

  const ir::Function& original_;
  ir::Function& made_;
  std::unordered_map<ir::ValueId, ir::ValueId> values_;
  ir::Bitcasts bitcasts_;
  std::unordered_map<ir::ValueId, Place> places_;
};

}  // namespace lanesmith::emit
