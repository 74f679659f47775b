#include "exec/overlap.h"

#include <algorithm>

#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;

/// An access with more holes than this is taken whole.
constexpr size_t kMostRuns = 8;
/// Sums of a few such numbers, times the bytes of a lane, cannot overflow.
constexpr Range kModerate{-(Wide{1} << 44), Wide{1} << 44};
/// Tags of the variables that the first access is renamed to.
constexpr int64_t kRenamed = 1 << 16;

void collectLiterals(Term condition, std::vector<term::Literal>& literals) {
  if (const auto literal = asLiteral(condition)) {
    literals.push_back(*literal);
  } else if (const term::Node* both = wholeNode(condition, term::Kind::And)) {
    for (const Term operand : both->operands) collectLiterals(operand, literals);
  }
}

/// Bounds the touched bytes by a line in one subject of their conditions, taken with one sign. Whatever the
/// slope, the line is placed so that every byte which the subject enables lies on its inner side.
void fitLine(const Footprint& access, int64_t begin, int64_t end, const term::Literal& kind,
             Interval& interval) {
  const Term measure = kind.holds ? whole(*kind.subject) : wide(0) - whole(*kind.subject);
  const Range range = rangeOf(whole(*kind.subject));
  if (!range.within(kModerate)) return;
  // For each byte, the least value of the measure at which it is touched.
  std::vector<std::pair<int64_t, Wide>> needs;
  std::vector<term::Literal> literals;
  for (int64_t byte = begin; byte < end; ++byte) {
    if (access.enabled(byte).is(0)) continue;
    literals.clear();
    collectLiterals(access.enabled(byte), literals);
    Wide least = kind.holds ? range.low : -range.high;
    for (const term::Literal& literal : literals) {
      if (literal.subject != kind.subject || literal.holds != kind.holds) continue;
      least = std::max(least, kind.holds ? Wide{literal.threshold} + 1 : -Wide{literal.threshold});
    }
    if (!kModerate.contains(least)) return;
    needs.emplace_back(byte, least);
  }
  const bool isPrefix = needs.front().second < needs.back().second;
  if (needs.front().second == needs.back().second) return;
  if (!isPrefix) std::ranges::reverse(needs);
  // The slope is the width of the last lane.
  const auto before = std::ranges::find_if(
      needs.rbegin(), needs.rend(), [&](const auto& need) { return need.second != needs.back().second; });
  const Wide slope = std::abs(needs.back().first - before->first);
  Wide edge = isPrefix ? -kModerate.size() * kModerate.size() : kModerate.size() * kModerate.size();
  for (const auto& [byte, least] : needs)
    edge = isPrefix ? std::max(edge, byte + 1 - slope * least) : std::min(edge, byte + slope * least);
  (isPrefix ? interval.ends : interval.begins)
      .push_back(access.at.address() + wide(edge) + measure * wide(isPrefix ? slope : -slope));
}

Interval intervalOf(const Footprint& access, int64_t begin, int64_t end) {
  const Term address = integerOf(access.at.address());
  Interval interval{{address + wide(begin)}, {address + wide(end)}, access.when};
  if (!isBounded(interval.when) && access.mask != nullptr) interval.when = term::boolean(true);
  if (access.mask == nullptr || access.at.isComputed()) return interval;
  std::vector<term::Literal> kinds;
  collectLiterals(access.enabled(begin), kinds);
  collectLiterals(access.enabled(end - 1), kinds);
  for (auto kind = kinds.begin(); kind != kinds.end(); ++kind) {
    const auto isSame = [&](const term::Literal& other) {
      return other.subject == kind->subject && other.holds == kind->holds;
    };
    if (std::none_of(kinds.begin(), kind, isSame)) fitLine(access, begin, end, *kind, interval);
  }
  return interval;
}

class Search {
 public:
  Search(Symbols& symbols, const Footprint& first, const Footprint& second, const Pairing& pairing)
      : symbols_(symbols),
        pairing_(pairing),
        aligned_(pairing.skipAligned && first.at.frame == second.at.frame),
        first_(intervalsOf(first)),
        second_(intervalsOf(second)) {
    const std::vector<Term> theirs = variablesOf(second.loop);
    for (const Loop* loop : nestOf(first.loop)) {
      if (!encloses(loop, pairing.shared) && std::ranges::count(theirs, loop->variable) > 0)
        common_.push_back(loop);
    }
  }

  /// A product of an iteration and a stride is understood only once it is known which of the two iterations
  /// comes first. So the loops that both accesses name are split, one by one, into their three orders.
  Term run() {
    const bool allSame = std::ranges::count(orders_, Order::Same) == std::ssize(orders_);
    if (aligned_ && allSame && orders_.size() == common_.size()) return term::boolean(false);
    if (!aligned_ || !allSame) {
      const Term condition = meeting();
      if (condition.is(0) || orders_.size() == common_.size()) return condition;
    }
    for (const Order order : {Order::Same, Order::Before, Order::After}) {
      orders_.push_back(order);
      const Term condition = run();
      orders_.pop_back();
      if (!condition.is(0)) return condition;
    }
    return term::boolean(false);
  }

