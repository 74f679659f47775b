// MLIR text: whatever is read can be printed in both forms, and read again.
#include "emit/mlir.h"

#include "front/mlir/read.h"
#include "front/saved_text.h"
#include "target.h"

namespace lanesmith::fuzz {
namespace {

std::vector<ir::Function> readAll(const NamedText& file) {
  return front::mlir::read(file, front::kernelText(file), {}, front::Wanted::AllKernels);
}

}  // namespace

void feed(const NamedText& file) {
  for (const ir::Function& function : readAll(file)) {
    for (const emit::Form form : {emit::Form::Custom, emit::Form::Generic}) {
      const auto print = [&](const ir::Function& printed) { return emit::printMlir(printed, form); };
      requireRoundTrip(function, print, [](const NamedText& text) { return readAll(text).front(); });
    }
  }
}

}  // namespace lanesmith::fuzz
