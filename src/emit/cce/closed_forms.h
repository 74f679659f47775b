// Takes the scalar code out of the vector scopes. The printer writes each integer and address where it is
// used, from its closed form.
#pragma once

#include <map>
#include <set>

#include "analysis/evolution.h"

namespace lanesmith::emit::cce {

class ClosedForms {
 public:
  ClosedForms(const isa::Isa& isa, const ir::Function& function);
  ClosedForms(const ClosedForms&) = delete;
  ClosedForms& operator=(const ClosedForms&) = delete;

  /// With only ops that have an intrinsic. No op defines the values that have a closed form. The operands of
  /// a vector scope are the values from outside it that those forms need.
  [[nodiscard]] const ir::Function& function() const { return function_; }
  /// Null for a value that its op must compute. A load or a store has its whole address as its pointer.
  [[nodiscard]] const analysis::Index* of(ir::ValueId value) const;
  /// Null unless the loop with this induction variable can count a `uint16_t` up from 0.
  [[nodiscard]] const analysis::Index* tripsOf(ir::ValueId induction) const;
  [[nodiscard]] const analysis::Evolution& evolution() const { return evolution_; }

 private:
  using Index = analysis::Index;

  void visit(const ir::Region& original, ir::Region& region);
  void detach(const ir::Op& original, ir::Op& op);
  void detachLoop(const ir::Op& original, ir::Op& op);
  void joinAddress(const ir::Op& original, ir::Op& op, const analysis::OpInfo& info);
  [[nodiscard]] bool isClosed(const Index& index) const;
  [[nodiscard]] bool mayClose(ir::ValueId value) const;
  void need(const Index& index);
  ir::ValueId placeholder(const Index& index, ir::Type type);

  const ir::Function original_;
  analysis::OpTable ops_;
  analysis::Evolution evolution_;
  ir::Function function_;
  std::map<ir::ValueId, Index> forms_;
  std::map<ir::ValueId, Index> trips_;

  // Of the scope that is being visited.
  ir::Op* scope_ = nullptr;
  std::set<ir::ValueId> inside_;
  std::set<ir::ValueId> running_;         ///< Counts and pointers that instructions and loops pass on.
  std::map<Index, ir::ValueId> cursors_;  ///< The pointers among those, in the current region.
};

}  // namespace lanesmith::emit::cce
