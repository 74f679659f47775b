#include "front/mlir/ascendnpu/dialect.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "front/mlir/ascendnpu/affine.h"
#include "front/mlir/ascendnpu/barriers.h"
#include "front/mlir/ascendnpu/instructions.h"
#include "front/mlir/ascendnpu/logical.h"
#include "front/mlir/ascendnpu/loop_masks.h"
#include "front/mlir/ascendnpu/placeholders.h"
#include "front/mlir/ascendnpu/views.h"
#include "front/mlir/attributes.h"
#include "ir/dead_code.h"
#include "ir/op_kind.h"
#include "support/limits.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Type;

constexpr std::array kOwnDialects{ir::Dialect::Ave,     ir::Dialect::Vector, ir::Dialect::Hivm,
                                  ir::Dialect::Hfusion, ir::Dialect::Memref, ir::Dialect::Affine};

/// What a function uses.
struct Survey {
  std::set<ir::Dialect> dialects;
  bool hasLayoutNotes = false;

  void add(const Block& block) {
    for (const Statement& statement : block.statements) {
      dialects.insert(ir::dialectOf(statement.name));
      hasLayoutNotes = hasLayoutNotes || find(statement.attributes, "functionType") != nullptr;
      for (const Block& nested : statement.regions) add(nested);
    }
  }
};

std::string spelling(const Extent& extent) { return extent ? std::to_string(*extent) : "?"; }

/// With no alias in it, so that it can stand in another file.
std::string spelling(const Shaped& memref) {
  std::string sizes;
  std::string strides;
  for (const Extent& size : memref.sizes) sizes += spelling(size) + 'x';
  for (const Extent& stride : memref.strides) strides += (strides.empty() ? "" : ", ") + spelling(stride);
  std::string text = fmt::format("memref<{}{}", sizes, ir::spelling(memref.element));
  if (memref.hasLayout)
    text += fmt::format(", strided<[{}]{}>", strides,
                        memref.offset == 0 ? "" : ", offset: " + spelling(memref.offset));
  if (memref.space)
    text += fmt::format(", #hivm.address_space<{}>", memref.space == ir::Space::Unified ? "ub" : "gm");
  return text + '>';
}

/// A vector function runs as one vector scope. One that returns values is part of its caller's.
void wrapInScope(ir::Function& function) {
  if (!function.resultTypes.empty()) return;
  ir::Op scope{.name = "pto.vecscope", .location = function.location};
  scope.regions.push_back({{}, std::exchange(function.body.ops, {})});
  function.body.ops.push_back(std::move(scope));
}

class AscendNpu : public Dialect {
 public:
  /// With `ave` ops, vectors are registers. Without, they are logical.
  AscendNpu(const Source& source, const Survey& used)
      : Dialect(source),
        hasInstructions_(used.dialects.contains(ir::Dialect::Ave)),
        facts_{used.hasLayoutNotes} {}

  [[nodiscard]] ir::Language language() const override { return ir::Language::AscendNpu; }

  [[nodiscard]] Type type(std::string_view text) const override {
    const std::optional<Shaped> shaped = parseShaped(source(), text);
    if (!shaped) return Dialect::type(text);
    if (shaped->kind == "tensor")
      source().fail(text, "a tensor is not supported; dump the function once it is bufferized");
    if (shaped->kind == "memref")
      return Type::pointer(shaped->element, shaped->space.value_or(ir::Space::Unified));
    int64_t lanes = 1;
    for (const Extent& size : shaped->sizes) {
      if (size < 1 || size > limits::kLanes / lanes)
        source().fail(text, fmt::format("a vector has from 1 to {} lanes", limits::kLanes));
      lanes *= size.value_or(1);
    }
    const bool isMask = shaped->element == ir::Element::I1;
    if (ir::bits(shaped->element) == 64) source().fail(text, "a vector of 64-bit elements is not supported");
    if (!hasInstructions_)
      return isMask ? logicalMask(static_cast<int>(lanes))
                    : Type{Type::Kind::LogicalVector, shaped->element, static_cast<int>(lanes)};
    if (lanes * ir::bytes(shaped->element) > ir::kRegisterBytes)
      source().fail(text, "this vector is larger than a register");
    return isMask ? Type::mask(static_cast<int>(ir::kRegisterBytes / lanes)) : Type::vreg(shaped->element);
  }

