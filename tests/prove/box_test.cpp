#include "prove/box.h"

#include <algorithm>
#include <random>

#include "exec/symbols.h"
#include "harness/catch.h"

namespace lanesmith::prove {
namespace {

using Need = exec::Undecided::Need;
using term::constant;

std::vector<int64_t> valuesOf(const std::vector<Box>& boxes) {
  std::vector<int64_t> values;
  for (const Box& box : boxes) {
    const Axis& axis = box.axes[0];
    for (Wide count = axis.count.low; count <= axis.count.high; ++count) {
      for (Wide rest = axis.remainder.low; rest <= axis.remainder.high; ++rest)
        values.push_back(static_cast<int64_t>(axis.period * count + rest));
    }
  }
  std::ranges::sort(values);
  return values;
}

TEST_CASE("the parts of a box hold each of its values exactly once") {
  std::mt19937_64 random(3);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 300; ++round) {
    Box box{{{.count = {-below(700), below(3000) + 1}}}};
    while (box.axes[0].count.size() > 1) {
      term::Pool pool;
      const term::Term value = box.terms(pool)[0];
      const term::Term count = boundedVariable(pool, {exec::space::kCount, 0}, box.axes[0].count);
      const std::array<exec::Undecided, 5> needs{
          {{Need::Multiple, count, below(7) + 2},
           {Need::Borrow, count, below(3) + 1},
           {Need::Cut, count, static_cast<int64_t>(box.axes[0].count.high)},
           {Need::Fewer, value},
           {Need::Narrow, binary(term::Kind::SDiv, value, constant(64, below(9) + 1))}}};
      const exec::Undecided& need = needs[below(needs.size())];
      if (need.term.isConstant()) continue;
      const std::vector<Box> parts = box.divide(need);
      REQUIRE(valuesOf(parts) == valuesOf({box}));
      box = parts[below(std::ssize(parts))];
    }
  }
}

TEST_CASE("a term that depends on data alone divides nothing") {
  term::Pool pool;
  CHECK(Box{{{.count = {0, 100}}}}.divide({Need::Narrow, pool.variable(64, {1, 0})}).empty());
}

}  // namespace
}  // namespace lanesmith::prove
