#include "term/solver.h"

#include <algorithm>

#include <z3++.h>

#include "term/rewrite.h"

namespace lanesmith::term {
namespace {

/// Small queries are decided by simplification or by the SMT core at once. Circuits go faster as plain SAT,
/// once their functions are replaced by variables.
z3::solver solverFor(z3::context& context, size_t nodes) {
  constexpr size_t kSmallQuery = 60;
  if (nodes <= kSmallQuery) return {context, z3::solver::simple()};
  const auto step = [&](const char* name) { return z3::tactic(context, name); };
  // Not "aig" in between: in Z3 4.8.12 it blows up on a float multiplier, and ignores its limits.
  const z3::tactic blast = step("bit-blast") & step("sat");
  return (step("simplify") & step("ackermannize_bv") & step("simplify") &
          z3::cond(z3::probe(context, "is-qfbv"), blast, step("smt")))
      .mk_solver();
}

/// Of its whole context so far, modulo 2^32.
unsigned effortOf(const z3::solver& solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned i = 0; i < statistics.size(); ++i) {
    if (statistics.key(i) != "rlimit count") continue;
    return statistics.is_uint(i) ? statistics.uint_value(i)
                                 : static_cast<unsigned>(static_cast<uint64_t>(statistics.double_value(i)));
  }
  return 0;
}

}  // namespace

Solution solve(std::span<const Term> conditions, const Deadline& deadline, unsigned effort) {
  if (std::ranges::any_of(conditions, [](Term term) { return term.is(0); }))
    return {Solution::Answer::Unsatisfiable};
  if (std::ranges::all_of(conditions, &Term::isConstant)) return {Solution::Answer::Satisfiable};
  if (deadline.passed()) return {};

  const std::vector<const Node*> nodes = nodesOf(conditions);

  thread_local z3::context context;
  z3::solver solver = solverFor(context, nodes.size());
  z3::params limits(context);
  limits.set("timeout", static_cast<unsigned>(std::clamp(deadline.secondsLeft() * 1000, 1.0, 1e9)));
  limits.set("rlimit", effort);
  solver.set(limits);
  solver.add(context.parse_string(smtLib(conditions).c_str()));
  const unsigned before = effortOf(solver);
  const z3::check_result answer = solver.check();
  Solution solution{.effort = effortOf(solver) - before};
  if (answer == z3::unsat) solution.answer = Solution::Answer::Unsatisfiable;
  if (answer != z3::sat) return solution;

  solution.answer = Solution::Answer::Satisfiable;
  const z3::model model = solver.get_model();
  for (const Node* variable : nodes) {
    if (variable->kind != Kind::Variable) continue;
    const z3::expr name = context.bv_const(variableName(variable->symbol).c_str(), variable->width);
    solution.model[variable->symbol] = model.eval(name, true).get_numeral_uint64();
  }
  return solution;
}

}  // namespace lanesmith::term
