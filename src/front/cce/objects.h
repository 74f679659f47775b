// Reading and writing objects, which are locals or scalars in memory.
#pragma once

#include <functional>
#include <utility>

#include "front/cce/floats.h"
#include "front/cce/locals.h"

namespace lanesmith::front::cce {

using Action = std::function<void()>;

/// The IR type of a value that is no aggregate.
[[nodiscard]] ir::Type irType(const Type& type);

/// A pointer computes as the number that it is.
[[nodiscard]] inline ir::Element numberType(const Type& type) {
  return type.is(Type::Kind::Pointer) ? ir::Element::U64 : type.element;
}

/// It refers to all that it is made from. What has no exact model throws a located `Error`.
class Objects {
 public:
  Objects(Code& code, Integers& integers, Floats& floats, Locals& locals)
      : code_(code), integers_(integers), floats_(floats), locals_(locals) {}

  int count = 0;           ///< The number of the next object.
  bool inAttempt = false;  ///< Only plain arithmetic may be emitted.

  [[noreturn]] void fail(const std::string& message) const { throw Error(code_.location(), message); }
  /// Ends an attempt, if one is under way.
  void requireEffects() const;

  Local allocate(const Type& type, std::string name = {});
  /// Runs `action`, then ends the objects that it made.
  void scoped(const Action& action);
  Value offset(const Value& address, const Affine& bytes);
  Value load(const Value& address, const Type& type);
  void store(const Value& address, const Type& type, const Value& value);

  Affine integer(const Value& value);
  ValueId ssa(const Value& value);
  Value constant(const Node& node);
  Value convert(const Value& value, const Type& from, const Type& to);
  Value reinterpret(const Cell& cell, const Type& type);
  ValueId emit(const Value& value, const Type& type);
  Value fromSsa(ValueId value, const Type& type);

 private:
  Local local(const Value& address);
  std::pair<ValueId, ValueId> scalarAccess(const Affine& address, const Type& type);

  Code& code_;
  Integers& integers_;
  Floats& floats_;
  Locals& locals_;
};

}  // namespace lanesmith::front::cce
