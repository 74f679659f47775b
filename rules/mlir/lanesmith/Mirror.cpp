#include "lanesmith/Mirror.h"

#include "lanesmith/Spelling.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace lanesmith {
namespace {

template <typename Printable>
std::string textOf(Printable item) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << item;
  return text;
}

/// A float is its bits.
table::Attributes mirrorAttributes(mlir::Operation* op) {
  table::Attributes all;
  for (const mlir::NamedAttribute& attribute : attributesOf(op)) {
    std::optional<llvm::APInt> bits;
    if (auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute.getValue())) bits = integer.getValue();
    if (auto real = llvm::dyn_cast<mlir::FloatAttr>(attribute.getValue()))
      bits = real.getValue().bitcastToAPInt();
    auto text = llvm::dyn_cast<mlir::StringAttr>(attribute.getValue());
    if (bits && bits->getBitWidth() <= 64) {
      all.emplace(attribute.getName().str(), bits->getSExtValue());
    } else {
      all.emplace(attribute.getName().str(), text ? text.str() : textOf(attribute.getValue()));
    }
  }
  return all;
}

mlir::Attribute numberOf(mlir::Builder& builder, mlir::Type type, int64_t bits) {
  auto real = llvm::dyn_cast<mlir::FloatType>(type);
  if (!real) return builder.getIntegerAttr(type, bits);
  return builder.getFloatAttr(
      type, llvm::APFloat(real.getFloatSemantics(), llvm::APInt(64, bits).trunc(real.getWidth())));
}

}  // namespace

Mirror::Mirror(mlir::Operation* function) : root_(function) {
  isWhole_ = function->getNumRegions() == 1 && !function->getRegion(0).empty() &&
             read(function->getRegion(0), function_.body());
}

table::Type Mirror::mirror(mlir::Type type) {
  const auto [entry, isNew] = types_.try_emplace(type);
  if (isNew) entry->second = table::Type::parse(textOf(type));
  return entry->second;
}

bool Mirror::read(mlir::Region& region, table::Block& block) {
  if (region.empty()) return true;
  if (!region.hasOneBlock()) return false;
  const auto pair = [&](mlir::Value value, table::Value number) {
    numbers_[value] = number;
    values_[number] = value;
  };
  for (const mlir::Value argument : region.getArguments())
    pair(argument, function_.addArgument(block, mirror(argument.getType())));
  for (mlir::Operation& op : region.front()) {
    std::vector<table::Value> operands;
    for (const mlir::Value operand : op.getOperands()) {
      if (!numbers_.contains(operand)) return false;
      operands.push_back(numbers_[operand]);
    }
    std::vector<table::Type> types;
    for (const mlir::Type type : op.getResultTypes()) types.push_back(mirror(type));
    table::Op& made = function_.insert(block, nullptr, op.getName().getStringRef().str(), std::move(operands),
                                       types, mirrorAttributes(&op));
    made.origin = static_cast<int>(origins_.size());
    origins_.push_back(&op);
    for (const auto [result, number] : llvm::zip(op.getResults(), made.results)) pair(result, number);
    for (mlir::Region& nested : op.getRegions()) {
      if (!read(nested, function_.addBlock(made))) return false;
    }
  }
  return true;
}

void Mirror::commit(mlir::RewriterBase& rewriter) {
  kept_.assign(origins_.size(), false);
  write(rewriter, function_.body(), root_->getRegion(0).front());
  for (size_t origin = origins_.size(); origin-- > 0;) {
    if (!kept_[origin]) rewriter.eraseOp(origins_[origin]);
  }
}

void Mirror::write(mlir::RewriterBase& rewriter, const table::Block& block, mlir::Block& target) {
  mlir::Operation* previous = nullptr;
  for (const table::Op* op : block.ops) {
    if (op->origin < 0) {
      previous == nullptr ? rewriter.setInsertionPointToStart(&target)
                          : rewriter.setInsertionPointAfter(previous);
      // What follows is what it replaces, or else what needs it.
      const auto next = rewriter.getInsertionPoint();
      previous =
          create(rewriter, *op, next == target.end() ? target.getParentOp()->getLoc() : next->getLoc());
    } else {
      previous = origins_[op->origin];
      kept_[op->origin] = true;
      for (const auto [slot, number] : llvm::zip(previous->getOpOperands(), op->operands)) {
        mlir::OpOperand& operand = slot;
        const mlir::Value value = values_[number];
        if (operand.get() != value) rewriter.modifyOpInPlace(previous, [&] { operand.set(value); });
      }
    }
    for (const auto [nested, region] : llvm::zip(op->blocks, previous->getRegions())) {
      if (!region.empty()) write(rewriter, *nested, region.front());
    }
  }
}

mlir::Operation* Mirror::create(mlir::RewriterBase& rewriter, const table::Op& op, mlir::Location location) {
  llvm::SmallVector<mlir::Value> operands;
  for (const table::Value number : op.operands) operands.push_back(values_[number]);
  if (op.name == "scf.for") {
    auto loop = rewriter.create<mlir::scf::ForOp>(location, operands[0], operands[1], operands[2]);
    values_[op.blocks.front()->arguments.front()] = loop.getInductionVar();
    return loop;
  }
  mlir::OperationState state(location, op.name);
  state.addOperands(operands);
  for (const table::Value number : op.results)
    state.addTypes(mlir::parseType(function_.typeOf(number).spelling(), rewriter.getContext()));
  const mlir::Type numbers = op.name == "arith.constant" ? state.types.front() : rewriter.getI64Type();
  for (const auto& [name, value] : op.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    state.addAttribute(name, text != nullptr ? rewriter.getStringAttr(*text)
                                             : numberOf(rewriter, numbers, std::get<int64_t>(value)));
  }
  mlir::Operation* made = rewriter.create(state);
  for (const auto [number, result] : llvm::zip(op.results, made->getResults())) values_[number] = result;
  return made;
}

}  // namespace lanesmith
