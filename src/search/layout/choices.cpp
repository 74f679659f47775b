#include "search/layout/choices.h"

#include <algorithm>
#include <bit>
#include <set>

namespace lanesmith::search::layout {
namespace {

/// No useful layout takes more than twice the register file, or leaves as few as two elements in each of many
/// registers.
int maxRegisters(const Vector& vector) {
  return std::clamp(static_cast<int>(vector.items.size()) / 4, 16, 64);
}

Bits registerBits(const Vector& vector, const Layout& layout) { return vector.bits & ~placedBits(layout); }

/// Whether `holds` for the first element of each register or footprint that is not all padding.
template <typename Predicate>
bool holdsForEach(const Vector& vector, const Layout& layout, const Predicate& holds) {
  const Bits registers = registerBits(vector, layout);
  bool all = 1 << std::popcount(registers) <= maxRegisters(vector);
  if (all)
    forEachSubset(registers, [&](Bits at) { all = all && (vector.itemAt(at) == kAnyItem || holds(at)); });
  return all;
}

/// The index bit with this stride, or else a gap.
Slot slotWithStride(const Vector& vector, int64_t stride) {
  const auto found = std::ranges::find(vector.strides, stride);
  return found == vector.strides.end() ? Slot{}
                                       : Slot::index(static_cast<int>(found - vector.strides.begin()));
}

bool isZeroGap(const Port& port, int laneBit) {
  const auto* registers = std::get_if<Registers>(&port.place);
  return registers != nullptr && registers->zeroGaps && 1 << laneBit < registers->layout.laneStride;
}

std::vector<Choice> choicesOf(const Demand& demand, const std::vector<Transition>& transitions,
                              bool isShuffle) {
  std::vector<Choice> choices;
  choices.reserve(transitions.size());
  for (const Transition& transition : transitions) choices.push_back({demand, transition, isShuffle});
  return choices;
}

}  // namespace

Choices::Choices(const Tile& tile, const Graph& graph) : tile_(tile), graph_(graph) {
  for (int id = 0; id < std::ssize(graph.vectors); ++id) {
    const Vector& vector = graph.vectors[id];
    if (vector.kind == Vector::Kind::Write && vector.moves != nullptr) stores_[id] = stores(vector);
  }
}

std::vector<Transition> Choices::transitionsOf(const MoveSet& moves, const Vector& vector,
                                               const Layout& layout) const {
  std::vector<Transition> transitions;
  for (const Family& family : moves.families())
    appendTransitions(family, layout, vector.bits, graph_.hasOddGaps, transitions);
  std::erase_if(transitions, [&](const Transition& transition) {
    return transition.moves > maxRegisters(vector) || (transition.merges != 0 && vector.merge == nullptr);
  });
  return transitions;
}

std::vector<Choice> Choices::direct(const Demand& demand) const {
  const Vector& vector = graph_.vectors[demand.vector];
  std::optional<Layout> unmoved;
  switch (vector.kind) {
    case Vector::Kind::Apply:
      return choicesOf(demand, transitionsOf(*vector.moves, vector, demand.layout), false);
    case Vector::Kind::Join:
      if ((placedBits(demand.layout) >> vector.selector & 1U) == 0) unmoved = demand.layout;
      break;
    case Vector::Kind::Read:
      if (vector.moves != nullptr) return choicesOf(demand, loads(vector, demand.layout), false);
      if (isInInputRegisters(vector, demand.layout)) unmoved = demand.layout;
      break;
    case Vector::Kind::Write:
      if (vector.moves != nullptr) return choicesOf(demand, stores_.at(demand.vector), false);
      unmoved = outputLayout(vector);
      break;
  }
  if (!unmoved) return {};
  return {{demand, {.source = *unmoved}}};
}

std::vector<Choice> Choices::shuffled(const Demand& demand) const {
  const Vector& vector = graph_.vectors[demand.vector];
  if (vector.shuffles == nullptr) return {};
  return choicesOf(demand, transitionsOf(*vector.shuffles, vector, demand.layout), true);
}

Usage Choices::usageOf(const Choice& choice) const {
  const Vector& vector = graph_.vectors[choice.demand.vector];
  const Transition& transition = choice.transition;
  if (transition.family == nullptr || vector.invariant) return {};
  const Move& move = transition.family->first();
  const Usage moves =
      (vector.kind == Vector::Kind::Write ? tile_.storeUsage(move) : move.usage) * transition.moves;
  return transition.merges == 0 ? moves : moves + vector.merge->usage * transition.merges;
}

void Choices::appendDemands(const Choice& choice, std::vector<Demand>& demands) const {
  const Vector& vector = graph_.vectors[choice.demand.vector];
  if (choice.isShuffle) {
    demands.push_back({choice.demand.vector, choice.operandLayout()});
    return;
  }
  for (const Vector::Operand& operand : vector.operands)
    demands.push_back({static_cast<uint16_t>(operand.vector),
                       projected(choice.operandLayout(), graph_.vectors[operand.vector].bits)});
}

int64_t Choices::loadOffset(const Vector& read, const Transition& load, Bits at) const {
  return siteOf(tile_, read, at).offset - load.family->first().memory[laneOf(load.source, at)];
}

std::vector<Transition> Choices::loads(const Vector& read, const Layout& layout) const {
  std::vector<Transition> transitions = transitionsOf(*read.moves, read, layout);
  std::erase_if(transitions, [&](const Transition& load) {
    const Move& move = load.family->first();
    for (int bit = 0; bit < load.family->sourceBits; ++bit) {
      const Slot slot = load.source[bit];
      const bool fits = slot.kind == Slot::Index && read.strides[slot.value] == move.memory[size_t{1} << bit];
      if (!fits && slot.kind != Slot::Gap) return true;
    }
    return !holdsForEach(read, load.source, [&](Bits at) {
      return tile_.canLoad(move, siteOf(tile_, read, at).port, loadOffset(read, load, at));
    });
  });
  return transitions;
}

int Choices::storedCount(const Vector& write, const Transition& store, Bits at) const {
  int count = 0;
  const auto [output, first] = write.outputAt(at);
  bool isPrefix = true;
  forEachSubset(placedBits(store.result), [&](Bits within) {
    if (write.items[at | within] == kAnyItem) return;
    isPrefix = isPrefix && laneOf(store.result, within) == static_cast<unsigned>(count) &&
               write.outputAt(at | within).second == first + count;
    ++count;
  });
  // A whole store needs no mask, so its elements may come in any order.
  const bool isWhole = count == store.family->first().resultLanes && !tile_.problem().prefix;
  return isPrefix || isWhole ? count : -1;
}

std::vector<Transition> Choices::stores(const Vector& write) const {
  std::vector<Transition> transitions;
  for (const Family& family : write.moves->families()) {
    Layout footprint{};
    for (int bit = 0; bit < family.resultBits; ++bit)
      footprint[bit] = slotWithStride(write, family.first().memory[size_t{1} << bit]);
    appendTransitions(family, footprint, write.bits, graph_.hasOddGaps, transitions);
  }
  std::erase_if(transitions, [&](const Transition& store) {
    return !holdsForEach(write, store.result, [&](Bits at) {
      const Site site = siteOf(tile_, write, at);
      const int count = storedCount(write, store, at);
      return count > 0 && tile_.canStore(store.family->first(), site.port, site.offset, count);
    });
  });
  return transitions;
}

bool Choices::isInInputRegisters(const Vector& read, const Layout& layout) const {
  const Port& port = tile_.problem().inputs[siteOf(tile_, read, 0).port];
  const bool isUniform = std::holds_alternative<Uniform>(port.place);
  const int64_t width = ir::bytes(port.element);
  for (int bit = 0; bit < Family::kMaxBits; ++bit) {
    const Slot slot = layout[bit];
    if ((slot.kind == Slot::Index && read.strides[slot.value] != width << bit) ||
        (slot.kind == Slot::ZeroGap && !isZeroGap(port, bit)) || (slot.kind == Slot::Copy && !isUniform))
      return false;
  }
  return isUniform || holdsForEach(read, layout, [&](Bits at) {
           return siteOf(tile_, read, at).offset == laneOf(layout, at) * width;
         });
}

std::optional<Layout> Choices::outputLayout(const Vector& write) const {
  const int64_t width = ir::bytes(write.element);
  Layout layout{};
  for (int bit = 0; width << bit < ir::kRegisterBytes; ++bit) {
    const auto wantsZero = [&](const Piece& piece) {
      return isZeroGap(tile_.problem().outputs[piece.output].port, bit);
    };
    layout[bit] = std::ranges::any_of(write.pieces, wantsZero) ? Slot{Slot::ZeroGap}
                                                               : slotWithStride(write, width << bit);
  }
  const bool fits =
      holdsForEach(write, layout, [&](Bits at) { return siteOf(tile_, write, at).offset == 0; });
  return fits ? std::optional(layout) : std::nullopt;
}

}  // namespace lanesmith::search::layout
