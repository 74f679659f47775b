#include "rules/key.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lanesmith::rules {
namespace {

constexpr std::array<std::string_view, 6> kOperations{"cast",  "layout",  "load",
                                                      "store", "rewrite", "lanewise"};

ir::Type typeAt(const Home& home, ir::Element element, int lanes) {
  if (home.inMemory()) return ir::Type::pointer(element);
  return {.kind = ir::Type::Kind::LogicalVector, .element = element, .lanes = lanes, .layout = home.layout};
}

bool hasGaps(const Home& home) { return home.layout && home.layout->laneStride > 1; }

void addMode(std::vector<std::string>& modes, const std::string& mode) {
  if (!mode.empty()) modes.push_back(mode);
}

/// Joins each group to the first earlier one of its types that agrees on `same`, by extending `varying`.
std::vector<InstanceGroup> joinAlong(const std::vector<InstanceGroup>& groups,
                                     std::vector<std::string> InstanceGroup::* varying,
                                     std::vector<std::string> InstanceGroup::* same) {
  std::vector<InstanceGroup> joined;
  for (const InstanceGroup& group : groups) {
    const auto host = std::ranges::find_if(joined, [&](const InstanceGroup& other) {
      return other.from == group.from && other.to == group.to && other.*same == group.*same &&
             !(other.*varying).empty() && !(group.*varying).empty();
    });
    if (host == joined.end()) {
      joined.push_back(group);
    } else {
      std::ranges::copy(group.*varying, std::back_inserter((*host).*varying));
    }
  }
  return joined;
}

}  // namespace

std::string_view spelling(Operation operation) { return kOperations.at(static_cast<size_t>(operation)); }

std::optional<Operation> parseOperation(std::string_view text) {
  const auto* const found = std::ranges::find(kOperations, text);
  if (found == kOperations.end()) return std::nullopt;
  return static_cast<Operation>(found - kOperations.begin());
}

std::string spelling(const Home& home) {
  if (!home.layout) return "memory";
  const int factor = home.layout->factor;
  const int stride = home.layout->laneStride;
  if (factor == 1) return stride == 1 ? "c" : fmt::format("ls({})", stride);
  return stride == 1 ? fmt::format("d({})", factor) : fmt::format("d({},{})", factor, stride);
}

std::optional<Home> parseHome(std::string_view text) {
  if (text == "memory") return Home{};
  for (const int factor : {1, 2, 4}) {
    const auto kind = factor == 1 ? ir::Layout::Kind::Contiguous : ir::Layout::Kind::Deinterleaved;
    for (const int stride : {1, 2, 4}) {
      const Home home{ir::Layout{.kind = kind, .factor = factor, .laneStride = stride}};
      if (spelling(home) == text) return home;
    }
  }
  return std::nullopt;
}

std::string spelling(const Instance& instance) {
  std::vector<std::string> words{std::string(ir::spelling(instance.from))};
  if (instance.to != instance.from) words.push_back(fmt::format("to {}", ir::spelling(instance.to)));
  addMode(words, instance.rounding);
  addMode(words, instance.saturation);
  return fmt::format("{}", fmt::join(words, " "));
}

std::vector<InstanceGroup> grouped(const std::vector<Instance>& instances) {
  std::vector<InstanceGroup> groups;
  for (const Instance& instance : instances) {
    InstanceGroup& group = groups.emplace_back(InstanceGroup{instance.from, instance.to});
    addMode(group.roundings, instance.rounding);
    addMode(group.saturations, instance.saturation);
  }
  return joinAlong(joinAlong(groups, &InstanceGroup::saturations, &InstanceGroup::roundings),
                   &InstanceGroup::roundings, &InstanceGroup::saturations);
}

std::vector<Instance> expand(const InstanceGroup& group) {
  const std::vector<std::string> none{""};
  std::vector<Instance> instances;
  for (const std::string& rounding : group.roundings.empty() ? none : group.roundings) {
    for (const std::string& saturation : group.saturations.empty() ? none : group.saturations) {
      instances.push_back({group.from, group.to, rounding, saturation});
    }
  }
  return instances;
}

Key generalKey(Operation operation, std::vector<Instance> instances, std::vector<Output> parameters) {
  const int lanes = ir::kRegisterBytes / bytes(instances.front().from);
  return {operation, lanes, {ir::Layout{}}, {ir::Layout{}}, std::move(instances), std::move(parameters)};
}

std::string describeShape(const Key& key) {
  if (key.isGeneral()) {
    std::vector<std::string> parameters;
    for (const Output& parameter : key.parameters)
      parameters.push_back(parameter.name + ": " + parameter.type);
    return fmt::format("{} of ({})", spelling(key.operation), fmt::join(parameters, ", "));
  }
  return fmt::format("{} of {} lanes from {} to {}", spelling(key.operation), key.lanes, spelling(key.source),
                     spelling(key.result));
}

