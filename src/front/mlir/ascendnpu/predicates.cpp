#include <fmt/format.h>

#include "front/mlir/ascendnpu/instructions.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

/// The bits in a lane: what the layout analysis has noted, or else what the mask's length implies.
int laneBits(Lowering& op) {
  if (const std::optional<int> bits = notedLaneBits(op)) return *bits;
  const std::string noted = op.word("functionType");
  if (noted == "pb8" || noted == "pb16" || noted == "pb32") return std::stoi(noted.substr(2));
  const int64_t lanes = lanesOf(op.resultShape());
  if (lanes != 64 && lanes != 128 && lanes != 256) refuseEarlyForm(op, "the width of its lanes is not noted");
  return static_cast<int>(8 * ir::kRegisterBytes / lanes);
}

ir::ValueId finish(const Lowering& op, ir::ValueId mask, const std::optional<Index>& active) {
  const ir::ValueId written = op.bitcast(mask, op.resultType());
  if (active) op.facts().activeLanes[written] = *active;
  return written;
}

ir::ValueId pattern(Lowering& op, int bits) {
  std::string name = op.word("pattern");
  const int lanes = 8 * ir::kRegisterBytes / bits;
  // ALL means the lanes of the written type, which may be fewer than the register's.
  const int64_t written = lanesOf(op.resultShape());
  if (name == "ALL" && written < lanes) name = fmt::format("VL{}", written);
  // What the compiler's getNumfromPgePattern counts.
  std::optional<Index> active;
  if (name == "ALL") active = {written};
  if (name == "H") active = {lanes / 2};
  if (name == "ALLF") active = {0};
  if (name.starts_with("VL")) active = {std::strtol(name.c_str() + 2, nullptr, 10)};
  return finish(op,
                op.builder().value(fmt::format("pto.pge_b{}", bits), {}, Type::mask(bits / 8),
                                   {{"pattern", "PAT_" + name}}),
                active);
}

ir::ValueId repacked(Lowering& op) {
  const std::string mode = op.word("preg_cast_mode");
  const bool packs = mode == "PK_B16" || mode == "PK_B32" || mode == "PK4_B32";
  if (!packs && mode != "UNPK_B8" && mode != "UNPK_B16" && mode != "UNPK4_B8")
    op.fail("unknown mode " + quote(mode));
  ir::ValueId mask = op.bitcast(op.operand(0), Type::mask(1));
  for (int times = mode.find('4') == std::string::npos ? 1 : 2; times > 0; --times) {
    mask =
        op.builder().value(packs ? "pto.ppack" : "pto.punpack", {mask}, Type::mask(1), {{"part", "LOWER"}});
  }
  return finish(op, mask, std::nullopt);
}

}  // namespace

Values lowerPredicate(Lowering& op) {
  if (op.name() == "ave.hir.preg.cast") return {repacked(op)};
  const int bits = laneBits(op);
  if (op.name() == "ave.hir.pge") return {pattern(op, bits)};
  const Type mask = Type::mask(bits / 8);
  const Index first = op.index(op.operand(0));
  if (op.name() == "ave.hir.pltm") {
    // The instruction counts in whole vectors, and the op in lanes.
    const Index vectors = op.arith("divsi", first, {8 * ir::kRegisterBytes / bits});
    const Values operands{op.narrowed(vectors, Element::I16),
                          op.narrowed(op.index(op.operand(1)), Element::I32)};
    const ir::ValueId made = op.builder().value(fmt::format("pto.pltm_b{}", bits), operands, mask);
    op.facts().pltmOperands[made] = op.operands();
    return {finish(op, made, std::nullopt)};
  }
  const Values made = op.builder().op(fmt::format("pto.plt_b{}", bits), {op.narrowed(first, Element::I32)},
                                      {mask, Type::scalar(Element::I32)});
  return {finish(op, made[0], first),
          op.builder().value("arith.index_cast", {made[1]}, Type::scalar(Element::Index))};
}

}  // namespace lanesmith::front::mlir::ascendnpu
