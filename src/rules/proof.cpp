#include "rules/proof.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "exec/run.h"
#include "ir/builder.h"
#include "prove/verify.h"
#include "rules/assumptions.h"
#include "rules/statement.h"

namespace lanesmith::rules {
namespace {

/// Bytes by which the two addresses lie past a 32-byte boundary.
struct Skew {
  int source = 0;
  int result = 0;
};

/// The prover takes pointer arguments to be 32-byte aligned, so a weaker alignment is one proof a remainder.
std::vector<Skew> skewsOf(const Rule& rule, const Instance& instance) {
  const auto stepOf = [&](const Home& home, ir::Element element) {
    return home.inMemory() ? std::max(rule.conditions.alignment, bytes(element)) : kBlockAlignment;
  };
  std::vector<Skew> skews;
  for (int source = 0; source < kBlockAlignment; source += stepOf(rule.key.source, instance.from)) {
    for (int result = 0; result < kBlockAlignment; result += stepOf(rule.key.result, instance.to)) {
      skews.push_back({source, result});
    }
  }
  return skews;
}

/// Makes `function` work on `argument` advanced by `byteCount`.
void advance(ir::Function& function, size_t argument, int byteCount) {
  if (byteCount == 0) return;
  const ir::ValueId pointer = function.body.arguments.at(argument);
  const ir::Type type = function.typeOf(pointer);
  ir::Region prologue;
  ir::Builder builder(function, prologue);
  const ir::ValueId advanced = builder.value(
      "pto.addptr", {pointer, builder.constant(ir::Element::Index, byteCount / bytes(type.element))}, type);
  ir::walk(function.body, [&](ir::Op& op) { std::ranges::replace(op.operands, pointer, advanced); });
  function.body.ops.insert(function.body.ops.begin(), prologue.ops.begin(), prologue.ops.end());
}

size_t lastArgument(const ir::Function& function) { return function.body.arguments.size() - 1; }

exec::Program bindSkewed(const Context& context, ir::Function function, Mask mask, Skew skew) {
  advance(function, 0, skew.source);
  advance(function, lastArgument(function) - (mask == Mask::Prefix ? 1 : 0), skew.result);
  return {context.isa, std::move(function)};
}

Proof provePair(const Context& context, const Rule& rule, const Instance& instance,
                const ir::Function& source, const ir::Function& target, int overRead) {
  prove::Options options{.overRead = overRead,
                         .gapsIn = rule.conditions.gapsIn,
                         .gapsOut = rule.conditions.gapsOut,
                         .deadline = context.deadline};
  const Mask mask = rule.conditions.mask;
  if (mask == Mask::Prefix)
    options.arguments[static_cast<int>(lastArgument(source))].range = {0, rule.key.lanes};
  Proof proof;
  for (const Skew skew : skewsOf(rule, instance)) {
    const prove::Verdict verdict = prove::verify(bindSkewed(context, source, mask, skew),
                                                 bindSkewed(context, target, mask, skew), options);
    if (!verdict.proved()) {
      context.deadline.check();
      const bool unknown = std::holds_alternative<prove::Unknown>(verdict.outcome);
      return {unknown ? Proof::Status::Unknown : Proof::Status::Fails, verdict.describe()};
    }
    for (const std::string& line : verdict.assumptions) addAssumptions(proof.assumptions, {withId(line)});
  }
  return proof;
}

Proof proveWellFormed(const Context& context, const Rule& rule, const Instance& instance) {
  if (rule.key.operation == Operation::LaneWise) {
    const auto [logical, physical] = instantiateLaneWise(rule.match, rule.recipe, rule.key, instance);
    return provePair(context, rule, instance, logical, physical, 0);
  }
  const Mask mask = rule.conditions.mask;
  const ir::Function recipe = instantiate(rule.recipe, rule.key, mask, instance);
  if (rule.key.isGeneral())
    return provePair(context, rule, instance, instantiate(rule.match, rule.key, mask, instance), recipe, 0);
  const ir::Function key = stateKey(context.isa, rule.key, mask, instance);
  if (rule.key.operation != Operation::Rewrite) {
    return provePair(context, rule, instance, key, recipe, rule.conditions.overRead);
  }
  const ir::Function match = instantiate(rule.match, rule.key, mask, instance);
  // The match is what the compiler already emits, so it may read what it likes.
  Proof meaning = provePair(context, rule, instance, key, match, ir::kDefaultOverRead);
  if (!meaning.holds()) {
    meaning.reason = "the match does not do what the key says: " + meaning.reason;
    return meaning;
  }
  // What the match alone assumes is no assumption of the rewrite.
  return provePair(context, rule, instance, match, recipe, rule.conditions.overRead);
}

class ReachObserver final : public exec::Observer {
 public:
  void executed(const ir::Op& /*op*/, std::span<const isa::Value* const> /*operands*/,
                std::span<const isa::Value> /*results*/, std::span<const exec::Access> accesses) override {
    for (const exec::Access& access : accesses) {
      if (!access.isStore && access.buffer == 0) reach_ = std::max(reach_, access.offset + access.length);
    }
  }
  [[nodiscard]] int64_t reach() const { return reach_; }