ir::Type sourceType(const Key& key, const Instance& instance) {
  return typeAt(key.source, instance.from, key.lanes);
}

ir::Type resultType(const Key& key, const Instance& instance) {
  return typeAt(key.result, instance.to, key.lanes);
}

std::optional<std::string> findContradiction(const Key& key) {
  if (key.isGeneral() && !key.hasMatch())
    return fmt::format("a {} has no parameters", spelling(key.operation));
  if (key.operation == Operation::LaneWise && !key.isGeneral()) return "a lanewise rule needs parameters";
  const bool rewrites = key.operation == Operation::Rewrite;
  const auto isPointer = [](const Output& parameter) { return parameter.type.starts_with("ptr<"); };
  if (rewrites && std::ranges::any_of(key.parameters, isPointer))
    return "a rewrite that accesses memory has a source and a result in place of parameters";
  const bool loads = key.operation == Operation::Load || (rewrites && key.source.inMemory());
  const bool stores = key.operation == Operation::Store || (rewrites && !key.isGeneral());
  const bool isCast = key.operation == Operation::Cast;
  const auto where = [](bool memory) { return memory ? "memory" : "a layout"; };
  if (!isCast && (key.source.inMemory() != loads || key.result.inMemory() != stores)) {
    return fmt::format("a {} goes from {} to {}", spelling(key.operation), where(loads), where(stores));
  }
  const Instance& first = key.instances.front();
  for (const Instance& instance : key.instances) {
    const bool converts = instance.from != instance.to;
    if (isCast && !converts) return "a cast needs two different types";
    if (!isCast && converts && key.operation != Operation::Rewrite) {
      return fmt::format("a {} cannot convert {}", spelling(key.operation), spelling(instance));
    }
    if (bytes(instance.from) != bytes(first.from) || bytes(instance.to) != bytes(first.to)) {
      return fmt::format("{} and {} differ in width", spelling(first), spelling(instance));
    }
  }
  return std::nullopt;
}

std::string_view spelling(Mask mask) { return mask == Mask::Full ? "full" : "prefix"; }
std::string_view spelling(Gaps gaps) { return gaps == Gaps::Zero ? "zero" : "arbitrary"; }

Relevance relevanceOf(const Key& key) {
  const bool loads = key.source.inMemory();
  const bool stores = key.result.inMemory();
  return {.mask = stores,
          .alignment = loads || stores,
          .overRead = loads,
          .disjoint = loads && stores,
          .gapsIn = hasGaps(key.source),
          .gapsOut = hasGaps(key.result)};
}

Conditions relevantPart(const Key& key, const Conditions& conditions) {
  const Relevance relevant = relevanceOf(key);
  Conditions part;
  if (relevant.mask) part.mask = conditions.mask;
  if (relevant.alignment) part.alignment = conditions.alignment;
  if (relevant.overRead) part.overRead = conditions.overRead;
  if (relevant.disjoint) part.disjoint = conditions.disjoint;
  if (relevant.gapsIn) part.gapsIn = conditions.gapsIn;
  if (relevant.gapsOut) part.gapsOut = conditions.gapsOut;
  return part;
}

bool serves(const Conditions& offered, const Conditions& wanted) {
  return offered.mask == wanted.mask && offered.alignment <= wanted.alignment &&
         offered.overRead <= wanted.overRead && (!offered.disjoint || wanted.disjoint) &&
         (offered.gapsIn == Gaps::Arbitrary || wanted.gapsIn == Gaps::Zero) &&
         (offered.gapsOut == Gaps::Zero || wanted.gapsOut == Gaps::Arbitrary);
}

std::string describe(const Key& key, const Conditions& conditions) {
  const Relevance relevant = relevanceOf(key);
  std::vector<std::string> words;
  if (relevant.mask) words.push_back(fmt::format("{} mask", spelling(conditions.mask)));
  if (relevant.alignment) words.push_back(fmt::format("{}-byte aligned", conditions.alignment));
  if (conditions.overRead > 0)
    words.push_back(fmt::format("reads {} bytes past the end", conditions.overRead));
  if (conditions.disjoint) words.emplace_back("disjoint");
  if (relevant.gapsIn) words.push_back(fmt::format("{} gaps in", spelling(conditions.gapsIn)));
  if (relevant.gapsOut) words.push_back(fmt::format("{} gaps out", spelling(conditions.gapsOut)));
  return words.empty() ? "none" : fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace lanesmith::rules
