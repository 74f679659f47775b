#include "exec/position.h"

#include <tuple>

#include "term/bounded.h"

namespace lanesmith::exec {

using term::Kind;
using term::Term;

Position Position::of(const isa::Address& address) {
  if (address.offset.isConstant()) return fixed(address.buffer, address.offset.signedValue());
  if (!isBounded(address.offset)) return {address.buffer, address.offset, 0};
  const int64_t offset = toLinear(address.offset).constant;
  // An offset near the end of the range would overflow as bytes are counted from it.
  if (!signedRange(62).contains(offset)) return {address.buffer, address.offset, 0};
  const Term frame = address.offset - term::wide(offset);
  return frame.isConstant() ? fixed(address.buffer, (frame + term::wide(offset)).signedValue())
                            : Position{address.buffer, frame, offset};
}

bool Position::isComputed() const { return !isBounded(frame); }

bool Position::operator<(const Position& other) const {
  const auto key = [](const Position& at) {
    return std::tuple(at.buffer, at.frame.isConstant() ? -1 : int64_t{at.frame.node().id}, at.offset);
  };
  return key(*this) < key(other);
}

Term integerOf(Term address) {
  if (isBounded(address)) return address;
  const term::Node& node = address.node();
  if (address.low() == 0 && (node.kind == Kind::Add || node.kind == Kind::Sub || node.kind == Kind::Mul)) {
    const auto operand = [&](size_t index) {
      return integerOf(extract(node.operands[index], 0, address.width()));
    };
    return binary(node.kind, operand(0), operand(1));
  }
  if (wholeNode(address, Kind::SignExtend) != nullptr) return sext(integerOf(node.operands[0]), node.width);
  if (wholeNode(address, Kind::Concat) == nullptr) return asInteger(address);
  Term sum = term::constant(node.width, 0);
  for (const Term piece : node.operands)
    sum = shl(sum, term::constant(node.width, piece.width())) + zext(integerOf(piece), node.width);
  return sum;
}

}  // namespace lanesmith::exec
