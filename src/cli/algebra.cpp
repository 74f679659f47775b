#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_for.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "opt/lane_proof.h"
#include "opt/lane_synthesis.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

using ir::Element;
using Json = nlohmann::ordered_json;

const std::vector<std::vector<Element>> kFamilies{{Element::F16, Element::F32, Element::BF16},
                                                  {Element::S16, Element::S32, Element::U16, Element::U32}};

Option typeOption() {
  Option option{.names = "--type", .value = "TYPE", .help = "Only for lanes of this type", .repeats = true};
  for (const std::vector<Element>& family : kFamilies) {
    for (const Element element : family) option.choices.emplace_back(ir::spelling(element));
  }
  return option;
}

bool isWanted(const Invocation& invocation, Element element) {
  return !invocation.has("--type") || std::ranges::count(invocation.all("--type"), ir::spelling(element)) > 0;
}

Exit check(const Invocation& invocation) {
  const isa::Isa isa = loadIsa(invocation);
  const std::string path = invocation.text("RULES");
  const std::vector<opt::LaneRule> rules =
      path.empty() ? opt::builtinLaneRules() : opt::parseLaneRules(readNamed(path));
  std::vector<std::pair<const opt::LaneRule*, Element>> instances;
  for (const opt::LaneRule& rule : rules) {
    for (const Element element : rule.types) {
      if (isWanted(invocation, element)) instances.emplace_back(&rule, element);
    }
  }
  std::vector<prove::Verdict> verdicts(instances.size());
  tbb::parallel_for(size_t{0}, instances.size(), [&](size_t i) {
    verdicts[i] = opt::proveLaneRule(isa, *instances[i].first, instances[i].second, invocation.deadline);
  });

  Json failures = Json::array();
  Exit exit = Exit::Done;
  for (size_t i = 0; i < instances.size(); ++i) {
    if (verdicts[i].proved()) continue;
    const auto& [rule, element] = instances[i];
    exit = verdicts[i].witness() != nullptr || exit == Exit::Failed ? Exit::Failed : Exit::Unknown;
    failures.push_back({{"rule", rule->name},
                        {"line", rule->where.line},
                        {"type", ir::spelling(element)},
                        {"verdict", verdicts[i].name()},
                        {"message", verdicts[i].describe()}});
    const std::string story =
        fmt::format("{} on {}: {}", rule->name, ir::spelling(element), verdicts[i].describe());
    if (!invocation.json()) fmt::print("{}\n", diagnostic(rule->where, "error", story));
  }
  const size_t proved = instances.size() - failures.size();
  invocation.json() ? printJson({{"instances", instances.size()}, {"proved", proved}, {"failures", failures}})
                    : fmt::print("{} of {} proved\n", proved, counted(std::ssize(instances), "instance"));
  return exit;
}

Exit discover(const Invocation& invocation) {
  const isa::Isa isa = loadIsa(invocation);
  opt::SynthesisOptions options{kFamilies, invocation.all("--op"), invocation.deadline};
  for (const std::string& name : options.instructions) {
    if (std::ranges::count(isa.opNames(), "pto." + name) == 0)
      throw Error(fmt::format("--op {}: the specs have no such instruction", name));
  }
  for (std::vector<Element>& family : options.families)
    std::erase_if(family, [&](Element element) { return !isWanted(invocation, element); });
  std::erase_if(options.families, [](const auto& family) { return family.empty(); });

  const opt::Synthesis found = opt::synthesizeLaneRules(isa, options);
  writeFile(invocation.text("--output"),
            "# Written by `lanesmith algebra discover`.\n" + opt::spelling(found.rules));
  invocation.json()
      ? printJson(
            {{"expressions", found.expressions}, {"rules", found.rules.size()}, {"unproved", found.unproved}})
      : fmt::print("{} tested, {} proved, {} not proved\n", counted(found.expressions, "expression"),
                   counted(std::ssize(found.rules), "rule"), found.unproved);
  return Exit::Done;
}

}  // namespace

Command algebraCheckCommand() {
  return {"algebra check",
          "Prove rules of algebra on one lane from the specs",
          {{.names = "RULES", .help = "A .rule file (default: the rules that optimize uses)"}, typeOption()},
          {"lanesmith algebra check", "lanesmith algebra check mine.rule --type f16"},
          check};
}

Command algebraDiscoverCommand() {
  return {"algebra discover",
          "Search the specs for rules of algebra on one lane, and prove them",
          {{.names = "-o,--output", .value = "FILE", .help = "Write the rules here", .required = true},
           {.names = "--op",
            .value = "NAME",
            .help = "Use only these instructions, such as vadd",
            .repeats = true},
           typeOption()},
          {"lanesmith algebra discover -o found.rule --op vabs --op vneg --op vadd --op vsub"},
          discover};
}

}  // namespace lanesmith::cli
