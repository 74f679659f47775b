// A verdict in words.
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "prove/verify.h"

namespace lanesmith::prove {
namespace {

std::string listUnder(std::string_view heading, const std::vector<std::string>& items) {
  return items.empty() ? "" : fmt::format("{}:\n  - {}\n", heading, fmt::join(items, "\n  - "));
}

}  // namespace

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
    return fmt::format("{}: for {}{}{}", name(), equivalent->domain,
                       equivalent->remarks.empty() ? "" : "; but ", fmt::join(equivalent->remarks, ", and "));
  return fmt::format("{}: {}", name(),
                     witness() != nullptr ? witness()->message : std::get<Unknown>(outcome).reason);
}

std::string Narrowing::describe() const {
  std::string text = listUnder("requires", required);
  if (!required.empty() && !example.empty()) text += fmt::format("  for example {}\n", example);
  return text + listUnder("excluded, since the source leaves memory there", excluded);
}

std::string Verdict::describeAssumptions() const {
  return narrowing.describe() + listUnder("assuming", assumptions);
}

}  // namespace lanesmith::prove
