#include "search/layout/layout.h"

#include <algorithm>
#include <bit>

namespace lanesmith::search::layout {
namespace {

/// Which bits of a variant's constants a choice of slots decides, and how.
struct Pattern {
  unsigned mask = 0;
  unsigned value = 0;

  void require(int bit, unsigned position) {
    mask |= 1U << bit;
    value |= position << bit;
  }
  [[nodiscard]] bool matches(unsigned constants) const { return (constants & mask) == value; }
};

/// Enumerates the transitions for one choice of the result's selector.
class Enumeration {
 public:
  Enumeration(const Family& family, const Layout& result, Bits registers, int gapPositions,
              std::vector<Transition>& transitions)
      : family_(family),
        transition_{&family, result},
        registers_(registers),
        gapPositions_(gapPositions),
        transitions_(transitions) {}

  void run() {
    if (!mapResultBits()) return;
    const int merged = std::popcount(transition_.merged);
    transition_.moves = 1 << (std::popcount(registers_) + merged);
    transition_.merges = (transition_.moves - (transition_.moves >> merged)) * family_.first().results;
    chooseFixed(0, registers_, {}, merged);
  }

 private:
  bool mapResultBits() {
    for (int bit = 0; bit < family_.resultBits; ++bit) {
      const Slot slot = transition_.result[bit];
      if ((family_.guardBits >> bit & 1U) != 0) {
        if (slot.kind == Slot::Copy || (slot.kind != Slot::Gap && !family_.zeroElsewhere)) return false;
        if (slot.kind == Slot::Index)
          transition_.merged |= Bits{1} << slot.value;
        else
          guard_.require(bit, slot.value);
      } else if ((family_.repeatBits >> bit & 1U) != 0) {
        if (slot.kind == Slot::Index || slot.kind == Slot::ZeroGap) return false;
      } else if (slot.kind == Slot::ZeroGap && !family_.first().keepsZero) {
        return false;
      }
    }
    for (int bit = 0; bit < family_.sourceBits; ++bit)
      if (family_.from[bit] != Family::kFixed)
        transition_.source[bit] = transition_.result[family_.from[bit]];
    return true;
  }

  [[nodiscard]] bool varies(int fixedBit) const {
    return std::ranges::any_of(family_.variants, [&](const Family::Variant& variant) {
      return ((variant.fixed ^ family_.variants.front().fixed) >> fixedBit & 1U) != 0;
    });
  }

  /// A source bit that a move fixes is a gap, or else holds a register bit, which then chooses the variant.
  void chooseFixed(int bit, Bits unused, Pattern fixed, int choosing) {
    const auto matches = [&](const Family::Variant& v) {
      return guard_.matches(v.guard) && fixed.matches(v.fixed);
    };
    if (std::ranges::count_if(family_.variants, matches) < 1 << choosing) return;
    while (bit < family_.sourceBits && family_.from[bit] != Family::kFixed) ++bit;
    if (bit == family_.sourceBits) return transitions_.push_back(transition_);
    const bool needsZero = family_.first().needsZeroGaps;
    for (Bits rest = needsZero || !varies(bit) ? 0 : unused; rest != 0; rest &= rest - 1) {
      const int index = std::countr_zero(rest);
      transition_.source[bit] = Slot::index(index);
      chooseFixed(bit + 1, unused & ~(Bits{1} << index), fixed, choosing + 1);
    }
    for (int at = 0; at < gapPositions_; ++at) {
      transition_.source[bit] = Slot::gap(needsZero ? Slot::ZeroGap : Slot::Gap, at);
      Pattern pinned = fixed;
      pinned.require(bit, at);
      chooseFixed(bit + 1, unused, pinned, choosing);
    }
  }

  const Family& family_;
  Transition transition_;
  Bits registers_;
  int gapPositions_;
  Pattern guard_;
  std::vector<Transition>& transitions_;
};

}  // namespace

Bits placedBits(const Layout& layout) {
  Bits bits = 0;
  for (const Slot slot : layout)
    if (slot.kind == Slot::Index) bits |= Bits{1} << slot.value;
  return bits;
}

unsigned laneOf(const Layout& layout, Bits at) {
  unsigned lane = 0;
  for (size_t bit = 0; bit < layout.size(); ++bit) lane |= layout[bit].positionOf(at) << bit;
  return lane;
}

Layout projected(Layout layout, Bits bits) {
  for (Slot& slot : layout)
    if (slot.kind == Slot::Index && (bits >> slot.value & 1U) == 0) slot = {Slot::Copy};
  return layout;
}

const Move& Transition::moveFor(Bits at) const {
  unsigned fixedBits = 0;
  for (int bit = 0; bit < family->sourceBits; ++bit)
    if (family->from[bit] == Family::kFixed) fixedBits |= 1U << bit;
  return *family->find(laneOf(source, at) & fixedBits, laneOf(result, at) & family->guardBits);
}

Layout Transition::operandLayout() const {
  Layout layout = source;
  if (family->first().sources > 1) layout[family->sourceBits - 1] = {};
  return layout;
}

Slot Transition::sourceSelector() const {
  return family->first().sources > 1 ? source[family->sourceBits - 1] : Slot{};
}
Slot Transition::resultSelector() const {
  return family->first().results > 1 ? result[family->resultBits - 1] : Slot{};
}

void appendTransitions(const Family& family, const Layout& result, Bits bits, bool oddGaps,
                       std::vector<Transition>& transitions) {
  const int gapPositions = oddGaps ? 2 : 1;
  const Bits registers = bits & ~placedBits(result);
  if (family.first().results == 1) {
    Enumeration(family, result, registers, gapPositions, transitions).run();
    return;
  }
  Layout both = result;
  Slot& selector = both[family.resultBits - 1];
  for (Bits rest = registers; rest != 0; rest &= rest - 1) {
    selector = Slot::index(std::countr_zero(rest));
    Enumeration(family, both, registers & ~(Bits{1} << selector.value), gapPositions, transitions).run();
  }
  for (int only = 0; only < gapPositions; ++only) {
    selector = Slot::gap(Slot::Gap, only);
    Enumeration(family, both, registers, gapPositions, transitions).run();
  }
}

}  // namespace lanesmith::search::layout
