// One statement of AscendNPU IR on its way to ops of ours.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "front/mlir/dialect.h"
#include "front/mlir/types.h"
#include "ir/ascendnpu.h"

namespace lanesmith::front::mlir::ascendnpu {

using Values = std::vector<ir::ValueId>;
using ir::ascendnpu::Signedness;

/// A value of type `index`: a constant, or else `value`.
struct Index {
  std::optional<int64_t> constant;
  ir::ValueId value = 0;
};

/// What a memref describes.
struct View {
  ir::ValueId base = 0;  ///< A pointer. Offsets and strides count its elements.
  Index offset{0};
  std::vector<Index> sizes;
  std::vector<Index> strides;
  std::optional<Index> start;  ///< The offset of the allocation, from which `reinterpret_cast` counts.
};

/// A size or a stride that a memref's type leaves open.
struct DynamicExtent {
  ir::ValueId memref = 0;
  bool isStride = false;
  size_t dimension = 0;

  auto operator<=>(const DynamicExtent&) const = default;
};

/// What is known of the values made so far.
struct Facts {
  bool hasLayoutNotes = false;  ///< The layout analysis has been over the function.
  std::unordered_map<ir::ValueId, int64_t> constants;
  std::unordered_map<ir::ValueId, View> views;
  std::map<DynamicExtent, ir::ValueId> dynamicExtents;  ///< No op defines these values.
  std::set<ir::ValueId> callersSizes;                   ///< Those of them that only a caller decides.
  /// Zeros that stand for the offset of a memref in its allocation, each with that memref.
  std::unordered_map<ir::ValueId, ir::ValueId> unknownOffsets;
  bool asksForSizes = false;  ///< There has been a `memref.dim`.
  ir::Bitcasts bitcasts;
  std::unordered_map<ir::ValueId, Values> pltmOperands;  ///< As written, by the mask that they make.
  /// Scalars that no op defines: each stands for the first lane of a vector.
  std::unordered_map<ir::ValueId, ir::ValueId> extractedFrom;
  std::unordered_map<ir::ValueId, Index> activeLanes;  ///< Of the masks that are a prefix.
};

class Lowering {
 public:
  Lowering(const Source& source, const Dialect& dialect, Facts& facts, const Statement& statement,
           Values operands, ir::Builder& builder);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Statement& statement() const { return statement_; }
  [[nodiscard]] std::string_view name() const { return statement_.name; }
  [[nodiscard]] Facts& facts() const { return facts_; }
  [[nodiscard]] ir::Builder& builder() const { return builder_; }
  /// The same statement, with its ops going elsewhere.
  [[nodiscard]] Lowering into(ir::Builder& builder) const;
  [[noreturn]] void fail(std::string_view message) const;

  [[nodiscard]] const Values& operands() const { return operands_; }
  void requireOperands(size_t count) const;
  [[nodiscard]] ir::ValueId operand(size_t position) const;
  [[nodiscard]] ir::Type typeOf(ir::ValueId value) const { return builder_.function().typeOf(value); }
  [[nodiscard]] ir::Type resultType(size_t position = 0) const;
  /// `written`, which must be a vector or a memref.
  [[nodiscard]] Shaped shaped(std::string_view written) const;
  [[nodiscard]] Shaped resultShape() const;

  /// These mark an attribute as understood. The first gives its text, or nothing if it is absent.
  std::optional<std::string_view> attribute(std::string_view name);
  std::string word(std::string_view name, std::string_view otherwise = {});
  bool flag(std::string_view name);
  std::vector<int64_t> integers(std::string_view name);
  /// Our word for `theirs`, by the map's `list`.
  [[nodiscard]] std::string ourName(std::string_view list, std::string_view theirs) const;
  /// Throws `Error` for an attribute that nothing has asked for, unless it is an annotation.
  void requireAttributesUnderstood() const;

  [[nodiscard]] Index index(ir::ValueId value) const;
  [[nodiscard]] ir::ValueId value(const Index& index) const;
  /// An `arith` op on two indexes, folded where it can be.
  [[nodiscard]] Index arith(std::string_view op, const Index& a, const Index& b) const;
  /// The nearest value from 0 to `most`.
  [[nodiscard]] Index clamped(const Index& index, int64_t most) const {
    return arith("maxsi", arith("minsi", index, {most}), {0});
  }
  [[nodiscard]] ir::ValueId narrowed(const Index& index, ir::Element to) const;

  /// The same bits as another type: a register, a mask or a logical vector. Casts do not pile up.
  [[nodiscard]] ir::ValueId bitcast(ir::ValueId value, const ir::Type& to) const;
  [[nodiscard]] ir::ValueId viewedAs(ir::ValueId value, Signedness signedness) const;

 private:
  const Source& source_;
  const Dialect& dialect_;
  Facts& facts_;
  const Statement& statement_;
  Values operands_;
  ir::Builder& builder_;
  std::vector<std::string_view> understood_;
};

[[nodiscard]] ir::Type withSignedness(ir::Type type, Signedness signedness);
/// `operands` in the order of the op that `row` maps to.
[[nodiscard]] Values reordered(const Lowering& op, const ir::ascendnpu::Row& row);

}  // namespace lanesmith::front::mlir::ascendnpu
