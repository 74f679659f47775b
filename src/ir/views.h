// The ops that shape a program, by name and by the roles of their operands. A view refers to its op, which
// must be well formed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ir/op_kind.h"
#include "ir/program.h"

namespace lanesmith::ir {

inline constexpr std::string_view kFor = "scf.for";
inline constexpr std::string_view kIf = "scf.if";
inline constexpr std::string_view kWhile = "scf.while";
inline constexpr std::string_view kYield = "scf.yield";
inline constexpr std::string_view kVectorScope = "pto.vecscope";

[[nodiscard]] inline bool isFor(const Op& op) { return op.name == kFor; }
[[nodiscard]] inline bool isIf(const Op& op) { return op.name == kIf; }
[[nodiscard]] inline bool isWhile(const Op& op) { return op.name == kWhile; }
[[nodiscard]] inline bool isYield(const Op& op) { return op.name == kYield; }
[[nodiscard]] inline bool isVectorScope(const Op& op) { return op.name == kVectorScope; }
[[nodiscard]] inline bool isTerminator(const Op& op) { return isA(op.name, OpKind::Terminator); }
/// Whether `op` has a spec: it has no regions and ends none.
[[nodiscard]] inline bool isInstruction(const Op& op) { return op.regions.empty() && !isTerminator(op); }

/// What the `scf.yield` of `region` gives; nothing if it has none.
[[nodiscard]] inline std::span<const ValueId> yieldedBy(const Region& region) {
  if (region.ops.empty() || !isYield(region.ops.back())) return {};
  return region.ops.back().operands;
}

/// The ops of `region` before its terminator.
[[nodiscard]] inline std::span<const Op> statementsOf(const Region& region) {
  const bool ends = !region.ops.empty() && isTerminator(region.ops.back());
  return std::span(region.ops).first(region.ops.size() - (ends ? 1 : 0));
}

/// An `scf.for`. It runs while `induction() < upper()`, compared with sign.
class ForOp {
 public:
  /// The operands that come before the carried values: the bounds and the step.
  static constexpr size_t kControls = 3;

  /// One value that goes from each trip to the next.
  struct Carried {
    ValueId initial;
    ValueId argument;  ///< In the body, at the start of a trip.
    ValueId next;      ///< In the body, at the end of a trip.
    ValueId result;    ///< After the loop.
  };

  explicit ForOp(const Op& op) : op_(&op) {}

  [[nodiscard]] const Op& op() const { return *op_; }
  [[nodiscard]] ValueId lower() const { return op_->operands[0]; }
  [[nodiscard]] ValueId upper() const { return op_->operands[1]; }
  [[nodiscard]] ValueId step() const { return op_->operands[2]; }
  [[nodiscard]] const Region& body() const { return op_->regions.front(); }
  [[nodiscard]] ValueId induction() const { return body().arguments.front(); }

  [[nodiscard]] std::span<const ValueId> initials() const {
    return std::span(op_->operands).subspan(kControls);
  }
  [[nodiscard]] std::span<const ValueId> arguments() const { return std::span(body().arguments).subspan(1); }
  [[nodiscard]] std::span<const ValueId> nexts() const { return yieldedBy(body()); }
  [[nodiscard]] std::vector<Carried> carried() const {
    std::vector<Carried> all;
    for (size_t i = 0; i < op_->results.size(); ++i)
      all.push_back({initials()[i], arguments()[i], nexts()[i], op_->results[i]});
    return all;
  }

 private:
  const Op* op_;
};

/// An `scf.if`.
class IfOp {
 public:
  explicit IfOp(const Op& op) : op_(&op) {}

  [[nodiscard]] ValueId condition() const { return op_->operands.front(); }
  [[nodiscard]] const Region& thenRegion() const { return op_->regions[0]; }
  /// It may be empty.
  [[nodiscard]] const Region& elseRegion() const { return op_->regions[1]; }

 private:
  const Op* op_;
};

}  // namespace lanesmith::ir
