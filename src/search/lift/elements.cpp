#include "search/lift/elements.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "analysis/evaluate.h"
#include "search/intern.h"
#include "search/lanes.h"

namespace lanesmith::lift {
namespace {

using term::Term;

/// The widest element that a conversion extends to or truncates from.
constexpr size_t kWidestResize = 4;

bool isVariable(Term piece) { return !piece.isConstant() && piece.node().kind == term::Kind::Variable; }

term::Symbol firstByteOf(Term input) { return term::extract(input, 0, 8).node().symbol; }

}  // namespace

int Elements::add(const Origin& origin) { return search::intern(origins_, origin); }

int Elements::add(const Operation& operation) {
  const int id = search::intern(operations_, operation);
  if (id == std::ssize(functions_)) {
    functions_.push_back(
        {fmt::format("lane.{}", id), ir::bits(operation.result), term::Function::Meaning::Open});
    operationOf_.emplace(&functions_.back(), id);
  }
  return id;
}

bool Elements::isComputed(Term piece) const {
  return !piece.isConstant() && piece.node().kind == term::Kind::Apply &&
         operationOf_.contains(piece.node().function);
}

Elements::Source Elements::sourceOf(Term element) const {
  if (element.isConstant()) return {Source::Kind::Constant, static_cast<int64_t>(element.value())};
  if (isComputed(element)) return {Source::Kind::Computed, operationOf_.at(element.node().function)};
  return {Source::Kind::Input, firstByteOf(element).space};
}

int64_t Elements::offsetOf(Term input) { return firstByteOf(input).index; }

Term Elements::input(int64_t origin, int64_t offset, int size) {
  read_.emplace(origin, offset, size);
  std::vector<Term> bytes;
  for (int i = 0; i < size; ++i) bytes.push_back(inputByte(origin, offset + i));
  return term::join(bytes);
}

Term Elements::computed(int operation, std::span<const Term> operands) {
  return pool_.apply(functions_[static_cast<size_t>(operation)], operands);
}

Term Elements::junk(int width) { return pool_.variable(width, {analysis::kJunkSpace, width}); }

void Elements::alias(std::span<const Term> pieces, Term element) {
  aliases_.try_emplace(term::join(pieces), element);
}

bool Elements::isPlain(Term piece) const {
  return piece.isConstant() || ((isVariable(piece) || isComputed(piece)) && piece.low() % 8 == 0 &&
                                (piece.width() == 8 || piece.node().width == 1));
}

bool Elements::isJunk(Term piece) {
  return isVariable(piece) && piece.node().symbol.space == analysis::kJunkSpace;
}

std::optional<int> Elements::computedBytes(Term byte) const {
  return isComputed(byte) && byte.low() == 0 ? std::optional(byte.node().width / 8) : std::nullopt;
}

Term Elements::resize(Term element, int bytes) {
  const int from = element.width() / 8;
  if (from == bytes) return element;
  Operation convert{"pto.vcvt", {}, {search::unsignedOf(from)}, search::unsignedOf(bytes)};
  if (bytes < from) convert.attributes.push_back({"sat", std::string("NOSAT")});
  return computed(add(convert), std::array{element});
}

std::optional<Term> Elements::readWhole(std::span<const Term> pieces) {
  if (std::ranges::all_of(pieces, &Term::isConstant)) return term::join(pieces);
  const Term first = pieces.front();
  const int count = static_cast<int>(pieces.size());
  if (isVariable(first) && !isJunk(first)) {
    const auto [origin, offset] = first.node().symbol;
    for (int i = 0; i < count; ++i) {
      if (pieces[static_cast<size_t>(i)] != inputByte(origin, offset + i)) return std::nullopt;
    }
    return input(origin, offset, count);
  }
  if (!isComputed(first)) return std::nullopt;
  const Term element = term::whole(first.node());
  const int bits = first.width() * count;
  // The second number of a pair is its high half.
  const bool isSecond = first.low() == bits && operation(sourceOf(element).id).result == ir::Element::BF16x2;
  for (int low = isSecond ? bits : 0; const Term piece : pieces) {
    if (piece != Term::sliceOf(&element.node(), std::exchange(low, low + 8), first.width()))
      return std::nullopt;
  }
  if (isSecond) {
    const Operation shift{
        "pto.vshrs", {}, {ir::Element::U32, ScalarOperand{ir::Element::I16, {}, bits}}, ir::Element::U32};
    return resize(computed(add(shift), std::array{element}), count);
  }
  if (element.width() == bits) return element;
  return element.width() <= 8 * int{kWidestResize} ? std::optional(resize(element, count)) : std::nullopt;
}

std::optional<Term> Elements::read(std::span<const Term> pieces) {
  for (size_t size = pieces.size(); size > 0; size /= 2) {
    if (const std::optional<Term> low = readWhole(pieces.first(size))) {
      return size == pieces.size() ? *low : resize(*low, static_cast<int>(pieces.size()));
    }
    const auto isZero = [](Term piece) { return piece.is(0); };
    if (pieces.size() > kWidestResize ||
        !std::ranges::all_of(pieces.subspan(size / 2, size - size / 2), isZero))
      break;
  }
  const auto found = aliases_.find(term::join(pieces));
  return found == aliases_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace lanesmith::lift
