// Every simplification must keep a term's value. Random expressions are built twice from one seed: over
// variables, and over constants, where nothing but folding happens.
#include <array>
#include <random>

#include "harness/catch.h"
#include "term/facts.h"
#include "term/rewrite.h"
#include "term/solver.h"

namespace lanesmith::term {
namespace {

class Generator {
 public:
  Generator(uint64_t seed, std::span<const Term> leaves) : random_(seed), leaves_(leaves) {}

  Term make(int width, int depth) {
    if (depth == 0) return pick(3) == 0 ? number(width) : extract(leaves_[pick(leaves_.size())], 0, width);
    const int other = std::array{8, 16, 32, 64}[pick(4)];
    const size_t choice = pick(12);
    const Term a = make(choice < 3 ? other : width, depth - 1);
    if (choice == 0) return zext(a, width);
    if (choice == 1) return sext(a, width);
    if (choice == 2) return zext(extract(a, static_cast<int>(pick(2)) * other / 2, other / 2), width);
    if (choice == 3) return ~a;
    const Term b = pick(2) == 0 ? number(width) : make(width, depth - 1);
    if (choice == 4) return concat(extract(a, width / 2, width / 2), extract(b, 0, width / 2));
    if (choice > 7) return binary(kindFrom(Kind::And, Kind::AShr), a, b);
    const Term condition = binary(kindFrom(Kind::Eq, Kind::Slt), a, b);
    if (choice == 5) return ite(condition, a, b);
    return choice == 6 ? ite(condition, constant(width, 0), a - b)
                       : ite(condition, make(width, depth - 1), b);
  }

 private:
  size_t pick(size_t count) { return random_() % count; }
  Kind kindFrom(Kind first, Kind last) {
    return static_cast<Kind>(static_cast<size_t>(first) +
                             pick(static_cast<size_t>(last) - static_cast<size_t>(first) + 1));
  }
  Term number(int width) {
    constexpr auto kValues = std::to_array<int64_t>({0, 1, 2, 3, 6, 7, 63, 64, 127, 128, 255, 256, 65535, -1,
                                                     -64, -256, INT32_MAX, INT64_MAX, INT64_MIN});
    return constant(width, kValues[pick(kValues.size())]);
  }

  std::mt19937_64 random_;
  std::span<const Term> leaves_;
};

/// As the prover sees a length: whole periods, a remainder, and how much is left at some period.
std::vector<Term> lengthsFrom(Term count, Term remainder, Term period) {
  const Term length = count * constant(64, 64) + remainder;
  return {length, remainder, length - period * constant(64, 64), period};
}

Term evaluate(Term term, std::span<const uint64_t> values) {
  Pool constants;
  return Rewriter(constants, [&](const Node& node, std::span<const Term>) {
    return node.kind == Kind::Variable ? constant(64, values[node.symbol.index]) : Term{};
  })(term);
}

TEST_CASE("terms over free variables keep their values, and Z3 reads them alike") {
  std::mt19937_64 random(1);
  for (uint64_t seed = 0; seed < 5000; ++seed) {
    Pool pool;
    const std::array values{random(), random() % 300};
    const std::array variables{pool.variable(64, {0, 0}), pool.variable(64, {0, 1})};
    const std::array constants{constant(64, values[0]), constant(64, values[1])};
    const Term term = Generator(seed, variables).make(32, 3);
    const Term expected = Generator(seed, constants).make(32, 3);
    INFO("seed " << seed);
    REQUIRE(evaluate(term, values) == expected);
    if (seed % 50 != 0) continue;
    const std::array query{eq(variables[0], constants[0]), eq(variables[1], constants[1]),
                           ne(term, expected)};
    REQUIRE(solve(query).answer == Solution::Answer::Unsatisfiable);
  }
}

TEST_CASE("bounded terms keep their values and stay within their ranges") {
  constexpr auto kCounts = std::to_array<Range>(
      {{1, 3}, {1, 1100}, {1000, 1 << 26}, {1, INT64_MAX / 64}, {-5, 5}, {INT64_MIN / 64, -1}});
  std::mt19937_64 random(2);
  const auto draw = [&](const Range& range) {
    const uint64_t choice = random() % 4;
    return static_cast<uint64_t>(choice == 0   ? range.low
                                 : choice == 1 ? range.high
                                               : range.low + random() % range.size());
  };
  for (uint64_t seed = 0; seed < 20000; ++seed) {
    Pool pool;
    const Range counts = kCounts[seed % kCounts.size()];
    const Range remainders = seed % 7 == 0 ? Range{0, 0} : Range{seed % 2, 63};
    const Term count = boundedVariable(pool, {0, 0}, counts);
    const Term period = counts.low > 0 ? below(pool, {0, 2}, count) : constant(64, 0);
    const int width = seed % 5 < 3 ? 64 : 32;
    const Term term =
        Generator(seed, lengthsFrom(count, boundedVariable(pool, {0, 1}, remainders), period)).make(width, 3);
    bool agrees = true;
    for (int trial = 0; trial < 4; ++trial) {
      std::array<uint64_t, 3> values{draw(counts), draw(remainders), 0};
      if (counts.low > 0) values[2] = draw({0, values[0] - 1});
      const Term expected = Generator(seed, lengthsFrom(constant(64, values[0]), constant(64, values[1]),
                                                        constant(64, values[2])))
                                .make(width, 3);
      agrees = agrees && evaluate(term, values) == expected && rangeOf(expected).within(rangeOf(term));
    }
    INFO("seed " << seed);
    REQUIRE(agrees);
  }
}

TEST_CASE("bytes that are merged with zeros and taken apart again are the same terms") {
  Pool pool;
  const Term low = pool.variable(16, {0, 0});
  const Term high = pool.variable(16, {0, 1});
  std::array<Term, 4> bytes;
  split(zext(low, 32) | shl(zext(high, 32), constant(32, 16)), bytes);
  CHECK(join(std::span(bytes).first(2)) == low);
  CHECK(join(std::span(bytes).last(2)) == high);
}

TEST_CASE("a whole period is left at any period below the count") {
  Pool pool;
  const Term count = boundedVariable(pool, {0, 0}, {1, 5000});
  const Term left = lengthsFrom(count, boundedVariable(pool, {0, 1}, {0, 63}), below(pool, {0, 2}, count))[2];
  CHECK(slt(constant(64, 63), left).is(1));
  CHECK_FALSE(slt(constant(64, 64), left).isConstant());
  CHECK(solve(std::array{eq(left * left, constant(64, 63 * 63))}).answer == Solution::Answer::Unsatisfiable);
}

}  // namespace
}  // namespace lanesmith::term
