#include "exec/liveness.h"

#include <algorithm>

#include "term/bounded.h"

namespace lanesmith::exec {

using term::Term;

bool Liveness::trace(const Footprint& load, const Position& at, std::span<Term> bytes) {
  if (!traced_.contains(load.op) || at.isComputed() || load.at != at || load.length != std::ssize(bytes))
    return false;
  std::vector<Term>& variables = loads_[{load.stamp.serial, load.op, at}];
  while (variables.size() < bytes.size())
    variables.push_back(
        symbols_.pool().variable(8, {space::kTraced, static_cast<int64_t>(symbols_.pool().size())}));
  std::copy_n(variables.begin(), bytes.size(), bytes.begin());
  return true;
}

void Liveness::need(Term term, Term when) {
  if (term.isConstant() || !isFromData(term) || when.is(0)) return;
  Term& known = needs_.try_emplace(term.node().id, &term.node(), when).first->second.second;
  known = known | when;
}

void Liveness::use(std::span<const Term> terms) {
  for (const Term term : terms) need(term, term::boolean(true));
}

void Liveness::store(const Footprint& store, std::span<const Term> bytes) {
  for (int64_t i = 0; i < store.length; ++i)
    need(bytes[i], isFromData(store.enabled(i)) ? term::boolean(true) : store.enabled(i));
}

// The users of a node have greater ids, so each node is taken after all of them.
void Liveness::solve() {
  for (auto next = needs_.end(); next != needs_.begin();) {
    const auto [node, when] = (--next)->second;
    const bool isChoice = node->kind == term::Kind::Ite && !isFromData(node->operands[0]);
    const std::span<const Term> inputs = symbols_.inputsOf(*node);
    for (size_t i = 0; i < inputs.size(); ++i)
      need(inputs[i], !isChoice || i == 0 ? when : when & (i == 1 ? inputs[0] : ~inputs[0]));
  }
}

void Liveness::narrow(Footprint& load) const {
  const auto traced = loads_.find({load.stamp.serial, load.op, load.at});
  if (traced == loads_.end() || std::ssize(traced->second) != load.length) return;
  const std::vector<Term> own = variablesOf(load.loop);
  std::vector<Term> enabled;
  for (const Term byte : traced->second) {
    const auto known = needs_.find(byte.node().id);
    const Term used = known == needs_.end() ? term::boolean(false) : known->second.second;
    // A use in some iteration of another loop counts as a use.
    const bool isOwn = std::ranges::all_of(symbols_.loopVariablesOf(std::array{used}), [&](Term variable) {
      return std::ranges::count(own, variable) > 0;
    });
    enabled.push_back(load.enabled(std::ssize(enabled)) & (isOwn ? used : term::boolean(true)));
  }
  load.cover(Position(load.at), enabled, term::boolean(true));
}

}  // namespace lanesmith::exec
