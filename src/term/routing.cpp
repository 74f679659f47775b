// Operations that only move bits. A concatenation is flat, and no slice of one is ever made, so two ways of
// routing the same bits give the same term.
#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "term/state.h"

namespace lanesmith::term {
namespace {

/// A lane under a mask: a choice between data and a constant. Its bytes are choices too, so that the constant
/// bytes of a masked lane stay constants.
const Node* maskedLane(Term term) {
  const Node* node = wholeNode(term, Kind::Ite);
  if (node == nullptr || node->bounds != nullptr || node->width % 8 != 0) return nullptr;
  return node->operands[1].isConstant() || node->operands[2].isConstant() ? node : nullptr;
}

/// `high` and `low` as one piece, or no term.
Term fuse(Term high, Term low) {
  const int width = high.width() + low.width();
  if (high.isConstant() != low.isConstant()) return {};
  if (low.isConstant()) return constant(width, high.value() << low.width() | low.value());
  if (&high.node() == &low.node() && high.low() == low.low() + low.width()) {
    return Term::sliceOf(&low.node(), low.low(), width);
  }
  const Node* a = maskedLane(high);
  const Node* b = maskedLane(low);
  if (a == nullptr || b == nullptr || a->operands[0] != b->operands[0]) return {};
  if (a->operands[1].isConstant() != b->operands[1].isConstant()) return {};
  return ite(a->operands[0], concat(a->operands[1], b->operands[1]), concat(a->operands[2], b->operands[2]));
}

/// Collects pieces from the lowest up.
class Joiner {
 public:
  void add(Term piece) {
    width_ += piece.width();
    assert(!piece.isNone() && width_ <= 64);
    if (const Node* parts = wholeNode(piece, Kind::Concat)) {
      std::for_each(parts->operands.rbegin(), parts->operands.rend(), [&](Term part) { push(part); });
    } else {
      push(piece);
    }
  }

  [[nodiscard]] Term result() const {
    const std::span<const Term> pieces(pieces_.begin() + first_, pieces_.end());
    if (pieces.size() == 1) return pieces[0];
    if (pieces.size() == 2 && pieces[0].is(0) && isBounded(pieces[1])) {
      if (const Term extended = boundedExtension(pieces[1], width_, false); !extended.isNone())
        return extended;
    }
    return rawNode(Kind::Concat, width_, pieces);
  }

 private:
  void push(Term piece) {
    const Term fused = first_ < pieces_.size() ? fuse(piece, pieces_[first_]) : Term{};
    if (fused.isNone()) --first_;
    pieces_[first_] = fused.isNone() ? piece : fused;
  }

