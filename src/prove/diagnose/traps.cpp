#include "prove/diagnose/traps.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "ir/pressure.h"
#include "ir/views.h"
#include "prove/diagnose/vendor_rules.h"

namespace lanesmith::prove {
namespace {

using Severity = Finding::Severity;

void checkPressure(const ir::Function& function, ir::Type::Kind kind, int available,
                   std::vector<Finding>& findings) {
  const ir::Pressure peak = peakPressure(function, kind);
  if (peak.live <= available) return;
  findings.push_back(
      {Severity::Error, "too-many-registers", peak.at->location,
       fmt::format("{} {} registers are live here, and the unit has {}; the rest spill to the Unified Buffer",
                   peak.live, kind == ir::Type::Kind::Mask ? "predicate" : "vector", available)});
}

/// These leave zeros between the bits of their own lanes.
bool makesLaneMask(const ir::Op& op) {
  using enum ir::OpKind;
  return ir::isA(op.name, PatternMask, TailMask, PositionMask, Comparison);
}

void checkMask(const ir::Function& function, const ir::Op& op, const isa::Traits& traits, const ir::Op& maker,
               std::vector<Finding>& findings) {
  if (!makesLaneMask(maker) || !function.typeOf(maker.results[0]).is(ir::Type::Kind::Mask)) return;
  const std::string_view pattern = maker.text("pattern");
  if (traits.ignoresMask) {
    // Only the store of one element is content with less than a block.
    const bool onePoint = traits.alignment < ir::kBlockBytes;
    if (pattern == "PAT_ALL" || (onePoint && !pattern.empty() && pattern != "PAT_ALLF")) return;
    findings.push_back(
        {Severity::Warning, "ignored-mask", op.location,
         fmt::format(
             "{} {} ignores its mask and always writes its whole footprint, so it is not safe in a tail",
             op.name, op.text("dist"))});
    return;
  }
  const int made = bytes(function.typeOf(maker.results[0]).element);
  size_t dead = 0;
  for (size_t bit = 0; bit < traits.maskBits.size(); ++bit)
    dead += traits.maskBits[bit] && bit % made != 0 ? 1 : 0;
  const bool combinesMasks = std::ranges::all_of(
      op.operands, [&](ir::ValueId value) { return function.typeOf(value).is(ir::Type::Kind::Mask); });
  if (dead == 0 || combinesMasks || traits.maskLaneBytes == 0 || pattern == "PAT_VL1" ||
      pattern == "PAT_ALLF")
    return;
  findings.push_back({Severity::Warning, "narrow-mask", op.location,
                      fmt::format("the mask of {} was made for {}-bit lanes, so {} of the {} lanes that it "
                                  "governs here are always off",
                                  op.name, made * 8, dead, traits.maskBits.count())});
}

}  // namespace

std::vector<Finding> illegalForms(const isa::Isa& isa, const ir::Function& function) {
  const std::vector<std::string> known = isa.opNames();
  std::vector<Finding> findings;
  walk(function.body, [&](const ir::Op& op) {
    try {
      if (ir::isInstruction(op)) std::ignore = isa.bind(function, op);
    } catch (const Error& error) {
      if (std::ranges::count(known, op.name) == 0) throw;
      findings.push_back({Severity::Error, "illegal-form", error.where(), error.message()});
    }
  });
  return findings;
}

std::vector<Finding> traps(const isa::Isa& isa, const ir::Function& function) {
  std::vector<Finding> findings = vendorRules(function);
  checkPressure(function, ir::Type::Kind::Register, ir::kVectorRegisters, findings);
  checkPressure(function, ir::Type::Kind::Mask, ir::kMaskRegisters, findings);
  std::map<ir::ValueId, const ir::Op*> makers;
  walk(function.body, [&](const ir::Op& op) {
    for (const ir::ValueId result : op.results)
      makers[result] = op.isBitcast() ? makers[op.operands[0]] : &op;
    if (!ir::isInstruction(op)) return;
    const isa::Traits& traits = isa.bind(function, op).traits();
    if (!traits.listed) {
      findings.push_back(
          {Severity::Warning, "unlisted-form", op.location,
           fmt::format("this form of {} is not one that both PTOAS and the vendor list", op.name)});
    }
    const ir::Op* maker = traits.maskOperand >= 0 ? makers[op.operands.at(traits.maskOperand)] : nullptr;
    if (maker != nullptr) checkMask(function, op, traits, *maker, findings);
  });
  return findings;
}

}  // namespace lanesmith::prove
