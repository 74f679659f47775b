#include "emit/cce/scalars.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "emit/cce/names.h"
#include "emit/cce/style.h"
#include "front/cce/project/outline.h"
#include "ir/integers.h"

namespace lanesmith::emit::cce {
namespace {

using analysis::Atom;
using analysis::Index;
using ir::Element;
using Binding = Expression::Binding;
using Kind = Atom::Kind;

/// The atoms that stand for names have numbers from this one on.
constexpr int64_t kFirstName = int64_t{1} << 31;
constexpr int kUnnamedWeight = 10;
/// A longer sum that does not vary is computed before the scope.
constexpr size_t kMostFixedTerms = 2;
/// A loop of no more trips than this is taken for one over a remainder.
constexpr int kFewTrips = 16;

bool varies(const Atom& atom) { return Index(atom).varies(); }

Index productOf(int64_t coefficient, const std::vector<Atom>& factors) {
  Index product = coefficient;
  for (const Atom& factor : factors) product = product * factor;
  return product;
}

std::optional<Index> divided(const Index::Term& term, const Index::Term& divisor) {
  if (divisor.coefficient == -1 || term.coefficient % divisor.coefficient != 0 ||
      !std::ranges::includes(term.basis, divisor.basis)) {
    return std::nullopt;
  }
  std::vector<Atom> rest;
  std::ranges::set_difference(term.basis, divisor.basis, std::back_inserter(rest));
  return productOf(term.coefficient / divisor.coefficient, rest);
}

/// The type in which C++ computes with two integers.
Element promoted(Element a, Element b) {
  const auto rank = [](Element type) {
    return ir::bits(type) < 32 ? 64 : 2 * ir::bits(type) + (ir::isUnsigned(type) ? 1 : 0);
  };
  const Element wider = rank(a) > rank(b) ? a : b;
  return ir::bits(wider) < 32 ? Element::S32 : wider;
}

Expression joined(const Expression& left, std::string_view symbol, const Expression& right, Binding binding) {
  const Binding tighter = binding == Binding::Sum ? Binding::Product : Binding::Tight;
  return {fmt::format("{} {} {}", left.within(binding == Binding::Loose ? Binding::Tight : binding), symbol,
                      right.within(tighter)),
          ir::Type::scalar(promoted(left.type.element, right.type.element)), binding};
}

Expression number(int64_t value) {
  return integerLiteral(value, signedRange(32).contains(value) ? Element::S32 : Element::S64);
}

/// The terms with positive coefficients, and the constant if that is positive.
Index positivePart(const Index& index) {
  Index part = std::max<int64_t>(index.constant(), 0);
  for (const Index::Term& term : index.terms()) {
    if (term.coefficient > 0) part = part + productOf(term.coefficient, term.basis);
  }
  return part;
}

}  // namespace

std::string subjectOf(const std::string& expression) {
  std::string subject;
  const std::vector<front::cce::Word> words = front::cce::wordsOf(expression);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i].text;
    const bool isCalled = i + 1 < words.size() && (words[i + 1].text == "(" || words[i + 1].text == "<");
    if (isIdentifier(word) && !isCalled && word != "template" && !word.ends_with("_t")) subject = word;
  }
  return subject.substr(0, subject.find_last_not_of('_') + 1);
}

Expression Scalars::Address::whole() const {
  if (offset.empty()) return base;
  const bool subtracts = offset.starts_with('-');
  return {fmt::format("{} {} {}", base.text, subtracts ? '-' : '+', offset.substr(subtracts ? 1 : 0)),
          base.type, Binding::Sum};
}

void Scalars::add(Name name) { names_.push_back(std::move(name)); }

Atom Scalars::atomOf(size_t name) const {
  const Name& own = names_[name];
  const Range values = ir::valuesOf(own.expression.type.element);
  return Atom::value(static_cast<ir::ValueId>(kFirstName + name),
                     own.index.range().within(values) ? own.index.range() : values);
}

const Scalars::Name* Scalars::nameOf(const Atom& atom) const {
  return atom->kind == Kind::Value && atom->id >= kFirstName ? &names_[atom->id - kFirstName] : nullptr;
}

