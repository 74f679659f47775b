// Expressions. A glvalue is translated to its address.
#include <clang/AST/ASTLambda.h>

#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// Libraries hand out event ids from such a variable. What an earlier launch left in it would only rename
/// them.
bool isEventCounter(const clang::VarDecl& variable) {
  const auto* named = variable.getType()->getAs<clang::EnumType>();
  return variable.isStaticLocal() && !variable.getType().isConstQualified() && variable.hasInit() &&
         variable.hasConstantInitialization() && named != nullptr && isBuiltIn(*named->getDecl()) &&
         named->getDecl()->getName() == "event_t";
}

/// The expression inside a wrapper that means nothing at run time, or null.
const clang::Expr* unwrapped(const clang::Expr& given) {
  if (const auto* e = dyn_cast<clang::ParenExpr>(&given)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::FullExpr>(&given)) return e->getSubExpr();
  if (const auto* e = dyn_cast<clang::CXXDefaultArgExpr>(&given)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::CXXDefaultInitExpr>(&given)) return e->getExpr();
  if (const auto* e = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&given)) return e->getReplacement();
  if (const auto* e = dyn_cast<clang::CXXRewrittenBinaryOperator>(&given)) return e->getSemanticForm();
  if (const auto* e = dyn_cast<clang::CastExpr>(&given); e != nullptr && e->getCastKind() == clang::CK_NoOp) {
    return e->getSubExpr();
  }
  return nullptr;
}

}  // namespace

Node Translator::expression(const clang::Expr* given) {
  const llvm::SaveAndRestore at(location_, locate(given->getExprLoc()));
  const Level level(depth_);
  if (level.tooDeep()) return unsupported("this expression is nested too deeply");
  std::optional<Node> known = folded(*given);
  Node node = known ? std::move(*known) : dispatch(*given);
  if (!given->isGLValue()) return node;
  // A node that computes an address from a pointer keeps the pointer's type.
  Node address = make(Kind::Comma, type(given->getType()), std::move(node));
  address.isAddress = true;
  return address;
}

Node Translator::dispatch(const clang::Expr& given) {
  if (const clang::Expr* inner = unwrapped(given)) return expression(inner);
  const Type* of = given.isGLValue() ? addressType() : type(given.getType());
  if (isa<clang::CXXThisExpr>(given)) return self();
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(given)) return zero(given.getType());
  if (const auto* e = dyn_cast<clang::DeclRefExpr>(&given)) return reference(*e);
  if (const auto* e = dyn_cast<clang::CastExpr>(&given)) return cast(*e);
  if (const auto* e = dyn_cast<clang::UnaryOperator>(&given)) return unary(*e);
  if (const auto* e = dyn_cast<clang::BinaryOperator>(&given)) return binary(*e);
  if (const auto* e = dyn_cast<clang::CallExpr>(&given)) return call(*e, false);
  if (const auto* e = dyn_cast<clang::CXXConstructExpr>(&given)) return construct(*e);
  if (const auto* e = dyn_cast<clang::CXXInheritedCtorInitExpr>(&given)) return inherited(*e);
  if (const auto* e = dyn_cast<clang::InitListExpr>(&given)) return initializerList(*e);
  if (const auto* e = dyn_cast<clang::LambdaExpr>(&given)) return closure(*e);
  if (const auto* e = dyn_cast<clang::CXXStdInitializerListExpr>(&given)) return standardList(*e);
  if (const auto* e = dyn_cast<clang::ArrayInitLoopExpr>(&given);
      e != nullptr && e->getType().isTriviallyCopyableType(context_)) {
    return valueOf(e->getCommonExpr()->getSourceExpr());
  }
  if (const auto* e = dyn_cast<clang::MaterializeTemporaryExpr>(&given)) {
    return make(Kind::Temporary, type(e->getType()), expression(e->getSubExpr()));
  }
  if (const auto* e = dyn_cast<clang::ConditionalOperator>(&given)) {
    return make(Kind::Conditional, of, expression(e->getCond()), expression(e->getTrueExpr()),
                expression(e->getFalseExpr()));
  }
  if (const auto* e = dyn_cast<clang::ArraySubscriptExpr>(&given);
      e != nullptr && e->getBase()->getType()->isPointerType()) {
    return arithmetic(clang::BO_Add, e->getBase()->getType(), e->getLHS()->getType(), expression(e->getLHS()),
                      *e->getRHS());
  }
  if (const auto* e = dyn_cast<clang::MemberExpr>(&given)) {
    Node object = expression(e->getBase());
    if (const auto* part = dyn_cast<clang::FieldDecl>(e->getMemberDecl()))
      return field(std::move(object), *part);
    if (const auto* shared = dyn_cast<clang::VarDecl>(e->getMemberDecl())) {
      return make(Kind::Comma, of, std::move(object), variable(*shared));
    }
  }
  if (isa<clang::CXXBindTemporaryExpr>(given)) {
    return unsupported("a temporary with a destructor is not supported: give it a name");
  }
  return unsupported(std::string("this expression is not supported (") + given.getStmtClassName() + ")");
}

