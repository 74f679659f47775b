#include "driver/scan/findings.h"

#include <algorithm>
#include <regex>
#include <sstream>

#include <nlohmann/json.hpp>

namespace lanesmith::driver {
namespace {

/// The innermost frame of `where` that is in `file`; or `where` itself, if none is.
Location frameIn(const Location& where, const Location& file) {
  for (const Location* frame = &where; frame != nullptr; frame = frame->calledFrom.get()) {
    if (frame->file && file.file && *frame->file == *file.file) return *frame;
  }
  return where;
}

}  // namespace

std::string_view PlacedFinding::severity() const {
  return finding.severity == prove::Finding::Severity::Error ? "error" : "warning";
}

nlohmann::ordered_json PlacedFinding::json() const {
  const Location& where = finding.where;
  nlohmann::ordered_json json{
      {"severity", severity()}, {"check", finding.check}, {"file", where.file ? *where.file : ""},
      {"line", where.line},     {"column", where.column}, {"message", finding.message}};
  if (finding.other) json["earlier"] = finding.other->str();
  if (inside) json["inside"] = inside->str();
  for (const Location& call : where.calls()) json["called_from"].push_back(call.str());
  if (!silenced.empty()) json["reason"] = silenced;
  return json;
}

bool PlacedFinding::repeats(const PlacedFinding& other) const {
  return finding.check == other.finding.check && finding.severity == other.finding.severity &&
         diagnostic(finding.where, "", "") == diagnostic(other.finding.where, "", "");
}

void FindingPlacer::know(const NamedText& file) {
  std::vector<std::string>& lines = lines_[file.name] = {};
  std::istringstream stream(file.text);
  for (std::string line; std::getline(stream, line);) lines.push_back(std::move(line));
}

std::optional<std::string> FindingPlacer::reasonAt(const Location& where, const std::string& check) {
  constexpr size_t kLongestComment = 1000;
  static const std::regex kComment(
      R"(^lanesmith:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)[\s:-]*(.*?)\s*(?:\*/.*)?\r?$)");
  if (!where.file) return std::nullopt;
  if (!lines_.contains(*where.file)) {
    try {
      know({*where.file, readFile(*where.file)});
    } catch (const Error&) {
      return std::nullopt;
    }
  }
  const std::vector<std::string>& lines = lines_.at(*where.file);
  for (const int number : {where.line, where.line - 1}) {
    if (number < 1 || number > std::ssize(lines)) continue;
    const std::string& line = lines[number - 1];
    const size_t start = line.find("lanesmith:");
    if (start == std::string::npos || (number < where.line && line.find_first_not_of(" \t/*") != start))
      continue;
    const std::string comment = line.substr(start, kLongestComment);
    std::smatch parts;
    if (!std::regex_search(comment, parts, kComment)) continue;
    std::string checks = "," + parts.str(1) + ",";
    std::erase(checks, ' ');
    if (checks.find("," + check + ",") != std::string::npos) return parts.str(2);
  }
  return std::nullopt;
}

PlacedFinding FindingPlacer::place(prove::Finding finding, const ir::Function& function) {
  PlacedFinding placed;
  for (const Location* frame = &finding.where; frame != nullptr && placed.silenced.empty();
       frame = frame->calledFrom.get()) {
    const std::optional<std::string> reason = reasonAt(*frame, finding.check);
    if (reason && reason->empty()) finding.message += "; the comment that ignores this must give a reason";
    placed.silenced = reason.value_or("");
  }
  const Location own = frameIn(finding.where, function.location);
  if (own.file != finding.where.file)
    placed.inside = Location{finding.where.file, finding.where.line, finding.where.column};
  finding.where = own;
  if (finding.other) finding.other = frameIn(*finding.other, function.location);
  placed.finding = std::move(finding);
  return placed;
}

}  // namespace lanesmith::driver
