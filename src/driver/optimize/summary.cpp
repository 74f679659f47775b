// The result of the optimize job, for people and as JSON.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cost/json.h"
#include "driver/optimize/optimize.h"

namespace lanesmith::driver {
namespace {

using Json = nlohmann::ordered_json;

/// The JSON has them all.
constexpr size_t kPointsShown = 6;

std::string_view headline(std::string_view text) { return text.substr(0, text.find('\n')); }

std::string whyStopped(const Optimized& result) {
  // The class was searched to its end, so a limit was met only beyond it.
  const std::string subject =
      result.optimality == search::Optimality::BestInClass ? "a wider search" : "the search";
  switch (result.stop) {
    case search::Stop::Exhausted: return "the search ran to its end";
    case search::Stop::LengthLimit: return subject + " stopped at its limit on length";
    case search::Stop::NodeLimit: return subject + " stopped at its limit on nodes";
    case search::Stop::Deadline: break;
  }
  return "the search stopped at the timeout";
}

std::string describeCycles(const Optimized& result) {
  std::string text =
      fmt::format("before: {}\n", result.before ? cost::summarize(*result.before)
                                                : "a logical kernel, with no instructions yet");
  if (!result.changed) return text + "after:  unchanged, since nothing faster was found and proved\n";
  text += fmt::format("after:  {}\n", cost::summarize(*result.after));
  if (!result.before || result.after->cycles() == 0) return text;
  std::vector<double> gains;
  for (size_t i = 0; i < result.after->scenarios.size(); ++i) {
    gains.push_back(static_cast<double>(result.before->scenarios[i].cycles) /
                    static_cast<double>(result.after->scenarios[i].cycles));
  }
  return text + fmt::format("speed-up: {:.2f}x predicted ({:.2f}x to {:.2f}x over the scenarios)\n",
                            gains.front(), std::ranges::min(gains), std::ranges::max(gains));
}

std::string describeChain(const Optimized& result, int position) {
  const Chain& chain = result.chains[static_cast<size_t>(position)];
  std::string text = fmt::format("\nchain at {}: {}\n  {}\n", chain.where.str(), chain.description,
                                 chain.lowering.empty() ? "kept as it was" : chain.lowering);
  if (const std::optional<Steadier>& other = chain.steadier) {
    text += fmt::format(
        "  it takes {} cycles under {}. --margin {} admits one that takes {} there, and {} by default: {}\n",
        other->chosenCycles, other->scenario, other->margin, other->cycles, other->defaultCycles,
        other->summary);
  }
  if (std::ranges::count(result.front, position, &FrontPoint::chain) < 2) return text;
  size_t shown = 0;
  for (const FrontPoint& point : result.front) {
    if (point.chain != position || (++shown > kPointsShown && !point.chosen)) continue;
    if (shown == 1) text += "    cycles  elements  instructions\n";
    text += fmt::format("  {} {:6}  {:8}  {:12}  {}\n", point.chosen ? '*' : ' ', point.cycles,
                        point.elements, point.instructions, point.summary);
  }
  if (shown > kPointsShown)
    text += fmt::format("    ({} points on the front; --json lists them all)\n", shown);
  return text;
}

Json toJson(const Steadier& steadier) {
  return {{"scenario", steadier.scenario},
          {"cycles", steadier.cycles},
          {"chosen_cycles", steadier.chosenCycles},
          {"default_cycles", steadier.defaultCycles},
          {"margin", steadier.margin},
          {"summary", steadier.summary}};
}

Json toJson(const Location& where) {
  return {{"file", where.file ? *where.file : ""}, {"line", where.line}, {"column", where.column}};
}

}  // namespace

std::string optimalityClass(const Optimized& result) {
  if (result.optimality == search::Optimality::BestFound) return "";
  if (result.optimality == search::Optimality::MeetsBound) return std::string(kBoundClass);
  std::set<std::string> searched;
  for (const Chain& chain : result.chains) searched.insert(chain.searched);
  return fmt::format("kernels with the same operations, and of those only {}", fmt::join(searched, ", or "));
}

std::string describe(const Optimized& result) {
  std::string text = result.verdict.describe() + "\n";
  if (!result.after) return text;
  if (!result.unchecked.empty())
    text += fmt::format("  not known to be free of faults: {}\n", headline(result.unchecked));
  text += result.verdict.describeAssumptions();
  for (const auto& [input, output] : result.lostInPlace) {
    text += fmt::format(
        "warning: the input works where {0} and {1} are one buffer, and the output does not; --in-place "
        "{0}={1} keeps that\n",
        input, output);
  }
  text += describeCycles(result);
  for (const std::string& note : result.after->notes) text += fmt::format("note: {}\n", note);
  text += fmt::format("optimality: {}; {}\n", search::name(result.optimality), whyStopped(result));
  if (const std::string among = optimalityClass(result); !among.empty())
    text += fmt::format("  among: {}\n", among);
  if (result.lowerBound > 0)
    text += fmt::format("lower bound: {} cycles, for {}\n", result.lowerBound, kBoundClass);
  for (int chain = 0; chain < std::ssize(result.chains); ++chain) text += describeChain(result, chain);
  if (!result.transformations.empty()) text += "\nloop nests, with the predicted cycles of their scope:\n";
  for (const opt::Transformation& each : result.transformations)
    text +=
        fmt::format("  {:6} -> {:<6} {} ({})\n", each.before, each.after, each.description, each.where.str());
  for (const auto& [option, cycles] : result.opportunities)
    text += fmt::format("with {}, rules of algebra would save about {} more cycles\n", option, cycles);
  const bool foundNothing = result.chains.empty() && result.transformations.empty();
  if (foundNothing || !result.left.empty() || !result.rejected.empty()) text += "\n";
  if (foundNothing) text += "no chain of elementwise ops ends in a store\n";
  for (const Remark& remark : result.left)
    text += diagnostic(remark.where, "note", "left as it was: " + remark.message) + "\n";
  for (const std::string& why : result.rejected)
    text += fmt::format("a faster candidate was dropped: {}\n", headline(why));
  return text;
}

Json toJson(const Optimized& result) {
  const auto costOf = [](const std::optional<cost::Cost>& cost) {
    return cost ? cost::toJson(*cost) : Json();
  };
  const auto orNull = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
  Json json{{"verdict", result.verdict.name()},
            {"changed", result.changed},
            {"before", costOf(result.before)},
            {"after", costOf(result.after)},
            {"optimality", search::name(result.optimality)},
            {"optimality_class", orNull(optimalityClass(result))},
            {"stopped", search::name(result.stop)},
            {"lower_bound", result.lowerBound},
            {"lower_bound_class", orNull(result.lowerBound > 0 ? kBoundClass : "")},
            {"assumptions", result.verdict.assumptions},
            {"message", result.verdict.describe()},
            {"unchecked", orNull(result.unchecked)},
            {"lost_in_place", Json::array()},
            {"front", Json::array()},
            {"chains", Json::array()},
            {"transformations", Json::array()},
            {"opportunities", Json::array()},
            {"left", Json::array()},
            {"rejected", result.rejected}};
  for (const auto& [input, output] : result.lostInPlace)
    json["lost_in_place"].push_back(input + "=" + output);
  for (const FrontPoint& point : result.front) {
    json["front"].push_back({{"instructions", point.instructions},
                             {"cycles", point.cycles},
                             {"elements", point.elements},
                             {"loads", point.loads},
                             {"stores", point.stores},
                             {"summary", point.summary},
                             {"chain", point.chain},
                             {"chosen", point.chosen}});
  }
  for (const Chain& chain : result.chains) {
    json["chains"].push_back({{"location", toJson(chain.where)},
                              {"description", chain.description},
                              {"lowering", orNull(chain.lowering)},
                              {"searched", chain.searched},
                              {"steadier", chain.steadier ? toJson(*chain.steadier) : Json()}});
  }
  for (const opt::Transformation& each : result.transformations) {
    json["transformations"].push_back({{"capability", opt::name(each.capability)},
                                       {"location", toJson(each.where)},
                                       {"description", each.description},
                                       {"before", each.before},
                                       {"after", each.after}});
  }
  for (const auto& [option, cycles] : result.opportunities)
    json["opportunities"].push_back({{"option", option}, {"cycles_saved", cycles}});
  for (const Remark& remark : result.left)
    json["left"].push_back({{"location", toJson(remark.where)}, {"message", remark.message}});
  return json;
}

}  // namespace lanesmith::driver
