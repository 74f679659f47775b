// A call of an intrinsic as an op.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "front/cce/addresses.h"
#include "front/cce/lowering.h"
#include "front/cce/overloads.h"

namespace lanesmith::front::cce {
namespace {

using Role = Parameter::Role;
constexpr int kNone = Parameter::kNone;

}  // namespace

class Lowering::IntrinsicCall {
 public:
  IntrinsicCall(Lowering& lowering, const Intrinsic& form, Match arguments)
      : lowering_(lowering),
        form_(form),
        arguments_(std::move(arguments)),
        operands_(form.operandCount()),
        results_(form.resultCount()),
        attributes_(form.attributes) {}

  Value lower(const Type& returnType) {
    each([&](const Parameter& parameter, const Argument& argument) {
      if (parameter.result != kNone && std::holds_alternative<std::monostate>(argument.address)) {
        objects_.fail(fmt::format("{} writes to its argument '{}', so that must be a variable", form_.name,
                                  parameter.name));
      }
      pass(parameter, argument);
    });
    if (form_.zeroOperand != kNone) operands_[form_.zeroOperand] = code_.constant(ir::Element::I64, 0);
    checkSqueezes();
    if (form_.returned) results_[0] = form_.returned->is(Role::Mask) ? maskType() : irType(returnType);
    // The pointer moves in the variable alone, which keeps its closed form.
    if (moved_) results_.pop_back();
    const std::vector<ValueId> results = code_.emit(form_.op, operands_, results_, attributes_);
    each([&](const Parameter& parameter, const Argument& argument) {
      if (parameter.result != kNone)
        objects_.store(argument.address, *argument.type, output(parameter, argument, results));
    });
    return form_.returned ? objects_.fromSsa(results[0], returnType) : Value{};
  }