/// Moves the load into a choice or a call, so that `std::min(a, b)` chooses between values, not addresses.
Node Translator::valueOf(const clang::Expr* glvalue) {
  const Level level(depth_);
  if (level.tooDeep()) return unsupported("this expression is nested too deeply");
  const Type* of = type(glvalue->getType());
  if (const clang::Expr* inner = unwrapped(*glvalue)) return valueOf(inner);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(glvalue)) {
    return make(Kind::Conditional, of, expression(choice->getCond()), valueOf(choice->getTrueExpr()),
                valueOf(choice->getFalseExpr()));
  }
  const llvm::SaveAndRestore at(location_, locate(glvalue->getExprLoc()));
  if (const auto* site = dyn_cast<clang::CallExpr>(glvalue)) return call(*site, true);
  return make(Kind::Load, of, expression(glvalue));
}

/// The `this` of the current function, which for a lambda is its closure.
Node Translator::ownObject() {
  return make(Kind::Load, addressType(),
              numbered(make(Kind::Variable, addressType()), variableNumber(nullptr)));
}

/// The field in which the current lambda keeps `variable`, or `this` for null. Null if there is none.
const clang::FieldDecl* Translator::captureOf(const clang::ValueDecl* variable) const {
  if (method_ == nullptr || !clang::isLambdaCallOperator(method_)) return nullptr;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* capturedThis = nullptr;
  method_->getParent()->getCaptureFields(captures, capturedThis);
  return variable == nullptr ? capturedThis : captures.lookup(variable);
}

Node Translator::self() {
  if (!hasThis_) return unsupported("a default member initializer of an aggregate cannot read other members");
  if (!clang::isLambdaCallOperator(method_)) return ownObject();
  const clang::FieldDecl* captured = captureOf(nullptr);
  if (captured == nullptr) return unsupported("'this' is not captured");
  Node address = offset(ownObject(), offsetOf(*captured));
  return captured->getType()->isPointerType() ? make(Kind::Load, addressType(), std::move(address)) : address;
}

Node Translator::field(Node object, const clang::FieldDecl& member) {
  if (member.isBitField()) return unsupported("bit-fields are not supported");
  namedFields_.insert(&member);
  Node address = offset(std::move(object), offsetOf(member));
  return member.getType()->isReferenceType() ? make(Kind::Load, addressType(), std::move(address)) : address;
}

Node Translator::reference(const clang::DeclRefExpr& use) {
  const clang::ValueDecl* declaration = use.getDecl();
  if (const clang::FieldDecl* captured = captureOf(declaration)) return field(ownObject(), *captured);
  if (const auto* binding = dyn_cast<clang::BindingDecl>(declaration))
    return expression(binding->getBinding());
  if (const auto* named = dyn_cast<clang::VarDecl>(declaration)) return variable(*named);
  if (const auto* argument = dyn_cast<clang::TemplateParamObjectDecl>(declaration)) {
    if (std::optional<Node> known = literal(argument->getValue(), argument->getType())) {
      return make(Kind::Temporary, type(argument->getType()), std::move(*known));
    }
  }
  return unsupported("'" + declaration->getNameAsString() + "' cannot be used as a value");
}

