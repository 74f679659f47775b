// Reads the timing file. `docs/cost-model.md` describes the format.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "cost/model.h"
#include "cost/timing.h"
#include "support/digest.h"
#include "support/json_reader.h"

namespace lanesmith::cost {
namespace {

enum class Grade : uint8_t { Measured, Documented, Borrowed, Fitted, Assumed };
constexpr std::array<std::string_view, 5> kGrades = {"measured", "documented", "borrowed", "fitted",
                                                     "assumed"};
constexpr std::array<std::string_view, kSubUnitCount> kSubUnits = {
    "none", "barrier", "load", "store", "arithmetic", "convert", "cross-lane", "special", "predicate"};

Grade gradeOf(const JsonValue& object) { return static_cast<Grade>(object.at("grade").oneOf(kGrades)); }

std::vector<std::string> listOf(const JsonValue& entry, std::string_view key) {
  const JsonValue* list = entry.find(key);
  return list != nullptr ? list->texts() : std::vector<std::string>{};
}

std::vector<std::string> elementsOf(const JsonValue& entry, std::string_view key) {
  std::vector<std::string> names = listOf(entry, key);
  for (const std::string& name : names) {
    if (name != "integer" && name != "any" && !ir::parseElement(name))
      entry.at(key).fail(fmt::format("'{}' is no element type", name));
  }
  return names;
}

class Reader {
 public:
  explicit Reader(const JsonValue& root) {
    readMachine(root.at("machine"));
    const JsonValue& entries = root.at("instructions");
    for (const JsonValue& entry : entries.items()) readEntry(entry);
    const auto restricts = [](const Pattern& p) {
      return p.ops.size() + p.dists.size() + p.masks.size() + p.from.size() + p.to.size() + p.kinds.size() >
             0;
    };
    if (model_.patterns.empty() || restricts(model_.patterns.back())) {
      entries.fail("the last entry must have no conditions, so that it covers every other instruction");
    }
  }

  [[nodiscard]] Scenario readScenario(const JsonValue& scenario) const {
    scenario.allowOnly({"name", "description", "set"});
    Model model = model_;
    const JsonValue* settings = scenario.find("set");
    for (const JsonValue& setting :
         settings != nullptr ? settings->members() : std::span<const JsonValue>()) {
      const auto range = ranges_.find(setting.key());
      if (range == ranges_.end()) setting.fail(fmt::format("there is no parameter '{}'", setting.key()));
      *model.parameter(setting.key()) =
          static_cast<int>(setting.integer(range->second.first, range->second.second));
    }
    const JsonValue* description = scenario.find("description");
    return {scenario.at("name").text(), description != nullptr ? description->text() : "",
            std::make_shared<const Model>(std::move(model))};
  }

 private:
  /// A figure is a bare number, which has the grade `inherited`, or an object with a grade of its own.
  template <typename Owner>
  Grade readField(const JsonValue* figure, const std::string& ownerName, Owner& owner,
                  const Field<Owner>& field, Grade inherited) {
    const std::string name = fmt::format("{}.{}", ownerName, field.key);
    const auto within = [&](const JsonValue& value) {
      return static_cast<int>(value.integer(field.least, field.most));
    };
    ranges_[name] = {field.least, field.most};
    if (figure == nullptr) return inherited;
    if (!figure->is(JsonValue::Kind::Object)) {
      owner.*field.member = within(*figure);
      return inherited;
    }
    figure->allowOnly({"value", "grade", "source", "range"});
    owner.*field.member = within(figure->at("value"));
    if (const JsonValue* range = figure->find("range")) {
      const auto ends = range->items();
      if (ends.size() < 2 || ends.size() > 3) range->fail("'range' is [least, most] or [least, most, step]");
      const int step = ends.size() == 3 ? static_cast<int>(ends[2].integer(1, kLargestParameter)) : 1;
      model_.fitted.push_back(
          {name, within(ends[0]), within(ends[1]), step, gradeOf(*figure) == Grade::Fitted});
    }
    return gradeOf(*figure);
  }

  void readMachine(const JsonValue& machine) {
    for (const auto& field : machineFields()) {
      readField(field.optional ? machine.find(field.key) : &machine.at(field.key), "machine", model_.machine,
                field, Grade::Assumed);
    }
    for (const JsonValue& member : machine.members()) {
      if (!ranges_.contains("machine." + member.key()))
        member.fail(fmt::format("unknown key '{}'", member.key()));
    }
  }

  void readEntry(const JsonValue& entry) {
    entry.allowOnly({"name", "unit", "ops", "dist", "mask", "from", "to", "kind", "latency", "interval",
                     "slots", "pass_cycles", "random_passes", "in_flight", "adder", "holds_adder", "grade",
                     "source"});
    Pattern pattern{entry.at("name").text(), listOf(entry, "ops"),      listOf(entry, "dist"),
                    listOf(entry, "mask"),   elementsOf(entry, "from"), elementsOf(entry, "to"),
                    listOf(entry, "kind")};
    if (pattern.name == "machine" || ranges_.contains(pattern.name + ".latency")) {
      entry.at("name").fail(fmt::format("the name '{}' is taken", pattern.name));
    }
    Rate rate{static_cast<SubUnit>(entry.at("unit").oneOf(kSubUnits))};
    for (const auto& field : rateFields()) {
      pattern.assumed |=
          readField(entry.find(field.key), pattern.name, rate, field, gradeOf(entry)) == Grade::Assumed;
    }
    if (rate.unit != SubUnit::None && rate.latency == 0)
      entry.fail("an instruction needs a 'latency' of 1 or more");
    model_.patterns.push_back(std::move(pattern));
    model_.rates.push_back(rate);
  }

  Model model_;
  std::map<std::string, std::pair<int, int>> ranges_;  ///< The values that each parameter may take.
};

}  // namespace

Timing Timing::parse(const NamedText& file) {
  const JsonValue root = JsonValue::parse(file);
  root.requireVersion(1);
  root.allowOnly({"version", "about", "machine", "instructions", "scenarios"});
  const Reader reader(root);
  std::vector<Scenario> scenarios;
  for (const JsonValue& entry : root.at("scenarios").items()) {
    Scenario scenario = reader.readScenario(entry);
    if (std::ranges::find(scenarios, scenario.name, &Scenario::name) != scenarios.end()) {
      entry.fail(fmt::format("two scenarios are called '{}'", scenario.name));
    }
    scenarios.push_back(std::move(scenario));
  }
  if (scenarios.empty() || scenarios.front().name != "default") {
    root.at("scenarios").fail("the first scenario must be called 'default'");
  }
  Timing timing;
  timing.scenarios_ = std::make_shared<const std::vector<Scenario>>(std::move(scenarios));
  timing.hash_ = digest(file.text);
  return timing;
}

Timing Timing::builtin() { return parse(fileNamed(embedded::specs(), "timing.json")); }

}  // namespace lanesmith::cost
