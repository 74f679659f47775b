#include "prove/check/proof.h"

#include <fmt/format.h>

#include "exec/naming.h"

namespace lanesmith::prove {

void Reliance::add(const Reliance& other) {
  facts.insert(other.facts.begin(), other.facts.end());
  notes.insert(other.notes.begin(), other.notes.end());
  for (const auto& [buffer, size] : other.scratch) scratch[buffer] = std::max(scratch[buffer], size);
  written.insert(other.written.begin(), other.written.end());
  readFurther.insert(other.readFurther.begin(), other.readFurther.end());
}

void Ledger::add(const Proved& proved) {
  if (proved.values_.isDetached_ || proved.values_.question_ != question_) return;
  reliance_.add(proved.reliance_);
  for (auto branch = proved.values_.branch_; branch != nullptr; branch = branch->parent) {
    if (halves_.erase({branch->parent, branch->condition, !branch->holds}) > 0) continue;
    halves_.emplace(branch->parent, branch->condition, branch->holds);
    return;
  }
  isComplete_ = true;
}

std::string Ledger::objection() const {
  for (const isa::BufferId buffer : reliance_.readFurther) {
    if (!isComplete_ || !reliance_.written.contains(buffer)) continue;
    return fmt::format("a block of the target reads bytes of {} that another block may write",
                       exec::nameOf(question_->function(), buffer));
  }
  return "";
}

std::optional<Certificate> Ledger::certificate() const {
  return isComplete_ && objection().empty() ? std::optional(Certificate()) : std::nullopt;
}

}  // namespace lanesmith::prove
