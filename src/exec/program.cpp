// Binds each op to its spec, and checks the ops that have regions.
#include "exec/program.h"

#include <algorithm>

#include <fmt/format.h>

#include "exec/block.h"
#include "ir/views.h"

namespace lanesmith::exec {
namespace {

using Types = std::vector<ir::Type>;

class Binder {
 public:
  Binder(const isa::Isa& isa, const ir::Function& function) : isa_(isa), function_(function) {}

  /// `terminator` must hand over values of the `expected` types.
  Program::Block bind(const ir::Region& region, std::string_view terminator, const Types& expected,
                      const Location& where) const {
    Program::Block block{&region};
    const Location* end = &where;
    for (const ir::Op& op : region.ops) {
      if (op.name == terminator && &op == &region.ops.back()) {
        block.yielded = op.operands;
        end = &op.location;
      } else {
        block.steps.push_back(bind(op));
      }
    }
    expect(*end, fmt::format("the operands of {}", terminator), function_.typesOf(block.yielded), expected);
    return block;
  }

 private:
  static void expect(const Location& where, std::string_view what, const Types& given,
                     const Types& expected) {
    if (given == expected) return;

    throw Error(where, fmt::format("{} must have the types {}, not {}", what, ir::spelling(expected),
                                   ir::spelling(given)));
  }

  static void expectRegions(const ir::Op& op, size_t least, size_t most) {
    if (op.regions.size() >= least && op.regions.size() <= most) return;
    throw Error(op.location, fmt::format("{} cannot have {} regions", op.name, op.regions.size()));
  }

  Program::Block bindRegion(const ir::Op& op, const ir::Region& region, const Types& arguments,
                            const Types& yielded, std::string_view terminator = "scf.yield") const {
    expect(op.location, fmt::format("the region arguments of {}", op.name),
           function_.typesOf(region.arguments), arguments);
    return bind(region, terminator, yielded, op.location);
  }

  Step bindBranches(Step::Kind kind, const ir::Op& op, const Types& operands) const {
    expect(op.location, fmt::format("the operands of {}", op.name), function_.typesOf(op.operands), operands);
    expectRegions(op, kind == Step::Kind::If && !op.results.empty() ? 2 : 1, kind == Step::Kind::If ? 2 : 1);
    Step step{kind, &op};
    for (const ir::Region& region : op.regions)
      step.blocks.push_back(bindRegion(op, region, {}, function_.typesOf(op.results)));
    return step;
  }

  Step bindFor(const ir::Op& op) const {
    expectRegions(op, 1, 1);
    const Types operands = function_.typesOf(op.operands);
    if (operands.empty() || !isIntegerScalar(operands[0])) {
      throw Error(op.location, "scf.for needs integer bounds");
    }
    const Types results = function_.typesOf(op.results);
    Types expected(3, operands[0]);
    expected.insert(expected.end(), results.begin(), results.end());
    expect(op.location, "the operands of scf.for", operands, expected);
    return {.kind = Step::Kind::For,
            .op = &op,
            .blocks = {bindRegion(op, op.regions[0], {expected.begin() + 2, expected.end()}, results)}};
  }

  Step bindWhile(const ir::Op& op) const {
    expectRegions(op, 2, 2);
    Types tested = function_.typesOf(op.results);
    tested.insert(tested.begin(), ir::Type::scalar(ir::Element::I1));
    return {.kind = Step::Kind::While,
            .op = &op,
            .blocks = {bindRegion(op, op.regions[0], function_.typesOf(op.operands), tested, "scf.condition"),
                       bindRegion(op, op.regions[1], function_.typesOf(op.results),
                                  function_.typesOf(op.operands))}};
  }

  bool isDataOnly(const ir::Op& op) const {
    const bool fromData = std::ranges::any_of(function_.typesOf(op.operands), ir::isVector);
    return std::ranges::all_of(function_.typesOf(op.results), fromData ? ir::isData : ir::isVector);
  }

  Step bind(const ir::Op& op) const {
    if (ir::isVectorScope(op)) return bindBranches(Step::Kind::Scope, op, {});
    if (ir::isIf(op)) return bindBranches(Step::Kind::If, op, {ir::Type::scalar(ir::Element::I1)});
    if (ir::isFor(op)) return bindFor(op);
    if (ir::isWhile(op)) return bindWhile(op);
    if (ir::isTerminator(op)) {
      throw Error(op.location, fmt::format("{} does not end its region here", op.name));
    }
    Step step{Step::Kind::Instruction, &op, isa_.bind(function_, op)};
    expectRegions(op, 0, 0);
    step.dataOnly = step.instruction->traits().pure() && isDataOnly(op);
    return step;
  }

  const isa::Isa& isa_;
  const ir::Function& function_;
};

}  // namespace

struct Program::Bound {
  ir::Function function;
  Block body;
  std::vector<bool> steering;
  isa::Isa isa;
};

Program::Program(const isa::Isa& isa, ir::Function function) {
  auto bound = std::make_shared<Bound>(Bound{std::move(function), {}, {}, isa});
  const ir::Function& kept = bound->function;
  bound->body = Binder(isa, kept).bind(kept.body, "func.return", kept.resultTypes, kept.location);
  bound->steering = findSteering(kept, bound->body);
  bound_ = std::move(bound);
}

const ir::Function& Program::function() const { return bound_->function; }
const isa::Isa& Program::isa() const { return bound_->isa; }

bool Program::steers(ir::ValueId value) const { return bound_->steering[value]; }

const Program::Block& Program::body() const { return bound_->body; }

}  // namespace lanesmith::exec