  std::array<Term, 64> pieces_;
  size_t first_ = 64;
  int width_ = 0;
};

Term extractPieces(const Node& parts, int low, int width) {
  Joiner joiner;
  int at = 0;
  for (auto part = parts.operands.rbegin(); at < low + width; at += part->width(), ++part) {
    const int from = std::max(low, at);
    const int to = std::min(low + width, at + part->width());
    if (to - from == width) return extract(*part, from - at, width);
    if (from < to) joiner.add(extract(*part, from - at, to - from));
  }
  return joiner.result();
}

/// Bit i is set if a new piece of `term` starts at bit i. A constant's pieces are its runs, if it has few.
uint64_t seams(Term term) {
  if (term.isConstant()) {
    const uint64_t changes = (term.value() ^ term.value() << 1) & lowBits(term.width()) & ~uint64_t{1};
    return std::popcount(changes) <= 4 ? changes : 0;
  }
  const Node* parts = wholeNode(term, Kind::Concat);
  if (parts == nullptr) return 0;
  uint64_t result = 0;
  int at = term.width();
  for (const Term part : parts->operands) result |= uint64_t{1} << (at -= part.width());
  return result & ~uint64_t{1};
}

Term piecewise(Kind kind, Term a, Term b) {
  uint64_t cuts = seams(a) | seams(b);
  if (cuts == 0) return {};
  Joiner joiner;
  for (int at = 0; at < a.width(); cuts &= cuts - 1) {
    const int end = cuts == 0 ? a.width() : std::countr_zero(cuts);
    joiner.add(binary(kind, extract(a, at, end - at), extract(b, at, end - at)));
    at = end;
  }
  return joiner.result();
}

Term shiftedBy(Kind kind, Term a, uint64_t amount) {
  const int width = a.width();
  if (amount >= static_cast<uint64_t>(width)) {
    return kind == Kind::AShr ? sext(extract(a, width - 1, 1), width) : constant(width, 0);
  }
  const int count = static_cast<int>(amount);
  if (kind == Kind::Shl) return concat(extract(a, 0, width - count), constant(count, 0));
  const Term kept = extract(a, count, width - count);
  return kind == Kind::LShr ? zext(kept, width) : sext(kept, width);
}

}  // namespace

Term routedBinary(Kind kind, Term a, Term b) {
  if (kind == Kind::And || kind == Kind::Or || kind == Kind::Xor) return piecewise(kind, a, b);
  if (!b.isConstant()) return {};
  if (kind == Kind::Shl || kind == Kind::LShr || kind == Kind::AShr) return shiftedBy(kind, a, b.value());
  if (kind == Kind::Mul && std::has_single_bit(b.value())) {
    return shiftedBy(Kind::Shl, a, std::countr_zero(b.value()));
  }
  return {};
}

Term extract(Term a, int low, int width) {
  assert(low >= 0 && width > 0 && low + width <= a.width());
  if (a.isConstant()) return constant(width, a.value() >> low);
  if (width == a.width()) return a;
  const Node& node = a.node();
  low += a.low();
  if (node.kind == Kind::Concat) return extractPieces(node, low, width);
  if (node.kind == Kind::SignExtend && low + width <= node.operands[0].width()) {
    return extract(node.operands[0], low, width);
  }
  if (low % 8 == 0 && width % 8 == 0 && maskedLane(a) != nullptr) {
    return ite(node.operands[0], extract(node.operands[1], low, width),
               extract(node.operands[2], low, width));
  }
  // A condition that was widened to an integer.
  if (width == 1 && node.kind == Kind::Ite && node.operands[1].isConstant() && node.operands[2].isConstant())
    return ite(node.operands[0], extract(node.operands[1], low, 1), extract(node.operands[2], low, 1));
  return Term::sliceOf(&node, low, width);
}

Term concat(Term high, Term low) { return join(std::array{low, high}); }

Term zext(Term a, int width) {
  if (a.isConstant()) return constant(width, a.value());
  return width <= a.width() ? extract(a, 0, width) : concat(constant(width - a.width(), 0), a);
}

Term sext(Term a, int width) {
  if (a.isConstant()) return constant(width, a.signedValue());
  if (width <= a.width()) return extract(a, 0, width);
  if (extract(a, a.width() - 1, 1).is(0)) return zext(a, width);
  if (const Node* inner = wholeNode(a, Kind::SignExtend)) return sext(inner->operands[0], width);
  const Term extended = isBounded(a) ? boundedExtension(a, width, true) : Term{};
  return extended.isNone() ? rawNode(Kind::SignExtend, width, {a}) : extended;
}

Term join(std::span<const Term> pieces) {
  // Most joins undo a split, or are of constants.
  Term result = pieces[0];
  size_t next = 1;
  for (; next < pieces.size(); ++next) {
    const Term fused = fuse(pieces[next], result);
    if (fused.isNone()) break;
    result = fused;
  }
  if (next == pieces.size()) return result;
  Joiner joiner;
  joiner.add(result);
  for (const Term piece : pieces.subspan(next)) joiner.add(piece);
  return joiner.result();
}

void split(Term a, std::span<Term> pieces) {
  const int width = a.width() / static_cast<int>(pieces.size());
  int at = 0;
  for (Term& piece : pieces) {
    piece = extract(a, at, width);
    at += width;
  }
}

}  // namespace lanesmith::term
