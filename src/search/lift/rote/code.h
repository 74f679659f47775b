// Writes VPTO for logical vectors that sit in contiguous registers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/builder.h"
#include "search/lift/analysis.h"
#include "search/lift/lane_op.h"

namespace lanesmith::lift {

/// The op has no fixed lowering. What was written for it so far is to be dropped.
struct Unlowerable {};

using Values = std::vector<ir::ValueId>;

/// What stands for the analysed function's logical vectors, at one place in the function being written.
struct Replacements {
  std::map<ir::ValueId, ir::ValueId> renamed;
  std::map<ir::ValueId, Values> registers;

  [[nodiscard]] ir::ValueId nameOf(ir::ValueId value) const {
    const auto found = renamed.find(value);
    return found == renamed.end() ? value : found->second;
  }
};

/// It refers to all that it is made from. Logical vectors are named as in the analysed function.
class RoteCode {
 public:
  RoteCode(const Analysis& analysis, LaneOps& laneOps, ir::Builder& builder, Replacements& replacements)
      : analysis_(analysis), laneOps_(laneOps), builder_(builder), replacements_(replacements) {}

  [[nodiscard]] const Analysis& analysis() const { return analysis_; }
  [[nodiscard]] LaneOps& laneOps() const { return laneOps_; }
  [[nodiscard]] ir::Builder& builder() const { return builder_; }
  [[nodiscard]] ir::Type typeOf(ir::ValueId value) const { return builder_.function().typeOf(value); }

  /// The contiguous registers that hold a logical vector.
  [[nodiscard]] Values split(ir::ValueId logical);
  /// The same, with the lanes of every `parts` registers dealt out to them in turn, `run` at a time. They are
  /// all full.
  [[nodiscard]] Values splitDealt(ir::ValueId logical, int parts, int run);
  /// From here on, `logical` is the first `slots` lanes of each of `registers`, or all their lanes.
  void define(ir::ValueId logical, Values registers, std::optional<int> slots = {});

  /// As `ir::Builder::op`. Throws `Unlowerable` if the specs lack that form.
  Values op(std::string name, Values operands, const std::vector<ir::Type>& results,
            std::vector<ir::Attribute> attributes = {});
  /// An op whose result is typed as its first operand, under an all-true mask.
  [[nodiscard]] ir::ValueId apply(std::string name, Values operands,
                                  std::vector<ir::Attribute> attributes = {});
  [[nodiscard]] ir::ValueId retype(ir::ValueId reg, ir::Element element);
  /// The even and the odd lanes of each two of `registers`. One that is left over pairs with itself.
  [[nodiscard]] std::vector<Values> deinterleaved(const Values& registers);
  [[nodiscard]] ir::ValueId splat(ir::Element element, int64_t bits);
  /// A register of integers that count up from `first`, modulo a `period` that is a power of two, if given.
  [[nodiscard]] ir::ValueId ramp(int laneBytes, int64_t first, std::optional<int> period = {});

  [[nodiscard]] ir::ValueId fullMask(int laneBytes);
  /// Of the first `count` lanes.
  [[nodiscard]] ir::ValueId constantPrefix(int laneBytes, int count);
  /// The same, for an i32.
  [[nodiscard]] ir::ValueId prefix(int laneBytes, ir::ValueId count);
  /// How many of the `lanes` lanes from `first` lie below the signed `count`, as an integer of type
  /// `element`.
  [[nodiscard]] ir::ValueId lanesBelow(ir::ValueId count, int first, int lanes,
                                       ir::Element element = ir::Element::I32);

 private:
  [[nodiscard]] bool isWorthSharing(ir::ValueId logical) const;
  [[nodiscard]] ir::ValueId join(const Values& registers, const ir::Type& type, int slots);

  const Analysis& analysis_;
  LaneOps& laneOps_;
  ir::Builder& builder_;
  Replacements& replacements_;
};

/// Where `RoteCode::splitDealt` puts a lane, counting through its registers of `width` lanes.
[[nodiscard]] inline int dealtPlace(int lane, int width, int parts, int run) {
  const int within = lane % (parts * width);
  return lane - within + within / run % parts * width + within / run / parts * run + within % run;
}

/// Combines `values` in a tree of adjacent pairs, as a reduction does its lanes.
template <typename Combine>
[[nodiscard]] ir::ValueId pairwise(Values values, const Combine& combine) {
  for (size_t step = 1; step < values.size(); step *= 2) {
    for (size_t i = 0; i + step < values.size(); i += 2 * step)
      values[i] = combine(values[i], values[i + step]);
  }
  return values.front();
}

/// The types of the contiguous registers that hold a logical vector.
[[nodiscard]] std::vector<ir::Type> registersOf(const ir::Type& logical);

}  // namespace lanesmith::lift
