#include "prove/box_check.h"

#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"
#include "prove/discharger.h"
#include "prove/separation.h"

namespace lanesmith::prove {
namespace {

using Need = exec::Undecided::Need;
using term::Term;

/// What a goal's terms hold.
struct Contents {
  explicit Contents(const Goal& goal) {
    visitNodes(std::array{goal.expected, goal.actual}, [&](const term::Node& node) {
      if (node.kind == term::Kind::Variable && node.symbol.space == exec::space::kCarried)
        carried = whole(node);
      if (node.kind != term::Kind::Apply) return true;
      if (node.function->meaning != term::Function::Meaning::Exact) uninterpreted = node.function;
      reduces |= node.function->identity && std::ranges::any_of(node.operands, [&](Term operand) {
                   return !operand.isConstant() && operand.node().function == node.function;
                 });
      return true;
    });
  }

  Term carried;
  const term::Function* uninterpreted = nullptr;
  bool reduces = false;
};

class Checker {
 public:
  Checker(const Question& question, const Box& box, Lemmas& lemmas)
      : question_(question), box_(box), trial_(question, box), discharger_(trial_.pool(), lemmas) {}

  BoxReport check(Persistence persistence) {
    try {
      prove(persistence);
    } catch (const exec::Undecided& undecided) {
      report_.visit.divide(box_, undecided);
      // A box that cannot be followed symbolically may still hold a plain counterexample.
      if (report_.visit.parts.empty()) tryTrialSamples();
    }
    report_.visit.work += trial_.work();
    return std::move(report_);
  }

 private:
  void prove(Persistence persistence) {
    exec::Outcome source = trial_.run(Side::Source);
    // So many periods that they leave memory may well overlap too, and that changes nothing.
    if (!leavesMemory(source) ||
        std::ranges::all_of(source.footprints, &Term::isNone, &exec::Footprint::period))
      requireSeparate(std::array{&std::as_const(source)});
    report_.leavesMemory = leavesMemory(source);
    if (report_.leavesMemory) return;

    for (const exec::Risk& risk : source.risks) {
      if (risk.fault.kind == exec::Fault::Kind::OutOfRange && isBounded(risk.when))
        throw exec::Undecided{Need::Narrow, risk.when, 0, risk.fault.where};
    }
    note(source);
    if (source.fault) return settle(faultGoals(Side::Source, source), persistence);
    exec::Outcome target = trial_.run(Side::Target);
    note(target);
    if (!target.fault) requireSeparate(std::array{&std::as_const(source), &std::as_const(target)});
    if (!carryAlike(source, target)) {
      report_.visit.parts = {box_};
      report_.visit.parts[0].pairCarried = false;
      return;
    }
    settle(allGoals(trial_, source, target), persistence);
    if (!report_.proved) return;
    report_.produces =
        !source.results.empty() || std::ranges::any_of(source.footprints, &exec::Footprint::isStore);
    report_.inhabited = frame_.isNone() && source.risks.empty();
    if (!question_.options.emitQuery) return;
    for (const Goal& goal : equalityGoals(trial_, source, target, true)) discharger_.restate(goal.expected);
  }

  /// The induction that lets two loops share the variables for what they carry: they start alike, and one
  /// period keeps them alike.
  bool carryAlike(const exec::Outcome& source, const exec::Outcome& target) {
    const auto equal = [&](Term a, Term b) {
      return discharger_.judge(a, b, Effort::Quick).status == Status::Proved;
    };
    std::map<term::Symbol, const exec::Carried*> ours;
    for (const auto& [symbol, carried] : source.carried)
      ours[symbol] = ours[carried.last.node().symbol] = &carried;
    return std::ranges::all_of(target.carried, [&](const auto& named) {
      const auto& [symbol, theirs] = named;
      const term::Symbol last = theirs.last.node().symbol;
      if (!ours.contains(symbol) && !ours.contains(last)) return true;
      const auto same = source.carried.find(symbol);
      return same != source.carried.end() && same->second.last == theirs.last &&
             equal(same->second.entry, theirs.entry) && equal(same->second.next, theirs.next);
    });
  }

  void note(const exec::Outcome& outcome) {
    report_.facts.insert(outcome.facts.begin(), outcome.facts.end());
    for (const exec::Footprint& access : outcome.footprints) {
      report_.computedAddresses |= access.at.isComputed();
      if (!access.at.frame.isConstant() && !access.at.isComputed()) frame_ = access.at.frame;
      if (!access.period.isNone()) frame_ = access.period;
    }
  }

