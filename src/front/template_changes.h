// What two versions of a template change in code that only some of its instances compile.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "ir/program.h"

namespace lanesmith::front {

/// Keeps track of the arms of `if constexpr` that only one version has.
class TemplateChanges {
 public:
  /// Takes the instances of each version.
  TemplateChanges(std::span<const ir::Function> sources, std::span<const ir::Function> targets);

  /// Whether the pair takes an arm that no pair which was compared takes, or another set of changed arms.
  [[nodiscard]] bool isNew(const ir::Function& source, const ir::Function& target) const;
  void noteCompared(const ir::Function& source, const ir::Function& target);
  /// Why the comparisons say nothing of some change. Nothing, if they have taken each changed arm.
  [[nodiscard]] std::optional<std::string> doubt() const;

 private:
  using Arms = std::set<std::string>;
  [[nodiscard]] Arms takenBy(const ir::Function& source, const ir::Function& target) const;

  std::map<std::string, Location> changed_;
  std::set<Arms> compared_{Arms{}};
  Arms proved_;  ///< All that are taken by the pairs which were compared and are not the same code.
};

}  // namespace lanesmith::front
