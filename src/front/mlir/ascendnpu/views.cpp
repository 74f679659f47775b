#include "front/mlir/ascendnpu/views.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::front::mlir::ascendnpu {
namespace {

/// The extents that the type of `memref` gives, with a placeholder for each that it leaves open.
std::vector<Index> indexes(const Lowering& op, ir::ValueId memref, bool areStrides,
                           const std::vector<Extent>& extents) {
  std::vector<Index> found;
  for (const Extent& extent : extents) {
    Index index{extent};
    if (!extent) {
      const auto [entry, isNew] = op.facts().dynamicExtents.try_emplace({memref, areStrides, found.size()});
      if (isNew) entry->second = op.builder().function().addValue(ir::Type::scalar(ir::Element::Index));
      index.value = entry->second;
    }
    found.push_back(index);
  }
  return found;
}

/// A pointer that arrives as an argument points at the first element of its memref.
View wholeView(const Lowering& op, ir::ValueId pointer, const Shaped& type) {
  const bool hasStart = type.offset && *type.offset >= 0;
  return {pointer,
          {0},
          indexes(op, pointer, false, type.sizes),
          indexes(op, pointer, true, type.strides),
          hasStart ? std::optional(Index{-*type.offset}) : std::nullopt};
}

Index offsetOf(const Lowering& op, const View& view, const std::vector<Index>& indices) {
  Index offset = view.offset;
  for (size_t i = 0; i < indices.size(); ++i) {
    offset = op.arith("addi", offset, op.arith("muli", indices[i], view.strides[i]));
  }
  return offset;
}

/// The pointer is what a loop or a branch carries; if none does, it is dropped as dead.
ir::ValueId define(const Lowering& op, View view) {
  const ir::ValueId pointer =
      op.builder().value("pto.addptr", {view.base, op.value(view.offset)}, op.typeOf(view.base));
  op.facts().views[pointer] = std::move(view);
  return pointer;
}

/// Reads the list `static_NAME`, taking the operands from `next` on for its dynamic entries.
std::vector<Index> mixedList(Lowering& op, std::string_view name, size_t& next) {
  std::vector<Index> list;
  for (const int64_t entry : op.integers(fmt::format("static_{}", name))) {
    list.push_back(entry == ir::kDynamic ? op.index(op.operand(next++)) : Index{entry});
  }
  return list;
}

View subview(Lowering& op, const View& from, const Shaped& result) {
  size_t next = 1;
  const std::vector<Index> offsets = mixedList(op, "offsets", next);
  const std::vector<Index> sizes = mixedList(op, "sizes", next);
  const std::vector<Index> steps = mixedList(op, "strides", next);
  const size_t rank = from.sizes.size();
  if (offsets.size() != rank || sizes.size() != rank || steps.size() != rank)
    op.fail("its lists do not match the memref's rank");
  View view{from.base, offsetOf(op, from, offsets), {}, {}, from.start};
  for (size_t i = 0; i < rank; ++i) {
    // The result may lack dimensions of size 1. Where that leaves a choice, its strides tell.
    const Index stride = op.arith("muli", from.strides[i], steps[i]);
    const size_t kept = std::min(view.sizes.size(), result.sizes.size());
    const bool mayDrop = sizes[i].constant == 1 && rank - i > result.sizes.size() - kept;
    const bool isNext =
        kept < result.sizes.size() && result.sizes[kept] == 1 && stride.constant == result.strides[kept];
    if (mayDrop && !isNext) continue;
    view.sizes.emplace_back(sizes[i]);
    view.strides.push_back(stride);
  }
  return view;
}

View reinterpreted(Lowering& op, const View& from) {
  size_t next = 1;
  const std::vector<Index> offsets = mixedList(op, "offsets", next);
  const std::vector<Index> sizes = mixedList(op, "sizes", next);
  const std::vector<Index> strides = mixedList(op, "strides", next);
  if (offsets.size() != 1 || sizes.size() != strides.size())
    op.fail("it takes one offset, and one stride for each size");
  if (!from.start) op.fail("only the function's caller knows where this memref's allocation starts");
  return {from.base, op.arith("addi", *from.start, offsets[0]), sizes, strides, from.start};
}

void leaveToCaller(const Lowering& op, const std::vector<Index>& sizes) {
  for (const Index& size : sizes) {
    if (!size.constant) op.facts().callersSizes.insert(size.value);
  }
}

/// The same elements, under the shape that the result's type gives.
View retyped(const Lowering& op, const View& from, const Shaped& result) {
  View view = wholeView(op, define(op, from), result);
  if (std::ranges::any_of(from.sizes, [&](const Index& size) { return isCallers(op, size); })) {
    leaveToCaller(op, view.sizes);
  } else if (std::ranges::count(result.sizes, Extent()) == 1) {
    Index& open = *std::ranges::find(view.sizes, Extent(), &Index::constant);
    open = {1};
    const Index others = product(op, view.sizes);
    open = product(op, from.sizes);
    if (others.constant != 1) open = op.arith("divsi", open, others);
  }
  return {from.base, from.offset, view.sizes, view.strides, from.start};
}

Values metadata(const Lowering& op, const View& view) {
  Index start = view.start.value_or(Index{});
  if (!view.start) {
    const ir::ValueId offset = op.builder().constant(ir::Element::Index, 0);
    op.facts().unknownOffsets[offset] = view.base;
    start = op.arith("subi", {0}, {std::nullopt, offset});
  }
  Values results{define(op, {view.base, start, {}, {}, start}),
                 op.value(op.arith("subi", view.offset, start))};
  for (const Index& size : view.sizes) results.push_back(op.value(size));
  for (const Index& stride : view.strides) results.push_back(op.value(stride));
  return results;
}

/// What a type states stands for what the view leaves open.
void refine(std::vector<Index>& ours, const std::vector<Extent>& written) {
  for (size_t i = 0; i < ours.size(); ++i) {
    if (written[i]) ours[i] = {written[i]};
  }
}

/// A type that contradicts its view would make the compiler address other elements than we do.
void requireAgreement(const Lowering& op, const View& view, const Shaped& type) {
  const auto agrees = [](const std::vector<Index>& ours, const std::vector<Extent>& written) {
    return std::ranges::equal(
        ours, written, [](const Index& a, const Extent& b) { return !a.constant || !b || a.constant == b; });
  };
  const bool offsetAgrees =
      !type.offset || !view.start ||
      op.arith("subi", view.offset, *view.start).constant.value_or(*type.offset) == *type.offset;
  if (op.resultType() != op.typeOf(view.base) || !agrees(view.sizes, type.sizes) ||
      !agrees(view.strides, type.strides) || !offsetAgrees) {
    op.fail("its result type does not describe the view that it makes");
  }
}

}  // namespace

