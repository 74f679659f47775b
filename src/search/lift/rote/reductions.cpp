// Logical reductions.
#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/format.h>

#include "search/lanes.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;

constexpr int kBlocks = ir::kRegisterBytes / search::kBlockBytes;
/// No load or conversion deals lanes out to more registers.
constexpr int kMostParts = 4;

/// Combines adjacent lanes until an instruction can reduce what is left of each group. That is the order of
/// the logical op, so that a float sum rounds as it does.
class Reducer {
 public:
  Reducer(RoteCode& code, const ir::Op& op)
      : code_(code),
        op_(op),
        kind_(reductionKind(op)),
        lanes_(code.typeOf(op.operands.front()).lanes),
        groups_(code.typeOf(op.results.front()).lanes) {
    const Element element = code.typeOf(op.operands.front()).element;
    laneBytes_ = ir::bytes(element);
    // A signless integer is unsigned in VMI, and signed in VPTO.
    reg_ = Type::vreg(kind_ != "add" && element == search::signlessOf(laneBytes_)
                          ? search::unsignedOf(laneBytes_)
                          : element);
  }

  void lower() {
    if (const int blocks = blocksToDeal(); blocks > 1) {
      const int run = reg_.lanes / kBlocks;
      return code_.define(op_.results.front(), dealtAndCombined(blocks, run), kBlocks);
    }
    const int length = lengthForInstruction();
    const int factor = lanes_ / groups_ / length;
    const bool halves = factor > 1 || length == 1;
    const int dealt = partsToDeal(factor);
    Values masks;
    Values parts = dealt > 1 ? dealtAndCombined(dealt, 1) : filledParts(length, halves, masks);
    for (int left = factor / dealt; left > 1; left /= 2) parts = halved(parts);
    if (length == 1) return code_.define(op_.results.front(), std::move(parts));

    const bool blocks = takesBlocks(length);
    for (int reg = 0; ValueId & part : parts) {
      const ValueId mask =
          halves ? code_.constantPrefix(laneBytes_, groups_ > 1 ? reg_.lanes : length - reg * reg_.lanes)
                 : masks[reg];
      part = code_.retype(
          code_.op(named(blocks ? "vcg" : "vc"), {part, mask}, {blocks ? reg_ : totalType()}).front(),
          reg_.element);
      ++reg;
    }
    code_.define(op_.results.front(), blocks ? parts : totalsOf(parts), blocks ? kBlocks : 1);
  }

 private:
  /// What pairs of lanes have to leave of each group.
  [[nodiscard]] int lengthForInstruction() const {
    for (int length = lanes_ / groups_;; length /= 2) {
      if (length == 1 || takesBlocks(length) || takesRegisters(length)) return length;
      if (length % 2 != 0) break;
    }
    if (groups_ > 1 || !isListed("vc", totalType())) throw Unlowerable{};
    return lanes_;
  }

  [[nodiscard]] bool isFloatSum() const { return kind_ == "add" && !isInteger(reg_.element); }

  /// The precision of an f16 sum is open, so one instruction has to make all of it.
  [[nodiscard]] bool isOpenSum() const { return kind_ == "add" && reg_.element == Element::F16; }

  [[nodiscard]] std::string named(std::string_view stem) const {
    return fmt::format("pto.{}{}", stem, kind_);
  }

  [[nodiscard]] bool isListed(std::string_view stem, const Type& result) const {
    const auto legal = code_.analysis().isa().find({named(stem), {reg_, Type::mask(laneBytes_)}, {result}});
    return legal && legal->listed;
  }

  /// The sum of a register of narrow integers is twice as wide. Its low half is the sum that wraps.
  [[nodiscard]] Type totalType() const {
    using enum Element;
    if (kind_ != "add" || !isInteger(reg_.element) || laneBytes_ != 2) return reg_;
    return Type::vreg(reg_.element == U16 ? U32 : reg_.element == S16 ? S32 : I32);
  }

  [[nodiscard]] bool takesBlocks(int length) const {
    return length == reg_.lanes / kBlocks && isListed("vcg", reg_);
  }

  [[nodiscard]] bool takesRegisters(int length) const {
    // An instruction would add the lanes past the end too, which the logical op does not.
    if ((isFloatSum() && length % reg_.lanes != 0) || (isOpenSum() && length > reg_.lanes)) return false;
    return (groups_ == 1 || length % reg_.lanes == 0) && isListed("vc", totalType());
  }

  /// Whether a register's lanes are known to be active: `all` of them, or else one of each group.
  [[nodiscard]] bool needsNoFilling(int reg, int length, bool all) const {
    const auto bits = constantBitsOf(code_.analysis(), op_.operands.back());
    if (!bits) return false;
    const int step = all ? 1 : std::min(length, reg_.lanes);
    for (int lane = reg * reg_.lanes; lane < std::min((reg + 1) * reg_.lanes, lanes_); lane += step) {
      if (!(*bits)[lane]) return false;
    }
    return true;
  }

