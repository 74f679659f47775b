#include "emit/cce/overloads.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "ir/builder.h"
#include "ir/integers.h"
#include "ir/op_kind.h"

namespace lanesmith::emit::cce {
namespace {

using front::cce::Intrinsic;
using front::cce::Parameter;
using ir::Element;
using ir::ValueId;
using Role = Parameter::Role;
constexpr int kNone = Parameter::kNone;

bool fits(const Intrinsic& form, const ir::Function& function, const ir::Op& op) {
  if (form.op != op.name || form.operandCount() != std::ssize(op.operands) ||
      form.resultCount() != std::ssize(op.results)) {
    return false;
  }
  const auto isImplied = [&](const ir::Attribute& each) {
    return std::ranges::count(form.attributes, each) > 0;
  };
  const auto isPassed = [&](const ir::Attribute& each) {
    return isImplied(each) || std::ranges::count(form.parameters, each.name, &Parameter::attribute) > 0;
  };
  const auto takesItsOperand = [&](const Parameter& each) {
    return each.operand == kNone ||
           each.is(Role::Register) == function.typeOf(op.operands[each.operand]).is(ir::Type::Kind::Register);
  };
  return std::ranges::all_of(op.attributes, isPassed) &&
         std::ranges::all_of(form.parameters, takesItsOperand) &&
         std::ranges::count_if(op.attributes, isImplied) == std::ssize(form.attributes) &&
         (op.results.empty() || form.gives(function.typeOf(op.results[0]).element));
}

Element elementOf(const ir::Function& function, const ir::Op& op, const Parameter& parameter) {
  return function
      .typeOf(parameter.operand != kNone ? op.operands[parameter.operand] : op.results[parameter.result])
      .element;
}

/// Whether the specs count the offset of `op` in elements of its pointer, and not of its register.
bool countsPointerElements(const ir::Function& function, const ir::Op& op) {
  return op.name == "pto.vsts" ||
         (function.language != ir::Language::Pto && ir::isA(op.name, ir::OpKind::PointerCounted));
}

/// The casts around one op.
class Call {
 public:
  Call(ir::Builder& builder, ir::Op op, const Intrinsic& form)
      : builder_(builder), function_(builder.function()), op_(std::move(op)), form_(form) {}

  void append() && {
    const Parameter* data = form_.types.empty() ? nullptr : form_.data();
    const std::optional<Element> lanes = data != nullptr ? overloadFor(*data) : std::nullopt;
    if (data != nullptr && !lanes && !form_.broadcastOp.empty()) {
      broadcast(elementOf(function_, op_, *data));
    } else if (function_.language != ir::Language::Cce && (!form_.isCalled || (data != nullptr && !lanes))) {
      throw Error(op_.location,
                  fmt::format("this {} has no CCE form that the vendor's libraries call", op_.name));
    }
    // The default follows the register's type, which may change.
    if (op_.name == "pto.vsts" && op_.find("dist") == nullptr)
      op_.set("dist",
              fmt::format("NORM_B{}", std::min(ir::bits(elementOf(function_, op_, *form_.data())), 32)));
    const std::optional<Element> before =
        lanes ? std::optional(elementOf(function_, op_, *data)) : std::nullopt;
    for (const Parameter& each : form_.parameters) {
      if (each.operand != kNone || each.result != kNone) retype(each, wanted(each, before, lanes));
    }
    builder_.region().ops.push_back(std::move(op_));
    std::ranges::move(after_, std::back_inserter(builder_.region().ops));
  }

 private:
  /// The type of lanes to call it on. An access has the same one in its register and in its pointer.
  [[nodiscard]] std::optional<Element> overloadFor(const Parameter& data) const {
    const Element own =
        elementOf(function_, op_, countsPointerElements(function_, op_) ? *form_.find(Role::Pointer) : data);
    if (form_.takes(own) && (!form_.isLogic || ir::isInteger(own))) return own;
    for (const ir::Sign sign : {ir::Sign::Unsigned, ir::Sign::Signed}) {
      const Element plain = ir::integerOf(8 * ir::bytes(own), sign);
      if (form_.movesBits && form_.takes(plain)) return plain;
    }
    return std::nullopt;
  }

