// Shuffles in place of gathers and permutations. Each one is rewritten by itself into a network, and value
// numbering then finds what the networks have in common.
#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/shuffles.h"
#include "opt/simplify.h"
#include "support/arithmetic.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using ir::Type;

using ir::kBlockBytes;
/// A larger odd stride needs more masks than there are registers for.
constexpr int kLargestOddStride = 5;
constexpr int kLargestStride = 16;

bool addsScalar(Rewriter& rewriter, const Statement* statement) {
  return statement != nullptr && statement->isNamed("pto.vadds") &&
         ir::isInteger(statement->info->form.results[0].element) && rewriter.isUnmasked(*statement);
}

/// An index register that a loop carries and moves by a scalar is computed from its first value.
std::optional<Values> closeInduction(Rewriter& rewriter, const Statement& loop) {
  for (size_t slot = 0; slot < loop.arguments.size(); ++slot) {
    const Statement* step = rewriter.definition(loop.nexts[slot]);
    if (!addsScalar(rewriter, step) || step->value(0) != loop.arguments[slot] || !step->index(1).isConstant())
      continue;
    const auto after = [&](const Index& trips) {
      return Statement{
          step->info, {loop.operands[slot], step->index(1) * trips, rewriter.allLanes(1)}, {}, step->source};
    };
    Statement closed = loop;
    Statement current = after(*loop.counter);
    current.results = {std::exchange(closed.arguments[slot], rewriter.nest().fresh())};
    closed.nexts[slot] = closed.arguments[slot];
    closed.body.insert(closed.body.begin(), std::move(current));
    Values results = rewriter.block().emplace_back(std::move(closed)).results;
    results[slot] = rewriter.add(after(loop.trips)).front();
    return results;
  }
  return std::nullopt;
}

/// Lane `i` of a gather reads the element at `address + i * stride`.
struct Progression {
  Index address;
  int64_t stride = 0;  ///< In elements.
  Element element = Element::U32;

  /// Whether a lane is at least a block from the next, and at the same place in it.
  [[nodiscard]] bool hasWholeBlocks() const { return stride * ir::bytes(element) % kBlockBytes == 0; }
  /// How many neighbouring gathers the same loads serve.
  [[nodiscard]] int64_t columns() const {
    return hasWholeBlocks() ? kBlockBytes / ir::bytes(element) : stride;
  }
};

std::optional<Progression> progressionOf(Rewriter& rewriter, const Statement& gather) {
  if (!gather.is(OpClass::Indexed) || !gather.isNamed("pto.vgather2") || !rewriter.isUnmasked(gather))
    return std::nullopt;
  const Element element = gather.info->form.results[0].element;
  const int size = ir::bytes(element);
  ValueId indices = gather.value(1);
  Index first;
  for (; addsScalar(rewriter, rewriter.definition(indices)); indices = rewriter.definition(indices)->value(0))
    first = first + rewriter.definition(indices)->index(1);
  if (size != ir::bytes(gather.info->form.operands[0].element) || rewriter.constantOf(indices) == nullptr)
    return std::nullopt;
  const std::vector<int64_t> lanes = rewriter.lanesOf(indices, size);
  const int64_t stride = lanes[1] - lanes[0];
  const auto breaks = [&](int64_t a, int64_t b) { return b - a != stride; };
  if (stride < 1 || std::ranges::adjacent_find(lanes, breaks) != lanes.end()) return std::nullopt;
  return Progression{gather.address() + (first + lanes[0]) * size, stride, element};
}

/// A loop whose gathers move by less than a block is unrolled until they move by whole blocks.
std::optional<Values> unrollToBlocks(Rewriter& rewriter, const Statement& loop) {
  int64_t factor = 1;
  for (const Statement& statement : loop.body) {
    const std::optional<Progression> gather = progressionOf(rewriter, statement);
    const std::optional<Index> step = gather ? gather->address.stride(*loop.counter) : std::nullopt;
    if (step && gather->hasWholeBlocks())
      factor = std::max(factor, kBlockBytes / std::gcd(step->alignment(), int64_t{kBlockBytes}));
  }
  if (factor == 1) return std::nullopt;
  const Index groups = quotient(loop.trips, factor);
  LoopNest& nest = rewriter.nest();
  const Values carried =
      rewriter.block()
          .emplace_back(unrolled(nest, loop, 0, groups, static_cast<int>(factor), initialsOf(loop)))
          .results;
  return appendRemainder(nest, loop, groups * factor, carried, rewriter.block());
}

