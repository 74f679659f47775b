#include "isa/language/assembler.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using Code = Step::Code;
using term::Kind;

void requireSameWidth(const Bits& a, const Bits& b) {
  if (a.width != b.width) throw Error(fmt::format("the widths differ: {} and {} bits", a.width, b.width));
}

void requireCondition(const Bits& condition) {
  if (condition.width != 1) throw Error(fmt::format("a condition has 1 bit, not {}", condition.width));
}

}  // namespace

std::vector<Slot> consecutive(Slot first, size_t count) {
  std::vector<Slot> slots(count);
  std::iota(slots.begin(), slots.end(), first);
  return slots;
}

int checkedWidth(int64_t width) {
  if (width < 1 || width > 64) throw Error(fmt::format("bits are 1 to 64 wide, not {}", width));
  return static_cast<int>(width);
}

Slot Assembler::allocate(int width, size_t count) {
  const size_t first = slots_.size();
  if (first + count > limits::kSpecValues) {
    throw Error(fmt::format("this form needs more than {} values", limits::kSpecValues));
  }
  slots_.resize(first + count);
  tape_.initial.resize(first + count, term::constant(width, 0));
  return static_cast<Slot>(first);
}

Bits Assembler::bitsOf(Slot slot) const {
  return {{slot}, 1, static_cast<uint8_t>(tape_.initial[slot].width())};
}

Slot Assembler::read(Slot slot) {
  slots_[slot].read = true;
  return slot;
}

Step Assembler::listing(Code code, std::span<const Slot> inputs) {
  const Step step{
      code, {}, 0, static_cast<uint32_t>(tape_.lists.size()), static_cast<uint32_t>(inputs.size())};
  for (const Slot input : inputs) tape_.lists.push_back(read(input));
  return step;
}

std::optional<term::Term> Assembler::known(const Bits& bits) const {
  if (bits.count > 1 || !slots_[bits.pieces[0]].constant) return std::nullopt;
  return tape_.initial[bits.pieces[0]];
}

Bits Assembler::constant(int width, uint64_t value) {
  const term::Term term = term::constant(width, value);
  const auto [entry, added] = constants_.try_emplace({width, term.value()});
  if (added) {
    entry->second = allocate(width);
    tape_.initial.back() = term;
    slots_.back() = {.constant = true, .early = true};
  }
  return bitsOf(entry->second);
}

Bits Assembler::pure(Step step, int width, std::initializer_list<Slot> inputs) {
  bool early = true;
  for (const Slot input : inputs) early &= slots_[read(input)].early;
  if (!early) {
    step.out = allocate(width);
    tape_.steps.push_back(step);
    return bitsOf(step.out);
  }
  const auto [entry, added] = early_.try_emplace(
      {static_cast<uint32_t>(step.code), static_cast<uint32_t>(step.kind), step.a, step.b, step.c});
  if (added) {
    entry->second = step.out = allocate(width);
    slots_.back().early = true;
    tape_.prologue.push_back(step);
  }
  return bitsOf(entry->second);
}

Slot Assembler::joined(std::span<const Slot> cells, int width) {
  Step step = listing(Code::Join, cells);
  step.out = allocate(width);
  tape_.steps.push_back(step);
  return step.out;
}

Slot Assembler::whole(const Bits& bits) {
  return bits.count == 1 ? bits.pieces[0] : joined(std::span(bits.pieces).first(bits.count), bits.width);
}

void Assembler::split(const Bits& bits, int cellBits, std::vector<Slot>& cells) {
  if (bits.width % cellBits != 0) {
    throw Error(fmt::format("{} bits do not fill pieces of {}", bits.width, cellBits));
  }
  const auto count = static_cast<uint32_t>(bits.width / cellBits);
  if (count == bits.count) {
    cells.insert(cells.end(), bits.pieces.begin(), bits.pieces.begin() + count);
  } else if (const auto value = known(bits)) {
    for (uint32_t cell = 0; cell < count; ++cell) {
      cells.push_back(constant(cellBits, value->value() >> (cell * cellBits)).pieces[0]);
    }
  } else {
    const Slot source = read(whole(bits));
    const Slot first = allocate(cellBits, count);
    tape_.steps.push_back({Code::Split, {}, first, source, count});
    for (uint32_t cell = 0; cell < count; ++cell) cells.push_back(first + cell);
  }
}

