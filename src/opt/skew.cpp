// Bank-aware order. Block `j` of trip `i` is moved in trip `i - j`, so an access goes along a diagonal.
#include <algorithm>

#include "ir/op_kind.h"
#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/shuffles.h"

namespace lanesmith::opt {
namespace {

using ir::Type;

using ir::kBlockBytes;
constexpr int kBlocks = ir::kRegisterBytes / kBlockBytes;

bool isStrided(const Statement& access) { return access.is(ir::OpKind::BlockAccess); }

/// From one block of a load or store to the next, in blocks.
int64_t strideOf(const Statement& access) {
  if (isStrided(access) && access.index(access.info->pointerOperand + 1).isConstant())
    return access.index(access.info->pointerOperand + 1).constant() & UINT16_MAX;
  if (access.info->movesVerbatim) return 1;
  throw NoMatch{};
}

/// Whether all blocks of an operand from outside the loop are equal.
bool isUniform(const Rewriter& rewriter, const Statement& loop, ValueId value) {
  const auto gives = [&](const Statement& each) { return std::ranges::count(each.results, value) > 0; };
  if (std::ranges::any_of(loop.body, gives)) return true;
  const Statement* maker = rewriter.definition(value);
  bool uniform = maker != nullptr && maker->is(OpClass::LaneWise);
  if (uniform)
    forEachUse(*maker, [&](ValueId operand) { uniform = uniform && isUniform(rewriter, loop, operand); });
  return uniform;
}

/// Appends the body for the diagonal that starts at block `block` of trip `trip`, and has `length` blocks.
void appendDiagonal(Rewriter& rewriter, const Statement& loop, const Index& trip, const Index& block,
                    const Index& length) {
  Copier copier(rewriter.nest());
  copier.bind(*loop.counter, trip);
  for (const Statement& statement : loop.body) {
    if (statement.is(OpClass::LaneWise)) {
      rewriter.block().push_back(copier.copy(statement));
      continue;
    }
    const bool stores = statement.is(OpClass::Store);
    const Type type = stores ? statement.info->form.operands[0] : statement.info->form.results[0];
    const int size = ir::bytes(type.element);
    const std::optional<Index> step = statement.address().stride(*loop.counter);
    if (!step || !step->isConstant() || step->constant() % kBlockBytes != 0 || size > 4) throw NoMatch{};
    const int64_t stride = strideOf(statement) + step->constant() / kBlockBytes;
    if (stride < 1 || stride > INT16_MAX) throw NoMatch{};
    const Type half = Type::scalar(ir::Element::I16);
    isa::Form form{stores ? "pto.vsstb" : "pto.vsldb",
                   {Type::pointer(type.element), half, half, Type::mask(size)}};
    std::vector<Operand> operands{copier(statement.address()) + block * (strideOf(statement) * kBlockBytes),
                                  Index(stride), Index(0),
                                  rewriter.firstLanes(size, length * (kBlockBytes / size))};
    if (stores) {
      form.operands.insert(form.operands.begin(), type);
      operands.insert(operands.begin(), copier(statement.value(0)));
    } else {
      form.results = {type};
    }
    copier.bind(statement.results, rewriter.add(form, std::move(operands), statement.source));
  }
}

std::optional<Values> skewLoop(Rewriter& rewriter, const Statement& loop) {
  if (std::ranges::none_of(loop.body, isStrided) || !loop.arguments.empty() ||
      loop.trips.range().low < kBlocks)
    return std::nullopt;
  for (const Statement& statement : loop.body) {
    const bool accesses = statement.is(OpClass::Load) || statement.is(OpClass::Store);
    if (!statement.is(OpClass::LaneWise) && (!accesses || !rewriter.isUnmasked(statement)))
      return std::nullopt;
    for (const Operand& operand : statement.operands) {
      const auto* index = std::get_if<Index>(&operand);
      if (index != nullptr ? !accesses && index->mentions(*loop.counter)
                           : !isUniform(rewriter, loop, std::get<ValueId>(operand)))
        return std::nullopt;
    }
  }

  Block& block = rewriter.block();
  const auto appendLoop = [&](const Index& trips, int64_t label,
                              const std::function<void(const Index&)>& body) {
    Statement made = newLoop(rewriter.nest(), loop, trips, {});
    const auto start = std::ssize(block);
    body(*made.counter);
    made.body.assign(block.begin() + start, block.end());
    made.label = label;
    block.resize(start);
    block.push_back(std::move(made));
  };
  const Index whole = loop.trips - (kBlocks - 1);
  appendLoop(whole, loop.label, [&](const Index& i) { appendDiagonal(rewriter, loop, i, 0, kBlocks); });
  // Two triangles are left: the first blocks of the last trips, and the last blocks of the first trips.
  appendLoop(kBlocks - 1, kNoLabel, [&](const Index& i) {
    appendDiagonal(rewriter, loop, whole + i, 0, kBlocks - 1 - i);
    appendDiagonal(rewriter, loop, 0, i + 1, kBlocks - 1 - i);
  });
  return Values{};
}

}  // namespace

bool skewBlocks(LoopNest& nest) { return Rewriter::run(nest, skewLoop); }

}  // namespace lanesmith::opt
