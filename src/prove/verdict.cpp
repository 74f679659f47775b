// A verdict in words.
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "prove/verify.h"

namespace lanesmith::prove {

std::string_view Verdict::name() const {
  constexpr std::array<std::string_view, 4> kNames{"equivalent", "different", "fault", "unknown"};
  return kNames.at(outcome.index());
}

const Counterexample* Verdict::witness() const {
  if (const auto* different = std::get_if<Different>(&outcome)) return &different->witness;
  const auto* faulty = std::get_if<Faulty>(&outcome);
  return faulty != nullptr ? &faulty->witness : nullptr;
}

std::string Verdict::describe() const {
  if (const auto* equivalent = std::get_if<Equivalent>(&outcome))
    return fmt::format("{}: for {}", name(), equivalent->domain);
  return fmt::format("{}: {}", name(),
                     witness() != nullptr ? witness()->message : std::get<Unknown>(outcome).reason);
}

std::string Verdict::describeAssumptions() const {
  return assumptions.empty() ? "" : fmt::format("assuming:\n  - {}\n", fmt::join(assumptions, "\n  - "));
}

}  // namespace lanesmith::prove
