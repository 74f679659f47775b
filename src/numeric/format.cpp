#include "numeric/format.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace lanesmith::numeric {
namespace {

using ir::Element;
using enum Format::Encoding;

constexpr auto kFormats = std::to_array<Format>({
    {Element::F32, Binary, 32, 23, -126, 127, 0x7f7fffff, 0x7f800000, 0x7fffffff},
    {Element::F16, Binary, 16, 10, -14, 15, 0x7bff, 0x7c00, 0x7fff},
    {Element::BF16, Binary, 16, 7, -126, 127, 0x7f7f, 0x7f80, 0x7fff},
    {Element::F64, Binary, 64, 52, -1022, 1023, 0x7fefffffffffffff, 0x7ff0000000000000, 0x7fffffffffffffff},
    {Element::E4M3, Binary, 8, 3, -6, 8, 0x7e, {}, 0x7f},
    {Element::E5M2, Binary, 8, 2, -14, 15, 0x7b, 0x7c, 0x7f},
    {Element::F4E1M2x2, Binary, 4, 2, 0, 0, 0x7, {}, {}},
    {Element::F4E2M1x2, Binary, 4, 1, 0, 2, 0x7, {}, {}},
    {Element::HiF8, Tapered, 8, 3, -22, 15, 0x6e, 0x6f, 0x80},
    {Element::E8M0, PowerOfTwo, 8, 0, -127, 127, 0xfe, {}, 0xff},
});

}  // namespace

const Format& formatOf(Element element) {
  const auto* found = std::ranges::find(kFormats, canonical(element), &Format::element);
  assert(found != kFormats.end());
  return *found;
}

Element canonical(Element element) {
  switch (element) {
    case Element::I8: return Element::S8;
    case Element::I16: return Element::S16;
    case Element::I32: return Element::S32;
    case Element::I64:
    case Element::Index: return Element::S64;
    case Element::BF16x2: return Element::BF16;
    default: return element;
  }
}

std::string_view shortName(Element element) {
  switch (element) {
    case Element::S8: return "s8";
    case Element::S16: return "s16";
    case Element::S32: return "s32";
    case Element::S64: return "s64";
    case Element::U8: return "u8";
    case Element::U16: return "u16";
    case Element::U32: return "u32";
    case Element::U64: return "u64";
    case Element::E4M3: return "e4m3";
    case Element::E5M2: return "e5m2";
    case Element::HiF8: return "hif8";
    case Element::E8M0: return "e8m0";
    case Element::F4E1M2x2: return "e1m2";
    case Element::F4E2M1x2: return "e2m1";
    default: return ir::spelling(element);
  }
}

}  // namespace lanesmith::numeric
