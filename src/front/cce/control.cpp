// Statements: jumps, branches and vector scopes.
#include <algorithm>

#include "front/cce/lowering.h"
#include "front/cce/surroundings.h"

namespace lanesmith::front::cce {

Affine Lowering::running() {
  // At most one jump is under way.
  Affine any;
  for (const Jump jump : kJumps) any = any + jumping(jump);
  return integers_.compare(Operator::Equal, any, {}, ir::Element::U8);
}

void Lowering::unlessJumping(const Action& action) {
  const Action resumed = [&] {
    for (const Jump jump : kJumps) setJumping(jump, {});
    action();
  };
  branch(running(), resumed, [] {});
}

void Lowering::execute(const Node& node) {
  const std::vector<Node>& child = node.children;
  switch (node.kind) {
    case Kind::Declare: {
      const Local object = frame_.variables[node.number] = objects_.allocate(*node.type, node.text);
      initialize(object, *node.type, child[0]);
      break;
    }
    case Kind::Initialize: initialize(evaluate(child[0]), *node.type, child[1]); break;
    case Kind::Block: objects_.scoped([&] { sequence(child); }); break;
    case Kind::Cleanup: cleanUp(node); break;
    case Kind::Loop:
    case Kind::DoLoop: loop(node); break;
    case Kind::Switch: choose(node); break;
    case Kind::Break: setJumping(Jump::Break, {1}); break;
    case Kind::Continue: setJumping(Jump::Continue, {1}); break;
    case Kind::Return:
      if (!child.empty() && frame_.resultType->is(Type::Kind::Void)) {
        evaluate(child[0]);
      } else if (!child.empty()) {
        initialize(frame_.result, *frame_.resultType, child[0]);
      }
      setJumping(Jump::Return, {1});
      break;
    case Kind::VectorScope: vectorScope([&] { evaluate(child[0]); }); break;
    case Kind::Attempt: attempt(node); break;
    case Kind::Forget: inputs_.forget(evaluate(child[0]), *node.type); break;
    default: break;  // An empty statement, or a label.
  }
}

void Lowering::sequence(std::span<const Node> statements) {
  for (size_t i = 0; i < statements.size(); ++i) {
    if (running() != Affine{1}) {
      const Override nested(depth_, depth_ + 1);
      return unlessJumping([&] { sequence(statements.subspan(i)); });
    }
    evaluate(statements[i]);
  }
}

void Lowering::choose(const Node& choice) {
  const ir::Element type = choice.children.front().type->element;
  const Affine value = numberOf(choice.children.front());
  const std::span<const Node> body = std::span(choice.children).subspan(1);
  const auto enter = [&](auto label) { objects_.scoped([&] { sequence({label, body.end()}); }); };
  const std::function<void(std::span<const Node>::iterator)> test = [&](auto from) {
    const Override nested(depth_, depth_ + 1);
    const auto label = std::ranges::find(from, body.end(), Kind::Case, &Node::kind);
    if (label == body.end()) return enter(std::ranges::find(body, Kind::Default, &Node::kind));
    branch(
        integers_.compare(Operator::Equal, value, {label->number}, type), [&] { enter(label); },
        [&] { test(label + 1); });
  };
  test(body.begin());
  setJumping(Jump::Break, {});
}

/// A failed attempt has emitted only arithmetic, which is then dead.
void Lowering::attempt(const Node& node) {
  const Locals before = locals_;
  const Location where = code_.location();
  const int depth = code_.depth();
  try {
    const Override attempting(objects_.inAttempt, true);
    evaluate(node.children[0]);
  } catch (const Error&) {
    code_.abandon(depth);
    code_.locate(where);
    locals_ = before;
    evaluate(node.children[1]);
  }
}

void Lowering::cleanUp(const Node& guarded) {
  evaluate(guarded.children[0]);
  std::vector<Affine> suspended;
  for (const Jump jump : kJumps) {
    suspended.push_back(jumping(jump));
    setJumping(jump, {});
  }
  evaluate(guarded.children[1]);
  for (const Jump jump : kJumps) setJumping(jump, suspended[static_cast<size_t>(jump)]);
}

void Lowering::vectorScope(const Action& body) {
  objects_.requireEffects();
  if (inVectorScope_) return body();
  inputs_.enterScope();
  if (surroundings_) {
    const Location where = code_.location();
    std::ranges::move(variablesAround(unit_, inputs_, objects_),
                      std::back_inserter(surroundings_->variables));
    surroundings_->context = code_.snapshot();
    code_.locate(where);
  }
  const Override inside(inVectorScope_, true);
  const Locals before = locals_;
  const int depth = code_.depth();
  code_.open();
  objects_.scoped(body);
  if (std::string why = surroundings_ ? obstacleOf(unit_, inputs_, before) : ""; !why.empty())
    surroundings_->obstacle = std::move(why);
  std::vector<Carrier> carriers;
  for (const Local at : before.changedIn(locals_)) {
    const Cell* cell = locals_.find(at);
    if (cell == nullptr || carriers_.visible(cell->value, depth)) continue;
    const std::optional<Carrier> found = carriers_.carrier(at, cell, cell, depth);
    if (!found) objects_.fail("a pointer that this vector scope leaves in an integer has no model");
    carriers.push_back(*found);
  }
  ir::Region region = code_.close(carriers_.pack(carriers));
  carriers_.unpack(carriers, code_.emit("pto.vecscope", {}, typesOf(carriers), {}, {std::move(region)}));
}

void Lowering::branch(const Affine& condition, const Action& ifTrue, const Action& ifFalse) {
  if (condition.isConstant()) return wrap(condition.constant, ir::Element::I1) != 0 ? ifTrue() : ifFalse();
  const Locals before = locals_;
  struct Arm {
    Code::Draft draft;
    Locals locals;
  };
  const auto take = [&](const Action& action) {
    locals_ = before;
    code_.open();
    objects_.scoped(action);
    return Arm{code_.suspend(), locals_};
  };
  std::array arms{take(ifTrue), take(ifFalse)};

  Locals merged = arms[0].locals;
  const std::vector<Carrier> carriers = carriers_.merge(condition, merged, arms[1].locals);
  std::vector<ir::Region> regions;
  for (Arm& arm : arms) {
    locals_ = std::move(arm.locals);
    code_.resume(std::move(arm.draft));
    regions.push_back(code_.close(carriers_.pack(carriers)));
  }
  locals_ = std::move(merged);
  if (regions[0].ops.empty() && regions[1].ops.empty()) return;
  carriers_.unpack(carriers, code_.emit("scf.if", {integers_.emit(condition, ir::Element::I1)},
                                        typesOf(carriers), {}, std::move(regions)));
}

}  // namespace lanesmith::front::cce
