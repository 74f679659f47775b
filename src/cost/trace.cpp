#include "cost/trace.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "cost/evaluator.h"
#include "cost/recorder.h"
#include "support/limits.h"

namespace lanesmith::cost {
namespace {

using Kind = Node::Kind;

/// Follows the control flow and the addresses of a program, and shows each vector op to a `Recorder`.
class Tracer {
 public:
  Tracer(const Model& model, const exec::Program& program, const Deadline& deadline)
      : function_(program.function()),
        outline_(outlineOf(model, program)),
        slots_(function_.values.size()),
        evaluator_(function_, slots_),
        recorder_(model, function_, slots_, outline_),
        states_(function_.values.size() + outline_.sites.size()),
        extents_(function_.body.arguments.size() + 1),
        deadline_(deadline) {}

  /// With `confined`, it throws `LimitExceeded` once the accesses do not fit in the Unified Buffer.
  void run(std::span<const int64_t> scalars, bool confined) {
    confined_ = confined;
    for (int i = 0; i < std::ssize(scalars); ++i) {
      const ir::Type& type = function_.argumentType(i);
      slots_[function_.body.arguments[i]] =
          isPointer(type) ? Slot{.buffer = i} : Slot{wrap(scalars[i], 64 - bits(type.element))};
    }
    runBody(outline_.body);
    checkExtents();
  }

  Trace finish() && { return std::move(recorder_).finish(); }

  [[nodiscard]] double coverage() const {
    const auto sites = std::span(states_).subspan(function_.values.size());
    return sites.empty() ? 1
                         : static_cast<double>(std::ranges::count(sites, true, &State::seen)) /
                               static_cast<double>(sites.size());
  }

 private:
  struct State {
    bool seen = false;
    std::unique_ptr<Footprint> footprint;
  };

  static int64_t wrap(uint64_t bits, int slack) { return static_cast<int64_t>(bits << slack) >> slack; }
  [[nodiscard]] uint64_t operand(const Node& node, size_t i) const {
    return slots_[node.op->operands[i]].number;
  }
  void give(const Node& node, uint64_t bits) {
    slots_[node.op->results[0]].number = wrap(bits, node.resultSlack);
  }

  void runBody(const Body& body) {
    recorder_.add(body.work);
    for (const Node& node : body.nodes) {
      switch (node.kind) {
        case Kind::Add: give(node, operand(node, 0) + operand(node, 1)); break;
        case Kind::Subtract: give(node, operand(node, 0) - operand(node, 1)); break;
        case Kind::Multiply: give(node, operand(node, 0) * operand(node, 1)); break;
        case Kind::SignExtend: give(node, operand(node, 0)); break;
        case Kind::ZeroExtend: give(node, operand(node, 0) << node.operandSlack >> node.operandSlack); break;
        case Kind::Scalar:
          if (!std::exchange(states_[node.op->results[0]].seen, true) || !node.once)
            evaluator_.computeScalars(node);
          break;
        case Kind::Pointer: locate(node, states_[node.op->results[0]]); break;
        case Kind::Vector: runVector(node); break;
        case Kind::Boundary: recorder_.endScope(); [[fallthrough]];
        case Kind::Wait: recorder_.emptyQueue(); break;
        case Kind::Scope:
          recorder_.endScope();
          runBranch(node, 0);
          recorder_.endScope();
          break;
        case Kind::If: runBranch(node, operand(node, 0) != 0 ? 0 : 1); break;
        case Kind::For: runFor(node); break;
        case Kind::While: runWhile(node); break;
      }
    }
  }

  /// Sets the pointer result of `node`, if it has one, and returns the address of its access.
  int64_t locate(const Node& node, State& state) {
    if (!state.footprint)
      state.footprint = std::make_unique<Footprint>(evaluator_.measure(node, outline_.varies));
    const Footprint& footprint = *state.footprint;
    uint64_t address = footprint.address;
    uint64_t pointer = footprint.pointer;
    for (const Footprint::Term& term : footprint.terms) {
      const uint64_t number = slots_[term.operand].number;
      address += number * term.address;
      pointer += number * term.pointer;
    }
    if (footprint.result) {
      slots_[*footprint.result] = {static_cast<int64_t>(pointer),
                                   footprint.base ? slots_[*footprint.base].buffer : isa::kUnifiedBuffer};
    }
    return static_cast<int64_t>(address);
  }

