#include "emit/cce/closed_forms.h"

#include <algorithm>
#include <utility>

#include "emit/cce/expand.h"
#include "emit/cce/overloads.h"
#include "ir/dead_code.h"
#include "ir/op_kind.h"

namespace lanesmith::emit::cce {
namespace {

using analysis::Atom;
using analysis::Index;
using ir::ValueId;

bool isPointerCast(const ir::Op& op) { return op.name == "pto.castptr"; }

bool isArithmetic(const ir::Op& op) {
  return ir::isA(op.name, ir::Dialect::Arith, ir::Dialect::Builtin, ir::OpKind::PointerArithmetic);
}

/// Calls `visit` on each atom, and on those inside it.
void forEachAtom(const Index& index, const std::function<void(const Atom&)>& visit) {
  for (const Index::Term& term : index.terms()) {
    for (const Atom& atom : term.basis) {
      visit(atom);
      if (atom->kind == Atom::Kind::Counter) continue;
      for (const Index& operand : atom->operands) forEachAtom(operand, visit);
    }
  }
}

}  // namespace

ClosedForms::ClosedForms(const isa::Isa& isa, const ir::Function& function)
    : original_(expandShorthand(function)),
      ops_(isa, original_),
      evolution_(ops_, original_),
      function_(original_) {
  visit(original_.body, function_.body);
  // An assertion only marks the inputs on which the source is undefined.
  removeDeadCode(function_, function_.body,
                 [](const ir::Op& op) { return !isArithmetic(op) && op.name != "cf.assert"; });
  function_ = fitOverloads(std::move(function_));
  ir::walk(function_.body, [&](const ir::Op& op) {
    if (isPointerCast(op) && isPointer(function_.typeOf(op.operands[0])) && forms_.contains(op.operands[0]))
      forms_[op.results[0]] = forms_.at(op.operands[0]);
  });
}

const Index* ClosedForms::of(ValueId value) const {
  const auto found = forms_.find(value);
  return found == forms_.end() ? nullptr : &found->second;
}

const Index* ClosedForms::tripsOf(ValueId induction) const {
  const auto found = trips_.find(induction);
  return found == trips_.end() ? nullptr : &found->second;
}

/// Only counters may vary, since a hardware loop can add and multiply and do little else.
bool ClosedForms::isClosed(const Index& index) const {
  bool closed = true;
  forEachAtom(index, [&](const Atom& atom) {
    const auto id = static_cast<ValueId>(atom->id);
    closed &= atom->kind == Atom::Kind::Counter ? trips_.contains(id)
              : atom->kind == Atom::Kind::Value ? !inside_.contains(id)
                                                : !Index(atom).varies();
  });
  return closed;
}

bool ClosedForms::mayClose(ValueId value) const {
  const ir::Type& type = original_.typeOf(value);
  if (!analysis::hasIndex(type) || running_.contains(value)) return false;
  return isClosed(evolution_.of(value)) && (!isPointer(type) || evolution_.of(value).root());
}

void ClosedForms::need(const Index& index) {
  forEachAtom(index, [&](const Atom& atom) {
    if (atom->kind == Atom::Kind::Value) scope_->operands.push_back(static_cast<ValueId>(atom->id));
  });
}

ValueId ClosedForms::placeholder(const Index& index, ir::Type type) {
  need(index);
  const ValueId value = function_.addValue(type);
  forms_[value] = index;
  return value;
}

void ClosedForms::visit(const ir::Region& original, ir::Region& region) {
  const auto outer = std::exchange(cursors_, {});
  for (size_t i = 0; i < region.ops.size(); ++i) {
    const ir::Op& written = original.ops[i];
    ir::Op& op = region.ops[i];
    const bool opens = scope_ == nullptr && ir::isVectorScope(op);
    if (opens) scope_ = &op;
    if (scope_ != nullptr && !opens) detach(written, op);
    for (size_t k = 0; k < op.regions.size(); ++k) visit(written.regions[k], op.regions[k]);
    for (const ValueId result : op.results) {
      if (running_.contains(result) && isPointer(original_.typeOf(result)))
        cursors_[evolution_.of(result)] = result;
    }
    if (!opens) continue;
    scope_ = nullptr;
    inside_.clear();
    running_.clear();
  }
  cursors_ = outer;
}

void ClosedForms::detach(const ir::Op& original, ir::Op& op) {
  inside_.insert(op.results.begin(), op.results.end());
  if (!isArithmetic(op) || (isPointerCast(op) && running_.contains(op.operands[0])))
    running_.insert(op.results.begin(), op.results.end());
  for (const ir::Region& nested : op.regions) {
    inside_.insert(nested.arguments.begin(), nested.arguments.end());
    running_.insert(nested.arguments.begin(), nested.arguments.end());
  }
  const bool isCall = ir::isInstruction(op) && !isArithmetic(op) && op.name != "cf.assert";
  for (ValueId& operand : op.operands) {
    if (!mayClose(operand)) continue;
    const ir::Type type = original_.typeOf(operand);
    const Index& index = evolution_.of(operand);
    // A closed form is computed in 32 bits, which is all that an offset has.
    const bool isNarrow =
        isPointer(type) || ir::bits(type.element) <= 32 || index.range().within(signedRange(32));
    if (isNarrow || (isCall && type.element == ir::Element::Index)) operand = placeholder(index, type);
  }
  if (ir::isFor(op)) detachLoop(original, op);
  const auto isAddress = [&](ValueId operand) { return isPointer(original_.typeOf(operand)); };
  if (isCall && std::ranges::count_if(original.operands, isAddress) == 1 &&
      std::ranges::none_of(op.results, isAddress))
    joinAddress(original, op, ops_.of(original_, original));
}

void ClosedForms::detachLoop(const ir::Op& original, ir::Op& op) {
  const analysis::CountedLoop* counted = evolution_.loop(original);
  const ValueId induction = ir::ForOp(original).induction();
  if (counted == nullptr) return;
  // A count that depends on an outer counter is clamped in vain, or else the proof fails.
  const Index trips =
      counted->trips.varies() ? analysis::unclamped(counted->trips, INT32_MAX) : counted->trips;
  if (trips.asConstant() > UINT16_MAX || !isClosed(trips) ||
      !isClosed(evolution_.signedOf(ir::ForOp(original).lower())))
    return;
  need(trips);
  need(evolution_.of(induction));
  trips_[induction] = trips;
  forms_[induction] = evolution_.of(induction);
  for (size_t i = 0; i < ir::ForOp::kControls; ++i)
    op.operands[i] = placeholder(0, original_.typeOf(induction));
}

void ClosedForms::joinAddress(const ir::Op& original, ir::Op& op, const analysis::OpInfo& info) {
  if (info.pointerOperand < 0 || info.addressScales.empty()) return;
  const ValueId pointer = original.operands[info.pointerOperand];
  if (!mayClose(pointer)) return;
  Index address = evolution_.of(pointer);
  for (size_t i = 0; i < op.operands.size(); ++i) {
    if (info.addressScales[i] == 0 || !mayClose(original.operands[i])) continue;
    address = address + evolution_.signedOf(original.operands[i]) * info.addressScales[i];
    op.operands[i] = placeholder(0, original_.typeOf(original.operands[i]));
  }
  // A stream is closed at the pointer that it has moved.
  const auto cursor = info.is(analysis::OpClass::Stream) ? cursors_.find(address) : cursors_.end();
  const bool isMoved =
      cursor != cursors_.end() && original_.typeOf(cursor->second) == original_.typeOf(pointer);
  op.operands[info.pointerOperand] =
      isMoved ? cursor->second : placeholder(address, original_.typeOf(pointer));
}

}  // namespace lanesmith::emit::cce
