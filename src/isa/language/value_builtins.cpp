// The built-in functions on known values, bits and lists, and those that stand for facts.
#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "isa/language/builtins.h"
#include "isa/language/operators.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using term::Kind;
using term::Term;

Item number(size_t value) { return {static_cast<int64_t>(value)}; }

size_t bitsOf(const Item& item) { return item.is<Bits>() ? item.bits().width : ir::bits(item.element()); }

template <Kind kind>
Item signedOperator(Assembler& assembler, Arguments arguments) {
  return {combineBits(assembler, kind, arguments[0], arguments[1])};
}

Item position(Assembler& /*assembler*/, Arguments arguments) {
  const auto& items = arguments[0].list();
  const auto found = std::ranges::find_if(items, [&](const Item& item) { return same(item, arguments[1]); });
  if (found == items.end()) throw Error(fmt::format("{} is not in the list", arguments[1].describe()));
  return number(found - items.begin());
}

Item join(Assembler& assembler, Arguments arguments) {
  std::vector<Slot> cells;
  for (const Item& item : elementsOf(assembler, arguments[0])) {
    cells.insert(cells.end(), item.bits().pieces.begin(), item.bits().pieces.begin() + item.bits().count);
  }
  return {assembler.join(cells)};
}

Item flatten(Assembler& assembler, Arguments arguments) {
  std::vector<Item> all;
  for (const Item& part : arguments[0].list()) {
    std::ranges::move(elementsOf(assembler, part), std::back_inserter(all));
    if (all.size() > limits::kSpecValues) throw Error("this list is too long");
  }
  return listOf(std::move(all));
}

const ir::Type& typeOf(const Item& item) {
  if (item.vector().type == nullptr) item.expected("an operand or a result");
  return *item.vector().type;
}

Item places(Assembler& /*assembler*/, Arguments arguments) {
  const ir::Type& type = typeOf(arguments[0]);
  if (!type.layout) return {};
  std::vector<Item> all;
  for (int lane = 0; lane < type.lanes; ++lane) {
    const ir::Place place = ir::placeOf(type, lane);
    all.push_back(listOf({number(place.reg), number(place.lane)}));
  }
  return listOf(std::move(all));
}

Item when(Assembler& assembler, Arguments arguments) {
  return {Guarded{arguments[1].bits(), assembler.whole(toBits(assembler, arguments[0], 1))}};
}

/// Calls `native` on the condition and the value of each item in turn. It gives `count` values of `width`
/// bits.
Item overGuarded(Assembler& assembler, const Item& list, Native native, std::optional<int> width,
                 size_t count) {
  std::vector<Slot> inputs;
  const int itemWidth = toGuarded(assembler, subscript(assembler, list, {int64_t{0}})).value.width;
  for (const Item& item : elementsOf(assembler, list)) {
    const Guarded guarded = toGuarded(assembler, item);
    inputs.push_back(guarded.condition);
    inputs.push_back(assembler.whole(toBits(assembler, {guarded.value}, itemWidth)));
  }
  const Slot first = assembler.call(std::move(native), inputs, width.value_or(itemWidth), count);
  std::vector<Item> results;
  for (const Slot slot : consecutive(first, count)) results.push_back({assembler.bitsOf(slot)});
  return listOf(std::move(results));
}

void compressTerms(Machine& /*machine*/, const Inputs& in, std::span<Term> out) {
  const int countBits = static_cast<int>(std::bit_width(out.size()));
  std::ranges::fill(out, term::constant(in[1].width(), 0));
  Term count = term::constant(countBits, 0);
  for (size_t item = 0; item < out.size(); ++item) {
    const Term kept = in[2 * item];
    const size_t last = count.isConstant() ? count.value() : item;
    for (size_t place = count.isConstant() ? last : 0; place <= last; ++place) {
      out[place] = ite(kept & eq(count, term::constant(countBits, place)), in[2 * item + 1], out[place]);
    }
    count = count + zext(kept, countBits);
  }
}

void countTerms(Machine& /*machine*/, const Inputs& in, std::span<Term> out) {
  constexpr int kCountBits = 32;
  std::ranges::fill(out, term::constant(kCountBits, 0));
  for (size_t item = 0; item < in.size(); item += 2) {
    const Term value = zext(in[item + 1], 64);
    const uint64_t first = value.isConstant() ? value.value() : 0;
    for (uint64_t bin = first; bin < out.size() && (bin == first || !value.isConstant()); ++bin) {
      out[bin] = out[bin] + zext(in[item] & eq(value, term::constant(64, bin)), kCountBits);
    }
  }
}

Item compress(Assembler& assembler, Arguments arguments) {
  return overGuarded(assembler, arguments[0], compressTerms, std::nullopt, arguments[0].list().size());
}

Item histogram(Assembler& assembler, Arguments arguments) {
  return overGuarded(assembler, arguments[0], countTerms, 32,
                     checkedIndex(arguments[1].integer(), limits::kSpecValues));
}

