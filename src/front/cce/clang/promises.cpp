// Builtins and attributes by which a source promises something to its compiler. A broken promise is undefined
// behaviour, so each promise is checked or refused.
#include <algorithm>
#include <array>

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

namespace attr = clang::attr;

/// They steer inlining, linking, warnings or the layout, which Clang computes for us.
constexpr std::array kHarmless{attr::AbiTag,
                               attr::Aligned,
                               attr::AlwaysInline,
                               attr::Annotate,
                               attr::Artificial,
                               attr::AsmLabel,
                               attr::Cold,
                               attr::ConstInit,
                               attr::Deprecated,
                               attr::DiagnoseIf,
                               attr::EnableIf,
                               attr::FallThrough,
                               attr::Final,
                               attr::Flatten,
                               attr::GNUInline,
                               attr::Hot,
                               attr::InternalLinkage,
                               attr::LifetimeBound,
                               attr::Likely,
                               attr::MinSize,
                               attr::MustTail,
                               attr::NoDebug,
                               attr::NoDuplicate,
                               attr::NoInline,
                               attr::NoInstrumentFunction,
                               attr::NoMerge,
                               attr::NoSanitize,
                               attr::NoThrow,
                               attr::OptimizeNone,
                               attr::Overloadable,
                               attr::Override,
                               attr::Retain,
                               attr::Section,
                               attr::Uninitialized,
                               attr::Unlikely,
                               attr::Unused,
                               attr::Used,
                               attr::Visibility,
                               attr::WarnUnusedResult,
                               attr::ExcludeFromExplicitInstantiation};

bool isHarmless(const clang::Attr& attribute) {
  if (const auto* hint = llvm::dyn_cast<clang::LoopHintAttr>(&attribute))
    return hint->getState() != clang::LoopHintAttr::AssumeSafety;
  return attribute.isImplicit() || std::ranges::count(kHarmless, attribute.getKind()) != 0;
}

/// The standard library keeps its own promises.
bool isStandard(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.isInSystemHeader(declaration.getLocation());
}

std::string refusal(std::string_view attribute) {
  return "the " + std::string(attribute) +
         " attribute is not supported: it may change what the compiled code does";
}

}  // namespace

Node Translator::require(Node condition, std::string message) {
  Node node = make(Kind::Require, type(context_.VoidTy), std::move(condition));
  node.text = std::move(message);
  return node;
}

Node Translator::assumption(const clang::Expr& condition) {
  // Clang neither evaluates such a condition nor relies on it.
  if (condition.HasSideEffects(context_)) return nothing();
  return require(expression(&condition), "the code is undefined here, since what it assumes is false");
}

Node Translator::attributed(const clang::AttributedStmt& given) {
  Node result = make(Kind::Comma, type(context_.VoidTy));
  for (const clang::Attr* attribute : given.getAttrs()) {
    if (const auto* assumed = llvm::dyn_cast<clang::CXXAssumeAttr>(attribute)) {
      result.children.push_back(assumption(*assumed->getAssumption()));
    } else if (!isHarmless(*attribute)) {
      return unsupported(
          refusal(llvm::isa<clang::LoopHintAttr>(attribute) ? "assume_safety" : attribute->getSpelling()));
    }
  }
  // Only an empty statement can carry an assumption.
  return result.children.empty() ? statement(given.getSubStmt()) : result;
}

std::optional<Node> Translator::refusedAttribute(const clang::Decl& declaration) {
  if (isStandard(declaration)) return std::nullopt;
  for (const clang::Attr* attribute : declaration.attrs()) {
    if (!isHarmless(*attribute) && !llvm::isa<clang::ConstAttr, clang::PureAttr>(attribute))
      return unsupported(refusal(attribute->getSpelling()));
  }
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function == nullptr) return std::nullopt;
  if (function->isNoReturn()) return unsupported(refusal("noreturn"));
  for (const clang::ParmVarDecl* parameter : function->parameters()) {
    if (std::optional<Node> refused = refusedAttribute(*parameter)) return refused;
  }
  return std::nullopt;
}

/// A compiler may drop or merge the calls of a function that is marked as having no effects.
Node Translator::keptPure(const clang::FunctionDecl& function, Node body) {
  if (isStandard(function) || (!function.hasAttr<clang::ConstAttr>() && !function.hasAttr<clang::PureAttr>()))
    return body;
  const std::string message = "a function with the const or pure attribute must only compute with numbers";
  const auto isNumber = [](const clang::ParmVarDecl* parameter) {
    return parameter->getType()->isArithmeticType();
  };
  if ((method_ != nullptr && !method_->isStatic()) || !llvm::all_of(function.parameters(), isNumber))
    return unsupported(message);
  Node pure = make(Kind::Pure, type(context_.VoidTy), std::move(body));
  pure.text = message;
  return pure;
}

}  // namespace lanesmith::front::cce
