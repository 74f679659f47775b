// Symbolic execution of the syntax tree into SSA form. Calls are inlined and variables disappear; only the
// control flow that depends on a run-time value is left.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "front/cce/carriers.h"
#include "front/cce/hardware_loops.h"
#include "front/cce/inputs.h"

namespace lanesmith::front::cce {

class Lowering {
 public:
  explicit Lowering(const Unit& unit);

  /// Throws a located `Error` for anything that has no exact model.
  [[nodiscard]] ir::Function lower() &&;
  /// The same, for a unit that has roots.
  [[nodiscard]] Extracted lowerExtracted(bool forRewriting = false) &&;

 private:
  using Kind = Node::Kind;

  /// A jump that is under way is a `bool` cell, so that it merges at a join as any variable does.
  enum class Jump : uint8_t { Break, Continue, Return };
  static constexpr std::array kJumps{Jump::Break, Jump::Continue, Jump::Return};

  struct Frame {
    std::map<int64_t, Local> variables;
    Local result;
    const Type* resultType = nullptr;
    std::shared_ptr<const Location> caller;
  };

  class Loop;
  class IntrinsicCall;

  Value kernelArgument(const Node& parameter);
  std::vector<ValueId> runKernel(const Frame& frame);
  void locate(const Location& where);

  Value evaluate(const Node& node);
  Affine numberOf(const Node& node) { return objects_.integer(evaluate(node)); }
  Value dispatch(const Node& node);
  void initialize(const Value& address, const Type& type, const Node& initializer);
  Value binary(const Node& node);
  Value element(const Node& node);
  Value update(const Node& node);
  Value conditional(const Node& node);
  Value call(const Node& site, const Value& self);
  Value run(const Function& function, Frame frame);
  Value intrinsic(const Node& site);

  void execute(const Node& node);
  void sequence(std::span<const Node> statements);
  void choose(const Node& choice);
  void attempt(const Node& node);
  void cleanUp(const Node& guarded);
  void loop(const Node& node);
  void vectorScope(const Action& body);
  void branch(const Affine& condition, const Action& ifTrue, const Action& ifFalse);

  static Local flag(Jump jump) { return {0, static_cast<int64_t>(jump)}; }
  [[nodiscard]] const Affine& jumping(Jump jump) const {
    return std::get<Affine>(locals_.find(flag(jump))->value);
  }
  void setJumping(Jump jump, Affine condition) { locals_.set(flag(jump), {std::move(condition), &bool_}); }
  /// The condition under which no jump is under way.
  Affine running();
  void unlessJumping(const Action& action);

  const Unit& unit_;
  const Type bool_{.kind = Type::Kind::Integer, .element = ir::Element::I1, .bytes = 1, .name = "bool"};
  Code code_;
  Integers integers_{code_};
  Floats floats_{code_, integers_};
  Locals locals_;
  Objects objects_{code_, integers_, floats_, locals_};
  Carriers carriers_{code_, integers_, locals_, objects_};
  Inputs inputs_{code_, integers_, locals_, objects_.count};
  Frame frame_;
  std::optional<Extracted> surroundings_;  ///< Of a function that is to be rewritten.
  std::map<int64_t, Local> statics_;
  std::pair<Value, Value> formula_;  ///< What Old and Operand stand for.
  int depth_ = 0;
  int calls_ = 0;
  int64_t steps_ = 0;
  bool inVectorScope_ = false;
  const ActiveLoop* loop_ = nullptr;
  Local squeezed_;  ///< A `bool`: a `vsqz` under MODE_STORED waits for its `vstur`.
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