Item given(Assembler& assembler, Arguments arguments) {
  assembler.rely(arguments[0].fact());
  return arguments[1];
}

/// An uninterpreted function that stands for `fact`. In `run` it gives its first operand, or else 0.
Bits applyOpen(Assembler& assembler, const Fact& fact, int width, std::span<const Bits> operands) {
  if (fact.evidence != Evidence::Open) throw Error(fmt::format("the fact '{}' is not open", fact.name));
  std::string name = fmt::format("open.{}.{}", fact.name, width);
  for (const Bits& operand : operands) name += fmt::format(".{}", operand.width);
  std::ranges::replace(name, ' ', '_');
  auto& functions = assembler.tape().openFunctions;
  if (const auto found = std::ranges::find(functions, name, &term::Function::name);
      found != functions.end()) {
    return assembler.apply(*found, operands);
  }
  const auto define = [width](term::Pool&, std::span<const Term> terms) {
    return terms.empty() ? term::constant(width, 0) : terms[0];
  };
  functions.push_back(
      {name, width, term::Function::Meaning::Open, define, fmt::format("{}: {}", fact.name, fact.statement)});
  assembler.tape().openFacts.push_back(&fact);
  return assembler.apply(functions.back(), operands);
}

Item choose(Assembler& assembler, Arguments arguments) {
  const Arguments alternatives = arguments.subspan(1);
  const int width = static_cast<int>(std::bit_width(alternatives.size() - 1));
  const Item which{applyOpen(assembler, arguments[0].fact(), width, {})};
  Item result = alternatives[0];
  for (size_t index = 1; index < alternatives.size(); ++index) {
    result =
        merge(assembler, combineBits(assembler, Kind::Eq, which, number(index)), alternatives[index], result);
  }
  return result;
}

Item unknown(Assembler& assembler, Arguments arguments) {
  std::vector<Bits> operands;
  for (const Item& item : arguments.subspan(1)) operands.push_back(item.bits());
  return {applyOpen(assembler, arguments[0].fact(), operands[0].width, operands)};
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"bits", 1, 1, [](Assembler&, Arguments a) { return number(bitsOf(a[0])); }},
    {"bytes", 1, 1, [](Assembler&, Arguments a) { return number((bitsOf(a[0]) + 7) / 8); }},
    {"lanes", 1, 1,
     [](Assembler&, Arguments a) { return number(ir::kRegisterBytes / ir::bytes(a[0].element())); }},
    {"len", 1, 1,
     [](Assembler&, Arguments a) {
       return number(a[0].is<Vector>() ? a[0].vector().size() : a[0].list().size());
     }},
    {"is_integer", 1, 1, [](Assembler&, Arguments a) { return truth(ir::isInteger(a[0].element())); }},
    {"is_unsigned", 1, 1, [](Assembler&, Arguments a) { return truth(ir::isUnsigned(a[0].element())); }},
    {"element_of", 1, 1, [](Assembler&, Arguments a) { return Item{typeOf(a[0]).element}; }},
    {"places", 1, 1, places},
    {"position", 2, 2, position},
    {"text", 1, 1, [](Assembler&, Arguments a) { return Item{std::to_string(a[0].integer())}; }},
    {"const", 2, 2,
     [](Assembler& to, Arguments a) { return Item{toBits(to, a[0], checkedWidth(a[1].integer()))}; }},
    {"zext", 2, 2,
     [](Assembler& to, Arguments a) {
       return Item{to.zeroExtend(a[0].bits(), checkedWidth(a[1].integer()))};
     }},
    {"sext", 2, 2,
     [](Assembler& to, Arguments a) {
       return Item{to.signExtend(a[0].bits(), checkedWidth(a[1].integer()))};
     }},
    {"join", 1, 1, join},
    {"flatten", 1, 1, flatten},
    {"view", 2, 2, [](Assembler&, Arguments a) { return Item{a[0].vector().viewed(a[1].integer())}; }},
    {"slt", 2, 2, signedOperator<Kind::Slt>},
    {"sdiv", 2, 2, signedOperator<Kind::SDiv>},
    {"srem", 2, 2, signedOperator<Kind::SRem>},
    {"ashr", 2, 2, signedOperator<Kind::AShr>},
    {"when", 2, 2, when},
    {"compress", 1, 1, compress},
    {"histogram", 2, 2, histogram},
    {"given", 2, 2, given},
    {"choose", 3, Tape::kMostListed, choose},
    {"unknown", 2, Tape::kMostListed, unknown},
});

}  // namespace

Guarded toGuarded(Assembler& assembler, const Item& item) {
  if (const auto* guarded = item.get<Guarded>()) return *guarded;
  return {item.bits(), assembler.whole(assembler.constant(1, 1))};
}

std::span<const Builtin> valueBuiltins() { return kBuiltins; }

}  // namespace lanesmith::isa
