// An access that takes place in every iteration is in memory in the first and the last. That bounds the trip
// counts, and the bounds then show that narrow integers do not wrap.
#include "prove/check/domain.h"

#include <algorithm>
#include <bit>

#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using term::Term;
using term::wide;

/// A part of an address whose coefficient is a multiple of this is taken for the wrapping of an integer.
constexpr int kWrapBits = 24;

/// An address is `start` plus a step for each iteration of each loop, modulo `modulus`.
struct Progression {
  Term start;
  std::vector<Term> steps;
  Wide modulus = Wide{1} << 64;
};

Term with(exec::Symbols& symbols, Term term, Term variable, Term value) {
  exec::Substitution substitution(symbols);
  substitution.set(variable, value);
  return substitution(term);
}

/// `term` where the variables of `nest` have these values, each of which may depend on those before it.
Term at(exec::Symbols& symbols, Term term, std::span<const exec::Loop* const> nest,
        std::span<const Term> values) {
  for (size_t i = nest.size(); i-- > 0;) term = with(symbols, term, nest[i]->variable, values[i]);
  return term;
}

std::optional<Progression> progressionOf(exec::Symbols& symbols, Term address,
                                         std::span<const exec::Loop* const> nest) {
  Progression progression{at(symbols, address, nest, std::vector(nest.size(), wide(0))),
                          {nest.size(), wide(0)}};
  const auto moves = [&](const term::Node* node) {
    return !symbols.loopVariablesOf(std::array{whole(*node)}).empty();
  };
  for (const auto& [part, coefficient] : toLinear(address).parts) {
    if (!moves(part)) continue;
    std::vector<const term::Node*> factors = factorsOf(*part);
    const auto moving = std::ranges::find_if(factors, moves);
    const auto loop = std::ranges::find(nest, whole(**moving), &exec::Loop::variable);
    factors.erase(moving);
    if (loop != nest.end() && std::ranges::none_of(factors, moves)) {
      Term step = wide(coefficient);
      for (const term::Node* factor : factors) step = step * whole(*factor);
      progression.steps[loop - nest.begin()] = progression.steps[loop - nest.begin()] + step;
      continue;
    }
    const int zeros = std::countr_zero(static_cast<uint64_t>(coefficient));
    if (zeros < kWrapBits) return std::nullopt;
    progression.modulus = std::min(progression.modulus, Wide{1} << zeros);
  }
  return progression;
}

}  // namespace

void Domain::exclude(Term outside, Exit exit) {
  if (change_ == Change::Empty || !mayHold(outside)) return;
  std::optional<Formula> formula = Formula::of(outside, trial_.values_.axes());
  if (!formula) return;
  if (!trial_.excluded_.insert(outside).second) return;
  trial_.values_.omitsWraps_ |= exit == Exit::Wrap;
  if (exit != Exit::Wrap) listener_(outside, exit == Exit::Before);
  trial_.values_.facts_.emplace_back(std::make_shared<const Formula>(std::move(*formula)), false);
  assume(trial_.pool(), ~outside);
  change_ = isConsistent(trial_.pool()) ? Change::Narrower : Change::Empty;
}

// Over the integers, such an address is far outside memory. Modulo 2^64 it may be inside again.
void Domain::excludeWraps(Term address) {
  constexpr int kNearBits = 60;
  const term::Linear sum = toLinear(address);
  for (const auto& [node, coefficient] : sum.parts) {
    const std::optional<Part> part = partOf(*node);
    if (!part || trial_.question().parameters[part->parameter].constrained) continue;
    const term::Linear own = term::Linear::of(node, coefficient);
    if (rangeOf(own).within(signedRange(64)) || !rangeOf(sum - own).within(signedRange(kNearBits))) continue;
    trial_.hasWraps = true;
    if (!trial_.omitsWraps) return;
    const int64_t most = std::abs((int64_t{1} << (kNearBits + 1)) / coefficient);
    exclude(slt(whole(*node), wide(-most)), Exit::Wrap);
    exclude(slt(wide(most), whole(*node)), Exit::Wrap);
  }
}

