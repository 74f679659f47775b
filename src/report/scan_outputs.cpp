#include "report/scan_outputs.h"

#include <cctype>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "report/html.h"
#include "support/version.h"

namespace lanesmith::report {
namespace {

using Json = nlohmann::ordered_json;

std::string textOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

Html row(const Json& entry) {
  std::vector<std::string> details;
  if (!entry["reason"].is_null()) details.push_back(entry["reason"]);
  for (const Json& finding : entry["findings"]) {
    details.push_back(fmt::format("line {}: {}: {} [{}]", textOf(finding["line"]),
                                  textOf(finding["severity"]), textOf(finding["message"]),
                                  textOf(finding["check"])));
  }
  for (const Json& finding : entry["silenced"]) {
    details.push_back(fmt::format("line {}: {} is silenced: {}", textOf(finding["line"]),
                                  textOf(finding["check"]), textOf(finding["reason"])));
  }
  if (entry.contains("unchanged") && !entry["unchanged"].is_null() && entry["status"] != "unread")
    details.push_back("not made faster: " + textOf(entry["unchanged"]));
  for (const Json& condition : entry["requires"]) details.push_back("requires " + textOf(condition));
  return Html(
      "<tr><td class=word>{}<td><code>{}</code><br><small>{}:{}</small><td>{}<td class=number>{}<td>{}\n",
      textOf(entry["status"]), textOf(entry["function"]), textOf(entry["file"]), textOf(entry["line"]),
      fmt::format("{}", fmt::join(entry["instances"].get<std::vector<std::string>>(), "; ")),
      textOf(entry["before"]), bulletList(details));
}

Html gainRow(const Json& entry) {
  std::vector<std::string> instances;
  for (const Json& each : entry["optimized"]) {
    const std::string name = textOf(each["instance"]).empty() ? "" : "<" + textOf(each["instance"]) + ">: ";
    instances.push_back(
        name + (each.contains("unchanged")
                    ? "unchanged; " + textOf(each["unchanged"])
                    : fmt::format("{} to {} cycles", textOf(each["before"]), textOf(each["after"]))));
  }
  Html diff;
  const std::string text = entry["diff"];
  for (const auto line : std::views::split(text, '\n')) {
    const std::string_view own(line.begin(), line.end());
    diff += own.starts_with('+')   ? Html("<ins>{}</ins>\n", own)
            : own.starts_with('-') ? Html("<del>{}</del>\n", own)
                                   : Html("{}\n", own);
  }
  return Html(
      "<tr><td "
      "class=number>{}<td><code>{}</code><br><small>{}:{}</small>{}<td><details><summary>Diff</summary><pre "
      "class=diff>{}</pre></details>\n",
      fmt::format("{:.2f}x", entry["speedup"].get<double>()), textOf(entry["function"]),
      textOf(entry["file"]), textOf(entry["line"]), bulletList(instances), diff);
}

Html gains(const driver::Scan& scan) {
  Html rows;
  for (const Json* entry : scan.ranked()) rows += gainRow(*entry);
  if (rows.empty()) return {};
  return Html(
      "<input class=filter type=search placeholder=Filter aria-label=Filter><small></small>\n<div "
      "class=scroll><table><thead><tr>"
      "<th class=number>Predicted gain<th>Function<th>Change</thead>\n<tbody>{}</tbody></table></div>\n",
      rows);
}

std::string uriOf(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char c : path) {
    const bool isPlain = std::isalnum(c) != 0 ||
                         std::string_view("/-._~").find(static_cast<char>(c)) != std::string_view::npos;
    uri += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// `place` has a file and a line, and perhaps a column.
Json locationsOf(const Json& place, const Json& entry) {
  const Json region{{"startLine", std::max(place.value("line", 1), 1)},
                    {"startColumn", std::max(place.value("column", 1), 1)}};
  const Json physical{{"artifactLocation", {{"uri", uriOf(place["file"])}}}, {"region", region}};
  const Json logical{{"fullyQualifiedName", entry["name"]}, {"kind", "function"}};
  return Json::array({{{"physicalLocation", physical}, {"logicalLocations", Json::array({logical})}}});
}

}  // namespace

std::string scanPage(const driver::Scan& scan, std::string_view subject) {
  Html tiles = tile(std::to_string(scan.functions.size()), "vector functions");
  Html rows;
  for (const char* status : {"findings", "unknown", "unread", "clean"}) {
    tiles += tile(std::to_string(scan.count(status)), status);
    for (const Json& entry : scan.functions) {
      if (entry["status"] == status) rows += row(entry);
    }
  }
  if (scan.isOptimized) tiles += tile(std::to_string(scan.ranked().size()), "made faster");
  Html page = banner("scan", subject, "");
  page += Html("<div class=tiles>{}</div>\n", tiles);
  page += section("Faster code", gains(scan));
  page += section(
      "Functions",
      Html("<input class=filter type=search placeholder='Filter, such as: error hazard norm' "
           "aria-label=Filter><small></small>\n<div class=scroll><table><thead><tr><th>Status<th>Function"
           "<th>Instances<th class=number>Predicted "
           "cycles<th>Details</thead>\n<tbody>{}</tbody></table></div>\n",
           rows));
  return page.asPage(fmt::format("lanesmith scan: {}", subject));
}

std::string sarif(const driver::Scan& scan) {
  Json results = Json::array();
  Json notifications = Json::array();
  std::set<std::string> checks;
  for (const Json& entry : scan.functions) {
    for (const char* list : {"findings", "silenced"}) {
      for (const Json& finding : entry[list]) {
        checks.insert(finding["check"].get<std::string>());
        results.push_back({{"ruleId", finding["check"]},
                           {"level", finding["severity"]},
                           {"message", {{"text", finding["message"]}}},
                           {"locations", locationsOf(finding, entry)}});
        if (finding.contains("reason"))
          results.back()["suppressions"] =
              Json::array({{{"kind", "inSource"}, {"justification", finding["reason"]}}});
      }
    }
    if (entry["reason"].is_null()) continue;
    notifications.push_back(
        {{"level", "note"},
         {"message", {{"text", textOf(entry["status"]) + ": " + textOf(entry["reason"])}}},
         {"locations", locationsOf(entry, entry)}});
  }
  Json rules = Json::array();
  for (const std::string& check : checks) rules.push_back({{"id", check}});
  const Json run{
      {"tool", {{"driver", {{"name", "lanesmith"}, {"version", version()}, {"rules", rules}}}}},
      {"invocations",
       Json::array({{{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}}})},
      {"results", results}};
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace lanesmith::report
