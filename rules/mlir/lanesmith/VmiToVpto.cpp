#include "lanesmith/Mirror.h"
#include "lanesmith/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace lanesmith {
namespace {

struct VmiToVptoPass final : mlir::PassWrapper<VmiToVptoPass, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(VmiToVptoPass)

  explicit VmiToVptoPass(const Options& options) {
    aligned = options.alignedArguments;
    distinct = options.distinctArguments;
    overRead = options.overRead;
    retile = options.retile;
  }
  VmiToVptoPass(const VmiToVptoPass& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "lanesmith-vmi-to-vpto"; }
  llvm::StringRef getDescription() const override { return "Lower chains of VMI ops by the proved rules"; }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<mlir::arith::ArithDialect, mlir::scf::SCFDialect>();
  }

  void runOnOperation() override {
    static const table::Selector selector(table::kRules);
    getOperation()->walk([&](mlir::FunctionOpInterface function) {
      Mirror mirror(function);
      if (!mirror.isWhole()) return;
      const table::Outcome outcome =
          table::lower(selector, mirror.function(), {aligned, distinct, overRead, retile});
      for (const table::Remark& remark : outcome.left) {
        if (remarks)
          mlir::emitRemark(mirror.opAt(remark.origin)->getLoc(),
                           "this chain stays logical: " + remark.reason);
      }
      mlir::IRRewriter rewriter(&getContext());
      mirror.commit(rewriter);
    });
  }

  Option<bool> aligned{*this, "aligned-arguments", llvm::cl::desc("Pointer arguments are 32-byte aligned")};
  Option<bool> distinct{*this, "distinct-arguments", llvm::cl::desc("Pointer arguments do not overlap")};
  Option<int> overRead{*this, "over-read", llvm::cl::desc("Bytes past a kernel's loads that may be read")};
  Option<bool> retile{*this, "retile",
                      llvm::cl::desc("A loop may get another step, and a loop for its tail")};
  Option<bool> remarks{*this, "remarks", llvm::cl::desc("Say why each chain that stays logical does")};
};

}  // namespace

std::unique_ptr<mlir::Pass> createVmiToVptoPass(const Options& options) {
  return std::make_unique<VmiToVptoPass>(options);
}

}  // namespace lanesmith
