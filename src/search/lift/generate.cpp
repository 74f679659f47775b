#include "search/lift/generate.h"

#include <algorithm>
#include <numeric>

#include "analysis/index_code.h"
#include "ir/integers.h"
#include "search/lift/edges.h"

namespace lanesmith::lift {
namespace {

using ir::Element;

/// Turns indices into ops at the end of one region.
class Code {
 public:
  Code(const Analysis& analysis, ir::Builder& builder)
      : evolution_(analysis.evolution()), code_(builder, Element::Index) {}

  [[nodiscard]] ir::ValueId index(const Index& index) {
    return value(index, ir::Type::scalar(Element::Index));
  }
  [[nodiscard]] ir::ValueId value(const Index& index, const ir::Type& type) {
    const bool isAbsolute = isPointer(type) && !index.root();
    return code_.value(evolution_.overInductions(
                           isAbsolute ? index.variablePart() + Atom::absolute(index.constant()) : index),
                       type);
  }

 private:
  const analysis::Evolution& evolution_;
  analysis::IndexCode code_;
};

/// `at` counts units from the start of the run, and is a multiple of the tile's size unless it is constant.
search::PortBinding bindStream(Code& code, const PortSource& source, Element element, int64_t units,
                               const Index& at) {
  const int64_t size = ir::bytes(element);
  const int64_t common = std::gcd(source.stride / size, units);
  const Index moved = at.isConstant() ? at.constant() * source.stride / units
                                      : quotient(at, units / common) * (source.stride / common);
  const Index& address = source.origin.address;
  const Index base = address.root() ? Index(*address.root()) : address.constant();
  const Index offset = quotient(address + moved - base, size);
  return {code.value(base, ir::Type::pointer(element)),
          offset == 0 ? std::nullopt : std::optional(code.index(offset))};
}

/// Returns the registers of the first output; none for a stream.
std::vector<ir::ValueId> emitTile(const Analysis& analysis, ir::Builder& builder, const Piece& piece,
                                  const Index& at, const Index& length) {
  Code code(analysis, builder);
  const Posed& posed = *piece.posed;
  search::Bindings bindings;
  for (size_t i = 0; i < posed.inputs.size(); ++i) {
    const Element element = posed.problem.inputs[i].element;
    const Origin& origin = posed.inputs[i].origin;
    if (origin.kind == Origin::Kind::Memory) {
      bindings.inputs.push_back(bindStream(code, posed.inputs[i], element, posed.units, at));
      continue;
    }
    bindings.inputs.emplace_back().registers = {builder.bitcast(origin.value, ir::Type::vreg(element))};
  }
  for (size_t i = 0; i < posed.outputs.size(); ++i) {
    const search::Port& port = posed.problem.outputs[i].port;
    if (posed.outputs[i].origin.kind != Origin::Kind::Memory) {
      bindings.outputs.emplace_back();
      continue;
    }
    bindings.outputs.push_back(bindStream(code, posed.outputs[i], port.element, posed.units, at));
    if (posed.problem.prefix)
      bindings.outputs.back().remaining = code.index((length - at) * (port.lanes / posed.units));
  }
  for (const ScalarOperand& scalar : posed.scalars) {
    bindings.scalars.push_back(scalar.value ? *scalar.value : builder.constant(scalar.element, scalar.bits));
  }
  return search::instantiate(piece.lowering, bindings, builder).front();
}

Index quotientUp(const Index& value, int64_t divisor) { return quotient(value + (divisor - 1), divisor); }

/// Never negative.
Index lengthOf(const Run& run) {
  if (const auto length = run.length()) return *length;
  const std::optional<CountedLoop>& loop = run.unbounded;
  const Index length = loop ? loop->trips * run.units : run.units;
  if (!run.count) return length;
  const auto& [form, element, isExact, isUnsigned, perUnit] = *run.count;
  // The usual tail: the count is what is left of the loop's own range.
  if (loop && loop->step == run.units * perUnit && form == loop->extent)
    return quotientUp(maximum(form, 0), perUnit);
  const ir::Element type =
      ir::integerOf(ir::bits(element), isUnsigned ? ir::Sign::Unsigned : ir::Sign::Signed);
  return minimum(length, quotientUp(maximum(isExact ? form : wrapped(form, type), 0), perUnit));
}

void emitPlan(const Analysis& analysis, ir::Builder& builder, const Plan& plan) {
  Code code(analysis, builder);
  const Index length = lengthOf(*plan.run);
  Index start;
  for (const Piece& piece : plan.pieces) {
    const int64_t units = piece.posed->units;
    const bool masked = piece.posed->problem.prefix;
    const Index base = length.isConstant() ? start : 0;
    const Index end = masked ? length : base + quotient(length - base, units) * units;
    const Index extent = end - start;
    if (extent.isConstant() ? extent.constant() <= units
                            : masked && !plan.run->unbounded && plan.run->units <= units) {
      if (extent != 0) emitTile(analysis, builder, piece, start, length);
    } else {
      const ir::ValueId lower = code.index(start);
      const ir::ValueId upper = code.index(end);
      builder.loop(lower, upper, code.index(units), {}, [&](ir::Builder& body, ir::ValueId at, auto) {
        emitTile(analysis, body, piece, Atom::value(at, {0, length.range().high}), length);
        return std::vector<ir::ValueId>();
      });
    }
    start = end;
  }
}

/// Gives each of `made` the place of the op that it stands for, where only one place has an op of its name.
/// So the author's comments find their statements again.
void inheritLocations(const Analysis& analysis, const Run& run, std::span<ir::Op> made) {
  std::map<std::string, std::map<std::string, Location>> places;
  for (const ir::Op* store : run.stores) {
    std::vector<const ir::Op*> ops = cone(analysis, store->operands);
    ops.push_back(store);
    for (const ir::Op* op : ops) places[op->name].emplace(op->location.str(), op->location);
  }
  const auto inherit = [&](ir::Op& op) {
    const auto found = places.find(op.name);
    if (op.regions.empty() && found != places.end() && found->second.size() == 1)
      op.location = found->second.begin()->second;
  };
  for (ir::Op& op : made) {
    inherit(op);
    for (ir::Region& region : op.regions) ir::walk(region, inherit);
  }
}

class Generator {
 public:
  Generator(const Analysis& analysis, std::span<const Plan> plans)
      : analysis_(analysis), function_(analysis.function()) {
    for (const Plan& plan : plans) {
      anchored_[plan.run->anchor] = &plan;
      for (const ir::Op* store : plan.run->stores) {
        dropped_.insert(store);
        for (const ir::Op* op : cone(analysis, store->operands)) feeding_.insert(op);
      }
    }
  }