  void runVector(const Node& node) {
    State& state = states_[function_.values.size() + node.index];
    if (!std::exchange(state.seen, true)) {
      const isa::Traits& traits = node.instruction->traits();
      if (traits.loads || traits.stores) locate(node, state);
      if (node.givesIndices) evaluator_.computeContents(node);
    }
    if (node.givesScalar) evaluator_.computeScalars(node);
    if (!state.footprint) return recorder_.record(node.index, 0, 1);
    const Footprint& footprint = *state.footprint;
    const int64_t address = locate(node, state);
    if (confined_ && footprint.base && footprint.length > 0 &&
        function_.typeOf(*footprint.base).space == ir::Space::Unified) {
      int64_t& extent = extents_[slots_[*footprint.base].buffer + 1];
      extent = std::max(extent, std::min(address, ir::kUnifiedBufferBytes) +
                                    std::min(footprint.length, ir::kUnifiedBufferBytes));
    }
    recorder_.record(node.index, footprint.banksAt(address), footprint.passes);
  }

  void checkExtents() const {
    if (std::reduce(extents_.begin(), extents_.end()) <= ir::kUsableUnifiedBufferBytes) return;
    throw LimitExceeded(function_.location, "the buffers do not fit in the Unified Buffer");
  }

  void forward(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) {
    // Carried values may swap places, so read them all first.
    moving_.clear();
    for (const ir::ValueId value : from) moving_.push_back(slots_[value]);
    for (size_t i = 0; i < from.size(); ++i) slots_[to[i]] = moving_[i];
  }

  void runBranch(const Node& node, size_t index) {
    if (index >= node.bodies.size()) return;
    runBody(node.bodies[index]);
    forward(node.bodies[index].yielded, node.op->results);
  }

  void countIteration(const Node& node) {
    constexpr int64_t kIterationsPerCheck = 256;
    if (++iterations_ % kIterationsPerCheck != 0) return;
    deadline_.check();
    checkExtents();
    if (iterations_ <= limits::kLoopTrips) return;
    throw LimitExceeded(node.op->location,
                        fmt::format("the kernel's loops run more than the limit of {} times; "
                                    "cost a shorter run, with --arg if its length is an argument",
                                    limits::kLoopTrips));
  }

  void runFor(const Node& node) {
    const Body& body = node.bodies[0];
    const auto carried = body.arguments.subspan(1);
    const std::vector<ir::ValueId>& operands = node.op->operands;
    const Wide span = Wide{slots_[operands[1]].number} - slots_[operands[0]].number;
    const int64_t stride = slots_[operands[2]].number;
    const auto trips =
        static_cast<int64_t>(span > 0 && stride > 0 ? std::min<Wide>(ceilDiv(span, stride), INT64_MAX) : 0);
    forward(std::span(operands).subspan(3), carried);
    // The compiler removes a loop that is known to run at most once.
    const bool removed = trips <= 1 && node.once;
    if (!removed) recorder_.enterLoop(node.index);
    uint64_t counter = operand(node, 0);
    for (int64_t trip = 0; trip < trips; ++trip, counter += stride) {
      countIteration(node);
      if (!removed) recorder_.beginIteration(node.index, trip, trips);
      slots_[body.arguments[0]].number = static_cast<int64_t>(counter);
      runBody(body);
      forward(body.yielded, carried);
      if (!removed) recorder_.endIteration(node.index, trip, trips);
    }
    forward(carried, node.op->results);
  }

  void runWhile(const Node& node) {
    const Body& test = node.bodies[0];
    const Body& body = node.bodies[1];
    forward(node.op->operands, test.arguments);
    for (int64_t trip = 0;; ++trip) {
      runBody(test);
      if (slots_[test.yielded[0]].number == 0) return forward(test.yielded.subspan(1), node.op->results);
      countIteration(node);
      recorder_.beginIteration(node.index, trip, 1);
      forward(test.yielded.subspan(1), body.arguments);
      runBody(body);
      forward(body.yielded, test.arguments);
      recorder_.endIteration(node.index, trip, 1);
    }
  }

  const ir::Function& function_;
  const Outline outline_;
  std::vector<Slot> slots_;  ///< By value.
  std::vector<Slot> moving_;
  Evaluator evaluator_;
  Recorder recorder_;
  std::vector<State> states_;     ///< Of scalar ops by their first result, then of vector ops by their site.
  std::vector<int64_t> extents_;  ///< The bytes reached at fixed addresses, then through each argument.
  bool confined_ = false;
  int64_t iterations_ = 0;
  const Deadline& deadline_;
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
  Tracer tracer(model, program, deadline);
  tracer.run(scalars, false);
  return std::move(tracer).finish();
}

DryRun dryRun(const Model& model, const exec::Program& program, std::span<const int64_t> scalars,
              const Deadline& deadline) {
  Tracer tracer(model, program, deadline);
  try {
    tracer.run(scalars, true);
    return {true, tracer.coverage()};
  } catch (const LimitExceeded&) {
    return {false, tracer.coverage()};
  }
}

}  // namespace lanesmith::cost
