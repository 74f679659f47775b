// The interpreter and the solver's terms agree on every op.
#include <cstdlib>
#include <random>

#include "harness/catch.h"
#include "isa/samples.h"
#include "isa/test_machine.h"
#include "term/rewrite.h"
#include "term/solver.h"

namespace lanesmith::isa {
namespace {

using term::Symbol;
using term::Term;

/// Seeded values for the inputs of one form.
class Assignment {
 public:
  Assignment(const Form& form, std::mt19937_64& random) : form_(form), random_(random) {}

  uint64_t operator[](const Symbol& symbol) {
    const auto [entry, added] = values_.try_emplace(symbol);
    if (added) entry->second = draw(symbol);
    return entry->second;
  }

 private:
  /// Integer scalars are counts and offsets, and small; in a scalar op they are sometimes anything.
  uint64_t draw(const Symbol& symbol) {
    if (symbol.space < 0) return random_();
    const ir::Type& type = form_.operands[symbol.space];
    if (!type.is(ir::Type::Kind::Scalar) || !ir::isInteger(type.element)) return random_();
    return form_.name.starts_with("arith.") && random_() % 2 == 0 ? random_() : random_() % 4;
  }

  const Form& form_;
  std::mt19937_64& random_;
  std::map<Symbol, uint64_t> values_;
};

std::vector<Term> effectsOf(const Instruction& instruction, const Form& form, term::Pool& pool,
                            const TestMachine::Input& input, const TestMachine::Concrete& value) {
  std::vector<Value> operands;
  for (const ir::Type& type : form.operands)
    operands.push_back(operandOf(type, static_cast<int>(operands.size()), input));
  TestMachine machine(pool, input, value);
  machine.run(instruction, operands, form.results.size());
  return std::move(machine.effects);
}

/// A sum over a whole register, such as a histogram's bin, would keep Z3 busy for minutes.
bool isSmall(Term symbolic) {
  constexpr int kMostNodes = 100;
  int nodes = 0;
  term::visitNodes({&symbolic, 1}, [&](const term::Node&) { return ++nodes <= kMostNodes; });
  return nodes <= kMostNodes;
}

/// Whether Z3 finds that `symbolic` can only be `expected`, once told the inputs and what `run` takes each
/// uninterpreted function to give.
bool solverAgrees(Term symbolic, Term expected, term::Rewriter& evaluate) {
  std::vector<Term> conditions{ne(term::expand(symbolic), expected)};
  const std::vector<Term> roots = conditions;
  term::visitNodes(roots, [&](const term::Node& node) {
    const Term whole = Term::sliceOf(&node, 0, node.width);
    if (node.kind == term::Kind::Variable || node.kind == term::Kind::Apply)
      conditions.push_back(eq(whole, evaluate(whole)));
    return true;
  });
  return term::solve(conditions, Deadline::after(60)).answer == term::Solution::Answer::Unsatisfiable;
}

/// Evaluates every symbolic effect, and may `solve` one of them with Z3. Returns false if the spec refuses
/// the form.
bool checkAgreement(const Isa& isa, const Form& form, std::mt19937_64& random, bool solve) {
  Assignment values(form, random);
  term::Pool concrete;
  term::Pool symbolic(term::Pool::Mode::Prove);
  term::Rewriter evaluate(concrete, [&](const term::Node& node, std::span<const Term>) {
    return node.kind == term::Kind::Variable ? term::constant(node.width, values[node.symbol]) : Term();
  });
  const auto valueOf = [&](Term term) { return evaluate(term).value(); };
  const auto constant = [&](int width, Symbol symbol) { return term::constant(width, values[symbol]); };
  const auto variable = [&](int width, Symbol symbol) { return symbolic.variable(width, symbol); };

  std::vector<Term> expected;
  std::vector<Term> terms;
  try {
    const Instruction instruction = isa.bind(form);
    expected = effectsOf(instruction, form, concrete, constant, valueOf);
    terms = effectsOf(instruction, form, symbolic, variable, valueOf);
  } catch (const Error& error) {
    if (error.message().find("unsupported: ") == std::string::npos) throw;
    return false;
  }
  INFO(spelling(form));
  std::vector<Term> evaluated;
  evaluated.reserve(terms.size());
  for (const Term& term : terms) evaluated.push_back(evaluate(term));
  REQUIRE((evaluated == expected));
  if (solve && !terms.empty()) {
    const size_t index = random() % terms.size();
    if (isSmall(terms[index])) REQUIRE(solverAgrees(terms[index], expected[index], evaluate));
  }
  return true;
}

TEST_CASE("the interpreter and Z3 agree on a spread of the forms of every op") {
  const Isa isa = Isa::builtin();
  std::mt19937_64 random(1);
  size_t checked = 0;
  size_t refused = 0;
  for (const std::string& op : isa.opNames()) {
    const std::vector<Form> forms = sampleForms(isa, op);
    for (size_t index = 0; index < forms.size(); ++index) {
      ++(checkAgreement(isa, forms[index], random, index % 8 == 0) ? checked : refused);
    }
  }
  CHECK(checked > 5 * refused);
}

TEST_CASE("the interpreter and Z3 agree on every form", "[.][every-form]") {
  std::vector<ir::Element> elements;
  for (int index = 0; index <= static_cast<int>(ir::Element::BF16x2); ++index)
    elements.push_back(static_cast<ir::Element>(index));
  std::mt19937_64 random(2);
  size_t checked = 0;
  for (const std::string& op : Isa::builtin().opNames()) {
    const Isa isa = Isa::builtin();  // So that the compiled forms of one op are all that is held.
    for (const LegalForm& legal : isa.forms(op, elements))
      checked += checkAgreement(isa, legal.form, random, true) ? 1 : 0;
  }
  WARN(checked << " forms");
  CHECK(checked > 0);
}

}  // namespace
}  // namespace lanesmith::isa
