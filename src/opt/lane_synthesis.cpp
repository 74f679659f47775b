#include "opt/lane_synthesis.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <oneapi/tbb/parallel_for.h>

#include "ir/op_kind.h"
#include "opt/lane_proof.h"
#include "opt/lane_tester.h"
#include "support/sort.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using Kind = LaneExpression::Kind;
using Expressions = std::vector<LaneExpression>;

LaneExpression variable(const char* name) { return {name[0] == '#' ? Kind::Hole : Kind::Register, name}; }
LaneExpression number(double value) { return {.kind = Kind::Number, .number = value}; }

/// Whether `expression` is `pattern` with something in place of each variable.
bool isInstance(const LaneExpression& expression, const LaneExpression& pattern,
                std::map<std::string, LaneExpression>& bound) {
  if (pattern.kind == Kind::Number) return expression == pattern;
  if (pattern.kind == Kind::Call) {
    return expression.name == pattern.name && expression.option == pattern.option &&
           std::ranges::equal(expression.arguments, pattern.arguments,
                              [&](const auto& a, const auto& b) { return isInstance(a, b, bound); });
  }
  if (pattern.kind == Kind::Hole && expression.kind != Kind::Hole && expression.kind != Kind::Number)
    return false;
  return bound.try_emplace(pattern.name, expression).first->second == expression;
}

class Synthesizer {
 public:
  Synthesizer(const isa::Isa& isa, const SynthesisOptions& options, const std::vector<Element>& family)
      : isa_(isa), options_(options), family_(family), ops_(isa, {}), tester_(ops_, family.front()) {
    for (const std::string& name : isa.opNames()) addInstructions(name);
  }

  void run(Synthesis& all) {
    const Expressions registers{variable("x"), variable("y"), variable("z")};
    const Expressions scalars{variable("#a"), variable("#b"), number(0), number(1), number(-1)};
    Expressions made = scalars;
    for (const char* name : {"sum", "product"}) {
      if (ir::isInteger(family_.front())) made.push_back({Kind::Call, name, "", 0, {scalars[0], scalars[1]}});
    }
    for (const Expressions& results : {registers, calls({registers, made, {}})}) {
      for (const LaneExpression& result : results) results_[tester_.run(result, 0).values].push_back(result);
    }

    // A pattern has one or two instructions, or else is a select with its comparison and one more.
    const Expressions single = consider(calls({registers, scalars, {}}), 1, all);
    Expressions inner = registers;
    std::ranges::copy_if(single, std::back_inserter(inner), hasDistinctOperands);
    consider(calls({inner, scalars, {}}), 2, all);
    const Expressions some{registers[0], registers[1], scalars[0], number(0)};
    Expressions conditions = calls({some, {scalars[0], number(0)}, {}}, true);
    std::erase_if(conditions, [&](const auto& each) {
      return each.arguments[0] != registers[0] || !hasDistinctOperands(each);
    });
    consider(calls({some, {}, conditions}), 2, all);
    inner.resize(1);
    std::ranges::copy_if(single, std::back_inserter(inner), [](const LaneExpression& each) {
      return hasDistinctOperands(each) && each.arguments.size() <= 2;
    });
    consider(calls({inner, {}, conditions}), 3, all);
  }

 private:
  struct Operands {
    Expressions registers;
    Expressions scalars;
    Expressions conditions;  ///< If there are any, only selects are made.
  };

  /// Adds a call with no operands yet for each form that the notation of rules can name.
  void addInstructions(const std::string& op) {
    if (!ir::isA(op, ir::Dialect::Vpto)) return;
    const std::string name(ir::mnemonicOf(op));
    if (!options_.instructions.empty() && std::ranges::count(options_.instructions, name) == 0) return;
    const Element element = family_.front();
    for (const auto& [form, listed, evidence] :
         isa_.forms(op, std::array{element, scalarFor(element).element})) {
      if (form.operands.size() < 2 || form.operands.front() != ir::Type::vreg(element) ||
          !isMask(form.operands.back()) || form.attributes.size() > 1)
        continue;
      LaneExpression call{Kind::Call, name, "", 0,
                          Expressions(form.operands.size() - (name == "vsel" ? 0 : 1))};
      for (const ir::Attribute& attribute : form.attributes) {
        if (const auto* text = std::get_if<std::string>(&attribute.value)) call.option = *text;
      }
      const OpInfo* info = instructionOf(ops_, call, element);
      if (info != nullptr && info->is(OpClass::LaneWise) && std::ranges::count(heads_, call) == 0)
        heads_.push_back(std::move(call));
    }
  }

