#include "prove/explore.h"

#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <oneapi/tbb/parallel_for.h>

namespace lanesmith::prove {
namespace {

/// Boxes visited together. It is fixed, so that the outcome does not depend on the threads.
constexpr size_t kRound = 8;
constexpr Wide kSmallArguments = 1024;
// In the units of `limits::kWork`.
constexpr int64_t kBoxWork = 20'000;  ///< What a box costs at the least.
/// What all may cost. More is worth spending where the user has bounded the domain, since it then ends.
constexpr int64_t kUnboundedWork = 100'000'000;
constexpr int64_t kBoundedWork = 2'000'000'000;
/// How much more goes on looking for a counterexample, once a proof is out of reach.
constexpr int64_t kWorkAfterUnknown = 2'000'000;

std::string boundOf(const Question& question, Wide magnitude) {
  if (question.parameters.empty() || magnitude <= 1) return "";
  std::vector<std::string> names;
  for (const Parameter& parameter : question.parameters) names.push_back(fmt::format("|{}|", parameter.name));
  return fmt::format("; checked only where {} < {}", fmt::join(names, " + "),
                     static_cast<uint64_t>(magnitude));
}

/// A limit that only large arguments reach bounds the proof. It does not make the program bad input.
Visit visitWithinLimits(const Question& question, const Box& box,
                        const std::function<Visit(const Box&)>& visit) {
  try {
    return visit(box);
  } catch (const LimitExceeded& limit) {
    if (box.magnitude() == question.wholeBox().magnitude()) throw;
    return {.unknown = fmt::format("{}, for arguments as large as {}", limit.message(),
                                   static_cast<uint64_t>(box.magnitude()))};
  }
}

}  // namespace

void Visit::divide(const Box& box, const exec::Undecided& undecided) {
  parts = box.divide(undecided);
  if (parts.empty())
    unknown = fmt::format("{}: what runs here depends on the data, not just on the integer arguments",
                          undecided.where.str());
}

std::string explore(const Question& question, const std::function<Visit(const Box&)>& visit) {
  std::multimap<Wide, Box> pending{{0, question.wholeBox()}};
  std::set<Box> queued;
  std::string unknown;
  int64_t workLeft = question.isBounded() ? kBoundedWork : kUnboundedWork;
  while (!pending.empty()) {
    if (workLeft < 0) {
      if (!unknown.empty()) return unknown;
      return fmt::format("the integer arguments take too many separate cases{}. Bound them with --arg",
                         boundOf(question, pending.begin()->first));
    }
    std::vector<Box> round;
    // Large arguments cost most, so they wait until the smaller ones have shown no counterexample.
    const auto end = pending.upper_bound(pending.begin()->first * 2 + kSmallArguments);
    for (auto next = pending.begin(); next != end && round.size() < kRound; ++next)
      round.push_back(next->second);
    std::vector<Visit> visits(round.size());
    try {
      question.options.deadline.check();
      const auto visitOne = [&](size_t i) { visits[i] = visitWithinLimits(question, round[i], visit); };
      if (round.size() == 1) {
        visitOne(0);
      } else {
        tbb::parallel_for(size_t{0}, round.size(), visitOne);
      }
    } catch (const OutOfTime&) {
      return unknown.empty() ? "out of time" + boundOf(question, pending.begin()->first) : unknown;
    }
    pending.erase(pending.begin(), std::next(pending.begin(), std::ssize(round)));
    for (const Visit& done : visits) {
      if (done.commit && !done.commit()) return "";
      workLeft -= kBoxWork + done.work;
      for (const Box& part : done.parts) {
        if (!part.guardLoops || queued.insert(part).second) pending.emplace(part.magnitude(), part);
      }
      if (done.unknown.empty() || !unknown.empty()) continue;
      unknown = done.unknown;
      workLeft = std::min(workLeft, kWorkAfterUnknown);
    }
  }
  return unknown;
}

}  // namespace lanesmith::prove
