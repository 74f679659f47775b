#include "search/layout/emit.h"

#include <map>

namespace lanesmith::search::layout {
namespace {

/// None for a register that would hold only padding.
using Value = std::optional<Operand>;

class Emitter {
 public:
  Emitter(const Tile& tile, const Graph& graph, const Choices& choices, std::span<const Choice> plan)
      : tile_(tile), graph_(graph), choices_(choices), assembler_(tile) {
    // Where a demand came up twice, only the later choice is sure not to lead back to it.
    for (const Choice& choice : plan) plan_[choice.demand] = &choice;
  }

  Assembler run() && {
    for (const auto& [demand, choice] : plan_)
      if (graph_.vectors[demand.vector].kind == Vector::Kind::Write) write(*choice);
    return std::move(assembler_);
  }

 private:
  void write(const Choice& choice) {
    const Vector& vector = graph_.vectors[choice.demand.vector];
    const Transition& store = choice.transition;
    forEachSubset(vector.bits & ~placedBits(store.source), [&](Bits at) {
      if (vector.itemAt(at) == kAnyItem) return;
      const auto [output, first] = vector.outputAt(at);
      if (store.family == nullptr)
        assembler_.setRegister(output, siteOf(tile_, vector, at).reg, *operand(choice, 0, at));
      else
        assembler_.store(store.family->first(), sources(choice, at), output, first,
                         choices_.storedCount(vector, store, at));
    });
  }

  /// The register of `demand` that holds the element `at`.
  Value valueOf(const Demand& demand, Bits at) {
    const Vector& vector = graph_.vectors[demand.vector];
    at &= vector.bits & ~placedBits(demand.layout);
    if (vector.itemAt(at) == kAnyItem) return std::nullopt;
    const auto known = values_.find({demand, at});
    if (known != values_.end()) return known->second;
    const Operand value = make(vector, *plan_.at(demand), at);
    return values_[{demand, at}] = value;
  }

  Value operand(const Choice& choice, size_t position, Bits at) {
    if (choice.isShuffle) return valueOf({choice.demand.vector, choice.operandLayout()}, at);
    const Vector::Operand& used = graph_.vectors[choice.demand.vector].operands[position];
    const Layout layout = projected(choice.operandLayout(), graph_.vectors[used.vector].bits);
    return valueOf({static_cast<uint16_t>(used.vector), layout}, at | used.at);
  }

  /// The one or two registers that a shuffle or store reads.
  std::vector<Operand> sources(const Choice& choice, Bits at) {
    const Slot selector = choice.transition.sourceSelector();
    const Bits second = selector.kind == Slot::Index ? Bits{1} << selector.value : 0;
    const Operand first = *operand(choice, 0, at & ~second);
    std::vector<Operand> both(choice.transition.family->first().sources, first);
    if (selector.kind == Slot::Index) both[1] = operand(choice, 0, at | second).value_or(first);
    if (selector.kind == Slot::ZeroGap) both[1 - selector.value] = assembler_.zeros();
    return both;
  }

  Operand make(const Vector& vector, const Choice& choice, Bits at) {
    if (choice.transition.family == nullptr) {
      if (vector.kind == Vector::Kind::Join) return *operand(choice, at >> vector.selector & 1U, at);
      const Site site = siteOf(tile_, vector, at);
      return operand::Register{site.port, site.reg};
    }
    std::vector<Operand> parts;
    forEachSubset(choice.transition.merged, [&](Bits part) {
      if (vector.itemAt(at | part) != kAnyItem) parts.push_back(move(vector, choice, at | part));
    });
    return merge(vector, parts);
  }

  /// A balanced tree, for its shorter latency.
  Operand merge(const Vector& vector, std::span<const Operand> parts) {
    if (parts.size() == 1) return parts.front();
    const Operand low = merge(vector, parts.first(parts.size() / 2));
    const Operand high = merge(vector, parts.subspan(parts.size() / 2));
    return assembler_.run(*vector.merge, {low, high}).front();
  }

  Operand move(const Vector& vector, const Choice& choice, Bits at) {
    const Transition& transition = choice.transition;
    const Move& move = transition.moveFor(at);
    const unsigned result = transition.resultSelector().positionOf(at);
    if (choice.isShuffle) return assembler_.run(move, sources(choice, at))[result];
    if (vector.kind == Vector::Kind::Read)
      return assembler_.load(move, siteOf(tile_, vector, at).port,
                             choices_.loadOffset(vector, transition, at))[result];
    std::vector<Operand> operands;
    for (size_t position = 0; position < vector.operands.size(); ++position)
      operands.push_back(*operand(choice, position, at));
    return assembler_.apply(tile_.sourceOf(vector.itemAt(at)), move, operands);
  }

  const Tile& tile_;
  const Graph& graph_;
  const Choices& choices_;
  Assembler assembler_;
  std::map<Demand, const Choice*> plan_;
  std::map<std::pair<Demand, Bits>, Operand> values_;
};

}  // namespace

Assembler assemble(const Tile& tile, const Graph& graph, const Choices& choices,
                   std::span<const Choice> plan) {
  return Emitter(tile, graph, choices, plan).run();
}

}  // namespace lanesmith::search::layout