  static bool hasDistinctOperands(const LaneExpression& call) {
    return std::ranges::all_of(call.arguments, [&](const LaneExpression& each) {
      return std::ranges::count(call.arguments, each) == 1;
    });
  }

  /// All calls in which at most one register operand is an instruction.
  [[nodiscard]] Expressions calls(const Operands& from, bool comparisons = false) const {
    Expressions all;
    for (const LaneExpression& head : heads_) {
      const isa::Form& form = instructionOf(ops_, head, family_.front())->form;
      const bool selects = isMask(form.operands[head.arguments.size() - 1]);
      if (isMask(form.results.front()) != comparisons || selects == from.conditions.empty()) continue;
      Expressions partial{{Kind::Call, head.name, head.option}};
      for (const ir::Type& type : std::span(form.operands).first(head.arguments.size())) {
        Expressions longer;
        for (const LaneExpression& start : partial) {
          for (const LaneExpression& next : isMask(type)     ? from.conditions
                                            : isScalar(type) ? from.scalars
                                                             : from.registers) {
            if (isMask(type) || !next.isInstruction() ||
                std::ranges::none_of(start.arguments, &LaneExpression::isInstruction))
              longer.emplace_back(start).arguments.push_back(next);
          }
        }
        partial = std::move(longer);
      }
      std::ranges::move(partial, std::back_inserter(all));
    }
    return all;
  }

  static int sizeOf(const LaneExpression& expression) {
    int size = expression.isInstruction() ? 1 : 0;
    for (const LaneExpression& argument : expression.arguments) size += sizeOf(argument);
    return size;
  }

  /// Of all the namings of a pattern, one is kept: its variables are the first names, the inner ones first.
  static bool isCanonical(LaneExpression pattern) {
    sortStably(pattern.arguments, [](const LaneExpression& each) { return -sizeOf(each); });
    std::string registers;
    std::string holes;
    for (const LaneExpression& each : variablesOf(pattern))
      (each.kind == Kind::Hole ? holes : registers) += each.name;
    return !registers.empty() && std::string_view("xyz").starts_with(registers) &&
           std::string_view("#a#b").starts_with(holes);
  }

  [[nodiscard]] bool isReducible(const LaneExpression& expression) const {
    const auto applies = [&](const LaneRule& rule) {
      std::map<std::string, LaneExpression> bound;
      return isInstance(expression, rule.pattern, bound) &&
             std::ranges::all_of(rule.conditions, [&](const LaneExpression& condition) {
               const LaneExpression& value = bound.at(condition.arguments[0].name);
               return value.kind == Kind::Hole || meets(condition.name, value.number);
             });
    };
    return expression.isInstruction() &&
           (std::ranges::any_of(conjectures_, applies) ||
            std::ranges::any_of(expression.arguments, [&](const auto& each) { return isReducible(each); }));
  }

