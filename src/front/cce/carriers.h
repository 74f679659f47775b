// How the contents of variables cross the boundary of a region.
#pragma once

#include <span>

#include "front/cce/objects.h"

namespace lanesmith::front::cce {

/// How a cell crosses the boundary of a region, as one SSA value.
struct Carrier {
  Local at;
  const Type* type = nullptr;
  std::optional<Atom> base;  ///< Of a pointer, whose offset is what is carried.
  ir::Type carried;
};

[[nodiscard]] std::vector<ir::Type> typesOf(std::span<const Carrier> carriers);

/// It refers to all that it is made from.
class Carriers {
 public:
  Carriers(Code& code, Integers& integers, Locals& locals, Objects& objects)
      : code_(code), integers_(integers), locals_(locals), objects_(objects) {}

  [[nodiscard]] bool visible(const Value& value, int depth) const;
  /// Nothing, if one SSA value cannot stand for both cells. Either may be null.
  [[nodiscard]] std::optional<Carrier> carrier(Local at, const Cell* one, const Cell* other, int depth) const;
  /// Makes `ifTrue` the state after both branches, but for the cells that have to come out of their regions.
  std::vector<Carrier> merge(const Affine& condition, Locals& ifTrue, const Locals& ifFalse);

  std::vector<ValueId> pack(std::span<const Carrier> carriers);
  void unpack(std::span<const Carrier> carriers, std::span<const ValueId> values);
  /// Gives the innermost region an argument for each carrier.
  void receive(std::span<const Carrier> carriers);

 private:
  Code& code_;
  Integers& integers_;
  Locals& locals_;
  Objects& objects_;
};

}  // namespace lanesmith::front::cce
