#include "front/mlir/types.h"

#include <fmt/format.h>

#include "front/mlir/cursor.h"
#include "support/limits.h"

namespace lanesmith::front::mlir {
namespace {

using ir::Element;
using ir::Type;

Element element(Cursor& cursor) {
  const std::string_view text = cursor.require(cursor.type(), "an element type");
  if (const auto found = ir::parseElement(cursor.source().resolve(text))) return *found;
  cursor.source().fail(text, fmt::format("unsupported element type {}", quote(text)));
}

int count(Cursor& cursor, std::string_view what) {
  const std::string_view at = cursor.rest();
  const int64_t value = cursor.integer();
  if (value < 1 || value > limits::kLanes) {
    cursor.source().fail(at, fmt::format("{} must be from 1 to {}", what, limits::kLanes));
  }
  return static_cast<int>(value);
}

int lanes(Cursor& cursor) {
  Cursor digits(cursor.source(), cursor.require(cursor.dimension(), "a lane count, as in 64xf32"));
  return count(digits, "the number of lanes");
}

ir::Space space(Cursor& cursor) {
  const std::string_view name = cursor.require(cursor.identifier(), "an address space");
  if (name == "ub" || name == "vec") return ir::Space::Unified;
  if (name == "gm") return ir::Space::Global;
  cursor.source().fail(
      name, fmt::format("unsupported address space {}: the vector unit has ub and gm", quote(name)));
}

Element granularity(Cursor& cursor) {
  if (cursor.take("b8")) return Element::I8;
  if (cursor.take("b16")) return Element::I16;
  if (cursor.take("b32")) return Element::I32;
  cursor.expected("b8, b16 or b32");
}

std::optional<ir::Layout> layout(Cursor& outer) {
  if (!outer.take(",")) return std::nullopt;
  Cursor cursor(outer.source(), outer.source().resolve(outer.require(outer.attribute(), "a layout")));
  cursor.expect("#pto.vmi.layout");
  cursor.expect("<");
  using Kind = ir::Layout::Kind;
  ir::Layout read;
  const auto field = [&](std::string_view name, int& value) {
    if (!cursor.take(name)) return false;
    cursor.expect("=");
    value = count(cursor, name);
    return true;
  };
  if (field("deinterleaved", read.factor)) {
    read.kind = Kind::Deinterleaved;
  } else if (field("block_deinterleaved", read.factor)) {
    read.kind = Kind::BlockDeinterleaved;
  } else if (field("num_groups", read.factor)) {
    read.kind = Kind::GroupSlots;
  } else if (!cursor.take("contiguous")) {
    cursor.expected("contiguous, deinterleaved, block_deinterleaved or num_groups");
  }
  while (cursor.take(",")) {
    if (!field("lane_stride", read.laneStride) &&
        !(read.kind == Kind::GroupSlots && field("slots", read.slots))) {
      cursor.expected("a field of this layout");
    }
  }
  cursor.expect(">");
  if (read.laneStride > ir::kRegisterBytes)
    outer.source().fail(outer.rest(), "the lane stride is wider than a register");
  return read;
}

Type pointer(Cursor& cursor) {
  const Element pointee = element(cursor);
  return Type::pointer(pointee, cursor.take(",") ? space(cursor) : ir::Space::Global);
}

Type physicalRegister(Cursor& cursor) {
  const std::string_view at = cursor.rest();
  const int written = lanes(cursor);
  const Type type = Type::vreg(element(cursor));
  if (type.lanes != written || type.element == Element::I1 || type.element == Element::Index) {
    cursor.source().fail(at,
                         fmt::format("{} does not fill a register of 256 bytes", quote(cursor.since(at))));
  }
  return type;
}

Type logical(Cursor& cursor, Type::Kind kind) {
  Type type{.kind = kind, .element = Element::I1, .lanes = lanes(cursor)};
  if (kind == Type::Kind::LogicalVector) {
    type.element = element(cursor);
  } else if (!cursor.take("pred")) {
    type.element = granularity(cursor);
  }
  type.layout = layout(cursor);
  return type;
}

/// What follows the `<` of the type `name`.
std::optional<Type> parameters(Cursor& cursor, std::string_view name) {
  if (name == "!pto.vreg") return physicalRegister(cursor);
  if (name == "!pto.mask") return Type{Type::Kind::Mask, granularity(cursor)};
  if (name == "!pto.vmi.vreg") return logical(cursor, Type::Kind::LogicalVector);
  if (name == "!pto.vmi.mask") return logical(cursor, Type::Kind::LogicalMask);
  // pto.addptr prints its pointers without their name.
  if (name == "!pto.ptr" || name.empty()) return pointer(cursor);
  return std::nullopt;
}

Extent extent(Cursor& cursor) { return cursor.take("?") ? Extent() : cursor.integer(); }

void memrefParameter(Cursor cursor, Shaped& shaped) {
  shaped.hasLayout = shaped.hasLayout || !cursor.sees("#");
  if (cursor.take("affine_map")) {
    // Such a layout is only ever given to a view, and the op that makes the view says the same.
    shaped.strides.assign(shaped.sizes.size(), std::nullopt);
    shaped.offset = std::nullopt;
    return;
  }
  if (cursor.take("strided")) {
    cursor.expect("<");
    cursor.expect("[");
    shaped.strides.clear();
    cursor.listUntil("]", [&] { shaped.strides.push_back(extent(cursor)); });
    if (shaped.strides.size() != shaped.sizes.size()) cursor.expected("one stride for each dimension");
    if (cursor.take(",")) {
      cursor.expect("offset");
      cursor.expect(":");
      shaped.offset = extent(cursor);
    }
  } else if (cursor.take("#hivm.address_space") || cursor.take("#pto.address_space")) {
    cursor.expect("<");
    shaped.space = space(cursor);
  } else {
    cursor.expected("a strided layout or an address space");
  }
  cursor.expect(">");
}

std::vector<Extent> rowMajorStrides(const std::vector<Extent>& sizes) {
  std::vector<Extent> strides(sizes.size());
  Extent stride = 1;
  for (size_t i = sizes.size(); i-- > 0;) {
    strides[i] = stride;
    int64_t product = 0;
    const bool known = stride && sizes[i] && !__builtin_mul_overflow(*stride, *sizes[i], &product);
    stride = known ? Extent(product) : Extent();
  }
  return strides;
}

}  // namespace

bool Shaped::isContiguous() const {
  const std::vector<Extent> dense = rowMajorStrides(sizes);
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] != 1 && (!strides[i] || strides[i] != dense[i])) return false;
  }
  return true;
}

