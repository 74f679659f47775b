#include "search/lift/extremes.h"

#include <algorithm>

#include "ir/op_kind.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;

class Narrower {
 public:
  explicit Narrower(const Analysis& analysis) : analysis_(analysis), function_(analysis.function()) {}

  std::optional<ir::Function> narrow() && {
    function_.body = copy(analysis_.function().body);
    return changed_ ? std::optional(std::move(function_)) : std::nullopt;
  }

 private:
  [[nodiscard]] bool isUnmasked(const ir::Op& op) const {
    const std::optional<ValueId> mask = maskOperandOf(analysis_, op);
    const auto bits = mask ? constantBitsOf(analysis_, *mask) : std::nullopt;
    return !mask || (bits && std::ranges::count(*bits, false) == 0);
  }

  /// The operand of the op that gives `value`, if that is of this kind.
  [[nodiscard]] std::optional<ValueId> behind(ValueId value, ir::OpKind kind) const {
    const ir::Op* op = analysis_.definition(value);
    if (op == nullptr || !ir::isA(op->name, kind) || !isUnmasked(*op)) return std::nullopt;
    return op->operands.front();
  }

  bool narrow(const ir::Op& op, ir::Builder& builder) const {
    if (!isReduction(op) || reductionKind(op) == "add" || !isUnmasked(op) ||
        analysis_.typeOf(op.operands.front()).element != Element::F32)
      return false;
    const std::optional<ValueId> signedValue = behind(op.operands.front(), ir::OpKind::Absolute);
    const std::optional<ValueId> narrow =
        behind(signedValue.value_or(op.operands.front()), ir::OpKind::Conversion);
    const Element element = narrow ? analysis_.typeOf(*narrow).element : Element::F32;
    const bool onBits = signedValue && reductionKind(op) == "max";
    if (onBits ? element != Element::F16 && element != Element::BF16 : element != Element::F16 || signedValue)
      return false;

    const int lanes = analysis_.typeOf(*narrow).lanes;
    const int groups = analysis_.typeOf(op.results.front()).lanes;
    const auto add = [&](const std::string& stem, Values operands, Element type, int count,
                         std::vector<ir::Attribute> attributes = {}) {
      return builder.value("pto.vmi." + stem, std::move(operands), {Type::Kind::LogicalVector, type, count},
                           std::move(attributes));
    };
    const Element compared = onBits ? Element::U16 : element;
    ValueId value = *narrow;
    if (onBits) {
      const ValueId magnitude = add("vbrc", {builder.constant(Element::I16, INT16_MAX)}, compared, lanes);
      value = add("vand", {add("vinterpret_cast", {value}, compared, lanes), magnitude}, compared, lanes);
    }
    const ValueId all = builder.value("pto.vmi.create_mask", {builder.constant(Element::Index, lanes)},
                                      {Type::Kind::LogicalMask, Element::I1, lanes});
    value = add("vc" + std::string(reductionKind(op)), {value, all}, compared, groups,
                {{"group", int64_t{groups}}});
    add("vcvt", {onBits ? add("vinterpret_cast", {value}, element, groups) : value}, Element::F32, groups);
    builder.region().ops.back().results = op.results;
    return true;
  }

  ir::Region copy(const ir::Region& from) {
    ir::Region region{from.arguments};
    for (const ir::Op& op : from.ops) {
      ir::Builder builder(function_, region, op.location);
      if (narrow(op, builder)) {
        changed_ = true;
        continue;
      }
      ir::Op& kept = region.ops.emplace_back(withoutRegions(op));
      for (const ir::Region& nested : op.regions) kept.regions.push_back(copy(nested));
    }
    return region;
  }

  const Analysis& analysis_;
  ir::Function function_;
  bool changed_ = false;
};

}  // namespace

std::optional<ir::Function> narrowExtremes(const isa::Isa& isa, const ir::Function& function) {
  const Analysis analysis(isa, function);
  return Narrower(analysis).narrow();
}

}  // namespace lanesmith::lift
