#include "prove/guess/sample.h"

#include "numeric/values.h"
#include "term/bounded.h"

namespace lanesmith::prove {
namespace {

uint64_t draw(Sample::Filler filler, ir::Element element, const std::vector<uint64_t>& corners,
              uint64_t random, int64_t position) {
  if (filler == Sample::Filler::Zeros) return 0;
  if (filler == Sample::Filler::RandomBits || numeric::numberBits(element) != bits(element)) return random;
  if (filler == Sample::Filler::Corners) return corners[random % corners.size()];
  // As indices, these make a scatter that has no conflicts.
  if (filler == Sample::Filler::Positions || filler == Sample::Filler::Apart)
    return numeric::fromDouble(element, static_cast<double>(position));
  // A maximum over these shows a tail that was padded with zeros.
  if (filler == Sample::Filler::Negatives)
    return numeric::fromDouble(element, -static_cast<double>(random % 16 + 1));
  // A sum of these shows whether its accumulator started at +0.
  if (filler == Sample::Filler::NegativeZeros) return numeric::fromDouble(element, -0.0);
  if (filler == Sample::Filler::WholeNumbers || isInteger(element))
    return numeric::fromDouble(element, static_cast<double>(random % 16 + 1));
  constexpr double kToRangeOfFour = 0x1p-61;
  return numeric::fromDouble(element, static_cast<double>(static_cast<int64_t>(random)) * kToRangeOfFour);
}

}  // namespace

uint64_t scramble(uint64_t a, uint64_t b) {
  uint64_t mixed = (a + 1) * 0x9E3779B97F4A7C15 + b;
  for (const uint64_t factor : {0xBF58476D1CE4E5B9, 0x94D049BB133111EB})
    mixed = (mixed ^ mixed >> 30) * factor;
  return mixed ^ mixed >> 31;
}

void Sample::fill(const exec::Position& at, ir::Element element, std::span<term::Term> out) const {
  const std::vector<uint64_t> corners =
      filler == Filler::Corners ? numeric::interestingValues(element) : std::vector<uint64_t>{};
  const int width = ir::bytes(element);
  // As indices, these are far from the start of a table, and from those of another buffer.
  constexpr int64_t kDistance = 2048;
  const int64_t first = filler == Filler::Apart ? kDistance * (at.buffer + 2) : 0;
  uint64_t value = 0;
  for (int64_t i = 0; i < std::ssize(out); ++i) {
    const int64_t offset = at.offset + i;
    const int64_t byte = offset & (width - 1);
    if (i == 0 || byte == 0)
      value = draw(filler, element, corners, scramble(scramble(seed, at.buffer), offset - byte),
                   first + offset / width);
    const auto listed = bytes.find({at.buffer, offset});
    out[i] = term::constant(8, listed != bytes.end() ? listed->second : value >> (8 * byte));
  }
}

std::vector<Sample> trialSamples(const std::vector<int64_t>& integers) {
  using enum Sample::Filler;
  std::vector<Sample> samples;
  for (const Sample::Filler filler :
       {WholeNumbers, Fractions, RandomBits, Corners, Negatives, Positions, NegativeZeros}) {
    const uint64_t seed = samples.size();
    samples.push_back(
        {.integers = integers, .filler = filler, .seed = seed, .junk = seed < 2 ? 0 : scramble(seed, seed)});
  }
  return samples;
}

}  // namespace lanesmith::prove
