#include "cost/trace.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "exec/run.h"
#include "support/limits.h"

namespace lanesmith::cost {
namespace {

using Kind = ir::Type::Kind;

/// Rows of 32 bytes go round 16 banks, and banks `b` and `b + 8` form a group. A bank serves one access a
/// cycle; a group serves two reads or one write.
void placeInBanks(std::span<const exec::Access> accesses, Step& step) {
  constexpr int kRowShift = 5;
  constexpr int kBanks = 16;
  constexpr int kGroups = 8;
  std::array<int, kBanks> rows{};
  std::optional<int64_t> previous;
  for (const exec::Access& access : accesses) {
    if (access.length <= 0) continue;
    const int64_t first = access.offset >> kRowShift;
    const int64_t count =
        ((access.offset & ((1 << kRowShift) - 1)) + access.length - 1) / (1 << kRowShift) + 1;
    for (int64_t row = first; row < first + count; ++row) {
      if (row != std::exchange(previous, row)) ++rows[row & (kBanks - 1)];
    }
  }
  int passes = 1;
  for (int bank = 0; bank < kBanks; ++bank) {
    if (rows[bank] == 0) continue;
    step.banks |= static_cast<uint16_t>(1U << bank);
    passes = std::max(passes, rows[bank] + (accesses.front().isStore ? rows[bank ^ kGroups] : 0));
  }
  step.passes = static_cast<uint8_t>(std::min(passes, UINT8_MAX));
}

class Tracer final : public exec::Observer {
 public:
  Tracer(const Model& model, const ir::Function& function)
      : model_(model), function_(function), origins_(function.values.size()) {}

  Trace finish() && {
    endScope();
    return std::move(trace_);
  }

  void executed(const ir::Op& op, std::span<const isa::Value* const> /*operands*/,
                std::span<const isa::Value> /*results*/, std::span<const exec::Access> accesses) override {
    justLeft_ = nullptr;
    if (op.name.starts_with("arith.") && op.name != "arith.select") return;
    if (const auto entry = classify(op)) {
      addStep(op, *entry, accesses);
    } else if (!op.results.empty()) {
      passThrough(op);
    } else if (!inScope_) {
      // The compiler wraps each run of bare vector instructions in a scope, which DMA or a sync ends.
      endScope();
    }
  }

  void entered(const ir::Op& op, const ir::Region& /*region*/) override {
    if (op.name == "pto.vecscope") {
      endScope();
      inScope_ = true;
    } else if (op.name != "scf.if") {
      mark_ = std::max(mark_, justLeft_ == &op ? Step::Mark::Iteration : Step::Mark::Loop);
    }
    justLeft_ = nullptr;
  }

  void left(const ir::Op& op, const ir::Region& /*region*/) override {
    justLeft_ = &op;
    if (op.name != "pto.vecscope") return;
    endScope();
    inScope_ = false;
  }

  void forwarded(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) override {
    // Carried values may swap places, so read them all first.
    moving_.clear();
    for (const ir::ValueId value : from) moving_.push_back(origins_[value]);
    for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) origins_[to[i]] = moving_[i];
  }

 private:
  /// Where the contents of a value were made. Bitcasts keep this: it is the bits that the hardware sees.
  struct Origin {
    int32_t scope = -1;
    uint32_t step = 0;
    int32_t maskBytes = 0;
  };
  struct Classified {
    int maskBytes = -1;
    std::optional<ir::ValueId> mask;
    std::optional<size_t> entry;
  };

  [[nodiscard]] bool madeHere(const Origin& origin) const {
    return origin.scope == std::ssize(trace_.scopes);
  }

  std::optional<size_t> classify(const ir::Op& op) {
    const auto [place, fresh] = classified_.try_emplace(&op);
    Classified& known = place->second;
    if (fresh) known.mask = maskOperand(function_, op);
    const int maskBytes = known.mask ? maskBytesOf(*known.mask) : 0;
    if (maskBytes != std::exchange(known.maskBytes, maskBytes))
      known.entry = model_.classify(function_, op, maskBytes);
    return known.entry;
  }

  [[nodiscard]] int maskBytesOf(ir::ValueId mask) const {
    const int made = origins_[mask].maskBytes;
    return made != 0 ? made : ir::bytes(function_.typeOf(mask).element);
  }