bool isCallers(const Lowering& op, const Index& size) {
  return !size.constant && op.facts().callersSizes.contains(size.value);
}

Index product(const Lowering& op, const std::vector<Index>& sizes) {
  Index all{1};
  for (const Index& size : sizes) all = op.arith("muli", all, size);
  return all;
}

View viewOf(const Lowering& op, size_t position) {
  const ir::ValueId memref = op.operand(position);
  if (!ir::isPointer(op.typeOf(memref))) op.fail("expected a memref");
  if (const auto found = op.facts().views.find(memref); found != op.facts().views.end()) return found->second;
  View view = wholeView(op, memref, op.shaped(op.statement().operands[position].type));
  if (std::ranges::count(op.builder().function().body.arguments, memref) != 0) leaveToCaller(op, view.sizes);
  return view;
}

Access accessAt(const Lowering& op, size_t position) {
  Access access{viewOf(op, position), {}, {}, position + 1};
  while (access.indices.size() < access.view.sizes.size())
    access.indices.push_back(op.index(op.operand(access.nextOperand++)));
  access.offset = offsetOf(op, access.view, access.indices);
  return access;
}

void requireConsecutive(const Lowering& op, const View& view, const std::vector<Extent>& sizes) {
  uint64_t run = 1;
  for (size_t back = 1; back <= sizes.size(); ++back) {
    const Extent& size = sizes[sizes.size() - back];
    if (size == 1) continue;
    if (back > view.strides.size() ||
        view.strides[view.strides.size() - back].constant != static_cast<int64_t>(run) || run == 0) {
      op.fail("it is supported only on consecutive elements, and these are not known to be");
    }
    run *= static_cast<uint64_t>(size.value_or(0));
  }
}

Values lowerView(Lowering& op) {
  if (op.name() == "hivm.hir.pointer_cast")
    return {op.builder().value("pto.castptr", op.operands(), op.resultType())};
  View view = viewOf(op, 0);
  if (op.name() == "memref.extract_strided_metadata") return metadata(op, view);
  if (op.name() == "memref.dim") {
    const int64_t dimension = op.index(op.operand(1)).constant.value_or(-1);
    if (dimension < 0 || dimension >= std::ssize(view.sizes))
      op.fail("its dimension must be a constant below the rank");
    op.facts().asksForSizes = true;
    return {op.value(view.sizes[static_cast<size_t>(dimension)])};
  }
  const Shaped result = op.resultShape();
  if (op.name() == "memref.subview") view = subview(op, view, result);
  if (op.name() == "memref.reinterpret_cast") view = reinterpreted(op, view);
  if (op.attribute("reassociation")) {
    op.attribute("static_output_shape");
    view = retyped(op, view, result);
  }
  requireAgreement(op, view, result);
  refine(view.sizes, result.sizes);
  refine(view.strides, result.strides);
  return {define(op, std::move(view))};
}

}  // namespace lanesmith::front::mlir::ascendnpu
