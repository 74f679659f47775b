// Evaluating one node.
#include <fmt/format.h>

#include "front/cce/lowering.h"
#include "support/limits.h"

namespace lanesmith::front::cce {

Value Lowering::evaluate(const Node& node) {
  const Location outer = code_.location();
  locate(node.location);
  const Override nested(depth_, depth_ + 1);
  if (depth_ > limits::kCceNesting) objects_.fail("calls, statements and expressions are nested too deeply");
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
    case Kind::Unsupported: objects_.fail(node.text);
    case Kind::Constant: return objects_.constant(node);
    case Kind::Variable:
      if (statics_.contains(node.number)) return statics_.at(node.number);
      if (!frame_.variables.contains(node.number))
        objects_.fail("this variable is not captured, or its declaration is skipped");
      return frame_.variables.at(node.number);
    case Kind::Temporary: {
      const Local object = objects_.allocate(*node.type);
      initialize(object, *node.type, child[0]);
      return object;
    }
    case Kind::Pure: {
      const int before = code_.effects();
      Value value = evaluate(child[0]);
      if (code_.effects() != before) objects_.fail(node.text);
      return value;
    }
    case Kind::Require:
      if (const Affine holds = numberOf(child[0]); holds != Affine{1}) {
        code_.emit("cf.assert", {integers_.emit(holds, ir::Element::I1)}, {}, {{"msg", node.text}});
      }
      return {};
    case Kind::Offset: return element(node);
    case Kind::Load: return objects_.load(evaluate(child[0]), *node.type);
    case Kind::Assign: {
      const Value value = evaluate(child[1]);
      Value address = evaluate(child[0]);
      objects_.store(address, *node.type, value);
      return address;
    }
    case Kind::Update:
    case Kind::PostUpdate: return update(node);
    case Kind::Old: return formula_.first;
    case Kind::Operand: return formula_.second;
    case Kind::Convert: return objects_.convert(evaluate(child[0]), *child[0].type, *node.type);
    case Kind::Negate:
      if (node.type->is(Type::Kind::Float)) return floats_.negate(objects_.ssa(evaluate(child[0])));
      return numberOf(child[0]) * -1;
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
      objects_.scoped([&] {
        const Local object = objects_.allocate(*node.type);
        initialize(object, *node.type, node);
        value = objects_.load(object, *node.type);
      });
      return value;
    }
    case Kind::Intrinsic: objects_.requireEffects(); return intrinsic(node);
    default: execute(node); return {};
  }
}

void Lowering::initialize(const Value& address, const Type& type, const Node& initializer) {
  if (initializer.kind == Kind::Nothing) return;
  if (initializer.kind == Kind::Members) {
    for (const Node& part : initializer.children) {
      initialize(objects_.offset(address, {part.number}), *part.type, part.children.front());
    }
  } else if (initializer.kind == Kind::Construct) {
    locate(initializer.location);
    call(initializer, address);
  } else if (initializer.kind == Kind::Comma && initializer.children.size() == 1 &&
             type.is(Type::Kind::Aggregate)) {
    initialize(address, type, initializer.children.front());
  } else {
    objects_.store(address, type, evaluate(initializer));
  }
}

Value Lowering::binary(const Node& node) {
  const Type& type = *node.children[0].type;
  const Value left = evaluate(node.children[0]);
  const Value right = evaluate(node.children[1]);
  if (type.is(Type::Kind::Float)) {
    if (isComparison(node.op)) return floats_.compare(node.op, objects_.ssa(left), objects_.ssa(right));
    return floats_.binary(node.op, objects_.ssa(left), objects_.ssa(right));
  }
  const auto* first = std::get_if<Local>(&left);
  const auto* second = std::get_if<Local>(&right);
  if (first != nullptr && second != nullptr && first->object == second->object) {
    return integers_.binary(node.op, {first->offset}, {second->offset}, ir::Element::S64);
  }
  // Only the count of a shift may have another type.
  const Affine operand =
      integers_.convert(objects_.integer(right), numberType(*node.children[1].type), numberType(type));
  return integers_.binary(node.op, objects_.integer(left), operand, numberType(type));
}

Value Lowering::element(const Node& node) {
  if (node.children.size() == 1) return objects_.offset(evaluate(node.children[0]), {node.number});
  std::array<Value, 2> operands;
  for (const size_t i : {0, 1}) {
    const size_t next = node.isBackward ? 1 - i : i;
    operands[next] = evaluate(node.children[next]);
  }
  const Affine index =
      integers_.convert(objects_.integer(operands[1]), node.children[1].type->element, ir::Element::S64);
  return objects_.offset(operands[0], index * node.number);
}

Value Lowering::update(const Node& node) {
  Value operand = evaluate(node.children[1]);
  Value address = evaluate(node.children[0]);
  const Override formula(formula_, {objects_.load(address, *node.type), std::move(operand)});
  objects_.store(address, *node.type, evaluate(node.children[2]));
  return node.kind == Kind::PostUpdate ? formula_.first : address;
}

Value Lowering::conditional(const Node& node) {
  const Affine condition = numberOf(node.children[0]);
  if (condition.isConstant())
    return evaluate(node.children[wrap(condition.constant, ir::Element::I1) != 0 ? 1 : 2]);
  if (node.location.file) checkBranch(code_, loop_, code_.location());
  if (node.type->is(Type::Kind::Void)) {
    branch(condition, [&] { evaluate(node.children[1]); }, [&] { evaluate(node.children[2]); });
    return {};
  }
  const Local result = objects_.allocate(*node.type);
  branch(
      condition, [&] { initialize(result, *node.type, node.children[1]); },
      [&] { initialize(result, *node.type, node.children[2]); });
  return objects_.load(result, *node.type);
}

Value Lowering::call(const Node& site, const Value& self) {
  const Function& callee = unit_.functions[site.number];
  const Override nested(calls_, calls_ + 1);
  if (calls_ > limits::kNesting)
    throw NotConstant(code_.location(), "this recursion does not end at compile time");
  const size_t given = site.kind == Kind::Construct ? 1 : 0;
  if (callee.parameters.size() != given + site.children.size())
    objects_.fail("this kind of call is not supported");
  Frame frame{.caller = std::make_shared<const Location>(code_.location())};
  for (size_t done = 0; done < callee.parameters.size(); ++done) {
    const size_t i = site.isBackward ? callee.parameters.size() - 1 - done : done;
    const Node& parameter = callee.parameters[i];
    const Local object = frame.variables[parameter.number] =
        objects_.allocate(*parameter.type, parameter.text);
    if (i < given) {
      objects_.store(object, *parameter.type, self);
    } else {
      initialize(object, *parameter.type, site.children[i - given]);
    }
  }
  return run(callee, std::move(frame));
}

Value Lowering::run(const Function& function, Frame frame) {
  frame.resultType = function.result;
  frame.result = objects_.allocate(*function.result);
  const Override current(frame_, std::move(frame));
  evaluate(function.body);
  setJumping(Jump::Return, {});
  return function.result->is(Type::Kind::Void) ? Value{} : objects_.load(frame_.result, *function.result);
}

}  // namespace lanesmith::front::cce
