#include "search/lift/cells.h"

#include <algorithm>

#include "analysis/evaluate.h"
#include "search/intern.h"
#include "search/lanes.h"

namespace lanesmith::lift {
namespace {

using term::Term;

constexpr int32_t kComputedSpace = analysis::kJunkSpace - 1;
/// The widest element that a conversion extends to or truncates from.
constexpr size_t kWidestResize = 4;

bool isVariable(Term piece) { return !piece.isConstant() && piece.node().kind == term::Kind::Variable; }

}  // namespace

int Cells::add(const Origin& origin) { return search::intern(origins_, origin); }

int Cells::add(const Operation& operation) { return search::intern(operations_, operation); }

CellId Cells::add(Cell cell) {
  const auto [entry, added] = ids_.try_emplace(std::move(cell), static_cast<CellId>(cells_.size()));
  if (added) cells_.push_back(&entry->first);
  return entry->second;
}

Term Cells::junk(int width) { return pool_.variable(width, {analysis::kJunkSpace, width}); }

Term Cells::variable(CellId id) { return pool_.variable((*this)[id].bits, {kComputedSpace, id}); }

void Cells::alias(std::span<const Term> pieces, CellId id) { aliases_.try_emplace(term::join(pieces), id); }

bool Cells::isPlain(Term piece) {
  return piece.isConstant() ||
         (isVariable(piece) && piece.low() % 8 == 0 && (piece.width() == 8 || piece.node().width == 1));
}

bool Cells::isJunk(Term piece) {
  return isVariable(piece) && piece.node().symbol.space == analysis::kJunkSpace;
}

std::optional<int> Cells::computedBytes(Term byte) const {
  if (!isVariable(byte) || byte.node().symbol.space != kComputedSpace || byte.low() != 0) return std::nullopt;
  return byte.node().width / 8;
}

CellId Cells::resize(CellId id, int bytes) {
  const int from = (*this)[id].bits / 8;
  if (from == bytes) return id;
  Operation convert{"pto.vcvt", {}, {search::unsignedOf(from)}, search::unsignedOf(bytes)};
  if (bytes < from) convert.attributes.push_back({"sat", std::string("NOSAT")});
  return add({Cell::Kind::Computed, bytes * 8, add(convert), 0, {id}});
}

std::optional<CellId> Cells::readWhole(std::span<const Term> pieces) {
  const int count = static_cast<int>(pieces.size());
  const int bits = pieces.front().width() * count;
  if (std::ranges::all_of(pieces, &Term::isConstant)) {
    return add({Cell::Kind::Constant, bits, 0, static_cast<int64_t>(term::join(pieces).value())});
  }
  if (!std::ranges::all_of(pieces, isVariable) || isJunk(pieces.front())) return std::nullopt;
  const term::Symbol first = pieces.front().node().symbol;
  const bool computed = first.space == kComputedSpace;
  const auto id = static_cast<CellId>(first.index);
  // The second number of a pair is its high half.
  const bool isSecond =
      computed && pieces.front().low() == bits && operation((*this)[id].source).result == ir::Element::BF16x2;
  for (int i = 0; i < count; ++i) {
    const Term piece = pieces[static_cast<size_t>(i)];
    const term::Symbol expected{first.space, computed ? first.index : first.index + i};
    if (piece.node().symbol != expected || piece.low() != (computed ? 8 * i : 0) + (isSecond ? bits : 0))
      return std::nullopt;
  }
  if (!computed) return add({Cell::Kind::Input, bits, first.space, first.index});
  if (isSecond) {
    const Operation shift{
        "pto.vshrs", {}, {ir::Element::U32, ScalarOperand{ir::Element::I16, {}, bits}}, ir::Element::U32};
    return resize(add({Cell::Kind::Computed, (*this)[id].bits, add(shift), 0, {id}}), count);
  }
  if ((*this)[id].bits == bits) return id;
  return (*this)[id].bits <= 8 * int{kWidestResize} ? std::optional(resize(id, count)) : std::nullopt;
}

std::optional<CellId> Cells::read(std::span<const Term> pieces) {
  for (size_t size = pieces.size(); size > 0; size /= 2) {
    if (const std::optional<CellId> low = readWhole(pieces.first(size))) {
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
