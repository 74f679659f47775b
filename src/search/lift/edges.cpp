#include "search/lift/edges.h"

#include <algorithm>

#include "ir/views.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Type;
using ir::ValueId;

class EdgeLowering {
 public:
  EdgeLowering(const Analysis& analysis, LaneOps& laneOps, const std::set<const ir::Op*>& ops, Nans nans)
      : analysis_(analysis), laneOps_(laneOps), ops_(ops), nans_(nans), function_(analysis.function()) {}

  std::optional<ir::Function> lower() && {
    function_.body = lower(analysis_.function().body, {}, false);
    return changed_ ? std::optional(std::move(function_)) : std::nullopt;
  }

 private:
  /// With `physical`, the region takes and gives registers in place of logical vectors.
  ir::Region lower(const ir::Region& from, Replacements replacements, bool physical) {
    ir::Region region;
    ir::Builder builder(function_, region, from.ops.empty() ? Location{} : from.ops.front().location);
    RoteCode code(analysis_, laneOps_, builder, replacements);
    region.arguments = physical ? receive(code, from.arguments) : from.arguments;
    for (const ir::Op& original : from.ops) {
      builder.locate(original.location);
      // An op that gives a mask as well is still what stands for that mask.
      if (ops_.contains(&original) && lowerByRote(builder, replacements, original) &&
          original.results.empty())
        continue;

      ir::Op op = withoutRegions(original);
      const bool forwards =
          (ir::isFor(op) || ir::isIf(op)) &&
          std::ranges::any_of(op.results, [&](ValueId result) { return isLogicalVector(result); });
      if (forwards || (physical && ir::isYield(op))) op.operands = send(code, op.operands);
      for (ValueId& operand : op.operands) operand = replacements.nameOf(operand);
      for (const ir::Region& nested : original.regions)
        op.regions.push_back(lower(nested, replacements, forwards));
      const size_t position = region.ops.size();
      region.ops.push_back(std::move(op));
      if (!forwards) continue;
      Values results = receive(code, original.results);
      region.ops[position].results = std::move(results);
      changed_ = true;
    }
    return region;
  }

  bool lowerByRote(ir::Builder& builder, Replacements& replacements, const ir::Op& op) {
    const size_t written = builder.region().ops.size();
    Replacements after = replacements;
    RoteCode code(analysis_, laneOps_, builder, after);
    try {
      if (isReduction(op)) {
        lowerReduction(code, op, nans_);
      } else if (op.name == kUnpack) {
        for (size_t i = 0; const ValueId mask : unpackMask(code, op.operands[0]))
          after.renamed[op.results[i++]] = mask;
      } else if (isPlainAccess(analysis_, op) || isMaskedLoad(op) || isIndexedAccess(op)) {
        lowerAccess(code, op);
      } else if (!op.results.empty() && isLogicalVector(op.results.front()) &&
                 !analysis_.instruction(op)->traits().loads) {
        lowerComputation(code, op);
      } else {
        return false;
      }
    } catch (const Unlowerable&) {
      builder.region().ops.resize(written);
      return false;
    }
    replacements = std::move(after);
    return changed_ = true;
  }

  [[nodiscard]] bool isLogicalVector(ValueId value) const {
    return function_.typeOf(value).is(Type::Kind::LogicalVector);
  }

  /// `values`, with registers in place of each logical vector.
  Values send(RoteCode& code, const Values& values) const {
    Values sent;
    for (const ValueId value : values) {
      const Values parts = isLogicalVector(value) ? code.split(value) : Values{value};
      sent.insert(sent.end(), parts.begin(), parts.end());
    }
    return sent;
  }

  /// The same for values yet to be defined, which it then joins again.
  Values receive(RoteCode& code, const Values& values) {
    Values received;
    for (const ValueId value : values) {
      Values parts{value};
      if (isLogicalVector(value)) {
        parts.clear();
        for (const Type& part : registersOf(code.typeOf(value))) parts.push_back(function_.addValue(part));
        code.define(value, parts);
      }
      received.insert(received.end(), parts.begin(), parts.end());
    }
    return received;
  }

  const Analysis& analysis_;
  LaneOps& laneOps_;
  const std::set<const ir::Op*>& ops_;
  Nans nans_;
  ir::Function function_;
  bool changed_ = false;
};

}  // namespace

std::optional<ir::Function> lowerEdges(const Analysis& analysis, LaneOps& laneOps,
                                       const std::set<const ir::Op*>& ops, Nans nans) {
  return EdgeLowering(analysis, laneOps, ops, nans).lower();
}

}  // namespace lanesmith::lift
