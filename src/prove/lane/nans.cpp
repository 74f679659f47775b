#include "prove/lane/nans.h"

#include <map>

#include <fmt/format.h>

#include "numeric/values.h"

namespace lanesmith::prove {
namespace {

using ir::Element;
using term::Term;

/// For each type that has NaNs: the function that turns them into zero, then the one that turns them into one
/// NaN.
const std::map<Element, std::array<term::Function, 2>>& filters() {
  static const auto kFilters = [] {
    std::map<Element, std::array<term::Function, 2>> all;
    for (const Element element : {Element::F16, Element::BF16, Element::F32, Element::F64, Element::E4M3,
                                  Element::E5M2, Element::HiF8, Element::E8M0}) {
      const auto replacing = [element](uint64_t with) {
        return term::Function{.name = fmt::format("nanfilter.{}.{:x}", spelling(element), with),
                              .width = bits(element),
                              .define = [=](term::Pool&, std::span<const Term> x) {
                                return ite(numeric::isNan(element, x[0]), term::constant(x[0].width(), with),
                                           x[0]);
                              }};
      };
      all[element] = {replacing(0), replacing(numeric::parseValue(element, "nan").value())};
    }
    return all;
  }();
  return kFilters;
}

}  // namespace

bool hasNans(Element element) { return filters().contains(element); }

Term withoutNan(term::Pool& pool, Element element, Term value) {
  return pool.apply(filters().at(element)[0], {value});
}

Term withOneNan(term::Pool& pool, Element element, Term value) {
  return pool.apply(filters().at(element)[1], {value});
}

std::optional<NanFilter> nanFilterOf(const term::Function& function) {
  for (const auto& [element, both] : filters()) {
    if (&function == &both[0] || &function == &both[1]) return NanFilter{element, &function == &both[0]};
  }
  return std::nullopt;
}

}  // namespace lanesmith::prove
