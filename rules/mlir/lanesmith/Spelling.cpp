#include "lanesmith/Spelling.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace lanesmith {

mlir::Type typeOf(mlir::MLIRContext* context, llvm::StringRef pattern, const table::Instance& instance) {
  return mlir::parseType(table::Type::of(pattern, instance).spelling(), context);
}

mlir::NamedAttrList attributesOf(mlir::MLIRContext* context, const table::Step& step,
                                 const table::Instance& instance) {
  mlir::Builder builder(context);
  const mlir::Type numbers =
      step.op == "arith.constant" ? typeOf(context, step.outputs[0], instance) : builder.getI64Type();
  mlir::NamedAttrList attributes;
  for (const auto& [name, value] : table::attributesOf(step, instance)) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      attributes.set(name, builder.getStringAttr(*text));
    } else {
      attributes.set(name, builder.getIntegerAttr(numbers, std::get<int64_t>(value)));
    }
  }
  return attributes;
}

mlir::NamedAttrList attributesOf(mlir::Operation* op) {
  mlir::NamedAttrList attributes(op->getDiscardableAttrDictionary());
  if (auto properties = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(op->getPropertiesAsAttribute())) {
    for (const mlir::NamedAttribute& property : properties)
      attributes.set(property.getName(), property.getValue());
  }
  return attributes;
}

}  // namespace lanesmith
