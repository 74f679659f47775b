#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/format.h"
#include "numeric/values.h"

namespace lanesmith::numeric {
namespace {

using ir::Element;

constexpr auto kNarrowerFloats = std::to_array({Element::F32, Element::F16, Element::BF16, Element::E4M3,
                                                Element::E5M2, Element::HiF8, Element::F4E2M1x2});

/// Values of `element`, in the order in which they are first added.
class Values {
 public:
  explicit Values(Element element) : element_(element) {}

  void add(uint64_t bits) {
    bits &= term::lowBits(ir::bits(element_));
    if (std::ranges::find(list_, bits) == list_.end()) list_.push_back(bits);
  }
  /// The value nearest `magnitude` and its two neighbours, with both signs.
  void addAround(double magnitude) {
    for (const double value : {magnitude, -magnitude}) {
      const uint64_t bits = fromDouble(element_, value);
      for (const uint64_t near : {bits, bits + 1, bits - 1}) add(near);
    }
  }
  [[nodiscard]] std::vector<uint64_t> take() && { return std::move(list_); }

 private:
  Element element_;
  std::vector<uint64_t> list_;
};

/// Where rounding to `format` changes its answer: ties to an even and to an odd neighbour, underflow and
/// overflow.
void addBoundaries(Values& values, const Format& format, double scale) {
  const double half = std::ldexp(1.0, -format.fractionBits - 1);
  values.addAround(scale * (1 + half));
  values.addAround(scale * (1 + 3 * half));
  values.addAround(std::ldexp(1.0, format.leastExponent() - 1));
  values.addAround(std::ldexp(1.0, format.minExponent));
  const double largest = toDouble(format.element, format.maxFinite);
  values.addAround(largest);
  values.addAround(largest + std::ldexp(half, format.maxExponent));
}

}  // namespace

std::vector<uint64_t> interestingValues(Element element) {
  Values values(element);
  const int width = numberBits(element);
  if (width != bits(element)) {
    std::vector<uint64_t> halves(16);
    std::iota(halves.begin(), halves.end(), 0);
    if (element == Element::BF16x2) halves = interestingValues(Element::BF16);
    for (size_t i = 0; i < halves.size(); ++i)
      values.add(halves[(i + 1) % halves.size()] << width | halves[i]);
    return std::move(values).take();
  }

  for (const double small : {1.0, 2.0, 3.0, -1.0, 0.0, -0.0, 0.5, 1.5, 2.5, -0.5, -1.5, -2.5}) {
    values.add(fromDouble(element, small));
  }
  for (const Element narrower : kNarrowerFloats) {
    if (numberBits(narrower) > width) continue;
    const Format& format = formatOf(narrower);
    addBoundaries(values, format, isInteger(element) ? std::ldexp(2.0, format.fractionBits) : 1.0);
  }
  // The ends of each integer type, and the shift counts that empty it.
  for (const int power : {3, 4, 5, 6, 7, 8, 15, 16, 31, 32, 63}) values.addAround(std::ldexp(1.0, power));
  for (const uint64_t end : {highest(element), lowest(element)}) {
    for (const uint64_t near : {end, end - 1, end + 1}) values.add(near);
  }
  for (const uint64_t pattern : {0x1UL, ~0UL, ~0UL >> (65 - std::max(width, 2)), 0x5555555555555555UL}) {
    values.add(pattern);
  }
  if (!isInteger(element)) {
    const Format& format = formatOf(element);
    if (format.nan) values.add(*format.nan);
    if (format.infinity) values.add(*format.infinity | (uint64_t{1} << format.fractionBits >> 1));
  }
  return std::move(values).take();
}

}  // namespace lanesmith::numeric
