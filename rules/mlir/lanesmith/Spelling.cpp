#include "lanesmith/Spelling.h"

#include "llvm/ADT/StringSwitch.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"

namespace lanesmith {
namespace {

constexpr int64_t kRegisterBytes = 256;

std::string spellingOf(mlir::Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

std::optional<int64_t> widthOf(llvm::StringRef element) {
  return llvm::StringSwitch<std::optional<int64_t>>(element)
      .Cases("i8", "si8", "ui8", "f8E4M3FN", "f8E5M2", 1)
      .Cases("!pto.hif8", "!pto.f8E8M0", "!pto.f4E1M2x2", "!pto.f4E2M1x2", 1)
      .Cases("i16", "si16", "ui16", "f16", "bf16", 2)
      .Cases("i32", "si32", "ui32", "f32", "!pto.bf16x2", 4)
      .Cases("i64", "si64", "ui64", "f64", 8)
      .Default(std::nullopt);
}

}  // namespace

mlir::Type typeOf(mlir::MLIRContext* context, llvm::StringRef pattern, const table::Instance& instance) {
  const auto [kind, rest] = pattern.split('<');
  llvm::StringRef element = rest.drop_back(rest.empty() ? 0 : 1);
  if (element == "$from" || element == "$to") element = element == "$from" ? instance.from : instance.to;
  std::string text = pattern.str();
  if (kind == "vreg") {
    text =
        ("!pto.vreg<" + llvm::Twine(kRegisterBytes / widthOf(element).value()) + "x" + element + ">").str();
  } else if (kind == "ptr") {
    text = ("!pto.ptr<" + element + ", ub>").str();
  } else if (kind == "mask" || kind == "align") {
    text = "!pto." + text;
  }
  return mlir::parseType(text, context);
}

mlir::NamedAttrList attributesOf(mlir::MLIRContext* context, const table::Step& step,
                                 const table::Instance& instance) {
  mlir::Builder builder(context);
  mlir::NamedAttrList attributes;
  for (const table::Attribute& attribute : step.attributes) {
    const llvm::StringRef text = attribute.text == "$rnd"   ? instance.rounding
                                 : attribute.text == "$sat" ? instance.saturation
                                                            : attribute.text;
    if (!attribute.isText) {
      const mlir::Type type =
          step.op == "arith.constant" ? typeOf(context, step.outputs[0], instance) : builder.getI64Type();
      attributes.set(attribute.name, builder.getIntegerAttr(type, attribute.integer));
    } else if (!text.empty()) {
      attributes.set(attribute.name, builder.getStringAttr(text));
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
  if (attributes.get("dist")) return attributes;
  const std::string name = nameOf(op);
  mlir::Builder builder(op->getContext());
  if (name == "pto.vlds") attributes.set("dist", builder.getStringAttr("NORM"));
  if (name == "pto.vsts" && op->getNumOperands() > 0) {
    const int64_t bits = 8 * elementBytes(op->getOperand(0).getType()).value_or(0);
    attributes.set("dist", builder.getStringAttr("NORM_B" + llvm::Twine(bits)));
  }
  return attributes;
}

std::string nameOf(mlir::Operation* op) {
  llvm::StringRef name = op->getName().getStringRef();
  return name.consume_front("pto.pge_") ? ("pto.pset_" + name).str() : name.str();
}

bool isRegister(mlir::Type type) { return llvm::StringRef(spellingOf(type)).starts_with("!pto.vreg<"); }

bool isMask(mlir::Type type) { return llvm::StringRef(spellingOf(type)).starts_with("!pto.mask<"); }

std::optional<int64_t> elementBytes(mlir::Type type) {
  const std::string spelling = spellingOf(type);
  llvm::StringRef text = spelling;
  if (text.consume_front("!pto.vreg<") && text.consume_back(">")) return widthOf(text.split('x').second);
  if (text.consume_front("!pto.ptr<") && text.consume_back(", ub>")) return widthOf(text);
  return std::nullopt;
}

}  // namespace lanesmith