  /// The element that `parameter` must have, where the data had `before` and is to have `lanes`.
  [[nodiscard]] Element wanted(const Parameter& parameter, std::optional<Element> before,
                               std::optional<Element> lanes) const {
    const Element own = elementOf(function_, op_, parameter);
    if (parameter.pointee) return *parameter.pointee;
    if (parameter.sign != ir::Sign::Signless) return ir::integerOf(ir::bits(own), parameter.sign);
    if (!lanes) return own;
    if (parameter.is(Role::Pointer)) {
      const bool widens = op_.name == "pto.vgather2" && ir::bytes(own) < ir::bytes(*lanes);
      return !widens ? *lanes : ir::isUnsigned(*lanes) ? Element::U8 : Element::S8;
    }
    const bool isData = parameter.is(Role::Register) || (parameter.is(Role::Lane) && !ir::isInteger(own));
    return isData && own == before ? *lanes : own;
  }

  void retype(const Parameter& parameter, Element element) {
    if (element == elementOf(function_, op_, parameter)) return;
    const bool isPointer = parameter.is(Role::Pointer);
    const bool isLane = parameter.is(Role::Lane);
    const ir::Type type = isPointer ? ir::Type::pointer(element)
                          : isLane  ? ir::Type::scalar(element)
                                    : ir::Type::vreg(element);
    const std::string cast = isPointer ? "pto.castptr" : isLane ? "arith.bitcast" : "pto.vbitcast";
    if (parameter.operand != kNone) {
      ValueId& operand = op_.operands[parameter.operand];
      operand = builder_.value(cast, {operand}, type);
    }
    if (parameter.result != kNone) {
      ValueId& result = op_.results[parameter.result];
      const ValueId original = std::exchange(result, function_.addValue(type, function_.values[result].name));
      after_.push_back({cast, {result}, {original}, {}, {}, op_.location});
    }
  }

  void broadcast(Element lanes) {
    ValueId& scalar = op_.operands[form_.find(Role::Lane)->operand];
    scalar = builder_.value("pto.vbr", {scalar}, ir::Type::vreg(lanes));
    op_.name = form_.broadcastOp;
  }

  ir::Builder& builder_;
  ir::Function& function_;
  ir::Op op_;
  const Intrinsic& form_;
  std::vector<ir::Op> after_;
};

/// `pge` is `pset`, and `pltm` is a `plt` of what is left. The count has no `?:`, which a hardware loop
/// forbids.
void respellMask(ir::Builder& builder, ir::Op& op) {
  if (!ir::isA(op.name, ir::OpKind::PatternMask, ir::OpKind::PositionMask)) return;
  const int bits = ir::bits(builder.function().typeOf(op.results[0]).element);
  if (ir::isA(op.name, ir::OpKind::PatternMask)) {
    op.name = fmt::format("pto.pset_b{}", bits);
    return;
  }
  const ir::Type word = ir::Type::scalar(Element::I32);
  const int lanes = 8 * ir::kRegisterBytes / bits;
  const ValueId trip = builder.value("arith.extui", {op.operands[0]}, word);
  const ValueId done = builder.value("arith.muli", {trip, builder.constant(Element::I32, lanes)}, word);
  const ValueId some = builder.value("arith.cmpi", {op.operands[1], done}, ir::Type::scalar(Element::I1),
                                     {{"predicate", "ugt"}});
  const ValueId left = builder.value("arith.subi", {op.operands[1], done}, word);
  op.name = fmt::format("pto.plt_b{}", bits);
  op.operands = {builder.value("arith.muli", {left, builder.value("arith.extui", {some}, word)}, word)};
  op.results.push_back(builder.function().addValue(word));
}

void fitRegion(ir::Function& function, ir::Region& region) {
  for (ir::Op& op : std::exchange(region.ops, {})) {
    for (ir::Region& nested : op.regions) fitRegion(function, nested);
    ir::Builder builder(function, region, op.location);
    if (function.language != ir::Language::Cce) respellMask(builder, op);
    if (const Intrinsic* form = op.isBitcast() ? nullptr : intrinsicFor(function, op)) {
      Call(builder, std::move(op), *form).append();
    } else {
      region.ops.push_back(std::move(op));
    }
  }
}

}  // namespace

const Intrinsic* intrinsicFor(const ir::Function& function, const ir::Op& op) {
  const Intrinsic* first = nullptr;
  for (const Intrinsic& form : front::cce::intrinsics()) {
    if (!fits(form, function, op)) continue;
    if (form.types.empty() || form.takes(elementOf(function, op, *form.data()))) return &form;
    if (first == nullptr) first = &form;
  }
  return first;
}

ir::Function fitOverloads(ir::Function function) {
  fitRegion(function, function.body);
  return function;
}

}  // namespace lanesmith::emit::cce
