#include "emit/ave_instructions.h"

#include <fmt/format.h>

#include "ir/ascendnpu.h"
#include "ir/op_kind.h"

namespace lanesmith::emit {
namespace {

using ir::Element;
using ir::Op;
using ir::Type;
using ir::ascendnpu::Instruction;
using Values = std::vector<ir::ValueId>;

class Translator {
 public:
  Translator(const ir::Function& original, AveValues& values, ir::Builder& builder)
      : original_(original), values_(values), builder_(builder) {}

  void translate(const Op& op) {
    std::vector<Element> elements;
    for (const Values* values : {&op.operands, &op.results}) {
      for (const ir::ValueId value : *values) {
        if (original_.typeOf(value).is(Type::Kind::Register))
          elements.push_back(original_.typeOf(value).element);
      }
    }
    const std::optional<Instruction> made = ir::ascendnpu::instructionFor(op.name, op.attributes, elements);
    if (!made) refuse(op, "the dialect lacks this instruction, or this form of it");
    if (ir::isA(op.name, ir::OpKind::Load, ir::OpKind::Store)) {
      access(op, *made);
    } else if (made->name == "ave.hir.membar") {
      const std::string kind(ir::ascendnpu::theirName("barrier", op.text("kind")));
      if (kind.empty()) refuse(op, "the dialect lacks this kind of barrier");
      builder_.op(made->name, {builder_.constant(Element::I32, std::stoi(kind))}, {});
    } else if (ir::isA(made->name, ir::OpKind::TailMask, ir::OpKind::PositionMask)) {
      counted(op, *made);
    } else {
      laneWise(op, *made);
    }
  }

 private:
  void access(const Op& op, const Instruction& made) {
    const bool stores = op.name == "pto.vsts";
    const ir::ValueId base = op.operands[stores ? 1 : 0];
    const Place moved = values_.placeOf(builder_, base, op.operands[stores ? 2 : 1]);
    // The post-update form uses its pointer as it is, and then moves it.
    const bool updates = !op.results.empty() && values_.isPointer(op.results.back());
    const Place place = updates ? values_.placeOf(builder_, base) : moved;
    if (updates) values_.bindPointer(op.results.back(), moved);
    const Type held = Type::vreg(builder_.function().typeOf(place.memref).element);
    Values operands{place.memref, place.offset.value_or(0)};
    if (stores) {
      operands.push_back(
          values_.cast(builder_, values_[op.operands[3]], Type::mask(ir::bytes(held.element))));
      operands.push_back(values_.cast(builder_, values_[op.operands[0]], held));
    }
    const size_t registers = op.results.size() - (updates ? 1 : 0);
    const Values loaded =
        registers == 2 && held.element != Element::F32
            ? loadWordPairs(place)
            : builder_.op(made.name, operands, std::vector(registers, held), made.attributes);
    for (size_t i = 0; i < loaded.size(); ++i)
      values_.bind(op.results[i], values_.cast(builder_, loaded[i], values_.resultTypes(op)[i]));
  }

  /// The compiler lowers the deinterleaving load only from a memref of f32.
  Values loadWordPairs(const Place& place) {
    const Type held = Type::vreg(builder_.function().typeOf(place.memref).element);
    const Type words = Type::vreg(Element::I32);
    const ir::ValueId first = place.offset.value_or(0);
    const Values step{first, builder_.constant(Element::Index, held.lanes)};
    Values halves;
    for (const ir::ValueId offset :
         {first, builder_.value("arith.addi", step, builder_.function().typeOf(first))}) {
      const ir::ValueId half =
          builder_.value("ave.hir.vload", {place.memref, offset}, held, {{"pattern", "NORM"}});
      halves.push_back(values_.cast(builder_, half, words));
    }
    return builder_.op("ave.hir.vdintlv", halves, {words, words});
  }

  void counted(const Op& op, const Instruction& made) {
    const Type mask = values_.resultTypes(op)[0];
    const Type index = Type::scalar(Element::Index);
    const ir::ValueId first = values_.asIndex(builder_, values_[op.operands[0]]);
    if (made.name == "ave.hir.pltm") {
      const ir::ValueId lanes =
          builder_.constant(Element::Index, ir::kRegisterBytes / ir::bytes(mask.element));
      const Values operands{builder_.value("arith.muli", {first, lanes}, index),
                            values_.asIndex(builder_, values_[op.operands[1]])};
      values_.bind(op.results[0], builder_.value(made.name, operands, mask));
      return;
    }
    const Values results = builder_.op(made.name, {first}, {mask, index});
    values_.bind(op.results,
                 {results[0], builder_.value("arith.index_cast", {results[1]}, Type::scalar(Element::I32))});
  }

  void laneWise(const Op& op, Instruction made) {
    const Values ours = values_.mapped(op);
    Values operands = ours;
    for (size_t i = 0; made.row != nullptr && i < made.row->order.size(); ++i)
      operands[made.row->order[i]] = ours[i];
    const std::vector<Type> wanted = values_.resultTypes(op);
    std::vector<Type> types = wanted;
    if (ir::isA(made.name, ir::OpKind::Shift)) {
      operands.push_back(
          builder_.constant(Element::I1, ir::isUnsigned(original_.typeOf(op.operands[0]).element) ? 0 : 1));
    } else if (ir::isA(made.name, ir::OpKind::MaskLogic)) {
      made.attributes.push_back({"masked_type", fmt::format("b{}", ir::bits(types[0].element))});
    } else if (ir::isA(made.name, ir::OpKind::Bitwise) && ir::bits(types[0].element) == 8) {
      // The compiler has no bitwise ops on fp8.
      types[0] = Type::vreg(Element::I8);
      for (ir::ValueId& operand : std::span(operands).first(operands.size() - 1))
        operand = values_.cast(builder_, operand, types[0]);
    } else if (ir::isA(made.name, ir::OpKind::Packing)) {
      types = {builder_.function().typeOf(operands[0])};
      if (operands.size() > 1) made.attributes.push_back({"part", constantOf(op, op.operands[1])});
      operands.resize(1);
    } else if (made.name == "ave.hir.broadcast" &&
               !builder_.function().typeOf(operands[0]).is(Type::Kind::Scalar)) {
      made = {"ave.hir.vector_broadcast", {{"low", int64_t{1}}}};
    }
    const Values results = builder_.op(made.name, operands, types, made.attributes);
    for (size_t i = 0; i < results.size(); ++i)
      values_.bind(op.results[i], values_.cast(builder_, results[i], wanted[i]));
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
  AveValues& values_;
  ir::Builder& builder_;
};

}  // namespace

void translateInstruction(const ir::Function& original, const ir::Op& op, AveValues& values,
                          ir::Builder& builder) {
  Translator(original, values, builder).translate(op);
}

}  // namespace lanesmith::emit
