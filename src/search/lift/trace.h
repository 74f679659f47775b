// Follows the bytes that a store writes back to where they came from, through the specs of the ops between.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "search/lift/analysis.h"
#include "search/lift/elements.h"
#include "search/lift/lane_op.h"

namespace lanesmith::lift {

/// Why `op` is not part of a chain. No reason is given where there is nothing to tell the user.
struct Obstacle {
  const ir::Op* op = nullptr;
  std::string reason;
};

/// What a store writes.
struct Writes {
  int origin = 0;
  ir::Element element = ir::Element::U8;  ///< Of its pointer.
  std::map<int64_t, term::Term> bytes;    ///< By offset in the origin.
};

/// What the traces of one block share.
struct TraceContext {
  const Analysis& analysis;
  LaneOps& laneOps;
  /// Registers that are taken as they are, without looking at how they were made.
  std::set<ir::ValueId> given;
  Elements elements;
  std::map<int, Alignment> alignments;  ///< By origin: what follows from the strictest access to it.
  std::vector<Obstacle> obstacles;      ///< The ops whose results became inputs.
};

/// A value for the run-time count from which masks are made.
struct CountSample {
  Index count;
  int64_t value = 0;
};

/// One execution of the ops that feed some stores, with all the loops around them at any one trip.
class Tracer {
 public:
  /// Without a sample, a mask that depends on a run-time count is unknown.
  Tracer(TraceContext& context, std::optional<CountSample> sample)
      : context_(context),
        analysis_(context.analysis),
        elements_(context.elements),
        sample_(std::move(sample)) {}

  /// Throws `Obstacle`.
  [[nodiscard]] Writes trace(const ir::Op& store);

 private:
  const isa::Value& valueOf(ir::ValueId value);
  std::vector<isa::Value> resultsOf(const ir::Op& op);
  isa::Value input(ir::ValueId value, Origin::Kind kind);
  isa::Value asItStands(ir::ValueId reg);
  isa::Value sampled(ir::ValueId value);
  Evaluation run(const ir::Op& op, std::span<const isa::Value> operands);
  std::pair<int, Evaluation> access(const ir::Op& op);
  std::vector<isa::Value> compute(const ir::Op& op);
  void nameLanes(const ir::Op& op, const LaneOp& laneOp, std::span<const isa::Value> operands,
                 isa::Value& result);
  int operationOf(const ir::Op& op, const LaneOp& laneOp, bool predicated);

  TraceContext& context_;
  const Analysis& analysis_;
  Elements& elements_;
  std::optional<CountSample> sample_;
  const ir::Op* store_ = nullptr;
  std::unordered_map<ir::ValueId, isa::Value> values_;
  std::unordered_map<ir::ValueId, isa::Value> counts_;
};

}  // namespace lanesmith::lift
