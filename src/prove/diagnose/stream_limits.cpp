#include "prove/diagnose/stream_limits.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "ir/pressure.h"
#include "ir/views.h"

namespace lanesmith::prove {
namespace {

constexpr int kAlignRegisters = 4;

/// The align states that hold something of a load stream, and those of a store stream. A state that is only
/// declared, or that nothing reads, holds nothing.
class Streams {
 public:
  explicit Streams(const ir::Function& function) : function_(function) {
    walk(function.body, [&](const ir::Op& op) { note(op); });
    for (size_t known = 0; known != loads.size() + stores.size();) {
      known = loads.size() + stores.size();
      for (const auto& [from, to] : flows_) {
        for (std::set<ir::ValueId>* states : {&loads, &stores}) {
          if (states->contains(to) && !declared_.contains(from)) states->insert(from);
        }
      }
    }
  }

  std::set<ir::ValueId> loads;
  std::set<ir::ValueId> stores;

 private:
  void note(const ir::Op& op) {
    if (op.name == "pto.init_align") declared_.insert(op.results[0]);
    if (ir::isA(op.name, ir::Dialect::Scf) || ir::isVectorScope(op)) return link(op);
    for (const ir::ValueId operand : op.operands) {
      if (function_.typeOf(operand).is(ir::Type::Kind::Align) && !declared_.contains(operand))
        (op.name == "pto.vldus" ? loads : stores).insert(operand);
    }
  }

  /// Each list of values that crosses a border of the op's regions ends with the same carried ones.
  void link(const ir::Op& op) {
    for (const ir::Region& region : op.regions) {
      flow(op.operands, region.arguments);
      flow(op.operands, op.results);
      if (region.ops.empty() || !ir::isTerminator(region.ops.back())) continue;
      flow(region.ops.back().operands, op.results);
      for (const ir::Region& next : op.regions) flow(region.ops.back().operands, next.arguments);
    }
  }

  void flow(const std::vector<ir::ValueId>& from, const std::vector<ir::ValueId>& to) {
    for (size_t i = 1; i <= std::min(from.size(), to.size()); ++i)
      flows_.emplace_back(from[from.size() - i], to[to.size() - i]);
  }

  const ir::Function& function_;
  std::set<ir::ValueId> declared_;
  std::vector<std::pair<ir::ValueId, ir::ValueId>> flows_;
};

}  // namespace

std::vector<Finding> tooManyStreams(const ir::Function& function) {
  const Streams streams(function);
  std::vector<Finding> findings;
  for (const std::set<ir::ValueId>* states : {&streams.loads, &streams.stores}) {
    const ir::Pressure peak =
        peakPressure(function, [&](ir::ValueId value) { return states->contains(value); });
    if (peak.live <= kAlignRegisters) continue;
    findings.push_back(
        {Finding::Severity::Error, "too-many-streams", peak.at->location,
         fmt::format("{} unaligned {} streams are live here, and the vendor's compiler allows {}", peak.live,
                     states == &streams.loads ? "load" : "store", kAlignRegisters)});
  }
  return findings;
}

}  // namespace lanesmith::prove
