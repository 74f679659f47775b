// Symbolic execution of the syntax tree into SSA form. Calls are inlined and variables disappear; only the
// control flow that depends on a run-time value is left.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>

#include "front/cce/floats.h"
#include "front/cce/hardware_loops.h"
#include "front/cce/inputs.h"
#include "front/cce/locals.h"
#include "front/cce/trip_count.h"

namespace lanesmith::front::cce {

/// The IR type of a value that is no aggregate.
[[nodiscard]] ir::Type irType(const Type& type);

class Lowering {
 public:
  explicit Lowering(const Unit& unit);

  /// Throws a located `Error` for anything that has no exact model.
  [[nodiscard]] ir::Function lower() &&;
  /// The same, for a unit that has roots.
  [[nodiscard]] Extracted lowerExtracted(bool forRewriting = false) &&;

 private:
  using Kind = Node::Kind;
  using Action = std::function<void()>;

  /// A jump that is under way is a `bool` cell, so that it merges at a join as any variable does.
  enum class Jump : uint8_t { Break, Continue, Return };
  static constexpr std::array kJumps{Jump::Break, Jump::Continue, Jump::Return};

  struct Frame {
    std::map<int64_t, Local> variables;
    Local result;
    const Type* resultType = nullptr;
    std::shared_ptr<const Location> caller;
  };

  /// How a cell crosses the boundary of a region, as one SSA value.
  struct Carrier {
    Local at;
    const Type* type = nullptr;
    std::optional<Atom> base;  ///< Of a pointer, whose offset is what is carried.
    ir::Type carried;
  };

  /// One pass over a loop's body, with a placeholder for each cell that it changes.
  struct Probe {
    std::vector<Carrier> carriers;
    Locals entry;
    Locals exit;
    std::optional<Comparison> test;  ///< The loop's condition, if it is a comparison with no effects.
  };

  /// How a cell changes with each trip: by `step`, or down to 0 by `countdown`.
  struct Induction {
    Local at;
    const Type* type = nullptr;
    Atom placeholder;
    Affine start;
    Affine step;
    int64_t countdown = 0;
  };

  // lowering.cpp
  Value kernelArgument(const Node& parameter);
  std::vector<ValueId> runKernel(const Frame& frame);
  [[noreturn]] void fail(const std::string& message) const { throw Error(code_.location(), message); }
  void locate(const Location& where);
  Local allocate(const Type& type, std::string name = {});
  /// Runs `action`, then ends the objects that it made.
  void scoped(const Action& action);

  // surroundings.cpp
  void noteVariable(std::string spelling, const Cell& cell);
  void noteSurroundings();
  void noteObstacles(const Locals& beforeScope);

  // objects.cpp
  Local local(const Value& address);
  Value load(const Value& address, const Type& type);
  void store(const Value& address, const Type& type, const Value& value);
  Value reinterpret(const Cell& cell, const Type& type);
  void initialize(const Value& address, const Type& type, const Node& initializer);
  Value offset(const Value& address, const Affine& bytes);
  std::pair<ValueId, ValueId> scalarAccess(const Affine& address, const Type& type);
  ValueId emit(const Value& value, const Type& type);
  Value fromSsa(ValueId value, const Type& type);

  // expressions.cpp
  Value evaluate(const Node& node);
  Value dispatch(const Node& node);
  Affine integer(const Value& value);
  Affine integer(const Node& node) { return integer(evaluate(node)); }
  ValueId ssa(const Value& value);
  Value constant(const Node& node);
  Value convert(const Value& value, const Type& from, const Type& to);
  Value binary(const Node& node);
  Value element(const Node& node);
  Value update(const Node& node);
  Value conditional(const Node& node);
  Value call(const Node& site, const Value& self);
  Value run(const Function& function, Frame frame);

  // control.cpp
  static Local flag(Jump jump) { return {0, static_cast<int64_t>(jump)}; }
  [[nodiscard]] const Affine& jumping(Jump jump) const {
    return std::get<Affine>(locals_.find(flag(jump))->value);
  }
  void setJumping(Jump jump, Affine condition) { locals_.set(flag(jump), {std::move(condition), &bool_}); }
  /// The condition under which no jump is under way.
  Affine running();
  void unlessJumping(const Action& action);
  void execute(const Node& node);
  void sequence(std::span<const Node> statements);
  void choose(const Node& choice);
  void attempt(const Node& node);
  /// Ends an attempt, if one is under way.
  void requireEffects() const;
  void cleanUp(const Node& guarded);
  void vectorScope(const Action& body);
  std::vector<Carrier> merge(const Affine& condition, Locals& ifTrue, const Locals& ifFalse);
  void branch(const Affine& condition, const Action& ifTrue, const Action& ifFalse);

  // carriers.cpp
  [[nodiscard]] bool visible(const Value& value, int depth) const;
  [[nodiscard]] std::optional<Carrier> carrier(Local at, const Cell* one, const Cell* other, int depth) const;
  std::vector<ValueId> pack(std::span<const Carrier> carriers);
  void unpack(std::span<const Carrier> carriers, std::span<const ValueId> values);
  void receive(std::span<const Carrier> carriers);
  static std::vector<ir::Type> typesOf(std::span<const Carrier> carriers);

  // loops.cpp
  void loop(const Node& node);
  void trip(const Node& node);
  void trip(const Node& node, ActiveLoop::Pass pass, std::optional<Affine> done);
  void unroll(const Node& node, const NotConstant& reason, int64_t done);
  void keep(const Node& node);
  std::optional<Probe> probe(const Node& node);
  void countedLoop(const Node& node, const Probe& found, std::span<const Induction> inductions,
                   const TripCount& count);
  void whileLoop(const Node& node, std::span<const Carrier> carriers);

  // inductions.cpp
  std::vector<Induction> inductions(const Probe& found);
  std::optional<TripCount> tripCount(const Probe& found, std::span<const Induction> inductions);

  void advance(std::span<const Induction> inductions, const Affine& trips);

  // intrinsic_calls.cpp
  Value intrinsic(const Node& site);
  class IntrinsicCall;

  const Unit& unit_;
  const Type bool_{.kind = Type::Kind::Integer, .element = ir::Element::I1, .bytes = 1, .name = "bool"};
  Code code_;
  Integers integers_{code_};
  Floats floats_{code_, integers_};
  Locals locals_;
  Inputs inputs_{code_, integers_, locals_, objects_};
  Frame frame_;
  std::optional<Extracted> surroundings_;  ///< Of a function that is to be rewritten.
  std::map<int64_t, Local> statics_;
  std::pair<Value, Value> formula_;  ///< What Old and Operand stand for.
  int objects_ = 0;
  int depth_ = 0;
  int calls_ = 0;
  int64_t steps_ = 0;
  bool inVectorScope_ = false;
  const ActiveLoop* loop_ = nullptr;
  Local squeezed_;  ///< A `bool`: a `vsqz` under MODE_STORED waits for its `vstur`.
  bool inAttempt_ = false;
};

/// Gives a variable a value until the end of the C++ scope, however that is left.
template <typename T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

}  // namespace lanesmith::front::cce
