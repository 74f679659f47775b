#include "front/mlir/ascendnpu/affine.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

/// Reads `affine_map<(dimensions)[symbols] -> (`, and returns those names.
std::vector<std::string_view> parseInputs(Cursor& cursor) {
  std::vector<std::string_view> names;
  const auto name = [&] { names.push_back(cursor.require(cursor.identifier(), "a name")); };
  for (const std::string_view token : {"affine_map", "<", "("}) cursor.expect(token);
  cursor.listUntil(")", name);
  if (cursor.take("[")) cursor.listUntil("]", name);
  if (std::ssize(names) > limits::kNesting)
    cursor.source().fail(names.front(), "this map has too many inputs");
  cursor.expect("->");
  cursor.expect("(");
  return names;
}

class Evaluator {
 public:
  Evaluator(const Lowering& op, std::string_view map)
      : op_(op), cursor_(op.source(), map), inputs_(parseInputs(cursor_)) {
    op.requireOperands(inputs_.size());
  }

  std::vector<Index> results() && {
    std::vector<Index> found;
    cursor_.listUntil(")", [&] { found.push_back(sum(0)); });
    return found;
  }

 private:
  Index sum(int depth) {
    // MLIR writes a difference with its negated term first.
    if (Cursor ahead = cursor_; ahead.take("-")) {
      std::swap(cursor_, ahead);
      if (const std::string_view name = cursor_.identifier(); !name.empty() && cursor_.take("+")) {
        return terms(op_.arith("subi", product(depth), input(name)), depth);
      }
      cursor_ = ahead;
    }
    return terms(product(depth), depth);
  }

  Index terms(Index total, int depth) {
    while (cursor_.sees("+") || cursor_.sees("-")) {
      const bool adds = cursor_.take("+") || !cursor_.take("-");
      total = op_.arith(adds ? "addi" : "subi", total, product(depth));
    }
    return total;
  }

  Index product(int depth) {
    for (Index left = factor(depth);;) {
      if (cursor_.take("*")) {
        left = op_.arith("muli", left, factor(depth));
      } else if (cursor_.take("floordiv")) {
        left = op_.arith("floordivsi", left, factor(depth));
      } else if (cursor_.take("ceildiv")) {
        left = op_.arith("ceildivsi", left, factor(depth));
      } else if (cursor_.take("mod")) {
        const Index modulus = factor(depth);
        left = op_.arith("subi", left, op_.arith("muli", op_.arith("floordivsi", left, modulus), modulus));
      } else {
        return left;
      }
    }
  }

  Index factor(int depth) {
    if (depth > limits::kNesting) op_.fail("its map is nested too deeply");
    if (std::ssize(op_.builder().function().values) > 4 * limits::kOperations)
      op_.fail("its map is too large");
    if (cursor_.take("-")) return op_.arith("subi", {0}, factor(depth + 1));
    if (cursor_.take("(")) {
      const Index inside = sum(depth + 1);
      cursor_.expect(")");
      return inside;
    }
    const std::string_view name = cursor_.identifier();
    return name.empty() ? Index{cursor_.integer()} : input(name);
  }

  [[nodiscard]] Index input(std::string_view name) const {
    const auto found = std::ranges::find(inputs_, name);
    if (found == inputs_.end())
      op_.source().fail(name, fmt::format("{} is not an input of this map", quote(name)));
    return op_.index(op_.operand(static_cast<size_t>(found - inputs_.begin())));
  }

  const Lowering& op_;
  Cursor cursor_;
  std::vector<std::string_view> inputs_;
};

}  // namespace

Values lowerAffine(Lowering& op) {
  const std::vector<Index> results = Evaluator(op, op.attribute("map").value_or(op.statement().at)).results();
  if (results.empty() || (op.name() == "affine.apply" && results.size() > 1))
    op.fail("its map has the wrong number of results");
  Index chosen = results.front();
  for (const Index& result : std::span(results).subspan(1))
    chosen = op.arith(op.name() == "affine.min" ? "minsi" : "maxsi", chosen, result);
  return {op.value(chosen)};
}

MapResults parsePermutation(const Source& source, std::string_view map) {
  Cursor cursor(source, map);
  MapResults read{parseInputs(cursor), {}};
  cursor.listUntil(")", [&] {
    const std::string_view name = cursor.identifier();
    read.results.push_back(name.empty() ? cursor.require(cursor.number(), "a dimension") : name);
  });
  return read;
}

}  // namespace lanesmith::front::mlir::ascendnpu
