// Every row that is made follows from those before it, and dropping a row only admits more solutions. So
// the limits here cost precision, and never soundness.
#include "term/inequalities.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "support/arithmetic.h"

namespace lanesmith::term {
namespace {

constexpr size_t kMostRows = 192;
constexpr int kPropagationRounds = 4;

Wide magnitude(Wide value) { return value < 0 ? -value : value; }

int bitsOf(Wide value) {
  const auto high = static_cast<uint64_t>(magnitude(value) >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high)
                                    : std::bit_width(static_cast<uint64_t>(magnitude(value))));
}

/// Nearly all numbers are, and they are much faster to multiply and divide.
bool isSmall(Wide value) {
  constexpr Wide kLimit = Wide{1} << 58;
  return value > -kLimit && value < kLimit;
}

Wide quotientOf(Wide a, Wide b) {
  return isSmall(a) && isSmall(b) ? floorDiv(static_cast<int64_t>(a), static_cast<int64_t>(b))
                                  : floorDiv(a, b);
}

/// Small enough that a hundred of them can be added.
std::optional<Wide> times(Wide a, Wide b) {
  if (isSmall(a) && isSmall(b)) return Wide{static_cast<int64_t>(a)} * static_cast<int64_t>(b);
  return bitsOf(a) + bitsOf(b) <= 118 ? std::optional(a * b) : std::nullopt;
}

Wide gcdOf(Wide a, Wide b) {
  a = magnitude(a);
  b = magnitude(b);
  if ((a | b) >> 64 == 0) return std::gcd(static_cast<uint64_t>(a), static_cast<uint64_t>(b));
  while (b != 0) a = std::exchange(b, a % b);
  return a;
}

/// The greatest value of `factor` times a value in `range`.
std::optional<Wide> greatest(Wide factor, const Range& range) {
  const Wide end = factor > 0 ? range.high : range.low;
  return magnitude(end) >= kUnbounded ? std::nullopt : times(factor, end);
}

/// Divides out the coefficients' common factor, rounding the constant as integers allow.
void normalise(Inequality& row) {
  Wide common = 0;
  if (std::ranges::any_of(row.terms, [](const auto& term) { return magnitude(term.second) == 1; })) return;
  for (const auto& [variable, factor] : row.terms) {
    if ((common = gcdOf(common, factor)) == 1) return;
  }
  if (common == 0) return;
  for (auto& [variable, factor] : row.terms) factor = quotientOf(factor, common);
  row.constant = quotientOf(row.constant, common);
}

Wide coefficient(const Inequality& row, int variable) {
  const auto found = std::ranges::find(row.terms, variable, &std::pair<int, Wide>::first);
  return found == row.terms.end() ? 0 : found->second;
}

/// A set of variables, with false positives.
using Marks = uint64_t;
Marks markOf(int variable) { return Marks{1} << (variable % 64); }

bool mentions(const Inequality& row, Marks marks) {
  return std::ranges::any_of(row.terms, [&](const auto& term) { return (markOf(term.first) & marks) != 0; });
}

/// Narrows each variable by what the others can contribute. Returns those that changed.
Marks narrow(const Inequality& row, std::vector<Range>& variables) {
  Wide most = row.constant;
  int unbounded = 0;
  for (const auto& [variable, factor] : row.terms) {
    const std::optional<Wide> part = greatest(factor, variables[variable]);
    most += part.value_or(0);
    unbounded += part ? 0 : 1;
  }
  Marks changed = 0;
  for (const auto& [variable, factor] : row.terms) {
    Range& range = variables[variable];
    const std::optional<Wide> own = greatest(factor, range);
    if (unbounded > (own ? 0 : 1)) continue;
    const Wide others = most - own.value_or(0);
    // The other end of its range already satisfies the row.
    if (const std::optional<Wide> worst = greatest(-factor, range); worst && others >= *worst) continue;
    const Wide bound = magnitude(factor) == 1 ? others : quotientOf(others, magnitude(factor));
    if (magnitude(bound) >= kUnbounded || (factor > 0 ? -bound <= range.low : bound >= range.high)) continue;
    (factor > 0 ? range.low : range.high) = factor > 0 ? -bound : bound;
    changed |= markOf(variable);
  }
  return changed;
}

/// Whether the ranges alone imply it.
bool isImplied(const Inequality& row, const std::vector<Range>& variables) {
  Wide least = row.constant;
  for (const auto& [variable, factor] : row.terms) {
    const std::optional<Wide> part = greatest(-factor, variables[variable]);
    if (!part) return false;
    least -= *part;
  }
  return least >= 0;
}

/// Puts a variable that has one value into the constant.
void settle(Inequality& row, const std::vector<Range>& variables) {
  std::erase_if(row.terms, [&](const auto& term) {
    const Range& range = variables[term.first];
    const std::optional<Wide> value = range.size() == 1 ? greatest(term.second, range) : std::nullopt;
    if (!value || bitsOf(row.constant + *value) > 118) return false;
    row.constant += *value;
    return true;
  });
}

bool areOpposite(const Inequality& a, const Inequality& b) {
  return a.constant == -b.constant && std::ranges::equal(a.terms, b.terms, [](const auto& x, const auto& y) {
           return x.first == y.first && x.second == -y.second;
         });
}

/// The variable that makes the fewest rows, among those whose elimination loses nothing if there are any.
int chooseVariable(const Inequalities& system, int kept) {
  struct Use {
    std::array<int64_t, 2> rows{};
    std::array<bool, 2> scaled{};
  };
  std::vector<Use> uses(system.variables.size());
  for (const Inequality& row : system.rows) {
    for (const auto& [variable, factor] : row.terms) {
      ++uses[variable].rows[factor > 0];
      uses[variable].scaled[factor > 0] |= magnitude(factor) != 1;
    }
  }
  int best = -1;
  std::pair<bool, int64_t> least;
  for (int variable = 0; variable < std::ssize(uses); ++variable) {
    const auto& [rows, scaled] = uses[variable];
    const std::pair cost(scaled[0] && scaled[1], rows[0] * rows[1] * 2 + (scaled[0] || scaled[1] ? 1 : 0));
    if (variable == kept || rows[0] + rows[1] == 0 || (best >= 0 && cost >= least)) continue;
    best = variable;
    least = cost;
  }
  return best;
}

/// The new rows come last. Returns how many old ones stay.
size_t eliminate(Inequalities& system, int variable) {
  std::vector<Inequality> lower;
  std::vector<Inequality> upper;
  std::vector<Inequality>& rows = system.rows;
  size_t kept = 0;
  for (Inequality& row : rows) {
    const Wide factor = coefficient(row, variable);
    if (factor == 0) std::swap(rows[kept++], row);
    if (factor != 0) (factor > 0 ? lower : upper).push_back(std::move(row));
  }
  rows.resize(kept);
  const Range range = system.variables[variable];
  if (range.low > -kUnbounded) lower.push_back({{{variable, 1}}, -range.low});
  if (range.high < kUnbounded) upper.push_back({{{variable, -1}}, range.high});
  // Where two rows make an equation, the pairs that have neither add nothing.
  std::pair<const Inequality*, const Inequality*> equation{};
  for (const Inequality& a : lower) {
    for (const Inequality& b : upper) {
      if (areOpposite(a, b)) equation = {&a, &b};
    }
  }
  Inequality sum;
  for (const Inequality& a : lower) {
    const Wide up = coefficient(a, variable);
    for (const Inequality& b : upper) {
      if (equation.first != nullptr && &a != equation.first && &b != equation.second) continue;
      const Wide down = -coefficient(b, variable);
      const Wide common = up == 1 || down == 1 ? 1 : gcdOf(up, down);
      sum.terms.clear();
      sum.constant = 0;
      if (sum.add(a, quotientOf(down, common)) && sum.add(b, quotientOf(up, common)) &&
          !isImplied(sum, system.variables))
        rows.push_back(sum);
    }
  }
  return kept;
}

/// Narrows the variables by the rows from `first` on, and then by those whose variables have changed. Returns
/// all that changed; nothing if there is no solution.
std::optional<Marks> propagateFrom(Inequalities& system, size_t first) {
  Marks all = 0;
  Marks recent = 0;
  for (int round = 0; round < kPropagationRounds && (round == 0 || recent != 0); ++round) {
    const Marks before = std::exchange(recent, 0);
    for (size_t i = round == 0 ? first : 0; i < system.rows.size(); ++i) {
      Inequality& row = system.rows[i];
      if (round > 0 && !mentions(row, before | recent)) continue;
      settle(row, system.variables);
      normalise(row);
      if (row.terms.empty() && row.constant < 0) return std::nullopt;
      recent |= narrow(row, system.variables);
    }
    if (std::ranges::any_of(system.variables, [](const Range& range) { return range.size() <= 0; }))
      return std::nullopt;
    all |= recent;
  }
  return all;
}

/// Keeps the tightest row of each direction, and the simplest rows if there are still too many.
void prune(Inequalities& system, Marks changed) {
  std::vector<Inequality>& rows = system.rows;
  std::erase_if(rows, [&](const Inequality& row) {
    return (row.terms.size() < 2 || mentions(row, changed)) && isImplied(row, system.variables);
  });
  if (const auto unsorted = std::ranges::is_sorted_until(rows); unsorted != rows.end()) {
    std::sort(unsorted, rows.end());
    std::vector<Inequality> merged;
    merged.reserve(rows.size());
    std::merge(std::move_iterator(rows.begin()), std::move_iterator(unsorted), std::move_iterator(unsorted),
               std::move_iterator(rows.end()), std::back_inserter(merged));
    rows = std::move(merged);
  }
  rows.erase(std::ranges::unique(rows, {}, &Inequality::terms).begin(), rows.end());
  if (rows.size() <= kMostRows) return;
  std::vector<std::pair<int, size_t>> sizes;
  for (const Inequality& row : rows) {
    int size = 0;
    for (const auto& [variable, factor] : row.terms) size += 8 + bitsOf(factor);
    sizes.emplace_back(size, sizes.size());
  }
  std::ranges::nth_element(sizes, sizes.begin() + kMostRows);
  sizes.resize(kMostRows);
  std::ranges::sort(sizes, {}, &std::pair<int, size_t>::second);
  for (size_t i = 0; i < kMostRows; ++i) std::swap(rows[i], rows[sizes[i].second]);
  rows.resize(kMostRows);
}

std::string numeral(Wide value) {
  return value < 0 ? fmt::format("(- {})", -value) : fmt::format("{}", value);
}

}  // namespace