 private:
  template <typename Visit>
  void each(const Visit& visit) const {
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i] != nullptr) visit(form_.parameters[i], *arguments_[i]);
    }
  }

  /// The first argument in `role` that the op reads, or failing that, the first that it writes.
  [[nodiscard]] const Argument* first(Role role) const {
    const Argument* read = nullptr;
    const Argument* written = nullptr;
    each([&](const Parameter& parameter, const Argument& argument) {
      const Argument*& slot = parameter.operand != kNone ? read : written;
      if (parameter.is(role) && slot == nullptr) slot = &argument;
    });
    return read != nullptr ? read : written;
  }

  [[nodiscard]] ir::Type maskType() const {
    if (form_.laneBytes != 0) return ir::Type::mask(form_.laneBytes);
    if (const Argument* lanes = first(Role::Register)) return ir::Type::mask(ir::bytes(lanes->type->element));
    const bool readsMask = std::ranges::any_of(
        form_.parameters, [](const Parameter& each) { return each.is(Role::Mask) && each.operand != kNone; });
    const auto* held = readsMask ? std::get_if<ValueId>(&first(Role::Mask)->value) : nullptr;
    return held != nullptr ? code_.typeOf(*held) : ir::Type::mask(1);
  }

  /// VPTO's `vsqz` always leaves its count for `vstur`, as only MODE_STORED, the default, does in CCE. The
  /// two must then alternate, or the core hangs.
  void checkSqueezes() {
    const bool squeezes = form_.op == "pto.vsqz";
    if (!squeezes && form_.op != "pto.vstur") return;
    const Affine waiting = objects_.integer(objects_.load(lowering_.squeezed_, lowering_.bool_));
    const Argument* mode = first(Role::Option);
    if (squeezes && mode != nullptr && mode->option->name == "MODE_NO_STORED") {
      if (waiting != Affine{0})
        objects_.fail("a vsqz between one under MODE_STORED and its vstur has no model");
      return;
    }
    const Affine inTurn =
        integers_.compare(squeezes ? Operator::Equal : Operator::NotEqual, waiting, {}, ir::Element::U8);
    if (inTurn != Affine{1}) {
      code_.emit("cf.assert", {integers_.emit(inTurn, ir::Element::I1)}, {},
                 {{"msg", "vsqz under MODE_STORED and vstur must alternate, or the core hangs"}});
    }
    objects_.store(lowering_.squeezed_, lowering_.bool_, Affine{squeezes ? 1 : 0});
  }

  Value current(const Argument& argument) {
    return std::holds_alternative<std::monostate>(argument.value)
               ? objects_.load(argument.address, *argument.type)
               : argument.value;
  }

  Affine number(const Argument& argument, ir::Element passed) {
    return integers_.exact(
        integers_.convert(objects_.integer(argument.value), argument.type->element, passed), passed);
  }

  void pass(const Parameter& parameter, const Argument& argument) {
    if (parameter.result != kNone) {
      results_[parameter.result] = parameter.is(Role::Mask)      ? maskType()
                                   : parameter.is(Role::Integer) ? ir::Type::scalar(parameter.held)
                                                                 : irType(*argument.type);
    }
    if (!parameter.attribute.empty()) attributes_.push_back({parameter.attribute, argument.option->spelling});
    if (parameter.operand == kNone) return;
    ValueId& operand = operands_[parameter.operand];
    switch (parameter.role) {
      case Role::Mask: operand = code_.reinterpret(objects_.ssa(current(argument)), maskType()); break;
      case Role::Option:
      case Role::Integer: operand = integers_.emit(number(argument, parameter.passed), parameter.held); break;
      case Role::Lane: operand = laneScalar(argument); break;
      case Role::Packed: unpack(parameter, number(argument, parameter.passed)); break;
      case Role::Offset: passAddress(parameter, number(argument, parameter.passed)); break;
      case Role::Pointer:
        if (first(Role::Offset) == nullptr)
          operand = pointerTo(code_, integers_, objects_.integer(argument.value), pointerType(argument));
        break;
      default: operand = objects_.emit(current(argument), *argument.type);
    }
  }

  ValueId laneScalar(const Argument& argument) {
    const ir::Element lanes = first(Role::Register)->type->element;
    const Type type{.kind = ir::isInteger(lanes) ? Type::Kind::Integer : Type::Kind::Float, .element = lanes};
    return objects_.emit(objects_.convert(argument.value, *argument.type, type), type);
  }

  void unpack(const Parameter& parameter, const Affine& config) {
    const auto field = [&](Operator op, int64_t operand) {
      return integers_.emit(integers_.binary(op, config, {operand}, parameter.passed), parameter.held);
    };
    operands_[parameter.operand] = field(Operator::And, (int64_t{1} << parameter.split) - 1);
    operands_[parameter.highOperand] = field(Operator::ShiftRight, parameter.split);
  }

  /// A pointer that has no qualifier is into whatever its base is.
  [[nodiscard]] ir::Type pointerType(const Argument& argument) const {
    ir::Type type = irType(*argument.type);
    const std::optional<Atom> base = integers_.split(objects_.integer(argument.value)).base;
    if (!argument.type->space && base) type.space = code_.typeOf(base->value).space;
    return type;
  }

  /// C++ scales an offset by the pointer's element, and VPTO scales that of a load by the register's.
  void passAddress(const Parameter& offset, const Affine& count) {
    const Parameter& parameter = *form_.find(Role::Pointer);
    const Argument& pointer = *first(Role::Pointer);
    const Affine start = objects_.integer(pointer.value);
    Affine address = start + count * (offset.inBytes ? 1 : ir::bytes(pointer.type->element));
    if (parameter.result != kNone) moved_ = std::exchange(address, start);

    ir::Type type = pointerType(pointer);
    if (const Parameter& head = form_.parameters.front(); head.is(Role::Register) && head.result != kNone) {
      type.element = arguments_.front()->type->element;
    }
    const auto [base, elements] = inElements(code_, integers_, address, type);
    operands_[parameter.operand] = base;
    operands_[offset.operand] =
        integers_.emit(elements * (offset.inBytes ? ir::bytes(type.element) : 1), offset.held);
  }

  Value output(const Parameter& parameter, const Argument& argument, const std::vector<ValueId>& results) {
    if (parameter.is(Role::Pointer) && moved_) return *moved_;
    const ValueId result = results[parameter.result];
    if (parameter.is(Role::Integer)) {
      if (argument.type->bytes != ir::bytes(parameter.passed)) {
        objects_.fail(fmt::format("the count of {} must be a uint32_t variable, not '{}'", form_.name,
                                  argument.type->name));
      }
      if (const auto* at = std::get_if<Local>(&argument.address); at != nullptr && at->offset == 0)
        code_.suggestName(result, lowering_.locals_.nameOf(*at));
      return integers_.countDown(number(argument, parameter.passed), ir::kRegisterBytes / form_.laneBytes,
                                 result);
    }
    const Argument* mode = first(Role::Mode);
    if (mode == nullptr || mode->option->name != "MODE_MERGING")
      return objects_.fromSsa(result, *argument.type);

    const ValueId written = writtenLanes(*argument.type);
    const ValueId old = objects_.emit(current(argument), *argument.type);
    return code_.emit("pto.vsel", {result, old, written}, {irType(*argument.type)}).front();
  }

  /// The mask of the lanes that the op changes under MODE_MERGING.
  ValueId writtenLanes(const Type& destination) {
    const int width = ir::bits(destination.element);
    if (form_.mergedLanes > 0) {
      return code_
          .emit(fmt::format("pto.pset_b{}", width), {}, {maskType()},
                {{"pattern", fmt::format("PAT_VL{}", form_.mergedLanes)}})
          .front();
    }
    if (!form_.isLaneWise || width != ir::bits(first(Role::Register)->type->element)) {
      objects_.fail(
          fmt::format("no public source says which lanes this {} keeps under MODE_MERGING", form_.name));
    }
    return operands_[form_.find(Role::Mask)->operand];
  }

  Lowering& lowering_;
  Code& code_ = lowering_.code_;
  Integers& integers_ = lowering_.integers_;
  Objects& objects_ = lowering_.objects_;
  const Intrinsic& form_;
  Match arguments_;
  std::vector<ValueId> operands_;
  std::vector<ir::Type> results_;
  std::vector<ir::Attribute> attributes_;
  std::optional<Affine> moved_;  ///< Where POST_UPDATE leaves the pointer.
};