int Scalars::weightOf(const Index& index) const {
  int weight = index.constant() != 0 ? 1 : 0;
  for (const Index::Term& term : index.terms()) {
    for (const Atom& atom : term.basis)
      weight += nameOf(atom) != nullptr ? nameOf(atom)->weight : kUnnamedWeight;
  }
  return weight;
}

/// Whether it is what some whole trips leave over.
bool Scalars::isRest(const Index& index) const {
  return std::ranges::any_of(index.terms(), [&](const Index::Term& term) {
    return std::ranges::any_of(term.basis, [&](const Atom& atom) {
      const Name* name = nameOf(atom);
      const Atom meant = name != nullptr ? name->index.asAtom().value_or(atom) : atom;
      if (term.coefficient < 0 && meant->kind == Kind::Quotient) return true;
      return std::ranges::any_of(atom->operands, [&](const Index& operand) { return isRest(operand); });
    });
  });
}

/// Takes multiples of the names out of `index`, as long as that makes it lighter.
Index Scalars::withNames(Index index, bool isExact) const {
  for (;;) {
    Index best = index;
    for (size_t i = 0; i < names_.size(); ++i) {
      const Name& name = names_[i];
      if (name.index.isConstant() || isPointer(name.expression.type) || (name.isModular && isExact)) continue;
      for (const Index::Term& term : index.terms()) {
        for (const Index::Term& own : name.index.terms()) {
          const std::optional<Index> multiple = divided(term, own);
          if (!multiple) continue;
          Index other = index + *multiple * (Index(atomOf(i)) - name.index);
          if (weightOf(other) < weightOf(best)) best = std::move(other);
        }
      }
    }
    if (best == index) return index;
    index = std::move(best);
  }
}

/// Writes whole registers of an offset with the author's constant for the lanes of one.
Index Scalars::inUnits(const Index& offset) const {
  const auto isNumeric = [](const Index::Term& term) { return std::ranges::all_of(term.basis, varies); };
  std::optional<size_t> unit;
  for (size_t i = 0; i < names_.size(); ++i) {
    const int64_t lanes = names_[i].index.asConstant().value_or(0);
    const auto divides = [&](const Index::Term& term) {
      return !isNumeric(term) || term.coefficient % lanes == 0;
    };
    const bool countsLanes = lanes >= ir::kRegisterBytes / 4 && lanes <= ir::kRegisterBytes &&
                             std::has_single_bit(static_cast<uint64_t>(lanes));
    if (countsLanes && ir::bits(names_[i].expression.type.element) <= 32 && offset.constant() % lanes == 0 &&
        std::ranges::all_of(offset.terms(), divides) && (!unit || lanes > names_[*unit].index.constant())) {
      unit = i;
    }
  }
  if (!unit) return offset;
  const int64_t lanes = names_[*unit].index.constant();
  Index result = Index(atomOf(*unit)) * (offset.constant() / lanes);
  for (const Index::Term& term : offset.terms()) {
    result = result + (isNumeric(term) ? productOf(term.coefficient / lanes, term.basis) * atomOf(*unit)
                                       : productOf(term.coefficient, term.basis));
  }
  return result;
}

/// Whether it is made of variables of at most 32 bits.
bool Scalars::isPlain(const Index& index) {
  return std::ranges::all_of(index.terms(), [&](const Index::Term& term) {
    return std::ranges::all_of(term.basis, [&](const Atom& atom) {
      if (atom->kind != Kind::Value) return false;
      const Expression value = factor(atom);
      return isIdentifier(value.text) && ir::bits(value.type.element) <= 32;
    });
  });
}

