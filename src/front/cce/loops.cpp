// A loop becomes an `scf.for` if its trips can be counted, and otherwise an `scf.while`. It is unrolled only
// if its body needs the counter as a constant, as an index into an array of registers does.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "front/cce/inductions.h"
#include "front/cce/lowering.h"
#include "support/limits.h"

namespace lanesmith::front::cce {

class Lowering::Loop {
 public:
  Loop(Lowering& outer, const Node& node) : outer_(outer), node_(node) {}

  void lower() {
    objects_.requireEffects();
    if (node_.kind == Kind::DoLoop) trip();
    outer_.unlessJumping([&] {
      const Locals before = locals_;
      const Location where = code_.location();
      const int depth = code_.depth();
      try {
        keep();
      } catch (const NotConstant& reason) {
        code_.abandon(depth);
        code_.locate(where);
        locals_ = before;
        unroll(reason, 0);
      }
    });
    outer_.setJumping(Jump::Break, {});
  }

 private:
  void trip() {
    objects_.scoped([&] {
      outer_.evaluate(node_.children[1]);
      outer_.setJumping(Jump::Continue, {});
      outer_.unlessJumping([&] { outer_.evaluate(node_.children[2]); });
    });
  }

  void trip(ActiveLoop::Pass pass, std::optional<Affine> done) {
    const ActiveLoop active{pass, std::move(done), outer_.inVectorScope_, outer_.loop_};
    const Override inside(outer_.loop_, &active);
    trip();
  }

  void unroll(const NotConstant& reason, int64_t done) {
    for (; done < limits::kCceArrayElements; ++done) {
      const Affine condition = outer_.numberOf(node_.children[0]);
      if (!condition.isConstant()) throw reason;
      if (condition.constant == 0) return;
      {
        const ActiveLoop active{ActiveLoop::Pass::Unrolled, Affine{done}, outer_.inVectorScope_,
                                outer_.loop_};
        const Override inside(outer_.loop_, &active);
        outer_.evaluate(node_.children[1]);
      }
      outer_.setJumping(Jump::Continue, {});
      if (outer_.running() != Affine{1}) {
        // The later trips go inside the branch, where the counter is still a constant.
        const Override nested(outer_.depth_, outer_.depth_ + 1);
        return outer_.unlessJumping([&] {
          outer_.evaluate(node_.children[2]);
          unroll(reason, done + 1);
        });
      }
      outer_.evaluate(node_.children[2]);
    }
    throw Error(reason.where(), fmt::format("{}, and the loop around it has more than {} trips to unroll",
                                            reason.message(), limits::kCceArrayElements));
  }

  void keep() {
    const std::optional<Probe> found = probe();
    if (!found) {
      outer_.evaluate(node_.children[0]);
      return;
    }
    const std::vector<InductionVariable> regular = inductionsOf(integers_, *found, locals_, code_.depth());
    const auto isJump = [](const Carrier& each) { return each.at.object == flag(Jump::Break).object; };
    const std::optional<TripCount> count = std::ranges::any_of(found->carriers, isJump)
                                               ? std::nullopt
                                               : tripCount(integers_, *found, regular, code_.depth());
    const auto isHardwareCounter = [&](const InductionVariable& each) {
      return each.type->element == ir::Element::U16 && each.start == Affine{0} && each.step == Affine{1} &&
             (found->test->left.asBasis() == each.placeholder ||
              found->test->right.asBasis() == each.placeholder);
    };
    if (node_.location.file) {
      checkLoop(code_, {.isVector = outer_.inVectorScope_, .outer = outer_.loop_},
                count && std::ranges::any_of(regular, isHardwareCounter), code_.location());
    }
    if (count) {
      countedLoop(*found, regular, *count);
    } else {
      whileLoop(found->carriers);
    }
  }