/// Of the elements of `registers`, one after another: those at `column` modulo the number of registers.
ValueId columnOf(Rewriter& rewriter, Element element, const Values& registers, int64_t column) {
  const auto stride = std::ssize(registers);
  if (stride == 1) return registers.front();
  if (stride % 2 == 0) {
    Values halved;
    for (size_t i = 0; i < registers.size(); i += 2)
      halved.push_back(rewriter.shuffle("pto.vdintlv", element, registers[i], registers[i + 1])[column % 2]);
    return columnOf(rewriter, element, halved, column / 2);
  }
  if (stride > kLargestOddStride) throw NoMatch{};

  // With an odd stride the column has each lane in just one of the registers, so selects can collect it.
  constexpr int kShift = 10;
  const int size = ir::bytes(element);
  const Element word = unsignedOf(size);
  const ValueId lane = rewriter.iota(size);
  const ValueId scaled = rewriter.compute("pto.vmuls", word, {lane, Index(ceilDiv(1 << kShift, stride))});
  const ValueId whole = rewriter.compute(
      "pto.vmuls", word, {rewriter.compute("pto.vshrs", word, {scaled, Index(kShift)}), Index(stride)});
  const ValueId residue = rewriter.compute("pto.vsub", word, {lane, whole});
  const Type mask = Type::mask(size);
  const Type type = Type::vreg(element);
  ValueId mixed = registers.front();
  for (int64_t i = 1; i < stride; ++i) {
    const Index own = floorMod(column - i * type.lanes, stride);
    const ValueId holds =
        rewriter.add({"pto.vcmps", {Type::vreg(word), scalarFor(word), mask}, {mask}, {{"cmp_mode", "eq"}}},
                     {residue, own, rewriter.allLanes(size)})[0];
    mixed = rewriter.add({"pto.vsel", {type, type, mask}, {type}}, {registers[i], mixed, holds})[0];
  }
  const ValueId spread = rewriter.compute("pto.vmuls", word, {lane, Index(stride)});
  return rewriter.permute(element, mixed, rewriter.compute("pto.vadds", word, {spread, Index(column)}));
}

ValueId replaceGather(Rewriter& rewriter, const Progression& gather, const ir::Op* source) {
  const int size = ir::bytes(gather.element);
  const int64_t skew = floorMod(gather.address.constant(), kBlockBytes);
  const Index base = gather.address - skew;
  if (base.alignment() % kBlockBytes != 0 || skew / size >= gather.columns() ||
      gather.columns() > kLargestStride)
    throw NoMatch{};
  const Type pointer = Type::pointer(gather.element);
  const Type type = Type::vreg(gather.element);
  const Type half = Type::scalar(Element::I16);
  const int64_t blocks = gather.stride * size / kBlockBytes;
  const bool strided = gather.hasWholeBlocks() && blocks > 1;
  Values registers;
  for (int64_t i = 0; i < gather.columns(); ++i) {
    const Index address = base + i * ir::kRegisterBytes * (strided ? blocks : 1);
    registers.push_back(
        strided
            ? rewriter.add({"pto.vsldb", {pointer, half, half, Type::mask(size)}, {type}},
                           {address, Index(blocks), Index(0), rewriter.allLanes(size)}, source)[0]
            : rewriter.add({"pto.vlds", {pointer, Type::scalar(Element::Index)}, {type}, {{"dist", "NORM"}}},
                           {address, Index(0)}, source)[0]);
  }
  return columnOf(rewriter, gather.element, registers, skew / size);
}

/// A permutation that repeats each of some adjacent lanes `2^k` times is one leaf of a tree of interleaves.
ValueId replaceRepeat(Rewriter& rewriter, const Statement& permutation) {
  const Element element = permutation.info->form.results[0].element;
  const std::vector<int64_t> lanes = rewriter.lanesOf(permutation.value(1), ir::bytes(element));
  const auto repeats = static_cast<uint64_t>(std::ranges::count(lanes, lanes[0]));
  const auto distinct = static_cast<int64_t>(lanes.size() / repeats);
  if (!std::has_single_bit(repeats) || lanes[0] % distinct != 0 || lanes.back() >= std::ssize(lanes))
    throw NoMatch{};
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i] != lanes[0] + static_cast<int64_t>(i / repeats)) throw NoMatch{};
  }
  ValueId value = permutation.value(0);
  if (distinct == 1 && lanes[0] == 0) {
    const Type type = Type::vreg(element);
    return rewriter.add(
        {"pto.vdup", {type, Type::mask(ir::bytes(element))}, {type}, {{"position", "LOWEST"}}},
        {value, rewriter.allLanes(ir::bytes(element))}, permutation.source)[0];
  }
  for (int level = std::countr_zero(repeats); level-- > 0;)
    value = rewriter.shuffle("pto.vintlv", element, value, value)[lanes[0] / distinct >> level & 1];
  return value;
}

}  // namespace

bool replaceGathers(LoopNest& nest) {
  LoopNest trial = nest;
  while (Rewriter::run(trial, closeInduction)) {
  }
  removeDeadCode(trial.body);
  Rewriter::run(trial, unrollToBlocks);
  const bool changed =
      Rewriter::run(trial, [](Rewriter& rewriter, const Statement& statement) -> std::optional<Values> {
        if (const auto gather = progressionOf(rewriter, statement))
          return Values{replaceGather(rewriter, *gather, statement.source)};
        return statement.isNamed("pto.vselr") ? std::optional(Values{replaceRepeat(rewriter, statement)})
                                              : std::nullopt;
      });
  if (!changed) return false;
  simplify(trial, Loads::Share);
  nest = std::move(trial);
  return true;
}

}  // namespace lanesmith::opt
