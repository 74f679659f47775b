#include "isa/signature.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lanesmith::isa {
namespace {

// In the order of `ir::Type::Kind`.
constexpr auto kKinds = std::to_array<std::string_view>(
    {"scalar", "pointer", "register", "mask", "logical vector", "logical mask", "align state"});

bool fits(const Parameter& parameter, const ir::Type& type) {
  return type.is(parameter.kind) && (!parameter.space || *parameter.space == type.space);
}

bool distributeFrom(std::span<const Parameter> parameters, std::span<const ir::Type> types,
                    const std::vector<int64_t>* sizes, std::vector<size_t>& counts) {
  if (counts.size() == parameters.size()) return types.empty();
  const Parameter& parameter = parameters[counts.size()];
  const size_t least = parameter.count == Parameter::Count::One ? 1 : 0;
  size_t most = std::ranges::find_if_not(types, [&](const ir::Type& type) { return fits(parameter, type); }) -
                types.begin();
  if (parameter.count != Parameter::Count::Any) most = std::min<size_t>(most, 1);
  for (size_t count = most + 1; count-- > least;) {
    if (sizes != nullptr && (*sizes)[counts.size()] != static_cast<int64_t>(count)) continue;
    counts.push_back(count);
    if (distributeFrom(parameters, types.subspan(count), sizes, counts)) return true;
    counts.pop_back();
  }
  return false;
}

}  // namespace

std::optional<std::vector<size_t>> distribute(std::span<const Parameter> parameters,
                                              std::span<const ir::Type> types,
                                              const std::vector<int64_t>* sizes) {
  std::vector<size_t> counts;
  if (sizes != nullptr && sizes->size() != parameters.size()) return std::nullopt;
  if (!distributeFrom(parameters, types, sizes, counts)) return std::nullopt;
  return counts;
}

std::string describe(const Names& names, std::span<const Parameter> parameters) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : parameters) {
    const std::string_view count = parameter.count == Parameter::Count::Optional ? "optional "
                                   : parameter.count == Parameter::Count::Any    ? "any number of "
                                                                                 : "";
    const std::string_view space = !parameter.space                         ? ""
                                   : *parameter.space == ir::Space::Unified ? "UB "
                                                                            : "GM ";
    parts.push_back(fmt::format("{}: {}{}{}", names[parameter.name], count, space,
                                kKinds[static_cast<size_t>(parameter.kind)]));
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

}  // namespace lanesmith::isa
