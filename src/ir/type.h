#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/range.h"

namespace lanesmith::ir {

inline constexpr int kRegisterBytes = 256;
/// What an aligned access is aligned to.
inline constexpr int kBlockBytes = 32;
inline constexpr int64_t kUnifiedBufferBytes = 256 * 1024;
/// The vendor's toolchain keeps the rest for a stack and a reserve.
inline constexpr int64_t kUsableUnifiedBufferBytes = 248 * 1024;
inline constexpr int kVectorRegisters = 32;
inline constexpr int kMaskRegisters = 8;
/// The back end spills the last one.
inline constexpr int kAllocatableMaskRegisters = kMaskRegisters - 1;
/// How many bytes past its data a load through a pointer argument may read, unless the user says otherwise.
inline constexpr int kDefaultOverRead = 512;

/// A scalar or element type. `I*` are MLIR's signless integers, which instructions treat as signed.
enum class Element : uint8_t {
  I1,
  I8,
  I16,
  I32,
  I64,
  Index,
  S8,
  S16,
  S32,
  S64,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  E4M3,
  E5M2,
  HiF8,
  E8M0,
  F4E1M2x2,
  F4E2M1x2,
  BF16x2,  // packed pairs
};

[[nodiscard]] int bits(Element element);
[[nodiscard]] inline int bytes(Element element) { return (bits(element) + 7) / 8; }
[[nodiscard]] bool isInteger(Element element);
[[nodiscard]] bool isUnsigned(Element element);
/// An integer that extends by its sign. i1 does not, so that true is 1.
[[nodiscard]] inline bool isSigned(Element element) {
  return isInteger(element) && !isUnsigned(element) && element != Element::I1;
}
[[nodiscard]] inline Range valuesOf(Element integer) {
  return isSigned(integer) ? signedRange(bits(integer)) : unsignedRange(bits(integer));
}
/// As VPTO writes it: `f32`, `si8`, `f8E4M3FN`, `!pto.hif8`.
[[nodiscard]] std::string_view spelling(Element element);
[[nodiscard]] std::optional<Element> parseElement(std::string_view text);

enum class Space : uint8_t { Unified, Global };

/// Where the elements of a logical vector sit in physical registers.
struct Layout {
  enum class Kind : uint8_t { Contiguous, Deinterleaved, BlockDeinterleaved, GroupSlots };
  Kind kind = Kind::Contiguous;
  int factor = 1;  ///< The number of parts, or of groups.
  int laneStride = 1;
  int slots = 0;  ///< Groups in one register.

  bool operator==(const Layout&) const = default;
};

struct Type {
  enum class Kind : uint8_t {
    Scalar,
    Pointer,
    Register,       ///< `!pto.vreg`: 256 bytes.
    Mask,           ///< `!pto.mask`: 256 raw bits. `element` is I8, I16 or I32, for b8, b16 or b32.
    LogicalVector,  ///< `!pto.vmi.vreg`: `lanes` elements.
    LogicalMask,    ///< `!pto.vmi.mask`: `lanes` bits. `element` is I1 for `pred`, else as for Mask.
    Align,          ///< `!pto.align`: the state of an unaligned stream.
  };
  Kind kind = Kind::Scalar;
  Element element = Element::I32;
  int lanes = 0;
  Space space = Space::Unified;
  std::optional<Layout> layout;

  [[nodiscard]] static Type scalar(Element element) { return {Kind::Scalar, element}; }
  [[nodiscard]] static Type pointer(Element element, Space space = Space::Unified) {
    return {Kind::Pointer, element, 0, space};
  }
  [[nodiscard]] static Type vreg(Element element) {
    return {Kind::Register, element, kRegisterBytes / bytes(element)};
  }
  /// The mask for lanes of `laneBytes`: 1, 2 or 4.
  [[nodiscard]] static Type mask(int laneBytes) {
    return {Kind::Mask, laneBytes == 1 ? Element::I8 : laneBytes == 2 ? Element::I16 : Element::I32};
  }

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  bool operator==(const Type&) const = default;
};

[[nodiscard]] inline bool isVector(const Type& type) {
  return type.is(Type::Kind::Register) || type.is(Type::Kind::LogicalVector);
}
[[nodiscard]] inline bool isMask(const Type& type) {
  return type.is(Type::Kind::Mask) || type.is(Type::Kind::LogicalMask);
}
[[nodiscard]] inline bool isData(const Type& type) { return isVector(type) || isMask(type); }
[[nodiscard]] inline bool isLogical(const Type& type) {
  return type.is(Type::Kind::LogicalVector) || type.is(Type::Kind::LogicalMask);
}
[[nodiscard]] inline bool isPointer(const Type& type) { return type.is(Type::Kind::Pointer); }
[[nodiscard]] inline bool isScalar(const Type& type) { return type.is(Type::Kind::Scalar); }
[[nodiscard]] inline bool isIntegerScalar(const Type& type) {
  return isScalar(type) && isInteger(type.element);
}
/// The type of the items that a value lists. A mask lists bits.
[[nodiscard]] inline Element itemOf(const Type& type) { return isMask(type) ? Element::I1 : type.element; }

/// As VPTO and VMI write it.
[[nodiscard]] std::string spelling(const Type& type);
/// In parentheses, between commas.
[[nodiscard]] std::string spelling(std::span<const Type> types);

/// The place of a logical element: a register, counted from 0 as PTOAS orders them, and a lane in it.
struct Place {
  int reg = 0;
  int lane = 0;
};

/// For a logical vector or mask. A type with no layout is contiguous.
[[nodiscard]] Place placeOf(const Type& logical, int index);
[[nodiscard]] int registerCount(const Type& logical);

}  // namespace lanesmith::ir
