#include "prove/lane/properties.h"

#include <algorithm>

namespace lanesmith::prove {
namespace {

using ir::Element;
using term::Kind;
using term::Node;
using term::Term;

/// Terms are met from the bottom up, so only a chain of selections or of integer operations goes this deep.
constexpr int kDeepest = 1000;

Properties withConsequences(Properties known) {
  if ((known & kNotNan) != 0 && (known & kNotNegative) != 0) known |= kSignClear;
  if ((known & kSignClear) != 0) known |= kNotNegative;
  return (known & kNotNegative) != 0 ? known | kNotMinusZero : known;
}

}  // namespace

const PropertyAnalysis::FunctionInfo& PropertyAnalysis::infoOf(const term::Function& function) {
  const auto [entry, isNew] = functions_.try_emplace(&function);
  if (isNew) entry->second = {signatureOf(function), nanFilterOf(function), &theoryOf(function)};
  return entry->second;
}

const Theory* PropertyAnalysis::theoryFor(const Node& node, Element element) {
  if (node.kind == Kind::Apply && node.function->order != term::Function::Order::Free) {
    const Theory* theory = infoOf(*node.function).theory;
    return theory->element == element ? theory : nullptr;
  }
  const bool onBits = node.kind == Kind::Apply || node.kind == Kind::Ite || node.kind == Kind::Concat;
  if (!onBits || !hasTheory(element) || node.width != bits(element)) return nullptr;
  const Theory*& theory = bitTheories_[element];
  if (theory == nullptr) theory = &theoryOfBits(element);
  return theory;
}

bool PropertyAnalysis::meets(std::span<const Premise> premises, const Bindings& bindings) {
  return std::ranges::all_of(premises, [&](const Premise& premise) {
    return has(bindings[premise.variable], premise.element, premise.properties);
  });
}

Properties PropertyAnalysis::infer(const Node& node, Element element) {
  if (node.kind == Kind::Ite) return of(node.operands[1], element) & of(node.operands[2], element);
  Properties found = 0;
  if (node.kind == Kind::Apply) {
    const auto& [signature, filter, theory] = infoOf(*node.function);
    if (filter && filter->element == element && filter->removes) found = kNotNan;
    if (signature && signature->result == element)
      found = signature->overflow == numeric::Overflow::Saturate &&
                      node.function->meaning == term::Function::Meaning::Exact
                  ? kNotNan
                  : kOwnNan;
  }
  const Theory* theory = theoryFor(node, element);
  if (theory == nullptr) return found;
  for (const Inference& inference : theory->inferences) {
    for (Matcher matcher(inference.pattern, whole(node));
         (inference.properties & ~found) != 0 && matcher.next();) {
      if (meets(inference.premises, matcher.bindings())) found |= inference.properties;
    }
  }
  return found;
}

Properties PropertyAnalysis::of(Term term, Element element) {
  if (!term.isConstant() && (term.width() != term.node().width || term.node().kind == Kind::Variable))
    return 0;
  const uint64_t identity = term.isConstant() ? term.value() << 1 : uint64_t{term.node().id} << 1 | 1;
  if (term.width() != bits(element) || term.width() > 32 || isInteger(element) || depth_ > kDeepest) return 0;
  const uint64_t key = identity << 8 | static_cast<uint8_t>(element);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  Properties found = 0;
  if (term.isConstant()) {
    for (Properties one = 1; one < kAllProperties; one <<= 1)
      found |= holds(one, element, term).is(1) ? one : 0;
  } else {
    ++depth_;
    found = withConsequences(infer(term.node(), element));
    --depth_;
  }
  return known_[key] = (found & kNotNan) != 0 ? found | kOwnNan : found;
}

}  // namespace lanesmith::prove
