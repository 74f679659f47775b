#include "ir/type.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/arithmetic.h"

namespace lanesmith::ir {
namespace {

struct ElementInfo {
  std::string_view spelling;
  int bits;
};

// In the order of `Element`.
constexpr auto kElements = std::to_array<ElementInfo>({
    {"i1", 1},        {"i8", 8},          {"i16", 16},          {"i32", 32},          {"i64", 64},
    {"index", 64},    {"si8", 8},         {"si16", 16},         {"si32", 32},         {"si64", 64},
    {"ui8", 8},       {"ui16", 16},       {"ui32", 32},         {"ui64", 64},         {"f16", 16},
    {"bf16", 16},     {"f32", 32},        {"f64", 64},          {"f8E4M3FN", 8},      {"f8E5M2", 8},
    {"!pto.hif8", 8}, {"!pto.f8E8M0", 8}, {"!pto.f4E1M2x2", 8}, {"!pto.f4E2M1x2", 8}, {"!pto.bf16x2", 32},
});

std::string layoutSuffix(const std::optional<Layout>& layout) {
  if (!layout) return {};
  std::string text;
  switch (layout->kind) {
    case Layout::Kind::Contiguous: text = "contiguous"; break;
    case Layout::Kind::Deinterleaved: text = fmt::format("deinterleaved = {}", layout->factor); break;
    case Layout::Kind::BlockDeinterleaved:
      text = fmt::format("block_deinterleaved = {}", layout->factor);
      break;
    case Layout::Kind::GroupSlots:
      text = fmt::format("num_groups = {}", layout->factor);
      if (layout->slots != 0) text += fmt::format(", slots = {}", layout->slots);
      break;
  }
  if (layout->laneStride != 1) text += fmt::format(", lane_stride = {}", layout->laneStride);
  return fmt::format(", #pto.vmi.layout<{}>", text);
}

}  // namespace

int bits(Element element) { return kElements[static_cast<size_t>(element)].bits; }
bool isInteger(Element element) { return element <= Element::U64; }
bool isUnsigned(Element element) { return element >= Element::U8 && element <= Element::U64; }
std::string_view spelling(Element element) { return kElements[static_cast<size_t>(element)].spelling; }

std::optional<Element> parseElement(std::string_view text) {
  const auto* found = std::ranges::find(kElements, text, &ElementInfo::spelling);
  if (found == kElements.end()) return std::nullopt;
  return static_cast<Element>(found - kElements.begin());
}

std::string spelling(const Type& type) {
  const std::string_view element = spelling(type.element);
  switch (type.kind) {
    case Type::Kind::Scalar: return std::string(element);
    case Type::Kind::Pointer:
      return fmt::format("!pto.ptr<{}, {}>", element, type.space == Space::Unified ? "ub" : "gm");
    case Type::Kind::Register: return fmt::format("!pto.vreg<{}x{}>", type.lanes, element);
    case Type::Kind::Mask: return fmt::format("!pto.mask<b{}>", bits(type.element));
    case Type::Kind::LogicalVector:
      return fmt::format("!pto.vmi.vreg<{}x{}{}>", type.lanes, element, layoutSuffix(type.layout));
    case Type::Kind::LogicalMask:
      return fmt::format("!pto.vmi.mask<{}x{}{}>", type.lanes,
                         type.element == Element::I1 ? "pred" : fmt::format("b{}", bits(type.element)),
                         layoutSuffix(type.layout));
    case Type::Kind::Align: return "!pto.align";
  }
  return {};
}

std::string spelling(std::span<const Type> types) {
  std::vector<std::string> parts;
  for (const Type& type : types) parts.push_back(spelling(type));
  return fmt::format("({})", fmt::join(parts, ", "));
}

Place placeOf(const Type& logical, int index) {
  const Layout layout = logical.layout.value_or(Layout{});
  if (layout.kind == Layout::Kind::GroupSlots) {
    const int slots = layout.slots != 0 ? layout.slots : 8;
    return {index / slots, index % slots * layout.laneStride};
  }
  const int perRegister = kRegisterBytes / bytes(logical.element);
  const int parts = layout.kind == Layout::Kind::Contiguous ? 1 : layout.factor;
  const int block = layout.kind == Layout::Kind::BlockDeinterleaved ? 32 / bytes(logical.element) : 1;
  const int part = index / block % parts;
  int reg = 0;
  for (int earlier = 0; earlier < part; ++earlier) {
    const int blocks = ceilDiv(ceilDiv(logical.lanes, block) - earlier, parts);
    reg += ceilDiv(((blocks * block) - 1) * layout.laneStride + 1, perRegister);
  }
  const int lane = (index / block / parts * block + index % block) * layout.laneStride;
  return {reg + lane / perRegister, lane % perRegister};
}

int registerCount(const Type& logical) {
  int count = 0;
  for (int index = 0; index < logical.lanes; ++index)
    count = std::max(count, placeOf(logical, index).reg + 1);
  return count;
}

}  // namespace lanesmith::ir