Value Lowering::intrinsic(const Node& site) {
  if (site.text == "__cce_trips_done")
    return tripsDone(loop_, numberOf(site.children.at(0)).constant, code_.location());
  std::vector<Argument> arguments;
  for (const Node& node : site.children) {
    Argument argument{node.type, evaluate(node), {}, findFamily(node.type->name)};
    if (node.isAddress && !node.type->is(Type::Kind::Aggregate)) {
      argument.address = std::exchange(argument.value, {});
      const auto* at = std::get_if<Local>(&argument.address);
      const bool isNumber = node.type->is(Type::Kind::Integer) || node.type->is(Type::Kind::Float) ||
                            node.type->is(Type::Kind::Pointer);
      if (isNumber || at == nullptr || locals_.find(*at) != nullptr)
        argument.value = objects_.load(argument.address, *node.type);
    }
    if (const auto number =
            argument.family != nullptr ? objects_.integer(argument.value).asConstant() : std::nullopt) {
      argument.option = argument.family->numbered(*number);
      if (argument.option == nullptr)
        objects_.fail(fmt::format("{} is no value of '{}'", *number, node.type->name));
    }
    arguments.push_back(std::move(argument));
  }

  Overload chosen = chooseOverload(site.text, arguments, code_.location());
  // A call in a built-in header has no location, and is not the user's to mend.
  if (std::optional<ir::Remark> remark =
          site.location.file ? checkOverload(chosen, code_.location()) : std::nullopt)
    code_.remark(std::move(*remark));
  return IntrinsicCall(*this, *chosen.form, std::move(chosen.arguments)).lower(*site.type);
}

}  // namespace lanesmith::front::cce
