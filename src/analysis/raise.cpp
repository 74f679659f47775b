// From the ops of vector scopes to a `LoopNest`.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analysis/loop_nest.h"
#include "ir/barrier.h"

namespace lanesmith::analysis {
namespace {

class Raiser {
 public:
  Raiser(const OpTable& ops, const ir::Function& function, const Evolution& evolution)
      : function_(function),
        evolution_(evolution),
        nest_{&ops, {}, static_cast<ir::ValueId>(function.values.size())} {}

  /// Throws a `Refusal`.
  LoopNest raise(std::span<const ir::Op* const> scopes) && {
    for (const ir::Op* scope : scopes) {
      if (!scope->results.empty()) throw Refusal{scope, "gives values"};
      if (scope != scopes.front())
        nest_.body.push_back({&nest_.ops->of({"pto.mem_bar", {}, {}, {{"kind", ir::kFullBarrier}}})});
      append(scope->regions.front(), nest_.body);
    }
    return std::move(nest_);
  }

 private:
  void append(const ir::Region& region, Block& block) {
    inside_.insert(region.arguments.begin(), region.arguments.end());
    for (const ir::Op& op : statementsOf(region)) {
      inside_.insert(op.results.begin(), op.results.end());
      if (isInstruction(op)) {
        instruction(op, block);
      } else if (const CountedLoop* counted = evolution_.loop(op)) {
        loop(ir::ForOp(op), *counted, block);
      } else if (isIf(op) && op.results.empty()) {
        branch(op, block);
      } else {
        throw Refusal{&op, "has no trip count"};
      }
    }
  }

  void loop(ir::ForOp op, const CountedLoop& counted, Block& block) {
    Statement made{.source = &op.op(),
                   .counter = counted.counter,
                   .trips = closed(counted.trips, op.op()),
                   .label = op.induction()};
    append(op.body(), made.body);
    for (const auto& [initial, argument, next, result] : op.carried()) {
      if (hasIndex(function_.typeOf(argument))) continue;
      if (isScalar(function_.typeOf(argument))) throw Refusal{&op.op(), "carries a float"};
      made.operands.emplace_back(valueOf(initial));
      made.arguments.push_back(argument);
      made.nexts.push_back(valueOf(next));
      made.results.push_back(result);
    }
    block.push_back(std::move(made));
  }

  /// Each side becomes a loop of no trip or one, as the vendor advises.
  void branch(const ir::Op& op, Block& block) {
    const Index taken = closed(evolution_.unsignedOf(ir::IfOp(op).condition()), op);
    for (const ir::Region& side : op.regions) {
      const Index trips = &side == &op.regions.front() ? taken : 1 - taken;
      const ir::ValueId id = nest_.fresh();
      append(side, block
                       .emplace_back(Statement{
                           .source = &op, .counter = Atom::counter(id, trips), .trips = trips, .label = id})
                       .body);
    }
  }

  void instruction(const ir::Op& op, Block& block) {
    if (op.isLogical()) throw Refusal{&op, "is a logical op"};
    Statement made{&nest_.ops->of(function_, op), {}, op.results, &op};
    if (made.is(OpClass::Stateful)) throw Refusal{&op, "changes a special register, or uses another pipe"};
    if (made.is(OpClass::Bitcast)) {
      aliases_[op.results[0]] = valueOf(op.operands[0]);
      return;
    }
    const bool isClosed = op.results.size() == 1 && !made.info->traits().stores &&
                          (hasIndex(made.info->form.results[0]) || evolution_.of(op.results[0]).isConstant());
    if (!isClosed) push(std::move(made), op, block);
  }

  void push(Statement made, const ir::Op& op, Block& block) {
    for (const ir::ValueId operand : op.operands) {
      const bool isIndex = hasIndex(function_.typeOf(operand)) || evolution_.of(operand).isConstant();
      made.operands.push_back(isIndex ? Operand(closed(evolution_.of(operand), op))
                                      : Operand(valueOf(operand)));
    }
    if (made.is(OpClass::TailMask)) {
      made.operands[0] =
          unclamped(evolution_.unsignedOf(op.operands[0]), lanesOfMask(made.info->form.results[0]));
    } else if (made.is(OpClass::Load) || made.is(OpClass::Store)) {
      foldAddress(made, op);
    } else if (const std::optional<Index> left = evolution_.positionalCount(op)) {
      countFrom(made, *left);
    }
    if (made.info->pointerOperand >= 0 && !made.address().root())
      throw Refusal{&op, "has an address with no closed form"};
    block.push_back(std::move(made));
  }

  /// Drops a post-update, and moves all that is added to the address into the pointer.
  void foldAddress(Statement& access, const ir::Op& op) {
    const OpInfo& info = *access.info;
    Index address = access.address();
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (info.addressScales[i] != 0)
        address = address + evolution_.signedOf(op.operands[i]) * info.addressScales[i];
      if (info.addressScales[i] != 0 || info.advanceScales[i] != 0) access.operands[i] = Index(0);
    }
    access.operands[info.pointerOperand] = std::move(address);
    if (info.form.results.empty() || !isPointer(info.form.results.back())) return;
    isa::Form plain = info.form;
    plain.results.pop_back();
    access.results.pop_back();
    access.info = &nest_.ops->of(plain, op.location);
  }

  void countFrom(Statement& mask, const Index& left) {
    const ir::Type type = mask.info->form.results[0];
    const ir::Type count = ir::Type::scalar(ir::Element::I32);
    mask.info = &nest_.ops->of({fmt::format("pto.plt_b{}", ir::bits(type.element)), {count}, {type, count}});
    mask.operands = {left};
    mask.results.push_back(nest_.fresh());
  }

  [[nodiscard]] ir::ValueId valueOf(ir::ValueId value) const {
    const auto found = aliases_.find(value);
    return found == aliases_.end() ? value : found->second;
  }

  [[nodiscard]] Index closed(const Index& index, const ir::Op& user) const {
    return index.with([&](const Atom& atom) -> std::optional<Index> {
      if (atom->kind == Atom::Kind::Value && inside_.contains(static_cast<ir::ValueId>(atom->id)))
        throw Refusal{&user, "takes an integer or a pointer with no closed form"};
      return std::nullopt;
    });
  }

  const ir::Function& function_;
  const Evolution& evolution_;
  LoopNest nest_;
  std::set<ir::ValueId> inside_;
  std::map<ir::ValueId, ir::ValueId> aliases_;  ///< What each bitcast casts.
};

}  // namespace

std::variant<LoopNest, Refusal> raise(const OpTable& ops, const ir::Function& function,
                                      const Evolution& evolution, std::span<const ir::Op* const> scopes) {
  try {
    return Raiser(ops, function, evolution).raise(scopes);
  } catch (const Refusal& refusal) {
    return refusal;
  }
}

}  // namespace lanesmith::analysis
