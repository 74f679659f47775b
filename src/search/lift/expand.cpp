#include "search/lift/expand.h"

#include <algorithm>
#include <bit>
#include <map>

#include "ir/builder.h"
#include "ir/op_kind.h"
#include "search/lanes.h"
#include "search/lift/rote/ops.h"
#include "search/lift/signature.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;

/// Each costs a shuffle, which the search has to find.
constexpr int kMostPartials = 7;

class Expander {
 public:
  /// `widths` has, for each mask that comes from data, the bytes in the lanes that were compared.
  Expander(ir::Builder& builder, std::map<ValueId, int>& widths, ir::Op& op)
      : builder_(builder), widths_(widths), op_(op) {}

  /// Writes what has to come before the op, and changes it into the last step.
  void expand() {
    if (op_.name == "pto.vmi.vgatherb") gatherByBytes();
    const std::string name = op_.name;
    if (isIndexedAccess(op_) || name == "pto.vmi.gather") widenIndices();
    matchMasks();
    if (name == "pto.vmi.vabs" && elementOf(op_.results[0]) == Element::BF16) absolute();
    if (name == "pto.vmi.vaxpy")
      become("vmula", {op_.operands[1], like(op_.operands[2]), op_.operands[0], op_.operands[3]});
    if (isReduction(op_)) reductionOfOddLength();
    if (name == "pto.vmi.gather") gatherOrKeep();
    for (const std::string_view mode : {"predicate", "cmp"}) {
      if (op_.text(mode) == "one") orderedAndUnequal(mode);
    }
    if (name == "pto.vmi.vlrelu") leakyRelu();
    if (name == "pto.vmi.vprelu") parametricRelu();
    if (ir::isA(name, ir::OpKind::Conversion)) conversion();
  }

 private:
  [[nodiscard]] Type typeOf(ValueId value) const { return builder_.function().typeOf(value); }
  [[nodiscard]] Element elementOf(ValueId value) const { return typeOf(value).element; }

  [[nodiscard]] Type vectorLike(ValueId value, Element element) const {
    return {Type::Kind::LogicalVector, element, typeOf(value).lanes};
  }

  ValueId add(const std::string& stem, Values operands, const Type& result,
              std::vector<ir::Attribute> attributes = {}) {
    return builder_.value("pto.vmi." + stem, std::move(operands), result, std::move(attributes));
  }

  /// Its result is typed as its last operand.
  ValueId add(const std::string& stem, const Values& operands) {
    return add(stem, operands, typeOf(operands.back()));
  }

  void become(const std::string& stem, Values operands) {
    op_.name = "pto.vmi." + stem;
    op_.operands = std::move(operands);
    op_.attributes.clear();
  }

  /// A scalar in every lane of a vector like the op's first.
  ValueId like(ValueId scalar) { return add("vbrc", {scalar}, typeOf(op_.operands[0])); }

  ValueId splat(const Type& type, int64_t bits) {
    const Element scalar =
        isInteger(type.element) ? search::signlessOf(ir::bytes(type.element)) : type.element;
    return add("vbrc", {builder_.constant(scalar, bits)}, type);
  }

  ValueId resized(ValueId integers, int laneBytes) {
    std::vector<ir::Attribute> attributes;
    if (laneBytes < ir::bytes(elementOf(integers))) attributes.push_back({"saturate", "NOSAT"});
    return add("vcvt", {integers}, vectorLike(integers, search::unsignedOf(laneBytes)), attributes);
  }

  /// They follow the pointer.
  void widenIndices() {
    const auto base =
        std::ranges::find_if(op_.operands, [&](ValueId value) { return isPointer(typeOf(value)); });
    const int laneBytes = ir::bytes(elementOf(base[0]));
    if (ir::bytes(elementOf(base[1])) < laneBytes) base[1] = resized(base[1], laneBytes);
  }

  void gatherByBytes() {
    const Values old = op_.operands;
    const int size = ir::bytes(elementOf(old[0]));
    const Type offsets = vectorLike(old[1], search::unsignedOf(ir::bytes(elementOf(old[1]))));
    const ValueId shift = splat(offsets, std::countr_zero(static_cast<unsigned>(size)));
    become("vgather", {old[0], add("shrui", {add("vinterpret_cast", {old[1]}, offsets), shift}), old[2]});
  }

  void gatherOrKeep() {
    const Values old = op_.operands;
    become("vsel", {old[2], add("vgather", {old[0], old[1], old[2]}, typeOf(old[3])), old[3]});
  }

  void orderedAndUnequal(std::string_view mode) {
    Values sides;
    for (const char* side : {"lt", "gt"}) {
      op_.set(mode, side);
      sides.push_back(builder_.value(op_.name, op_.operands, typeOf(op_.results[0]), op_.attributes));
    }
    become("vor", std::move(sides));
  }

