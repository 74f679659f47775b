// The range and the value table of each bounded node.
#include <algorithm>
#include <cassert>

#include "term/state.h"

namespace lanesmith::term {
namespace {

Range fullRange(int width) { return width == 64 ? signedRange(64) : unsignedRange(width); }

Wide valueOf(int width, uint64_t bits) { return width == 64 ? Wide{static_cast<int64_t>(bits)} : Wide{bits}; }

/// The range of an operation's result, from those of its operands. It may overflow the node's width.
Range estimate(const Node& node) {
  const Range full = fullRange(node.width);
  if (node.kind == Kind::Ite) {
    const Range a = rangeOf(node.operands[1]);
    const Range b = rangeOf(node.operands[2]);
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  if (node.kind == Kind::SignExtend) return node.width == 64 ? signedRange(node.operands[0].width()) : full;
  if (node.kind == Kind::Concat) {
    if (!node.operands[0].is(0)) return full;
    return node.operands.size() == 2 ? rangeOf(node.operands[1])
                                     : unsignedRange(node.width - node.operands[0].width());
  }
  if (node.operands.size() != 2) return full;
  const Range a = rangeOf(node.operands[0]);
  const Range b = rangeOf(node.operands[1]);
  if (a.low < 0 || b.low < 0) return full;
  if (node.kind == Kind::Mul) return {a.low * b.low, a.high * b.high};
  if (node.kind == Kind::And) return {0, std::min(a.high, b.high)};
  if (node.kind == Kind::UDiv && b.low > 0) return {a.low / b.high, a.high / b.low};
  if (node.kind == Kind::URem && b.low > 0) return {0, b.high - 1};
  return full;
}

std::vector<uint64_t> tableOf(Term term, size_t size) {
  if (term.isConstant()) return std::vector(size, term.value());
  std::vector<uint64_t> table = term.node().bounds->table;
  if (term.width() == term.node().width) return table;
  for (uint64_t& value : table) value = value >> term.low() & lowBits(term.width());
  return table;
}

/// The node's values, perhaps with stray bits above its width.
std::vector<uint64_t> evaluate(const Node& node, size_t size) {
  const int width = node.operands[0].width();
  std::vector<uint64_t> table = tableOf(node.operands[0], size);
  const auto combine = [&](Term operand, const auto& rule) {
    std::ranges::transform(table, tableOf(operand, size), table.begin(), rule);
  };
  if (node.kind == Kind::Concat) {
    for (const Term part : node.operands.subspan(1))
      combine(part, [&](uint64_t a, uint64_t b) { return a << part.width() | b; });
  } else if (node.kind == Kind::Ite) {
    for (size_t at = 0; at < size; ++at) table[at] = tabulated(node.operands[table[at] != 0 ? 1 : 2], at);
  } else if (node.operands.size() == 1) {
    for (uint64_t& value : table)
      value = node.kind == Kind::Not ? ~value : constant(width, value).signedValue();
  } else if (node.kind == Kind::Slt && width == 64) {
    // Each lane of a tail mask is one of these, and most are then joined to another condition.
    combine(node.operands[1],
            [](uint64_t a, uint64_t b) { return static_cast<int64_t>(a) < static_cast<int64_t>(b); });
  } else if (node.kind == Kind::And) {
    combine(node.operands[1], std::bit_and{});
  } else {
    combine(node.operands[1], [&](uint64_t a, uint64_t b) { return fold(node.kind, width, a, b); });
  }
  return table;
}

const Node* commonVariable(std::span<const Term> operands) {
  const Node* sole = nullptr;
  for (const Term operand : operands) {
    if (operand.isConstant()) continue;
    const Node* own = soleVariable(operand);
    if (own == nullptr || (sole != nullptr && own != sole)) return nullptr;
    sole = own;
  }
  return sole;
}

void tabulate(const Node& node, Bounds& bounds) {
  bounds.table = evaluate(node, bounds.sole->bounds->table.size());
  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;
  const uint64_t mask = lowBits(node.width);
  for (uint64_t& value : bounds.table) {
    value &= mask;
    least = std::min(least, static_cast<int64_t>(value));
    most = std::max(most, static_cast<int64_t>(value));
  }
  bounds.range = {least, most};
  if (node.width == 1 && least != most) {
    const auto [first, isNew] = node.pool->state().conditions[bounds.sole].try_emplace(
        {bounds.table.begin(), bounds.table.end()}, &node);
    if (isNew) return;
    bounds.same = whole(*first->second);
  }
  // Nothing refers to a node that another term stands in for.
  if (node.width == 1 || least == most) bounds.table = std::vector<uint64_t>{};
}

Term variableIn(Pool& pool, Symbol symbol, Range range, const Node* limit) {
  assert(range.size() > 0 && range.within(signedRange(64)));
  if (range.size() == 1) return wide(range.low);
  const auto [node, isNew] = intern(pool, {.kind = Kind::Variable, .width = 64, .symbol = symbol});
  if (isNew) {
    Bounds& bounds = pool.state().bounds.emplace_back(Bounds{.range = range, .limit = limit});
    node->bounds = &bounds;
    if (range.size() <= kTabulatedValues) {
      bounds.sole = node;
      for (Wide value = range.low; value <= range.high; ++value)
        bounds.table.push_back(static_cast<uint64_t>(value));
    }
  }
  assert(node->bounds != nullptr && node->bounds->range == range);
  return whole(*node);
}

}  // namespace

void attachBounds(Node& node, const Linear* linear) {
  Bounds& bounds = node.pool->state().bounds.emplace_back();
  node.bounds = &bounds;
  if (linear != nullptr) bounds.linear = *linear;
  bounds.sole = commonVariable(node.operands);
  if (bounds.sole != nullptr) {
    tabulate(node, bounds);
  } else {
    const Range range = linear != nullptr ? linear->range() : estimate(node);
    bounds.range = range.within(fullRange(node.width)) ? range : fullRange(node.width);
  }
  if (bounds.range.size() == 1) bounds.same = constant(node.width, static_cast<uint64_t>(bounds.range.low));
}

Term boundedVariable(Pool& pool, Symbol symbol, Range range) {
  return variableIn(pool, symbol, range, nullptr);
}

Term below(Symbol symbol, Term limit) {
  const Node* variable = wholeNode(limit, Kind::Variable);
  assert(variable != nullptr && rangeOf(limit).low > 0);
  return variableIn(*variable->pool, symbol, {0, rangeOf(limit).high - 1}, variable);
}

Term lastBelow(Term variable) { return whole(*variable.node().bounds->limit) - constant(64, 1); }

Term inRange(const Node& variable) {
  // Every comparison of the bounded variable with its own bounds would fold, so say it of a copy that is not
  // bounded.
  const Bounds& bounds = *variable.bounds;
  const Term copy = variable.pool->variable(64, {~variable.symbol.space, variable.symbol.index});
  const Term last = bounds.limit != nullptr ? lastBelow(whole(variable)) : wide(bounds.range.high);
  return eq(copy, whole(variable)) & sle(wide(bounds.range.low), copy) & sle(copy, last);
}

Range rangeOf(Term term) {
  if (term.isConstant()) return {valueOf(term.width(), term.value()), valueOf(term.width(), term.value())};
  if (term.node().bounds == nullptr) return fullRange(term.width());
  const Range all = term.node().bounds->range;
  if (term.width() == term.node().width) return all;
  const Range shifted{all.low >> term.low(), all.high >> term.low()};
  const Wide wraps = shifted.low >> term.width();
  if (wraps != shifted.high >> term.width()) return fullRange(term.width());
  return {shifted.low - (wraps << term.width()), shifted.high - (wraps << term.width())};
}

const Node* soleVariable(Term term) {
  return term.isConstant() || term.node().bounds == nullptr ? nullptr : term.node().bounds->sole;
}

uint64_t tabulated(Term term, size_t position) {
  if (term.isConstant()) return term.value();
  return term.node().bounds->table[position] >> term.low() & lowBits(term.width());
}

}  // namespace lanesmith::term
