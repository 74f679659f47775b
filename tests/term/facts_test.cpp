// What is concluded about integers is held against every point of a small domain.
#include "term/facts.h"

#include <array>
#include <random>

#include "harness/catch.h"
#include "term/inequalities.h"

namespace lanesmith::term {
namespace {

constexpr Range kSmall{-3, 5};

/// What `plt` leaves of a count.
Term excess(Term count, Term lanes) { return ite(ult(lanes, count), count - lanes, constant(32, 0)); }

/// Builds the same expressions over variables and over constants.
class Formulas {
 public:
  Formulas(uint64_t seed, std::array<Term, 3> leaves) : random_(seed), leaves_(leaves) {}

  Term number(int depth) {
    if (depth == 0) return pick(4) == 0 ? wide(Wide{pick(12)} - 4) : leaves_[pick(3)];
    const Term a = number(depth - 1);
    const Term b = number(depth - 1);
    const Term divisor = wide(pick(5) + 2);
    switch (pick(11)) {
      case 0: return a * b;
      case 1: return binary(Kind::SDiv, a, divisor);
      case 2: return binary(Kind::SRem, a, divisor);
      case 3: return ite(slt(a, b), a, b);
      case 4: return zext(extract(a, 0, 3), 64);
      case 5: return a * divisor - b;
      case 6: return udiv(a & wide(15), (b & wide(3)) + wide(1));
      case 7: return sext(extract(a, 0, 4), 64) + b;
      case 8: return zext(excess(extract(floorQuotient(a, 2), 0, 32), extract(divisor, 0, 32)), 64);
      default: return a + b;
    }
  }

  Term condition(int depth) {
    if (depth == 0) {
      const Term a = number(static_cast<int>(pick(3)));
      const Term b = number(1);
      return binary(std::array{Kind::Eq, Kind::Ult, Kind::Slt, Kind::Slt}[pick(4)], a, b);
    }
    const Term a = condition(depth - 1);
    const Term b = condition(depth - 1);
    return binary(std::array{Kind::And, Kind::And, Kind::Or, Kind::Xor}[pick(4)], a, pick(2) == 0 ? ~b : b);
  }

 private:
  uint64_t pick(uint64_t count) { return random_() % count; }

  std::mt19937_64 random_;
  std::array<Term, 3> leaves_;
};

TEST_CASE("no condition is refuted and no range is missed at a point where the facts hold") {
  int refuted = 0;
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    Pool pool;
    Formulas symbolic(seed, {boundedVariable(pool, {0, 0}, kSmall), boundedVariable(pool, {0, 1}, kSmall),
                             boundedVariable(pool, {0, 2}, kSmall)});
    assume(pool, symbolic.condition(0));
    const Term condition = symbolic.condition(1);
    const Range range = rangeOf(symbolic.number(2));
    const bool possible = isConsistent(pool) && mayHold(condition);
    refuted += possible ? 0 : 1;
    bool agrees = true;
    for (int point = 0; point < 9 * 9 * 9; ++point) {
      Formulas concrete(seed, {wide(point % 9 - 3), wide(point / 9 % 9 - 3), wide(point / 81 - 3)});
      if (concrete.condition(0).is(0)) continue;
      const Term holds = concrete.condition(1);
      agrees = agrees && (possible || holds.is(0)) && (holds.is(1) || !condition.is(1)) &&
               range.contains(concrete.number(2).signedValue());
    }
    INFO("seed " << seed);
    REQUIRE(agrees);
  }
  CHECK(refuted > 300);
}

TEST_CASE("rows at a run-time stride are apart once the stride is no shorter than a row") {
  Pool pool;
  const Term rows = boundedVariable(pool, {0, 0}, {1, 65535});
  const Term columns = boundedVariable(pool, {0, 1}, {1, 1 << 20});
  const Term stride = boundedVariable(pool, {0, 2}, {0, 1 << 20});
  const Term first = below(pool, {1, 0}, rows);
  const Term second = below(pool, {1, 1}, rows);
  const auto overlap = [&] { return slt(first, second) & slt(second * stride, first * stride + columns); };
  CHECK(mayHold(overlap()));
  assume(pool, sle(columns, stride));
  CHECK_FALSE(mayHold(overlap()));
}

TEST_CASE("two spellings of a tail mask give one literal") {
  Pool pool;
  const Term left = boundedVariable(pool, {0, 0}, {-1000, 1000});
  const Term clamped = ite(slt(left, wide(0)), wide(0), ite(slt(left, wide(64)), left, wide(64)));
  CHECK(ult(constant(32, 7), extract(clamped, 0, 32)) == slt(wide(7), left));
  CHECK(slt(wide(3), binary(Kind::AShr, left + wide(1), wide(1))) == slt(wide(6), left));
}

TEST_CASE("a mask of what is left of half a count gives a literal of the count") {
  Pool pool;
  const Term count = boundedVariable(pool, {0, 0}, {0, 256});
  const Term left = excess(extract(floorQuotient(count, 2), 0, 32), constant(32, 64));
  CHECK(ult(constant(32, 3), left) == slt(wide(135), count));
}

TEST_CASE("a fact about a division by what may be zero is used") {
  Pool pool;
  const Term times =
      binary(Kind::SDiv, boundedVariable(pool, {0, 0}, kSmall), boundedVariable(pool, {0, 1}, kSmall));
  assume(pool, slt(times, wide(2)));
  CHECK_FALSE(mayHold(slt(wide(3), times)));
}

TEST_CASE("elimination rounds as integers allow") {
  // 2x = 2y + 1 has rational solutions only.
  Inequalities odd{{kAnyInteger, kAnyInteger}, {{{{0, 2}, {1, -2}}, -1}, {{{0, -2}, {1, 2}}, 1}}};
  const auto projected = std::move(odd).project(-1);
  CHECK_FALSE(projected.has_value());
}

}  // namespace
}  // namespace lanesmith::term
