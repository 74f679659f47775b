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
  Scope scope;
  for (uint32_t count = 1 + random() % 150, i = 0; i < count; ++i) {
    std::vector<uint32_t> inputs;
    for (uint32_t left = i == 0 ? 0 : random() % 3; left > 0; --left) inputs.push_back(random() % i);
    const size_t entry = 1 + random() % (defaults().patterns.size() - 1);
    const bool barrier = defaults().rates[entry].unit == SubUnit::Barrier;
    add(scope, defaults().patterns[entry].name, barrier ? std::vector<uint32_t>() : inputs,
        {.banks = static_cast<uint16_t>(0xff << (random() % 9)),
         .passes = static_cast<uint8_t>(1 + random() % 8 / 7),
         .mark = static_cast<Step::Mark>(random() % 8 == 0 ? random() % 3 : 0),
         .awaitsStores = barrier});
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
  CHECK(perHundred("convert") == 100);
  CHECK(perHundred("interleave") == 200);
  CHECK(perHundred("exp") == 200);
}

TEST_CASE("banks and loops slow the stream") {
  CHECK(perHundred("load", {.banks = 0xff}) == 100);
  CHECK(perHundred("store-blocks", {.passes = 8}) == 800);
  CHECK(perHundred("add", {.mark = Step::Mark::Iteration}) == 100);
  CHECK(perHundred("add", {.mark = Step::Mark::Loop}) == 100 * defaults().machine.laterLoop);
}

TEST_CASE("a barrier delays a store only behind an earlier one") {
  Scope scope;
  add(scope, "store", {add(scope, "barrier", {}, {.awaitsStores = true})});
  const int64_t first = schedule(defaults(), scope);
  CHECK(first == schedule(defaults(), repeated("store", 1)));
  add(scope, "store", {add(scope, "barrier", {}, {.awaitsStores = true})});
  CHECK(schedule(defaults(), scope) == first + 12);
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
