#include "front/mlir/definitions.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "front/mlir/read.h"
#include "front/mlir/symbols.h"

namespace lanesmith::front::mlir {
namespace {

/// What a function's `read` keeps alive.
struct File {
  File(const NamedText& file, std::string text) : source(file, std::move(text)), symbols(source) {}

  Source source;
  Symbols symbols;
};

FunctionText describe(const std::shared_ptr<const File>& file, const Definition& function) {
  return {.name = std::string(function.name),
          .read = [file, &function] { return readDefinition(file->source, file->symbols, function); },
          .where = file->source.locate(function.text)};
}

/// `NAME (OPTION)` from `// -----// IR Dump After NAME (OPTION) ('func.func' operation: @f) //----- //`.
std::string passOf(std::string_view banner) {
  constexpr std::string_view kDump = " IR Dump ";
  banner.remove_prefix(banner.find(kDump) + kDump.size());
  banner.remove_prefix(std::min(banner.find(' ') + 1, banner.size()));
  for (const std::string_view end : {" ('", " //-", " ***", " ---", "\r"})
    banner = banner.substr(0, banner.find(end));
  return std::string(banner);
}

/// A dump before a pass shows the work of the pass before that.
std::string authorOf(const std::vector<Source::Section>& sections, size_t position) {
  const auto isBefore = [&](size_t at) {
    return sections[at].banner.find(" IR Dump Before ") != std::string_view::npos;
  };
  const std::string_view banner = sections[position].banner;
  if (banner.empty()) return "";
  if (!isBefore(position)) return passOf(banner);
  return isBefore(position - 1) ? passOf(sections[position - 1].banner) : "a pass before " + passOf(banner);
}

std::string fingerprintOf(const Source::Section& section, const Definition& function) {
  if (function.body.find('@') != std::string_view::npos) return std::string(section.text);
  std::string text(function.text);
  for (const auto& [name, meaning] : section.aliases) text += fmt::format("\n{} = {}", name, meaning);
  return text;
}

}  // namespace

std::vector<FunctionText> listFunctions(const NamedText& file, std::string text) {
  const auto parsed = std::make_shared<const File>(file, std::move(text));
  const std::vector<const Definition*> kernels = parsed->symbols.kernels();
  std::vector<FunctionText> functions;
  for (const Definition* function : parsed->symbols.vectorCode()) {
    functions.push_back(describe(parsed, *function));
    functions.back().isCalled = std::ranges::count(kernels, function) == 0;
  }
  return functions;
}

std::vector<FunctionText> listDumps(const NamedText& file, std::string text) {
  const auto parsed = std::make_shared<const File>(file, std::move(text));
  const std::vector<Source::Section>& sections = parsed->source.sections();
  if (std::ranges::none_of(sections, &Source::Section::isDump)) {
    throw Error(Location::inFile(file.name),
                "the file has no 'IR Dump' banner; run the compiler with --mlir-print-ir-after-all, and save "
                "its standard error");
  }
  std::set<std::string_view> names;
  for (const Definition* function : parsed->symbols.vectorCode()) names.insert(function->name);
  std::vector<FunctionText> dumps;
  for (const Definition& function : parsed->symbols.definitions()) {
    if (!names.contains(function.name)) continue;
    const size_t section = parsed->source.sectionOf(function.text);
    FunctionText& dump = dumps.emplace_back(describe(parsed, function));
    dump.pass = authorOf(sections, section);
    dump.fingerprint = fingerprintOf(sections[section], function);
  }
  return dumps;
}

}  // namespace lanesmith::front::mlir
