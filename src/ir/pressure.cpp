#include "ir/pressure.h"

#include <map>
#include <numeric>
#include <vector>

#include "ir/op_kind.h"

namespace lanesmith::ir {
namespace {

/// Each op has two moments: it reads its operands, and then it writes its results.
class Lifetimes {
 public:
  Lifetimes(const Function& function, const std::function<bool(ValueId)>& counts)
      : counts_(counts), owner_(function.values.size()) {
    std::iota(owner_.begin(), owner_.end(), 0);
    scan(function.body, nullptr);
  }

  [[nodiscard]] Pressure peak() const {
    std::vector<int> change(moments_.size() + 1);
    for (const auto& [value, life] : lives_) {
      ++change[life.first];
      --change[life.last + 1];
    }
    Pressure most;
    int live = 0;
    for (size_t moment = 0; moment < moments_.size(); ++moment) {
      live += change[moment];
      if (live > most.live && moments_[moment] != nullptr) most = {live, moments_[moment]};
    }
    return most;
  }

 private:
  struct Life {
    size_t first = 0;
    size_t last = 0;
  };

  void define(std::span<const ValueId> values, const Op* op) {
    for (const ValueId value : values) {
      if (counts_(value)) lives_[value] = {moments_.size(), moments_.size()};
    }
    moments_.push_back(op);
  }

  void scan(const Region& region, const Op* parent) {
    define(region.arguments, parent);
    for (const Op& op : region.ops) {
      if (op.isBitcast()) {
        owner_[op.results.at(0)] = owner_[op.operands.at(0)];
        continue;
      }
      for (const ValueId operand : op.operands) {
        if (const auto life = lives_.find(owner_[operand]); life != lives_.end())
          life->second.last = moments_.size();
      }
      moments_.push_back(&op);
      const size_t start = moments_.size();
      for (const Region& nested : op.regions) scan(nested, &op);
      // What a loop reads from outside must last through all its iterations.
      if (isA(op.name, OpKind::Loop)) {
        for (auto& [value, life] : lives_) {
          if (life.first < start && life.last >= start) life.last = moments_.size() - 1;
        }
      }
      define(op.results, &op);
    }
  }

  const std::function<bool(ValueId)>& counts_;
  std::vector<ValueId> owner_;
  std::vector<const Op*> moments_;
  std::map<ValueId, Life> lives_;
};

}  // namespace

Pressure peakPressure(const Function& function, Type::Kind kind) {
  return peakPressure(function, [&](ValueId value) { return function.typeOf(value).is(kind); });
}

Pressure peakPressure(const Function& function, const std::function<bool(ValueId)>& counts) {
  return Lifetimes(function, counts).peak();
}

}  // namespace lanesmith::ir
