// Queries as SMT-LIB text. Z3 is given this same text, so what `--emit-smt` writes is what was solved.
#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "term/rewrite.h"
#include "term/solver.h"
#include "term/state.h"

namespace lanesmith::term {
namespace {

std::string_view operatorOf(Kind kind) {
  static constexpr std::array<std::string_view, 17> kNames{
      "bvnot",  "bvand",  "bvor",  "bvxor",  "bvadd",  "bvsub", "bvmul", "bvudiv", "bvurem",
      "bvsdiv", "bvsrem", "bvshl", "bvlshr", "bvashr", "=",     "bvult", "bvslt"};
  return kNames.at(static_cast<size_t>(kind) - static_cast<size_t>(Kind::Not));
}

std::string nameOf(const Node& node) {
  return node.kind == Kind::Variable ? variableName(node.symbol) : fmt::format("t{}", node.id);
}

/// A function's name, quoted, with its operand widths, since SMT-LIB has no overloading.
std::string nameOf(const Function& function, std::span<const Term> operands) {
  std::string name = function.name;
  std::ranges::replace_if(name, [](char c) { return c == '|' || c == '\\'; }, '_');
  for (const Term operand : operands) name += fmt::format(":{}", operand.width());
  return fmt::format("|f.{}|", name);
}

/// `term`, given the text of its node.
std::string sliced(Term term, const std::string& node) {
  if (term.width() == term.node().width) return node;
  return fmt::format("((_ extract {} {}) {})", term.low() + term.width() - 1, term.low(), node);
}

std::string spell(Term term) {
  if (term.isConstant()) return fmt::format("(_ bv{} {})", term.value(), term.width());
  return sliced(term, nameOf(term.node()));
}

std::string definition(const Node& node, const std::vector<std::string>& operands) {
  const std::string all = fmt::format("{}", fmt::join(operands, " "));
  switch (node.kind) {
    case Kind::Apply:
      return operands.empty() ? nameOf(*node.function, {})
                              : fmt::format("({} {})", nameOf(*node.function, node.operands), all);
    case Kind::Concat: {
      std::string text = operands[0];
      for (size_t i = 1; i < operands.size(); ++i) text = fmt::format("(concat {} {})", text, operands[i]);
      return text;
    }
    case Kind::SignExtend:
      return fmt::format("((_ sign_extend {}) {})", node.width - node.operands[0].width(), all);
    case Kind::Ite: return fmt::format("(ite (= {} #b1) {} {})", operands[0], operands[1], operands[2]);
    case Kind::Eq:
    case Kind::Ult:
    case Kind::Slt: return fmt::format("(ite ({} {}) #b1 #b0)", operatorOf(node.kind), all);
    default: return fmt::format("({} {})", operatorOf(node.kind), all);
  }
}

std::string declaration(const Node& node) {
  std::string sorts;
  for (const Term operand : node.operands)
    sorts += fmt::format("{}(_ BitVec {})", sorts.empty() ? "" : " ", operand.width());
  const std::string name = node.kind == Kind::Apply ? nameOf(*node.function, node.operands) : nameOf(node);
  return fmt::format("(declare-fun {} ({}) (_ BitVec {}))\n", name, sorts, node.width);
}

/// `conditions`, and what is known of the bounded variables among them.
std::vector<Term> withRanges(std::span<const Term> conditions) {
  std::vector<Term> all(conditions.begin(), conditions.end());
  std::set<const Node*> seen;
  for (size_t next = 0; next < all.size(); ++next) {
    visitNodes(std::array{all[next]}, [&](const Node& node) {
      if (node.kind != Kind::Variable || node.bounds == nullptr || !seen.insert(&node).second) return true;
      if (seen.size() == 1) std::ranges::copy(node.pool->state().facts, std::back_inserter(all));
      // These comparisons would fold, so they are written raw.
      const auto [low, high] = node.bounds->unwrapped;
      all.push_back(~rawNode(Kind::Slt, 1, {whole(node), wide(low)}));
      all.push_back(~rawNode(Kind::Slt, 1, {wide(high), whole(node)}));
      if (!limitOf(node).isNone()) all.push_back(rawNode(Kind::Slt, 1, {whole(node), limitOf(node)}));
      return true;
    });
  }
  return all;
}

/// Writes terms down to a depth, with their leaves named in the order of their first use.
class Sketch {
 public:
  std::string operator()(Term term, int depth) {
    if (term.isConstant()) return spell(term);
    const Node& node = term.node();
    std::string text;
    if (depth == 0 || node.kind == Kind::Variable || node.kind == Kind::Apply || node.bounds != nullptr ||
        leaves_.contains(&node)) {
      const auto [leaf, isNew] = leaves_.try_emplace(&node, leaves_.size());
      text = fmt::format("x{}", leaf->second);
      if (isNew) declarations += fmt::format("(declare-fun {} () (_ BitVec {}))\n", text, node.width);
    } else {
      text = (*this)(node, depth);
    }
    return sliced(term, text);
  }

