#include "front/read.h"

#include <algorithm>
#include <array>
#include <map>

#include "front/cce/read.h"
#include "front/definitions.h"
#include "front/mlir/definitions.h"
#include "front/mlir/read.h"
#include "front/python.h"
#include "front/saved_text.h"

namespace lanesmith::front {
namespace {

/// Outside its comments, MLIR text has none of these words and C++ has no `func.func`.
bool isCce(std::string_view text) {
  constexpr auto kSigns =
      std::to_array<std::string_view>({"__VEC_SCOPE__", "__ubuf__", "__gm__", "__aicore__", "#include",
                                       "void ", "vector_bool", "RegTensor", "__simd_vf__"});
  bool mlir = false;
  bool cce = false;
  BlockComments comments;
  forEachLine(text, [&](std::string_view line, size_t /*at*/) {
    line = comments.codeOf(line);
    if (mlir || line.starts_with('*')) return;
    const std::string_view code = line.substr(0, line.find("//"));
    const auto holds = [&](std::string_view sign) { return code.find(sign) != std::string_view::npos; };
    mlir = holds("func.func");
    cce = cce || std::ranges::any_of(kSigns, holds);
  });
  return cce && !mlir;
}

std::vector<ir::Function> read(const NamedText& file, const ReadOptions& options, Wanted wanted) {
  std::string text = kernelText(file);
  refusePython(file, text);
  if (!isCce(text)) return mlir::read(file, std::move(text), options.function, wanted);
  std::vector<ir::Function> functions = cce::read({file.name, std::move(text)}, options, wanted);
  for (ir::Function& function : functions) function.entryCtrl = options.ctrl.value_or(function.entryCtrl);
  return functions;
}

}  // namespace

ir::Function readFunction(const NamedText& file, const ReadOptions& options) {
  return std::move(read(file, options, options.mustExist ? Wanted::Named : Wanted::One).front());
}

std::vector<ir::Function> readFunctions(const NamedText& file, const ReadOptions& options) {
  return read(file, options, Wanted::AllKernels);
}

std::vector<FunctionText> listFunctions(const NamedText& file, const ReadOptions& options) {
  std::string text = kernelText(file);
  refusePython(file, text);
  std::vector<FunctionText> functions;
  if (isCce(text)) {
    ReadOptions lenient = options;
    lenient.onUnread = [&](const std::string& name, const Error& error) {
      functions.push_back({.name = name,
                           .read = [error]() -> ir::Function { throw Error(error); },
                           .unread = error,
                           .where = error.where()});
    };
    for (const ir::Function& function : readFunctions(file, lenient))
      functions.push_back(
          {.name = function.name, .read = [function] { return function; }, .where = function.location});
  } else {
    functions = mlir::listFunctions(file, std::move(text));
  }
  std::map<std::string, int> seen;
  for (FunctionText& function : functions) {
    if (const int count = ++seen[function.name]; count > 1) function.name += '#' + std::to_string(count);
  }
  return functions;
}

std::vector<FunctionText> listDumps(const NamedText& log) {
  std::string text = kernelText(log);
  refusePython(log, text);
  return mlir::listDumps(log, std::move(text));
}

}  // namespace lanesmith::front
