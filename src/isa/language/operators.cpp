#include "isa/language/operators.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using term::Kind;
using term::Term;

void checkLength(uint64_t length) {
  if (length > limits::kSpecValues) throw Error(fmt::format("this is longer than {}", limits::kSpecValues));
}

Item range(int64_t begin, int64_t end) {
  std::vector<Item> items;
  if (end > begin) {
    checkLength(static_cast<uint64_t>(end) - static_cast<uint64_t>(begin));
    items.reserve(end - begin);
  }
  for (int64_t value = begin; value < end; ++value) items.push_back({value});
  return listOf(std::move(items));
}

Item combineIntegers(Operator op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const auto wrapped = [](uint64_t value) { return Item{static_cast<int64_t>(value)}; };
  if ((op == Operator::Divide || op == Operator::Remainder) && b <= 0) {
    throw Error(fmt::format("cannot divide by {}", b));
  }
  switch (op) {
    case Operator::LogicalOr: return truth(a != 0 || b != 0);
    case Operator::LogicalAnd: return truth(a != 0 && b != 0);
    case Operator::Equal: return truth(a == b);
    case Operator::NotEqual: return truth(a != b);
    case Operator::Less: return truth(a < b);
    case Operator::LessOrEqual: return truth(a <= b);
    case Operator::Greater: return truth(a > b);
    case Operator::GreaterOrEqual: return truth(a >= b);
    case Operator::Range: return range(a, b);
    case Operator::Or: return {a | b};
    case Operator::Xor: return {a ^ b};
    case Operator::And: return {a & b};
    case Operator::ShiftLeft: return wrapped(y < 64 ? x << y : 0);
    case Operator::ShiftRight: return wrapped(y < 64 ? x >> y : 0);
    case Operator::Add: return wrapped(x + y);
    case Operator::Subtract: return wrapped(x - y);
    case Operator::Multiply: return wrapped(x * y);
    case Operator::Divide: return {a / b};
    case Operator::Remainder: return {a % b};
    case Operator::In: break;
  }
  Item{b}.expected("a list");
}

Bits operateOnBits(Assembler& assembler, Operator op, const Item& a, const Item& b) {
  const auto apply = [&](Kind kind) { return combineBits(assembler, kind, a, b); };
  const auto condition = [&](const Item& item) { return toBits(assembler, item, 1); };
  switch (op) {
    case Operator::LogicalOr: return assembler.binary(Kind::Or, condition(a), condition(b));
    case Operator::LogicalAnd: return assembler.binary(Kind::And, condition(a), condition(b));
    case Operator::Equal: return apply(Kind::Eq);
    case Operator::NotEqual: return assembler.complement(apply(Kind::Eq));
    case Operator::Less: return apply(Kind::Ult);
    case Operator::GreaterOrEqual: return assembler.complement(apply(Kind::Ult));
    case Operator::Greater: return operateOnBits(assembler, Operator::Less, b, a);
    case Operator::LessOrEqual: return operateOnBits(assembler, Operator::GreaterOrEqual, b, a);
    case Operator::Or: return apply(Kind::Or);
    case Operator::Xor: return apply(Kind::Xor);
    case Operator::And: return apply(Kind::And);
    case Operator::ShiftLeft: return apply(Kind::Shl);
    case Operator::ShiftRight: return apply(Kind::LShr);
    case Operator::Add: return apply(Kind::Add);
    case Operator::Subtract: return apply(Kind::Sub);
    case Operator::Multiply: return apply(Kind::Mul);
    case Operator::Divide: return apply(Kind::UDiv);
    case Operator::Remainder: return apply(Kind::URem);
    case Operator::In:
    case Operator::Range: break;
  }
  throw Error("a range needs known integers");
}

Item append(Assembler& assembler, const Item& a, const Item& b) {
  if (a.is<std::string>()) {
    checkLength(a.text().size() + b.text().size());
    return {a.text() + b.text()};
  }
  if (a.is<Vector>() && b.is<Vector>() && a.vector().cellBits == b.vector().cellBits) {
    std::vector<Slot> cells = *a.vector().cells;
    cells.insert(cells.end(), b.vector().cells->begin(), b.vector().cells->end());
    checkLength(cells.size());
    return vectorOf(std::move(cells), a.vector().cellBits, a.vector().laneBits);
  }
  std::vector<Item> items = elementsOf(assembler, a);
  std::ranges::move(elementsOf(assembler, b), std::back_inserter(items));
  checkLength(items.size());
  return listOf(std::move(items));
}

