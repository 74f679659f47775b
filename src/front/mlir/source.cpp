#include "front/mlir/source.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "front/saved_text.h"
#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::front::mlir {
namespace {

bool isBanner(std::string_view line) {
  return (line.starts_with("// ---") || line.starts_with("// ***") || line.starts_with("***")) &&
         line.find(" IR Dump ") != std::string_view::npos;
}

bool isSplit(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t\r") + 1) == "// -----";
}

}  // namespace

Source::Source(const NamedText& file, std::string text)
    : name_(std::make_shared<const std::string>(file.name)), text_(std::move(text)) {
  lineStarts_.push_back(file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n') lineStarts_.push_back(static_cast<uint32_t>(at + 1));
  }
  split();
}

void Source::split() {
  size_t begin = 0;
  std::string_view banner;
  const auto close = [&](size_t end) {
    const std::string_view section = text().substr(begin, end - begin);
    if (std::ssize(sections_) == limits::kOperations) fail(section, "the file has too many sections");
    sections_.push_back({section, banner, {}});
  };
  forEachLine(text_, [&](std::string_view line, size_t at) {
    if (!isBanner(line) && !isSplit(line)) return;
    close(at);
    begin = at + line.size();
    banner = isBanner(line) ? line : std::string_view();
  });
  close(text_.size());
}

bool Source::contains(std::string_view view) const {
  const std::less_equal<const char*> before;
  return before(text_.data(), view.data()) && before(view.data(), text_.data() + text_.size());
}

size_t Source::sectionOf(std::string_view at) const {
  const auto after = std::ranges::upper_bound(sections_, at.data(), std::less<>(),
                                              [](const Section& section) { return section.text.data(); });
  return static_cast<size_t>(std::max<ptrdiff_t>(after - sections_.begin(), 1) - 1);
}

ir::Span Source::spanOf(std::string_view view) const {
  if (!contains(view)) return {};
  const auto begin = static_cast<size_t>(view.data() - text_.data());
  return {begin, begin + view.size()};
}

Location Source::locate(std::string_view at) const {
  const size_t offset = std::max<size_t>(spanOf(at).begin, lineStarts_.front());
  const auto next = std::ranges::upper_bound(lineStarts_, offset);
  return {name_, static_cast<int>(next - lineStarts_.begin()), static_cast<int>(offset - next[-1]) + 1,
          nullptr};
}

void Source::fail(std::string_view at, const std::string& message) const { throw Error(locate(at), message); }

void Source::defineAlias(std::string_view name, std::string_view meaning) {
  if (!sections_[sectionOf(name)].aliases.emplace(name, meaning).second) {
    fail(name, fmt::format("the alias {} is defined twice", quote(name)));
  }
}

std::string_view Source::resolve(std::string_view text) const {
  if (!contains(text) || !(text.starts_with('!') || text.starts_with('#'))) return text;
  const auto& aliases = sections_[sectionOf(text)].aliases;
  std::string_view meaning = text;
  for (int depth = 0; depth < limits::kNesting; ++depth) {
    const auto found = aliases.find(meaning);
    if (found == aliases.end()) return meaning;
    meaning = found->second;
  }
  fail(text, fmt::format("the alias {} refers to itself, or through too many others", quote(text)));
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 100;
  const std::string_view shown = text.substr(0, std::min(text.find_first_of("\r\n"), kLongest));
  return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

}  // namespace lanesmith::front::mlir
