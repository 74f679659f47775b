#include "prove/lane/sum_steps.h"

#include <algorithm>

namespace lanesmith::prove {

using numeric::Operation;
using numeric::Overflow;
using term::Kind;
using term::Node;
using term::Term;

const Signature* SumSteps::signatureOf(const Node& node) {
  if (node.kind != Kind::Apply || node.function->meaning != term::Function::Meaning::Exact) return nullptr;
  const std::optional<Signature>& signature = analysis_.infoOf(*node.function).signature;
  const bool adds =
      signature && !isInteger(signature->result) && signature->result != ir::Element::F64 &&
      (signature->operation == Operation::Add || signature->operation == Operation::MultiplyAdd);
  return adds && (signature->overflow == Overflow::NoSaturate || signature->overflow == Overflow::Open)
             ? &*signature
             : nullptr;
}

// Under a mask too, which makes it one arm of a selection.
bool SumSteps::isNegated(Term term, ir::Element element) {
  const auto negates = [&](Term arm) {
    if (arm.isConstant()) return analysis_.has(arm, element, kSignSet | kNotZero);
    const Node* node = wholeNode(arm, Kind::Apply);
    const auto signature = node != nullptr ? analysis_.infoOf(*node->function).signature : std::nullopt;
    return signature && signature->operation == Operation::Negate;
  };
  const Node* selection = wholeNode(term, Kind::Ite);
  return selection != nullptr ? std::ranges::any_of(selection->operands.last(2), negates) : negates(term);
}

SumSteps::Sign SumSteps::signOf(Term term, ir::Element element) {
  if (term.isConstant()) return analysis_.has(term, element, kNotZero) ? Sign::Constant : Sign::Zero;
  const Node* node = wholeNode(term, Kind::Apply);
  if (node != nullptr && isStep(*node)) return *steps_.at(node);
  return isNegated(term, element) ? Sign::Negated : Sign::Plain;
}

bool SumSteps::isStep(const Node& node) {
  const Signature* signature = signatureOf(node);
  if (signature == nullptr) return false;
  if (const auto known = steps_.find(&node); known != steps_.end()) return known->second.has_value();
  const ir::Element element = signature->result;
  const Sign last = signOf(node.operands.back(), element);
  Sign first = Sign::Plain;
  if (node.operands.size() == 2) {
    first = signOf(node.operands[0], element);
  } else if (isNegated(node.operands[0], element) != isNegated(node.operands[1], element)) {
    first = Sign::Negated;
  }
  const Sign both = std::max(first, last);
  const bool alike = both != Sign::Constant && (first == last || std::min(first, last) == Sign::Zero);
  steps_[&node] = alike ? std::optional(both) : std::nullopt;
  return alike;
}

}  // namespace lanesmith::prove
