#include "emit/value_names.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/text.h"

namespace lanesmith::emit {
namespace {

bool isNamePart(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' || c == '$' ||
         c == '-';
}

}  // namespace

void ValueNames::avoid(std::string_view text) {
  for (size_t at = 0; (at = text.find('%', at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(++at);
    taken_.emplace(rest.begin(), std::ranges::find_if_not(rest, isNamePart));
  }
}

void ValueNames::keep(ir::ValueId value) {
  const std::string& name = function_.values[value].name;
  if (name.empty()) return;
  names_[value] = "%" + name;
  taken_.insert(name.substr(0, name.find('#')));
}

const std::string& ValueNames::of(ir::ValueId value, std::string_view hint) {
  const auto [entry, isNew] = names_.try_emplace(value);
  if (!isNew) return entry->second;
  const std::string& own = function_.values[value].name;
  std::string stem = own.empty() ? std::string(hint) : own;
  std::ranges::replace_if(stem, std::not_fn(isNamePart), '_');
  // A name that starts with a digit must be all digits.
  if (isDigit(stem.front()) && (!std::ranges::all_of(stem, isDigit) || taken_.contains(stem)))
    stem = fmt::format("v{}", stem);
  std::string name = stem;
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", stem, ++lastSuffix_[stem]);
  return entry->second = "%" + name;
}

std::string ValueNames::definition(std::span<const ir::ValueId> results, std::string_view hint) {
  std::vector<std::string> groups;
  for (const ir::ValueId result : results) {
    const std::string& name = of(result, hint);
    const size_t hash = name.find('#');
    if (hash == std::string::npos) {
      groups.push_back(name);
      continue;
    }
    // Text that stays refers to these as `%name#0`, `%name#1` and so on.
    const int index = std::stoi(name.substr(hash + 1));
    if (index > 0 && !groups.empty()) groups.pop_back();
    groups.push_back(fmt::format("{}:{}", name.substr(0, hash), index + 1));
  }
  return fmt::format("{}", fmt::join(groups, ", "));
}

std::string symbol(std::string_view name) {
  const bool plain = !name.empty() && !isDigit(name.front()) && std::ranges::all_of(name, isNamePart) &&
                     name.find('-') == std::string_view::npos;
  return plain ? fmt::format("@{}", name) : fmt::format("@\"{}\"", name);
}

}  // namespace lanesmith::emit