  /// What the logical op gives when no lane is active.
  [[nodiscard]] int64_t identity() const {
    const std::array operands{filled(code_.typeOf(op_.operands.front()), 0),
                              filled(code_.typeOf(op_.operands.back()), 0)};
    term::Pool pool;
    const Evaluation none = evaluate(*code_.analysis().instruction(op_),
                                     code_.analysis().function().entryCtrl, pool, operands, 1);
    return term::join(std::span(none.results.front().terms).first(laneBytes_)).signedValue();
  }

  [[nodiscard]] bool isWhole() const {
    const auto bits = constantBitsOf(code_.analysis(), op_.operands.back());
    return bits && std::ranges::count(*bits, false) == 0 && lanes_ % reg_.lanes == 0;
  }

  /// A chain often gives deinterleaved registers for nothing, from a load or a conversion.
  [[nodiscard]] int partsToDeal(int factor) const {
    return isWhole() ? std::gcd(std::min(factor, kMostParts), lanes_ / reg_.lanes) : 1;
  }

  /// The blocks in a group, if they are best reduced apart: a strided load then brings the same block of
  /// eight groups. That suits rows with gaps between them, and lengths that pairs cannot halve.
  [[nodiscard]] int blocksToDeal() const {
    const int length = lanes_ / groups_;
    const int run = reg_.lanes / kBlocks;
    const ir::Op* maker = code_.analysis().definition(op_.operands.front());
    const bool strided =
        maker != nullptr && maker->find("group") != nullptr && stemOf(maker->name) == "vload";
    const bool suits =
        length % reg_.lanes != 0 && (strided || !std::has_single_bit(static_cast<unsigned>(length)));
    return suits && length % run == 0 && groups_ % kBlocks == 0 && isWhole() && takesBlocks(run) &&
                   !isOpenSum()
               ? length / run
               : 1;
  }

  /// Of single lanes or of whole blocks, each of which is reduced first.
  Values dealtAndCombined(int parts, int run) {
    Values registers = code_.splitDealt(op_.operands.front(), parts, run);
    for (ValueId& reg : registers) {
      reg = code_.retype(reg, reg_.element);
      if (run > 1) reg = code_.apply(named("vcg"), {reg});
    }
    Values results;
    for (size_t first = 0; first < registers.size(); first += parts)
      results.push_back(combined(std::span(registers).subspan(first, parts)));
    return results;
  }

  /// The operand's registers, and in `masks` their masks. Where those are not enough, inactive lanes get the
  /// identity: what an instruction gives for the extreme of no lanes is an open fact.
  Values filledParts(int length, bool halves, Values& masks) {
    Values parts = code_.split(op_.operands.front());
    for (int reg = 0; ValueId & part : parts) {
      part = code_.retype(part, reg_.element);
      ValueId& mask = masks.emplace_back(physicalMask(code_, op_.operands.back(), laneBytes_, reg));
      const auto fill = [&](ValueId kept, int64_t bits) {
        part = code_.op("pto.vsel", {part, code_.splat(reg_.element, bits), kept}, {reg_}).front();
        mask = code_.fullMask(laneBytes_);
      };
      const int lanes = lanes_ - reg * reg_.lanes;
      const bool padded = isFloatSum() && !halves && !takesBlocks(length) && lanes < reg_.lanes;
      if ((halves || padded || kind_ != "add") && !needsNoFilling(reg, length, halves || padded))
        fill(mask, identity());
      // An instruction adds an inactive lane as +0, which would change a sum of -0.
      if (padded) fill(code_.constantPrefix(laneBytes_, lanes), int64_t{1} << (8 * laneBytes_ - 1));
      ++reg;
    }
    return parts;
  }

  Values halved(const Values& parts) {
    Values halves;
    for (const Values& sides : code_.deinterleaved(parts)) halves.push_back(combined(sides));
    return halves;
  }

  ValueId combined(std::span<const ValueId> parts) {
    return pairwise({parts.begin(), parts.end()},
                    [&](ValueId a, ValueId b) { return code_.apply(named("v"), {a, b}); });
  }

  /// For each group, a register with its total in every lane.
  Values totalsOf(std::span<const ValueId> parts) {
    const size_t each = parts.size() / groups_;
    Values totals;
    for (size_t first = 0; first < parts.size(); first += each)
      totals.push_back(
          code_.apply("pto.vdup", {combined(parts.subspan(first, each))}, {{"position", "LOWEST"}}));
    return totals;
  }

  RoteCode& code_;
  const ir::Op& op_;
  std::string_view kind_;
  int lanes_;
  int groups_;
  int laneBytes_;
  Type reg_;
};

}  // namespace

std::string_view reductionKind(const ir::Op& op) {
  for (const std::string_view word : {"add", "max", "min"}) {
    if (op.name == fmt::format("pto.vmi.vc{}", word) ||
        (op.isLogical() && op.name.find(fmt::format("reduce_{}", word)) != std::string::npos))
      return word;
  }
  return {};
}

void lowerReduction(RoteCode& code, const ir::Op& op) { Reducer(code, op).lower(); }

}  // namespace lanesmith::lift
