#include <fmt/ranges.h>

#include "report/html.h"
#include "report/pages.h"
#include "rules/table.h"

namespace lanesmith::report {
namespace {

std::string spellSteps(const rules::Recipe& recipe) {
  std::string text;
  for (const rules::Step& step : recipe.steps) text += rules::spelling(step) + '\n';
  return text;
}

Html details(const rules::Rule& rule) {
  std::vector<std::string> types;
  for (const rules::InstanceGroup& group : rules::grouped(rule.key.instances)) {
    types.push_back(rules::spelling(rules::Instance{group.from, group.to}));
  }
  const Html match = rule.match.steps.empty() ? Html() : Html("<pre>{}</pre>becomes", spellSteps(rule.match));
  return Html("<details><summary>{}</summary><p class=note>{}</p>{}<pre>{}</pre></details>", rule.name,
              fmt::format("{}", fmt::join(types, ", ")), match, spellSteps(rule.recipe));
}

Html keyCells(const rules::Key& key, const rules::Conditions& conditions) {
  return Html("<td>{}<td class=number>{}<td>{} → {}<td>{}", rules::spelling(key.operation), key.lanes,
              rules::spelling(key.source), rules::spelling(key.result), rules::describe(key, conditions));
}

Html filteredTable(const Html& lastHeadings, const Html& rows) {
  if (rows.empty()) return {};
  return Html(
      "<input class=filter type=search placeholder='Filter, such as: cast f32 DINTLV' "
      "aria-label=Filter><small></small>\n"
      "<div class=scroll><table><thead><tr><th>Rule<th>Operation<th "
      "class=number>Lanes<th>Layouts<th>Conditions{}</thead>\n"
      "<tbody>{}</tbody></table></div>\n",
      lastHeadings, rows);
}

}  // namespace

std::string catalogPage(const rules::Table& table) {
  Html solved;
  std::set<std::string> assumptions;
  for (const rules::Rule& rule : table.rules) {
    solved += Html("<tr><td>{}{}<td class=number>{}<td class=number>{}<td class=word>{}\n", details(rule),
                   keyCells(rule.key, rule.conditions), rule.recipe.steps.size(),
                   rule.cost.empty() ? 0 : rule.cost.front().cycles, rule.optimality);
    assumptions.insert(rule.assumptions.begin(), rule.assumptions.end());
  }
  Html unsolved;
  for (const rules::Unsolved& entry : table.unsolved) {
    unsolved += Html("<tr><td>{}{}<td>{}\n", entry.name, keyCells(entry.key, entry.conditions), entry.reason);
  }
  const rules::Census census = rules::takeCensus(table);
  Html page = banner("discover", "Rule catalog", "");
  page += Html("<div class=tiles>{}{}{}{}</div>\n", tile(std::to_string(census.rules), "proved rules"),
               tile(std::to_string(census.instances), "instances, by type and mode"),
               tile(std::to_string(census.sequences), "distinct sequences"),
               tile(std::to_string(table.unsolved.size()), "unsolved"));
  page += section("Rules",
                  filteredTable(Html("<th class=number>Steps<th class=number>Cycles<th>Optimality"), solved));
  page += section("Unsolved", filteredTable(Html("<th>Reason"), unsolved));
  page += section("Assumptions", bulletList({assumptions.begin(), assumptions.end()}));
  return page.asPage("lanesmith discover: rule catalog");
}

}  // namespace lanesmith::report