/// A new constant that holds `index`, cut to `type`.
Index Scalars::hoisted(const Index& index, Element type, const std::string& stem) {
  if (const auto found = hoisted_.find({index, type}); found != hoisted_.end()) return found->second;
  // The declaration cuts the value.
  Index value = index;
  while (value.asAtom() && (*value.asAtom())->kind == Kind::Wrapped &&
         ir::bits(static_cast<Element>((*value.asAtom())->id)) >= ir::bits(type)) {
    value = withNames((*value.asAtom())->operands[0], false);
  }
  const std::optional<Atom> only = value.asAtom();
  const bool chooses = only && ((*only)->kind == Kind::Minimum || (*only)->kind == Kind::Maximum);
  const std::string text = (chooses ? extreme(*only) : outside(value, ir::bits(type) == 64)).text;
  std::string wanted =
      isRest(index) && (stem == "trips" || stem == "count") ? Stem{"rest", stem}.joined() : stem;
  if (only && (*only)->kind == Kind::Value && !subjectOf(text).empty())
    wanted = subjectOf(text) + (isIdentifier(text) ? std::to_string(ir::bits(type)) : "");

  const ir::Type held = ir::Type::scalar(type);
  const bool fits = index.range().within(ir::valuesOf(type));
  const bool isModular = !fits && ir::bits(type) == 32;
  add({fits || isModular ? index : analysis::wrapped(index, type),
       {host_.hoist(held, wanted, text), held},
       1,
       isModular});
  return hoisted_[{index, type}] = atomOf(names_.size() - 1);
}

Index Scalars::hoisted(const Index& index, const std::string& stem) {
  return hoisted(index, index.range().low < 0 ? Element::S32 : Element::U32, stem);
}

/// `index` in counters and in variables of at most 32 bits.
Index Scalars::narrowed(const Index& index, const std::string& stem) {
  const Index named = withNames(index, false);
  const Index moving = named.termsWith(varies);
  const Index fixed = named.variablePart() - moving;
  Index result = named.constant();
  if (isPlain(fixed) && fixed.terms().size() <= kMostFixedTerms) {
    result = result + fixed;
  } else if (fixed.terms().size() == 1) {
    const Index::Term& term = fixed.terms().front();
    result = result + hoisted(productOf(1, term.basis), stem) * term.coefficient;
  } else {
    result = result + hoisted(fixed, stem);
  }
  for (const Index::Term& term : moving.terms()) {
    std::vector<Atom> counters;
    std::vector<Atom> others;
    std::ranges::partition_copy(term.basis, std::back_inserter(counters), std::back_inserter(others), varies);
    const Index stride = productOf(1, others);
    result = result +
             productOf(term.coefficient, counters) * (isPlain(stride) ? stride : hoisted(stride, "stride"));
  }
  return result;
}

Expression Scalars::integer(const Index& index, const std::string& stem) {
  return sum(narrowed(index, stem), false);
}

std::string Scalars::trips(const Index& index) {
  if (index.isConstant()) return std::to_string(index.constant());
  if (index.varies()) return cast(integer(index, "trips"), ir::Type::scalar(Element::U16), {}).text;
  const Index named = withNames(index, true);
  if (named.asAtom() && isPlain(named) && factor(*named.asAtom()).type.element == Element::U16)
    return factor(*named.asAtom()).text;
  const bool isGuard = index.range().high == 1 && index.asAtom() && (*index.asAtom())->kind == Kind::Minimum;
  const char* stem = isGuard ? "anyTrips" : index.range().high <= kFewTrips ? "restTrips" : "trips";
  return sum(hoisted(named, Element::U16, stem), false).text;
}

Expression Scalars::root(const Atom& atom, const ir::Type& pointer) {
  if (atom->kind == Kind::Value) return host_.valueOf(static_cast<ir::ValueId>(atom->id));
  return {
      fmt::format("({}){}", typeName(pointer, {}), outside(atom->operands[0], true).within(Binding::Tight)),
      pointer};
}