  [[nodiscard]] bool isAnnotation(std::string_view name) const override {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"unroll_for_vsstb", "mask_op_idx", "reached_mask_ops_idx", "mask_bit_width", "layout_change",
         "reductionOp", "reductionLoop", "splitDepth", "fold_offset_into_ptr", "debug_instruction_number",
         "fastmath", "overflow", "overflowFlags", ir::kSegmentSizes});
    return std::ranges::count(kNames, name) != 0;
  }

  Values translate(const Statement& statement, Values operands, ir::Builder& builder) override {
    Lowering op(source(), *this, facts_, statement, std::move(operands), builder);
    if (statement.name == "annotation.mark") return mark(op);
    if (isScalar(op)) return scalar(op);
    Values results = lower(op);
    op.requireAttributesUnderstood();
    return results;
  }

  void finish(ir::Function& function, const std::vector<Typed>& arguments) const override {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::optional<Shaped> shaped = parseShaped(source(), arguments[i].type);
      if (shaped && shaped->kind == "memref")
        function.values[function.body.arguments[i]].memref = spelling(*shaped);
    }
    simplifyLoopMasks(function, facts_);
    ir::removeDeadScaffolding(function);
    // As the compiler does: the read of an accumulator that a reduction ignores must not race with its write.
    ir::removeDeadCode(function, function.body, [](const ir::Op& op) { return op.name != "pto.vmi.vload"; });
    ir::removeDeadScaffolding(function);
    settlePlaceholders(function, facts_);
    if (hasBufferCasts_ && hasVectors_)
      throw Error(function.location, "a function cannot both cast whole buffers and work on vectors");
    if (hasBufferCasts_) return;
    orderAccesses(function);
    wrapInScope(function);
  }

 private:
  static bool isScalar(const Lowering& op) {
    if (!ir::isA(op.name(), ir::Dialect::Arith, ir::Dialect::Math)) return false;
    const auto isScalarValue = [&](ir::ValueId value) { return op.typeOf(value).is(Type::Kind::Scalar); };
    return op.resultType().is(Type::Kind::Scalar) && std::ranges::all_of(op.operands(), isScalarValue);
  }

  /// A mark is a note to some pass, unless it stands for a barrier.
  static Values mark(Lowering& op) {
    const std::string kind = op.word("SYNC_IN_VF");
    return kind.empty() ? Values{} : op.builder().op("pto.mem_bar", {}, {}, {{"kind", kind}});
  }

  Values scalar(const Lowering& op) {
    Values results = Dialect::translate(op.statement(), op.operands(), op.builder());
    if (op.name() == "arith.constant") {
      const ir::Op read{.attributes = readAttributes(source(), op.statement(), op.resultType())};
      facts_.constants[results.front()] = read.integer("value");
    }
    return results;
  }

  Values lower(Lowering& op) {
    const std::string_view name = op.name();
    if (ir::isA(name, ir::Dialect::Affine)) return lowerAffine(op);
    if (ir::isA(name, ir::Dialect::Memref) || name == "hivm.hir.pointer_cast") return lowerView(op);
    if (ir::isA(name, ir::OpKind::BufferCast)) {
      hasBufferCasts_ = true;
      return lowerBufferCast(op);
    }
    hasVectors_ = true;
    if (ir::isA(name, ir::Dialect::Ave)) return lowerInstruction(op);
    if (ir::isA(name, ir::OpKind::Bitcast, ir::OpKind::Relabelling)) return {reinterpreted(op)};
    if (hasInstructions_) refuseEarlyForm(op, "it stands among ave ops");
    if (ir::isA(name, ir::OpKind::Read, ir::OpKind::Write)) return lowerTransfer(op);
    if (ir::isA(name, ir::OpKind::Reduction)) return lowerReduction(op);
    const bool converts = ir::isA(name, ir::OpKind::FromFloat, ir::OpKind::ToFloat, ir::OpKind::Widening,
                                  ir::OpKind::Narrowing);
    return converts ? lowerConversion(op) : lowerElementwise(op);
  }

  ir::ValueId reinterpreted(Lowering& op) {
    op.requireOperands(1);
    op.attribute("element_alignment_bit_width");
    ir::ValueId source = op.operand(0);
    const Type type = op.resultType();
    // The compiler passes the accumulator and the result of a reduction as scalars that are really vectors.
    if (const Type from = op.typeOf(source);
        ir::isVector(from) && type == Type::scalar(from.element) && (hasInstructions_ || from.lanes == 1)) {
      return scalarFrom(op, source);
    }
    if (const auto whole = facts_.extractedFrom.find(source); whole != facts_.extractedFrom.end())
      source = whole->second;
    const ir::ValueId result = op.bitcast(source, type);
    if (const auto active = facts_.activeLanes.find(op.operand(0)); active != facts_.activeLanes.end()) {
      facts_.activeLanes.emplace(result, Index(active->second));
    }
    return result;
  }

  bool hasInstructions_;
  bool hasBufferCasts_ = false;
  bool hasVectors_ = false;
  Facts facts_;
};

}  // namespace

std::unique_ptr<Dialect> dialectFor(const Source& source, const Definition& function) {
  const bool isMarked = function.has("hivm.vector_function");
  const auto isMentioned = [&](ir::Dialect dialect) {
    return function.body.find(ir::prefixOf(dialect)) != std::string_view::npos;
  };
  if (!isMarked && std::ranges::none_of(kOwnDialects, isMentioned)) return nullptr;
  Survey used;
  used.add(parseBody(source, function.body));
  const auto isUsed = [&](ir::Dialect dialect) { return used.dialects.contains(dialect); };
  if (!isMarked &&
      (isUsed(ir::Dialect::Vpto) || isUsed(ir::Dialect::Vmi) || std::ranges::none_of(kOwnDialects, isUsed)))
    return nullptr;
  return std::make_unique<AscendNpu>(source, used);
}

}  // namespace lanesmith::front::mlir::ascendnpu
