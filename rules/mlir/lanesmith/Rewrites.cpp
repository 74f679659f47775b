#include "lanesmith/Rewrites.h"

#include "lanesmith/Match.h"
#include "lanesmith/Spelling.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace lanesmith {
namespace {

/// The matched loads and stores, in program order.
struct Accesses {
  llvm::SmallVector<mlir::Operation*> ops;
  Footprint read;
  Footprint written;
};

std::optional<Accesses> accessesOf(const Match& match, mlir::Block* block, int overRead) {
  Accesses accesses{{}, {match.source, 0, false}, {match.result, 0, true}};
  for (mlir::Operation* op : match.ops) {
    const std::optional<Footprint> footprint = footprintOf(op);
    if (!footprint) continue;
    Footprint& whole = footprint->isStore ? accesses.written : accesses.read;
    const auto start = static_cast<int64_t>(footprint->start.constant - whole.start.constant);
    if (op->getBlock() != block || start < 0) return std::nullopt;
    whole.bytes = std::max(whole.bytes, start + footprint->bytes);
    accesses.ops.push_back(op);
  }
  accesses.read.bytes += overRead;
  llvm::sort(accesses.ops, [](mlir::Operation* a, mlir::Operation* b) { return a->isBeforeInBlock(b); });
  return accesses;
}

/// Without the dialect, an op is known to be harmless only if it makes registers, masks or pointers from
/// things through which it cannot reach memory.
bool touchesNoMemory(mlir::Operation* op) {
  if (op->isRegistered()) return mlir::isMemoryEffectFree(op);
  const std::string name = nameOf(op);
  if (name == "pto.addptr" || name == "pto.castptr") return true;
  const auto isVector = [](mlir::Type type) { return isRegister(type) || isMask(type); };
  const auto isData = [&](mlir::Type type) { return type.isIntOrIndexOrFloat() || isVector(type); };
  return op->getName().getDialectNamespace() == "pto" && op->getNumRegions() == 0 &&
         llvm::all_of(op->getOperandTypes(), isData) && llvm::any_of(op->getResultTypes(), isVector);
}

/// The replacement takes the place of the last store, so every matched access moves down to there.
bool canSink(const Match& match, const Accesses& accesses, const Options& options) {
  for (mlir::Operation* op = accesses.ops.front(); op != accesses.ops.back(); op = op->getNextNode()) {
    if (match.ops.contains(op) || touchesNoMemory(op)) continue;
    const std::optional<Footprint> other = footprintOf(op);
    if (!other || !areDisjoint(*other, accesses.written, options)) return false;
    if (other->isStore && !areDisjoint(*other, accesses.read, options)) return false;
  }
  return true;
}

/// A mask or a count may live on. A register that does would keep the old instructions alive.
bool hasOtherUses(const Match& match) {
  return llvm::any_of(match.ops, [&](mlir::Operation* op) {
    return llvm::any_of(op->getResults(), [&](mlir::Value result) {
      return isRegister(result.getType()) && !llvm::all_of(result.getUsers(), [&](mlir::Operation* user) {
               return match.ops.contains(user);
             });
    });
  });
}

/// The proofs assume the CTRL state that PTOAS sets up.
bool setsCtrl(mlir::Operation* op) {
  mlir::Operation* function = op->getParentWithTrait<mlir::OpTrait::IsIsolatedFromAbove>();
  const auto visit = [](mlir::Operation* nested) {
    return nameOf(nested) == "pto.set_ctrl" ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return function == nullptr || function->walk(visit).wasInterrupted();
}

class Rewrite final : public mlir::RewritePattern {
 public:
  Rewrite(mlir::MLIRContext* context, const table::Rule& rule, const table::Instance& instance,
          const Options& options)
      : RewritePattern(rule.match.steps[rule.match.steps.size - 1]->op, rule.lanes, context),
        rule_(rule),
        instance_(instance),
        options_(options),
        resultType_(typeOf(context, "ptr<$to>", instance)) {
    setDebugName(rule.name);
  }

  mlir::LogicalResult matchAndRewrite(mlir::Operation* root, mlir::PatternRewriter& rewriter) const override {
    if (!llvm::is_contained(root->getOperandTypes(), resultType_)) return mlir::failure();
    const std::optional<Match> match = findMatch(root, rule_, instance_);
    if (!match) return mlir::failure();
    const std::optional<Accesses> accesses = accessesOf(*match, root->getBlock(), rule_.conditions.overRead);
    if (!accesses) return rewriter.notifyMatchFailure(root, "a load is in another block");
    if (const char* obstacle = findObstacle(*match, *accesses))
      return rewriter.notifyMatchFailure(root, obstacle);

    rewriter.setInsertionPointAfter(accesses->ops.back());
    emit(rewriter, root->getLoc(), rule_, instance_, match->operands);
    for (mlir::Operation* op : llvm::reverse(match->ops)) {
      if (op->use_empty()) rewriter.eraseOp(op);
    }
    return mlir::success();
  }

 private:
  const char* findObstacle(const Match& match, const Accesses& accesses) const {
    const table::Conditions& needs = rule_.conditions;
    const mlir::Value count = match.operands.count;
    if (hasOtherUses(match)) return "a register has another use";
    if (needs.overRead > options_.overRead) return "the replacement reads further";
    if (!isAligned(match.source, needs.alignment, options_)) return "the source may be misaligned";
    if (!isAligned(match.result, needs.alignment, options_)) return "the result may be misaligned";
    if (!areDisjoint(accesses.read, accesses.written, options_)) return "source and result may overlap";
    if (needs.mask == table::Mask::Prefix && !(count && liesWithin(count, 0, rule_.lanes)))
      return "the count may be out of range";
    if (!canSink(match, accesses, options_)) return "an op in between may touch the same memory";
    if (setsCtrl(accesses.ops.back())) return "the function sets CTRL";
    return nullptr;
  }

  const table::Rule& rule_;
  const table::Instance& instance_;
  Options options_;
  mlir::Type resultType_;
};

}  // namespace

void populateRewrites(mlir::RewritePatternSet& patterns, const Options& options) {
  for (const table::Rule& rule : table::kRules) {
    if (rule.operation != table::Operation::Rewrite || rule.match.steps.size == 0) continue;
    for (const table::Instance& instance : rule.instances)
      patterns.add<Rewrite>(patterns.getContext(), rule, instance, options);
  }
}

}  // namespace lanesmith
