#include "isa/language/library.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "isa/language/builtins.h"
#include "isa/language/evaluator.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

// In the order of `ir::Element`.
constexpr auto kElements = std::to_array<std::string_view>(
    {"i1",  "i8",  "i16",  "i32", "i64", "index", "s8",   "s16",  "s32",  "s64",    "u8",     "u16",   "u32",
     "u64", "f16", "bf16", "f32", "f64", "e4m3",  "e5m2", "hif8", "e8m0", "e1m2x2", "e2m1x2", "bf16x2"});

std::vector<std::pair<std::string_view, Item>> predefined() {
  std::vector<std::pair<std::string_view, Item>> all{
      {"none", {None{}}}, {"true", truth(true)}, {"false", truth(false)}, {"unspecified", {Unspecified{}}}};
  for (size_t index = 0; index < kElements.size(); ++index) {
    all.emplace_back(kElements[index], Item{static_cast<ir::Element>(index)});
  }
  for (const auto& table : {valueBuiltins(), machineBuiltins(), numericBuiltins()}) {
    for (const Builtin& builtin : table) all.emplace_back(builtin.name, Item{&builtin});
  }
  return all;
}

}  // namespace

/// Finds unknown names and forms with no evidence, and evaluates each constant after those that it uses.
class Library::Checker {
 public:
  explicit Checker(Library& library) : library_(library), waiting_(library.globals_.size()) {}

  void declare(Name name, const Position& position, std::optional<Item> value, const Definition* definition) {
    if (library_.globals_[name] || waiting_[name] != nullptr) {
      throw Error(position.location(), fmt::format("'{}' is already defined", library_.spelling(name)));
    }
    library_.globals_[name] = std::move(value);
    waiting_[name] = definition;
  }

  void define(Name name) {
    const Definition* definition = std::exchange(waiting_[name], nullptr);
    if (definition == nullptr) return;
    if (++depth_ > limits::kNesting)
      throw Error(definition->position.location(), "definitions nest too deeply");
    std::vector<Name> outer = std::exchange(locals_, definition->parameters);
    check(definition->body);
    locals_ = std::move(outer);
    --depth_;
    if (definition->isFunction) return;
    Tape tape;
    Traits traits;
    Assembler assembler(tape, traits);
    library_.globals_[name] = Evaluator(library_, assembler).known(definition->body[0].value);
  }

  void check(const OpSpec& op) {
    locals_ = {library_.op_, library_.vpto_};
    for (const auto* parameters : {&op.operands, &op.results}) {
      for (const Parameter& parameter : *parameters) {
        locals_.push_back(parameter.name);
        for (const auto* argument : {&parameter.lanes, &parameter.element}) {
          if (const auto name = library_.parameterOf(*argument)) locals_.push_back(*name);
        }
      }
    }
    check(op.body, false);
  }

 private:
  void check(const Block& block, bool graded) {
    const size_t outer = locals_.size();
    graded |= block.evidence.has_value();
    for (const Clause& clause : block.clauses) {
      if (clause.value) check(*clause.value);
      if (clause.fallback) check(*clause.fallback);
      locals_.insert(locals_.end(), clause.names.begin(), clause.names.end());
      graded |= clause.kind == Clause::Kind::Unsupported;
    }
    if (!graded && block.forms.empty())
      throw Error(block.position.location(), "this needs an 'evidence' line");
    // The statements around the forms see the names that those declare.
    for (const Statement& statement : block.before)
      locals_.insert(locals_.end(), statement.names.begin(), statement.names.end());
    for (const Block& form : block.forms) check(form, graded);
    for (const Block& form : block.forms) adopt(form);
    check(block.before);
    check(block.after);
    locals_.resize(outer);
  }

  void adopt(const Block& form) {
    for (const Clause& clause : form.clauses)
      locals_.insert(locals_.end(), clause.names.begin(), clause.names.end());
    for (const Statement& statement : form.before)
      locals_.insert(locals_.end(), statement.names.begin(), statement.names.end());
    for (const Block& inner : form.forms) adopt(inner);
  }

  void check(const std::vector<Statement>& statements) {
    const size_t outer = locals_.size();
    for (const Statement& statement : statements) {
      check(statement.target);
      check(statement.value);
      locals_.insert(locals_.end(), statement.names.begin(), statement.names.end());
      check(statement.body);
      check(statement.otherwise);
    }
    locals_.resize(outer);
  }

  void check(const Expression& expression) {
    const bool declares = expression.kind == Expression::Kind::Comprehension;
    if (declares) locals_.push_back(expression.name);
    for (const Expression& part : expression.parts) check(part);
    if (declares) locals_.pop_back();
    if (expression.kind != Expression::Kind::Variable || std::ranges::count(locals_, expression.name) > 0)
      return;
    define(expression.name);
    if (!library_.globals_[expression.name]) {
      throw Error(expression.position.location(),
                  fmt::format("'{}' is not defined", library_.spelling(expression.name)));
    }
  }

  Library& library_;
  std::vector<const Definition*> waiting_;
  std::vector<Name> locals_;
  int depth_ = 0;
};

Library::Library(std::vector<NamedText> files)
    : files_(std::move(files)),
      op_(declarations_.names.intern("op")),
      vpto_(declarations_.names.intern("vpto")) {
  for (auto& [name, item] : predefined()) {
    globals_.resize(declarations_.names.intern(name) + 1);
    globals_.back() = std::move(item);
  }
  for (const NamedText& file : files_) parseSpec(file, declarations_);
  globals_.resize(declarations_.names.size());

  Checker checker(*this);
  for (const FactSpec& fact : declarations_.facts)
    checker.declare(fact.name, fact.position, Item{&fact.fact}, nullptr);
  for (const Definition& definition : declarations_.definitions) {
    const auto value = definition.isFunction ? std::optional(Item{&definition}) : std::nullopt;
    checker.declare(definition.name, definition.position, value, &definition);
  }
  for (const Definition& definition : declarations_.definitions) checker.define(definition.name);
  for (const OpSpec& op : declarations_.ops) checker.check(op);
}

std::optional<Name> Library::parameterOf(const std::optional<Expression>& argument) const {
  if (!argument || argument->kind != Expression::Kind::Variable || globals_[argument->name])
    return std::nullopt;
  return argument->name;
}

}  // namespace lanesmith::isa
