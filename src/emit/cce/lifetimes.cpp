#include "emit/cce/lifetimes.h"

#include <algorithm>
#include <numeric>

#include "ir/views.h"

namespace lanesmith::emit::cce {

Lifetimes::Lifetimes(const ir::Function& function)
    : starts_(function.values.size()), ends_(function.values.size()), origins_(function.values.size()) {
  std::iota(origins_.begin(), origins_.end(), 0);
  visit(function.body);
}

/// Even a value that nothing reads outlasts its op, so that two results never share a variable.
void Lifetimes::define(const std::vector<ir::ValueId>& values) {
  ++clock_;
  for (const ir::ValueId value : values) starts_[value] = ends_[value] = clock_;
}

void Lifetimes::use(ir::ValueId value) {
  value = originOf(value);
  ends_[value] = clock_;
  const auto around =
      std::ranges::find_if(loops_, [&](const Loop& loop) { return loop.start > starts_[value]; });
  if (around != loops_.end()) around->read.push_back(value);
}

void Lifetimes::visit(const ir::Region& region) {
  define(region.arguments);
  for (const ir::Op& op : region.ops) {
    times_[&op] = ++clock_;
    if (op.isBitcast()) {
      origins_[op.results[0]] = originOf(op.operands[0]);
      continue;
    }
    for (const ir::ValueId operand : op.operands) use(operand);
    const bool repeats = ir::isFor(op) || ir::isWhile(op);
    if (repeats) loops_.push_back({clock_});
    for (const ir::Region& nested : op.regions) visit(nested);
    define(op.results);
    if (!repeats) continue;
    for (const ir::ValueId value : loops_.back().read) ends_[value] = clock_;
    loops_.pop_back();
  }
}

}  // namespace lanesmith::emit::cce