// Suppose that two neighbouring addresses are both in memory, and differ by a step modulo some number. If the
// step and the memory together are less than that number, they differ by just that step. So by induction the
// address is its progression, with no wrapping.
void Domain::bound(const exec::Footprint& access, int64_t first, int64_t last) {
  exec::Symbols& symbols = trial_.symbols();
  const int64_t capacity = exec::capacityOf(trial_.question().function(), access.at.buffer);
  const auto keepInside = [&](Term frame) {
    exclude(slt(frame + wide(first), wide(0)), Exit::Before);
    exclude(slt(wide(capacity - 1 - (last - first)), frame + wide(first)), Exit::Past);
  };
  const std::vector<const exec::Loop*> nest = nestOf(access.loop);
  std::vector<Term> corner(nest.size(), wide(0));
  excludeWraps(at(symbols, access.at.frame, nest, corner));
  keepInside(at(symbols, access.at.frame, nest, corner));
  const std::optional<Progression> progression = progressionOf(symbols, access.at.frame, nest);
  Term address = progression ? progression->start : access.at.frame;
  for (size_t i = 0; progression && i < nest.size() && change_ != Change::Empty; ++i) {
    const Term step = progression->steps[i];
    const Term count = at(symbols, nest[i]->count, std::span(nest).first(i), corner);
    const Wide longest = std::min<Wide>(progression->modulus - capacity, INT64_MAX);
    const Range range = rangeOf(step);
    if (!range.within({-longest, longest})) {
      corner[i] = wide(1);
      if (rangeOf(count).low > 1) keepInside(at(symbols, access.at.frame, nest, corner));
      corner[i] = wide(0);
      continue;
    }
    if (!range.contains(0))
      exclude(slt(wide(capacity / (range.low > 0 ? range.low : -range.high) + 1), count),
              range.low < 0 ? Exit::Before : Exit::Past);
    address = address + step * nest[i]->variable;
  }
  for (size_t ends = 1; ends < size_t{1} << nest.size() && change_ != Change::Empty; ++ends) {
    for (size_t i = 0; i < nest.size(); ++i)
      corner[i] = (ends >> i & 1) != 0 ? nest[i]->count - wide(1) : wide(0);
    keepInside(at(symbols, address, nest, corner));
  }
}

// An access that may be masked off cannot be on in an iteration that lies outside memory.
void Domain::boundGuarded(const exec::Footprint& access) {
  exec::Symbols& symbols = trial_.symbols();
  const int64_t capacity = exec::capacityOf(trial_.question().function(), access.at.buffer);
  const std::vector<const exec::Loop*> nest = nestOf(access.loop);
  const Term address = access.at.address();
  const auto keepInside = [&](std::span<const Term> iterations) {
    const Term when = at(symbols, access.enabled(0), nest, iterations);
    const Term there = at(symbols, address, nest, iterations);
    exclude(when & slt(there, wide(0)), Exit::Before);
    exclude(when & sle(wide(capacity), there), Exit::Past);
  };
  std::vector<Term> corner(nest.size(), wide(0));
  keepInside(corner);
  for (size_t i = 0; i < nest.size(); ++i) {
    const int64_t step = toLinear(address).coefficient(&nest[i]->variable.node());
    const Term count = at(symbols, nest[i]->count, std::span(nest).first(i), corner);
    for (int64_t beyond = 1; beyond <= 2 && step > 0; ++beyond) {
      corner[i] = wide(capacity / step + beyond);
      if (mustHold(slt(corner[i], count))) keepInside(corner);
    }
    corner[i] = wide(0);
  }
}

Domain::Change Domain::narrow(Trial& trial, const exec::Outcome& source, const Listener& listener) {
  Domain domain(trial, listener);
  if (leavesMemory(source)) {
    listener(term::boolean(true), source.fault->offset < 0);
    return Change::Empty;
  }
  for (const exec::Risk& risk : source.risks) {
    if (risk.fault.kind == exec::Fault::Kind::OutOfRange)
      domain.exclude(risk.when, risk.fault.offset < 0 ? Exit::Before : Exit::Past);
  }
  exec::Clusters clusters;
  for (const exec::Footprint& access : source.footprints) {
    if (!access.at.frame.isConstant() && !isFromData(access.at.frame)) clusters.add(access);
  }
  for (const exec::Cluster& cluster : clusters.all()) {
    if (domain.change_ == Change::Empty) break;
    if (const std::optional<Range> sure = sureBytesOf(cluster)) {
      domain.bound(cluster.hull, static_cast<int64_t>(sure->low), static_cast<int64_t>(sure->high));
    } else {
      domain.boundGuarded(*cluster.members[0]);
    }
  }
  return domain.change_;
}

}  // namespace lanesmith::prove
