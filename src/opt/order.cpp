// List scheduling within the register files.
#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "opt/schedule.h"
#include "support/sort.h"

namespace lanesmith::opt {
namespace {

/// Of vectors, then of masks.
using Counts = std::array<int, 2>;

std::optional<size_t> fileOf(const ir::Type& type) {
  return isVector(type) ? std::optional<size_t>(0) : isMask(type) ? std::optional<size_t>(1) : std::nullopt;
}

/// For each statement, those of `block` that give its operands.
std::vector<std::vector<size_t>> producersIn(const Block& block) {
  std::unordered_map<ValueId, size_t> positions;
  std::vector<std::vector<size_t>> producers(block.size());
  for (size_t i = 0; i < block.size(); ++i) {
    forEachUse(block[i], [&](ValueId value) {
      if (const auto found = positions.find(value); found != positions.end())
        producers[i].push_back(found->second);
    });
    for (const ValueId result : block[i].results) positions[result] = i;
  }
  return producers;
}

class ListScheduler {
 public:
  explicit ListScheduler(const Statement& loop)
      : body_(loop.body), producers_(producersIn(body_)), placed_(body_.size()) {
    std::unordered_map<ValueId, size_t> fromOutside;
    forEachStatement(body_, [&](const Statement& statement) {
      for (size_t i = 0; !statement.isLoop() && i < statement.operands.size(); ++i) {
        if (const auto file = fileOf(statement.info->form.operands[i])) files_[statement.value(i)] = *file;
      }
    });
    fromOutside = files_;
    forEachUse(loop, [&](ValueId value) { ++usesLeft_[value]; });
    forEachStatement(body_, [&](const Statement& statement) {
      for (const ValueId value : statement.results) fromOutside.erase(value);
      for (const ValueId value : statement.arguments) fromOutside.erase(value);
    });
    for (const auto& [value, file] : fromOutside) {
      ++live_[file];
      // An invariant is needed again in the next trip.
      if (std::ranges::count(loop.arguments, value) == 0) ++usesLeft_[value];
    }
  }

  Block run(const std::vector<int>& priorities) {
    Block made;
    for (size_t first = 0; first < body_.size();) {
      const auto isFixed = [](const Statement& each) { return each.isLoop() || each.is(OpClass::Barrier); };
      size_t end = first + 1;
      while (!isFixed(body_[first]) && end < body_.size() && !isFixed(body_[end])) ++end;
      std::vector<size_t> waiting(end - first);
      std::iota(waiting.begin(), waiting.end(), first);
      sortStably(waiting, [&](size_t i) { return priorities[i]; });
      while (!waiting.empty()) {
        const auto next = choose(waiting);
        live_ = after(body_[*next]);
        forEachUse(body_[*next], [&](ValueId value) { --usesLeft_[value]; });
        placed_[*next] = true;
        made.push_back(body_[*next]);
        waiting.erase(next);
      }
      first = end;
    }
    return made;
  }

 private:
  /// The first that is ready and fits, or else the first that is ready.
  std::vector<size_t>::const_iterator choose(const std::vector<size_t>& waiting) {
    const auto isReady = [&](size_t i) {
      return std::ranges::all_of(producers_[i], [&](size_t each) { return placed_[each]; });
    };
    const auto fitting = std::ranges::find_if(waiting, [&](size_t i) {
      if (!isReady(i)) return false;
      const Counts live = after(body_[i]);
      return live[0] <= std::max(ir::kVectorRegisters - kSpare, live_[0]) &&
             live[1] <= std::max(ir::kAllocatableMaskRegisters, live_[1]);
    });
    return fitting != waiting.end() ? fitting : std::ranges::find_if(waiting, isReady);
  }

  Counts after(const Statement& statement) {
    Counts live = live_;
    std::unordered_map<ValueId, int> read;
    forEachUse(statement, [&](ValueId value) {
      const bool isOwn = statement.isLoop() && !isLive(value);
      if (!isOwn && ++read[value] == usesLeft_[value] && files_.contains(value)) --live[files_[value]];
    });
    for (const ValueId result : statement.results) {
      if (files_.contains(result)) ++live[files_[result]];
    }
    return live;
  }

  /// Whether a statement that has been placed gives `value`.
  [[nodiscard]] bool isLive(ValueId value) const {
    for (size_t i = 0; i < body_.size(); ++i) {
      if (placed_[i] && std::ranges::count(body_[i].results, value) > 0) return true;
    }
    return false;
  }

  /// Room for what must start before anything can end.
  static constexpr int kSpare = 2;

  const Block& body_;
  std::vector<std::vector<size_t>> producers_;
  std::vector<bool> placed_;
  std::unordered_map<ValueId, size_t> files_;
  std::unordered_map<ValueId, int> usesLeft_;
  Counts live_{};
};

}  // namespace

std::vector<int> startTimes(const Block& body, const Latency& latency) {
  const std::vector<std::vector<size_t>> producers = producersIn(body);
  std::vector<int> times(body.size());
  std::vector<int> latencies;
  for (size_t i = 0; i < body.size(); ++i) {
    latencies.push_back(latency(*body[i].info));
    for (const size_t producer : producers[i])
      times[i] = std::max(times[i], times[producer] + latencies[producer]);
  }

  // A feeder is a load, or a statement whose operands nothing else needs. Delaying one holds no more
  // registers.
  std::vector<int> users(body.size());
  for (size_t i = 0; i < body.size(); ++i) {
    for (const size_t producer : producers[i]) ++users[producer];
  }
  std::vector<bool> isFeeder(body.size());
  for (size_t i = 0; i < body.size(); ++i) {
    isFeeder[i] = std::ranges::all_of(producers[i], [&](size_t producer) {
      return isFeeder[producer] && users[producer] == std::ranges::count(producers[i], producer);
    });
  }
  std::vector<std::optional<int>> neededAt(body.size());
  for (size_t i = body.size(); i-- > 0;) {
    if (isFeeder[i] && neededAt[i]) times[i] = *neededAt[i] - latencies[i];
    for (const size_t producer : producers[i])
      neededAt[producer] = std::min(neededAt[producer].value_or(times[i]), times[i]);
  }
  return times;
}

std::vector<int> latestTimes(const Block& body, const Latency& latency) {
  const std::vector<std::vector<size_t>> producers = producersIn(body);
  std::vector<int> times(body.size());
  for (size_t i = body.size(); i-- > 0;) {
    times[i] -= latency(*body[i].info);
    for (const size_t producer : producers[i]) times[producer] = std::min(times[producer], times[i]);
  }
  return times;
}

void reorder(Statement& loop, const std::vector<int>& priorities) {
  loop.body = ListScheduler(loop).run(priorities);
}

}  // namespace lanesmith::opt
