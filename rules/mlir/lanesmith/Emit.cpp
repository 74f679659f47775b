#include "lanesmith/Emit.h"

#include "lanesmith/Spelling.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace lanesmith {
namespace {

class Emitter {
 public:
  Emitter(mlir::OpBuilder& builder, mlir::Location location, const table::Instance& instance)
      : builder_(builder), location_(location), instance_(instance) {}

  void add(const Address& address) { values_.push_back(address); }
  void add(mlir::ValueRange values) {
    for (const mlir::Value value : values) values_.push_back({value, {}, 0});
  }

  void addStep(const table::Step& step) {
    const mlir::OpBuilder::InsertionGuard guard(builder_);
    if (step.invariant) leaveLoops();
    mlir::OperationState state(location_, step.op);
    for (size_t i = 0; i < step.inputs.size; ++i) {
      if (static_cast<int>(i) == step.pointer) {
        const Address& address = values_[step.inputs[i]];
        state.addOperands({address.pointer, offsetOf(address, step.offset)});
      } else {
        state.addOperands(valueAt(step.inputs[i]));
      }
    }
    for (const std::string_view type : step.outputs)
      state.addTypes(typeOf(builder_.getContext(), type, instance_));
    state.attributes = attributesOf(builder_.getContext(), step, instance_);
    mlir::Operation* twin = step.invariant ? findTwin(state) : nullptr;
    add((twin != nullptr ? twin : builder_.create(state))->getResults());
  }

  mlir::Value valueAt(int number) {
    const Address& address = values_[number];
    if (!address.offset && address.shift == 0) return address.pointer;
    const mlir::OperationState state(location_, "pto.addptr", {address.pointer, offsetOf(address, 0)},
                                     address.pointer.getType());
    return builder_.create(state)->getResult(0);
  }

 private:
  /// Only loops: a mask may not leave its vector scope.
  void leaveLoops() {
    for (mlir::Operation* parent = builder_.getBlock()->getParentOp();
         parent != nullptr && parent->getName().getStringRef() == "scf.for"; parent = parent->getParentOp()) {
      builder_.setInsertionPoint(parent);
    }
  }

  /// An earlier op that computes the same. Predicate registers are too few to hold copies.
  mlir::Operation* findTwin(mlir::OperationState& state) const {
    for (mlir::Operation& op : llvm::make_range(builder_.getBlock()->begin(), builder_.getInsertionPoint())) {
      if (op.getName() == state.name && llvm::equal(op.getOperands(), state.operands) &&
          llvm::equal(op.getResultTypes(), state.types) &&
          attributesOf(&op).getDictionary(op.getContext()) ==
              state.attributes.getDictionary(op.getContext())) {
        return &op;
      }
    }
    return nullptr;
  }

  mlir::Value offsetOf(const Address& address, int64_t elements) {
    elements += address.shift;
    if (address.offset && elements == 0) return address.offset;
    const mlir::Value constant = builder_.create<mlir::arith::ConstantIndexOp>(location_, elements);
    return address.offset ? builder_.create<mlir::arith::AddIOp>(location_, address.offset, constant)
                          : constant;
  }

  mlir::OpBuilder& builder_;
  mlir::Location location_;
  const table::Instance& instance_;
  llvm::SmallVector<Address> values_;  ///< By number. Only a parameter can have an offset.
};

}  // namespace

llvm::SmallVector<mlir::Value> emit(mlir::OpBuilder& builder, mlir::Location location,
                                    const table::Rule& rule, const table::Instance& instance,
                                    const Operands& operands) {
  Emitter emitter(builder, location, instance);
  rule.source == "memory" ? emitter.add(operands.source) : emitter.add(operands.registers);
  if (rule.result == "memory") emitter.add(operands.result);
  if (rule.conditions.mask == table::Mask::Prefix) emitter.add(operands.count);
  for (const table::Step* step : rule.recipe.steps) emitter.addStep(*step);
  llvm::SmallVector<mlir::Value> results;
  for (const int number : rule.recipe.results) results.push_back(emitter.valueAt(number));
  return results;
}

}  // namespace lanesmith
