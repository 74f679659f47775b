#include "search/lift/edges.h"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "ir/builder.h"
#include "search/lift/analysis.h"
#include "search/lift/evaluate.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;
using Values = std::vector<ValueId>;

constexpr int kBlocks = 8;

/// The VPTO ops of one kind of reduction.
struct Reduction {
  std::string ofRegister;
  std::string ofBlocks;
  std::string ofLanes;
};

std::optional<Reduction> reductionOf(const ir::Op& op) {
  for (const std::string_view word : {"add", "max", "min"}) {
    const bool named = op.name == fmt::format("pto.vmi.vc{}", word) ||
                       (op.name.starts_with("pto.vmi.") &&
                        op.name.find(fmt::format("reduce_{}", word)) != std::string::npos);
    if (named)
      return Reduction{fmt::format("pto.vc{}", word), fmt::format("pto.vcg{}", word),
                       fmt::format("pto.v{}", word)};
  }
  return std::nullopt;
}

bool isLogicalVector(const Type& type) { return type.is(Type::Kind::LogicalVector); }

int lanesOf(Element element) { return Type::vreg(element).lanes; }

std::vector<Type> registersOf(const Type& logical) {
  return {static_cast<size_t>(ceilDiv(logical.lanes, lanesOf(logical.element))), Type::vreg(logical.element)};
}

class EdgeLowering {
 public:
  explicit EdgeLowering(const Analysis& analysis) : analysis_(analysis), function_(analysis.function()) {}

  ir::Function lower() && {
    function_.body = lower(analysis_.function().body, {}, false);
    return std::move(function_);
  }

 private:
  using Renaming = std::map<ValueId, ValueId>;

  /// With `physical`, the region takes and gives registers in place of logical vectors.
  ir::Region lower(const ir::Region& from, Renaming renamed, bool physical) {
    ir::Region region;
    ir::Builder builder(function_, region, from.ops.empty() ? Location{} : from.ops.front().location);
    region.arguments = physical ? receive(builder, from.arguments, renamed) : from.arguments;
    for (const ir::Op& original : from.ops) {
      builder.locate(original.location);
      ir::Op op = withoutRegions(original);
      for (ValueId& operand : op.operands) {
        if (renamed.contains(operand)) operand = renamed.at(operand);
      }
      if (reduce(builder, op, renamed)) continue;
      const bool forwards =
          (op.name == "scf.for" || op.name == "scf.if") &&
          std::ranges::any_of(op.results, [&](ValueId result) { return isLogicalVector(typeOf(result)); });
      if (forwards || (physical && op.name == "scf.yield")) op.operands = send(builder, op.operands);
      for (const ir::Region& nested : original.regions)
        op.regions.push_back(lower(nested, renamed, forwards));
      const size_t position = region.ops.size();
      region.ops.push_back(std::move(op));
      if (!forwards) continue;
      Values results = receive(builder, original.results, renamed);
      region.ops[position].results = std::move(results);
    }
    return region;
  }

  [[nodiscard]] Type typeOf(ValueId value) const { return function_.typeOf(value); }

  [[nodiscard]] bool isComputed(ValueId value) const {
    const ir::Op* op = value < analysis_.function().values.size() ? analysis_.definition(value) : nullptr;
    return op != nullptr && isInstruction(*op) && !analysis_.instruction(*op)->traits().loads;
  }

  Values split(ir::Builder& builder, ValueId logical) {
    if (const auto known = registers_.find(logical); known != registers_.end()) return known->second;
    return builder.op(std::string(kSplit), {logical}, registersOf(typeOf(logical)));
  }

  ValueId join(ir::Builder& builder, const Values& registers, const Type& type, int slots) {
    const ValueId logical = builder.value("lanesmith.join", registers, type, {{"slots", int64_t{slots}}});
    if (slots == lanesOf(type.element)) registers_[logical] = registers;
    return logical;
  }

  /// `values`, with registers in place of each logical vector.
  Values send(ir::Builder& builder, const Values& values) {
    Values sent;
    for (const ValueId value : values) {
      const Values parts = isLogicalVector(typeOf(value)) ? split(builder, value) : Values{value};
      sent.insert(sent.end(), parts.begin(), parts.end());
    }
    return sent;
  }

  /// The same for values yet to be defined, which it then joins again.
  Values receive(ir::Builder& builder, const Values& values, Renaming& renamed) {
    Values received;
    for (const ValueId value : values) {
      const Type type = typeOf(value);
      Values parts{value};
      if (isLogicalVector(type)) {
        parts.clear();
        for (const Type& part : registersOf(type)) parts.push_back(function_.addValue(part));
        renamed[value] = join(builder, parts, type, lanesOf(type.element));
      }
      received.insert(received.end(), parts.begin(), parts.end());
    }
    return received;
  }

