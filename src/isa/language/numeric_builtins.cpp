// The built-in functions that name the circuits of src/numeric.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/language/builtins.h"
#include "numeric/any_order.h"
#include "numeric/operations.h"
#include "numeric/values.h"

namespace lanesmith::isa {
namespace {

// In the order of `numeric::Overflow`.
constexpr auto kOverflows = std::to_array<std::string_view>({"NOSAT", "SAT", "SAT_KEEP_NAN", "OPEN"});

template <typename Enum>
Enum named(std::span<const std::string_view> names, const Item& item) {
  const auto found = std::ranges::find(names, item.text());
  if (found == names.end()) item.expected(fmt::format("one of {}", fmt::join(names, ", ")));
  return static_cast<Enum>(found - names.begin());
}

numeric::Rounding roundingOf(const Item& item) {
  if (item.is<None>()) return numeric::Rounding::NearestEven;
  const auto rounding = numeric::parseRounding(item.text());
  if (!rounding) item.expected("one of R, A, F, C, Z, O, H");
  return *rounding;
}

Item applyTo(Assembler& assembler, const term::Function& function, ir::Element element, Arguments items) {
  std::vector<Bits> operands;
  operands.reserve(items.size());
  for (const Item& item : items) operands.push_back(toBits(assembler, item, numeric::numberBits(element)));
  return {assembler.apply(function, operands)};
}

Item convert(Assembler& assembler, Arguments arguments) {
  const ir::Element from = arguments[0].element();
  const term::Function& function = numeric::conversion(from, arguments[1].element(), roundingOf(arguments[3]),
                                                       named<numeric::Overflow>(kOverflows, arguments[4]));
  return applyTo(assembler, function, from, arguments.subspan(2, 1));
}

Item roundIntegral(Assembler& assembler, Arguments arguments) {
  const ir::Element element = arguments[0].element();
  if (ir::isInteger(element)) arguments[0].expected("a float type");
  return applyTo(assembler, numeric::roundToIntegral(element, roundingOf(arguments[2])), element,
                 arguments.subspan(1, 1));
}

Item arithmetic(Assembler& assembler, Arguments arguments) {
  const auto operation = named<numeric::Operation>(numeric::kOperationNames, arguments[0]);
  const ir::Element element = arguments[1].element();
  const auto& operands = arguments[2].list();
  if (std::ssize(operands) != numeric::arity(operation)) {
    arguments[2].expected(fmt::format("a list of {}", numeric::arity(operation)));
  }
  const auto overflow = arguments.size() > 3 ? named<numeric::Overflow>(kOverflows, arguments[3])
                                             : numeric::Overflow::NoSaturate;
  return applyTo(assembler, numeric::arithmetic(operation, element, overflow), element, operands);
}

Item isNan(Assembler& assembler, Arguments arguments) {
  const ir::Element element = arguments[0].element();
  if (ir::isInteger(element)) return truth(false);
  const auto native = [element](Machine&, const Inputs& in, std::span<term::Term> out) {
    out[0] = numeric::isNan(element, in[0]);
  };
  const Slot value = assembler.whole(toBits(assembler, arguments[1], ir::bits(element)));
  return {assembler.bitsOf(assembler.call(native, std::array{value}, 1, 1))};
}

Item anyOrder(Assembler& assembler, Arguments arguments) {
  const ir::Element element = arguments[0].element();
  if (element != ir::Element::F16 && element != ir::Element::BF16 && element != ir::Element::F32)
    arguments[0].expected("f16, bf16 or f32");
  std::vector<Slot> slots{assembler.whole(toBits(assembler, arguments[1], ir::bits(element)))};
  for (const Item& item : arguments[2].list())
    slots.push_back(assembler.whole(toBits(assembler, item, ir::bits(element))));
  const auto native = [element](Machine& machine, const Inputs& in, std::span<term::Term> out) {
    const bool open = machine.special(numeric::kAnyOrder).is(1);
    out[0] = open ? numeric::anyOrderSum(machine.pool(), element, in[0], in.from(1)) : in[0];
  };
  return {assembler.bitsOf(assembler.call(native, slots, ir::bits(element), 1))};
}

template <uint64_t (*extreme)(ir::Element)>
Item limit(Assembler& assembler, Arguments arguments) {
  const ir::Element element = arguments[0].element();
  return {assembler.constant(numeric::numberBits(element), extreme(element))};
}

Item number(Assembler& assembler, Arguments arguments) {
  const ir::Element element = arguments[0].element();
  const auto value = static_cast<double>(arguments[1].integer());
  return {assembler.constant(numeric::numberBits(element), numeric::fromDouble(element, value))};
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"convert", 5, 5, convert},
    {"round_integral", 3, 3, roundIntegral},
    {"arithmetic", 3, 4, arithmetic},
    {"any_order", 3, 3, anyOrder},
    {"is_nan", 2, 2, isNan},
    {"lowest", 1, 1, limit<numeric::lowest>},
    {"highest", 1, 1, limit<numeric::highest>},
    {"number", 2, 2, number},
});

}  // namespace

std::span<const Builtin> numericBuiltins() { return kBuiltins; }

}  // namespace lanesmith::isa