  /// Adjacent pairs leave an odd number of partial results for each group, which are then combined lane by
  /// lane.
  void reductionOfOddLength() {
    const Type input = typeOf(op_.operands[0]);
    const Type result = vectorLike(op_.results[0], input.element);
    const std::string kind(reductionKind(op_));
    const int length = input.lanes / result.lanes;
    const int odd = length >> std::countr_zero(static_cast<unsigned>(length));
    const bool floatSum = kind == "add" && !isInteger(input.element);
    const int laneBytes = ir::bytes(input.element);
    // The fixed lowering takes whole registers, whole blocks of eight groups, and one group in any order.
    const bool direct = length * laneBytes % ir::kRegisterBytes == 0 || (result.lanes == 1 && !floatSum) ||
                        (length * laneBytes % search::kBlockBytes == 0 &&
                         result.lanes * search::kBlockBytes % ir::kRegisterBytes == 0);
    if (odd == 1 || odd > kMostPartials || direct) return;

    std::vector<ir::Attribute> attributes{{"group", int64_t{result.lanes} * odd}};
    if (floatSum) attributes.push_back({"reassoc", int64_t{1}});
    const ValueId partials =
        add("vc" + kind, op_.operands, {input.kind, input.element, result.lanes * odd}, attributes);
    Values columns;
    for (int column = 0; column < odd; ++column) {
      std::vector<int64_t> indices;
      for (int group = 0; group < result.lanes; ++group) indices.push_back(group * odd + column);
      columns.push_back(add("shuffle", {partials}, result, {{"indices", indices}}));
    }
    become("ensure_layout",
           {pairwise(columns, [&](ValueId a, ValueId b) { return add("v" + kind, {a, b}); })});
  }

  /// A mask changes its lane width as a vector of flags does.
  void matchMasks() {
    const auto vector =
        std::ranges::find_if(op_.operands, [&](ValueId value) { return isVector(typeOf(value)); });
    int width = vector != op_.operands.end() ? ir::bytes(elementOf(*vector)) : 0;
    for (ValueId& operand : op_.operands) {
      const auto known = widths_.find(operand);
      if (known == widths_.end()) continue;
      if (width == 0) width = known->second;
      if (width == known->second) continue;
      const Type flags = vectorLike(operand, search::unsignedOf(known->second));
      const ValueId moved = resized(add("vsel", {operand, splat(flags, 1), splat(flags, 0)}), width);
      operand = add("cmpi", {moved, splat(typeOf(moved), 0)}, typeOf(operand), {{"predicate", "ne"}});
    }
    for (const ValueId result : op_.results) {
      if (width != 0 && isMask(typeOf(result))) widths_[result] = width;
    }
  }

  void absolute() {
    const Type bits = vectorLike(op_.operands[0], Element::U16);
    Values operands{add("vinterpret_cast", {op_.operands[0]}, bits), splat(bits, INT16_MAX)};
    operands.insert(operands.end(), op_.operands.begin() + 1, op_.operands.end());
    become("vinterpret_cast", {add("vand", std::move(operands), bits)});
  }

  void leakyRelu() {
    const ValueId x = op_.operands[0];
    const ValueId mask = op_.operands[2];
    const ValueId positive = add("vcmp", {x, splat(typeOf(x), 0), mask}, typeOf(mask), {{"cmp", "gt"}});
    become("vsel", {positive, x, add("vmul", {like(op_.operands[1]), x, mask}, typeOf(x))});
  }

  void parametricRelu() {
    const ValueId x = op_.operands[0];
    const ValueId zeros = splat(typeOf(x), 0);
    become("vadd", {add("vmax", {x, zeros}), add("vmul", {op_.operands[1], add("vmin", {x, zeros})}),
                    op_.operands[2]});
  }

  void conversion() {
    ValueId& x = op_.operands[0];
    const Element from = elementOf(x);
    const Element to = elementOf(op_.results[0]);
    const bool fromFp8 = from == Element::E4M3 || from == Element::E5M2 || from == Element::HiF8;
    if ((fromFp8 && to != Element::F32) || (from == Element::BF16 && to == Element::HiF8)) {
      // f32 holds each of these exactly, and f16 and bf16 hold each fp8.
      x = add("vcvt", {x}, vectorLike(x, Element::F32));
      op_.name = "pto.vmi.vcvt";
      if (fromFp8) op_.set("saturate", "NOSAT");
    } else if (isInteger(from) && to == Element::S8 && op_.text("saturate") == "SAT") {
      // The instructions saturate to unsigned bytes only.
      x = add("vmin", {x, splat(typeOf(x), INT8_MAX)});
      if (from == Element::S16 || from == Element::S32) x = add("vmax", {x, splat(typeOf(x), INT8_MIN)});
      op_.set("saturate", "NOSAT");
    }
  }

  ir::Builder& builder_;
  std::map<ValueId, int>& widths_;
  ir::Op& op_;
};

void expand(ir::Function& function, ir::Region& region, std::map<ValueId, int>& widths) {
  ir::Region expanded;
  for (ir::Op& op : region.ops) {
    for (ir::Region& nested : op.regions) expand(function, nested, widths);
    ir::Builder builder(function, expanded, op.location);
    if (expandPacking(builder, op)) continue;
    if (op.isLogical()) Expander(builder, widths, op).expand();
    expanded.ops.push_back(std::move(op));
  }
  region.ops = std::move(expanded.ops);
}

}  // namespace

ir::Function expandLogicalOps(ir::Function function) {
  std::map<ValueId, int> widths;
  expand(function, function.body, widths);
  return function;
}

}  // namespace lanesmith::lift
