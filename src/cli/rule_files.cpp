#include "cli/rule_files.h"

#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lanesmith::cli {

std::vector<NamedText> readJsonFiles(const std::vector<std::string>& paths) {
  std::vector<NamedText> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
      files.push_back(readNamed(path));
      continue;
    }
    std::vector<NamedText> below = readFolder(path, ".json");
    if (below.empty()) throw Error(Location::inFile(path), "the folder holds no .json file");
    std::ranges::move(below, std::back_inserter(files));
  }
  return files;
}

rules::Table loadTables(const std::vector<std::string>& paths) {
  std::vector<rules::Table> tables;
  for (const NamedText& file : readJsonFiles(paths)) tables.push_back(rules::parseTable(file));
  return rules::merge(tables);
}

rules::Table builtinTable() { return rules::parseTable(fileNamed(embedded::ruleTables(), "catalog.json")); }

std::string describeCensus(const rules::Table& table) {
  const rules::Census census = rules::takeCensus(table);
  return fmt::format("{} rules ({} instances, {} distinct instruction sequences)", census.rules,
                     census.instances, census.sequences);
}

nlohmann::ordered_json censusJson(const rules::Table& table) {
  const rules::Census census = rules::takeCensus(table);
  return {{"rules", census.rules},
          {"instances", census.instances},
          {"sequences", census.sequences},
          {"unsolved", table.unsolved.size()}};
}

}  // namespace lanesmith::cli
