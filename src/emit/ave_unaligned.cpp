#include "emit/ave_unaligned.h"

#include <fmt/format.h>

#include "ir/ascendnpu.h"

namespace lanesmith::emit {
namespace {

using ir::Element;
using ir::Type;

std::vector<ir::Attribute> marked(std::string pattern) {
  return {{"pattern", std::move(pattern)}, {ir::ascendnpu::kUnaligned, std::string()}};
}

class Translator {
 public:
  Translator(const ir::Function& original, const ir::Op& op, AveValues& values, ir::Builder& builder)
      : original_(original), op_(op), values_(values), builder_(builder) {}

  void translate() {
    if (op_.name == "pto.vldus") load();
    if (op_.name == "pto.vstus") store();
    if (op_.name == "pto.vstas" && !op_.results.empty()) advance(op_.operands[1], op_.operands[2]);
    for (const ir::ValueId result : op_.results) {
      if (original_.typeOf(result).is(Type::Kind::Align))
        values_.bind(result, builder_.constant(Element::Index, 0));
    }
  }

 private:
  void load() {
    const Place place = placeOf(op_.operands[0], op_.results[0]);
    const ir::ValueId loaded = builder_.value("ave.hir.vload", {place.memref, place.offset.value_or(0)},
                                              registerAt(place), marked("NORM"));
    values_.bind(op_.results[0], values_.cast(builder_, loaded, values_.resultTypes(op_)[0]));
    if (op_.operands.size() > 2) {
      advance(op_.operands[0], op_.operands[2]);
    } else if (values_.isPointer(op_.results.back())) {
      refuse(op_, "it gives a pointer and has no increment");
    }
  }

  /// The compiler takes the count of the store from the `plt` that made its mask.
  void store() {
    const Place place = placeOf(op_.operands[3], op_.operands[2]);
    const Type held = registerAt(place);
    const ir::ValueId count = values_.asIndex(builder_, values_[op_.operands[1]]);
    const ir::ValueId mask =
        builder_
            .op("ave.hir.plt", {count}, {Type::mask(ir::bytes(held.element)), Type::scalar(Element::Index)})
            .front();
    builder_.op("ave.hir.masked_store",
                {place.memref, place.offset.value_or(0), mask,
                 values_.cast(builder_, values_[op_.operands[2]], held)},
                {}, marked(fmt::format("NORM_B{}", ir::bits(held.element))));
    advance(op_.operands[3], op_.operands[1]);
  }

  /// Binds the pointer that a post-update form gives.
  void advance(ir::ValueId pointer, ir::ValueId elements) {
    if (values_.isPointer(op_.results.back()))
      values_.bindPointer(op_.results.back(), values_.placeOf(builder_, pointer, elements));
  }

  /// An offset counts the memref's elements, so it cannot name an address between two of them.
  [[nodiscard]] Place placeOf(ir::ValueId pointer, ir::ValueId data) {
    const Place place = values_.placeOf(builder_, pointer);
    const int bytes = ir::bytes(registerAt(place).element);
    if (ir::bytes(original_.typeOf(pointer).element) != bytes ||
        ir::bytes(original_.typeOf(data).element) != bytes)
      refuse(op_, "its elements differ in size from those of its buffer");
    return place;
  }

  [[nodiscard]] Type registerAt(const Place& place) const {
    return Type::vreg(builder_.function().typeOf(place.memref).element);
  }

  const ir::Function& original_;
  const ir::Op& op_;
  AveValues& values_;
  ir::Builder& builder_;
};

}  // namespace

void translateUnalignedAccess(const ir::Function& original, const ir::Op& op, AveValues& values,
                              ir::Builder& builder) {
  Translator(original, op, values, builder).translate();
}

}  // namespace lanesmith::emit