 private:
  int64_t reach_ = 0;
};

/// The end of the last byte that `recipe` reads through `src`, at the worst alignment that the rule allows.
int64_t reachOf(const Context& context, const Rule& rule, const Recipe& recipe, const Instance& instance) {
  const ir::Function function = instantiate(recipe, rule.key, rule.conditions.mask, instance);
  const std::vector<exec::Datum> arguments(function.body.arguments.size(),
                                           {.scalar = static_cast<uint64_t>(rule.key.lanes)});
  int64_t reach = 0;
  for (const Skew skew : skewsOf(rule, instance)) {
    ReachObserver observer;
    std::ignore = exec::run(bindSkewed(context, function, rule.conditions.mask, skew), arguments,
                            {.skipData = true, .observer = &observer});
    reach = std::max(reach, observer.reach() - skew.source);
  }
  return reach;
}

int measureOverRead(const Context& context, const Rule& rule, const Instance& instance) {
  const int64_t needed = rule.key.operation == Operation::Rewrite
                             ? reachOf(context, rule, rule.match, instance)
                             : int64_t{rule.key.lanes} * bytes(instance.from);
  return static_cast<int>(std::max<int64_t>(0, reachOf(context, rule, rule.recipe, instance) - needed));
}

}  // namespace

Proof proveInstance(const Context& context, const Rule& rule, const Instance& instance) {
  context.deadline.check();
  if (relevanceOf(rule.key).disjoint && !rule.conditions.disjoint) {
    return {Proof::Status::Fails,
            "the proof needs source and result to be disjoint, and the conditions do not say so"};
  }
  try {
    return proveWellFormed(context, rule, instance);
  } catch (const Error& error) {
    const int line = error.where().line;
    return {Proof::Status::Fails,
            line > 0 ? fmt::format("line {}: {}", line, error.message()) : error.message()};
  }
}

Conditions tighten(const Context& context, const Rule& rule, const Instance& instance) {
  const Relevance relevant = relevanceOf(rule.key);
  Rule trial = rule;
  Conditions& best = trial.conditions = relevantPart(rule.key, rule.conditions);
  const auto attempt = [&]<typename T>(T Conditions::* member, T value) {
    const T before = std::exchange(best.*member, value);
    if (before == value || proveInstance(context, trial, instance).holds()) return true;
    best.*member = before;
    return false;
  };
  if (relevant.gapsIn) attempt(&Conditions::gapsIn, Gaps::Arbitrary);
  if (relevant.gapsOut) attempt(&Conditions::gapsOut, Gaps::Zero);
  best.alignment = std::min(best.alignment, kBlockAlignment);
  while (best.alignment > 1 && attempt(&Conditions::alignment, best.alignment / 2)) {
  }
  if (relevant.overRead) best.overRead = measureOverRead(context, trial, instance);
  return best;
}

void addAssumptions(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& assumption : more) {
    const auto place = std::ranges::lower_bound(all, assumption);
    if (place == all.end() || *place != assumption) all.insert(place, assumption);
  }
}

}  // namespace lanesmith::rules
