#include "front/mlir/read.h"

#include <fmt/format.h>

#include "front/mlir/ascendnpu/dialect.h"
#include "front/mlir/translate.h"

namespace lanesmith::front::mlir {

ir::Function readDefinition(const Source& source, const Symbols& symbols, const Definition& function) {
  const std::string_view architecture = unquoted(source.resolve(function.architecture));
  if (!architecture.empty() && architecture != "a5" && architecture != "A5") {
    source.fail(function.architecture,
                fmt::format("unsupported target {}: only a5 is modelled", quote(architecture)));
  }
  if (const std::unique_ptr<Dialect> dialect = ascendnpu::dialectFor(source, function)) {
    return translate(source, symbols, function, *dialect);
  }
  Dialect dialect(source);
  return translate(source, symbols, function, dialect);
}

namespace {

bool canRead(const Source& source, const Symbols& symbols, const Definition& function) {
  try {
    (void)readDefinition(source, symbols, function);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// A log often goes on past the last stage that can be read. The error then says which dump to ask for.
ir::Function readWithAdvice(const Source& source, const Symbols& symbols, const Definition& function) {
  constexpr size_t kDumpsToTry = 64;
  try {
    return readDefinition(source, symbols, function);
  } catch (const Error& error) {
    if (!source.sections()[source.sectionOf(function.text)].isDump()) throw;
    const std::vector<const Definition*> earlier = symbols.earlierNamesakes(function);
    for (size_t n = earlier.size(); n > 0 && earlier.size() - n < kDumpsToTry; --n) {
      if (!canRead(source, symbols, *earlier[n - 1])) continue;
      throw Error(error.where(), fmt::format("{}. An earlier dump can be read: --function '{}#{}'",
                                             error.message(), function.name, n));
    }
    throw;
  }
}

}  // namespace

std::vector<ir::Function> read(const NamedText& file, std::string text, std::string_view name,
                               Wanted wanted) {
  Source source(file, std::move(text));
  const Symbols symbols(source);
  const bool all = wanted == Wanted::AllKernels && name.empty();
  std::vector<ir::Function> functions;
  for (const Definition* function :
       all ? symbols.kernels() : std::vector{&symbols.choose(name, wanted == Wanted::Named)}) {
    functions.push_back(readWithAdvice(source, symbols, *function));
  }
  return functions;
}

}  // namespace lanesmith::front::mlir
