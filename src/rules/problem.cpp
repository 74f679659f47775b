#include "rules/problem.h"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include <fmt/format.h>

#include "rules/fields.h"
#include "support/limits.h"

namespace lanesmith::rules {
namespace {

/// A lane stride beyond this many bytes is no layout of PTOAS's, and nothing can address it.
constexpr int kWidestLane = 8;

/// In the name, the ops, the types and the attributes.
void substitute(Problem& problem, const std::string& variable, const std::string& word) {
  const auto replaceIn = [&](std::string& text) {
    for (size_t at = text.find(variable); at != std::string::npos; at = text.find(variable, at + word.size()))
      text.replace(at, variable.size(), word);
  };
  replaceIn(problem.name);
  for (Output& parameter : problem.key.parameters) replaceIn(parameter.type);
  for (Recipe* recipe : {&problem.match, &problem.given}) {
    for (Step& step : recipe->steps) {
      replaceIn(step.op);
      for (Output& output : step.outputs) replaceIn(output.type);
      for (ir::Attribute& attribute : step.attributes) {
        if (auto* text = std::get_if<std::string>(&attribute.value)) replaceIn(*text);
      }
    }
  }
}

/// Reads one family, with the file's named sets at hand.
class Family {
 public:
  Family(const JsonValue& node, const JsonValue* sets) : node_(node), sets_(sets) {
    operation_ = readOperation(node.at("operation"));
    if (isGeneral()) {
      node.allowOnly(
          {"name", "operation", "types", "each", "parameters", "match", "instructions", "results"});
      return;
    }
    node.allowOnly({"name", "operation", "types", "lanes", "source", "result", "mask", "alignment",
                    "over_read", "gaps_in", "gaps_out", "match"});
    if (operation_ != Operation::Rewrite && node.find("match") != nullptr)
      node.fail("only a rewrite has a match");
  }

  void expandInto(std::vector<Problem>& problems) const {
    if (isGeneral()) return expandGeneral(problems);
    const size_t before = problems.size();
    for (const Key& key : keys()) {
      for (const Mask mask : valuesOf("mask", readMask, Mask::Full)) {
        Problem problem{.key = key, .variants = variantsOf(key, mask), .location = node_.where()};
        problem.name = nameOf(key, problem.variants.front().mask);
        // Where nothing is stored, both masks give the same problem.
        if (problems.size() > before && problems.back().name == problem.name) continue;
        if (operation_ == Operation::Rewrite) problem.match = matchOf(key, mask);
        problems.push_back(std::move(problem));
      }
      if (problems.size() > limits::kProblems) {
        node_.fail(fmt::format("the file holds more than the limit of {} problems", limits::kProblems));
      }
    }
    if (problems.size() == before)
      node_.fail("this family is empty: its layouts do not fit its types, or do not differ");
  }

 private:
  [[nodiscard]] bool isGeneral() const { return node_.find("parameters") != nullptr; }

  void expandGeneral(std::vector<Problem>& problems) const {
    const auto readWords = +[](const JsonValue& entry) { return entry.text(); };
    for (const std::string& words : valuesOf("each", readWords, std::string())) {
      for (const auto& [widths, instances] : instancesByWidth()) {
        Problem problem{.name = readName(node_.at("name")) + ".b$bits",
                        .key = generalKey(operation_, instances, readParameters(node_.at("parameters"))),
                        .variants = {{}},
                        .location = node_.where()};
        if (const auto contradiction = findContradiction(problem.key)) node_.fail(*contradiction);
        problem.match = readMatch(node_.at("match"), problem.key);
        problem.given.steps = readSteps(node_.at("instructions"));
        problem.given.results = node_.at("results").texts();
        if (problem.given.results.size() != problem.match.results.size())
          node_.fail("the instructions must give as many results as the match");
        substitute(problem, "$bits", fmt::to_string(8 * widths.first));
        std::istringstream stream(words);
        std::string word;
        for (int number = 1; stream >> word; ++number) substitute(problem, fmt::format("${}", number), word);
        for (const Recipe* recipe : {&problem.match, &problem.given})
          std::ignore = instantiate(*recipe, problem.key, Mask::Full, instances.front());
        problems.push_back(std::move(problem));
      }
      if (problems.size() > limits::kProblems)
        node_.fail(fmt::format("the file holds more than the limit of {} problems", limits::kProblems));
    }
  }

