// Passes for a compiler's pipeline. Neither ever fails: what it cannot do, it leaves as it is.
#pragma once

#include <memory>
#include <string>

#include "lanesmith/Facts.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace lanesmith {

/// `lanesmith-vmi-to-vpto`: lowers each chain of VMI ops that the table covers, in every function below its
/// op.
std::unique_ptr<mlir::Pass> createVmiToVptoPass(const Options& options = {});

struct OptimizeOptions {
  std::string program = "lanesmith";  ///< A path, or a name to look up in `PATH`.
  std::string cache = {};             ///< A folder for `--cache`; empty for none.
  unsigned seconds = 60;              ///< For `--timeout`.
};

/// `lanesmith-optimize`: runs `lanesmith optimize --all` on its module. Only put it where the pointer
/// arguments of every function are 32-byte aligned, do not overlap, and may be read 512 bytes past their
/// data.
std::unique_ptr<mlir::Pass> createOptimizePass(const OptimizeOptions& options = {});

/// Makes both known to a pipeline that is given as text.
inline void registerPasses() {
  mlir::registerPass([] { return createVmiToVptoPass(); });
  mlir::registerPass([] { return createOptimizePass(); });
}

}  // namespace lanesmith