Scalars::Address Scalars::address(const Index& index, const ir::Type& pointer) {
  const int bytes = ir::bytes(pointer.element);
  const auto weigh = [&](const Name& name) {
    const std::optional<Index> elements = (index - name.index).over(bytes);
    const bool isCast = name.needsCast || typeName(name.expression.type, {}) != typeName(pointer, {});
    return name.weight + (isCast ? 1 : 0) +
           weightOf(withNames(elements.value_or(index - name.index), false)) +
           (elements ? 0 : kUnnamedWeight);
  };
  std::optional<Name> best;
  for (const Name& name : names_) {
    if (isPointer(name.expression.type) && name.index.root() == index.root() &&
        (!best || weigh(name) < weigh(*best)))
      best = name;
  }
  if (!best) best = Name{*index.root(), root(*index.root(), pointer)};

  const std::optional<Index> elements = (index - best->index).over(bytes);
  const ir::Type type = elements ? pointer : ir::Type::pointer(Element::U8, pointer.space);
  Expression base = best->needsCast
                        ? Expression{fmt::format("({}){}", typeName(type, {}), best->expression.text), type}
                        : cast(best->expression, type, {});
  if (!isIdentifier(best->expression.text)) {
    const std::string subject =
        isIdentifier(subjectOf(best->expression.text)) && (*index.root())->kind == Kind::Value
            ? subjectOf(best->expression.text) + "Addr"
            : "buffer";
    base = {host_.hoist(type, subject, base.text), type};
    add({best->index, base, 0});
  }
  const Index offset = inUnits(narrowed(elements.value_or(index - best->index), "offset"));
  const Address found{base, offset == Index(0) ? "" : sum(offset, false).text};
  return elements ? found : Address{cast(found.whole(), pointer, {})};
}

Expression Scalars::outside(const Index& index, bool isExact) {
  return sum(withNames(index, isExact), isExact);
}

/// Counters come first, and what is subtracted comes last.
Expression Scalars::sum(const Index& index, bool isExact) {
  if (index.isConstant()) return number(index.constant());
  std::vector<Index::Term> terms;
  for (const bool adds : {true, false}) {
    for (const bool moves : {true, false}) {
      std::ranges::copy_if(index.terms(), std::back_inserter(terms), [&](const Index::Term& term) {
        return (term.coefficient > 0) == adds && std::ranges::any_of(term.basis, varies) == moves;
      });
    }
  }
  const bool constantLeads = terms.front().coefficient < 0 && index.constant() > 0;
  std::optional<Expression> total = constantLeads ? std::optional(number(index.constant())) : std::nullopt;
  Index done = constantLeads ? index.constant() : 0;
  const auto append = [&](Expression part, bool adds, const Index& value) {
    done = done + value;
    if (!total) {
      const bool widens = isExact && !adds && ir::bits(part.type.element) < 64;
      if (widens) part = cast(part, ir::Type::scalar(Element::S64), {});
      total = adds ? part : Expression{"-" + part.within(Binding::Product), part.type, Binding::Sum};
      return;
    }
    const Element type = promoted(total->type.element, part.type.element);
    if (isExact && ir::bits(type) < 64 && !done.range().within(ir::valuesOf(type)))
      total = cast(*total, ir::Type::scalar(Element::S64), {});
    total = joined(*total, adds ? "+" : "-", part, Binding::Sum);
  };
  for (const Index::Term& term : terms) {
    const Index value = productOf(term.coefficient, term.basis);
    Expression part = product(term, false);
    const Range magnitude = (term.coefficient > 0 ? value : value * -1).range();
    if (isExact && !magnitude.within(ir::valuesOf(part.type.element))) part = product(term, true);
    append(std::move(part), term.coefficient > 0, value);
  }
  const int64_t constant = constantLeads ? 0 : index.constant();
  const bool adds = constant > 0 || constant == INT64_MIN;
  if (constant != 0) append(number(adds ? constant : -constant), adds, constant);
  return *total;
}

/// Without its sign.
Expression Scalars::product(const Index::Term& term, bool widens) {
  std::vector<Expression> parts;
  for (const Atom& atom : term.basis) {
    if (varies(atom)) parts.push_back(factor(atom));
  }
  const auto counters = std::ssize(parts);
  for (const Atom& atom : term.basis) {
    if (!varies(atom)) parts.push_back(factor(atom));
  }
  const int64_t multiple = term.coefficient == INT64_MIN ? INT64_MIN : std::abs(term.coefficient);
  if (multiple != 1) parts.insert(parts.begin() + counters, number(multiple));
  Expression result = parts.front();
  const auto isWide = [](const Expression& part) { return ir::bits(part.type.element) == 64; };
  if (widens && !isWide(result) && (parts.size() == 1 || !isWide(parts[1])))
    result = {"(int64_t)" + result.within(Binding::Tight), ir::Type::scalar(Element::S64)};
  for (const Expression& part : std::span(parts).subspan(1))
    result = joined(result, "*", part, Binding::Product);
  return result;
}

