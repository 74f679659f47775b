// `verify --passes`: each dump of a function in a compiler's log, against the one before it.
#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/verify_many.h"
#include "front/definitions.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

using front::FunctionText;
using Json = nlohmann::ordered_json;

/// What one pass did to one function.
struct Change {
  const FunctionText* dump = nullptr;
  /// The passes just before it whose dumps cannot be read. The outcome is that of them all together.
  std::vector<std::string> unread;
  PairOutcome outcome;

  /// The function was faulty before the pass ran.
  [[nodiscard]] bool inheritsFault() const {
    const auto* faulty = outcome.verdict ? std::get_if<prove::Faulty>(&outcome.verdict->outcome) : nullptr;
    return faulty != nullptr && faulty->side == prove::Side::Source;
  }
  [[nodiscard]] bool isGuilty() const { return outcome.exit() == Exit::Failed && !inheritsFault(); }
};

/// A function on its way through the log.
struct History {
  const FunctionText* latest = nullptr;
  std::optional<ir::Function> meaning;  ///< Of the latest dump that can be read.
  std::vector<std::string> unread;      ///< The passes that have changed it since.
  std::optional<Error> error;           ///< Why the first of those cannot be read.
  bool isRefuted = false;
  bool isCompared = false;
};

/// Nothing if the dump shows no change, is the first, or cannot be read.
std::optional<Change> follow(const Invocation& invocation, const isa::Isa& isa, const FunctionText& dump,
                             History& history, bool isLast) {
  const FunctionText* previous = std::exchange(history.latest, &dump);
  if (history.isRefuted || (previous != nullptr && previous->fingerprint == dump.fingerprint))
    return std::nullopt;
  ir::Function function;
  try {
    function = exec::Program(isa, dump.read()).function();
  } catch (const Error& error) {
    if (history.unread.empty()) history.error = error;
    history.unread.push_back(dump.pass);
    return std::nullopt;
  }
  std::vector<std::string> unread = std::exchange(history.unread, {});
  const std::optional<ir::Function> before = std::exchange(history.meaning, function);
  if (!before) return std::nullopt;
  Change change{&dump, std::move(unread), verifyOneOfMany(invocation, isa, *before, function, isLast)};
  history.isCompared = true;
  history.isRefuted = change.outcome.exit() == Exit::Failed;
  return change;
}

std::string suspects(const Change& change) {
  std::vector<std::string> passes = change.unread;
  passes.push_back(change.dump->pass);
  return enumerated(passes, "or");
}

std::string headline(const std::vector<Change>& changes, const Change& worst) {
  const std::string& name = worst.dump->name;
  if (worst.isGuilty()) return fmt::format("{} changes the meaning of {}", suspects(worst), name);
  if (worst.inheritsFault()) return fmt::format("{} already faults before {}", name, suspects(worst));
  if (worst.outcome.exit() != Exit::Done)
    return fmt::format("what {} does to {} is not decided", suspects(worst), name);
  return fmt::format("no pass that can be read changes a function's meaning ({} proved)",
                     counted(std::ssize(changes), "change"));
}

Json toJson(const Change& change) {
  Json json{{"function", change.dump->name},
            {"pass", change.dump->pass},
            {"unread_before", change.unread},
            {"location", change.dump->where.str()}};
  json.update(change.outcome.json());
  return json;
}

}  // namespace

Exit verifyPasses(const Invocation& invocation) {
  const NamedText log = readNamed(invocation.text("--passes"));
  std::vector<FunctionText> dumps = front::listDumps(log);
  if (const std::string only = readOptions(invocation).function; !only.empty()) {
    std::erase_if(dumps, [&](const FunctionText& dump) { return dump.name != only; });
    if (dumps.empty()) throw Error(Location::inFile(log.name), "the log has no function called " + only);
  }
  const isa::Isa isa = loadIsa(invocation);
  std::map<std::string, History> histories;
  std::vector<Change> changes;
  for (const FunctionText& dump : dumps) {
    if (std::optional<Change> change =
            follow(invocation, isa, dump, histories[dump.name], &dump == &dumps.back()))
      changes.push_back(std::move(*change));
  }

  Json unchecked = Json::array();
  std::vector<std::string> neverCompared;
  for (const auto& [name, history] : histories) {
    if (history.unread.empty() || !history.error) continue;
    if (changes.empty()) throw Error(*history.error);
    if (!history.isCompared) neverCompared.push_back(name);
    unchecked.push_back({{"function", name}, {"passes", history.unread}, {"reason", history.error->what()}});
  }
  if (dumps.size() == histories.size())
    throw Error(Location::inFile(log.name),
                "the log shows each function only once, so there is nothing to compare");

  Exit exit = Exit::Done;
  for (const Change& change : changes) exit = worstOf(exit, change.outcome.exit());
  auto worst = std::ranges::find_if(changes, &Change::isGuilty);
  if (worst == changes.end())
    worst = std::ranges::find(changes, exit, [](const Change& change) { return change.outcome.exit(); });
  std::string_view verdict = changes.empty() ? "equivalent" : worst->outcome.name();
  std::string summary = changes.empty() ? "no pass changes a function's text" : headline(changes, *worst);
  if (exit == Exit::Done && !neverCompared.empty()) {
    exit = Exit::Unknown;
    verdict = "unknown";
    summary = fmt::format("no change to {} can be read", enumerated(neverCompared, "or"));
  }
  if (invocation.json()) {
    const bool isGuilty = !changes.empty() && worst->isGuilty();
    Json answer{{"verdict", verdict},
                {"pass", isGuilty ? Json(worst->dump->pass) : Json()},
                {"function", isGuilty ? Json(worst->dump->name) : Json()},
                {"changes", Json::array()},
                {"unchecked", unchecked}};
    for (const Change& change : changes) answer["changes"].push_back(toJson(change));
    printJson(answer);
    return exit;
  }
  fmt::print("{}: {}\n", verdict, summary);
  AssumptionList assumptions;
  for (const Change& change : changes) {
    fmt::print("{}, after {}: {}\n", change.dump->name, suspects(change), change.outcome.describe());
    assumptions.add(change.outcome);
  }
  for (const Json& each : unchecked) {
    fmt::print("{} is not checked from {} on: {}\n", each["function"].get<std::string>(),
               each["passes"][0].get<std::string>(), each["reason"].get<std::string>());
  }
  assumptions.print();
  return exit;
}

}  // namespace lanesmith::cli
