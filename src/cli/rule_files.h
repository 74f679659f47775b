// What `discover` and the `rules` commands share.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cli/command.h"
#include "rules/table.h"

namespace lanesmith::cli {

/// Each path is a file, or a folder that stands for the `.json` files below it. Throws `Error`.
[[nodiscard]] std::vector<NamedText> readJsonFiles(const std::vector<std::string>& paths);

/// The tables of `paths`, as one.
[[nodiscard]] rules::Table loadTables(const std::vector<std::string>& paths);

[[nodiscard]] rules::Table builtinTable();

/// `discover --from`.
[[nodiscard]] Exit discoverFrom(const Invocation& invocation);

/// `12 rules (40 instances, 9 distinct instruction sequences)`.
[[nodiscard]] std::string describeCensus(const rules::Table& table);
[[nodiscard]] nlohmann::ordered_json censusJson(const rules::Table& table);

}  // namespace lanesmith::cli