  /// One mask for each register of `type`, for as many lanes as `count`, an index, says.
  Values prefixMasks(ir::Builder& builder, ValueId count, const Type& type) {
    const Type index = Type::scalar(Element::Index);
    const Type word = Type::scalar(Element::I32);
    const Type mask = Type::mask(ir::bytes(type.element));
    count = builder.value("arith.maxsi", {count, builder.constant(Element::Index, 0)}, index);
    count = builder.value("arith.minsi", {count, builder.constant(Element::Index, type.lanes)}, index);
    count = builder.value("arith.index_cast", {count}, word);
    Values masks;
    for (size_t left = registersOf(type).size(); left > 0; --left) {
      const Values made =
          builder.op(fmt::format("pto.plt_b{}", ir::bits(type.element)), {count}, {mask, word});
      masks.push_back(made[0]);
      count = made[1];
    }
    return masks;
  }

  /// Combines adjacent pairs, in the order of the logical op.
  static ValueId combine(ir::Builder& builder, const std::string& name, Values values, ValueId all,
                         const Type& type) {
    while (values.size() > 1) {
      Values next;
      for (size_t i = 0; i < values.size(); i += 2) {
        next.push_back(i + 1 < values.size() ? builder.value(name, {values[i], values[i + 1], all}, type)
                                             : values[i]);
      }
      values = std::move(next);
    }
    return values.front();
  }

  /// False unless `op` reduces blocks, whole registers or the whole vector, under a prefix mask.
  bool reduce(ir::Builder& builder, const ir::Op& op, Renaming& renamed) {
    const std::optional<Reduction> kind = reductionOf(op);
    const ir::Op* maker = kind ? analysis_.definition(op.operands.back()) : nullptr;
    if (maker == nullptr || maker->name != "pto.vmi.create_mask") return false;
    const Type input = typeOf(op.operands.front());
    const Type vreg = Type::vreg(input.element);
    const Type mask = Type::mask(ir::bytes(input.element));
    const int groups = typeOf(op.results.front()).lanes;
    const int length = input.lanes / groups;
    const bool blocks = groups > 1 && length == vreg.lanes / kBlocks;
    const std::string& name = blocks ? kind->ofBlocks : kind->ofRegister;
    if ((groups > 1 && !blocks && length % vreg.lanes != 0) ||
        !analysis_.isa().find({name, {vreg, mask}, {vreg}}))
      return false;

    Values parts = split(builder, op.operands.front());
    // Later users take what was computed here, unless loading it again is all it costs.
    const ValueId operand = op.operands.front();
    if (isComputed(operand)) renamed[operand] = join(builder, parts, input, vreg.lanes);

    const ValueId all = builder.value(fmt::format("pto.pset_b{}", ir::bits(input.element)), {}, mask,
                                      {{"pattern", "PAT_ALL"}});
    const Affine& count = analysis_.form(maker->operands.front());
    const bool whole = count.isConstant() && count.constant >= input.lanes && input.lanes % vreg.lanes == 0;
    const Values masks =
        whole ? Values(parts.size(), all) : prefixMasks(builder, maker->operands.front(), input);
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = builder.value(name, {parts[i], masks[i]}, vreg);
    if (!blocks) {
      const auto each = std::ssize(parts) / groups;
      Values totals;
      for (auto first = parts.begin(); first != parts.end(); first += each) {
        const ValueId total = combine(builder, kind->ofLanes, {first, first + each}, all, vreg);
        totals.push_back(builder.value("pto.vdup", {total, all}, vreg, {{"position", "LOWEST"}}));
      }
      parts = std::move(totals);
    }
    renamed[op.results.front()] = join(builder, parts, typeOf(op.results.front()), blocks ? kBlocks : 1);
    return true;
  }

  const Analysis& analysis_;
  ir::Function function_;
  std::map<ValueId, Values> registers_;  ///< Of the logical vectors that were joined from whole registers.
};

}  // namespace

ir::Function lowerEdges(const isa::Isa& isa, ir::Function function) {
  if (std::ranges::none_of(function.values, isLogicalVector, &ir::ValueInfo::type)) return function;
  const Analysis analysis(isa, function);
  return EdgeLowering(analysis).lower();
}

}  // namespace lanesmith::lift