  /// The entries of a field: one value or a list, in which `@name` stands for the entries of a set.
  [[nodiscard]] std::vector<const JsonValue*> entriesOf(const JsonValue& field) const {
    std::vector<const JsonValue*> entries;
    for (const JsonValue* item : oneOrMore(field)) {
      if (!item->is(JsonValue::Kind::Text) || !item->text().starts_with('@')) {
        entries.push_back(item);
        continue;
      }
      const JsonValue* set = sets_ == nullptr ? nullptr : sets_->find(item->text().substr(1));
      if (set == nullptr) item->fail(fmt::format("'sets' has no '{}'", item->text().substr(1)));
      std::ranges::copy(oneOrMore(*set), std::back_inserter(entries));
    }
    return entries;
  }

  /// The distinct values of a field, which is required unless there is a default.
  template <typename T>
  [[nodiscard]] std::vector<T> valuesOf(std::string_view name, T (*read)(const JsonValue&),
                                        std::type_identity_t<std::optional<T>> otherwise = {}) const {
    if (otherwise && node_.find(name) == nullptr) return {*otherwise};
    std::vector<T> values;
    for (const JsonValue* entry : entriesOf(node_.at(name))) {
      const T value = read(*entry);
      if (std::ranges::find(values, value) == values.end()) values.push_back(value);
    }
    return values;
  }

  /// The family's instances, grouped by the widths of their two types.
  [[nodiscard]] std::map<std::pair<int, int>, std::vector<Instance>> instancesByWidth() const {
    std::map<std::pair<int, int>, std::vector<Instance>> groups;
    std::set<Instance> seen;
    for (const JsonValue* entry : entriesOf(node_.at("types"))) {
      for (const Instance& instance : readInstances(*entry)) {
        if (seen.insert(instance).second)
          groups[{bytes(instance.from), bytes(instance.to)}].push_back(instance);
      }
    }
    return groups;
  }

  [[nodiscard]] std::vector<Key> keys() const {
    const auto homes = [&](std::string_view name, Operation implied) {
      const bool inMemory = operation_ == implied || operation_ == Operation::Rewrite;
      return valuesOf(name, readHome, inMemory ? std::optional(Home{}) : std::nullopt);
    };
    const auto fits = [](const Home& home, int width) {
      return home.inMemory() || home.layout->laneStride * width <= kWidestLane;
    };
    std::vector<Key> all;
    for (const auto& [widths, instances] : instancesByWidth()) {
      for (const int lanes : valuesOf("lanes", readLanes)) {
        for (const Home& source : homes("source", Operation::Load)) {
          for (const Home& result : homes("result", Operation::Store)) {
            Key key{operation_, lanes, source, result, instances};
            if (const auto contradiction = findContradiction(key)) node_.fail(*contradiction);
            const bool idle = operation_ == Operation::Layout && source == result;
            if (!idle && fits(source, widths.first) && fits(result, widths.second))
              all.push_back(std::move(key));
          }
        }
        if (all.size() > limits::kProblems) return all;
      }
    }
    return all;
  }

