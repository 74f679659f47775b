#include "term/pool.h"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "support/error.h"
#include "support/hash.h"
#include "support/limits.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

uint64_t hashOf(const Node& node) {
  uint64_t hash = mix(static_cast<uint64_t>(node.kind) << 8 | node.width, node.symbol.space);
  hash = mix(hash, node.symbol.index ^ reinterpret_cast<uintptr_t>(node.function));
  for (const Term operand : node.operands) hash = mix(hash, TermHash{}(operand));
  return hash;
}

bool sameShape(const Node& a, const Node& b) {
  return a.kind == b.kind && a.width == b.width && a.function == b.function && a.symbol == b.symbol &&
         std::ranges::equal(a.operands, b.operands);
}

void grow(Pool::State& state) {
  if (state.count >= limits::kTerms) {
    throw LimitExceeded(fmt::format("the program needs more than the limit of {} terms", limits::kTerms));
  }
  std::vector<Pool::State::Slot> slots(std::max<size_t>(256, state.slots.size() * 2));
  for (const auto& slot : state.slots) {
    if (slot.node == nullptr) continue;
    size_t at = slot.hash & (slots.size() - 1);
    while (slots[at].node != nullptr) at = (at + 1) & (slots.size() - 1);
    slots[at] = slot;
  }
  state.slots = std::move(slots);
}

/// The first function of that name that the pool saw, so that nodes can compare functions by address.
const Function* representative(Pool::State& state, const Function& function) {
  const auto [known, isNew] = state.functions.try_emplace(&function);
  if (isNew) known->second = state.functionsByName.try_emplace(function.name, &function).first->second;
  return known->second;
}

bool evaluates(const Pool::Options& options, const Function& function, std::span<const Term> operands) {
  if (options.mode == Pool::Mode::Run) return true;
  if (function.meaning == Function::Meaning::Approximate) return options.mode == Pool::Mode::Refute;
  if (function.meaning != Function::Meaning::Exact) return false;
  const bool anyOrder = options.reorder && function.order == Function::Order::Sum;
  return !anyOrder || (function.isExact && function.isExact(operands[0], operands[1]));
}

}  // namespace

size_t TermHash::operator()(const Term& term) const {
  const uint64_t identity = term.isConstant() ? term.value() : ~uint64_t{term.node().id};
  return mix(identity * 0xD6E8FEB86659FD93, term.low() << 8 | term.width());
}

std::pair<Node*, bool> intern(Pool& pool, const Node& shape) {
  Pool::State& state = pool.state();
  if (size_t{state.count} * 2 >= state.slots.size() || state.count >= limits::kTerms) grow(state);
  const uint64_t hash = hashOf(shape);
  size_t at = hash & (state.slots.size() - 1);
  for (; state.slots[at].node != nullptr; at = (at + 1) & (state.slots.size() - 1)) {
    const auto& slot = state.slots[at];
    if (slot.hash == hash && sameShape(*slot.node, shape)) return {const_cast<Node*>(slot.node), false};
  }
  std::pmr::polymorphic_allocator<> allocator(&state.arena);
  Node* node = allocator.new_object<Node>(shape);
  if (!shape.operands.empty()) {
    Term* operands = allocator.allocate_object<Term>(shape.operands.size());
    std::uninitialized_copy(shape.operands.begin(), shape.operands.end(), operands);
    node->operands = {operands, shape.operands.size()};
  }
  node->id = state.count++;
  node->pool = &pool;
  state.slots[at] = {hash, node};
  return {node, true};
}

Term rawNode(Kind kind, int width, std::span<const Term> operands, const Linear* linear) {
  const auto symbolic = std::ranges::find_if_not(operands, &Term::isConstant);
  assert(symbolic != operands.end());
  const Node shape{.kind = kind, .width = static_cast<uint8_t>(width), .operands = operands};
  const auto [node, isNew] = intern(*symbolic->node().pool, shape);
  if (isNew && std::ranges::all_of(operands, isBounded)) attachBounds(*node, linear);
  const bool isKnown = node->bounds != nullptr && node->bounds->unwrapped.size() == 1;
  return isKnown ? extract(wide(node->bounds->unwrapped.low), 0, width) : whole(*node);
}

Pool::Pool(Options options) : state_(std::make_unique<State>()) { state_->options = options; }
Pool::~Pool() = default;

const Pool::Options& Pool::options() const { return state_->options; }
size_t Pool::size() const { return state_->count; }

Term Pool::variable(int width, Symbol symbol) {
  return whole(
      *intern(*this, {.kind = Kind::Variable, .width = static_cast<uint8_t>(width), .symbol = symbol}).first);
}

Term Pool::apply(const Function& function, std::span<const Term> operands) {
  if (std::ranges::all_of(operands, &Term::isConstant) && evaluates(state_->options, function, operands)) {
    auto& last = state_->evaluated;
    if (last.function == &function && std::ranges::equal(last.operands, operands)) return last.result;
    const Term result = function.define(*this, operands);
    last.function = &function;
    last.operands.assign(operands.begin(), operands.end());
    return last.result = result;
  }
  if (&function == &integerFunction()) return zext(asInteger(operands[0]), 64);
  const Node shape{.kind = Kind::Apply,
                   .width = static_cast<uint8_t>(function.width),
                   .operands = operands,
                   .function = representative(*state_, function)};
  return whole(*intern(*this, shape).first);
}

}  // namespace lanesmith::term
