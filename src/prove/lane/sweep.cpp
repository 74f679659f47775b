#include "prove/lane/sweep.h"

#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "numeric/functions.h"
#include "support/hash.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using term::Kind;
using term::Node;
using term::Term;

/// How many subterms that agree with one on the samples are tried.
constexpr size_t kMostCandidates = 3;

/// A hash of the values that a term takes on the samples.
class Simulation {
 public:
  explicit Simulation(std::span<const Assignment> samples) {
    for (const Assignment& sample : samples) {
      runs_.emplace_back(constants_, [&sample](const Node& node, std::span<const Term> operands) {
        if (node.kind == Kind::Variable) return term::constant(node.width, sample.at(node.symbol));
        if (node.kind != Kind::Apply || node.function->meaning != term::Function::Meaning::Open)
          return Term{};
        uint64_t hash = std::hash<std::string>{}(node.function->name);
        for (const Term operand : operands) hash = mix(hash, operand.value());
        return term::constant(node.width, hash);
      });
    }
  }

  [[nodiscard]] uint64_t operator()(Term term) {
    uint64_t hash = term.width();
    for (term::Rewriter& run : runs_) hash = mix(hash, run(term).value());
    return hash;
  }

 private:
  term::Pool constants_;
  std::vector<term::Rewriter> runs_;
};

}  // namespace

Term sweep(Term a, Term b, std::span<const Assignment> samples,
           const std::function<bool(Term, Term)>& equal) {
  if (a.isConstant() || b.isConstant()) return b;
  Simulation simulate(samples);
  std::unordered_set<Term, term::TermHash> ours;
  std::unordered_map<uint64_t, std::vector<Term>> alike;
  const auto note = [&](Term term) {
    if (!term.isConstant() && ours.insert(term).second) alike[simulate(term)].push_back(term);
  };
  for (const Node* node : nodesOf(std::array{a})) {
    std::ranges::for_each(node->operands, note);
    note(whole(*node));
  }
  term::Pool& pool = *b.node().pool;
  // A value often stays the same over many steps, so the search goes on from the last step that was matched.
  std::unordered_map<uint64_t, size_t> reached;
  return term::Rewriter(pool, [&](const Node& node, std::span<const Term> operands) {
    const Term term = node.kind == Kind::Variable ? whole(node) : rebuild(pool, node, operands);
    const auto found =
        ours.contains(term) || term.isConstant() ? alike.end() : alike.find(simulate(whole(node)));
    if (found == alike.end()) return term;
    size_t& from = reached[found->first];
    for (size_t i = from; i < std::min(found->second.size(), from + kMostCandidates); ++i) {
      if (equal(found->second[i], term)) return found->second[from = i];
    }
    return term;
  })(b);
}

Term withOpaqueProducts(Term term) {
  if (term.isConstant()) return term;
  term::Pool& pool = *term.node().pool;
  return term::Rewriter(pool, [&](const Node& node, std::span<const Term> x) {
    if (node.bounds != nullptr) return whole(node);
    if (node.kind != Kind::Mul || x[0].isConstant() || x[1].isConstant()) return Term{};
    const term::Function& product =
        numeric::intern(fmt::format("product.{}", node.width), [&](term::Function& f) {
          f.width = node.width;
          f.define = [](term::Pool&, numeric::Operands factors) { return factors[0] * factors[1]; };
        });
    const Term inOrder = ult(x[0], x[1]);
    return pool.apply(product, {ite(inOrder, x[0], x[1]), ite(inOrder, x[1], x[0])});
  })(term);
}

}  // namespace lanesmith::prove