Range productOf(const Range& a, const Range& b) {
  Range all{kUnbounded, -kUnbounded};
  for (const Wide x : {a.low, a.high}) {
    for (const Wide y : {b.low, b.high}) {
      const Wide far = (x < 0) == (y < 0) ? kUnbounded : -kUnbounded;
      const Wide corner = kAnyInteger.nearest(times(x, y).value_or(far));
      all = {std::min(all.low, corner), std::max(all.high, corner)};
    }
  }
  return {std::min(all.low, kUnbounded - 1), std::max(all.high, 1 - kUnbounded)};
}

bool Inequality::add(const Inequality& other, Wide factor) {
  const auto accumulate = [&](Wide& sum, Wide part) {
    const std::optional<Wide> scaled = times(part, factor);
    return scaled && (isSmall(sum += *scaled) || bitsOf(sum) <= 118);
  };
  terms.reserve(terms.size() + other.terms.size());
  for (const auto& [variable, part] : other.terms) {
    auto at = std::ranges::lower_bound(terms, variable, {}, &std::pair<int, Wide>::first);
    if (at == terms.end() || at->first != variable) at = terms.emplace(at, variable, 0);
    if (!accumulate(at->second, part)) return false;
    if (at->second == 0) terms.erase(at);
  }
  return accumulate(constant, other.constant);
}

