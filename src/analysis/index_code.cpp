#include "analysis/index_code.h"

#include <algorithm>
#include <bit>

#include "ir/integers.h"

namespace lanesmith::analysis {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;
using Kind = Atom::Kind;

bool isVarying(const Atom& atom) { return Index(atom).varies(); }

/// Whether it and all that it is made from are 32-bit numbers.
bool fitsWord(const Index& index) {
  return index.range().within(signedRange(32)) &&
         std::ranges::all_of(index.terms(), [](const Index::Term& term) {
           return std::ranges::all_of(term.basis, [](const Atom& atom) {
             return atom->range.within(signedRange(32)) && std::ranges::all_of(atom->operands, fitsWord);
           });
         });
}

ValueId combine(ir::Builder& builder, const std::string& name, ValueId a, ValueId b) {
  return builder.value("arith." + name, {a, b}, Type(builder.function().typeOf(a)));
}

}  // namespace

IndexCode::IndexCode(ir::Builder& preamble, Element word) : word_(word), levels_{{&preamble}} {}

void IndexCode::bind(const Index& index, ValueId value) {
  const Type& type = levels_.back().builder->function().typeOf(value);
  levels_.back().made[{index, type.kind, type.element}] = value;
}

std::optional<ValueId> IndexCode::bound(const Index& index, const Type& type) const {
  const Key key{index, type.kind, type.element};
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    if (const auto found = level->made.find(key); found != level->made.end()) return found->second;
  }
  return std::nullopt;
}

ValueId IndexCode::value(const Index& index, const Type& type) {
  if (const auto known = bound(index, type)) return *known;
  const ValueId made = make(index, type);
  return levelOf(index).made[{index, type.kind, type.element}] = made;
}

ValueId IndexCode::offset(const Index& index) {
  if (index.isConstant() || word_ == Element::Index) return integer(index, Element::Index);
  return levels_.back().builder->resize(integer(index, word_), Element::Index, false);
}

ValueId IndexCode::trips(const Index& index) {
  if (index.isConstant() || word_ == Element::Index) return integer(index, word_);
  return levels_.back().builder->resize(integer(index, Element::I16), word_, true);
}

ValueId IndexCode::make(const Index& index, const Type& type) {
  ir::Builder& builder = *levelOf(index).builder;
  if (isPointer(type)) return pointer(index, type);
  if (index.isConstant())
    return builder.constant(type.element, ir::isInteger(type.element)
                                              ? ir::wrap(index.constant(), type.element)
                                              : index.constant());
  if (const auto only = index.asAtom(); only && (*only)->kind == Kind::Value)
    return builder.resize(static_cast<ValueId>((*only)->id), type.element, (*only)->range.low >= 0);
  const bool isWide = ir::bits(type.element) == 64 || (!index.varies() && !fitsWord(index));
  const Element element = isWide ? Element::Index : word_;
  if (element != type.element) return builder.resize(integer(index, element), type.element, false);
  return index.asAtom() ? atom(*index.asAtom(), element) : sum(index, element);
}

ValueId IndexCode::pointer(const Index& index, const Type& type) {
  const Atom root = index.root().value();
  ir::Builder& builder = *levelOf(index).builder;
  if (index == Index(root)) {
    if (root->kind == Kind::Address)
      return builder.value("pto.castptr", {integer(root->operands[0], Element::I64)}, type);
    return builder.bitcast(static_cast<ValueId>(root->id), type);
  }
  const std::optional<Index> elements = (index - root).over(ir::bytes(type.element));
  if (!elements) return builder.bitcast(value(index, Type::pointer(Element::U8)), type);
  const ValueId base = value(root, type);
  return builder.value("pto.addptr",
                       {base, index.varies() ? offset(*elements) : integer(*elements, Element::Index)}, type);
}

ValueId IndexCode::sum(const Index& index, Element element) {
  ir::Builder& builder = *levelOf(index).builder;
  const auto join = [&](const Index& first, const Index& second, bool subtracts) {
    const ValueId left = integer(first, element);
    return combine(builder, subtracts ? "subi" : "addi", left,
                   integer(subtracts ? second * -1 : second, element));
  };
  const Index::Term& last = index.terms().back();
  const Index varying = index.termsWith(isVarying);
  // The copies of an unrolled body differ in their constants, and share the rest.
  if (index.constant() != 0) {
    if (index.terms().size() == 1 && last.coefficient < 0)
      return join(index.constant(), index.variablePart(), true);
    return join(index.variablePart(), index.constant(), index.constant() < 0);
  }
  if (!varying.isConstant() && varying != index)
    return join(index - varying, varying, varying.terms()[0].coefficient < 0);

  Index rest = 1;
  for (const Atom& factor : std::span(last.basis).subspan(1)) rest = rest * factor;
  const Index product = rest * last.basis.front();
  if (index.terms().size() > 1)
    return join(index - product * last.coefficient, product * last.coefficient, last.coefficient < 0);
  if (last.coefficient == -1) return join(0, index, true);
  const ValueId left = integer(last.coefficient == 1 ? Index(last.basis.front()) : product, element);
  return combine(builder, "muli", left, integer(last.coefficient == 1 ? rest : last.coefficient, element));
}

ValueId IndexCode::atom(const Atom& atom, Element element) {
  ir::Builder& builder = *levelOf(atom).builder;
  switch (atom->kind) {
    case Kind::Quotient: {
      const ValueId dividend = integer(atom->operands[0], element);
      const bool isNatural = atom->range.low >= 0;
      const auto divisor = static_cast<uint64_t>(atom->id);
      // The vector unit has no scalar division.
      if (std::has_single_bit(divisor) && (!isNatural || isVarying(atom)))
        return combine(builder, "shrsi", dividend, integer(std::countr_zero(divisor), element));
      return combine(builder, isNatural ? "divui" : "floordivsi", dividend, integer(atom->id, element));
    }
    case Kind::Wrapped: {
      const auto type = static_cast<Element>(atom->id);
      const ValueId cut = integer(atom->operands[0], ir::integerOf(ir::bits(type), ir::Sign::Signless));
      return builder.resize(cut, element, !ir::isSigned(type));
    }
    case Kind::Applied: {
      std::vector<ValueId> operands;
      for (size_t i = 0; i < atom->operands.size(); ++i)
        operands.push_back(value(atom->operands[i], Type(builder.function().typeOf(atom->op->operands[i]))));
      const Type type = builder.function().typeOf(atom->op->results.back());
      const ValueId result = builder.value(atom->op->name, operands, type, atom->op->attributes);
      return builder.resize(result, element, atom->range.low >= 0);
    }
    case Kind::Counter: return builder.resize(bound(atom, Type::scalar(word_)).value(), element, false);
    default: return extreme(atom, element);
  }
}

ValueId IndexCode::extreme(const Atom& atom, Element element) {
  ir::Builder& builder = *levelOf(atom).builder;
  const bool least = atom->kind == Kind::Minimum;
  const Index& first = atom->operands[0];
  const Index& second = atom->operands[1];
  const ValueId a = integer(first, element);
  if (word_ == Element::Index || !isVarying(atom))
    return combine(builder, least ? "minsi" : "maxsi", a, integer(second, element));
  // The gap where it is negative, and otherwise zero.
  const ValueId gap = integer(first - second, element);
  const ValueId sign = combine(builder, "shrsi", gap, integer(ir::bits(element) - 1, element));
  const ValueId shortfall = combine(builder, "andi", gap, sign);
  return least ? combine(builder, "addi", shortfall, integer(second, element))
               : combine(builder, "subi", a, shortfall);
}

}  // namespace lanesmith::analysis