  /// Repeats until a pass changes no cell that it did not treat as unknown. The other cells are then
  /// invariant. Gives nothing if the loop is never entered.
  std::optional<Probe> probe() {
    const Locals before = locals_;
    const int depth = code_.depth();
    Probe found;
    for (size_t known = 0;; known = found.carriers.size()) {
      code_.open();
      carriers_.receive(found.carriers);
      for (const Jump jump : kJumps) outer_.setJumping(jump, {});
      found.entry = locals_;
      const Affine condition = outer_.numberOf(node_.children[0]);
      std::vector<Local> changed = found.entry.changedIn(locals_);
      const bool isEntered = condition != Affine{0};
      found.test = changed.empty() && code_.effects() == 0 ? integers_.comparisonOf(condition) : std::nullopt;
      const Locals tested = locals_;
      const Affine done =
          integers_.read(code_.argument(ir::Type::scalar(ir::Element::Index)), ir::Element::S64);
      if (isEntered) trip(ActiveLoop::Pass::Probe, done);
      found.exit = std::exchange(locals_, before);
      code_.abandon(depth);
      if (!isEntered) return std::nullopt;

      std::ranges::copy(found.entry.changedIn(found.exit), std::back_inserter(changed));
      for (const Local at : changed) {
        if (std::ranges::count(found.carriers, at, &Carrier::at) > 0) continue;
        const Cell* later = found.exit.find(at) != nullptr ? found.exit.find(at) : tested.find(at);
        const std::optional<Carrier> added = carriers_.carrier(at, before.find(at), later, depth);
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

  void countedLoop(const Probe& found, std::span<const InductionVariable> inductions,
                   const TripCount& count) {
    std::vector<Carrier> carriers = found.carriers;
    std::erase_if(carriers, [&](const Carrier& each) {
      return std::ranges::count(inductions, each.at, &InductionVariable::at) > 0;
    });
    std::vector<ValueId> operands;
    for (const Affine& control : {Affine{0}, count.trips, Affine{1}}) {
      operands.push_back(integers_.emit(control, ir::Element::Index));
    }
    std::ranges::copy(carriers_.pack(carriers), std::back_inserter(operands));

    const Locals before = locals_;
    code_.open();
    const ValueId index = code_.argument(ir::Type::scalar(ir::Element::Index));
    carriers_.receive(carriers);
    for (const InductionVariable& each : inductions) {
      if (each.start == Affine{0} && each.step == Affine{1})
        code_.suggestName(index, locals_.nameOf(each.at));
    }
    const Affine done = integers_.read(index, ir::Element::S64, count.index);
    advance(inductions, done);
    trip(ActiveLoop::Pass::Kept, done);
    ir::Region body = code_.close(carriers_.pack(carriers));

    locals_ = before;
    carriers_.unpack(carriers,
                     code_.emit("scf.for", std::move(operands), typesOf(carriers), {}, {std::move(body)}));
    advance(inductions, count.trips);
    // After the loop, so that a length which takes it out of memory is reported as that.
    for (const Affine& requisite : count.requisites) {
      code_.emit("cf.assert", {integers_.emit(requisite, ir::Element::I1)}, {},
                 {{"msg", "the counter of this loop wraps around before it reaches its bound"}});
    }
  }

  void whileLoop(std::span<const Carrier> carriers) {
    std::vector<ValueId> initial = carriers_.pack(carriers);
    const Locals before = locals_;
    std::vector<ir::Region> regions;

    code_.open();
    carriers_.receive(carriers);
    std::vector<ValueId> verdict;
    objects_.scoped([&] {
      const Local goesOn = objects_.allocate(outer_.bool_);
      objects_.store(goesOn, outer_.bool_, Affine{0});
      outer_.unlessJumping([&] { outer_.initialize(goesOn, outer_.bool_, node_.children[0]); });
      verdict.push_back(objects_.emit(objects_.load(goesOn, outer_.bool_), outer_.bool_));
    });
    std::ranges::copy(carriers_.pack(carriers), std::back_inserter(verdict));
    regions.push_back(code_.close(std::move(verdict), "scf.condition"));

    locals_ = before;
    code_.open();
    carriers_.receive(carriers);
    for (const Jump jump : kJumps) outer_.setJumping(jump, {});
    trip(ActiveLoop::Pass::Kept, std::nullopt);
    regions.push_back(code_.close(carriers_.pack(carriers)));

    locals_ = before;
    carriers_.unpack(carriers,
                     code_.emit("scf.while", std::move(initial), typesOf(carriers), {}, std::move(regions)));
  }

  void advance(std::span<const InductionVariable> inductions, const Affine& trips) {
    for (const InductionVariable& each : inductions)
      objects_.store(each.at, *each.type, valueAfter(integers_, each, trips));
  }

  Lowering& outer_;
  const Node& node_;
  Code& code_ = outer_.code_;
  Integers& integers_ = outer_.integers_;
  Locals& locals_ = outer_.locals_;
  Objects& objects_ = outer_.objects_;
  Carriers& carriers_ = outer_.carriers_;
};

void Lowering::loop(const Node& node) { Loop(*this, node).lower(); }

}  // namespace lanesmith::front::cce
