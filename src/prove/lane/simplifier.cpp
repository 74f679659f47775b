#include "prove/lane/simplifier.h"

#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using ir::Element;
using term::Function;
using term::Kind;
using term::Node;
using term::Term;

/// Deeper than this, a term is left as it is, which keeps the stack small.
constexpr int kDeepest = 400;

bool isExact(const Function& function) { return function.meaning == Function::Meaning::Exact; }

/// Such a conversion only moves bits, so its circuit is simpler than itself.
bool onlyResizes(const Signature& signature) {
  return !signature.operation && isInteger(signature.operand) && isInteger(signature.result) &&
         signature.overflow == numeric::Overflow::NoSaturate;
}

/// The greatest unsigned value that the leading constant bits of `term` allow.
uint64_t greatestOf(Term term) {
  const Node* parts = wholeNode(term, Kind::Concat);
  const Term top = parts != nullptr ? parts->operands[0] : term;
  if (!top.isConstant()) return term::lowBits(term.width());
  const int rest = term.width() - top.width();
  return rest == 0 ? top.value() : top.value() << rest | term::lowBits(rest);
}

/// An unsigned comparison that a masked or extended operand settles, or no term.
Term comparedByWidth(Term a, Term b) {
  if (b.isConstant() && greatestOf(a) < b.value()) return term::boolean(true);
  return a.isConstant() && greatestOf(b) <= a.value() ? term::boolean(false) : Term{};
}

}  // namespace

bool Simplifier::sameNans(Term a, Term b, Element element) {
  return isInteger(element) || analysis_.has(a, element, kNotNan) || analysis_.has(b, element, kNotNan) ||
         (pool_.options().nansEqual && analysis_.passesNoNan(a, element) &&
          analysis_.passesNoNan(b, element));
}

Term Simplifier::asOperand(const Function& function, Term term) {
  const auto& [signature, filter, theory] = analysis_.infoOf(function);
  if (filter) return relax(term, filter->element, Tolerance::NanBits);
  if (!signature || isInteger(signature->operand)) return term;
  if (signature->compares()) return relax(term, signature->operand, Tolerance::ZeroSign);
  const bool givesNoNan = isExact(function) && (isInteger(signature->result) ||
                                                signature->overflow == numeric::Overflow::Saturate);
  return givesNoNan || pool_.options().nansEqual ? relax(term, signature->operand, Tolerance::NanBits) : term;
}

Term Simplifier::apply(const Function& function, std::span<const Term> given) {
  const std::optional<Signature>& signature = analysis_.infoOf(function).signature;
  if (signature && onlyResizes(*signature)) return function.define(pool_, given);
  std::vector<Term> operands(given.begin(), given.end());
  for (Term& operand : operands) operand = asOperand(function, operand);
  const bool swaps =
      signature && signature->commutes() && isExact(function) && precedes(operands[1], operands[0]);
  if (swaps && !pool_.options().nansEqual && !isInteger(signature->result)) {
    const Term asWritten = pool_.apply(function, operands);
    if (!analysis_.has(asWritten, signature->result, kNotNan)) return asWritten;
  }
  if (swaps) std::swap(operands[0], operands[1]);
  return pool_.apply(function, operands);
}

// A register is selected byte by byte. This makes one selection of the bytes of a lane.
Term Simplifier::fuseSelections(const Node& parts) {
  Term condition;
  int selections = 0;
  for (const Term part : parts.operands) {
    if (part.isConstant()) continue;
    const Node* selection = wholeNode(part, Kind::Ite);
    if (selection == nullptr || (selections++ > 0 && selection->operands[0] != condition))
      return whole(parts);
    condition = selection->operands[0];
  }
  if (selections < 2 || depth_ > kDeepest) return whole(parts);
  if (const auto known = fused_.find(&parts); known != fused_.end()) return known->second;
  const auto arm = [&](size_t which) {
    std::vector<Term> pieces;
    for (const Term part : parts.operands)
      pieces.push_back(part.isConstant() ? part : part.node().operands[which]);
    return make(parts, pieces);
  };
  ++depth_;
  const std::array arms{arm(1), arm(2)};
  --depth_;
  return fused_[&parts] = ite(condition, arms[0], arms[1]);
}