  std::string operator()(const Node& node, int depth) {
    std::vector<std::string> operands;
    for (const Term operand : node.operands) operands.push_back((*this)(operand, depth - 1));
    return definition(node, operands);
  }

  /// Makes a leaf of each node below the operands' own structure, which no rewrite looks into.
  void cutBelow(Term term, int depth) {
    if (term.isConstant()) return;
    const Node& node = term.node();
    const bool routes = node.kind == Kind::Concat || node.kind == Kind::Ite || node.kind == Kind::Not ||
                        node.kind == Kind::SignExtend;
    if (depth == 0 || !routes) return void((*this)(whole(node), 0));
    for (const Term operand : node.operands) cutBelow(operand, depth - 1);
  }

  std::string declarations;

 private:
  std::map<const Node*, size_t> leaves_;
};

}  // namespace

void auditRewrite(Kind kind, std::initializer_list<Term> operands, Term result) {
  constexpr int kDepth = 4;
  const auto& auditor = std::ranges::find_if_not(operands, &Term::isConstant)->node().pool->state().auditor;
  if (!auditor) return;
  Sketch sketch;
  for (const Term operand : operands) sketch.cutBelow(operand, kDepth);
  const Node written{.kind = kind, .operands = {operands.begin(), operands.size()}};
  const std::string before = sketch(written, 4 * kDepth);
  const std::string after = sketch(result, 4 * kDepth);
  auditor(fmt::format("(set-logic QF_BV)\n{}(assert (distinct {} {}))\n(check-sat)\n", sketch.declarations,
                      before, after));
}

std::string variableName(Symbol symbol) { return fmt::format("v{}_{}", symbol.space, symbol.index); }

std::string smtLib(std::span<const Term> conditions) {
  const std::vector<Term> all = withRanges(conditions);

  std::set<std::string> declarations;
  std::string body;
  size_t depth = 0;
  bool hasFunctions = false;
  for (const Node* node : nodesOf(all)) {
    if (node->kind == Kind::Variable || node->kind == Kind::Apply) declarations.insert(declaration(*node));
    if (node->kind == Kind::Variable) continue;
    hasFunctions |= node->kind == Kind::Apply;
    std::vector<std::string> operands;
    for (const Term operand : node->operands) operands.push_back(spell(operand));
    fmt::format_to(std::back_inserter(body), " (let (({} {}))\n", nameOf(*node), definition(*node, operands));
    ++depth;
  }
  body += " (and true true";
  for (const Term condition : all) body += fmt::format(" (= {} #b1)", spell(condition));
  return fmt::format("(set-logic {})\n{}(assert\n{}){})\n(check-sat)\n", hasFunctions ? "QF_UFBV" : "QF_BV",
                     fmt::join(declarations, ""), body, std::string(depth, ')'));
}

}  // namespace lanesmith::term
