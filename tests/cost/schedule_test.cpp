#include "cost/schedule.h"

#include <random>

#include "cost/accuracy.h"
#include "cost/bound.h"
#include "cost/cost.h"
#include "harness/catch.h"

namespace lanesmith::cost {
namespace {

const Timing& timing() {
  static const Timing builtin = Timing::builtin();
  return builtin;
}
const Model& defaults() { return *timing().scenarios().front().model; }

/// Appends an instruction of the named entry, and returns its position.
uint32_t add(Scope& scope, std::string_view entry, const std::vector<uint32_t>& inputs = {}, Step step = {}) {
  const auto& patterns = defaults().patterns;
  step.entry = static_cast<uint16_t>(std::ranges::find(patterns, entry, &Pattern::name) - patterns.begin());
  const SubUnit unit = defaults().rates.at(step.entry).unit;
  step.registers = unit == SubUnit::Store || unit == SubUnit::Barrier || unit == SubUnit::Predicate ? 0 : 1;
  step.masks = unit == SubUnit::Predicate ? 1 : 0;
  step.firstInput = static_cast<uint32_t>(scope.inputs.size());
  step.inputCount = static_cast<uint8_t>(inputs.size());
  scope.inputs.insert(scope.inputs.end(), inputs.begin(), inputs.end());
  scope.steps.push_back(step);
  return static_cast<uint32_t>(scope.steps.size() - 1);
}

Scope repeated(std::string_view entry, int count, Step step = {}) {
  Scope scope;
  for (int i = 0; i < count; ++i) add(scope, entry, {}, step);
  return scope;
}

/// The cycles that 100 more independent instructions add.
int64_t perHundred(std::string_view entry, Step step = {}) {
  return schedule(defaults(), repeated(entry, 200, step)) - schedule(defaults(), repeated(entry, 100, step));
}

Scope randomScope(std::mt19937& random) {
  const auto rarely = [&] { return static_cast<uint8_t>(random() % 40 == 0 ? 1 : 0); };
  Scope scope;
  for (uint32_t count = 1 + random() % 150, i = 0; i < count; ++i) {
    std::vector<uint32_t> inputs;
    for (uint32_t left = i == 0 ? 0 : random() % 3; left > 0; --left) inputs.push_back(random() % i);
    const size_t entry = 1 + random() % (defaults().patterns.size() - 1);
    const SubUnit unit = defaults().rates[entry].unit;
    const bool barrier = unit == SubUnit::Barrier;
    const bool accesses = unit == SubUnit::Load || unit == SubUnit::Store;
    add(scope, defaults().patterns[entry].name, barrier ? std::vector<uint32_t>() : inputs,
        {.banks = static_cast<uint16_t>(0xff << (random() % 9)),
         .passes = static_cast<uint8_t>(accesses && random() % 8 == 0 ? random() % 4 : 1),
         .awaitsLoads = barrier && random() % 2 == 0,
         .awaitsStores = barrier,
         .before = {.repeats = rarely(),
                    .loops = rarely(),
                    .branches = rarely(),
                    .scalars = rarely(),
                    .exits = rarely() != 0}});
  }
  return scope;
}

TEST_CASE("a load, an add and a store take the published 53 cycles") {
  Scope scope;
  add(scope, "store", {add(scope, "add", {add(scope, "load")})});
  CHECK(schedule(defaults(), scope) == 53);
  CHECK(lowerBound(defaults(), scope).cycles == 53);
}

TEST_CASE("independent instructions run at their unit's rate") {
  CHECK(perHundred("load") == 50);
  CHECK(perHundred("load-pair") == 100);
  CHECK(perHundred("store") == 100);
  CHECK(perHundred("store-pk4-b32-mask") == 500);
  CHECK(perHundred("add") == 50);
  CHECK(perHundred("integer-add") == 100);
  CHECK(perHundred("convert") == 100);
  CHECK(perHundred("interleave") == 200);
  CHECK(perHundred("exp") == 200);
}

TEST_CASE("banks and loops slow the stream") {
  CHECK(perHundred("load", {.banks = 0xff}) == 100);
  CHECK(perHundred("store-blocks", {.passes = 8}) == 800);
  CHECK(perHundred("add", {.before = {.repeats = 1}}) == 100);
  CHECK(perHundred("add", {.before = {.loops = 1}}) == 100 * defaults().machine.laterLoop);
  CHECK(perHundred("add", {.before = {.branches = 1}}) == 100 * defaults().machine.softwareLoop);
  CHECK(perHundred("add", {.before = {.repeats = 1, .scalars = 3}}) == 400);
}

TEST_CASE("a store writes the banks that the loads leave free") {
  // Each load takes the other half of the banks than the last, and each store straddles both halves.
  const auto copy = [](int count, uint16_t storeBanks) {
    Scope scope;
    for (int i = 0; i < count; ++i) {
      add(scope, "load", {},
          {.banks = static_cast<uint16_t>(i % 2 == 0 ? 0xff : 0xff00), .before = {.repeats = 1}});
      add(scope, "store", {},
          {.banks = storeBanks != 0 ? storeBanks : static_cast<uint16_t>(i % 2 == 0 ? 0xff00 : 0xff)});
    }
    return schedule(defaults(), scope);
  };
  CHECK(copy(400, 0) - copy(200, 0) == 200);
  CHECK(copy(400, 0x0ff0) - copy(200, 0x0ff0) > 250);
}

TEST_CASE("the lower bound counts the in-flight limit") {
  // 14 multiplications of 8 cycles can be under way, though the pipes could start 16 in that time.
  const Scope scope = repeated("multiply", 1400);
  CHECK(lowerBound(defaults(), scope).cycles >= 800);
  CHECK(schedule(defaults(), scope) < 850);
}

TEST_CASE("reductions start in every cycle, and hold up the adder of their pipe") {
  CHECK(perHundred("reduce-extreme") == 100);
  const auto besideReductions = [](std::string_view entry) {
    Scope scope;
    for (int i = 0; i < 100; ++i) {
      for (const std::string_view each : {std::string_view("reduce-sum-half"), entry, entry, entry})
        add(scope, each);
    }
    return schedule(defaults(), scope);
  };
  CHECK(besideReductions("extreme") > besideReductions("select") + 50);
}

TEST_CASE("a loop is set up while the instructions before it are dispatched") {
  Scope early;
  Scope late;
  for (Scope* scope : {&early, &late}) {
    for (int i = 0; i < 100; ++i) {
      add(*scope, "load", {}, {.before = {.loops = 1}});
      add(*scope, "load", {}, {.before = {.exits = scope == &early}});
      for (int k = 0; k < 5; ++k) add(*scope, "add");
    }
  }
  CHECK(schedule(defaults(), late) - schedule(defaults(), early) == 99);
}

TEST_CASE("a queued scope does not pay for its entry") {
  Scope scope = repeated("load", 10);
  const int64_t alone = schedule(defaults(), scope);
  scope.queued = true;
  CHECK(schedule(defaults(), scope) == alone - defaults().machine.entry);
  CHECK(lowerBound(defaults(), scope).cycles <= schedule(defaults(), scope));
}

TEST_CASE("barriers pass one at a time, and the lower bound knows it") {
  Scope scope;
  add(scope, "store", {add(scope, "barrier", {}, {.awaitsStores = true})});
  const int64_t first = schedule(defaults(), scope);
  add(scope, "store", {add(scope, "barrier", {}, {.awaitsStores = true})});
  CHECK(schedule(defaults(), scope) == first + 12);
  CHECK(lowerBound(defaults(), scope).cycles == first + 12);
}

TEST_CASE("more live values than registers do not stall the scheduler for good") {
  Scope scope = repeated("load", 500);
  for (uint32_t load = 0; load < 500; ++load) add(scope, "store", {load});
  CHECK(schedule(defaults(), scope, Deadline::after(60)) > 750);
}

TEST_CASE("no schedule beats the lower bound") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Scope scope = randomScope(random);
    for (const Scenario& scenario : timing().scenarios()) {
      INFO("round " << round << " under " << scenario.name);
      REQUIRE(lowerBound(*scenario.model, scope).cycles <= schedule(*scenario.model, scope));
    }
  }
}

TEST_CASE("calibration recovers a parameter, and cannot predict a group from nothing") {
  Model model = defaults();
  model.fitted = {{"store.interval", 1, 5}, {"exp.interval", 1, 9}};
  Model truth = model;
  *truth.parameter("store.interval") = 4;
  *truth.parameter("exp.interval") = 8;
  std::vector<Point> points;
  for (const char* entry : {"store", "exp"}) {
    for (const int count : {20, 40, 60}) {
      const Scope scope = repeated(entry, count);
      points.push_back({"", entry, schedule(truth, scope), {{scope}}});
    }
  }
  const Calibration calibration = calibrate(model, points, {});
  CHECK(calibration.settings[0].after == 4);
  CHECK(calibration.settings[1].after == 8);
  CHECK(meanError(points, calibration.heldOutByFold) == 0);
  CHECK(meanError(points, calibration.heldOutByGroup) > 10);
}

}  // namespace
}  // namespace lanesmith::cost
