// Evaluating one node.
#include <fmt/format.h>

#include "front/cce/lowering.h"
#include "support/limits.h"

namespace lanesmith::front::cce {
namespace {

/// A pointer computes as the number that it is.
ir::Element numberType(const Type& type) {
  return type.is(Type::Kind::Pointer) ? ir::Element::U64 : type.element;
}

}  // namespace

Value Lowering::evaluate(const Node& node) {
  const Location outer = code_.location();
  locate(node.location);
  const Override nested(depth_, depth_ + 1);
  if (depth_ > limits::kCceNesting) fail("calls, statements and expressions are nested too deeply");
  if (++steps_ > limits::kCceSteps)
    throw LimitExceeded(code_.location(),
                        "the kernel is too large once its calls are inlined and its loops analysed");
  Value value = dispatch(node);
  code_.locate(outer);
  return value;
}

Value Lowering::dispatch(const Node& node) {
  const std::vector<Node>& child = node.children;
  switch (node.kind) {
    case Kind::Unsupported: fail(node.text);
    case Kind::Constant: return constant(node);
    case Kind::Variable:
      if (statics_.contains(node.number)) return statics_.at(node.number);
      if (!frame_.variables.contains(node.number))
        fail("this variable is not captured, or its declaration is skipped");
      return frame_.variables.at(node.number);
    case Kind::Temporary: {
      const Local object = allocate(*node.type);
      initialize(object, *node.type, child[0]);
      return object;
    }
    case Kind::Pure: {
      const int before = code_.effects();
      Value value = evaluate(child[0]);
      if (code_.effects() != before) fail(node.text);
      return value;
    }
    case Kind::Require:
      if (const Affine holds = integer(child[0]); holds != Affine{1}) {
        code_.emit("cf.assert", {integers_.emit(holds, ir::Element::I1)}, {}, {{"msg", node.text}});
      }
      return {};
    case Kind::Offset: return element(node);
    case Kind::Load: return load(evaluate(child[0]), *node.type);
    case Kind::Assign: {
      const Value value = evaluate(child[1]);
      Value address = evaluate(child[0]);
      store(address, *node.type, value);
      return address;
    }
    case Kind::Update:
    case Kind::PostUpdate: return update(node);
    case Kind::Old: return formula_.first;
    case Kind::Operand: return formula_.second;
    case Kind::Convert: return convert(evaluate(child[0]), *child[0].type, *node.type);
    case Kind::Negate:
      if (node.type->is(Type::Kind::Float)) return floats_.negate(ssa(evaluate(child[0])));
      return integer(child[0]) * -1;
    case Kind::Binary: return binary(node);
    case Kind::Conditional: return conditional(node);
    case Kind::Comma: {
      Value last;
      for (const Node& each : child) last = evaluate(each);
      return last;
    }
    case Kind::Call: return call(node, {});
    case Kind::Construct:
    case Kind::Members:
    case Kind::Member: {
      Value value;
      scoped([&] {
        const Local object = allocate(*node.type);
        initialize(object, *node.type, node);
        value = load(object, *node.type);
      });
      return value;
    }
    case Kind::Intrinsic: requireEffects(); return intrinsic(node);
    default: execute(node); return {};
  }
}

Affine Lowering::integer(const Value& value) {
  if (const auto* number = std::get_if<Affine>(&value)) return *number;
  fail("a number or a pointer into memory is needed here: the address of a variable has no model");
}

ValueId Lowering::ssa(const Value& value) {
  if (const auto* held = std::get_if<ValueId>(&value)) return *held;
  fail("this value has no model");
}

Value Lowering::constant(const Node& node) {
  const Type& type = *node.type;
  switch (type.kind) {
    case Type::Kind::Integer:
    case Type::Kind::Pointer: return Affine{wrap(node.number, numberType(type))};
    case Type::Kind::Float: return code_.constant(type.element, node.number);
    case Type::Kind::Register:
      return code_.emit("pto.vbr", {code_.constant(ir::Element::I32, 0)}, {ir::Type::vreg(ir::Element::U32)})
          .front();
    case Type::Kind::Mask:
      return code_.emit("pto.pset_b8", {}, {irType(type)}, {{"pattern", "PAT_ALLF"}}).front();
    case Type::Kind::Align: return code_.uninitialised(irType(type));
    default: fail(fmt::format("the type '{}' is not supported", type.name));
  }
}

Value Lowering::convert(const Value& value, const Type& from, const Type& to) {
  for (const Type* type : {&from, &to}) {
    if (type->is(Type::Kind::Other)) fail(fmt::format("the type '{}' is not supported", type->name));
  }
  if (from.is(Type::Kind::Pointer) && to.is(Type::Kind::Pointer)) return value;
  if (from.is(Type::Kind::Float)) {
    if (to.is(Type::Kind::Float)) return floats_.convert(ssa(value), to.element);
    return floats_.toInteger(ssa(value), to.element);
  }
  if (to.is(Type::Kind::Float)) return floats_.fromInteger(integer(value), from.element, to.element);
  return integers_.convert(integer(value), numberType(from), numberType(to));
}

Value Lowering::binary(const Node& node) {
  const Type& type = *node.children[0].type;
  const Value left = evaluate(node.children[0]);
  const Value right = evaluate(node.children[1]);
  if (type.is(Type::Kind::Float)) {
    if (isComparison(node.op)) return floats_.compare(node.op, ssa(left), ssa(right));
    return floats_.binary(node.op, ssa(left), ssa(right));
  }
  const auto* first = std::get_if<Local>(&left);
  const auto* second = std::get_if<Local>(&right);
  if (first != nullptr && second != nullptr && first->object == second->object) {
    return integers_.binary(node.op, {first->offset}, {second->offset}, ir::Element::S64);
  }
  // Only the count of a shift may have another type.
  const Affine operand =
      integers_.convert(integer(right), numberType(*node.children[1].type), numberType(type));
  return integers_.binary(node.op, integer(left), operand, numberType(type));
}

Value Lowering::element(const Node& node) {
  if (node.children.size() == 1) return offset(evaluate(node.children[0]), {node.number});
  std::array<Value, 2> operands;
  for (const size_t i : {0, 1}) {
    const size_t next = node.isBackward ? 1 - i : i;
    operands[next] = evaluate(node.children[next]);
  }
  const Affine index =
      integers_.convert(integer(operands[1]), node.children[1].type->element, ir::Element::S64);
  return offset(operands[0], index * node.number);
}

Value Lowering::update(const Node& node) {
  Value operand = evaluate(node.children[1]);
  Value address = evaluate(node.children[0]);
  const Override formula(formula_, {load(address, *node.type), std::move(operand)});
  store(address, *node.type, evaluate(node.children[2]));
  return node.kind == Kind::PostUpdate ? formula_.first : address;
}

Value Lowering::conditional(const Node& node) {
  const Affine condition = integer(node.children[0]);
  if (condition.isConstant())
    return evaluate(node.children[wrap(condition.constant, ir::Element::I1) != 0 ? 1 : 2]);
  if (node.location.file) checkBranch(code_, loop_, code_.location());
  if (node.type->is(Type::Kind::Void)) {
    branch(condition, [&] { evaluate(node.children[1]); }, [&] { evaluate(node.children[2]); });
    return {};
  }
  const Local result = allocate(*node.type);
  branch(
      condition, [&] { initialize(result, *node.type, node.children[1]); },
      [&] { initialize(result, *node.type, node.children[2]); });
  return load(result, *node.type);
}

Value Lowering::call(const Node& site, const Value& self) {
  const Function& callee = unit_.functions[site.number];
  const Override nested(calls_, calls_ + 1);
  if (calls_ > limits::kNesting)
    throw NotConstant(code_.location(), "this recursion does not end at compile time");
  const size_t given = site.kind == Kind::Construct ? 1 : 0;
  if (callee.parameters.size() != given + site.children.size()) fail("this kind of call is not supported");
  Frame frame{.caller = std::make_shared<const Location>(code_.location())};
  for (size_t done = 0; done < callee.parameters.size(); ++done) {
    const size_t i = site.isBackward ? callee.parameters.size() - 1 - done : done;
    const Node& parameter = callee.parameters[i];
    const Local object = frame.variables[parameter.number] = allocate(*parameter.type, parameter.text);
    if (i < given) {
      store(object, *parameter.type, self);
    } else {
      initialize(object, *parameter.type, site.children[i - given]);
    }
  }
  return run(callee, std::move(frame));
}

Value Lowering::run(const Function& function, Frame frame) {
  frame.resultType = function.result;
  frame.result = allocate(*function.result);
  const Override current(frame_, std::move(frame));
  evaluate(function.body);
  setJumping(Jump::Return, {});
  return function.result->is(Type::Kind::Void) ? Value{} : load(frame_.result, *function.result);
}

}  // namespace lanesmith::front::cce
