#include "search/lift/generate.h"

#include <algorithm>
#include <numeric>

#include "search/lift/edges.h"
#include "search/lift/scalar_code.h"

namespace lanesmith::lift {
namespace {

using ir::Element;

/// `at` counts units from the start of the run, and is a multiple of the tile's size unless it is constant.
search::PortBinding bindStream(ScalarCode& code, const PortSource& source, Element element, int64_t units,
                               const Affine& at) {
  const int64_t size = ir::bytes(element);
  const int64_t common = std::gcd(source.stride / size, units);
  Affine moved;
  if (at.isConstant()) {
    moved = {at.constant * source.stride / units};
  } else if (source.stride != 0) {
    moved = (common == units ? at : code.binary("divui", at, {units / common})) * (source.stride / common);
  }
  const auto [pointer, offset] =
      code.address(source.origin.address + moved, source.origin.address.constant, element);
  return {pointer, offset == Affine{} ? std::nullopt : std::optional(code.index(offset))};
}

/// Returns the registers of the first output; none for a stream.
std::vector<ir::ValueId> emitTile(const Analysis& analysis, ir::Builder& builder, const Piece& piece,
                                  const Affine& at, const Affine& length) {
  ScalarCode code(analysis, builder);
  const Posed& posed = *piece.posed;
  search::Bindings bindings;
  for (size_t i = 0; i < posed.inputs.size(); ++i) {
    const Element element = posed.problem.inputs[i].element;
    const Origin& origin = posed.inputs[i].origin;
    if (origin.kind == Origin::Kind::Memory) {
      bindings.inputs.push_back(bindStream(code, posed.inputs[i], element, posed.units, at));
      continue;
    }
    const bool typed = analysis.typeOf(origin.value).element == element;
    bindings.inputs.emplace_back().registers = {
        typed ? origin.value : builder.value("pto.vbitcast", {origin.value}, ir::Type::vreg(element))};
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

/// `value` is not negative.
Affine quotientUp(ScalarCode& code, const Affine& value, int64_t divisor) {
  return divisor == 1 ? value : code.binary("divui", value + (divisor - 1), {divisor});
}

/// Never negative.
Affine lengthOf(ScalarCode& code, const Run& run) {
  if (const auto length = run.length()) return {*length};
  Affine length{run.units};
  if (const auto& loop = run.unbounded) {
    const Affine extent = code.binary("maxsi", loop->extent, {});
    // The usual tail: the count is what is left of the loop's own range.
    if (run.count && loop->step == run.units * run.count->perUnit && run.count->form == loop->extent)
      return quotientUp(code, extent, run.count->perUnit);
    length = quotientUp(code, extent, loop->step) * run.units;
  }
  if (!run.count) return length;
  const auto& [form, element, value, isUnsigned, perUnit] = *run.count;
  const Affine count = value ? code.widened(*value, isUnsigned) : code.wrapped(form, element, isUnsigned);
  return code.binary("minsi", length,
                     quotientUp(code, isUnsigned ? count : code.binary("maxsi", count, {}), perUnit));
}

void emitPlan(const Analysis& analysis, ir::Builder& builder, const Plan& plan) {
  ScalarCode code(analysis, builder);
  const Affine length = lengthOf(code, *plan.run);
  Affine start;
  for (const Piece& piece : plan.pieces) {
    const int64_t units = piece.posed->units;
    const bool masked = piece.posed->problem.prefix;
    Affine end = length;
    if (!masked && length.isConstant()) {
      end.constant -= (length - start).constant % units;
    } else if (!masked && (plan.run->count || plan.run->units % units != 0)) {
      end = Affine::atom(code.index(length - code.binary("remui", length, {units})));
    }
    const Affine extent = end - start;
    if (extent.isConstant() ? extent.constant <= units
                            : masked && !plan.run->unbounded && plan.run->units <= units) {
      if (extent != Affine{}) emitTile(analysis, builder, piece, start, length);
    } else {
      const ir::ValueId lower = code.index(start);
      const ir::ValueId upper = code.index(end);
      builder.loop(lower, upper, code.index({units}), {}, [&](ir::Builder& body, ir::ValueId at, auto) {
        emitTile(analysis, body, piece, Affine::atom(at), length);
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
        if ((gone || moved) && analysis_.isUsed(result) && analysis_.form(result) != Affine::atom(result)) {
          replaced_[result] = ScalarCode(analysis_, builder).recompute(result);
        }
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
