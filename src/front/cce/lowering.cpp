// The kernel's boundary: its arguments, its result and its implicit vector scope.
#include "front/cce/lowering.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/cce/markers.h"
#include "front/pairing.h"

namespace lanesmith::front::cce {
namespace {

template <typename Predicate>
bool anyNode(const Node& node, const Predicate& holds) {
  return holds(node) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return anyNode(child, holds); });
}

template <typename Predicate>
bool anyNode(const Unit& unit, const Predicate& holds) {
  return std::ranges::any_of(unit.functions, [&](const Function& each) { return anyNode(each.body, holds); });
}

/// A helper that is meant to be called inside a vector scope gets one around it.
bool lacksVectorScope(const Unit& unit) {
  return !anyNode(unit, [](const Node& node) { return node.kind == Node::Kind::VectorScope; }) &&
         anyNode(unit, [](const Node& node) {
           return node.type->is(Type::Kind::Register) || node.type->is(Type::Kind::Mask);
         });
}

bool crossesBoundary(const Type& type) {
  return !type.is(Type::Kind::Aggregate) && !type.is(Type::Kind::Other) && !type.is(Type::Kind::Align);
}

}  // namespace

Lowering::Lowering(const Unit& unit)
    : unit_(unit), code_(unit.functions.front().name, unit.functions.front().location) {
  locals_.create(objects_.count++, std::ssize(kJumps), {});
  for (const Jump jump : kJumps) setJumping(jump, {});
  squeezed_ = objects_.allocate(bool_);
  objects_.store(squeezed_, bool_, Affine{0});
}

void Lowering::locate(const Location& where) {
  // Code of the built-in header has no location: it is reported where it was called.
  if (!where.file) return;
  Location located = where;
  located.calledFrom = frame_.caller;
  code_.locate(std::move(located));
}

Value Lowering::kernelArgument(const Node& parameter) {
  const Type& type = *parameter.type;
  if (parameter.isAddress || !crossesBoundary(type)) {
    objects_.fail(
        fmt::format("a kernel's argument must be a pointer, a number, a register or a mask, passed by value, "
                    "not a '{}': call this function from a small wrapper",
                    type.name));
  }
  return inputs_.argument(type, parameter.text);
}

std::vector<ValueId> Lowering::runKernel(const Frame& frame) {
  const Function& kernel = unit_.functions.front();
  const Type& resultType = *kernel.result;
  locate(kernel.location);
  if (!crossesBoundary(resultType))
    objects_.fail(fmt::format("a kernel cannot return a '{}'", resultType.name));
  for (const Node& declaration : unit_.statics) execute(declaration);
  statics_ = frame_.variables;
  const bool returns = !resultType.is(Type::Kind::Void);
  const Local result = objects_.allocate(resultType);
  const Action body = [&] {
    const Value value = run(kernel, frame);
    if (returns) objects_.store(result, resultType, value);
  };
  if (!unit_.isPart && lacksVectorScope(unit_)) {
    vectorScope(body);
  } else {
    body();
  }
  if (!returns) return {};
  return {objects_.emit(objects_.load(result, resultType), resultType)};
}

ir::Function Lowering::lower() && {
  Frame frame;
  for (const Node& parameter : unit_.functions.front().parameters) {
    locate(parameter.location);
    const Value value = kernelArgument(parameter);
    objects_.store(frame.variables[parameter.number] = objects_.allocate(*parameter.type, parameter.text),
                   *parameter.type, value);
  }
  std::vector<ValueId> results = runKernel(frame);
  ir::Function function = std::move(code_).finish(std::move(results));
  const Function& kernel = unit_.functions.front();
  function.span = {kernel.begin, kernel.end};
  function.bodySpan = {kernel.bodyBegin, kernel.end};
  if (lacksVectorScope(unit_) || kernel.body.kind == Kind::VectorScope)
    function.markers.emplace_back(kRunsInVectorScope);
  return function;
}

Extracted Lowering::lowerExtracted(bool forRewriting) && {
  if (forRewriting) surroundings_.emplace();
  Frame frame;
  for (const Root& root : unit_.roots) frame.variables[root.variable] = inputs_.add(root, !unit_.isPart);
  const Locals entry = locals_;
  std::vector<ValueId> results = runKernel(frame);
  std::vector<std::string> names(results.size(), std::string(kReturned));
  for (const auto& [name, cell] : inputs_.outputs(entry, !unit_.isPart)) {
    results.push_back(objects_.emit(cell.value, *cell.type));
    names.push_back(name);
  }
  Extracted named = inputs_.name(std::move(code_).finish(std::move(results)), unit_);
  named.function.resultNames = std::move(names);
  named.function.staticArms = unit_.staticArms;
  if (!surroundings_) return named;
  surroundings_->function = std::move(named.function);
  surroundings_->spellings = std::move(named.spellings);
  surroundings_->likely = std::move(named.likely);
  if (!unit_.isPart && !lacksVectorScope(unit_) && unit_.functions.front().body.kind != Kind::VectorScope)
    surroundings_->obstacle = "its vector scopes are in other functions";
  return std::move(*surroundings_);
}

}  // namespace lanesmith::front::cce
