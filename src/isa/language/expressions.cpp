#include <utility>

#include <fmt/format.h>

#include "isa/language/builtins.h"
#include "isa/language/evaluator.h"
#include "isa/language/operators.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using Kind = Expression::Kind;

/// Of expressions, through all the calls under way.
constexpr int kMostDepth = 4 * limits::kNesting;

void checkArguments(std::string_view name, size_t given, size_t least, size_t most) {
  if (given >= least && given <= most) return;
  throw Error(fmt::format("'{}' takes {}{} arguments, not {}", name,
                          least == most   ? ""
                          : given < least ? "at least "
                                          : "at most ",
                          given < least ? least : most, given));
}

}  // namespace

Item Evaluator::evaluate(const Expression& expression) {
  return locating(expression.position, [&] {
    if (++work_ > limits::kSpecWork) throw Error("this takes too long to evaluate");
    if (++depth_ > kMostDepth) throw Error("calls nest too deeply");
    Item item = dispatch(expression);
    --depth_;
    return item;
  });
}

Item Evaluator::known(const Expression& expression) {
  Item item = evaluate(expression);
  if (!assembler_.tape().initial.empty() && !item.isKnown()) {
    throw Error(expression.position.location(), "this must be known before run time");
  }
  return item;
}

Binding* Evaluator::find(Name name) {
  for (size_t index = locals_.size(); index > frame_; --index) {
    if (locals_[index - 1].name == name) return &locals_[index - 1];
  }
  return nullptr;
}

const Item& Evaluator::variable(Name name) {
  if (const Binding* local = find(name)) return local->item;
  if (const Item* global = library_.global(name)) return *global;
  throw Error(fmt::format("'{}' has no value here", library_.spelling(name)));
}

Item Evaluator::dispatch(const Expression& expression) {
  switch (expression.kind) {
    case Kind::Integer: return {expression.integer};
    case Kind::Text: return {std::string(expression.text)};
    case Kind::Variable: return variable(expression.name);
    case Kind::List:
    case Kind::Comprehension: return list(expression);
    case Kind::Negate:
    case Kind::Complement:
    case Kind::Not: return unary(expression);
    case Kind::Binary: return binary(expression);
    case Kind::Choice: return choice(expression);
    case Kind::Call: return call(expression);
    case Kind::Index: return index(expression);
    case Kind::View: break;
  }
  return {evaluate(expression.parts[0]).vector().viewed(expression.integer)};
}

Item Evaluator::list(const Expression& expression) {
  std::vector<Item> items;
  if (expression.kind == Kind::List) {
    items.reserve(expression.parts.size());
    for (const Expression& part : expression.parts) items.push_back(evaluate(part));
    return listOf(std::move(items));
  }
  items = elementsOf(assembler_, evaluate(expression.parts[1]));
  for (Item& item : items) {
    declare(expression.name, std::move(item));
    item = evaluate(expression.parts[0]);
    locals_.pop_back();
  }
  return listOf(std::move(items));
}

Item Evaluator::unary(const Expression& expression) {
  const Item operand = evaluate(expression.parts[0]);
  if (expression.kind == Kind::Negate) return combine(assembler_, Operator::Subtract, {int64_t{0}}, operand);
  if (const auto* value = operand.get<int64_t>())
    return expression.kind == Kind::Not ? truth(*value == 0) : Item{~*value};
  return {
      assembler_.complement(expression.kind == Kind::Not ? toBits(assembler_, operand, 1) : operand.bits())};
}

Item Evaluator::binary(const Expression& expression) {
  const Item left = evaluate(expression.parts[0]);
  const bool logical = expression.op == Operator::LogicalAnd || expression.op == Operator::LogicalOr;
  if (logical && left.is<int64_t>()) {
    const bool holds = left.integer() != 0;
    return holds == (expression.op == Operator::LogicalOr) ? truth(holds) : evaluate(expression.parts[1]);
  }
  return combine(assembler_, expression.op, left, evaluate(expression.parts[1]));
}

Item Evaluator::choice(const Expression& expression) {
  const Item condition = evaluate(expression.parts[0]);
  if (const auto* holds = condition.get<int64_t>()) return evaluate(expression.parts[*holds != 0 ? 1 : 2]);
  const auto arm = [&](bool wanted) {
    assembler_.enter(condition.bits(), wanted, true);
    Item item = evaluate(expression.parts[wanted ? 1 : 2]);
    assembler_.leave();
    return item;
  };
  const Item ifTrue = arm(true);
  return merge(assembler_, condition.bits(), ifTrue, arm(false));
}

Item Evaluator::index(const Expression& expression) {
  const Item of = evaluate(expression.parts[0]);
  const Expression& at = expression.parts[1];
  if (at.kind != Kind::Binary || at.op != Operator::Range) return subscript(assembler_, of, evaluate(at));
  const int64_t begin = evaluate(at.parts[0]).integer();
  return slice(assembler_, of, begin, evaluate(at.parts[1]).integer());
}

Item Evaluator::call(const Expression& expression) {
  const Item callee = evaluate(expression.parts[0]);
  std::vector<Item> arguments;
  arguments.reserve(expression.parts.size() - 1);
  for (const Expression& part : std::span(expression.parts).subspan(1)) arguments.push_back(evaluate(part));
  if (const auto* function = callee.get<const Definition*>())
    return inlined(**function, std::move(arguments));
  if (!callee.is<const Builtin*>()) callee.expected("a function");
  const Builtin& builtin = **callee.get<const Builtin*>();
  checkArguments(builtin.name, arguments.size(), builtin.least, builtin.most);
  return builtin.call(assembler_, arguments);
}

Item Evaluator::inlined(const Definition& function, std::vector<Item> arguments) {
  const size_t count = function.parameters.size();
  checkArguments(library_.spelling(function.name), arguments.size(), count, count);
  const size_t outer = std::exchange(frame_, locals_.size());
  for (size_t index = 0; index < count; ++index)
    declare(function.parameters[index], std::move(arguments[index]));
  std::optional<Item> result = execute(function.body);
  forget(std::exchange(frame_, outer));
  return result ? std::move(*result) : Item{};
}

}  // namespace lanesmith::isa
