#include "exec/symbols.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "support/hash.h"
#include "term/bounded.h"

namespace lanesmith::exec {
namespace {

using term::Node;
using term::Term;
using term::wide;

const term::Function& summaryFunction(int width) {
  static const auto kFunctions = [] {
    std::array<term::Function, 65> all;
    for (int bits = 1; bits <= 64; ++bits) {
      all[bits] = {.name = "loop." + std::to_string(bits),
                   .width = bits,
                   .meaning = term::Function::Meaning::Open,
                   .fact = "what a loop of run-time length accumulates"};
    }
    return all;
  }();
  return kFunctions.at(width);
}

bool isNamed(const Node& node) {
  return isVariable(node, space::kIteration) || isVariable(node, space::kUndefined) ||
         isVariable(node, space::kUnknown) || isVariable(node, space::kCarried);
}

}  // namespace

bool isSummary(const Node& node) {
  return node.function != nullptr &&
         (node.function == &summaryFunction(node.width) || node.function->name.starts_with("memory."));
}

void Symbols::fill(const Position& at, std::span<Term> bytes) {
  int32_t words = at.buffer + 1;
  if (!at.frame.isConstant()) {
    const auto [entry, isNew] = frameIndices_.try_emplace(at.origin(), static_cast<int32_t>(frames_.size()));
    if (isNew) frames_.push_back(at.origin());
    words = space::kFramed + entry->second;
  }
  Term word;
  int64_t offset = at.offset;
  for (Term& byte : bytes) {
    if (word.isNone() || offset % 8 == 0) word = pool_.variable(64, {words, offset >> 3});
    byte = extract(word, static_cast<int>(offset++ & 7) * 8, 8);
  }
}

std::optional<Position> Symbols::locate(term::Symbol symbol) const {
  if (symbol.space >= 0 && symbol.space < space::kInteger)
    return Position::fixed(symbol.space - 1, symbol.index * 8);
  const auto frame = static_cast<size_t>(symbol.space - space::kFramed);
  if (symbol.space < space::kFramed || frame >= frames_.size()) return std::nullopt;
  return frames_[frame] + symbol.index * 8;
}

size_t Symbols::KeyHash::operator()(const std::vector<Term>& key) const {
  uint64_t hash = key.size();
  for (const Term term : key) hash = mix(hash, term::TermHash{}(term));
  return hash;
}

int64_t Symbols::indexOf(std::vector<Term> key) {
  const auto [entry, isNew] = indices_.try_emplace(std::move(key), std::ssize(names_));
  if (isNew) names_.emplace_back();
  return entry->second;
}

Term Symbols::variable(Name name) {
  std::vector<Term> key{wide(name.space), wide(name.width), wide(name.name)};
  key.insert(key.end(), name.inputs.begin(), name.inputs.end());
  const term::Symbol symbol{name.space, indexOf(std::move(key))};
  Name& kept = names_[symbol.index];
  if (kept.width == 0) kept = std::move(name);
  return kept.space == space::kIteration ? below(pool_, symbol, kept.inputs[0])
                                         : pool_.variable(kept.width, symbol);
}

Term Symbols::iteration(Term count, int64_t tag) {
  return variable({space::kIteration, 64, tag, {ite(slt(wide(0), count), count, wide(1))}});
}

Term Symbols::arbitrary(int32_t space, int width, int64_t name, std::span<const Term> iterations) {
  return variable({space, width, name, {iterations.begin(), iterations.end()}});
}

Term Symbols::unknown(int width, std::span<const Term> iterations) {
  return arbitrary(space::kUnknown, width, unknowns_++, iterations);
}

Term Symbols::summary(int width, const std::vector<Term>& body, std::span<const Term> bound,
                      std::vector<Term> operands) {
  // It starts with a term that no variable's key starts with.
  std::vector<Term> key{term::boolean(true), wide(std::ssize(bound)), wide(std::ssize(operands))};
  key.insert(key.end(), bound.begin(), bound.end());
  key.insert(key.end(), body.begin(), body.end());
  for (const Term free : loopVariablesOf(key)) {
    if (std::ranges::count(bound, free) == 0) operands.push_back(free);
  }
  operands.insert(operands.begin(), wide(indexOf(std::move(key))));
  return pool_.apply(summaryFunction(width), operands);
}

std::span<const Term> Symbols::inputsOf(const Node& node) const {
  if (node.kind != term::Kind::Variable) return node.operands;
  if (isNamed(node)) return names_[node.symbol.index].inputs;
  const auto frame = static_cast<size_t>(node.symbol.space - space::kFramed);
  if (node.symbol.space < space::kFramed || frame >= frames_.size()) return {};
  return {&frames_[frame].frame, 1};
}

std::vector<Term> Symbols::loopVariablesOf(std::span<const Term> terms) const {
  std::vector<Term> found;
  std::unordered_set<const Node*> seen;
  for (std::vector<Term> pending(terms.begin(), terms.end()); !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (next.isConstant() || !seen.insert(&next.node()).second) continue;
    const Node& node = next.node();
    if (isVariable(node, space::kIteration) || isVariable(node, space::kCarried))
      found.push_back(whole(node));
    std::ranges::copy(inputsOf(node), std::back_inserter(pending));
  }
  std::ranges::sort(found, term::precedes);
  return found;
}

Substitution::Substitution(Symbols& symbols)
    : symbols_(symbols), rewriter_(symbols.pool(), [this](const Node& node, std::span<const Term> operands) {
        return replace(node, operands);
      }) {}

Term Substitution::replace(const Node& node, std::span<const Term> operands) {
  if (const auto given = values_.find(&node); given != values_.end()) return given->second;
  if (node.kind != term::Kind::Variable)
    return std::ranges::equal(operands, node.operands) ? whole(node) : Term{};
  const std::span<const Term> known = symbols_.inputsOf(node);
  const std::vector<Term> before(known.begin(), known.end());
  std::vector<Term> inputs;
  for (const Term input : before) inputs.push_back(rewriter_(input));
  if (inputs == before) return whole(node);
  if (isVariable(node, space::kIteration)) return symbols_.iteration(inputs[0], symbols_.nameOf(node));
  if (isNamed(node)) return symbols_.arbitrary(node.symbol.space, node.width, symbols_.nameOf(node), inputs);
  const Position word = symbols_.locate(node.symbol).value();
  std::array<Term, 8> bytes;
  symbols_.fill(Position::of({word.buffer, integerOf(inputs[0]) + wide(word.offset)}), bytes);
  return join(bytes);
}

}  // namespace lanesmith::exec
