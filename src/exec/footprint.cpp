#include "exec/footprint.h"

#include <algorithm>

namespace lanesmith::exec {

using term::Term;

std::vector<const Loop*> nestOf(const Loop* innermost) {
  std::vector<const Loop*> nest;
  for (const Loop* loop = innermost; loop != nullptr; loop = loop->outer) nest.insert(nest.begin(), loop);
  return nest;
}

std::vector<Term> variablesOf(const Loop* innermost) {
  std::vector<Term> variables;
  for (const Loop* loop : nestOf(innermost)) variables.push_back(loop->variable);
  return variables;
}

bool encloses(const Loop* outer, const Loop* inner) {
  while (inner != nullptr && inner != outer) inner = inner->outer;
  return inner == outer;
}

const Loop* commonLoop(const Loop* a, const Loop* b) {
  while (!encloses(a, b)) a = a->outer;
  return a;
}

void Footprint::cover(const Position& start, std::span<const Term> enabled, Term guard) {
  const auto mayTouch = [&](Term condition) { return !condition.is(0) && !(condition & guard).is(0); };
  const auto first = std::ranges::find_if(enabled, mayTouch);
  const std::span<const Term> kept(
      first, std::find_if(enabled.rbegin(), std::make_reverse_iterator(first), mayTouch).base());
  at = start + (first - enabled.begin());
  length = std::ssize(kept);
  when = term::boolean(false);
  mask = nullptr;
  if (kept.empty()) return;
  if (std::ranges::count(kept, kept[0]) == length) {
    when = kept[0] & guard;
    return;
  }
  auto bytes = std::make_shared<std::vector<Term>>(kept.size());
  for (size_t i = 0; i < kept.size(); ++i) {
    const bool repeats = i > 0 && kept[i] == kept[i - 1];
    if (!repeats) when = when | kept[i];
    (*bytes)[i] = repeats ? (*bytes)[i - 1] : kept[i] & guard;
  }
  when = when & guard;
  mask = std::move(bytes);
}

}  // namespace lanesmith::exec
