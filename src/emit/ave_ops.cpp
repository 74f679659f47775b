#include "emit/ave_ops.h"

#include <utility>

#include <fmt/format.h>

#include "emit/ave_values.h"
#include "ir/ascendnpu.h"
#include "ir/cleanup.h"

namespace lanesmith::emit {
namespace {

using ir::Builder;
using ir::Element;
using ir::Op;
using ir::Type;
using ir::ascendnpu::Instruction;
using Values = std::vector<ir::ValueId>;

[[noreturn]] void refuse(const Op& op, std::string_view why) {
  throw Error(op.location, fmt::format("cannot write {} as ave: {}", op.name, why));
}

bool isBitwise(std::string_view name) {
  return name == "ave.hir.vand" || name == "ave.hir.vor" || name == "ave.hir.vxor" || name == "ave.hir.vnot";
}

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
  [[nodiscard]] bool isPointer(ir::ValueId value) const {
    return original_.typeOf(value).is(Type::Kind::Pointer);
  }

  [[nodiscard]] std::vector<Type> resultTypes(const Op& op) const {
    std::vector<Type> types;
    for (const ir::ValueId result : op.results) types.push_back(AveValues::typeFor(original_.typeOf(result)));
    return types;
  }

  [[nodiscard]] Values mapped(const Op& op) const {
    Values found;
    for (const ir::ValueId operand : op.operands) {
      if (isPointer(operand)) refuse(op, "the dialect has no such use of a pointer");
      found.push_back(values_[operand]);
    }
    return found;
  }

  void bind(const Values& from, const Values& to) {
    for (size_t i = 0; i < to.size(); ++i) values_.bind(from[i], to[i]);
  }

  void region(const ir::Region& from, ir::Region& to) {
    for (const Op& op : from.ops) {
      Builder builder(made_, to, op.location);
      if (op.name == "pto.vecscope") {
        scope(op, to);
      } else if (op.name == "scf.for") {
        loop(op, builder);
      } else if (!op.regions.empty() || !op.name.starts_with("pto.")) {
        copy(op, to);
      } else if (op.name == "pto.addptr" || op.name == "pto.castptr") {
        pointer(op, builder);
      } else if (op.isBitcast()) {
        values_.bind(op.results[0], values_.cast(builder, values_[op.operands[0]], resultTypes(op)[0]));
      } else {
        instruction(op, builder);
      }
    }
  }