Bits Assembler::join(std::span<const Slot> cells) {
  if (cells.size() == 1) return bitsOf(cells[0]);
  int64_t total = 0;
  bool allBytes = true;
  for (const Slot cell : cells) {
    total += tape_.initial[cell].width();
    allBytes &= tape_.initial[cell].width() == 8;
  }
  const int width = checkedWidth(total);
  if (allBytes) {
    Bits bits{{}, static_cast<uint8_t>(cells.size()), static_cast<uint8_t>(width)};
    std::ranges::copy(cells, bits.pieces.begin());
    return bits;
  }
  return bitsOf(joined(cells, width));
}

bool Assembler::isBytewise(const Bits& a, const Bits& b) const {
  return (a.count > 1 && (b.count > 1 || known(b))) || (b.count > 1 && known(a));
}

Bits Assembler::bytewise(const Bits& a, const Bits& b,
                         const std::function<Bits(const Bits&, const Bits&)>& each) {
  std::vector<Slot> bytes;
  bytes.reserve(2 * a.pieces.size());
  split(a, 8, bytes);
  split(b, 8, bytes);
  Bits result{{}, static_cast<uint8_t>(a.width / 8), a.width};
  for (size_t byte = 0; byte < result.count; ++byte) {
    result.pieces[byte] = whole(each(bitsOf(bytes[byte]), bitsOf(bytes[result.count + byte])));
  }
  return result;
}

Bits Assembler::binary(Kind kind, const Bits& a, const Bits& b) {
  requireSameWidth(a, b);
  if (const auto x = known(a), y = known(b); x && y) {
    const term::Term folded = term::binary(kind, *x, *y);
    return constant(folded.width(), folded.value());
  }
  // Byte by byte, a merge of complementary parts folds to the parts themselves.
  if ((kind == Kind::And || kind == Kind::Or || kind == Kind::Xor) && isBytewise(a, b)) {
    return bytewise(a, b, [&](const Bits& x, const Bits& y) { return binary(kind, x, y); });
  }
  const Slot x = whole(a);
  const Slot y = whole(b);

  return pure({Code::Binary, kind, 0, x, y}, isComparison(kind) ? 1 : a.width, {x, y});
}

Bits Assembler::complement(const Bits& a) {
  if (const auto value = known(a)) return constant(a.width, ~value->value());
  const Slot x = whole(a);
  return pure({Code::Complement, {}, 0, x}, a.width, {x});
}

Bits Assembler::ite(const Bits& condition, const Bits& ifTrue, const Bits& ifFalse) {
  requireCondition(condition);
  requireSameWidth(ifTrue, ifFalse);
  if (const auto value = known(condition)) return value->is(1) ? ifTrue : ifFalse;
  if (ifTrue.count == ifFalse.count && ifTrue.pieces == ifFalse.pieces) return ifTrue;
  if (isBytewise(ifTrue, ifFalse)) {
    return bytewise(ifTrue, ifFalse, [&](const Bits& x, const Bits& y) { return ite(condition, x, y); });
  }
  const Slot x = whole(ifTrue);
  const Slot y = whole(ifFalse);
  return pure({Code::Ite, {}, 0, condition.pieces[0], x, y}, ifTrue.width, {condition.pieces[0], x, y});
}

Bits Assembler::extract(const Bits& a, int low, int width) {
  if (width == a.width) return a;
  if (const auto value = known(a)) return constant(width, value->value() >> low);
  if (a.count > 1 && low % 8 == 0 && width % 8 == 0)
    return join(std::span(a.pieces).subspan(low / 8, width / 8));
  if (a.count > 1 && low % 8 + width <= 8) return extract(bitsOf(a.pieces[low / 8]), low % 8, width);
  const Slot x = whole(a);
  return pure({Code::Extract, {}, 0, x, static_cast<uint32_t>(low), static_cast<uint32_t>(width)}, width,
              {x});
}

Bits Assembler::zeroExtend(const Bits& a, int width) {
  if (width <= a.width) return extract(a, 0, width);
  if (const auto value = known(a)) return constant(width, value->value());
  std::vector<Slot> cells(a.pieces.begin(), a.pieces.begin() + a.count);
  const bool inBytes = a.width == 8 * a.count && width % 8 == 0;
  split(constant(width - a.width, 0), inBytes ? 8 : width - a.width, cells);
  return join(cells);
}

