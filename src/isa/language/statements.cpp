#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "isa/language/evaluator.h"
#include "isa/language/operators.h"

namespace lanesmith::isa {

std::optional<Item> Evaluator::execute(std::span<const Statement> statements) {
  ++depth_;
  std::optional<Item> result;
  for (const Statement& statement : statements) {
    result = locating(statement.position, [&] { return dispatch(statement); });
    if (result) break;
  }
  --depth_;
  return result;
}

std::optional<Item> Evaluator::scoped(std::span<const Statement> statements) {
  const size_t outer = locals_.size();
  std::optional<Item> result = execute(statements);
  forget(outer);
  return result;
}

std::optional<Item> Evaluator::dispatch(const Statement& statement) {
  switch (statement.kind) {
    case Statement::Kind::Let: declareAll(statement.names, evaluate(statement.value)); break;
    case Statement::Kind::Assign: assign(statement.target, evaluate(statement.value)); break;
    case Statement::Kind::Evaluate:
      if (!evaluate(statement.value).is<None>()) throw Error("the value of this call is not used");
      break;
    case Statement::Kind::For: return loop(statement);
    case Statement::Kind::Repeat: repeat(statement); break;
    case Statement::Kind::If: return conditional(statement);
    case Statement::Kind::Rely: assembler_.rely(evaluate(statement.value).fact()); break;
    case Statement::Kind::Return: return evaluate(statement.value);
  }
  return std::nullopt;
}

void Evaluator::declareAll(std::span<const Name> names, Item value) {
  if (names.size() == 1) return declare(names[0], std::move(value));
  if (value.list().size() != names.size()) value.expected(fmt::format("a list of {}", names.size()));
  for (size_t index = 0; index < names.size(); ++index) declare(names[index], value.list()[index]);
}

std::optional<Item> Evaluator::loop(const Statement& statement) {
  const size_t outer = locals_.size();
  for (Item& item : elementsOf(assembler_, evaluate(statement.value))) {
    declareAll(statement.names, std::move(item));
    std::optional<Item> result = execute(statement.body);
    forget(outer);
    if (result) return result;
  }
  return std::nullopt;
}

void Evaluator::runTimeBlock(std::span<const Statement> statements) {
  if (scoped(statements)) throw Error("a 'return' may not depend on run time; use '?:'");
}

std::optional<Item> Evaluator::conditional(const Statement& statement) {
  const Item condition = evaluate(statement.value);
  if (const auto* holds = condition.get<int64_t>())
    return scoped(*holds != 0 ? statement.body : statement.otherwise);
  for (const bool wanted : {true, false}) {
    assembler_.enter(condition.bits(), wanted, false);
    runTimeBlock(wanted ? statement.body : statement.otherwise);
    assembler_.leave();
  }
  return std::nullopt;
}

void Evaluator::repeat(const Statement& statement) {
  const Bits count = evaluate(statement.value).bits();
  const bool carries = statement.target.kind == Expression::Kind::Variable;
  const Bits initial = carries ? evaluate(statement.target).bits() : count;
  const Bits last = assembler_.repeat(count, initial, [&](const Bits& counter, const Bits& carried) {
    const size_t outer = std::exchange(writable_, locals_.size());
    if (carries) declare(statement.target.name, {carried});
    declareAll(statement.names, {counter});
    runTimeBlock(statement.body);
    const Bits next = carries ? toBits(assembler_, locals_[writable_].item, carried.width) : carried;
    forget(std::exchange(writable_, outer));
    return next;
  });
  if (carries) assign(statement.target, {last});
}

Binding& Evaluator::assignable(const Expression& expression) {
  Binding* binding = expression.kind == Expression::Kind::Variable ? find(expression.name) : nullptr;
  if (binding == nullptr) throw Error("only a result, a local name or one of their lanes can be assigned to");
  if (binding < locals_.data() + writable_)
    throw Error("a 'repeat' may assign to one name outside it, which follows 'with'");
  return *binding;
}

void Evaluator::assign(const Expression& target, const Item& value) {
  if (target.kind == Expression::Kind::Index) return assignLane(target, value);
  const bool viewed = target.kind == Expression::Kind::View;
  Binding& binding = assignable(viewed ? target.parts[0] : target);
  if (binding.item.is<None>()) return;
  Item fitted = value;
  if (viewed || binding.item.is<Vector>()) {
    const Vector& old = binding.item.vector();
    fitted = {reshape(assembler_, value, viewed ? old.viewed(target.integer) : old).viewed(old.laneBits)};
  }
  const bool always = binding.depth == assembler_.depth();
  binding.item =
      always ? fitted : merge(assembler_, assembler_.reachedSince(binding.depth), fitted, binding.item);
}

void Evaluator::assignLane(const Expression& target, const Item& value) {
  const int64_t index = evaluate(target.parts[1]).integer();
  const Expression& of = target.parts[0];
  const bool viewed = of.kind == Expression::Kind::View;
  Binding& binding = assignable(viewed ? of.parts[0] : of);
  if (binding.item.is<None>()) return;
  const bool always = binding.depth == assembler_.depth();

  if (!viewed && binding.item.is<List>()) {
    std::vector<Item> items = binding.item.list();
    Item& item = items[checkedIndex(index, items.size())];
    item = always ? value : merge(assembler_, assembler_.reachedSince(binding.depth), value, item);
    binding.item = listOf(std::move(items));
    return;
  }

  Vector vector = binding.item.vector();
  const int ownLaneBits = vector.laneBits;
  binding.item = {};  // So that the cells are copied only if something else shares them.
  if (viewed) vector = vector.viewed(of.integer);
  const size_t lane = checkedIndex(index, vector.size());
  Bits bits = toBits(assembler_, value, vector.laneBits);
  if (!always)
    bits = assembler_.ite(assembler_.reachedSince(binding.depth), bits, vector.lane(assembler_, lane));
  std::vector<Slot> cells;
  assembler_.split(bits, vector.cellBits, cells);
  if (vector.cells.use_count() > 1) vector.cells = std::make_shared<std::vector<Slot>>(*vector.cells);
  std::ranges::copy(cells, vector.cells->data() + lane * cells.size());
  vector.laneBits = ownLaneBits;
  binding.item = {std::move(vector)};
}

}  // namespace lanesmith::isa