Expression Scalars::factor(const Atom& atom) {
  if (const Name* name = nameOf(atom)) return name->expression;
  switch (atom->kind) {
    case Kind::Value: {
      const Expression value = host_.valueOf(static_cast<ir::ValueId>(atom->id));
      return value.type.element == Element::I1 ? value : withSign(value, atom->range.low < 0);
    }
    case Kind::Counter: return {counters_.at(atom->id), ir::Type::scalar(Element::U16)};
    case Kind::Quotient: {
      const auto divisor = static_cast<uint64_t>(atom->id);
      // Unsigned arithmetic may wrap on the way to a value that fits.
      Expression dividend = outside(atom->operands[0], false);
      if (dividend.type.element != Element::U32 || !atom->operands[0].range().within(unsignedRange(32)))
        dividend = outside(atom->operands[0], true);
      // C++ rounds a quotient to zero.
      if (atom->range.low < 0 && std::has_single_bit(divisor))
        return joined(dividend, ">>", number(std::countr_zero(divisor)), Binding::Loose);
      return joined(dividend, "/", number(atom->id), Binding::Product);
    }
    case Kind::Wrapped: {
      const auto type = static_cast<Element>(atom->id);
      return cast(outside(atom->operands[0], false), ir::Type::scalar(type), {});
    }
    case Kind::Applied: {
      std::vector<Expression> operands;
      for (size_t i = 0; i < atom->operands.size(); ++i) {
        const ir::Type type = variableType(function_.typeOf(atom->op->operands[i]));
        operands.push_back(cast(outside(atom->operands[i], ir::bits(type.element) == 64), type, {}));
      }
      const std::optional<Expression> value =
          expressionOf(*atom->op, operands, function_.typeOf(atom->op->results.back()));
      if (!value) throw Error(atom->op->location, fmt::format("this {} has no CCE form", atom->op->name));
      return value->type.element == Element::I1 ? *value : withSign(*value, atom->range.low < 0);
    }
    default: break;
  }
  // A clamp is written once.
  const Element type = atom->range.within(unsignedRange(32)) ? Element::U32
                       : atom->range.within(signedRange(32)) ? Element::S32
                                                             : Element::S64;
  return sum(hoisted(atom, type, "length"), false);
}

/// The test subtracts nothing, so that it cannot wrap around.
Expression Scalars::extreme(const Atom& atom) {
  const Index gap = withNames(atom->operands[0], true) - withNames(atom->operands[1], true);
  const Index left = positivePart(gap);
  const bool isWide = !atom->range.within(unsignedRange(32)) && !atom->range.within(signedRange(32));
  Expression a = sum(left, true);
  Expression b = sum(left - gap, true);
  if (!gap.range().within(unsignedRange(63)) && ir::isUnsigned(promoted(a.type.element, b.type.element)) &&
      std::min(left.range().low, (left - gap).range().low) < 0) {
    a = cast(a, ir::Type::scalar(Element::S64), {});
    b = cast(b, ir::Type::scalar(Element::S64), {});
  }
  const Expression first = outside(atom->operands[0], isWide);
  const Expression second = outside(atom->operands[1], isWide);
  return {fmt::format("{} {} {} ? {} : {}", a.within(Binding::Sum), atom->kind == Kind::Minimum ? '<' : '>',
                      b.within(Binding::Sum), first.within(Binding::Sum), second.within(Binding::Sum)),
          ir::Type::scalar(promoted(first.type.element, second.type.element)), Binding::Loose};
}

}  // namespace lanesmith::emit::cce
