// What a proof may and may not conclude about the operations.
#include "harness/catch.h"
#include "numeric/operations.h"
#include "numeric/values.h"
#include "support/error.h"
#include "term/rewrite.h"
#include "term/solver.h"

namespace lanesmith::numeric {
namespace {

using enum ir::Element;
using enum Overflow;
using enum Rounding;
using term::constant;
using term::Pool;
using term::Term;

bool alwaysHolds(Term condition) {
  const std::array query{~term::expand(condition)};
  return term::solve(query).answer == term::Solution::Answer::Unsatisfiable;
}

uint64_t evaluate(const term::Function& function, int width, std::initializer_list<uint64_t> bits) {
  std::vector<Term> operands;
  for (const uint64_t value : bits) operands.push_back(constant(width, value));
  return Pool().apply(function, operands).value();
}

TEST_CASE("a mode that cannot matter gives the same function") {
  CHECK(&conversion(F16, F32, Zero, Saturate) == &conversion(F16, F32));
  CHECK(&conversion(F32, I32, Zero) == &conversion(F32, S32, Zero));
  CHECK(&conversion(S32, S8) == &conversion(U32, U8));
  CHECK(&conversion(BF16x2, F4E2M1x2) == &conversion(BF16, F4E2M1x2, NearestEven, Saturate));
  CHECK(&conversion(S32, U8, NearestEven, Saturate) != &conversion(U32, U8, NearestEven, Saturate));
  CHECK(&conversion(F32, F16, Zero) != &conversion(F32, F16));
}

TEST_CASE("double rounding is harmless only after rounding to odd") {
  Pool pool(Pool::Mode::Prove);
  const Term x = pool.variable(32, {});
  const Term direct = pool.apply(conversion(F32, E4M3, NearestEven, Saturate), {x});
  const auto through = [&](Rounding first) {
    const Term half = pool.apply(conversion(F32, F16, first, Saturate), {x});
    return pool.apply(conversion(F16, E4M3, NearestEven, Saturate), {half});
  };
  CHECK(alwaysHolds(eq(direct, through(Odd))));
  CHECK_FALSE(alwaysHolds(eq(direct, through(NearestEven))));
}

TEST_CASE("a NaN result is a NaN, and nothing more is known of it") {
  const bool nansEqual = GENERATE(false, true);
  Pool pool(Pool::Options{.mode = Pool::Mode::Prove, .nansEqual = nansEqual});
  const Term x = pool.variable(16, {});
  const Term wide = pool.apply(conversion(BF16, F32), {x});
  CHECK(alwaysHolds(eq(isNan(BF16, x), isNan(F32, wide))));
  CHECK(alwaysHolds(isNan(BF16, x) | eq(wide, concat(x, constant(16, 0)))));
  CHECK_FALSE(alwaysHolds(eq(wide, concat(x, constant(16, 0)))));
  const Term doubled = pool.apply(arithmetic(Operation::Maximum, F32), {wide, wide});
  CHECK(alwaysHolds(eq(wide, doubled)) == nansEqual);
}

TEST_CASE("operands that commute give one circuit") {
  Pool pool(Pool::Options{.mode = Pool::Mode::Prove, .nansEqual = true});
  const Term a = pool.variable(32, {0, 0});
  const Term b = pool.variable(32, {0, 1});
  const term::Function& multiply = arithmetic(Operation::Multiply, F32);
  const auto results =
      std::array{multiply.define(pool, std::array{a, b}), multiply.define(pool, std::array{b, a})};
  CHECK(alwaysHolds(isNan(F32, results[0]) | eq(results[0], results[1])));
}

TEST_CASE("open corners stay open") {
  Pool pool(Pool::Mode::Prove);
  const auto isKnown = [&](const term::Function& function, std::initializer_list<Term> operands) {
    return pool.apply(function, operands).isConstant();
  };
  const auto f32 = [](double value) { return constant(32, fromDouble(F32, value)); };
  CHECK_FALSE(isKnown(conversion(F32, F16, Zero), {f32(1e6)}));
  CHECK(isKnown(conversion(F32, F16, Ceiling), {f32(1e6)}));
  CHECK_FALSE(isKnown(conversion(F32, HiF8, Hybrid), {f32(100.1)}));
  CHECK(isKnown(conversion(F32, HiF8, Hybrid), {f32(1.1)}));
  // The vendor's boundary table settles this one.
  CHECK(isKnown(conversion(F16, S32), {constant(16, 0x7c00)}));
  const Term largest = constant(16, 0x7bff);
  CHECK_FALSE(isKnown(arithmetic(Operation::Add, F16, Open), {largest, largest}));
  CHECK(isKnown(arithmetic(Operation::Subtract, F16, Open), {largest, largest}));
}

TEST_CASE("saturating arithmetic clamps") {
  CHECK(evaluate(arithmetic(Operation::Add, F16, Saturate), 16, {0xfbff, 0xfbff}) == 0xfbff);
  CHECK(evaluate(arithmetic(Operation::Add, F16, Saturate), 16, {0x7e00, 0x3c00}) == 0);
  CHECK(evaluate(arithmetic(Operation::Add, S8, Saturate), 8, {100, 100}) == 127);
  CHECK(evaluate(arithmetic(Operation::Subtract, U8, Saturate), 8, {1, 2}) == 0);
  CHECK(evaluate(arithmetic(Operation::Multiply, U16, Saturate), 16, {0xffff, 0xffff}) == 0xffff);
  CHECK(evaluate(arithmetic(Operation::Multiply, S16, Saturate), 16, {0x8000, 2}) == 0x8000);
  CHECK(evaluate(arithmetic(Operation::Absolute, S8, Saturate), 8, {0x80}) == 127);
  CHECK(evaluate(arithmetic(Operation::Absolute, S8), 8, {0x80}) == 0x80);
  CHECK_THROWS_AS(arithmetic(Operation::Add, E4M3), Error);
}

TEST_CASE("approximate operations flush subnormals") {
  CHECK(evaluate(arithmetic(Operation::Divide, F16), 16, {0x4200, 0x4000}) == 0x3e00);
  CHECK(evaluate(arithmetic(Operation::Divide, F16), 16, {0x8400, 0x4000}) == 0x8000);
  CHECK(evaluate(arithmetic(Operation::Log, F16), 16, {0x0001}) == 0xfc00);
}

TEST_CASE("a sum knows whether it rounds") {
  const auto& isExact = arithmetic(Operation::Add, F16).isExact;
  CHECK(isExact(constant(16, 0x3c00), constant(16, 0x1400)));
  CHECK(isExact(constant(16, 0x3c00), constant(16, 0xbc00)));
  CHECK_FALSE(isExact(constant(16, 0x3c00), constant(16, 0x1000)));
  CHECK_FALSE(isExact(constant(16, 0x7bff), constant(16, 0x7bff)));
}

}  // namespace
}  // namespace lanesmith::numeric