  ir::Function generate() && {
    function_.body = copy(analysis_.function().body);
    ir::walk(function_.body, [&](ir::Op& op) {
      for (ir::ValueId& operand : op.operands) {
        while (replaced_.contains(operand)) operand = replaced_.at(operand);
      }
    });
    return std::move(function_);
  }

 private:
  ir::Region copy(const ir::Region& from) {
    ir::Region region{from.arguments};
    for (const ir::Op& op : from.ops) {
      ir::Builder builder(function_, region, op.location);
      const auto plan = anchored_.find(&op);
      const bool gone = plan != anchored_.end() || dropped_.contains(&op);
      if (plan != anchored_.end() && op.name == kSplit) {
        const std::vector<ir::ValueId> registers =
            emitTile(analysis_, builder, plan->second->pieces.front(), {}, {});
        for (size_t i = 0; i < registers.size(); ++i) replaced_[op.results[i]] = registers[i];
        continue;
      }
      if (plan != anchored_.end()) {
        const size_t first = region.ops.size();
        emitPlan(analysis_, builder, *plan->second);
        inheritLocations(analysis_, *plan->second->run, std::span(region.ops).subspan(first));
      }
      if (!gone) {
        ir::Op kept = withoutRegions(op);
        for (const ir::Region& nested : op.regions) kept.regions.push_back(copy(nested));
        region.ops.push_back(std::move(kept));
      }
      // A load that also moves its pointer could not die otherwise.
      for (const ir::ValueId result : op.results) {
        const bool moved = feeding_.contains(&op) && isPointer(analysis_.typeOf(result));
        const Index& form = analysis_.form(result);
        if ((gone || moved) && analysis_.isUsed(result) && form != Atom::pointer(result, 1))
          replaced_[result] = Code(analysis_, builder).value(form, analysis_.typeOf(result));
      }
    }
    return region;
  }

  const Analysis& analysis_;
  std::map<const ir::Op*, const Plan*> anchored_;
  std::set<const ir::Op*> dropped_;
  std::set<const ir::Op*> feeding_;
  std::map<ir::ValueId, ir::ValueId> replaced_;
  ir::Function function_;
};

}  // namespace

ir::Function generate(const Analysis& analysis, std::span<const Plan> plans) {
  return Generator(analysis, plans).generate();
}

}  // namespace lanesmith::lift
