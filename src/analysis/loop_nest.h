// The vector code of a scope as a nest of counted loops, in which every integer and address is an `Index`.
// A value is a register of bits and has no type, so a nest has no bitcasts.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "analysis/evolution.h"
#include "ir/op_kind.h"

namespace lanesmith::analysis {

using Operand = std::variant<ir::ValueId, Index>;

struct Statement;
using Block = std::vector<Statement>;

/// An instruction or a loop.
///
/// A load or a store has its whole byte address as its pointer operand. The count of a `TailMask` may be
/// negative, which means zero. Results that are integers or pointers are never used.
struct Statement {
  const OpInfo* info = nullptr;  ///< Null for a loop.
  /// Of a loop: the initial values of what it carries.
  std::vector<Operand> operands;
  std::vector<ir::ValueId> results;
  const ir::Op* source = nullptr;  ///< For its location and its names; may be null.

  // Of a loop.
  std::optional<Atom> counter;
  Index trips;  ///< Never negative.
  std::vector<ir::ValueId> arguments;
  std::vector<ir::ValueId> nexts;
  Block body;
  /// Stays the same when the loop is copied, so that a schedule can name it.
  int64_t label = 0;

  [[nodiscard]] bool isLoop() const { return info == nullptr; }
  [[nodiscard]] bool is(OpClass opClass) const { return info != nullptr && info->is(opClass); }
  [[nodiscard]] bool is(ir::OpKind kind) const { return info != nullptr && ir::isA(info->form.name, kind); }
  [[nodiscard]] bool isNamed(std::string_view name) const {
    return info != nullptr && info->form.name == name;
  }
  [[nodiscard]] ir::ValueId value(size_t operand) const { return std::get<ir::ValueId>(operands[operand]); }
  [[nodiscard]] const Index& index(size_t operand) const { return std::get<Index>(operands[operand]); }
  [[nodiscard]] const Index& address() const { return index(info->pointerOperand); }
  /// The mask that governs it.
  [[nodiscard]] std::optional<ir::ValueId> mask() const;
};

struct LoopNest {
  const OpTable* ops = nullptr;
  Block body;
  /// Values and counters from this number on are unused. Those that the nest does not define are the
  /// function's.
  ir::ValueId nextId = 0;

  [[nodiscard]] ir::ValueId fresh() { return nextId++; }
};

/// Why a scope has no nest.
struct Refusal {
  const ir::Op* op;
  std::string reason;
};

/// One nest for vector scopes that run one after another, with a full barrier between each two.
[[nodiscard]] std::variant<LoopNest, Refusal> raise(const OpTable& ops, const ir::Function& function,
                                                    const Evolution& evolution,
                                                    std::span<const ir::Op* const> scopes);

/// Calls `visit` on each statement, in order, and before those nested in it.
template <typename BlockType, typename Visit>
void forEachStatement(BlockType& block, const Visit& visit) {
  for (auto& statement : block) {
    visit(statement);
    forEachStatement(statement.body, visit);
  }
}

/// Calls `visit` on each value that `statement` reads, in its body too.
template <typename StatementType, typename Visit>
void forEachUse(StatementType& statement, const Visit& visit) {
  for (auto& operand : statement.operands) {
    if (auto* value = std::get_if<ir::ValueId>(&operand)) visit(*value);
  }
  for (auto& inner : statement.body) forEachUse(inner, visit);
  for (auto& next : statement.nexts) visit(next);
}

/// How many instructions are written in it.
[[nodiscard]] int sizeOf(const Block& block);
/// How many loops lie one inside the other.
[[nodiscard]] int depthOf(const Block& block);
[[nodiscard]] bool hasBarrier(const Block& block);
/// Equal for equal blocks, and in every run.
[[nodiscard]] uint64_t hashOf(const Block& block);

}  // namespace lanesmith::analysis
