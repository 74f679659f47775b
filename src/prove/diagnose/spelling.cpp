#include "prove/diagnose/spelling.h"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exec/naming.h"
#include "numeric/any_order.h"
#include "numeric/values.h"
#include "prove/lane/nans.h"
#include "term/rewrite.h"

namespace lanesmith::prove {

using exec::Position;
using term::Kind;
using term::Term;

std::string Speller::input(exec::InputByte first, int bits) const {
  const ir::Function& function = trial_.question().function();
  const int width = bytes(trial_.elementAt(Position::fixed(first.argument, first.offset)));
  const int64_t byte = first.offset % width;
  const std::string name = exec::nameOf(function, first.argument, first.offset - byte);
  if (byte == 0 && bits == width * 8) return name;
  if (byte * 8 + bits <= int64_t{width} * 8)
    return fmt::format("{}<{}:{}>", name, byte * 8 + bits - 1, byte * 8);
  return fmt::format("{}..{}", name, exec::nameOf(function, first.argument, first.offset + (bits - 1) / 8));
}

std::string Speller::node(const term::Node& node, int depth) const {
  if (node.kind == Kind::Variable) return "an undefined value";
  if (node.kind == Kind::Apply && filtersNans(*node.function)) return (*this)(node.operands[0], depth);
  if (node.kind == Kind::Apply && numeric::anyOrderSumOf(*node.function))
    return (*this)(node.operands[0], depth);
  if (depth == 0) return "...";
  std::vector<std::string> operands;
  for (const Term operand : node.operands) operands.push_back((*this)(operand, depth - 1));
  if (node.kind == Kind::Concat && node.operands.size() == 2 && node.operands[0].is(0))
    return fmt::format("zext({})", operands[1]);
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"concat", "sext", "select", "not",  "and", "or",   "xor",  "add", "sub", "mul",
       "udiv",   "urem", "sdiv",   "srem", "shl", "lshr", "ashr", "eq",  "ult", "slt"});
  std::string_view name = node.kind == Kind::Apply
                              ? node.function->name
                              : kNames.at(static_cast<size_t>(node.kind) - static_cast<size_t>(Kind::Concat));
  if (!fullNames_) name = name.substr(0, name.find('.'));
  return fmt::format("{}({})", name, fmt::join(operands, ", "));
}

std::string Speller::operator()(Term term, int depth) const {
  if (term.isConstant()) return term.is(0) ? "0" : fmt::format("{:#x}", term.value());
  if (const auto first = exec::asInput(term)) return input(*first, term.width());
  if (const auto first = exec::asInput(Term::sliceOf(&term.node(), term.low() / 8 * 8, 8));
      first && term.node().kind == Kind::Variable) {
    return fmt::format("bits of {}",
                       exec::nameOf(trial_.question().function(), first->argument, first->offset));
  }
  const std::string all = node(term.node(), depth);
  if (term.width() == term.node().width || term.node().kind == Kind::Variable) return all;
  return fmt::format("{}<{}:{}>", all, term.low() + term.width() - 1, term.low());
}

std::string Speller::lanes(const ir::Type& type, const isa::Value& value) const {
  const size_t width = bytes(type.element);
  std::string text;
  for (size_t first = 0; first < 2 * width && first + width <= value.terms.size(); first += width) {
    text += (*this)(join(std::span(value.terms).subspan(first, width)), 2) + ", ";
  }
  return text + "...";
}

std::vector<Position> Speller::inputsOf(std::span<const Term> terms, size_t most) const {
  std::set<Position> found;
  const auto note = [&](Term term) {
    if (term.isConstant() || term.node().kind != Kind::Variable) return;
    for (int bit = term.low() / 8 * 8; bit < term.low() + term.width(); bit += 8) {
      const auto byte = exec::asInput(Term::sliceOf(&term.node(), bit, 8));
      if (!byte) continue;
      const Position at = Position::fixed(byte->argument, byte->offset);
      found.insert(at + -(at.offset % bytes(trial_.elementAt(at))));
    }
  };
  std::ranges::for_each(terms, note);
  visitNodes(terms, [&](const term::Node& node) {
    std::ranges::for_each(node.operands, note);
    return found.size() <= most;
  });
  return found.size() <= most ? std::vector(found.begin(), found.end()) : std::vector<Position>{};
}

std::string spellBits(ir::Element element, int width, uint64_t bits) {
  const std::string raw = fmt::format("0x{:0{}x}", bits, (width + 3) / 4);
  return width == ir::bits(element) ? fmt::format("{} ({})", raw, numeric::formatValue(element, bits)) : raw;
}

}  // namespace lanesmith::prove
