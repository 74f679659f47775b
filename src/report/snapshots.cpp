#include "report/snapshots.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "ir/views.h"
#include "isa/inert_machine.h"

namespace lanesmith::report {
namespace {

using Operands = std::span<const isa::Value* const>;
using term::Term;

/// Finds the iteration that stores a byte.
class Locator final : public exec::Observer {
 public:
  void entered(const ir::Op& op, const ir::Region& /*region*/) override {
    if (!ir::isIf(op)) iterationStart_ = executed_;
  }

  void executed(const ir::Op& /*op*/, Operands /*operands*/, std::span<const isa::Value> /*results*/,
                std::span<const exec::Access> accesses) override {
    ++executed_;
    for (size_t i = 0; i < accesses.size(); ++i) {
      if (!accesses[i].isStore) continue;
      const bool copies = i > 0 && !accesses[i - 1].isStore && accesses[i - 1].length == accesses[i].length;
      stores_.push_back(
          {accesses[i], copies ? std::optional(accesses[i - 1]) : std::nullopt, iterationStart_});
    }
  }

  /// Follows `byte` back through DMA, and returns how many ops ran before the iteration that stored it.
  int64_t trace(exec::InputByte& byte) const {
    for (auto store = stores_.rbegin(); store != stores_.rend(); ++store) {
      const int64_t within = byte.offset - store->to.offset;
      if (store->to.buffer != byte.argument || within < 0 || within >= store->to.length) continue;
      if (!store->from) return store->iterationStart;
      byte = {store->from->buffer, store->from->offset + within};
    }
    return 0;
  }

 private:
  struct Store {
    exec::Access to;
    std::optional<exec::Access> from;
    int64_t iterationStart = 0;
  };
  std::vector<Store> stores_;
  int64_t executed_ = 0;
  int64_t iterationStart_ = 0;
};

class Recorder final : public exec::Observer {
 public:
  /// Ends the execution once there is nothing more to see.
  struct Complete {};

  Recorder(const ir::Function& function, int64_t start, Recording& recording)
      : start_(start), recording_(recording) {
    constexpr size_t kMostOps = 400;
    const auto hasLanes = [&](ir::ValueId value) { return isVector(function.typeOf(value)); };
    ir::walk(function.body, [&](const ir::Op& op) {
      const bool drawn =
          ir::isA(op.name, ir::Dialect::Vpto, ir::Dialect::Vmi) && op.regions.empty() &&
          (std::ranges::any_of(op.operands, hasLanes) || std::ranges::any_of(op.results, hasLanes));
      if (!drawn) return;
      if (wanted_.size() == kMostOps) {
        recording_.cutShort = fmt::format("only the first {} instructions are drawn", kMostOps);
        return;
      }
      wanted_[&op] = recording_.snapshots.size();
      recording_.snapshots.emplace_back();
    });
  }

  void executed(const ir::Op& op, Operands operands, std::span<const isa::Value> results,
                std::span<const exec::Access> accesses) override {
    const bool settled = executed_++ >= start_;
    const auto place = wanted_.find(&op);
    if (place == wanted_.end()) return;
    Snapshot& snapshot = recording_.snapshots[place->second];
    snapshot = {&op, {}, {results.begin(), results.end()}, {accesses.begin(), accesses.end()}};
    for (const isa::Value* operand : operands) snapshot.operands.push_back(*operand);
    if (settled) wanted_.erase(place);
    if (wanted_.empty()) throw Complete{};
  }

 private:
  int64_t start_;
  int64_t executed_ = 0;
  Recording& recording_;
  std::unordered_map<const ir::Op*, size_t> wanted_;
};

class StoreCatcher final : public isa::InertMachine {
 public:
  StoreCatcher(term::Pool& pool, std::vector<Written>& written) : InertMachine(pool), written_(written) {}

  void store(isa::Pipe /*pipe*/, const isa::Address& at, std::span<const Term> bytes,
             std::span<const Term> enabled) override {
    if (!at.offset.isConstant()) return;
    const int64_t offset = at.offset.signedValue();
    const bool continues = !written_.empty() && written_.back().buffer == at.buffer &&
                           written_.back().offset + std::ssize(written_.back().bytes) == offset;
    if (!continues) written_.push_back({at.buffer, offset});
    for (size_t i = 0; i < bytes.size(); ++i)
      written_.back().bytes.push_back(enabled[i].is(0) ? Term() : bytes[i]);
  }

 private:
  std::vector<Written>& written_;
};

}  // namespace

Recording record(const exec::Program& program, std::span<const int64_t> scalars,
                 std::optional<exec::InputByte> focus, term::Pool& pool, const Deadline& deadline) {
  Recording recording{.focus = focus};
  try {
    int64_t start = 0;
    if (focus) {
      Locator locator;
      exec::runSymbolic(program, scalars, pool, locator, deadline);
      start = locator.trace(*recording.focus);
    }
    Recorder recorder(program.function(), start, recording);
    exec::runSymbolic(program, scalars, pool, recorder, deadline);
  } catch (const Recorder::Complete&) {
    // Every instruction has its snapshot.
  } catch (const Error& error) {
    if (std::ranges::none_of(recording.snapshots, &Snapshot::op)) throw;
    recording.cutShort = fmt::format("the picture stops at {}: {}", error.where().str(), error.message());
  }
  std::erase_if(recording.snapshots, [](const Snapshot& snapshot) { return snapshot.op == nullptr; });
  return recording;
}

std::vector<Written> replayStores(const isa::Instruction& instruction, const Snapshot& snapshot,
                                  term::Pool& pool) {
  std::vector<const isa::Value*> operands;
  for (const isa::Value& operand : snapshot.operands) operands.push_back(&operand);
  std::vector<isa::Value> results(snapshot.results.size());
  std::vector<Written> written;
  StoreCatcher catcher(pool, written);
  instruction.evaluate(catcher, operands, results);
  return written;
}

}  // namespace lanesmith::report
