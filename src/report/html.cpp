#include "report/html.h"

#include <sstream>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/version.h"

namespace lanesmith::embedded {
/// The files of `assets/`.
std::vector<NamedText> reportAssets();
}  // namespace lanesmith::embedded

namespace lanesmith::report {
namespace {

/// With U+FFFD for the bytes that are not UTF-8, such as those of a comment in GBK.
std::string validUtf8(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

std::string Html::prepare(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string Html::asPage(std::string_view title) const {
  const auto asset = [](std::string_view name) { return fileNamed(embedded::reportAssets(), name).text; };
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<main>
{}<footer>Written by lanesmith {}. Cycles are predicted by a model, not measured on hardware.</footer>
</main>
<script>
{}</script>
</body>
</html>
)",
                     validUtf8(prepare(title)), asset("page.css"), validUtf8(markup_), version(),
                     asset("page.js"));
}

Html section(std::string_view title, const Html& body) {
  return body.empty() ? Html() : Html("<section><h2>{}</h2>\n{}</section>\n", title, body);
}

Html bulletList(const std::vector<std::string>& items) {
  Html list;
  for (const std::string& item : items) list += Html("<li>{}</li>\n", item);
  return items.empty() ? Html() : Html("<ul>{}</ul>\n", list);
}

Html tile(std::string_view figure, std::string_view caption) {
  return Html("<div class=tile><b>{}</b><span>{}</span></div>", figure, caption);
}

Html listing(std::string_view title, std::string_view text) {
  constexpr int kMostLines = 5000;
  Html lines;
  std::istringstream stream{std::string(text)};
  std::string line;
  for (int count = 0; count < kMostLines && std::getline(stream, line); ++count) {
    if (line.ends_with('\r')) line.pop_back();
    lines += Html("<span>{}</span>\n", line);
  }
  if (std::getline(stream, line)) lines += Html("(the rest is left out)");
  return Html("<details><summary>{}</summary><pre class=listing>{}</pre></details>\n", title, lines);
}

Html banner(std::string_view command, std::string_view subject, std::string_view verdict) {
  const Html badge = verdict.empty() ? Html() : Html(" <span class='verdict {0}'>{0}</span>", verdict);
  return Html("<header><p>lanesmith {}</p><h1>{}{}</h1></header>\n", command, subject, badge);
}

}  // namespace lanesmith::report
