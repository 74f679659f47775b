#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/language/library.h"

namespace lanesmith::isa {

struct Binding {
  Name name = 0;
  Item item;
  size_t depth = 0;  ///< How many run-time conditions enclosed its declaration.
};

/// Runs spec code on what is known, and has the assembler write down the rest. Every failure is an `Error`
/// located in the spec.
class Evaluator {
 public:
  Evaluator(const Library& library, Assembler& assembler) : library_(library), assembler_(assembler) {}

  [[nodiscard]] Item evaluate(const Expression& expression);
  /// The same, for a value that must not depend on run time.
  [[nodiscard]] Item known(const Expression& expression);
  /// The names that `statements` declare stay declared. Gives what a `return` among them gives.
  std::optional<Item> execute(std::span<const Statement> statements);

  void declare(Name name, Item item) { locals_.push_back({name, std::move(item), assembler_.depth()}); }
  /// A local name, or null.
  [[nodiscard]] Binding* find(Name name);
  [[nodiscard]] const std::vector<Binding>& locals() const { return locals_; }
  /// Keeps the first `count` local names.
  void forget(size_t count) { locals_.resize(count); }

 private:
  Item dispatch(const Expression& expression);
  const Item& variable(Name name);
  Item list(const Expression& expression);
  Item unary(const Expression& expression);
  Item binary(const Expression& expression);
  Item choice(const Expression& expression);
  Item index(const Expression& expression);
  Item call(const Expression& expression);
  Item inlined(const Definition& function, std::vector<Item> arguments);

  std::optional<Item> dispatch(const Statement& statement);
  std::optional<Item> scoped(std::span<const Statement> statements);
  void declareAll(std::span<const Name> names, Item value);
  std::optional<Item> loop(const Statement& statement);
  std::optional<Item> conditional(const Statement& statement);
  void repeat(const Statement& statement);
  /// Runs statements that may or may not be reached, and so may not return.
  void runTimeBlock(std::span<const Statement> statements);
  Binding& assignable(const Expression& expression);
  void assign(const Expression& target, const Item& value);
  void assignLane(const Expression& target, const Item& value);

  const Library& library_;
  Assembler& assembler_;
  std::vector<Binding> locals_;
  size_t frame_ = 0;     ///< The first local of the function under way.
  size_t writable_ = 0;  ///< The first local declared inside the innermost `repeat`.
  int depth_ = 0;
  int64_t work_ = 0;
};

}  // namespace lanesmith::isa
