#include "rules/price.h"

#include <algorithm>
#include <cmath>

#include "cost/cost.h"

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

Prices priceOf(const cost::Timing& timing, const ir::Function& function) {
  const std::vector<const ir::Op*> ops = variantOps(function);
  Prices prices;
  for (const cost::Scenario& scenario : timing.scenarios()) {
    cost::Use total{};
    for (const ir::Op* op : ops) {
      std::ranges::transform(total, cost::useOf(scenario, function, *op), total.begin(), std::plus{});
    }
    prices.push_back({scenario.name, static_cast<double>(std::ranges::max(total)) / cost::kTicksPerCycle});
  }
  return prices;
}

size_t choosePrices(std::span<const Prices> candidates) {
  std::vector<cost::Cost> costs;
  for (const Prices& prices : candidates) {
    cost::Cost& cost = costs.emplace_back();
    for (const Price& price : prices) {
      cost.scenarios.push_back({price.scenario, std::llround(price.cycles * cost::kTicksPerCycle)});
    }
  }
  return cost::choose(costs);
}

bool isCheaper(const Rule& rule, const Rule& other) {
  return std::pair(rule.cost.front().cycles, rule.recipe.steps.size()) <
         std::pair(other.cost.front().cycles, other.recipe.steps.size());
}

}  // namespace lanesmith::rules
