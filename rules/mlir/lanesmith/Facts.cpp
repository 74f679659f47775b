#include "lanesmith/Facts.h"

#include "lanesmith/Spelling.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace lanesmith {
namespace {

namespace arith = mlir::arith;
using mlir::ConstantIntRanges;
using mlir::Value;

/// How far back through definitions a question is followed. Each step can branch in two.
constexpr int kDepth = 12;
constexpr int kArgumentAlignment = 32;
/// Two addresses further apart than this could meet again by wrapping around.
constexpr int64_t kFarthest = int64_t{1} << 30;

std::optional<uint64_t> constantOf(Value value) {
  llvm::APInt bits;
  if (!mlir::matchPattern(value, mlir::m_ConstantInt(&bits))) return std::nullopt;
  return bits.trySExtValue();
}

ConstantIntRanges rangeOf(Value value, int depth = kDepth) {
  ConstantIntRanges range =
      ConstantIntRanges::maxRange(ConstantIntRanges::getStorageBitwidth(value.getType()));
  if (depth == 0) return range;
  if (auto loop = mlir::scf::getForInductionVarOwner(value)) {
    const llvm::APInt first = rangeOf(loop.getLowerBound(), depth - 1).smin();
    const llvm::APInt end = rangeOf(loop.getUpperBound(), depth - 1).smax();
    return first.slt(end) ? ConstantIntRanges::fromSigned(first, end - 1) : range;
  }
  auto op = value.getDefiningOp<mlir::InferIntRangeInterface>();
  if (!op || !llvm::all_of(op->getOperandTypes(), [](mlir::Type type) { return type.isIntOrIndex(); }))
    return range;
  llvm::SmallVector<ConstantIntRanges> operands;
  for (const Value operand : op->getOperands()) operands.push_back(rangeOf(operand, depth - 1));
  op.inferResultRanges(operands, [&](Value result, const ConstantIntRanges& inferred) {
    if (result == value) range = inferred;
  });
  return range;
}

/// How many low bits of `value` are zero. Wrapping and changes of width keep them so.
int zeroBitsOf(Value value, int depth = kDepth) {
  if (const auto constant = constantOf(value)) return llvm::countr_zero(*constant);
  if (depth == 0) return 0;
  if (auto loop = mlir::scf::getForInductionVarOwner(value)) {
    return std::min(zeroBitsOf(loop.getLowerBound(), depth - 1), zeroBitsOf(loop.getStep(), depth - 1));
  }
  mlir::Operation* op = value.getDefiningOp();
  const auto of = [&](unsigned operand) { return zeroBitsOf(op->getOperand(operand), depth - 1); };
  if (llvm::isa_and_present<arith::AddIOp, arith::SubIOp>(op)) return std::min(of(0), of(1));
  if (llvm::isa_and_present<arith::MulIOp>(op)) return of(0) + of(1);
  if (llvm::isa_and_present<arith::ShLIOp>(op))
    return of(0) + static_cast<int>(constantOf(op->getOperand(1)).value_or(0) % 64);
  if (llvm::isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp, arith::ExtUIOp,
                            arith::TruncIOp>(op))
    return of(0);
  return 0;
}

void addTerm(ByteAddress& address, Value value, uint64_t factor) {
  if ((address.factors[value] += factor) == 0) address.factors.erase(value);
}

/// `value` has 64 bits, so its arithmetic wraps just as the address does.
void addScaled(ByteAddress& address, Value value, uint64_t factor, int depth = kDepth) {
  if (const auto constant = constantOf(value)) {
    address.constant += factor * *constant;
    return;
  }
  mlir::Operation* op = depth > 0 ? value.getDefiningOp() : nullptr;
  if (llvm::isa_and_present<arith::AddIOp, arith::SubIOp>(op)) {
    addScaled(address, op->getOperand(0), factor, depth - 1);
    addScaled(address, op->getOperand(1), llvm::isa<arith::AddIOp>(op) ? factor : -factor, depth - 1);
    return;
  }
  for (unsigned side = 0; side < 2 && llvm::isa_and_present<arith::MulIOp>(op); ++side) {
    if (const auto constant = constantOf(op->getOperand(side))) {
      addScaled(address, op->getOperand(1 - side), factor * *constant, depth - 1);
      return;
    }
  }
  addTerm(address, value, factor);
}

/// Moves the root of `address` one definition back, if that is understood.
bool stepBack(ByteAddress& address) {
  mlir::Operation* op = address.root ? address.root.getDefiningOp() : nullptr;
  const std::optional<int64_t> unit = op != nullptr ? elementBytes(address.root.getType()) : std::nullopt;
  if (!unit) return false;
  if (nameOf(op) == "pto.addptr" && op->getNumOperands() == 2 && op->getOperand(1).getType().isIndex()) {
    addScaled(address, op->getOperand(1), *unit);
    address.root = op->getOperand(0);
    return true;
  }
  if (nameOf(op) != "pto.castptr" || op->getNumOperands() != 1) return false;
  const Value input = op->getOperand(0);
  if (input.getType().isInteger(64)) {
    addScaled(address, input, 1);
    address.root = nullptr;
    return true;
  }
  if (!elementBytes(input.getType())) return false;
  address.root = input;
  return true;
}

bool isFunctionArgument(Value value) {
  auto argument = llvm::dyn_cast_if_present<mlir::BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         llvm::isa<mlir::FunctionOpInterface>(argument.getOwner()->getParentOp());
}

int64_t spanOf(llvm::StringRef dist) {
  return llvm::StringSwitch<int64_t>(dist)
      .Cases("PK4_B32", "UNPK4", 64)
      .StartsWith("PK_", 128)
      .StartsWith("UNPK_", 128)
      .StartsWith("NORM", 256)
      .Default(512);
}

}  // namespace