/// Cell `cell` of the entry that `index` picks from those at `first` on, of which there are 2^`level`.
Term pick(const Inputs& table, size_t stride, size_t cell, Term index, size_t first, int level) {
  const size_t at = 1 + first * stride + cell;
  if (at >= table.size()) return term::constant(table[1].width(), 0);
  if (level == 0) return table[at];
  const Term upper = term::extract(index, level - 1, 1);
  const auto half = [&](size_t which) {
    return pick(table, stride, cell, index, first + (which << (level - 1)), level - 1);
  };
  return upper.isConstant() ? half(upper.value()) : term::ite(upper, half(1), half(0));
}

Item select(Assembler& assembler, const Item& of, const Bits& index) {
  std::vector<Slot> inputs{assembler.whole(index)};
  size_t stride = 1;
  if (const auto* vector = of.get<Vector>(); vector != nullptr && vector->laneBits >= vector->cellBits) {
    const auto cells = vector->setCells(0, vector->cells->size());
    inputs.insert(inputs.end(), cells.begin(), cells.end());
    stride = vector->laneBits / vector->cellBits;
  } else {
    const std::vector<Item> items = elementsOf(assembler, of);
    for (const Item& item : items)
      inputs.push_back(assembler.whole(toBits(assembler, item, items[0].bits().width)));
  }
  if (inputs.size() == 1) throw Error("there is nothing to select from");
  const int levels =
      std::min<int>(index.width, static_cast<int>(std::bit_width((inputs.size() - 1) / stride - 1)));
  const auto native = [levels](Machine&, const Inputs& in, std::span<Term> out) {
    const Term inRange =
        eq(term::lshr(in[0], term::constant(in[0].width(), levels)), term::constant(in[0].width(), 0));
    for (size_t cell = 0; cell < out.size(); ++cell) {
      out[cell] =
          term::ite(inRange, pick(in, out.size(), cell, in[0], 0, levels), term::constant(in[1].width(), 0));
    }
  };
  const Slot first = assembler.call(native, inputs, assembler.bitsOf(inputs[1]).width, stride);
  return {assembler.join(consecutive(first, stride))};
}

}  // namespace

Bits combineBits(Assembler& assembler, Kind kind, const Item& a, const Item& b) {
  const int width = (a.is<Bits>() ? a : b).bits().width;
  const Bits x = toBits(assembler, a, width);
  return assembler.binary(kind, x, toBits(assembler, b, width));
}

Item combine(Assembler& assembler, Operator op, const Item& a, const Item& b) {
  if (a.is<int64_t>() && b.is<int64_t>()) return combineIntegers(op, a.integer(), b.integer());
  if (op == Operator::In) {
    if (!a.isKnown()) a.expected("a known value");
    return truth(contains(b.list(), a));
  }
  const bool compares = op == Operator::Equal || op == Operator::NotEqual;
  if (compares && (a.is<None>() || b.is<None>() || (a.isKnown() && b.isKnown()))) {
    return truth(same(a, b) == (op == Operator::Equal));
  }
  if (const auto* at = a.get<Pointer>(); at != nullptr && (op == Operator::Add || op == Operator::Subtract)) {
    const Bits moved = operateOnBits(assembler, op, {assembler.bitsOf(at->offset)}, b);
    return {Pointer{assembler.whole(moved), at->buffer}};
  }
  if (op == Operator::Add && (a.is<std::string>() || a.is<List>() || a.is<Vector>()))
    return append(assembler, a, b);
  return {operateOnBits(assembler, op, a, b)};
}

