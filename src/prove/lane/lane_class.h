// A pair of terms up to the names of its inputs. The lanes of a kernel fall into a few such classes.
#pragma once

#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "term/pool.h"

namespace lanesmith::prove {

class LaneClass {
 public:
  enum class Depth : uint8_t {
    Shared,  ///< What the two terms share is an input too. If they are equal so, they are equal.
    Inputs,  ///< Down to the variables.
  };
  /// One byte of a node.
  using Input = std::pair<const term::Node*, int>;

  /// Nothing, if the class would have more than `mostSteps` operations. `inputs` receives what was renamed.
  [[nodiscard]] static std::optional<LaneClass> of(term::Term a, term::Term b, Depth depth, size_t mostSteps,
                                                   std::vector<Input>& inputs);

  [[nodiscard]] size_t inputCount() const { return std::reduce(groups_.begin(), groups_.end(), size_t{0}); }
  /// How many inputs in a row are read as one number, low byte first.
  [[nodiscard]] std::span<const uint8_t> groups() const { return groups_; }
  [[nodiscard]] size_t size() const { return steps_.size(); }
  /// The two terms, over these bytes.
  [[nodiscard]] std::pair<term::Term, term::Term> build(term::Pool& pool,
                                                        std::span<const term::Term> inputs) const;

  auto operator<=>(const LaneClass&) const = default;

 private:
  class Encoder;

  /// A constant if `step` is negative, and otherwise a slice of that step.
  struct Operand {
    int32_t step = -1;
    uint8_t low = 0;
    uint8_t width = 0;
    uint64_t value = 0;
    auto operator<=>(const Operand&) const = default;
  };
  struct Step {
    term::Kind kind = term::Kind::Variable;
    uint8_t width = 0;
    uint32_t operandCount = 0;
    const term::Function* function = nullptr;
    auto operator<=>(const Step&) const = default;
  };

  std::vector<Step> steps_;
  std::vector<Operand> operands_;  ///< Those of each step in turn, then the two terms.
  std::vector<uint8_t> groups_;
};

}  // namespace lanesmith::prove