  /// The quick pass settles most goals, and finds most differences before any long query is tried.
  void settle(const std::vector<Goal>& goals, Persistence persistence) {
    std::vector<const Goal*> open;
    for (const Goal& goal : goals) {
      question_.options.deadline.check();
      const Judgement judgement = discharger_.judge(goal.expected, goal.actual, Effort::Quick);
      if (judgement.status == Status::Proved) continue;
      if (const Term carried = Contents(goal).carried; !carried.isNone())
        throw exec::Undecided{Need::Unroll, carried};
      if (judgement.status == Status::Refuted) return confirm(goal, judgement.model);
      if (open.empty()) report_.reduces = Contents(goal).reduces;
      if (open.empty() && tryTrialSamples()) return;
      open.push_back(&goal);
      const bool waits = persistence == Persistence::AllButReductions && report_.reduces;
      report_.putOff = waits;
      if (waits || persistence == Persistence::None) return giveUp(goal, {}, Obstacle::Untried);
    }
    for (const Goal* goal : open) {
      const Judgement judgement = discharger_.judge(goal->expected, goal->actual, Effort::Full);
      if (judgement.status == Status::Refuted) return confirm(*goal, judgement.model);
      if (judgement.status == Status::Open) return giveUp(*goal, {}, judgement.reason);
    }
    report_.proved = true;
  }

  bool tryTrialSamples() {
    if (std::exchange(sampled_, true)) return false;
    // Short lengths hide most lanes, so take the end of the remainder that lies furthest from them.
    Model longest;
    for (int64_t axis = 0; axis < std::ssize(box_.axes); ++axis) {
      const Axis& values = box_.axes[axis];
      longest[{exec::space::kRemainder, axis}] = static_cast<uint64_t>(values.remainder.high);
      if (values.period == 1)
        longest[{exec::space::kCount, axis}] =
            static_cast<uint64_t>(values.count.nearest(term::kTabulatedValues - 1));
    }
    for (const Sample& sample : trialSamples(trial_.sampleOf(longest).integers)) {
      if (play(sample).violation) return true;
    }
    return false;
  }

  Replay play(const Sample& sample) {
    Replay result = replay(question_, sample);
    report_.violation = result.violation;
    report_.visit.work += trial_.work();
    return result;
  }

  void confirm(const Goal& goal, const Model& model) {
    const Contents contents(goal);
    report_.reduces = contents.reduces;
    const Replay result = play(trial_.sampleOf(model));
    if (result.violation) return;
    const bool restsOnOpenFact = !result.openFact.empty() || contents.uninterpreted != nullptr;
    if (!restsOnOpenFact || result.leavesMemory) {
      // The box was coarser than the truth: frames may overlap, and conditions were taken apart from their
      // values.
      for (const Term term : {goal.actual, goal.expected, frame_}) {
        if (!term.isNone()) report_.visit.parts = box_.divide({Need::Fewer, term});
        if (!report_.visit.parts.empty()) return;
      }
    }
    if (!tryTrialSamples()) giveUp(goal, result);
  }

  void giveUp(const Goal& goal, const Replay& result, Obstacle obstacle = Obstacle::None) {
    const std::string place = placeOf(question_, goal);
    const term::Function* function = obstacle == Obstacle::None ? Contents(goal).uninterpreted : nullptr;
    report_.onlyNanBits = result.onlyNanBits;
    if (!result.openFact.empty() || (function != nullptr && !function->fact.empty())) {
      report_.visit.unknown = fmt::format("{} depends on an open fact: {}", place,
                                          result.openFact.empty() ? function->fact : result.openFact);
    } else if (function != nullptr) {
      report_.visit.unknown =
          fmt::format("{} depends on the exact values of {}, which are not specified", place, function->name);
    } else {
      report_.visit.unknown =
          fmt::format("{} could be neither proved nor refuted: {}", place, describe(obstacle));
    }
  }

  static std::string placeOf(const Question& question, const Goal& goal) {
    if (goal.fault) return fmt::format("{}: whether {}", goal.fault->where.str(), goal.fault->message);
    if (goal.kind == Goal::Kind::Memory)
      return exec::nameOf(question.function(), goal.at.buffer, goal.at.offset);
    return goal.kind == Goal::Kind::Ctrl ? "the CTRL register" : fmt::format("result {}", goal.at.buffer);
  }

  const Question& question_;
  const Box& box_;
  Trial trial_;
  Discharger discharger_;
  BoxReport report_;
  Term frame_;  ///< Of some access at a symbolic address.
  bool sampled_ = false;
};

}  // namespace

BoxReport checkBox(const Question& question, const Box& box, Lemmas& lemmas, Persistence persistence) {
  return Checker(question, box, lemmas).check(persistence);
}

}  // namespace lanesmith::prove