Term Simplifier::make(const Node& shape, std::span<const Term> operands) {
  Term term = shape.kind == Kind::Ult ? comparedByWidth(operands[0], operands[1]) : Term{};
  if (term.isNone())
    term = shape.kind == Kind::Apply ? apply(*shape.function, operands) : rebuild(pool_, shape, operands);
  if (const Node* parts = wholeNode(term, Kind::Concat); parts != nullptr && parts->bounds == nullptr)
    term = fuseSelections(*parts);
  if (term.isConstant() || term.node().bounds != nullptr) return term;
  const Node& node = term.node();
  if (node.kind == Kind::Apply && node.function->order != Function::Order::Free)
    return relax(term, analysis_.infoOf(*node.function).theory->element, Tolerance::None);
  if (term.width() == 32) return relax(term, Element::F32, Tolerance::None);
  return relax(relax(term, Element::F16, Tolerance::None), Element::BF16, Tolerance::None);
}

Term Simplifier::rewrite(const Node& node, Element element, Tolerance tolerance) {
  const Theory* theory = analysis_.theoryFor(node, element);
  if (theory == nullptr || (node.kind == Kind::Ite && wholeNode(node.operands[0], Kind::Apply) == nullptr))
    return {};
  const auto build = [this](const Node& shape, std::span<const Term> operands) {
    return make(shape, operands);
  };
  for (const Identity& identity : theory->identities) {
    if (identity.tolerance == Tolerance::ZeroSign && tolerance != Tolerance::ZeroSign) continue;
    if (identity.leavesSum && pool_.options().reorder) continue;
    for (Matcher matcher(identity.pattern, whole(node)); matcher.next();) {
      const Bindings& bindings = matcher.bindings();
      if ((identity.ordered && !bindings.inOrder()) || !analysis_.meets(identity.premises, bindings))
        continue;
      if (node.kind == Kind::Ite &&
          instantiate(identity.pattern.node().operands[0], bindings, build) != node.operands[0])
        continue;
      const Term result = instantiate(identity.replacement, bindings, build);
      if (identity.tolerance <= tolerance || sameNans(whole(node), result, element)) return result;
    }
  }
  return {};
}

// A selection, a minimum and a maximum give one of their operands, so those have the same tolerance.
Term Simplifier::relaxOperands(const Node& node, Element element, Tolerance tolerance) {
  const bool extreme = node.kind == Kind::Apply && node.function->order == Function::Order::FreeButForNan &&
                       analysis_.infoOf(*node.function).theory->element == element;
  if (tolerance == Tolerance::None || (node.kind != Kind::Ite && !extreme)) return {};
  std::vector<Term> operands(node.operands.begin(), node.operands.end());
  for (Term& operand : std::span(operands).last(2)) operand = relax(operand, element, tolerance);
  return std::ranges::equal(operands, node.operands) ? Term{} : make(node, operands);
}

Term Simplifier::relax(Term term, Element element, Tolerance tolerance) {
  if (term.isConstant() || term.width() != term.node().width || term.width() != bits(element)) return term;
  const Node& node = term.node();
  if (node.kind == Kind::Variable || node.bounds != nullptr || depth_ > kDeepest) return term;
  const uint64_t key =
      uint64_t{node.id} << 16 | static_cast<uint64_t>(element) << 8 | static_cast<uint8_t>(tolerance);
  // A term stands for itself while it is worked on, so no set of rules can go round for ever.
  if (const auto [known, isNew] = done_.try_emplace(key, term); !isNew) return known->second;
  ++depth_;
  // Now, while the properties of its operands are known.
  if (node.kind == Kind::Apply) std::ignore = analysis_.has(term, element, kNotNan);
  Term simpler = relaxOperands(node, element, tolerance);
  if (simpler.isNone()) simpler = rewrite(node, element, tolerance);
  if (!simpler.isNone()) term = done_[key] = relax(simpler, element, tolerance);
  --depth_;
  return term;
}

}  // namespace lanesmith::prove