Bits Assembler::signExtend(const Bits& a, int width) {
  if (width <= a.width) return extract(a, 0, width);
  const Slot x = whole(a);
  return pure({Code::SignExtend, {}, 0, x, static_cast<uint32_t>(width)}, width, {x});
}

Bits Assembler::apply(const term::Function& function, std::span<const Bits> operands) {
  if (operands.size() > Tape::kMostListed)
    throw Error(fmt::format("more than {} operands", Tape::kMostListed));
  std::vector<Slot> inputs;
  inputs.reserve(operands.size());
  for (const Bits& operand : operands) inputs.push_back(whole(operand));
  Step step = listing(Code::Apply, inputs);
  step.out = allocate(function.width);
  step.c = static_cast<uint32_t>(tape_.functions.size());
  tape_.functions.push_back(&function);
  tape_.steps.push_back(step);
  return bitsOf(step.out);
}

Slot Assembler::call(Native native, std::span<const Slot> inputs, int width, size_t count) {
  Step step = listing(Code::Call, inputs);
  step.out = count == 0 ? 0 : allocate(width, count);
  step.c = static_cast<uint32_t>(tape_.calls.size());
  tape_.calls.push_back({std::move(native), static_cast<uint32_t>(count)});
  tape_.steps.push_back(step);
  return step.out;
}

Bits Assembler::special(const std::string& name) {
  const auto [entry, added] = specials_.try_emplace(name);
  if (added) {
    const auto get = [name](Machine& machine, const Inputs&, std::span<term::Term> out) {
      out[0] = machine.special(name);
    };
    entry->second = call(get, {}, 64, 1);
    slots_.back().early = true;
    tape_.prologue.push_back(tape_.steps.back());
    tape_.steps.pop_back();
    traits_.readsSpecial = true;
  }
  return bitsOf(entry->second);
}

void Assembler::rely(const Fact& fact) {
  const auto index = static_cast<uint32_t>(std::ranges::find(tape_.facts, &fact) - tape_.facts.begin());
  if (index == Tape::kMostFacts) throw Error(fmt::format("a form may rest on {} facts", Tape::kMostFacts));
  if (index == tape_.facts.size()) tape_.facts.push_back(&fact);
  tape_.steps.push_back({Code::Rely, {}, 0, read(whole(reached())), index});
}

void Assembler::enter(const Bits& condition, bool wanted, bool skip) {
  requireCondition(condition);
  guards_.push_back({condition, wanted, skip ? std::optional(tape_.steps.size()) : std::nullopt});
  if (skip) tape_.steps.push_back({Code::Skip, {}, 0, condition.pieces[0], wanted ? 0U : 1U});
}

void Assembler::leave() {
  if (const auto skip = guards_.back().skip) {
    tape_.steps[*skip].c = static_cast<uint32_t>(tape_.steps.size());
    if (*skip + 1 == tape_.steps.size()) tape_.steps.pop_back();
  }
  guards_.pop_back();
}

Bits Assembler::reachedSince(size_t depth) {
  std::optional<Bits> all;
  for (const Guard& guard : std::span(guards_).subspan(depth)) {
    const Bits holds = guard.wanted ? guard.condition : complement(guard.condition);
    all = all ? binary(Kind::And, *all, holds) : holds;
  }
  return all ? *all : constant(1, 1);
}

Bits Assembler::repeat(const Bits& count, const Bits& initial,
                       const std::function<Bits(const Bits&, const Bits&)>& body) {
  const Slot trips = read(whole(ite(reached(), count, constant(count.width, 0))));
  const Slot counter = allocate(count.width);
  const Slot carried = allocate(initial.width);
  const auto carry = [&](const Bits& value) {
    tape_.steps.push_back({Code::Move, {}, carried, read(whole(value))});
  };
  carry(initial);
  const size_t start = tape_.steps.size();
  tape_.steps.push_back({Code::Repeat, {}, counter, trips});
  carry(body(bitsOf(counter), bitsOf(carried)));
  tape_.steps[start].c = static_cast<uint32_t>(tape_.steps.size());
  return bitsOf(carried);
}

}  // namespace lanesmith::isa