Item merge(Assembler& assembler, const Bits& condition, const Item& a, const Item& b) {
  const auto mergeSlots = [&](Slot x, Slot y) {
    return assembler.whole(assembler.ite(condition, assembler.bitsOf(x), assembler.bitsOf(y)));
  };
  if (a.is<Pointer>()) {
    return {Pointer{mergeSlots(a.pointer().offset, b.pointer().offset),
                    mergeSlots(a.pointer().buffer, b.pointer().buffer)}};
  }
  if (a.is<Vector>() || b.is<Vector>()) {
    const Vector& shape = (a.is<Vector>() ? a : b).vector();
    const Vector x = reshape(assembler, a, shape);
    const Vector y = reshape(assembler, b, shape);
    std::vector<Slot> cells(shape.cells->size());
    std::ranges::transform(x.setCells(0, cells.size()), y.setCells(0, cells.size()), cells.begin(),
                           mergeSlots);
    return vectorOf(std::move(cells), shape.cellBits, shape.laneBits);
  }
  if (a.is<List>()) {
    std::vector<Item> items = a.list();
    if (b.list().size() != items.size()) b.expected(a.describe());
    for (size_t index = 0; index < items.size(); ++index)
      items[index] = merge(assembler, condition, items[index], b.list()[index]);
    return listOf(std::move(items));
  }
  const int width = (a.is<Bits>() ? a : b).bits().width;
  const Bits x = toBits(assembler, a, width);
  return {assembler.ite(condition, x, toBits(assembler, b, width))};
}

size_t checkedIndex(int64_t index, size_t size) {
  if (static_cast<uint64_t>(index) >= size)
    throw Error(fmt::format("index {} is outside 0..{}", index, size));
  return static_cast<size_t>(index);
}

Item subscript(Assembler& assembler, const Item& of, const Item& index) {
  if (index.is<Bits>()) return select(assembler, of, index.bits());
  const int64_t at = index.integer();
  if (const auto* vector = of.get<Vector>())
    return {vector->lane(assembler, checkedIndex(at, vector->size()))};
  if (const auto* bits = of.get<Bits>())
    return {assembler.extract(*bits, static_cast<int>(checkedIndex(at, bits->width)), 1)};
  return of.list()[checkedIndex(at, of.list().size())];
}

Item slice(Assembler& assembler, const Item& of, int64_t begin, int64_t end) {
  const auto* bits = of.get<Bits>();
  const auto* vector = of.get<Vector>();
  const size_t size = bits != nullptr ? bits->width : vector != nullptr ? vector->size() : of.list().size();
  if (begin < 0 || end < begin || static_cast<size_t>(end) > size) {
    throw Error(fmt::format("the slice {}..{} is outside 0..{}", begin, end, size));
  }
  if (bits != nullptr) return {assembler.extract(*bits, static_cast<int>(begin), checkedWidth(end - begin))};
  if (vector == nullptr) return listOf({of.list().begin() + begin, of.list().begin() + end});
  if (vector->laneBits < vector->cellBits)
    return slice(assembler, listOf(elementsOf(assembler, of)), begin, end);
  const int64_t stride = vector->laneBits / vector->cellBits;
  return vectorOf({vector->cells->begin() + begin * stride, vector->cells->begin() + end * stride},
                  vector->cellBits, vector->laneBits);
}

Vector reshape(Assembler& assembler, const Item& value, const Vector& shape) {
  Vector result{nullptr, shape.cellBits, shape.laneBits};
  if (const auto* vector = value.get<Vector>(); vector != nullptr && vector->cellBits == shape.cellBits) {
    result.cells = vector->cells;
  } else {
    std::vector<Item> lanes = value.is<List>() || value.is<Vector>() ? elementsOf(assembler, value)
                                                                     : std::vector(shape.size(), value);
    std::vector<Slot> cells;
    cells.reserve(shape.cells->size());
    std::vector<Slot> partial;  // Pieces too narrow to be a cell.
    int partialBits = 0;
    for (const Item& lane : lanes) {
      const Bits bits = lane.is<Bits>() ? lane.bits() : toBits(assembler, lane, shape.laneBits);
      if (partial.empty() && bits.width >= shape.cellBits) {
        assembler.split(bits, shape.cellBits, cells);
        continue;
      }
      partial.push_back(assembler.whole(bits));
      if ((partialBits += bits.width) >= shape.cellBits) {
        assembler.split(assembler.join(partial), shape.cellBits, cells);
        partial.clear();
        partialBits = 0;
      }
    }
    if (!partial.empty()) throw Error("these values do not fill whole bytes");
    result.cells = std::make_shared<std::vector<Slot>>(std::move(cells));
  }
  if (result.bits() != shape.bits())
    throw Error(fmt::format("expected {} bits, found {}", shape.bits(), result.bits()));
  return result;
}

}  // namespace lanesmith::isa
