// Proves each rule of `identities.h` against the circuits of `numeric`.
#include "prove/lane/identities.h"

#include <fmt/format.h>

#include "harness/catch.h"
#include "numeric/number.h"
#include "numeric/values.h"
#include "prove/guess/sample.h"
#include "prove/lane/lane_class.h"
#include "prove/lane/patterns.h"
#include "prove/lane/sweep.h"
#include "term/rewrite.h"
#include "term/solver.h"

namespace lanesmith::prove {
namespace {

using ir::Element;
using numeric::Operation;
using numeric::Overflow;
using term::Term;
using enum Element;

/// In Z3's units of work.
constexpr unsigned kEffort = 20'000'000;

/// A rule, as the condition on its variables under which it is wrong.
struct Claim {
  std::string name;
  std::vector<Term> variables;
  std::function<Term(term::Pool&, const Bindings&)> fails;
  Element element = I1;
  const Identity* identity = nullptr;
};

Term build(term::Pool& pool, Term pattern, const Bindings& bindings) {
  return instantiate(pattern, bindings, std::bind_front(term::rebuild, std::ref(pool)));
}

Term given(std::span<const Premise> premises, const Bindings& bindings) {
  Term all = term::boolean(true);
  for (const auto& [variable, element, properties] : premises)
    all = all & holds(properties, element, bindings[variable]);
  return all;
}

std::vector<Term> variablesOf(Term pattern) {
  std::vector<Term> variables;
  for (const term::Node* node : nodesOf(std::array{pattern})) {
    if (node->kind == term::Kind::Variable) variables.push_back(whole(*node));
  }
  return variables;
}

Term differ(Element element, Tolerance tolerance, Term a, Term b) {
  Term alike = eq(a, b);
  if (tolerance >= Tolerance::NanBits)
    alike = alike | (numeric::isNan(element, a) & numeric::isNan(element, b));
  if (tolerance == Tolerance::ZeroSign) alike = alike | numeric::equals(numeric::magnitudeOf(a | b), 0);
  return ~alike;
}

Claim claimOf(const std::string& owner, Element element, const Identity& identity) {
  const auto fails = [=](term::Pool& pool, const Bindings& bindings) {
    const Term a = build(pool, identity.pattern, bindings);
    const Term b = build(pool, identity.replacement, bindings);
    return given(identity.premises, bindings) & differ(element, identity.tolerance, a, b);
  };
  return {fmt::format("{} {}", owner, identity.name), variablesOf(identity.pattern), fails, element,
          &identity};
}

void addClaims(const std::string& owner, const Theory& theory, std::vector<Claim>& claims) {
  for (const Identity& identity : theory.identities)
    claims.push_back(claimOf(owner, theory.element, identity));
  for (const Identity& law : theory.laws) claims.push_back(claimOf(owner, theory.element, law));
  for (const Inference& inference : theory.inferences) {
    const auto fails = [&inference, &theory](term::Pool& pool, const Bindings& bindings) {
      return given(inference.premises, bindings) &
             ~holds(inference.properties, theory.element, build(pool, inference.pattern, bindings));
    };
    claims.push_back(
        {fmt::format("{} has {}", owner, inference.properties), variablesOf(inference.pattern), fails});
  }
}

std::vector<Claim> allClaims() {
  std::map<std::string, const term::Function*> functions;
  const auto add = [&](const term::Function& function) { functions[function.name] = &function; };
  for (const Element element : {F16, BF16, F32}) {
    for (size_t operation = 0; operation < numeric::kOperationNames.size(); ++operation) {
      for (const Overflow overflow :
           {Overflow::NoSaturate, Overflow::Saturate, Overflow::SaturateKeepsNan, Overflow::Open})
        add(numeric::arithmetic(static_cast<Operation>(operation), element, overflow));
    }
  }
  const std::array types{S8, U8, S16, U16, S32, U32, E4M3, E5M2, F16, BF16, F32};
  for (const Element from : types) {
    for (const Element to : types) {
      for (const char rounding : std::string_view("RAFCZOH")) {
        for (const Overflow overflow : {Overflow::NoSaturate, Overflow::Saturate, Overflow::SaturateKeepsNan})
          add(numeric::conversion(from, to, *numeric::parseRounding({&rounding, 1}), overflow));
      }
    }
  }
  std::vector<Claim> claims;
  for (const auto& [name, function] : functions) addClaims(name, theoryOf(*function), claims);
  for (const Element element : {F16, BF16, F32})
    addClaims(fmt::format("bits.{}", spelling(element)), theoryOfBits(element), claims);
  return claims;
}

bool neverHolds(Term condition) {
  return term::solve(std::array{condition}, {}, kEffort).answer == term::Solution::Answer::Unsatisfiable;
}

/// With products uninterpreted first, which is enough for most.
bool neverHoldsOpened(Term condition) {
  const Term open = expand(condition);
  const Term opaque = withOpaqueProducts(open);
  return (opaque != open && neverHolds(opaque)) || neverHolds(open);
}

Bindings variablesIn(term::Pool& pool, const Claim& claim) {
  Bindings bindings;
  for (const Term variable : claim.variables)
    bindings[variable] = pool.variable(variable.width(), variable.node().symbol);
  return bindings;
}

bool holdsForEachValue(const Claim& claim) {
  term::Pool pool;
  const Term x = claim.variables.at(0);
  Bindings bindings;
  for (uint64_t value = 0; value >> x.width() == 0; ++value) {
    bindings[x] = term::constant(x.width(), value);
    if (!claim.fails(pool, bindings).is(0)) return false;
  }
  return true;
}

/// For a rule with an adder or a multiplier on each side, which Z3 cannot compare as they stand. Apart from
/// NaNs and from x = -0, the operations below those only pass a variable on or negate it. Then the two
/// circuits are swept.
bool provedInCases(const Claim& claim) {
  term::Pool pool(term::Pool::Mode::Prove);
  Bindings bindings = variablesIn(pool, claim);
  const Term sign = term::constant(bits(claim.element), numeric::formatOf(claim.element).signBit());
  Term anyNan = term::boolean(false);
  for (const Term variable : claim.variables)
    anyNan = anyNan | numeric::isNan(claim.element, bindings[variable]);
  if (!neverHoldsOpened(anyNan & claim.fails(pool, bindings))) return false;

  std::vector<Assignment> samples(200);
  for (size_t i = 0; i < samples.size(); ++i) {
    const std::vector<uint64_t> corners = numeric::interestingValues(claim.element);
    for (const Term variable : claim.variables) {
      const uint64_t random = scramble(i, variable.node().symbol.index);
      samples[i][variable.node().symbol] = i % 4 == 0 ? random : corners[random % corners.size()];
    }
  }
  const auto provedWhere = [&](Term assumed) {
    const auto equal = [&](Term a, Term b) { return neverHoldsOpened(assumed & ne(a, b)); };
    term::Rewriter passOn(pool, [&](const term::Node& node, std::span<const Term> x) {
      const bool light =
          node.kind == term::Kind::Apply && x.size() <= 2 && (x.size() == 1 || x[1].isConstant());
      if (!light || x[0].isConstant() || x[0].node().kind != term::Kind::Variable) return Term{};
      const Term same = x.size() == 1 ? x[0] ^ sign : x[0];
      return equal(pool.apply(*node.function, x), same) ? same : Term{};
    });
    const Term a = expand(passOn(build(pool, claim.identity->pattern, bindings)));
    const Term b = expand(passOn(build(pool, claim.identity->replacement, bindings)));
    const auto locally = [&](Term ours, Term theirs) {
      std::vector<LaneClass::Input> inputs;
      const auto part = LaneClass::of(ours, theirs, LaneClass::Depth::Shared, 12, inputs);
      term::Pool own(term::Pool::Mode::Prove);
      std::vector<Term> bytes;
      while (part && bytes.size() < inputs.size()) bytes.push_back(own.variable(8, {0, std::ssize(bytes)}));
      return part && neverHolds(std::apply(term::ne, part->build(own, bytes)));
    };
    return neverHoldsOpened(
        assumed & differ(claim.element, claim.identity->tolerance, a, sweep(a, b, samples, locally)));
  };
  const Term x = claim.variables[0];
  if (!provedWhere(~anyNan & ne(bindings[x], sign))) return false;
  const Term wasMinusZero = eq(std::exchange(bindings[x], sign), sign);
  return provedWhere(~anyNan & wasMinusZero);
}

Term nextFromZero(Term x) {
  return concat(numeric::topBit(x), numeric::magnitudeOf(x) + term::constant(x.width() - 1, 1));
}

/// The significands of `x` and its neighbour differ by 1, or else they are known. So one law of the integers
/// says all that is needed of their products with that of `z`: (a + 1) * c = a * c + c.
Term productLaws(const numeric::Format& format, Term x, Term z) {
  const auto significand = [&](Term value) {
    return zext(numeric::decode(format, value).significand, 2 * format.fractionBits + 2);
  };
  const Term a = significand(x);
  const Term b = significand(nextFromZero(x));
  const Term c = significand(z);
  const Term least = shl(c, numeric::like(c, format.fractionBits));
  const Term laws = ite(ult(b, a), eq(a * c, least + least - c) & eq(b * c, least),
                        eq(b * c, a * c + c) & ~ult(b * c, a * c));
  return laws & ite(numeric::bit(a, format.fractionBits), ~ult(a * c, least), term::boolean(true));
}

TEST_CASE("the laws of products hold for every pair of significands of bf16") {
  int broken = 0;
  // The least two exponents and the greatest two finite ones.
  for (const uint64_t first : {0x0000, 0x7e80}) {
    for (uint64_t x = first; x < first + 256; ++x) {
      for (uint64_t z = 1; z < 256; ++z)
        broken +=
            productLaws(numeric::formatOf(BF16), term::constant(16, x), term::constant(16, z)).is(1) ? 0 : 1;
    }
  }
  CHECK(broken == 0);
}

/// The rule says that a product with a positive number keeps the order of its other factor. It is enough to
/// show that for neighbours.
bool scalingKeepsOrder(Element element) {
  term::Pool pool(term::Pool::Mode::Prove);
  const numeric::Format& format = numeric::formatOf(element);
  const Term x = pool.variable(format.width, {0, 0});
  const Term z = pool.variable(format.width, {0, 1});
  const auto scaled = [&](Term value) {
    return expand(pool.apply(numeric::arithmetic(Operation::Multiply, element), {value, z}));
  };
  const std::array results{scaled(x), scaled(nextFromZero(x))};
  const Term wrong = ult(numeric::magnitudeOf(results[1]), numeric::magnitudeOf(results[0])) |
                     numeric::isNan(element, results[1]) |
                     ne(numeric::topBit(results[0]), numeric::topBit(x)) |
                     ne(numeric::topBit(results[1]), numeric::topBit(x));
  const Term premises = holds(kFinite, element, x) & holds(kFinite | kNotZero | kSignClear, element, z);
  const Term query = withOpaqueProducts(premises & productLaws(format, x, z) & wrong);
  return term::solve(std::array{query}, {}, 10 * kEffort).answer == term::Solution::Answer::Unsatisfiable;
}

bool holdsAtCorners(const Claim& claim) {
  term::Pool pool;
  const std::vector<uint64_t> corners = numeric::interestingValues(claim.element);
  for (uint64_t trial = 0; trial < 5000; ++trial) {
    Bindings bindings;
    for (const Term x : claim.variables)
      bindings[x] =
          term::constant(x.width(), corners[scramble(trial, x.node().symbol.index) % corners.size()]);
    if (!claim.fails(pool, bindings).is(0)) return false;
  }
  return true;
}

bool proved(const Claim& claim) {
  if (claim.variables.size() == 1 && claim.variables[0].width() <= 8) return holdsForEachValue(claim);
  if (claim.name.ends_with("extreme-before-scaling")) {
    static std::map<Element, bool> known;
    if (!known.contains(claim.element)) known[claim.element] = scalingKeepsOrder(claim.element);
    return known[claim.element] && holdsAtCorners(claim);
  }
  for (const char* name :
       {"add-zero-last", "fused-sign", "product-sign", "product-by-negative", "subtract-is"}) {
    if (claim.name.find(name) != std::string::npos) return provedInCases(claim);
  }
  term::Pool pool(term::Pool::Mode::Prove);
  return neverHoldsOpened(claim.fails(pool, variablesIn(pool, claim)));
}

TEST_CASE("every identity, law and inference is proved") {
  const std::vector<Claim> claims = allClaims();
  REQUIRE(claims.size() > 1000);
  for (const Claim& claim : claims) {
    INFO(claim.name);
    CHECK(proved(claim));
  }
}

TEST_CASE("an identity that lacks its premise or its tolerance is not proved") {
  const auto named = [](Operation operation, std::string_view name) {
    const auto& all = theoryOf(numeric::arithmetic(operation, BF16)).identities;
    return *std::ranges::find(all, name, &Identity::name);
  };
  for (Identity identity :
       {named(Operation::Add, "add-zero"), named(Operation::Maximum, "extreme-before-scaling")}) {
    identity.premises.clear();
    CHECK_FALSE(proved(claimOf("broken", BF16, identity)));
  }
  Identity exact = named(Operation::Subtract, "subtract-is-add-negated");
  exact.tolerance = Tolerance::None;
  CHECK_FALSE(proved(claimOf("broken", BF16, exact)));
}

}  // namespace
}  // namespace lanesmith::prove