 private:
  enum class Order : uint8_t { Same, Before, After };

  Term meeting() {
    Substitution rename(symbols_);
    Term ordered = term::boolean(true);
    for (size_t i = 0; i < common_.size(); ++i) {
      if (i < orders_.size() && orders_[i] == Order::Same) continue;
      const Term own = common_[i]->variable;
      const Term other =
          symbols_.iteration(rename(limitOf(own.node())), kRenamed + symbols_.nameOf(own.node()));
      rename.set(own, other);
      if (i < orders_.size())
        ordered = ordered & (orders_[i] == Order::Before ? slt(other, own) : slt(own, other));
    }
    if (pairing_.only) ordered = ordered & pairing_.only(rename);
    for (const Interval& a : first_) {
      for (const Interval& b : second_) {
        Term all = ordered & b.when;
        const auto precede = [&](Term begin, Term end) { all = all.is(0) ? all : all & slt(begin, end); };
        for (const Term begin : a.begins) {
          for (const Term end : b.ends) precede(rename(begin), end);
        }
        for (const Term begin : b.begins) {
          for (const Term end : a.ends) precede(begin, rename(end));
        }
        if (!all.is(0) && mayHold(all = all & rename(a.when))) return all;
      }
    }
    return term::boolean(false);
  }

  Symbols& symbols_;
  const Pairing& pairing_;
  bool aligned_;
  std::vector<Interval> first_;
  std::vector<Interval> second_;
  std::vector<const Loop*> common_;
  std::vector<Order> orders_;
};

}  // namespace

std::vector<Interval> intervalsOf(const Footprint& access) {
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (int64_t byte = 0; access.mask != nullptr && byte < access.length && runs.size() <= kMostRuns; ++byte) {
    if (access.enabled(byte).is(0)) continue;
    if (runs.empty() || runs.back().second != byte) runs.emplace_back(byte, byte);
    ++runs.back().second;
  }
  if (access.length > 0 && (runs.empty() || runs.size() > kMostRuns)) runs = {{0, access.length}};
  std::vector<Interval> intervals;
  for (const auto& [begin, end] : runs) intervals.push_back(intervalOf(access, begin, end));
  return intervals;
}

Pairing Pairing::across(const Loop& loop) {
  return {loop.outer, false, [&loop](Substitution& rename) { return slt(rename(loop.index), loop.index); }};
}

Term overlap(Symbols& symbols, const Footprint& first, const Footprint& second, const Pairing& pairing) {
  if (first.at.buffer != second.at.buffer) return term::boolean(false);
  const bool isStill = first.at.frame.isConstant() && second.at.frame.isConstant();
  if (isStill && (first.at.offset >= second.at.offset + second.length ||
                  second.at.offset >= first.at.offset + first.length))
    return term::boolean(false);
  return Search(symbols, first, second, pairing).run();
}

std::optional<Range> sureBytesOf(const Cluster& cluster) {
  std::optional<Range> sure;
  for (const Footprint* access : cluster.members) {
    const int64_t step = access->mask == nullptr ? std::max<int64_t>(access->length - 1, 1) : 1;
    for (int64_t byte = 0; byte < access->length; byte += step) {
      const Wide offset = access->at.offset + byte;
      if (access->enabled(byte).is(1))
        sure =
            sure ? Range{std::min(sure->low, offset), std::max(sure->high, offset)} : Range{offset, offset};
    }
  }
  return sure;
}

void Clusters::add(const Footprint& access) {
  const auto [index, isNew] =
      indices_.try_emplace({access.at.origin(), access.loop, access.isStore()}, clusters_.size());
  if (isNew) return clusters_.push_back({access, {&access}});
  Cluster& cluster = clusters_[index->second];
  Footprint& hull = cluster.hull;
  const int64_t end = std::max(hull.at.offset + hull.length, access.at.offset + access.length);
  hull.at.offset = std::min(hull.at.offset, access.at.offset);
  hull.length = end - hull.at.offset;
  hull.mask = nullptr;
  if (hull.when != access.when) hull.when = term::boolean(true);
  cluster.members.push_back(&access);
}

bool mayOverlap(Symbols& symbols, const Cluster& first, const Cluster& second, const Pairing& pairing) {
  const auto meet = [&](const Footprint& a, const Footprint& b) {
    return !overlap(symbols, a, b, pairing).is(0);
  };
  if (!meet(first.hull, second.hull)) return false;
  return std::ranges::any_of(first.members, [&](const Footprint* a) {
    if (first.members.size() > 1 && !meet(*a, second.hull)) return false;
    return second.members.size() == 1 ||
           std::ranges::any_of(second.members, [&](const Footprint* b) { return meet(*a, *b); });
  });
}

}  // namespace lanesmith::exec
