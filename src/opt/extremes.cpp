#include "opt/extremes.h"

#include <algorithm>
#include <set>

#include "ir/op_kind.h"
#include "opt/rewriter.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using ir::Type;

/// The values of which more than the first lane may matter.
std::set<ValueId> usedAcrossLanes(const Block& block) {
  std::vector<const Statement*> all;
  forEachStatement(block, [&](const Statement& statement) { all.push_back(&statement); });
  std::set<ValueId> used;
  for (const Statement* loop : all) used.insert(loop->nexts.begin(), loop->nexts.end());
  for (auto at = all.rbegin(); at != all.rend(); ++at) {
    const Statement& user = **at;
    const bool takesFirst =
        user.is(OpClass::LaneWise)
            ? std::ranges::none_of(user.results, [&](ValueId result) { return used.contains(result); })
            : (user.is(OpClass::Store) && user.info->extent == 4) || broadcastsFirstLane(user);
    for (const Operand& operand : user.operands) {
      if (const auto* value = std::get_if<ValueId>(&operand); value != nullptr && !takesFirst)
        used.insert(*value);
    }
  }
  return used;
}

class Narrower {
 public:
  Narrower(Rewriter& rewriter, const Statement& reduction)
      : rewriter_(rewriter),
        reduction_(reduction),
        pairwise_(reduction.isNamed("pto.vcmax") ? "pto.vmax" : "pto.vmin") {}

  ValueId narrow() {
    collect(reduction_.value(0));
    const Type half = Type::vreg(Element::F16);
    std::optional<ValueId> extreme;
    while (!leaves_.empty()) {
      const auto [address, isMagnitude] = *leaves_.begin();
      leaves_.erase(leaves_.begin());
      if (leaves_.erase({address + ir::kRegisterBytes / 2, isMagnitude}) == 0) throw NoMatch{};
      ValueId value = rewriter_.add({"pto.vlds",
                                     {Type::pointer(Element::F16), Type::scalar(Element::Index)},
                                     {half},
                                     {{"dist", "NORM"}}},
                                    {address, Index(0)})[0];
      if (isMagnitude) value = rewriter_.compute("pto.vabs", Element::F16, {value});
      extreme = extreme ? rewriter_.compute(pairwise_, Element::F16, {*extreme, value}) : value;
    }
    const ValueId total = rewriter_.compute(reduction_.info->form.name, Element::F16, {*extreme});
    return rewriter_.add({"pto.vcvt", {half, Type::mask(2)}, {Type::vreg(Element::F32)}, {{"part", "EVEN"}}},
                         {total, rewriter_.allLanes(2)})[0];
  }

 private:
  /// The unmasked instruction of this name that gives `value` from lanes of `element`; otherwise null.
  const Statement* maker(ValueId value, std::string_view name, Element element) {
    const Statement* found = rewriter_.definition(value);
    return found != nullptr && found->isNamed(name) &&
                   found->info->form.operands.front().element == element && rewriter_.isUnmasked(*found)
               ? found
               : nullptr;
  }

  void collect(ValueId value) {
    if (!seen_.insert(value).second) return;
    if (const Statement* pair = maker(value, pairwise_, Element::F32)) {
      collect(pair->value(0));
      return collect(pair->value(1));
    }
    const Statement* magnitude = maker(value, "pto.vabs", Element::F32);
    const Statement* widening =
        maker(magnitude != nullptr ? magnitude->value(0) : value, "pto.vcvt", Element::F16);
    if (widening == nullptr || widening->info->text("part") != "EVEN" ||
        widening->info->form.results.front().element != Element::F32)
      throw NoMatch{};
    // The bytes are loaded again, so no barrier may lie between.
    const Block& block = rewriter_.block();
    const auto load = std::ranges::find(block, Values{widening->value(0)}, &Statement::results);
    if (load == block.end() || !load->isNamed("pto.vlds") || load->info->text("dist") != "UNPK_B16" ||
        hasBarrier(Block(load, block.end())))
      throw NoMatch{};
    leaves_.emplace(load->address(), magnitude != nullptr);
  }

  Rewriter& rewriter_;
  const Statement& reduction_;
  std::string pairwise_;
  std::set<ValueId> seen_;
  std::set<std::pair<Index, bool>>
      leaves_;  ///< The address of 64 halves, and whether their magnitudes count.
};

}  // namespace

bool narrowExtremes(LoopNest& nest) {
  const std::set<ValueId> used = usedAcrossLanes(nest.body);
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& reduction) -> std::optional<Values> {
    // The second lane of the result is the position of the extreme, which would change.
    if (!reduction.is(ir::OpKind::Extreme) || used.contains(reduction.results[0]) ||
        reduction.info->form.operands.front().element != Element::F32 || !rewriter.isUnmasked(reduction))
      return std::nullopt;
    return Values{Narrower(rewriter, reduction).narrow()};
  });
}

}  // namespace lanesmith::opt