/// Whether each use of the variable may make its value afresh.
bool Translator::isConstant(const clang::VarDecl& declaration) const {
  const clang::CXXRecordDecl* record =
      context_.getBaseElementType(declaration.getType())->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition() && record->hasMutableFields()) return false;
  return declaration.hasLocalStorage() ? declaration.isConstexpr()
                                       : declaration.getType().isConstant(context_);
}

Node Translator::variable(const clang::VarDecl& declaration) {
  const clang::QualType of = declaration.getType();
  if (declaration.hasLocalStorage() && !isConstant(declaration)) {
    Node address = numbered(make(Kind::Variable, addressType()), variableNumber(&declaration));
    return of->isReferenceType() ? make(Kind::Load, addressType(), std::move(address)) : address;
  }
  if (isEventCounter(declaration)) {
    const bool isNew = !variables_.contains(&declaration);
    const int64_t number = variableNumber(&declaration);
    if (isNew)
      unit_.statics.push_back(
          numbered(make(Kind::Declare, type(of), expression(declaration.getInit())), number));
    return numbered(make(Kind::Variable, addressType()), number);
  }
  const clang::VarDecl* definition = nullptr;
  const clang::Expr* initializer = declaration.getAnyInitializer(definition);
  if (initializer != nullptr && isConstant(declaration) && !initializer->isValueDependent()) {
    const clang::APValue* value = definition->evaluateValue();
    std::optional<Node> known = value == nullptr ? std::nullopt : literal(*value, of);
    if (known) return make(Kind::Temporary, type(of), std::move(*known));
    if (!declaration.isLocalVarDecl() && !of->isReferenceType()) {
      Node pure =
          make(Kind::Pure, type(of), numbered(make(Kind::Call, type(of)), functionNumber({&declaration})));
      pure.text = "the initializer of '" + declaration.getNameAsString() +
                  "' must call no intrinsic and touch no memory";
      return make(Kind::Temporary, type(of), std::move(pure));
    }
  }
  return unsupported("'" + declaration.getNameAsString() +
                     "' is a global or static variable that is not a constant: pass it as an argument");
}

Node Translator::cast(const clang::CastExpr& conversion) {
  const clang::Expr* operand = conversion.getSubExpr();
  const Type* to = type(conversion.getType());
  switch (conversion.getCastKind()) {
    case clang::CK_LValueToRValue: return valueOf(operand);
    case clang::CK_LValueToRValueBitCast: return make(Kind::Load, to, expression(operand));
    case clang::CK_ToVoid:
    case clang::CK_ConstructorConversion:
    case clang::CK_UserDefinedConversion:
    case clang::CK_LValueBitCast:
    case clang::CK_BitCast:
    case clang::CK_AddressSpaceConversion:
    case clang::CK_ArrayToPointerDecay: return make(Kind::Comma, to, expression(operand));
    case clang::CK_NullToPointer:
      if (operand->HasSideEffects(context_))
        return unsupported("a null pointer constant must have no effects");
      return constant(to, 0);
    case clang::CK_IntegralCast:
    case clang::CK_IntegralToBoolean:
    case clang::CK_IntegralToFloating:
    case clang::CK_IntegralToPointer:
    case clang::CK_PointerToIntegral:
    case clang::CK_PointerToBoolean:
    case clang::CK_FloatingCast:
    case clang::CK_FloatingToBoolean:
    case clang::CK_FloatingToIntegral: return make(Kind::Convert, to, expression(operand));
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
    case clang::CK_BaseToDerived: {
      const bool upwards = conversion.getCastKind() != clang::CK_BaseToDerived;
      clang::QualType derived = upwards ? operand->getType() : conversion.getType();
      if (derived->isPointerType()) derived = derived->getPointeeType();
      int64_t bytes = 0;
      for (const clang::CXXBaseSpecifier* base : conversion.path()) {
        if (base->isVirtual()) return unsupported("virtual bases are not supported");
        bytes += offsetOf(*derived->getAsCXXRecordDecl(), base->getType());
        derived = base->getType();
      }
      return offset(expression(operand), upwards ? bytes : -bytes);
    }
    default:
      return unsupported(std::string("this conversion is not supported (") + conversion.getCastKindName() +
                         ")");
  }
}

}  // namespace lanesmith::front::cce
