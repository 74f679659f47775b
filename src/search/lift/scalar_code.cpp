#include "search/lift/scalar_code.h"

#include "ir/ascendnpu.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;

}  // namespace

ir::ValueId ScalarCode::combine(const std::string& name, ir::ValueId a, ir::ValueId b) {
  return builder_.value("arith." + name, {a, b}, Type::scalar(Element::Index));
}

/// To or from `index`.
ir::ValueId ScalarCode::convert(ir::ValueId value, Element element, bool isUnsigned) {
  const Element from = builder_.function().typeOf(value).element;
  if (from == element) return value;
  if (ir::ascendnpu::signless(from) != from)
    value = builder_.value("builtin.unrealized_conversion_cast", {value},
                           Type::scalar(ir::ascendnpu::signless(from)));
  return builder_.value(isUnsigned ? "arith.index_castui" : "arith.index_cast", {value},
                        Type::scalar(element));
}

/// `form` over values of type `index`, with each loop's trips worked out from its induction variable.
Affine ScalarCode::overIndices(Affine form) {
  Affine result;
  while (!form.isConstant()) {
    const auto [atom, coefficient] = *form.terms.begin();
    form.terms.erase(atom);
    const Loop* loop = atom < analysis_.function().values.size() ? analysis_.loopCountedBy(atom) : nullptr;
    const ir::ValueId value = convert(atom, Element::Index, loop == nullptr && analysis_.isUnsigned(atom));
    if (loop == nullptr) {
      result = result + Affine::atom(value) * coefficient;
    } else if (coefficient % loop->step == 0) {
      result = result + Affine::atom(value) * (coefficient / loop->step);
      form = form - loop->lower * (coefficient / loop->step);
    } else {
      const ir::ValueId distance =
          loop->lower == Affine{} ? value : combine("subi", value, index(loop->lower));
      result = result + Affine::atom(combine("divui", distance, index({loop->step}))) * coefficient;
    }
  }
  return result + form;
}

ir::ValueId ScalarCode::index(const Affine& form) {
  const auto [constant, terms] = overIndices(form);
  const auto literal = [&](int64_t value) { return builder_.constant(Element::Index, value); };
  const auto times = [&](ir::ValueId value, int64_t factor) {
    return factor == 1 ? value : combine("muli", value, literal(factor));
  };
  std::optional<ir::ValueId> sum;
  const auto add = [&](ir::ValueId value) { sum = sum ? combine("addi", *sum, value) : value; };
  for (const auto& [value, coefficient] : terms) {
    if (coefficient > 0) add(times(value, coefficient));
  }
  if (!sum || constant != 0) add(literal(constant));
  for (const auto& [value, coefficient] : terms) {
    if (coefficient < 0) sum = combine("subi", *sum, times(value, -coefficient));
  }
  return *sum;
}

ir::ValueId ScalarCode::retype(ir::ValueId pointer, Element element) {
  const Type& type = builder_.function().typeOf(pointer);
  return type == Type::pointer(element) ? pointer
                                        : builder_.value("pto.castptr", {pointer}, Type::pointer(element));
}

std::pair<ir::ValueId, Affine> ScalarCode::address(const Affine& address, int64_t fixedPart,
                                                   Element element) {
  const std::optional<ir::ValueId> root = analysis_.root(address);
  const ir::ValueId pointer = retype(root ? *root : builder_.constant(Element::I64, fixedPart), element);
  Affine offset = root ? address.with(*root, {}) : address + -fixedPart;
  offset.constant /= ir::bytes(element);
  for (auto& [atom, coefficient] : offset.terms) coefficient /= ir::bytes(element);
  return {pointer, offset};
}

ir::ValueId ScalarCode::recompute(ir::ValueId value) {
  const Type type = analysis_.typeOf(value);
  const Affine& form = analysis_.form(value);
  if (!type.is(Type::Kind::Pointer)) return convert(index(form), type.element, false);
  const auto [pointer, offset] = address(form, form.constant, type.element);
  return builder_.value("pto.addptr", {pointer, index(offset)}, type);
}

Affine ScalarCode::widened(ir::ValueId value, bool isUnsigned) {
  const ir::ValueId wide = convert(value, Element::Index, isUnsigned);
  return wide == value ? analysis_.form(value) : Affine::atom(wide);
}

Affine ScalarCode::wrapped(const Affine& form, Element element, bool isUnsigned) {
  if (element == Element::Index) return form;
  return Affine::atom(convert(convert(index(form), element, false), Element::Index, isUnsigned));
}

Affine ScalarCode::binary(const std::string& name, const Affine& a, const Affine& b) {
  const ir::ValueId left = index(a);
  return Affine::atom(combine(name, left, index(b)));
}

}  // namespace lanesmith::lift
