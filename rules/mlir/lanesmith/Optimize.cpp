#include "lanesmith/Passes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

namespace lanesmith {
namespace {

struct OptimizePass final : mlir::PassWrapper<OptimizePass, mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OptimizePass)

  explicit OptimizePass(const OptimizeOptions& options) {
    program = options.program;
    cache = options.cache;
    seconds = options.seconds;
  }
  OptimizePass(const OptimizePass& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "lanesmith-optimize"; }
  llvm::StringRef getDescription() const override { return "Run lanesmith's optimizer on every function"; }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<mlir::arith::ArithDialect, mlir::scf::SCFDialect>();
  }

  void runOnOperation() override {
    if (const char* obstacle = optimize())
      mlir::emitWarning(getOperation().getLoc(), "the module stays as it is: ") << obstacle;
  }

  /// Returns what went wrong, or null.
  const char* optimize() {
    llvm::SmallString<128> input;
    llvm::SmallString<128> output;
    int descriptor = 0;
    if (llvm::sys::fs::createTemporaryFile("lanesmith", "mlir", descriptor, input))
      return "no temporary file can be made";
    const llvm::FileRemover inputRemover(input);
    if (!write(descriptor) || llvm::sys::fs::createTemporaryFile("lanesmith", "mlir", output))
      return "a temporary file cannot be written";
    const llvm::FileRemover outputRemover(output);
    if (!run(input, output)) return "lanesmith failed, or was not found";

    // What does not parse or verify is no error of this compile.
    const mlir::ScopedDiagnosticHandler silence(&getContext(), [](mlir::Diagnostic&) {});
    const mlir::OwningOpRef<mlir::ModuleOp> result =
        mlir::parseSourceFile<mlir::ModuleOp>(output.str(), mlir::ParserConfig(&getContext()));
    const auto sizeOf = [](mlir::ModuleOp module) { return module.getBody()->getOperations().size(); };
    if (!result || sizeOf(*result) != sizeOf(getOperation())) return "what lanesmith wrote does not verify";
    getOperation().getBodyRegion().takeBody((*result).getBodyRegion());
    return nullptr;
  }

  bool write(int descriptor) {
    llvm::raw_fd_ostream stream(descriptor, true);
    getOperation()->print(stream,
                          mlir::OpPrintingFlags().printGenericOpForm().useLocalScope().enableDebugInfo());
    stream.close();
    const bool failed = stream.has_error();
    stream.clear_error();
    return !failed;
  }

  bool run(llvm::StringRef input, llvm::StringRef output) {
    // lanesmith stops at its timeout by itself, with what it has proved by then.
    constexpr unsigned kGraceSeconds = 10;
    if (program.empty()) return false;
    const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(program.getValue());
    if (!path) return false;
    const std::string timeout = std::to_string(seconds.getValue());
    llvm::SmallVector<llvm::StringRef> words{*path,     "optimize", input,  "--all",     "--emit",
                                             "generic", "-o",       output, "--timeout", timeout};
    if (!cache.empty()) words.append({"--cache", cache.getValue()});
    // The compiler's own output may be on standard output.
    const std::optional<llvm::StringRef> redirects[] = {"", "", std::nullopt};
    return llvm::sys::ExecuteAndWait(*path, words, std::nullopt, redirects, seconds + kGraceSeconds) == 0;
  }

  Option<std::string> program{*this, "program", llvm::cl::desc("The lanesmith executable")};
  Option<std::string> cache{*this, "cache", llvm::cl::desc("A folder that keeps results between compiles")};
  Option<unsigned> seconds{*this, "timeout", llvm::cl::desc("Seconds for the whole module")};
};

}  // namespace

std::unique_ptr<mlir::Pass> createOptimizePass(const OptimizeOptions& options) {
  return std::make_unique<OptimizePass>(options);
}

}  // namespace lanesmith
