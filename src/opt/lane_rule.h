// Rules of algebra on one lane, read from `.rule` files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "opt/rewriter.h"
#include "support/files.h"

namespace lanesmith::opt {

struct LaneExpression {
  enum class Kind : uint8_t {
    Register,  ///< `x`
    Hole,      ///< `#c`: a scalar, or a register that has it in every lane.
    Number,    ///< `0` or `-inf`: likewise.
    Call,      ///< `vcmp.gt(x, y)`: an instruction without its governing mask, or a function of holes.
  };
  Kind kind = Kind::Register;
  std::string name;
  std::string option;  ///< After the dot.
  double number = 0;
  std::vector<LaneExpression> arguments;

  [[nodiscard]] bool isScalarFunction() const {
    return kind == Kind::Call && (name == "sum" || name == "product");
  }
  [[nodiscard]] bool isInstruction() const { return kind == Kind::Call && !isScalarFunction(); }
  bool operator==(const LaneExpression&) const = default;
};

struct LaneRule {
  std::string name;
  std::vector<ir::Element> types;
  bool needsNansEqual = false;
  /// `nonzero` or `positive`, each of one hole. Both also mean finite.
  std::vector<LaneExpression> conditions;
  LaneExpression pattern;
  LaneExpression result;
  Location where;
};

/// Throws a located `Error`.
[[nodiscard]] std::vector<LaneRule> parseLaneRules(const NamedText& file);
[[nodiscard]] const std::vector<LaneRule>& builtinLaneRules();

/// As a `.rule` file has them.
[[nodiscard]] std::string spelling(const LaneExpression& expression);
[[nodiscard]] std::string spelling(std::span<const LaneRule> rules);

/// The registers and holes of `expression`, each once, from the left.
[[nodiscard]] std::vector<LaneExpression> variablesOf(const LaneExpression& expression);
/// The instruction of a call on lanes of `element`; null if the machine has none.
[[nodiscard]] const OpInfo* instructionOf(const analysis::OpTable& ops, const LaneExpression& call,
                                          ir::Element element);
/// Whether `value` meets the condition of this name.
[[nodiscard]] bool meets(std::string_view condition, double value);

/// What the registers and holes of a rule stand for.
using LaneBindings = std::map<std::string, Operand>;

/// None if `expression` is a register or an instruction.
[[nodiscard]] std::optional<Operand> scalarOf(const LaneExpression& expression, ir::Element element,
                                              const LaneBindings& bindings);

/// Appends the instructions of `expression`, on lanes of `element` under `mask`. Throws `NoMatch`.
[[nodiscard]] ValueId build(Rewriter& rewriter, const LaneExpression& expression, ir::Element element,
                            const LaneBindings& bindings, ValueId mask);

/// Applies `rules` until none applies. Returns the names of those that did.
std::vector<std::string> applyLaneRules(LoopNest& nest, std::span<const LaneRule> rules, bool nansEqual);

}  // namespace lanesmith::opt