std::optional<Shaped> parseShaped(const Source& source, std::string_view text) {
  Cursor cursor(source, source.resolve(text));
  Shaped shaped{cursor.identifier()};
  if (shaped.kind != "vector" && shaped.kind != "tensor" && shaped.kind != "memref") return std::nullopt;
  cursor.expect("<");
  for (std::string_view size; !(size = cursor.dimension()).empty();) {
    if (shaped.sizes.size() == limits::kNesting) source.fail(size, "this type has too many dimensions");
    Cursor digits(source, size);
    shaped.sizes.push_back(extent(digits));
  }
  shaped.element = element(cursor);
  shaped.strides = rowMajorStrides(shaped.sizes);
  while (shaped.kind == "memref" && cursor.take(",")) {
    memrefParameter(Cursor(source, source.resolve(cursor.require(cursor.attribute(), "an attribute"))),
                    shaped);
  }
  if (shaped.kind == "vector" && cursor.take(",") && !cursor.attribute().starts_with("#ave.vector_layout")) {
    source.fail(text, "a vector's only parameter is its #ave.vector_layout");
  }
  cursor.expect(">");
  return shaped;
}

Type parseType(const Source& source, std::string_view text) {
  const std::string_view meant = source.resolve(text);
  if (const auto scalar = ir::parseElement(meant)) return Type::scalar(*scalar);
  if (meant == "!pto.align") return {Type::Kind::Align};
  Cursor cursor(source, meant);
  if (const std::string_view name = cursor.name('!'); cursor.take("<")) {
    if (const std::optional<Type> type = parameters(cursor, name)) {
      cursor.expect(">");
      return *type;
    }
  }
  if (const auto shaped = parseShaped(source, meant); shaped && shaped->kind == "memref") {
    if (!shaped->isContiguous())
      source.fail(text, "a memref with gaps between its elements is not supported here");
    return Type::pointer(shaped->element, shaped->space.value_or(ir::Space::Global));
  }
  source.fail(text, fmt::format("unknown or unsupported type {}", quote(text)));
}

}  // namespace lanesmith::front::mlir
