// Logical reductions.
#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "ir/op_kind.h"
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
  Reducer(RoteCode& code, const ir::Op& op, Nans nans)
      : code_(code),
        op_(op),
        nans_(nans),
        active_(constantBitsOf(code.analysis(), op.operands.back())),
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
    if (active_ && isOrderFree() && length > 1 && dealt == factor)
      return lowerByMask(dealt, takesBlocks(length));
    Values masks;
    Values parts = dealt > 1 ? dealtAndCombined(dealt, 1) : filledParts(length, halves, masks);
    for (int left = factor / dealt; left > 1; left /= 2) parts = halved(parts);
    if (length == 1) return code_.define(op_.results.front(), std::move(parts));

    const bool blocks = takesBlocks(length);
    for (int reg = 0; ValueId & part : parts) {
      const ValueId mask =
          halves ? code_.constantPrefix(laneBytes_, groups_ > 1 ? reg_.lanes : length - reg * reg_.lanes)
                 : masks[reg];
      part = reduced(part, mask, blocks);
      ++reg;
    }
    code_.define(op_.results.front(), blocks ? parts : totalsOf(parts), blocks ? kBlocks : 1);
  }

 private:
  /// A register of the operand, and its active lanes.
  struct Part {
    ValueId reg;
    Bits active;

    [[nodiscard]] bool isAll(bool state) const { return std::ranges::count(active, !state) == 0; }
  };

  /// Registers that have the same mask are combined before they are reduced. Those with none are left out.
  void lowerByMask(int dealt, bool blocks) {
    const std::vector<Part> parts = partsOf(dealt, 1);
    const size_t each = blocks ? dealt : parts.size() / groups_;
    Values results;
    for (size_t first = 0; first < parts.size(); first += each) {
      std::map<Bits, Values> byMask;
      for (const Part& part : std::span(parts).subspan(first, each)) {
        if (!part.isAll(false)) byMask[part.active].push_back(part.reg);
      }
      Values totals;
      for (const auto& [active, registers] : byMask)
        totals.push_back(reduced(combined(registers), constantMask(code_, laneBytes_, active), blocks));
      results.push_back(totals.empty() ? code_.splat(reg_.element, identity()) : combined(totals));
    }
    code_.define(op_.results.front(), blocks ? results : totalsOf(results), blocks ? kBlocks : 1);
  }

  ValueId reduced(ValueId reg, ValueId mask, bool blocks) {
    return code_.retype(
        code_.op(named(blocks ? "vcg" : "vc"), {reg, mask}, {blocks ? reg_ : totalType()}).front(),
        reg_.element);
  }

  /// The order of a float maximum decides which NaN it gives.
  [[nodiscard]] bool isOrderFree() const {
    return isInteger(reg_.element) || (kind_ != "add" && nans_ == Nans::Equal);
  }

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

  [[nodiscard]] bool isKnownFull(int reg) const {
    const auto isActive = [&](int lane) { return active_ && (*active_)[lane]; };
    return std::ranges::all_of(std::views::iota(reg * reg_.lanes, std::min((reg + 1) * reg_.lanes, lanes_)),
                               isActive);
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

  [[nodiscard]] bool mayDeal() const { return active_ && lanes_ % reg_.lanes == 0; }

  /// A chain often gives deinterleaved registers for nothing, from a load or a conversion.
  [[nodiscard]] int partsToDeal(int factor) const {
    return mayDeal() ? std::gcd(std::min(factor, kMostParts), lanes_ / reg_.lanes) : 1;
  }

  /// The blocks in a group, if they are best reduced apart: a strided load then brings the same block of
  /// eight groups. That suits rows with gaps between them, and lengths that pairs cannot halve.
  [[nodiscard]] int blocksToDeal() const {
    const int length = lanes_ / groups_;
    const int run = reg_.lanes / kBlocks;
    const ir::Op* maker = code_.analysis().definition(op_.operands.front());
    const bool strided =
        maker != nullptr && maker->find("group") != nullptr && maker->name == "pto.vmi.vload";
    const bool suits =
        length % reg_.lanes != 0 && (strided || !std::has_single_bit(static_cast<unsigned>(length)));
    return suits && length % run == 0 && groups_ % kBlocks == 0 && mayDeal() && takesBlocks(run) &&
                   !isOpenSum()
               ? length / run
               : 1;
  }

  /// Under a constant mask, with the lanes of every `parts` registers dealt out to them, `run` at a time.
  std::vector<Part> partsOf(int parts, int run) {
    const ValueId operand = op_.operands.front();
    std::vector<Part> all;
    for (const ValueId reg : parts > 1 ? code_.splitDealt(operand, parts, run) : code_.split(operand))
      all.push_back({code_.retype(reg, reg_.element), Bits(reg_.lanes)});
    for (int lane = 0; const bool isActive : active_.value()) {
      const int place = dealtPlace(lane++, reg_.lanes, parts, run);
      all[place / reg_.lanes].active[place % reg_.lanes] = isActive;
    }
    return all;
  }

  ValueId selected(ValueId reg, ValueId kept, int64_t otherwise) {
    return code_.op("pto.vsel", {reg, code_.splat(reg_.element, otherwise), kept}, {reg_}).front();
  }

  /// Of single lanes or of whole blocks, each of which is reduced first.
  Values dealtAndCombined(int parts, int run) {
    Values registers;
    for (const Part& part : partsOf(parts, run)) {
      const ValueId mask = constantMask(code_, laneBytes_, part.active);
      registers.push_back(run > 1            ? reduced(part.reg, mask, true)
                          : part.isAll(true) ? part.reg
                                             : selected(part.reg, mask, identity()));
    }
    Values results;
    for (size_t first = 0; first < registers.size(); first += parts)
      results.push_back(combined(std::span(registers).subspan(first, parts)));
    return results;
  }

  /// The operand's registers, and in `masks` their masks. Where those are not enough, inactive lanes get the
  /// identity.
  Values filledParts(int length, bool halves, Values& masks) {
    Values parts = code_.split(op_.operands.front());
    for (int reg = 0; ValueId & part : parts) {
      part = code_.retype(part, reg_.element);
      ValueId& mask = masks.emplace_back(physicalMask(code_, op_.operands.back(), laneBytes_, reg));
      const auto fill = [&](ValueId kept, int64_t bits) {
        part = selected(part, kept, bits);
        mask = code_.fullMask(laneBytes_);
      };
      const int lanes = lanes_ - reg * reg_.lanes;
      const bool padded = isFloatSum() && !halves && !takesBlocks(length) && lanes < reg_.lanes;
      if ((halves || padded) && !isKnownFull(reg)) fill(mask, identity());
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

  /// Whether some vector of more lanes is made from the result.
  [[nodiscard]] bool isBroadcast() const {
    std::set<ValueId> derived{op_.results.front()};
    bool found = false;
    ir::walk(code_.analysis().function().body, [&](const ir::Op& op) {
      if (std::ranges::none_of(op.operands, [&](ValueId operand) { return derived.contains(operand); }))
        return;
      found |= !isInstruction(op);
      for (const ValueId result : op.results) {
        found |= code_.typeOf(result).lanes > groups_;
        derived.insert(result);
      }
    });
    return found;
  }

  /// For each group, a register with its total in the first lane, or in every lane if that may help.
  Values totalsOf(std::span<const ValueId> parts) {
    const size_t each = parts.size() / groups_;
    const bool spreads = isBroadcast();
    Values totals;
    for (size_t first = 0; first < parts.size(); first += each) {
      const ValueId total = combined(parts.subspan(first, each));
      totals.push_back(spreads ? code_.apply("pto.vdup", {total}, {{"position", "LOWEST"}}) : total);
    }
    return totals;
  }

  RoteCode& code_;
  const ir::Op& op_;
  Nans nans_;
  std::optional<Bits> active_;  ///< If the mask is constant.
  std::string_view kind_;
  int lanes_;
  int groups_;
  int laneBytes_;
  Type reg_;
};

}  // namespace

std::string_view reductionKind(const ir::Op& op) {
  using enum ir::OpKind;
  return isA(op.name, Sum) ? "add" : isA(op.name, Greatest) ? "max" : isA(op.name, Least) ? "min" : "";
}

void lowerReduction(RoteCode& code, const ir::Op& op, Nans nans) { Reducer(code, op, nans).lower(); }

}  // namespace lanesmith::lift