  /// Under the weakest condition for which the two sides agree on every sample.
  std::optional<LaneRule> conjecture(const LaneExpression& pattern, const LaneExpression& result) {
    const Expressions bound = variablesOf(pattern);
    if (sizeOf(result) >= sizeOf(pattern) || !std::ranges::all_of(variablesOf(result), [&](const auto& each) {
          return std::ranges::count(bound, each) > 0;
        }))
      return std::nullopt;
    const bool mayRestrict = !ir::isInteger(family_.front()) && std::ranges::count(bound, variable("#a")) > 0;
    for (const std::string_view condition : {"", "nonzero", "positive"}) {
      if (!condition.empty() && !mayRestrict) break;
      LaneRule rule{.name = "to_" + (result.isInstruction() ? result.name : "operand"),
                    .pattern = pattern,
                    .result = result};
      if (!condition.empty())
        rule.conditions = {{Kind::Call, std::string(condition), "", 0, {variable("#a")}}};
      const auto agrees = [&](size_t sample) {
        if (!condition.empty() && !meets(condition, tester_.firstHole(sample))) return true;
        const LaneTester::Fingerprint left = tester_.run(pattern, sample);
        const LaneTester::Fingerprint right = tester_.run(result, sample);
        rule.needsNansEqual |= left.bits != right.bits;
        return left.values == right.values;
      };
      if (std::ranges::all_of(std::views::iota(size_t{0}, tester_.samples()), agrees)) return rule;
    }
    return std::nullopt;
  }

  /// Adds the rules for those of `patterns` that have `size` instructions. Returns those that have no rule.
  Expressions consider(Expressions patterns, int size, Synthesis& all) {
    std::erase_if(patterns, [&](const auto& each) { return sizeOf(each) != size || !isCanonical(each); });
    // A general rule comes before its special cases, and covers them.
    sortStably(patterns, [](const LaneExpression& each) { return -std::ssize(variablesOf(each)); });
    const size_t first = conjectures_.size();
    std::erase_if(patterns, [&](const LaneExpression& pattern) {
      options_.deadline.check();
      if (isReducible(pattern)) return true;
      ++all.expressions;
      const auto found = results_.find(tester_.run(pattern, 0).values);
      if (found == results_.end()) return false;
      return std::ranges::any_of(found->second, [&](const LaneExpression& result) {
        std::optional<LaneRule> rule = conjecture(pattern, result);
        if (rule) conjectures_.push_back(std::move(*rule));
        return rule.has_value();
      });
    });
    tbb::parallel_for(first, conjectures_.size(), [&](size_t i) { prove(conjectures_[i]); });
    options_.deadline.check();
    for (const LaneRule& rule : std::span(conjectures_).subspan(first)) {
      all.unproved += rule.types.empty() ? 1 : 0;
      if (!rule.types.empty()) all.rules.push_back(rule);
    }
    return patterns;
  }

  [[nodiscard]] bool exists(const LaneExpression& expression, Element element) const {
    return !expression.isInstruction() || (instructionOf(ops_, expression, element) != nullptr &&
                                           std::ranges::all_of(expression.arguments, [&](const auto& each) {
                                             return exists(each, element);
                                           }));
  }

  /// Fills in the types for which `rule` is proved.
  void prove(LaneRule& rule) const {
    const auto holds = [&](Element element) {
      return exists(rule.pattern, element) && exists(rule.result, element) &&
             proveLaneRule(isa_, rule, element, options_.deadline).proved();
    };
    // The bits of a NaN result are an open fact, which the test vectors do not show.
    if (!holds(family_.front()) && (ir::isInteger(family_.front()) ||
                                    std::exchange(rule.needsNansEqual, true) || !holds(family_.front())))
      return;
    rule.types = {family_.front()};
    std::ranges::copy_if(family_ | std::views::drop(1), std::back_inserter(rule.types), holds);
  }

  const isa::Isa& isa_;
  const SynthesisOptions& options_;
  const std::vector<Element>& family_;
  analysis::OpTable ops_;
  LaneTester tester_;
  Expressions heads_;
  std::map<uint64_t, Expressions>
      results_;  ///< By their fingerprint on the first sample, the shortest first.
  std::vector<LaneRule> conjectures_;
};

}  // namespace

Synthesis synthesizeLaneRules(const isa::Isa& isa, const SynthesisOptions& options) {
  Synthesis all;
  for (const std::vector<Element>& family : options.families) Synthesizer(isa, options, family).run(all);
  sortStably(all.rules, [](const LaneRule& rule) {
    return std::tuple(rule.types, rule.name, rule.needsNansEqual,
                      rule.conditions.empty() ? "" : rule.conditions.front().name);
  });
  return all;
}

}  // namespace lanesmith::opt
