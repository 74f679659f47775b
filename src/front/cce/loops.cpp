// A loop becomes an `scf.for` if its trips can be counted, and otherwise an `scf.while`. It is unrolled only
// if its body needs the counter as a constant, as an index into an array of registers does.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "front/cce/lowering.h"
#include "support/limits.h"

namespace lanesmith::front::cce {

void Lowering::trip(const Node& node) {
  scoped([&] {
    evaluate(node.children[1]);
    setJumping(Jump::Continue, {});
    unlessJumping([&] { evaluate(node.children[2]); });
  });
}

void Lowering::trip(const Node& node, ActiveLoop::Pass pass, std::optional<Affine> done) {
  const ActiveLoop active{pass, std::move(done), inVectorScope_, loop_};
  const Override inside(loop_, &active);
  trip(node);
}

void Lowering::loop(const Node& node) {
  requireEffects();
  if (node.kind == Kind::DoLoop) trip(node);
  unlessJumping([&] {
    const Locals before = locals_;
    const Location where = code_.location();
    const int depth = code_.depth();
    try {
      keep(node);
    } catch (const NotConstant& reason) {
      code_.abandon(depth);
      code_.locate(where);
      locals_ = before;
      unroll(node, reason, 0);
    }
  });
  setJumping(Jump::Break, {});
}

void Lowering::unroll(const Node& node, const NotConstant& reason, int64_t done) {
  for (; done < limits::kCceArrayElements; ++done) {
    const Affine condition = integer(node.children[0]);
    if (!condition.isConstant()) throw reason;
    if (condition.constant == 0) return;
    {
      const ActiveLoop active{ActiveLoop::Pass::Unrolled, Affine{done}, inVectorScope_, loop_};
      const Override inside(loop_, &active);
      evaluate(node.children[1]);
    }
    setJumping(Jump::Continue, {});
    if (running() != Affine{1}) {
      // The later trips go inside the branch, where the counter is still a constant.
      const Override nested(depth_, depth_ + 1);
      return unlessJumping([&] {
        evaluate(node.children[2]);
        unroll(node, reason, done + 1);
      });
    }
    evaluate(node.children[2]);
  }
  throw Error(reason.where(), fmt::format("{}, and the loop around it has more than {} trips to unroll",
                                          reason.message(), limits::kCceArrayElements));
}

void Lowering::keep(const Node& node) {
  const std::optional<Probe> found = probe(node);
  if (!found) {
    evaluate(node.children[0]);
    return;
  }
  const std::vector<Induction> regular = inductions(*found);
  const std::optional<TripCount> count = tripCount(*found, regular);
  const auto isHardwareCounter = [&](const Induction& each) {
    return each.type->element == ir::Element::U16 && each.start == Affine{0} && each.step == Affine{1} &&
           (found->test->left.asAtom() == each.placeholder ||
            found->test->right.asAtom() == each.placeholder);
  };
  if (node.location.file) {
    checkLoop(code_, {.isVector = inVectorScope_, .outer = loop_},
              count && std::ranges::any_of(regular, isHardwareCounter), code_.location());
  }
  if (count) {
    countedLoop(node, *found, regular, *count);
  } else {
    whileLoop(node, found->carriers);
  }
}

/// Repeats until a pass changes no cell that it did not treat as unknown. The other cells are then invariant.
/// Gives nothing if the loop is never entered.
std::optional<Lowering::Probe> Lowering::probe(const Node& node) {
  const Locals before = locals_;
  const int depth = code_.depth();
  Probe found;
  for (size_t known = 0;; known = found.carriers.size()) {
    code_.open();
    receive(found.carriers);
    for (const Jump jump : kJumps) setJumping(jump, {});
    found.entry = locals_;
    const Affine condition = integer(node.children[0]);
    std::vector<Local> changed = found.entry.changedIn(locals_);
    const bool isEntered = condition != Affine{0};
    found.test = changed.empty() && code_.effects() == 0 ? integers_.comparisonOf(condition) : std::nullopt;
    const Locals tested = locals_;
    const Affine done =
        integers_.read(code_.argument(ir::Type::scalar(ir::Element::Index)), ir::Element::S64);
    if (isEntered) trip(node, ActiveLoop::Pass::Probe, done);
    found.exit = std::exchange(locals_, before);
    code_.abandon(depth);
    if (!isEntered) return std::nullopt;

    std::ranges::copy(found.entry.changedIn(found.exit), std::back_inserter(changed));
    for (const Local at : changed) {
      if (std::ranges::count(found.carriers, at, &Carrier::at) > 0) continue;
      const Cell* later = found.exit.find(at) != nullptr ? found.exit.find(at) : tested.find(at);
      const std::optional<Carrier> added = carrier(at, before.find(at), later, depth);
      if (!added) {
        throw NotConstant(
            code_.location(),
            "the trips of a loop that moves a pointer to a variable must be known at compile time");
      }
      found.carriers.push_back(*added);
    }
    if (found.carriers.size() == known) return found;
  }
}

void Lowering::countedLoop(const Node& node, const Probe& found, std::span<const Induction> inductions,
                           const TripCount& count) {
  std::vector<Carrier> carriers = found.carriers;
  std::erase_if(carriers, [&](const Carrier& each) {
    return std::ranges::count(inductions, each.at, &Induction::at) > 0;
  });
  std::vector<ValueId> operands;
  for (const Affine& control : {Affine{0}, count.trips, Affine{1}}) {
    operands.push_back(integers_.emit(control, ir::Element::Index));
  }
  std::ranges::copy(pack(carriers), std::back_inserter(operands));

  const Locals before = locals_;
  code_.open();
  const ValueId index = code_.argument(ir::Type::scalar(ir::Element::Index));
  receive(carriers);
  for (const Induction& each : inductions) {
    if (each.start == Affine{0} && each.step == Affine{1}) code_.suggestName(index, locals_.nameOf(each.at));
  }
  const Affine done = integers_.read(index, ir::Element::S64, count.index);
  advance(inductions, done);
  trip(node, ActiveLoop::Pass::Kept, done);
  ir::Region body = code_.close(pack(carriers));

  locals_ = before;
  unpack(carriers, code_.emit("scf.for", std::move(operands), typesOf(carriers), {}, {std::move(body)}));
  advance(inductions, count.trips);
  // After the loop, so that a length which takes it out of memory is reported as that.
  for (const Affine& requisite : count.requisites) {
    code_.emit("cf.assert", {integers_.emit(requisite, ir::Element::I1)}, {},
               {{"msg", "the counter of this loop wraps around before it reaches its bound"}});
  }
}

void Lowering::whileLoop(const Node& node, std::span<const Carrier> carriers) {
  std::vector<ValueId> initial = pack(carriers);
  const Locals before = locals_;
  std::vector<ir::Region> regions;

  code_.open();
  receive(carriers);
  std::vector<ValueId> verdict;
  scoped([&] {
    const Local goesOn = allocate(bool_);
    store(goesOn, bool_, Affine{0});
    unlessJumping([&] { initialize(goesOn, bool_, node.children[0]); });
    verdict.push_back(emit(load(goesOn, bool_), bool_));
  });
  std::ranges::copy(pack(carriers), std::back_inserter(verdict));
  regions.push_back(code_.close(std::move(verdict), "scf.condition"));

  locals_ = before;
  code_.open();
  receive(carriers);
  for (const Jump jump : kJumps) setJumping(jump, {});
  trip(node, ActiveLoop::Pass::Kept, std::nullopt);
  regions.push_back(code_.close(pack(carriers)));

  locals_ = before;
  unpack(carriers, code_.emit("scf.while", std::move(initial), typesOf(carriers), {}, std::move(regions)));
}

}  // namespace lanesmith::front::cce
