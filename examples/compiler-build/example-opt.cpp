// An mlir-opt with the glue's passes, and two of its own built on the generated rules. It has no PTO dialect,
// so it reads and prints `pto` ops in generic form.
#include "lanesmith/Emit.h"
#include "lanesmith/Passes.h"
#include "lanesmith/Rewrites.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace {

namespace table = lanesmith::table;

// The lookup also runs at compile time.
static_assert(table::find({table::Operation::Cast, 128, "d(2)", "c", {"f32", "f16", "R", "SAT"}}) != nullptr);

template <typename Derived>
struct ExamplePass : mlir::PassWrapper<Derived, mlir::OperationPass<>> {
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<mlir::arith::ArithDialect>();
  }
};

struct RewritePass final : ExamplePass<RewritePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RewritePass)
  RewritePass() = default;
  RewritePass(const RewritePass& other) : ExamplePass(other) {}

  llvm::StringRef getArgument() const override { return "lanesmith-rewrite"; }
  llvm::StringRef getDescription() const override { return "Apply the proved VPTO rewrites"; }

  void runOnOperation() override {
    mlir::RewritePatternSet patterns(&getContext());
    lanesmith::populateRewrites(patterns, {aligned, distinct});
    if (failed(mlir::applyPatternsAndFoldGreedily(getOperation(), std::move(patterns)))) signalPassFailure();
  }

  Option<bool> aligned{*this, "aligned-arguments", llvm::cl::desc("Pointer arguments are 32-byte aligned")};
  Option<bool> distinct{*this, "distinct-arguments", llvm::cl::desc("Pointer arguments do not overlap")};
};

/// Stands for a compiler's lowering of logical ops. An `example.cast`, `.layout`, `.load` or `.store` states
/// a key in its attributes, and takes the source's registers or pointer, the result's pointer and the count.
struct LowerPass final : ExamplePass<LowerPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerPass)

  llvm::StringRef getArgument() const override { return "lanesmith-lower"; }
  llvm::StringRef getDescription() const override { return "Lower example ops by looking their keys up"; }

  void runOnOperation() override {
    getOperation()->walk([&](mlir::Operation* op) {
      if (op->getName().getDialectNamespace() == "example" && failed(lower(op))) signalPassFailure();
    });
  }

  static table::Key keyOf(mlir::Operation* op) {
    const auto text = [op](llvm::StringRef name) -> std::string_view {
      const auto attribute = op->getAttrOfType<mlir::StringAttr>(name);
      return attribute ? attribute.getValue() : "";
    };
    const llvm::StringRef name = op->getName().stripDialect();
    const auto lanes = op->getAttrOfType<mlir::IntegerAttr>("lanes");
    table::Key key{name == "load"     ? table::Operation::Load
                   : name == "store"  ? table::Operation::Store
                   : name == "layout" ? table::Operation::Layout
                                      : table::Operation::Cast,
                   lanes ? static_cast<int>(lanes.getInt()) : 0,
                   text("source"),
                   text("result"),
                   {text("from"), text("to"), text("rnd"), text("sat")}};
    // This compiler aligns, pads and separates its buffers.
    key.conditions = {op->hasAttr("prefix") ? table::Mask::Prefix : table::Mask::Full, 32, 512, true};
    return key;
  }

  static mlir::LogicalResult lower(mlir::Operation* op) {
    const table::Key key = keyOf(op);
    const table::Rule* rule = table::find(key);
    if (rule == nullptr) return op->emitError("the table has no rule for this key");
    if (static_cast<int>(op->getNumOperands()) != rule->recipe.parameters ||
        op->getNumResults() != rule->recipe.results.size) {
      return op->emitError("the operands and results do not fit ") << llvm::StringRef(rule->name);
    }
    lanesmith::Operands operands;
    operands.registers = op->getOperands();
    if (rule->conditions.mask == table::Mask::Prefix) operands.count = operands.registers.pop_back_val();
    if (rule->result == "memory") operands.result.pointer = operands.registers.pop_back_val();
    if (rule->source == "memory") operands.source.pointer = operands.registers.pop_back_val();
    mlir::OpBuilder builder(op);
    op->replaceAllUsesWith(lanesmith::emit(builder, op->getLoc(), *rule, key.instance, operands));
    op->erase();
    return mlir::success();
  }
};

}  // namespace

int main(int argc, char** argv) {
  lanesmith::registerPasses();
  mlir::PassRegistration<RewritePass>();
  mlir::PassRegistration<LowerPass>();
  mlir::DialectRegistry registry;
  registry.insert<mlir::arith::ArithDialect, mlir::func::FuncDialect, mlir::scf::SCFDialect>();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "A compiler built on lanesmith's rules\n", registry));
}
