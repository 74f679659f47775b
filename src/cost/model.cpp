#include "cost/model.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/op_kind.h"

namespace lanesmith::cost {
namespace {

using Kind = ir::Type::Kind;

constexpr int kLargestPass = 16;

std::optional<ir::ValueId> firstOf(const ir::Function& function, std::span<const ir::ValueId> values,
                                   Kind kind) {
  const auto found =
      std::ranges::find_if(values, [&](ir::ValueId id) { return function.typeOf(id).is(kind); });
  return found == values.end() ? std::nullopt : std::optional(*found);
}

bool touchesRegisters(const ir::Function& function, const ir::Op& op) {
  return std::ranges::any_of(std::array{Kind::Register, Kind::Mask, Kind::Align}, [&](Kind kind) {
    return firstOf(function, op.operands, kind) || firstOf(function, op.results, kind);
  });
}

bool allows(const std::vector<std::string>& list, std::string_view word) {
  return list.empty() || std::ranges::find(list, word) != list.end();
}

bool allowsElement(const std::vector<std::string>& list, const ir::Function& function,
                   std::span<const ir::ValueId> values) {
  const auto vector = firstOf(function, values, Kind::Register);
  if (!vector) return list.empty();
  const ir::Element element = function.typeOf(*vector).element;
  return allows(list, ir::spelling(element)) || allows(list, "any") ||
         (ir::isInteger(element) && allows(list, "integer"));
}

template <typename Owner>
int* fieldOf(Owner& owner, std::span<const Field<Owner>> fields, std::string_view key) {
  const auto found = std::ranges::find(fields, key, &Field<Owner>::key);
  return found == fields.end() ? nullptr : &(owner.*found->member);
}

}  // namespace

std::span<const Field<Machine>> machineFields() {
  static constexpr auto kFields = std::to_array<Field<Machine>>({
      {"entry", &Machine::entry},
      {"exit", &Machine::exit},
      {"first_loop", &Machine::firstLoop},
      {"later_loop", &Machine::laterLoop},
      {"dispatch_width", &Machine::dispatchWidth, 1},
      {"dispatch_to_start", &Machine::dispatchToStart},
      {"compute_window", &Machine::computeWindow, 1},
      {"memory_window", &Machine::memoryWindow, 1},
      {"physical_registers", &Machine::physicalRegisters, 1},
      {"register_release", &Machine::registerRelease, 1},
      {"in_flight", &Machine::inFlight, 1},
      {"load_to_compute", &Machine::loadToCompute, 1},
      {"load_to_store", &Machine::loadToStore, 1},
      {"bypass", &Machine::bypass},
      {"slow_bypass", &Machine::slowBypass},
      {"store_bypass", &Machine::storeBypass},
      {"shared_queue", &Machine::sharedQueue, 0, 1},
      {"loads_first", &Machine::loadsFirst, 0, 1},
      {"bank_conflicts", &Machine::bankConflicts, 0, 1},
      {"nested_loop", &Machine::nestedLoop, 0, kLargestParameter, true},
      {"early_setup", &Machine::earlySetup, 0, 1, true},
      {"queued_scopes", &Machine::queuedScopes, 0, 1, true},
      {"software_loop", &Machine::softwareLoop, 1, kLargestParameter, true},
      {"scalar_op", &Machine::scalarOp, 0, kLargestParameter, true},
      {"scalar_divide", &Machine::scalarDivide, 0, kLargestParameter, true},
      {"split_results", &Machine::splitResults, 0, 1, true},
      {"physical_masks", &Machine::physicalMasks, 1, kLargestParameter, true},
      {"release_on_completion", &Machine::releaseOnCompletion, 0, 1, true},
      {"pipe_queue", &Machine::pipeQueue, 1, kLongestQueue, true},
      {"shared_shuffles", &Machine::sharedShuffles, 0, 1, true},
      {"special_in_flight", &Machine::specialInFlight, 0, 1, true},
      {"special_switch", &Machine::specialSwitch, 0, kLargestParameter, true},
      {"store_delay", &Machine::storeDelay, 0, kLargestParameter, true},
      {"write_buffer", &Machine::writeBuffer, 1, kLargestParameter, true},
  });
  return kFields;
}

std::span<const Field<Rate>> rateFields() {
  static constexpr auto kFields = std::to_array<Field<Rate>>({
      {"latency", &Rate::latency},
      {"interval", &Rate::interval, 1},
      {"slots", &Rate::slots, 1, kMemorySlots},
      {"pass_cycles", &Rate::passCycles, 1, kLargestPass},
      {"random_passes", &Rate::randomPasses, 1, UINT8_MAX},
      {"in_flight", &Rate::inFlight, 0, 1},
      {"adder", &Rate::adder, 0, 1},
      {"holds_adder", &Rate::holdsAdder},
  });
  return kFields;
}

std::optional<ir::ValueId> maskOperand(const ir::Function& function, const ir::Op& op) {
  return firstOf(function, op.operands, Kind::Mask);
}

int* Model::parameter(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const std::string_view owner = name.substr(0, dot);
  const std::string_view key = name.substr(dot + 1);
  if (owner == "machine") return fieldOf(machine, machineFields(), key);
  const auto entry = std::ranges::find(patterns, owner, &Pattern::name);
  return entry == patterns.end() ? nullptr : fieldOf(rates[entry - patterns.begin()], rateFields(), key);
}

std::optional<size_t> Model::classify(const ir::Function& function, const ir::Op& op, int maskBytes) const {
  if (!ir::isA(op.name, ir::Dialect::Vpto) || !op.regions.empty()) return std::nullopt;
  const std::string_view name = ir::mnemonicOf(op.name);
  const std::string mask = fmt::format("b{}", 8 * maskBytes);
  for (size_t entry = 0; entry < patterns.size(); ++entry) {
    const Pattern& pattern = patterns[entry];
    const bool named = pattern.ops.empty() ? touchesRegisters(function, op) : allows(pattern.ops, name);
    if (named && allows(pattern.dists, op.text("dist")) && allows(pattern.masks, mask) &&
        (pattern.kinds.empty() || allows(pattern.kinds, op.text("kind"))) &&
        allowsElement(pattern.from, function, op.operands) &&
        allowsElement(pattern.to, function, op.results)) {
      return rates[entry].unit == SubUnit::None ? std::nullopt : std::optional(entry);
    }
  }
  return std::nullopt;
}

Use Model::use(const Rate& rate) const {
  Use ticks{};
  const auto on = [&ticks](Unit unit) -> int64_t& { return ticks[static_cast<size_t>(unit)]; };
  // A unit that exists twice does one tick of work for each cycle that one copy is held.
  const int whole = kTicksPerCycle * rate.interval;
  switch (rate.unit) {
    case SubUnit::None:
    case SubUnit::Barrier: break;
    case SubUnit::Load:
      on(Unit::Load) = rate.interval > 1 ? whole : rate.slots;
      on(Unit::Memory) = rate.slots;
      break;
    case SubUnit::Store:
      on(Unit::Store) = whole;
      on(Unit::Memory) = rate.slots;
      break;
    case SubUnit::CrossLane: on(Unit::CrossLane) = whole; [[fallthrough]];
    case SubUnit::Arithmetic:
    case SubUnit::Convert:
      on(Unit::Compute) = machine.sharedQueue != 0 && machine.sharesQueue(rate.unit) ? rate.interval : 1;
      break;
    case SubUnit::Special: on(Unit::Special) = rate.interval; break;
    case SubUnit::Predicate: on(Unit::Predicate) = rate.interval; break;
  }
  return ticks;
}

}  // namespace lanesmith::cost
