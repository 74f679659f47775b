#include "emit/ave_ops.h"

#include <utility>

#include "emit/ave_instructions.h"
#include "emit/ave_unaligned.h"
#include "emit/ave_values.h"
#include "ir/ascendnpu.h"
#include "ir/dead_code.h"
#include "ir/op_kind.h"
#include "ir/views.h"

namespace lanesmith::emit {
namespace {

using ir::Builder;
using ir::Element;
using ir::Op;
using ir::Type;
using Values = std::vector<ir::ValueId>;

class Translator {
 public:
  explicit Translator(const ir::Function& original) : original_(original), values_(original, made_) {}

  ir::Function run() && {
    made_.name = original_.name;
    for (const Type& type : original_.resultTypes) made_.resultTypes.push_back(AveValues::typeFor(type));
    region(original_.body, made_.body);
    ir::removeDeadScaffolding(made_);
    return std::move(made_);
  }

 private:
  void region(const ir::Region& from, ir::Region& to) {
    for (const Op& op : from.ops) {
      Builder builder(made_, to, op.location);
      if (ir::isVectorScope(op)) {
        scope(op, to);
      } else if (ir::isFor(op)) {
        loop(op, builder);
      } else if (!op.regions.empty() || !ir::isA(op.name, ir::Dialect::Vpto, ir::Dialect::Vmi)) {
        copy(op, to);
      } else if (ir::isA(op.name, ir::OpKind::PointerArithmetic)) {
        pointer(op, builder);
      } else if (op.isBitcast()) {
        values_.bind(op.results[0],
                     values_.cast(builder, values_[op.operands[0]], values_.resultTypes(op)[0]));
      } else if (ir::isA(op.name, ir::OpKind::UnalignedAccess)) {
        translateUnalignedAccess(original_, op, values_, builder);
      } else {
        translateInstruction(original_, op, values_, builder);
      }
    }
  }

  /// Translates the ops of `from` but its `scf.yield`, and returns what that gives.
  Values inlined(ir::Region from, ir::Region& to) {
    Values given;
    if (!from.ops.empty() && ir::isYield(from.ops.back())) {
      given = from.ops.back().operands;
      from.ops.pop_back();
    }
    region(from, to);
    return given;
  }

  void scope(const Op& op, ir::Region& to) {
    // Separate scopes run in order. Within one, that takes a barrier.
    Builder builder(made_, to, op.location);
    if (std::exchange(hadScope_, true)) builder.op("ave.hir.membar", {builder.constant(Element::I32, 0)}, {});
    values_.bind(op.results, values_.mapped({.operands = inlined(op.regions.front(), to)}));
  }

  void copy(const Op& op, ir::Region& to) {
    Op made{op.name, values_.mapped(op), {}, op.attributes, {}, op.location};
    const auto fresh = [&](ir::ValueId value) {
      values_.requireNoPointer(op, value);
      values_.bind(value, made_.addValue(AveValues::typeFor(original_.typeOf(value))));
      return values_[value];
    };
    for (const ir::Region& nested : op.regions) {
      ir::Region& own = made.regions.emplace_back();
      for (const ir::ValueId argument : nested.arguments) own.arguments.push_back(fresh(argument));
      region(nested, own);
    }
    for (const ir::ValueId result : op.results) made.results.push_back(fresh(result));
    to.ops.push_back(std::move(made));
  }

  /// A loop carries a pointer as its offset.
  void loop(const Op& op, Builder& builder) {
    const std::span<const ir::ValueId> initial = std::span(op.operands).subspan(3);
    std::vector<Place> starts(initial.size());
    Values carried;
    for (size_t i = 0; i < initial.size(); ++i) {
      if (values_.isPointer(initial[i])) starts[i] = values_.placeOf(builder, initial[i]);
      carried.push_back(starts[i].offset ? *starts[i].offset : values_[initial[i]]);
    }
    const auto bindCarried = [&](std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) {
      for (size_t i = 0; i < to.size(); ++i) {
        values_.bind(from[i], to[i]);
        if (starts[i].offset) values_.bindPointer(from[i], {starts[i].memref, to[i]});
      }
    };
    const ir::Region& body = op.regions.front();
    const auto fill = [&](Builder& inner, ir::ValueId counter, std::span<const ir::ValueId> arguments) {
      values_.bind(body.arguments.front(), counter);
      bindCarried(std::span(body.arguments).subspan(1), arguments);
      Values next = inlined(body, inner.region());
      for (size_t i = 0; i < next.size(); ++i) {
        const Place place = starts[i].offset ? values_.placeOf(inner, next[i]) : Place{};
        if (place.memref != starts[i].memref) refuse(op, "it carries a pointer from one buffer to another");
        next[i] = place.offset ? *place.offset : values_[next[i]];
      }
      return next;
    };
    bindCarried(op.results, builder.loop(values_[op.operands[0]], values_[op.operands[1]],
                                         values_[op.operands[2]], carried, fill));
  }

  void pointer(const Op& op, Builder& builder) {
    const ir::ValueId result = op.results[0];
    if (!values_.isPointer(result) || original_.typeOf(result).space != ir::Space::Unified)
      refuse(op, "its result is not in the unified buffer");
    if (!values_.isPointer(op.operands[0])) {
      values_.bindPointer(
          result, values_.placeAt(builder, values_[op.operands[0]], original_.typeOf(result).element));
    } else {
      values_.bindPointer(
          result, values_.placeOf(builder, op.operands[0],
                                  op.operands.size() > 1 ? std::optional(op.operands[1]) : std::nullopt));
    }
  }

  const ir::Function& original_;
  ir::Function made_;
  AveValues values_;
  bool hadScope_ = false;
};

}  // namespace

ir::Function inAveOps(const ir::Function& function) { return Translator(function).run(); }

}  // namespace lanesmith::emit
