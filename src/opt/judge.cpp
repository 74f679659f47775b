#include "opt/judge.h"

#include <algorithm>

#include "cost/model.h"
#include "ir/pressure.h"
#include "ir/scopes.h"

namespace lanesmith::opt {
namespace {

using Kind = ir::Type::Kind;

constexpr int kHardwareLoops = 4;
constexpr int kAlignRegisters = 4;

}  // namespace

Judge::Judge(const isa::Isa& isa, const cost::Timing& timing, cost::Options options, ir::Function function,
             const ScopeGroup& group, Scalars scalars, const SizeLimits& sizes)
    : isa_(isa),
      timing_(timing),
      options_(std::move(options)),
      context_(std::move(function)),
      group_(group),
      scalars_(scalars),
      sizes_(sizes) {
  for (size_t i = 0; ir::Op * scope : ir::scopesOf(context_.body)) {
    scope->attributes.clear();
    if ((i < group.first || i >= group.first + group.count) && scope->results.empty())
      scope->regions.front().ops.clear();
    ++i;
  }
  original_ = predict(context_, false);
  limits_ = {{Kind::Register, ir::kVectorRegisters},
             {Kind::Mask, ir::kAllocatableMaskRegisters},
             {Kind::Align, kAlignRegisters}};
  for (auto& [kind, limit] : limits_) limit = std::max(limit, ir::peakPressure(context_, kind).live);
}

ir::Function Judge::with(const LoopNest& nest) const {
  ir::Function function = context_;
  replaceScopes(function, group_, nest, scalars_);
  return function;
}

cost::Cost Judge::predict(ir::Function function, bool defaultOnly) const {
  cost::Options options = options_;
  options.defaultOnly = defaultOnly;
  return cost::predict(timing_, exec::Program(isa_, std::move(function)), options);
}

cost::Cost Judge::cost(const LoopNest& nest) const { return predict(with(nest), false); }

std::optional<Score> Judge::score(const LoopNest& nest) const {
  options_.deadline.check();
  const uint64_t hash = hashOf(nest.body);
  if (const std::scoped_lock lock(mutex_); scores_.contains(hash)) return scores_.at(hash);
  std::optional<Score> score;
  ir::Function function = with(nest);
  const auto fits = [&](const auto& limit) {
    return ir::peakPressure(function, limit.first).live <= limit.second;
  };
  if (depthOf(nest.body) <= kHardwareLoops && std::ranges::all_of(limits_, fits)) {
    try {
      const cost::Prediction predicted = predict(std::move(function), true).scenarios.front();
      score = {predicted.cycles, predicted.lowerBound,
               predicted.cycles * (100 * sizes_.perPercent + sizeOf(nest.body))};
    } catch (const Error&) {
      // It faults, or is too long to schedule.
      score.reset();
    }
  }
  const std::scoped_lock lock(mutex_);
  return scores_[hash] = score;
}

int Judge::latency(const OpInfo& info) const {
  const std::scoped_lock lock(mutex_);
  const auto [at, isNew] = latencies_.try_emplace(&info, 1);
  if (!isNew) return at->second;
  ir::Function function;
  ir::Op op{.name = info.form.name, .attributes = info.form.attributes};
  for (const ir::Type& type : info.form.operands) op.operands.push_back(function.addValue(type));
  for (const ir::Type& type : info.form.results) op.results.push_back(function.addValue(type));
  const cost::Model& model = *timing_.scenarios().front().model;
  if (const std::optional<size_t> entry = model.classify(function, op, info.traits().maskLaneBytes)) {
    at->second = std::max(model.forwarding(model.rates[*entry], cost::SubUnit::Arithmetic), 1);
  }
  return at->second;
}

}  // namespace lanesmith::opt
