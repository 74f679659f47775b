// Calls of functions, of the compiler's builtins and of intrinsics.
#include <clang/Basic/Builtins.h>

#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {

/// What has no body to inline: trivial assignment, and the library functions that Clang treats as builtins.
std::optional<Node> Translator::libraryCall(const clang::CallExpr& site) {
  const clang::FunctionDecl& callee = *site.getDirectCallee();
  if (callee.isTrivial() && callee.getOverloadedOperator() == clang::OO_Equal &&
      llvm::isa<clang::CXXOperatorCallExpr>(site)) {
    return make(Kind::Assign, type(site.getType()), expression(site.getArg(0)), valueOf(site.getArg(1)));
  }
  if (isBuiltIn(callee) && callee.getNameAsString() == "__cce_assume") return assumption(*site.getArg(0));
  switch (callee.getBuiltinID()) {
    case clang::Builtin::BImove:
    case clang::Builtin::BIforward:
    case clang::Builtin::BIas_const:
    case clang::Builtin::BIaddressof:
    case clang::Builtin::BI__addressof:
    case clang::Builtin::BI__builtin_addressof:
      return make(Kind::Comma, type(site.getType()), expression(site.getArg(0)));
    case clang::Builtin::BI__builtin_unreachable:
    case clang::Builtin::BI__builtin_trap:
      return require(constant(type(context_.BoolTy), 0), callee.getNameAsString() + " is reached");
    case clang::Builtin::BImemcpy:
    case clang::Builtin::BI__builtin_memcpy: {
      const std::optional<Node> length = folded(*site.getArg(2));
      if (!length) return unsupported("the length of a memcpy must be a constant");
      const Type* bytes = &unit_.types.emplace_back(
          Type{.kind = Type::Kind::Aggregate, .bytes = length->number, .name = "the bytes of a memcpy"});
      return make(Kind::Assign, bytes, expression(site.getArg(0)),
                  make(Kind::Load, bytes, expression(site.getArg(1))));
    }
    default: return std::nullopt;
  }
}

/// Intrinsics are declared to take anything, so that the lowering can explain a mistake. The conversion that
/// the vendor's overloads would cause, as from `RegTensor<T>` or `std::integral_constant`, is made here.
Node Translator::intrinsicArgument(const clang::Expr& argument) {
  if (argument.isGLValue() && !type(argument.getType())->is(Type::Kind::Aggregate)) {
    // Only a variable is passed by its address, for the intrinsic may write to it.
    if (const auto* temporary = llvm::dyn_cast<clang::MaterializeTemporaryExpr>(&argument)) {
      return expression(temporary->getSubExpr());
    }
    if (argument.getType().isConstQualified() ||
        llvm::isa<clang::ConditionalOperator>(argument.IgnoreParens())) {
      return valueOf(&argument);
    }
  }
  Node object = expression(&argument);
  const clang::CXXRecordDecl* record = argument.getType()->getAsCXXRecordDecl();
  if (record == nullptr || !object.isAddress || !object.type->is(Type::Kind::Aggregate)) return object;

  std::vector<clang::CXXConversionDecl*> viable;
  for (clang::NamedDecl* declaration : record->getVisibleConversionFunctions()) {
    auto* conversion = llvm::dyn_cast<clang::CXXConversionDecl>(declaration);
    if (conversion == nullptr || conversion->isExplicit() || conversion->isDeleted()) continue;
    if (conversion->isConst() || !argument.getType().isConstQualified()) viable.push_back(conversion);
  }
  if (llvm::any_of(viable, [](const auto* conversion) { return !conversion->isConst(); })) {
    llvm::erase_if(viable, [](const auto* conversion) { return conversion->isConst(); });
  }
  if (viable.size() != 1) return object;
  clang::CXXConversionDecl& conversion = *viable.front();
  // A conversion of a base is called on the same address only if that base comes first.
  for (const clang::CXXRecordDecl* at = record; at != conversion.getParent();) {
    if (at->getNumBases() != 1 || at->isDynamicClass()) return object;
    const clang::QualType base = at->bases_begin()->getType();
    if (offsetOf(*at, base) != 0) return object;
    at = base->getAsCXXRecordDecl();
  }
  sema_.MarkFunctionReferenced(argument.getExprLoc(), &conversion);

  const clang::QualType to = conversion.getConversionType();
  Node result = make(Kind::Call, type(to.getNonReferenceType()), std::move(object));
  result.isAddress = to->isReferenceType();
  return numbered(std::move(result), functionNumber({&conversion, false}));
}

Node Translator::call(const clang::CallExpr& site, bool byValue) {
  const clang::FunctionDecl* callee = site.getDirectCallee();
  if (callee == nullptr) return unsupported("a call through a pointer is not supported");
  const Type* of = site.isGLValue() && !byValue ? addressType() : type(site.getType());
  if (std::optional<Node> known = libraryCall(site)) {
    return byValue ? make(Kind::Load, of, std::move(*known)) : std::move(*known);
  }
  if (isIntrinsic(*callee)) {
    // A library may declare an intrinsic again, with a narrower result.
    const bool isNumber = site.getType()->isIntegerType();
    Node result = make(Kind::Intrinsic, isNumber ? type(context_.LongTy) : of);
    result.text = callee->getNameAsString();
    for (const clang::Expr* argument : site.arguments())
      result.children.push_back(intrinsicArgument(*argument));
    return isNumber ? make(Kind::Convert, of, std::move(result)) : result;
  }
  if (!callee->isDefined() && !callee->isImplicitlyInstantiable()) {
    return unsupported("'" + callee->getNameAsString() +
                       "' has no definition, and is no intrinsic that has a model");
  }
  if (callee->isVariadic()) return unsupported("C-style variadic functions are not supported");
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(callee);
      method != nullptr && method->isVirtual()) {
    return unsupported("virtual functions are not supported");
  }

  Node result = numbered(make(Kind::Call, of), functionNumber({callee, byValue}));
  if (const auto* method = llvm::dyn_cast<clang::CXXMemberCallExpr>(&site)) {
    result.children.push_back(expression(method->getImplicitObjectArgument()));
  }
  for (const clang::Expr* argument : site.arguments()) result.children.push_back(expression(argument));
  const auto* overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&site);
  result.isBackward = overloaded != nullptr && overloaded->isAssignmentOp();
  // The object of a static member function is evaluated, and then not used.
  if (const auto* access = llvm::dyn_cast<clang::MemberExpr>(site.getCallee()->IgnoreParenImpCasts());
      access != nullptr && !llvm::isa<clang::CXXMemberCallExpr>(site)) {
    return make(Kind::Comma, of, expression(access->getBase()), std::move(result));
  }
  return result;
}

}  // namespace lanesmith::front::cce
