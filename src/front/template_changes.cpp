#include "front/template_changes.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/pairing.h"

namespace lanesmith::front {
namespace {

std::map<std::string, Location> armsOf(std::span<const ir::Function> instances) {
  std::map<std::string, Location> arms;
  for (const ir::Function& instance : instances) {
    for (const ir::StaticArm& arm : instance.staticArms) arms.try_emplace(arm.words, arm.location);
  }
  return arms;
}

}  // namespace

TemplateChanges::TemplateChanges(std::span<const ir::Function> sources,
                                 std::span<const ir::Function> targets) {
  const auto byWords = [](const auto& a, const auto& b) { return a.first < b.first; };
  std::ranges::set_symmetric_difference(armsOf(sources), armsOf(targets),
                                        std::inserter(changed_, changed_.end()), byWords);
}

TemplateChanges::Arms TemplateChanges::takenBy(const ir::Function& source, const ir::Function& target) const {
  Arms taken;
  for (const ir::Function* instance : {&source, &target}) {
    for (const ir::StaticArm& arm : instance->staticArms) {
      if (arm.isTaken && changed_.contains(arm.words)) taken.insert(arm.words);
    }
  }
  return taken;
}

bool TemplateChanges::isNew(const ir::Function& source, const ir::Function& target) const {
  const auto isUnproved = [&](const ir::StaticArm& arm) {
    return arm.isTaken && !proved_.contains(arm.words);
  };
  return !compared_.contains(takenBy(source, target)) || std::ranges::any_of(source.staticArms, isUnproved) ||
         std::ranges::any_of(target.staticArms, isUnproved);
}

void TemplateChanges::noteCompared(const ir::Function& source, const ir::Function& target) {
  compared_.insert(takenBy(source, target));
  if (isUnchanged(source, target)) return;
  for (const ir::Function* instance : {&source, &target}) {
    for (const ir::StaticArm& arm : instance->staticArms) {
      if (arm.isTaken) proved_.insert(arm.words);
    }
  }
}

std::optional<std::string> TemplateChanges::doubt() const {
  for (const auto& arm : changed_) {
    if (std::ranges::none_of(compared_, [&](const Arms& taken) { return taken.contains(arm.first); })) {
      return fmt::format(
          "the code at {} has changed, and no instance that was compared compiles it. Give template "
          "arguments that do, as in --function 'NAME<half, 2>'",
          arm.second.str());
    }
  }
  return std::nullopt;
}

}  // namespace lanesmith::front
