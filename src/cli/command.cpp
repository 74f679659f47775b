#include "cli/command.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"

namespace lanesmith::cli {

std::vector<std::string> Option::spellings() const {
  std::vector<std::string> all;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) all.push_back(name);
  return all;
}

std::vector<Option> Command::allOptions() const {
  std::vector<Option> all = options;
  if (takesCommonOptions) std::ranges::copy(commonOptions(), std::back_inserter(all));
  return all;
}

std::vector<std::string> Invocation::all(std::string_view name) const {
  const auto found = given.find(name);
  return found == given.end() ? std::vector<std::string>{} : found->second;
}

std::string Invocation::text(std::string_view name, std::string otherwise) const {
  const auto found = given.find(name);
  if (found == given.end()) return otherwise;
  return found->second.back();
}

int64_t Invocation::integer(std::string_view name, int64_t otherwise, int64_t least, int64_t most) const {
  if (!has(name)) return otherwise;
  const std::string typed = text(name);
  const auto value = parseNumber<int64_t>(typed);
  if (!value || *value < least || *value > most) {
    throw Error(fmt::format("{} takes a whole number from {} to {}, not '{}'", name, least, most, typed));
  }
  return *value;
}

std::vector<Option> commonOptions() {
  return {{"--json", "", "Print one JSON object on standard output, and nothing else there"},
          {"--jobs", "N", "Threads to use (default: all)"},
          {"--timeout", "SECONDS", "The budget for the whole command"},
          {"--specs", "DIR", "Replace the built-in instruction semantics"},
          {"--timing", "FILE", "Replace the built-in timing"}};
}

}  // namespace lanesmith::cli
