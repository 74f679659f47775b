// The circuits on constants, against exact arithmetic.
#include <numeric>
#include <random>
#include <set>

#include <oneapi/tbb/parallel_for.h>

#include "harness/catch.h"
#include "numeric/values.h"
#include "reference.h"

namespace lanesmith::testing {
namespace {

using enum ir::Element;
using ir::Element;
using numeric::Operation;
using numeric::Overflow;
using Inputs = std::vector<uint64_t>;

struct Pairs {
  std::vector<Element> from;
  std::vector<Element> to;
  std::string_view roundings = "R";
  bool takesSat = false;
};

/// Each distinct function behind a form of `vcvt`, and a few that only scalar code reaches.
std::vector<Cast> allCasts() {
  const std::vector<Pairs> table = {
      {{F32}, {E4M3, E5M2}, "RAHZ", true},
      {{F32, F16}, {HiF8}, "AH", true},
      {{F32}, {F16, BF16, S16, S32, S64}, "RAFCZO", true},
      {{F16, BF16}, {E4M3, E5M2}, "RAFCZ", true},
      {{F16}, {S8, U8, S16}, "RAFCZO", true},
      {{F16}, {S32, BF16}, "RAFCZO"},
      {{BF16}, {F16, S32}, "RAFCZO", true},
      {{BF16}, {F4E1M2x2, F4E2M1x2}, "RAFCZ"},
      {{F16, BF16, S16, E4M3, E5M2, HiF8, E8M0}, {F32}},
      {{F4E1M2x2, F4E2M1x2, E8M0}, {BF16}},
      {{HiF8, S8, U8}, {F16}},
      {{S16}, {F16}, "RAFCZO"},
      {{S32, S64, U32, F64}, {F32}, "RAFCZO"},
      {{S8, U8}, {S16, U16, S32, U32}},
      {{S16, U16}, {S32, U32}},
      {{S32, F32}, {S64, F64}},
      {{S16, U16, S32, U32}, {U8, S8}, "R", true},
      {{S32, U32}, {S16, U16}, "R", true},
      {{S64}, {S32}, "R", true},
      {{F32, F64}, {U32, U64}, "Z", true},
  };
  std::vector<Cast> casts;
  std::set<const term::Function*> seen;
  const auto add = [&](const Cast& cast) {
    // Signed and unsigned results may share a function, but are read differently.
    const bool isNew =
        seen.insert(&numeric::conversion(cast.from, cast.to, cast.rounding, cast.overflow)).second;
    if (isNew || (isInteger(cast.from) && bits(cast.from) == 8)) casts.push_back(cast);
  };
  for (const Pairs& pairs : table) {
    for (const Element from : pairs.from) {
      for (const Element to : pairs.to) {
        for (size_t i = 0; i < pairs.roundings.size(); ++i) {
          const numeric::Rounding rounding = numeric::parseRounding(pairs.roundings.substr(i, 1)).value();
          add({from, to, rounding});
          if (pairs.takesSat) add({from, to, rounding, Overflow::Saturate});
          if (pairs.takesSat && from == F32 && bits(to) == 8)
            add({from, to, rounding, Overflow::SaturateKeepsNan});
        }
      }
    }
  }
  return casts;
}

Inputs consecutive(uint64_t first, size_t count) {
  Inputs inputs(count);
  std::iota(inputs.begin(), inputs.end(), first);
  return inputs;
}

/// Every value of a narrow type. Otherwise the interesting ones, and random ones with runs of equal bits.
Inputs inputsFor(Element element) {
  const int width = numeric::numberBits(element);
  if (width <= 16) return consecutive(0, size_t{1} << width);
  Inputs inputs = numeric::interestingValues(element);
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const uint64_t bits = random() & term::lowBits(width);
    const uint64_t tail = term::lowBits(1 + static_cast<int>(random() % width));
    inputs.insert(inputs.end(), {bits, bits & ~tail, bits | tail, bits & tail});
  }
  return inputs;
}

/// Operands that are special, random, or close enough to one another to cancel.
Inputs operandsFor(Element element, int arity) {
  const Inputs special = numeric::interestingValues(element);
  const uint64_t all = term::lowBits(bits(element));
  std::mt19937_64 random(2);
  Inputs inputs;
  for (int i = 0; i < 30000; ++i) {
    const uint64_t a = i % 2 == 0 ? special[random() % special.size()] : random() & all;
    const uint64_t nearby = (a ^ (random() & all >> (1 + random() % 15)) ^ (random() % 2 * (all / 2 + 1)));
    const uint64_t b = i % 3 == 0 ? special[random() % special.size()] : i % 3 == 1 ? nearby : random() & all;
    const double product = numeric::toDouble(element, a) * numeric::toDouble(element, b);
    const uint64_t opposite =
        numeric::fromDouble(element, -product) ^ (random() & all >> (4 + random() % 30));
    const Inputs operands = {a, b, i % 5 == 0 ? special[random() % special.size()] : opposite};
    inputs.insert(inputs.end(), operands.begin(), operands.begin() + arity);
  }
  return inputs;
}

TEST_CASE("conversions agree with exact arithmetic") {
  const std::vector<Cast> casts = allCasts();
  std::vector<std::string> mismatches(casts.size());
  tbb::parallel_for(size_t{0}, casts.size(), [&](size_t i) {
    const Cast& cast = casts[i];
    mismatches[i] = firstMismatch(cast, inputsFor(cast.from));
    if (cast.from == F32 && cast.to != F64) mismatches[i] += firstMismatch(cast, boundariesInF32(cast.to));
  });
  for (const std::string& mismatch : mismatches) CHECK_THAT(mismatch, Catch::Matchers::Equals(""));
}

TEST_CASE("conversions from 32 bits agree on every input", "[.exhaustive]") {
  constexpr uint64_t kChunk = 1 << 16;
  const char* only = std::getenv("LANESMITH_CONVERSION");
  int checked = 0;
  for (const Cast& cast : allCasts()) {
    const std::string& name = numeric::conversion(cast.from, cast.to, cast.rounding, cast.overflow).name;
    if (bits(cast.from) != 32 || (only != nullptr && !name.starts_with(only))) continue;
    std::vector<std::string> mismatches(kChunk);
    tbb::parallel_for(uint64_t{0}, kChunk, [&](uint64_t i) {
      mismatches[i] = firstMismatch(cast, consecutive(i * kChunk, kChunk));
    });
    INFO(name);
    CHECK_THAT(std::ranges::max(mismatches), Catch::Matchers::Equals(""));
    ++checked;
  }
  CHECK(checked > 0);
}

TEST_CASE("rounding to a whole number agrees with exact arithmetic") {
  for (const Element element : {F16, BF16, F32}) {
    for (const char* letter : {"R", "A", "F", "C", "Z"}) {
      CHECK_THAT(firstIntegralMismatch(element, numeric::parseRounding(letter).value(), inputsFor(element)),
                 Catch::Matchers::Equals(""));
    }
  }
}

TEST_CASE("float arithmetic agrees with exact arithmetic") {
  for (const Element element : {F16, BF16, F32}) {
    for (auto index = 0; index <= static_cast<int>(Operation::LessEqual); ++index) {
      const auto operation = static_cast<Operation>(index);
      CHECK_THAT(firstMismatch(operation, element, operandsFor(element, numeric::arity(operation))),
                 Catch::Matchers::Equals(""));
    }
  }
}

}  // namespace
}  // namespace lanesmith::testing