  void passThrough(const ir::Op& op) {
    Origin latest;
    for (const ir::ValueId operand : op.operands) {
      Origin origin = origins_[operand];
      if (function_.typeOf(operand).is(Kind::Mask)) origin.maskBytes = maskBytesOf(operand);
      if (std::tie(origin.scope, origin.step) >= std::tie(latest.scope, latest.step)) latest = origin;
    }
    for (const ir::ValueId result : op.results) origins_[result] = latest;
  }

  void addStep(const ir::Op& op, size_t entry, std::span<const exec::Access> accesses) {
    if (++steps_ > limits::kScheduledInstructions) {
      throw Error(op.location,
                  fmt::format("the kernel executes more than the limit of {} vector instructions; "
                              "cost a shorter run, with --arg if its length is an argument",
                              limits::kScheduledInstructions));
    }
    const auto index = static_cast<uint32_t>(scope_.steps.size());
    Step step{.firstInput = static_cast<uint32_t>(scope_.inputs.size()),
              .entry = static_cast<uint16_t>(entry),
              .mark = std::exchange(mark_, Step::Mark::None)};
    for (const ir::ValueId operand : op.operands) {
      if (madeHere(origins_[operand])) scope_.inputs.push_back(origins_[operand].step);
    }
    orderByBarriers(op, index, step);
    step.inputCount = static_cast<uint8_t>(scope_.inputs.size() - step.firstInput);
    placeInBanks(accesses, step);
    for (const ir::ValueId result : op.results) {
      const Kind kind = function_.typeOf(result).kind;
      if (kind == Kind::Scalar || kind == Kind::Pointer) continue;
      origins_[result] = {static_cast<int32_t>(trace_.scopes.size()), index};
      if (kind == Kind::Register) ++step.registers;
    }
    scope_.steps.push_back(step);
  }

  /// A barrier's kind names the accesses that it waits for and those that wait for it, as in `VST_VLD`.
  void orderByBarriers(const ir::Op& op, uint32_t index, Step& step) {
    const SubUnit unit = model_.rates[step.entry].unit;
    if (unit == SubUnit::Load && loadBarrier_) scope_.inputs.push_back(*loadBarrier_);
    if (unit == SubUnit::Store && storeBarrier_) scope_.inputs.push_back(*storeBarrier_);
    if (unit != SubUnit::Barrier) return;
    const std::string_view kind = op.text("kind");
    const bool all = kind.ends_with("_ALL");
    step.awaitsLoads = all || kind.starts_with("VLD_");
    step.awaitsStores = all || kind.starts_with("VST_");
    if (all || kind.ends_with("_VLD")) loadBarrier_ = index;
    if (all || kind.ends_with("_VST")) storeBarrier_ = index;
  }

  void endScope() {
    mark_ = Step::Mark::None;
    if (scope_.steps.empty()) return;
    trace_.scopes.push_back(std::exchange(scope_, {}));
    loadBarrier_ = storeBarrier_ = std::nullopt;
  }

  const Model& model_;
  const ir::Function& function_;
  Trace trace_;
  Scope scope_;
  int64_t steps_ = 0;
  std::vector<Origin> origins_;  ///< By value.
  std::vector<Origin> moving_;
  std::unordered_map<const ir::Op*, Classified> classified_;
  std::optional<uint32_t> loadBarrier_;
  std::optional<uint32_t> storeBarrier_;
  Step::Mark mark_ = Step::Mark::None;
  const ir::Op* justLeft_ = nullptr;  ///< To tell a loop's next iteration from its first.
  bool inScope_ = false;
};

}  // namespace

Trace takeTrace(const Model& model, const exec::Program& program, std::span<const int64_t> scalars,
                const Deadline& deadline) {
  ir::walk(program.function().body, [](const ir::Op& op) {
    if (!op.isLogical()) return;
    throw Error(op.location, fmt::format("'{}' is a logical op, which has no cycles until it is lowered; "
                                         "'lanesmith optimize' lowers the kernel and reports its cost",
                                         op.name));
  });
  std::vector<exec::Datum> arguments;
  for (const int64_t bits : scalars) arguments.push_back({.scalar = static_cast<uint64_t>(bits)});
  Tracer tracer(model, program.function());
  const exec::RunResult run =
      exec::run(program, std::move(arguments), {.skipData = true, .observer = &tracer, .deadline = deadline});
  if (run.fault) throw Error(run.fault->where, run.fault->message);
  return std::move(tracer).finish();
}

}  // namespace lanesmith::cost