  /// Translates the ops of `from` but its `scf.yield`, and returns what that gives.
  Values inlined(ir::Region from, ir::Region& to) {
    Values given;
    if (!from.ops.empty() && from.ops.back().name == "scf.yield") {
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
    bind(op.results, mapped({.operands = inlined(op.regions.front(), to)}));
  }

  void copy(const Op& op, ir::Region& to) {
    Op made{op.name, mapped(op), {}, op.attributes, {}, op.location};
    const auto fresh = [&](ir::ValueId value) {
      if (isPointer(value)) refuse(op, "the dialect has no such use of a pointer");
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
      if (isPointer(initial[i])) starts[i] = values_.placeOf(builder, initial[i]);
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
    if (!isPointer(result) || original_.typeOf(result).space != ir::Space::Unified)
      refuse(op, "its result is not in the unified buffer");
    if (!isPointer(op.operands[0])) {
      values_.bindPointer(
          result, values_.placeAt(builder, values_[op.operands[0]], original_.typeOf(result).element));
    } else {
      values_.bindPointer(
          result, values_.placeOf(builder, op.operands[0],
                                  op.operands.size() > 1 ? std::optional(op.operands[1]) : std::nullopt));
    }
  }

  void instruction(const Op& op, Builder& builder) {
    std::vector<Element> elements;
    for (const Values* values : {&op.operands, &op.results}) {
      for (const ir::ValueId value : *values) {
        if (original_.typeOf(value).is(Type::Kind::Register))
          elements.push_back(original_.typeOf(value).element);
      }
    }
    const std::optional<Instruction> made = ir::ascendnpu::instructionFor(op.name, op.attributes, elements);
    if (!made) refuse(op, "the dialect lacks this instruction, or this form of it");
    if (made->name == "ave.hir.vload" || made->name == "ave.hir.masked_store") {
      access(op, *made, builder);
    } else if (made->name == "ave.hir.membar") {
      const std::string kind(ir::ascendnpu::theirName("barrier", op.text("kind")));
      if (kind.empty()) refuse(op, "the dialect lacks this kind of barrier");
      builder.op(made->name, {builder.constant(Element::I32, std::stoi(kind))}, {});
    } else if (made->name.starts_with("ave.hir.plt")) {
      counted(op, *made, builder);
    } else {
      laneWise(op, *made, builder);
    }
  }

  void access(const Op& op, const Instruction& made, Builder& builder) {
    const bool stores = op.name == "pto.vsts";
    const ir::ValueId base = op.operands[stores ? 1 : 0];
    const Place moved = values_.placeOf(builder, base, op.operands[stores ? 2 : 1]);
    // The post-update form uses its pointer as it is, and then moves it.
    const bool updates = !op.results.empty() && isPointer(op.results.back());
    const Place place = updates ? values_.placeOf(builder, base) : moved;
    if (updates) values_.bindPointer(op.results.back(), moved);
    const Type held = Type::vreg(made_.typeOf(place.memref).element);
    Values operands{place.memref, place.offset.value_or(0)};
    if (stores) {
      operands.push_back(values_.cast(builder, values_[op.operands[3]], Type::mask(ir::bytes(held.element))));
      operands.push_back(values_.cast(builder, values_[op.operands[0]], held));
    }
    const size_t registers = op.results.size() - (updates ? 1 : 0);
    const Values loaded =
        registers == 2 && held.element != Element::F32
            ? loadWordPairs(place, builder)
            : builder.op(made.name, operands, std::vector(registers, held), made.attributes);
    for (size_t i = 0; i < loaded.size(); ++i)
      values_.bind(op.results[i], values_.cast(builder, loaded[i], resultTypes(op)[i]));
  }

  /// The compiler lowers the deinterleaving load only from a memref of f32.
  Values loadWordPairs(const Place& place, Builder& builder) {
    const Type held = Type::vreg(made_.typeOf(place.memref).element);
    const Type words = Type::vreg(Element::I32);
    const ir::ValueId first = place.offset.value_or(0);
    const Values step{first, builder.constant(Element::Index, held.lanes)};
    Values halves;
    for (const ir::ValueId offset : {first, builder.value("arith.addi", step, made_.typeOf(first))}) {
      const ir::ValueId half =
          builder.value("ave.hir.vload", {place.memref, offset}, held, {{"pattern", "NORM"}});
      halves.push_back(values_.cast(builder, half, words));
    }
    return builder.op("ave.hir.vdintlv", halves, {words, words});
  }

  void counted(const Op& op, const Instruction& made, Builder& builder) {
    const Type mask = resultTypes(op)[0];
    const Type index = Type::scalar(Element::Index);
    const ir::ValueId first = values_.asIndex(builder, values_[op.operands[0]]);
    if (made.name == "ave.hir.pltm") {
      const ir::ValueId lanes =
          builder.constant(Element::Index, ir::kRegisterBytes / ir::bytes(mask.element));
      const Values operands{builder.value("arith.muli", {first, lanes}, index),
                            values_.asIndex(builder, values_[op.operands[1]])};
      values_.bind(op.results[0], builder.value(made.name, operands, mask));
      return;
    }
    const Values results = builder.op(made.name, {first}, {mask, index});
    bind(op.results,
         {results[0], builder.value("arith.index_cast", {results[1]}, Type::scalar(Element::I32))});
  }

  void laneWise(const Op& op, Instruction made, Builder& builder) {
    const Values ours = mapped(op);
    Values operands = ours;
    for (size_t i = 0; made.row != nullptr && i < made.row->order.size(); ++i)
      operands[made.row->order[i]] = ours[i];
    const std::vector<Type> wanted = resultTypes(op);
    std::vector<Type> types = wanted;
    if (made.name.starts_with("ave.hir.vsh")) {
      operands.push_back(
          builder.constant(Element::I1, ir::isUnsigned(original_.typeOf(op.operands[0]).element) ? 0 : 1));
    } else if (made.name.starts_with("ave.hir.preg.")) {
      made.attributes.push_back({"masked_type", fmt::format("b{}", ir::bits(types[0].element))});
    } else if (isBitwise(made.name) && ir::bits(types[0].element) == 8) {
      // The compiler has no bitwise ops on fp8.
      types[0] = Type::vreg(Element::I8);
      for (ir::ValueId& operand : std::span(operands).first(operands.size() - 1))
        operand = values_.cast(builder, operand, types[0]);
    } else if (made.name.ends_with("pack")) {
      types = {made_.typeOf(operands[0])};
      if (operands.size() > 1) made.attributes.push_back({"part", constantOf(op, op.operands[1])});
      operands.resize(1);
    } else if (made.name == "ave.hir.broadcast" && !made_.typeOf(operands[0]).is(Type::Kind::Scalar)) {
      made = {"ave.hir.vector_broadcast", {{"low", int64_t{1}}}};
    }
    const Values results = builder.op(made.name, operands, types, made.attributes);
    for (size_t i = 0; i < results.size(); ++i)
      values_.bind(op.results[i], values_.cast(builder, results[i], wanted[i]));
  }

  [[nodiscard]] int64_t constantOf(const Op& user, ir::ValueId value) const {
    std::optional<int64_t> found;
    ir::walk(original_.body, [&](const Op& op) {
      if (op.name == "arith.constant" && op.results[0] == value) found = op.integer("value");
    });
    if (!found) refuse(user, "its part must be a constant");
    return *found;
  }

  const ir::Function& original_;
  ir::Function made_;
  AveValues values_;
  bool hadScope_ = false;
};

}  // namespace

ir::Function inAveOps(const ir::Function& function) { return Translator(function).run(); }

}  // namespace lanesmith::emit
