#include "prove/check/reroll.h"

#include <algorithm>
#include <deque>

#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using term::Term;
using term::wide;

constexpr int64_t kMostShifts = 4;

Writes writesOf(const exec::Memory& memory, isa::BufferId buffer) {
  Writes writes;
  for (const auto& [start, page] : memory.pages()) {
    for (int64_t i = 0; start.buffer == buffer && i < std::ssize(page->written); ++i) {
      if (mayHold(page->written[i])) writes.emplace(start + i, Write{page->written[i], page->bytes[i]});
    }
  }
  return writes;
}

bool isSameCondition(Term a, Term b) { return a == b || mustHold(eq(a, b)); }

/// Moves writes from one iteration of a loop to the next or the one before.
class Shifter {
 public:
  /// The frame is `step` further in each iteration of `variable`.
  Shifter(exec::Symbols& symbols, const exec::Memory::NormalForm& normalForm, const Position& origin,
          Term variable, int64_t step)
      : normalForm_(normalForm), origin_(origin), step_(step) {
    const Term count = limitOf(variable.node());
    for (const Term value : {variable - wide(1), variable + wide(1), wide(0), count - wide(1)})
      moves_.emplace_back(symbols).set(variable, value);
    // The loops inside this one must be the same in each of its iterations.
    for (const Term other : symbols.loopVariablesOf(std::array{origin.frame}))
      isSound_ &= other == variable || moves_[kFirst](other) == other;
  }

  /// Brings the writes of the frame to offsets from `low` up to `low + step`.
  bool gather(Writes& writes, int64_t low) {
    for (int64_t round = 0; round < kMostShifts && isSound_; ++round) {
      std::vector<std::pair<Position, Write>> outside;
      for (auto next = writes.lower_bound(origin_ + INT64_MIN);
           next != writes.end() && next->first.origin() == origin_; ++next) {
        if (next->first.offset < low || next->first.offset - low >= step_) outside.emplace_back(*next);
      }
      if (outside.empty()) return true;
      for (const auto& [at, write] : outside) writes.erase(at);
      for (const auto& [at, write] : outside) {
        if (!shift(writes, at, write, at.offset >= low)) return false;
      }
    }
    return false;
  }

 private:
  static constexpr size_t kBefore = 0;
  static constexpr size_t kAfter = 1;
  static constexpr size_t kFirst = 2;
  static constexpr size_t kLast = 3;

  std::pair<Position, Write> moved(size_t move, const Position& at, const Write& write) {
    exec::Substitution& there = moves_[move];
    return {Position::of({at.buffer, there(at.address())}), {there(write.written), there(write.value)}};
  }

  // Moved by one iteration, the write leaves out what one end of the loop wrote, which gets an entry of its
  // own. It also claims a byte beyond the other end, which some entry must already say.
  bool shift(Writes& writes, const Position& at, const Write& write, bool isAhead) {
    const auto [place, shifted] = moved(isAhead ? kBefore : kAfter, at, write);
    const auto [end, leftOut] = moved(isAhead ? kLast : kFirst, at, write);
    const auto [beyond, claimed] = moved(isAhead ? kFirst : kLast, place, shifted);
    if (mayHold(claimed.written)) {
      const auto known = writes.find(beyond);
      if (known == writes.end() || !isSameCondition(known->second.written, claimed.written) ||
          normalForm_(known->second.value) != normalForm_(claimed.value))
        return false;
      writes.erase(known);
    }
    return place.origin() == origin_ && writes.emplace(place, shifted).second &&
           (!mayHold(leftOut.written) || writes.emplace(end, leftOut).second);
  }

  const exec::Memory::NormalForm& normalForm_;
  Position origin_;
  int64_t step_;
  std::deque<exec::Substitution> moves_;
  bool isSound_ = true;
};

/// The loop whose steps best explain why two programs' offsets in `frame` are `apart`, and its step.
std::optional<std::pair<Term, int64_t>> loopOf(Term frame, int64_t apart) {
  std::map<int64_t, Term> loops;
  for (const auto& [atom, step] :
       isBounded(frame) ? toLinear(frame).parts : decltype(term::Linear::parts){}) {
    if (step > 0 && exec::isVariable(*atom, exec::space::kIteration)) loops.emplace(step, whole(*atom));
  }
  if (loops.empty()) return std::nullopt;
  auto chosen = loops.upper_bound(apart);
  if (chosen != loops.begin()) --chosen;
  return {{chosen->second, chosen->first}};
}

/// Takes the offsets of each loop's frame from the side `model`.
bool align(exec::Symbols& symbols, const exec::Memory::NormalForm& normalForm, std::array<Writes, 2>& sides,
           size_t model) {
  std::array<std::map<Position, int64_t>, 2> lowest;
  for (const size_t side : {0, 1}) {
    for (const auto& [at, write] : sides[side]) lowest[side].emplace(at.origin(), at.offset);
  }
  // Shifting an outer loop moves the writes of the loops inside it, so the deepest frames come first.
  std::vector<std::pair<Position, int64_t>> frames(lowest[model].begin(), lowest[model].end());
  std::ranges::sort(frames, std::greater{}, [&](const auto& frame) {
    return std::pair(symbols.loopVariablesOf(std::array{frame.first.frame}).size(),
                     frame.first.frame.isConstant() ? 0 : frame.first.frame.node().id);
  });
  for (const auto& [origin, low] : frames) {
    const auto theirs = lowest[1 - model].find(origin);
    const auto loop = theirs != lowest[1 - model].end() ? loopOf(origin.frame, std::abs(theirs->second - low))
                                                        : std::nullopt;
    if (!loop) continue;
    Shifter shifter(symbols, normalForm, origin, loop->first, loop->second);
    if (!shifter.gather(sides[0], low) || !shifter.gather(sides[1], low)) return false;
  }
  return std::ranges::equal(sides[0], sides[1], [](const auto& a, const auto& b) {
    return a.first == b.first && isSameCondition(a.second.written, b.second.written);
  });
}

}  // namespace

std::optional<std::array<Writes, 2>> reroll(exec::Symbols& symbols,
                                            const exec::Memory::NormalForm& normalForm, isa::BufferId buffer,
                                            const exec::Memory& source, const exec::Memory& target) {
  for (const size_t model : {0, 1}) {
    std::array sides{writesOf(source, buffer), writesOf(target, buffer)};
    if (align(symbols, normalForm, sides, model)) return sides;
  }
  return std::nullopt;
}

}  // namespace lanesmith::prove
