#include "cli/evidence.h"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.h"
#include "numeric/values.h"
#include "support/files.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;

fs::path indexPath(const fs::path& folder) { return folder / "witness.json"; }

/// Only the files that the old index names, since `arg0.bin` may as well be the user's own.
void removeWitness(const fs::path& folder) {
  std::ifstream stream(indexPath(folder));
  const auto index = nlohmann::json::parse(stream, nullptr, /*allow_exceptions=*/false);
  if (!index.contains("run")) return;
  std::error_code ignored;
  fs::remove(indexPath(folder), ignored);
  for (const nlohmann::json& option : index["run"]) {
    const fs::path name = option.is_string() ? fs::path(option.get<std::string>()).filename() : "";
    if (name.extension() == ".bin") fs::remove(folder / name, ignored);
  }
}

}  // namespace

std::string writeWitness(const std::string& folder, const ir::Function& source,
                         const prove::Counterexample* witness) {
  removeWitness(folder);
  if (witness == nullptr) return "";
  const auto save = [&](const std::string& name, const std::vector<uint8_t>& bytes) {
    const std::string path = fs::path(folder) / (name + ".bin");
    writeFile(path, std::string(bytes.begin(), bytes.end()));
    return path;
  };
  // By position, since the two programs may name their arguments differently.
  std::vector<std::string> options;
  for (int position = 0; position < std::ssize(witness->inputs); ++position) {
    const ir::Type& type = source.argumentType(position);
    const exec::Datum& input = witness->inputs[position];
    const std::string value = type.is(ir::Type::Kind::Scalar)
                                  ? numeric::formatValue(type.element, input.scalar)
                                  : "@" + save(fmt::format("arg{}", position), input.bytes);
    options.insert(options.end(), {"--arg", fmt::format("{}={}", position, value)});
  }
  if (!witness->unifiedBuffer.empty())
    options.insert(options.end(), {"--ub", save("ub", witness->unifiedBuffer)});
  for (const auto& [name, value] : witness->scalars) {
    if (name == "block_num" && !lookUpArgument(source, name))
      options.insert(options.end(), {"--blocks", value});
  }
  const nlohmann::ordered_json index{{"version", 1}, {"run", options}};
  writeFile(indexPath(folder), index.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  return fmt::format("{}", fmt::join(options, " "));
}

void writeQueries(const std::string& folder, std::span<const std::string> queries) {
  const auto pathOf = [&](size_t index) {
    return fs::path(folder) / fmt::format("query-{:04}.smt2", index + 1);
  };
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  for (size_t stale = queries.size(); fs::remove(pathOf(stale), ignored);) ++stale;
  for (size_t i = 0; i < queries.size(); ++i) writeFile(pathOf(i), "(set-info :status unsat)\n" + queries[i]);
}

}  // namespace lanesmith::cli
