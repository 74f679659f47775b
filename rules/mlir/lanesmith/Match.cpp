#include "lanesmith/Match.h"

#include "lanesmith/Spelling.h"

namespace lanesmith {
namespace {

/// How many ops on each side of the root are searched for its sibling stores.
constexpr int kWindow = 256;

/// A rewrite's parameters, by number.
constexpr int kSource = 0;
constexpr int kResult = 1;
constexpr int kCount = 2;

/// A partial match. It is copied before each guess, so a wrong guess needs no undoing.
class Matcher {
 public:
  Matcher(const table::Rule& rule, const table::Instance& instance)
      : pattern_(&rule.match), instance_(&instance), definitions_(rule.match.parameters) {
    for (size_t step = 0; step < pattern_->steps.size; ++step) {
      for (unsigned output = 0; output < pattern_->steps[step]->outputs.size; ++output)
        definitions_.emplace_back(step, output);
    }
    bound_.resize(pattern_->steps.size);
  }

  bool matchStep(size_t index, mlir::Operation* op) {
    const table::Step& step = *pattern_->steps[index];
    if (bound_[index] != nullptr) return bound_[index] == op;
    if (!looksLike(step, op) || !matchOperands(step, op)) return false;
    // Any op will do for each use of an invariant step: all of them give the same value.
    if (!step.invariant) bound_[index] = op;
    return match_.ops.insert(op) || step.invariant;
  }

  /// Matches a step that nothing uses with the nearest op around `root` that fits.
  bool matchSibling(size_t index, mlir::Operation* root) {
    mlir::Operation* before = root;
    mlir::Operation* after = root;
    for (int distance = 0; distance < kWindow; ++distance) {
      before = before != nullptr ? before->getPrevNode() : nullptr;
      after = after != nullptr ? after->getNextNode() : nullptr;
      if (guess(index, before) || guess(index, after)) return true;
    }
    return false;
  }

  /// Every load must have been reached: the replacement may read whatever the whole match reads.
  std::optional<Match> finish() && {
    for (size_t i = 0; i < bound_.size(); ++i) {
      if (bound_[i] == nullptr && !pattern_->steps[i]->invariant) return std::nullopt;
    }
    return std::move(match_);
  }

 private:
  bool guess(size_t index, mlir::Operation* op) {
    if (op == nullptr || nameOf(op) != pattern_->steps[index]->op) return false;
    Matcher trial = *this;
    if (!trial.matchStep(index, op)) return false;
    *this = std::move(trial);
    return true;
  }

  bool hasType(mlir::Value value, llvm::StringRef pattern) const {
    return value.getType() == typeOf(value.getContext(), pattern, *instance_);
  }

  bool looksLike(const table::Step& step, mlir::Operation* op) const {
    const size_t operands = step.inputs.size + (step.pointer >= 0 ? 1 : 0);
    if (nameOf(op) != step.op || op->getNumOperands() != operands || op->getNumRegions() != 0) return false;
    mlir::MLIRContext* context = op->getContext();
    return attributesOf(op).getDictionary(context) ==
               attributesOf(context, step, *instance_).getDictionary(context) &&
           op->getNumResults() == step.outputs.size &&
           llvm::all_of(op->getResults(), [&](mlir::OpResult result) {
             return hasType(result, step.outputs[result.getResultNumber()]);
           });
  }

  bool matchOperands(const table::Step& step, mlir::Operation* op) {
    // The address comes first, because it is what tells siblings apart.
    if (step.pointer >= 0 && !matchAddress(step, op)) return false;
    for (int i = 0; i < static_cast<int>(step.inputs.size); ++i) {
      const int operand = step.pointer >= 0 && i > step.pointer ? i + 1 : i;
      if (i != step.pointer && !matchValue(step.inputs[i], op->getOperand(operand))) return false;
    }
    return true;
  }

  bool matchAddress(const table::Step& step, mlir::Operation* op) {
    const int parameter = step.inputs[step.pointer];
    const bool isSource = parameter == kSource;
    const mlir::Value pointer = op->getOperand(step.pointer);
    std::optional<Footprint> footprint = footprintOf(op);
    if (parameter > kResult || !footprint || footprint->isStore == isSource) return false;
    if (!hasType(pointer, isSource ? "ptr<$from>" : "ptr<$to>")) return false;
    const std::optional<int64_t> unit = elementBytes(pointer.getType());
    if (isSource && unit != elementBytes(op->getResult(0).getType())) return false;

    footprint->start.constant -= step.offset * unit.value();
    Address& address = isSource ? match_.operands.source : match_.operands.result;
    ByteAddress& base = isSource ? match_.source : match_.result;
    if (address.pointer && !(base == footprint->start)) return false;
    base = std::move(footprint->start);
    // Any access shows where the base is, and the one at the base itself does so most simply.
    if (!address.pointer || step.offset == 0)
      address = {pointer, op->getOperand(step.pointer + 1), -step.offset};
    return true;
  }

  bool matchValue(int number, mlir::Value value) {
    if (number < pattern_->parameters) {
      mlir::Value& count = match_.operands.count;
      if (number != kCount || !value.getType().isSignlessInteger(32)) return false;
      if (!count) count = value;
      return count == value;
    }
    const auto [step, output] = definitions_[number];
    const auto result = llvm::dyn_cast<mlir::OpResult>(value);
    return result && result.getResultNumber() == output && matchStep(step, result.getOwner());
  }

  const table::Recipe* pattern_;
  const table::Instance* instance_;
  llvm::SmallVector<std::pair<size_t, unsigned>> definitions_;  ///< For each value, its step and output.
  llvm::SmallVector<mlir::Operation*> bound_;                   ///< For each step.
  Match match_;
};

}  // namespace

std::optional<Match> findMatch(mlir::Operation* root, const table::Rule& rule,
                               const table::Instance& instance) {
  Matcher matcher(rule, instance);
  const size_t last = rule.match.steps.size - 1;
  if (!matcher.matchStep(last, root)) return std::nullopt;
  for (size_t step = last; step-- > 0;) {
    if (rule.match.steps[step]->outputs.size == 0 && !matcher.matchSibling(step, root)) return std::nullopt;
  }
  return std::move(matcher).finish();
}

}  // namespace lanesmith