bool Inequalities::propagate() { return propagateFrom(*this, 0).has_value(); }

std::optional<Range> Inequalities::project(int variable) && {
  size_t old = 0;
  while (const std::optional<Marks> changed = propagateFrom(*this, old)) {
    prune(*this, old == 0 ? ~Marks{0} : *changed);
    const int next = chooseVariable(*this, variable);
    if (next < 0) return variable < 0 ? kAnyInteger : variables[variable];
    old = eliminate(*this, next);
  }
  return std::nullopt;
}

std::string Inequalities::smtLib() const {
  std::string text = "(set-logic QF_LIA)\n";
  for (size_t i = 0; i < variables.size(); ++i) {
    text += fmt::format("(declare-const x{} Int)\n", i);
    if (variables[i].low > -kUnbounded)
      text += fmt::format("(assert (>= x{} {}))\n", i, numeral(variables[i].low));
    if (variables[i].high < kUnbounded)
      text += fmt::format("(assert (<= x{} {}))\n", i, numeral(variables[i].high));
  }
  for (const Inequality& row : rows) {
    text += "(assert (>= (+ 0";
    for (const auto& [variable, factor] : row.terms)
      text += fmt::format(" (* {} x{})", numeral(factor), variable);
    text += fmt::format(" {}) 0))\n", numeral(row.constant));
  }
  return text + "(check-sat)\n";
}

}  // namespace lanesmith::term
