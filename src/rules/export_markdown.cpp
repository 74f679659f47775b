#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/ave_names.h"
#include "rules/export.h"
#include "support/table.h"

namespace lanesmith::rules {
namespace {

std::string oneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

/// Indented, since no text can end such a block as it can a fenced one.
std::string listing(const Recipe& recipe) {
  std::string text;
  for (const Step& step : recipe.steps) text += fmt::format("    {}\n", oneLine(spelling(step)));
  if (!recipe.results.empty())
    text += oneLine(fmt::format("    return {}", fmt::join(recipe.results, ", "))) + '\n';
  return text;
}

std::string describeTypes(const Key& key) {
  std::vector<std::string> groups;
  for (const InstanceGroup& group : grouped(key.instances)) {
    groups.push_back(
        spelling(Instance{group.from, group.to, fmt::format("{}", fmt::join(group.roundings, "/")),
                          fmt::format("{}", fmt::join(group.saturations, "/"))}));
  }
  return fmt::format("{}", fmt::join(groups, "; "));
}

/// One line for each pair of types, in its first mode.
std::string aveListing(const Rule& rule) {
  std::string text = "\nIn the `ave` dialect:\n\n";
  for (const InstanceGroup& group : grouped(rule.key.instances)) {
    const Instance instance = expand(group).front();
    std::vector<std::string> names = aveNames(rule, instance);
    std::erase(names, "");
    text += oneLine(fmt::format("    {}: {}", spelling(instance), fmt::join(names, "; "))) + '\n';
  }
  return text;
}

/// The default cost, and those that differ from it.
std::string describeCost(const Prices& prices) {
  std::string text = fmt::to_string(prices.front().cycles);
  for (const Price& price : prices) {
    if (price.cycles != prices.front().cycles)
      text += fmt::format("; {} under {}", price.cycles, escapeMarkdown(price.scenario));
  }
  return text;
}

class Document {
 public:
  Document(const Table& table, Dialect dialect) : table_(table), dialect_(dialect) {
    for (const Rule& rule : table.rules)
      assumptions_.insert(rule.assumptions.begin(), rule.assumptions.end());
  }

  [[nodiscard]] std::string print() const {
    const Census census = takeCensus(table_);
    std::string text = fmt::format(
        "# Proved rules\n\n{} rules, {} instances, {} distinct instruction sequences. A cost is the "
        "predicted cycles "
        "that one execution adds to a loop.\n",
        census.rules, census.instances, census.sequences);
    if (!assumptions_.empty()) text += "\n## Assumptions\n\n";
    for (const std::string& assumption : assumptions_)
      text += fmt::format("{}. {}\n", numberOf(assumption), escapeMarkdown(assumption));
    text += "\n## Rules\n";
    for (const Rule& rule : table_.rules)
      text += section(rule) + (dialect_ == Dialect::Ave ? aveListing(rule) : "");
    return text + unsolved();
  }

 private:
  [[nodiscard]] ptrdiff_t numberOf(const std::string& assumption) const {
    return 1 + std::distance(assumptions_.begin(), assumptions_.find(assumption));
  }

  [[nodiscard]] std::string section(const Rule& rule) const {
    std::vector<ptrdiff_t> numbers;
    for (const std::string& assumption : rule.assumptions) numbers.push_back(numberOf(assumption));
    std::string text = fmt::format(
        "\n### {}\n\n- Key: {}\n- Types: {}\n- Conditions: {}\n- Cost: {} ({})\n- Assumptions: {}\n- Specs: "
        "{}\n\n",
        escapeMarkdown(rule.name), describeShape(rule.key), describeTypes(rule.key),
        describe(rule.key, rule.conditions), describeCost(rule.cost), rule.optimality,
        numbers.empty() ? "none" : fmt::format("{}", fmt::join(numbers, ", ")), escapeMarkdown(rule.specs));
    if (rule.key.operation == Operation::LaneWise) text += "Op:\n\n" + listing(rule.match) + '\n';
    if (rule.key.operation != Operation::Rewrite) return text + "Instructions:\n\n" + listing(rule.recipe);
    return text + fmt::format("Match, at a cost of {}:\n\n{}\nReplacement:\n\n{}",
                              describeCost(rule.matchCost), listing(rule.match), listing(rule.recipe));
  }

  [[nodiscard]] std::string unsolved() const {
    if (table_.unsolved.empty()) return {};
    std::vector<TableRow> rows{{"Name", "Key", "Types", "Conditions", "Reason"}};
    for (const Unsolved& entry : table_.unsolved) {
      rows.push_back({entry.name, describeShape(entry.key), describeTypes(entry.key),
                      describe(entry.key, entry.conditions), entry.reason});
    }
    return "\n## Keys without a rule\n\n" + markdownTable(rows);
  }

  const Table& table_;
  Dialect dialect_;
  std::set<std::string> assumptions_;
};

}  // namespace

std::string exportMarkdown(const Table& table, Dialect dialect) { return Document(table, dialect).print(); }

}  // namespace lanesmith::rules