ByteAddress addressOf(Value pointer, Value offset, int64_t unitBytes) {
  ByteAddress address;
  address.root = pointer;
  addScaled(address, offset, unitBytes);
  while (stepBack(address)) {
  }
  return address;
}

std::optional<Footprint> footprintOf(mlir::Operation* op) {
  const int registers = llvm::StringSwitch<int>(nameOf(op))
                            .Cases("pto.vlds", "pto.vldsx2", 0)
                            .Case("pto.vsts", 1)
                            .Case("pto.vstsx2", 2)
                            .Default(-1);
  const bool isStore = registers > 0;
  if (registers < 0 || op->getNumOperands() < registers + 2U || (!isStore && op->getNumResults() == 0))
    return std::nullopt;
  const Value pointer = op->getOperand(registers);
  const Value offset = op->getOperand(registers + 1);
  // A load's offset counts elements of its result, and a store's those of its pointer.
  const std::optional<int64_t> unit = elementBytes((isStore ? pointer : op->getResult(0)).getType());
  const auto dist = llvm::dyn_cast_if_present<mlir::StringAttr>(attributesOf(op).get("dist"));
  const bool postUpdates = !llvm::all_of(op->getResultTypes(), isRegister);
  if (!unit || !dist || postUpdates || !offset.getType().isIndex()) return std::nullopt;
  return Footprint{addressOf(pointer, offset, *unit), spanOf(dist), isStore};
}

bool isAligned(const ByteAddress& address, int alignment, const Options& options) {
  const bool rootIsAligned =
      options.alignedArguments && alignment <= kArgumentAlignment && isFunctionArgument(address.root);
  if (address.root && !rootIsAligned) return alignment == 1;
  const int needed = llvm::countr_zero(static_cast<unsigned>(alignment));
  return llvm::countr_zero(address.constant) >= needed &&
         llvm::all_of(address.factors, [&](const auto& term) {
           return llvm::countr_zero(term.second) + zeroBitsOf(term.first) >= needed;
         });
}

bool areDisjoint(const Footprint& a, const Footprint& b, const Options& options) {
  if (a.start.root != b.start.root) {
    return options.distinctArguments && isFunctionArgument(a.start.root) && isFunctionArgument(b.start.root);
  }
  ByteAddress distance = b.start;
  for (const auto& [value, factor] : a.start.factors) addTerm(distance, value, -factor);
  const auto isNear = [](int64_t number) { return -kFarthest <= number && number <= kFarthest; };
  auto least = static_cast<int64_t>(distance.constant - a.start.constant);
  int64_t most = least;
  for (const auto& [value, bits] : distance.factors) {
    const auto factor = static_cast<int64_t>(bits);
    if (!isNear(least) || !isNear(most) || !isNear(factor) || !liesWithin(value, -kFarthest, kFarthest))
      return false;
    const ConstantIntRanges range = rangeOf(value);
    const auto [low, high] =
        std::minmax({factor * range.smin().getSExtValue(), factor * range.smax().getSExtValue()});
    least += low;
    most += high;
  }
  return isNear(least) && isNear(most) && (least >= a.bytes || most <= -b.bytes);
}

bool liesWithin(Value integer, int64_t least, int64_t most) {
  const ConstantIntRanges range = rangeOf(integer);
  return range.smin().sge(least) && range.smax().sle(most);
}

}  // namespace lanesmith
