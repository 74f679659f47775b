#include "numeric/any_order.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "numeric/format.h"
#include "numeric/values.h"

namespace lanesmith::numeric {
namespace {

using ir::Element;
using term::Function;
using term::Term;

const std::map<Element, Function>& functions() {
  static const auto kFunctions = [] {
    std::map<Element, Function> all;
    for (const Element element : {Element::F16, Element::BF16, Element::F32}) {
      all[element] = {fmt::format("anyorder.{}", shortName(element)), bits(element), Function::Meaning::Open,
                      [](term::Pool&, std::span<const Term> x) { return x[0]; },
                      "the order of a sum that the source marks `reassoc`"};
    }
    return all;
  }();
  return kFunctions;
}

/// Two terms have one order. Of more, no partial sum rounds if all are multiples of a unit in which the sum
/// of their magnitudes is exact.
bool hasOneValue(Element element, std::span<const Term> terms) {
  if (!std::ranges::all_of(terms, &Term::isConstant)) return false;
  std::vector<double> magnitudes;
  for (const Term term : terms) magnitudes.push_back(std::abs(toDouble(element, term.value())));
  std::erase(magnitudes, 0.0);
  if (magnitudes.size() <= 2 || std::ranges::any_of(magnitudes, [](double x) { return std::isnan(x); }))
    return true;
  std::erase(magnitudes, INFINITY);
  double total = 0;
  for (const double magnitude : magnitudes) total += magnitude;
  const Format& format = formatOf(element);
  if (total == 0 || total > toDouble(element, format.maxFinite)) return total == 0;
  const double unit = std::ldexp(1.0, std::ilogb(total) - format.fractionBits);
  return std::ranges::all_of(magnitudes, [&](double magnitude) { return std::fmod(magnitude, unit) == 0; });
}

}  // namespace

Term anyOrderSum(term::Pool& pool, Element element, Term usual, std::span<const Term> terms) {
  if (hasOneValue(element, terms)) return usual;
  std::vector<Term> operands{usual};
  operands.insert(operands.end(), terms.begin(), terms.end());
  return pool.apply(functions().at(element), operands);
}

std::optional<Element> anyOrderSumOf(const Function& function) {
  for (const auto& [element, known] : functions()) {
    if (&known == &function) return element;
  }
  return std::nullopt;
}

}  // namespace lanesmith::numeric
