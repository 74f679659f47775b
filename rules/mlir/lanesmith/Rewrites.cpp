#include "lanesmith/Rewrites.h"

#include <set>

#include "lanesmith/Mirror.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace lanesmith {
namespace {

/// Rewrites the whole function around its root.
class Rewrites final : public mlir::RewritePattern {
 public:
  Rewrites(mlir::MLIRContext* context, llvm::StringRef root, const Options& options)
      : RewritePattern(root, 1, context), options_(options) {}

  mlir::LogicalResult matchAndRewrite(mlir::Operation* root, mlir::PatternRewriter& rewriter) const override {
    // Once for a block is enough.
    for (mlir::Operation* later = root->getNextNode(); later != nullptr; later = later->getNextNode()) {
      if (later->getName() == root->getName()) return mlir::failure();
    }
    auto function = root->getParentOfType<mlir::FunctionOpInterface>();
    if (!function) return mlir::failure();
    Mirror mirror(function);
    if (!mirror.isWhole() || table::rewrite(table::kRules, mirror.function(), options_).empty())
      return mlir::failure();
    mirror.commit(rewriter);
    return mlir::success();
  }

 private:
  Options options_;
};

}  // namespace

void populateRewrites(mlir::RewritePatternSet& patterns, const Options& options) {
  std::set<std::string_view> roots;
  for (const table::Rule& rule : table::kRules) {
    if (rule.operation == table::Operation::Rewrite && rule.match.steps.size > 0)
      roots.insert(rule.match.steps[rule.match.steps.size - 1]->op);
  }
  for (const std::string_view root : roots) patterns.add<Rewrites>(patterns.getContext(), root, options);
}

}  // namespace lanesmith
