#include "rules/price.h"

#include <algorithm>

namespace lanesmith::rules {
namespace {

std::vector<const ir::Op*> variantOps(const ir::Function& function) {
  std::vector<bool> varies(function.values.size());
  for (const ir::ValueId argument : function.body.arguments) varies[argument] = true;
  std::vector<const ir::Op*> ops;
  for (const ir::Op& op : function.body.ops) {
    if (std::ranges::none_of(op.operands, [&](ir::ValueId operand) -> bool { return varies[operand]; }))
      continue;
    for (const ir::ValueId result : op.results) varies[result] = true;
    ops.push_back(&op);
  }
  return ops;
}

}  // namespace

cost::Use useOf(const cost::Scenario& scenario, const ir::Function& function) {
  cost::Use total{};
  for (const ir::Op* op : variantOps(function))
    std::ranges::transform(total, cost::useOf(scenario, function, *op), total.begin(), std::plus{});
  return total;
}

Prices priceOf(const cost::Timing& timing, const ir::Function& function) {
  Prices prices;
  for (const cost::Scenario& scenario : timing.scenarios()) {
    const int64_t busiest = std::ranges::max(useOf(scenario, function));
    prices.push_back({scenario.name, static_cast<double>(busiest) / cost::kTicksPerCycle});
  }
  return prices;
}

size_t choosePrices(std::span<const Prices> candidates) {
  const auto standingOf = [&](const Prices& prices) {
    double worstRatio = 1;
    for (const Prices& other : candidates) {
      for (size_t i = 0; i < prices.size(); ++i) {
        if (prices[i].cycles > other[i].cycles)
          worstRatio = std::max(worstRatio, prices[i].cycles / other[i].cycles);
      }
    }
    return std::pair(worstRatio, prices.front().cycles);
  };
  return static_cast<size_t>(std::ranges::min_element(candidates, {}, standingOf) - candidates.begin());
}

bool isCheaper(const Rule& rule, const Rule& other) {
  return std::pair(rule.cost.front().cycles, rule.recipe.steps.size()) <
         std::pair(other.cost.front().cycles, other.recipe.steps.size());
}

}  // namespace lanesmith::rules