  [[nodiscard]] std::vector<Conditions> variantsOf(const Key& key, Mask mask) const {
    const JsonValue* alignment = node_.find("alignment");
    const JsonValue* overRead = node_.find("over_read");
    const int defaultOverRead = operation_ == Operation::Rewrite ? 0 : ir::kDefaultOverRead;
    const std::vector<Gaps> gapsIn = valuesOf("gaps_in", readGaps, Gaps::Arbitrary);
    const std::vector<Gaps> gapsOut = valuesOf("gaps_out", readGaps, Gaps::Arbitrary);
    std::vector<Conditions> variants;
    for (const Gaps in : {Gaps::Zero, Gaps::Arbitrary}) {
      for (const Gaps out : {Gaps::Arbitrary, Gaps::Zero}) {
        if (std::ranges::count(gapsIn, in) == 0 || std::ranges::count(gapsOut, out) == 0) continue;
        const Conditions variant = relevantPart(
            key, {.mask = mask,
                  .alignment = alignment != nullptr ? std::min(readAlignment(*alignment), kBlockAlignment)
                                                    : kBlockAlignment,
                  .overRead = overRead != nullptr ? readOverRead(*overRead) : defaultOverRead,
                  .disjoint = true,
                  .gapsIn = in,
                  .gapsOut = out});
        if (std::ranges::count(variants, variant) == 0) variants.push_back(variant);
      }
    }
    return variants;
  }

  [[nodiscard]] Recipe matchOf(const Key& key, Mask mask) const {
    const JsonValue& match = node_.at("match");
    match.allowOnly({"lanes", "instructions"});
    const JsonValue* stated = match.find("lanes");
    const int unitLanes = stated != nullptr ? readLanes(*stated) : key.lanes;
    if (key.lanes % unitLanes != 0)
      match.fail(fmt::format("{} lanes are no multiple of {}", key.lanes, unitLanes));
    const Recipe unit{readSteps(match.at("instructions"))};
    if (unit.steps.size() * static_cast<size_t>(key.lanes / unitLanes) > limits::kRuleSteps) {
      match.fail(fmt::format("a rule has at most {} instructions", limits::kRuleSteps));
    }
    // A slip in a name or a type is bad input, and not a key without a lowering.
    std::ignore = instantiate(unit, key, mask, key.instances.front());
    return repeat(unit, unitLanes, key.lanes);
  }

  /// Such as `cast.b32-b8.x256.d4-c`.
  [[nodiscard]] std::string nameOf(const Key& key, Mask mask) const {
    const JsonValue* given = node_.find("name");
    return fmt::format("{}.{}", given != nullptr ? std::string_view(readName(*given)) : spelling(operation_),
                       shapeName(key, mask));
  }

  const JsonValue& node_;
  const JsonValue* sets_;
  Operation operation_;
};

}  // namespace

std::string shapeName(const Key& key, Mask mask) {
  const Instance& first = key.instances.front();
  std::string shape = fmt::format("b{}", 8 * bytes(first.from));
  if (first.from != first.to) shape += fmt::format("-b{}", 8 * bytes(first.to));
  shape += fmt::format(".x{}", key.lanes);
  if (key.operation != Operation::Rewrite || !key.source.inMemory())
    shape += fmt::format(".{}-{}", spelling(key.source), spelling(key.result));
  std::erase_if(shape, [](char c) { return c == '(' || c == ')'; });
  std::ranges::replace(shape, ',', 's');
  return mask == Mask::Prefix ? shape + ".prefix" : shape;
}

std::vector<Problem> parseProblems(const NamedText& file) {
  const JsonValue root = JsonValue::parse(file);
  root.requireVersion(kProblemVersion);
  if (root.find("rules") != nullptr) root.fail("this is a rule table, not a file of problems");
  root.allowOnly({"version", "sets", "families"});
  std::vector<Problem> problems;
  for (const JsonValue* family : oneOrMore(root.at("families")))
    Family(*family, root.find("sets")).expandInto(problems);

  std::map<std::string_view, const Problem*> byName;
  for (const Problem& problem : problems) {
    const auto [entry, isNew] = byName.emplace(problem.name, &problem);
    if (isNew) continue;
    throw Error(problem.location,
                fmt::format("the family on line {} also gives '{}'; give one of them another name",
                            entry->second->location.line, problem.name));
  }
  return problems;
}

}  // namespace lanesmith::rules
