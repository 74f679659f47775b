#include "emit/cce/register_api.h"

#include <algorithm>
#include <cctype>
#include <regex>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/files.h"
#include "support/text.h"

namespace lanesmith::emit::cce {
namespace {

constexpr const char* kFile = "ascendc.map";

struct Entry {
  std::string name;
  std::vector<std::string> options;  ///< Its template arguments.
  bool omitsDefaults = false;
  std::vector<std::string> arguments;
  std::string older;
  bool olderHasNoOptions = false;
};

struct Enumerator {
  std::vector<std::string> names;  ///< A barrier's kind is two of them.
  bool isDefault = false;
};

struct Table {
  std::multimap<std::string, Entry> entries;
  std::map<std::pair<std::string, std::string>, Enumerator>
      enumerators;  ///< By enumeration and CCE's option.
};

std::vector<std::string> split(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Table parseTable() {
  const std::regex entry(R"(((?:\w+ )+)(\w+)(?:<(.*)>(\?)?)?\((.*)\)(?: \| (\w+)(<>)?)?)");
  const std::regex enumerator(R"((\w+)=([\w,]+)(\*)?)");
  Table table;
  std::istringstream lines(fileNamed(embedded::specs(), kFile).text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    std::smatch parts;
    if (line.starts_with("enum ")) {
      for (std::sregex_iterator each(line.begin(), line.end(), enumerator); each != std::sregex_iterator();
           ++each)
        table.enumerators[{split(line)[1], each->str(1)}] = {split(each->str(2)), (*each)[3].matched};
    } else if (std::regex_match(line, parts, entry)) {
      for (const std::string& intrinsic : split(parts[1]))
        table.entries.emplace(intrinsic, Entry{parts[2], split(parts[3]), parts[4].matched, split(parts[5]),
                                               parts[6], parts[7].matched});
    } else if (!line.empty() && !line.starts_with('#')) {
      throw Error(Location::inFile(kFile, number), "this is no entry and no enumeration");
    }
  }
  return table;
}

const Table& table() {
  static const Table kTable = parseTable();
  return kTable;
}

/// `CAST_RINT` as `Rint`, and `NO_SAT` as `NoSat`.
std::string inCamelCase(std::string_view name) {
  if (name.starts_with("CAST_")) name.remove_prefix(name.find('_') + 1);
  std::string result;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_')
      result += i == 0 || name[i - 1] == '_' ? name[i] : static_cast<char>(std::tolower(name[i]));
  }
  return result;
}

class Speller {
 public:
  Speller(const ApiCall& call, const Style& style) : call_(call), style_(style) {}

  [[nodiscard]] bool fits(const Entry& entry) const {
    return std::ranges::all_of(entry.arguments, [&](const std::string& word) {
      return isDigit(word.front()) ||
             call_.words.contains(word == "copy" ? "address" : word.substr(word.find(':') + 1));
    });
  }

  [[nodiscard]] std::optional<std::string> spell(const Entry& entry) const {
    const bool isOlder = !entry.older.empty() && style_.prefersOlder(entry.name, entry.older);
    std::vector<std::string> options;
    bool allDefault = true;
    for (const std::string& word :
         isOlder&& entry.olderHasNoOptions ? std::vector<std::string>{} : entry.options) {
      const size_t colon = word.find(':');
      if (colon == std::string::npos) {
        options.push_back(word == "trait"              ? trait()
                          : call_.words.contains(word) ? call_.words.at(word)
                                                       : word);
      } else if (word[colon + 1] == ':') {
        options.push_back(style_.qualified(word.substr(0, colon)) + word.substr(colon));
      } else if (call_.words.contains(word.substr(colon + 1))) {
        const Enumerator* found = find(word.substr(0, colon), word.substr(colon + 1));
        if (found == nullptr) return std::nullopt;
        allDefault &= found->isDefault;
        if (found->isDefault) continue;
        for (const std::string& name : found->names)
          options.push_back(style_.qualified(word.substr(0, colon)) + "::" + name);
      }
    }
    if (entry.omitsDefaults && allDefault) options.clear();
    std::vector<std::string> arguments;
    for (const std::string& word : entry.arguments) arguments.push_back(argument(word));
    return fmt::format("{}{}({})", style_.qualified(isOlder ? entry.older : entry.name, call_.takesRegisters),
                       options.empty() ? "" : fmt::format("<{}>", fmt::join(options, ", ")),
                       fmt::join(arguments, ", "));
  }

 private:
  [[nodiscard]] std::string argument(const std::string& word) const {
    if (isDigit(word.front())) return word;
    if (word == "copy") return call_.copyAddress();
    const size_t colon = word.find(':');
    const std::string& text = call_.words.at(word.substr(colon + 1));
    if (colon == std::string::npos) return text;
    return fmt::format(fmt::runtime(text.find(' ') == std::string::npos ? "({}){}" : "({})({})"),
                       word.substr(0, colon), text);
  }

  /// The enumerator for the option that the call has as `word`.
  [[nodiscard]] const Enumerator* find(const std::string& enumeration, const std::string& word) const {
    if (!call_.words.contains(word)) return nullptr;
    const auto found = table().enumerators.find({enumeration, call_.words.at(word)});
    return found == table().enumerators.end() ? nullptr : &found->second;
  }

  /// A field that the conversion does not use is left unknown.
  [[nodiscard]] std::string trait() const {
    std::string stem = "cast";
    const auto field = [&](const std::string& enumeration, const std::string& word) {
      const Enumerator* found = find(enumeration, word);
      if (found != nullptr) stem += inCamelCase(found->names.front());
      return style_.qualified(enumeration) + "::" + (found != nullptr ? found->names.front() : "UNKNOWN");
    };
    const std::string layout = field("RegLayout", "PART");
    const std::string saturation = field("SatMode", "RS");
    const std::string rounding = field("RoundMode", "ROUND");
    return call_.trait(stem, fmt::format("{}, {}, {}::ZEROING, {}", layout, saturation,
                                         style_.qualified("MaskMergeMode"), rounding));
  }

  const ApiCall& call_;
  const Style& style_;
};

}  // namespace

std::optional<std::string> spell(const ApiCall& call, const Style& style) {
  const Speller speller(call, style);
  const auto [begin, end] = table().entries.equal_range(call.intrinsic);
  const auto found = std::find_if(begin, end, [&](const auto& each) { return speller.fits(each.second); });
  return found == end ? std::nullopt : speller.spell(found->second);
}

}  // namespace lanesmith::emit::cce
