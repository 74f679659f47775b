// Expressions. A glvalue is translated to its address.
#include <clang/AST/ASTLambda.h>

#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

using llvm::dyn_cast;
using llvm::isa;

std::optional<Operator> operatorOf(clang::BinaryOperatorKind code) {
  switch (code) {
    case clang::BO_Add: return Operator::Add;
    case clang::BO_Sub: return Operator::Subtract;
    case clang::BO_Mul: return Operator::Multiply;
    case clang::BO_Div: return Operator::Divide;
    case clang::BO_Rem: return Operator::Remainder;
    case clang::BO_Shl: return Operator::ShiftLeft;
    case clang::BO_Shr: return Operator::ShiftRight;
    case clang::BO_And: return Operator::And;
    case clang::BO_Or: return Operator::Or;
    case clang::BO_Xor: return Operator::Xor;
    case clang::BO_LT: return Operator::Less;
    case clang::BO_LE: return Operator::LessEqual;
    case clang::BO_GT: return Operator::Greater;
    case clang::BO_GE: return Operator::GreaterEqual;
    case clang::BO_EQ: return Operator::Equal;
    case clang::BO_NE: return Operator::NotEqual;
    default: return std::nullopt;
  }
}

Node with(Operator op, Node binary) {
  binary.op = op;
  return binary;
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
    return numbered(make(Kind::Offset, of, expression(e->getBase()), expression(e->getIdx())),
                    sizeOf(e->getType()));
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

Node Translator::self() {
  if (!hasThis_) return unsupported("a default member initializer of an aggregate cannot read other members");
  Node own =
      make(Kind::Load, addressType(), numbered(make(Kind::Variable, addressType()), variableNumber(nullptr)));
  if (!clang::isLambdaCallOperator(current_.first)) return own;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
  clang::FieldDecl* captured = nullptr;
  llvm::cast<clang::CXXMethodDecl>(current_.first)->getParent()->getCaptureFields(captures, captured);
  if (captured == nullptr) return unsupported("'this' is not captured");
  Node address = offset(std::move(own), offsetOf(*captured));
  return captured->getType()->isPointerType() ? make(Kind::Load, addressType(), std::move(address)) : address;
}

Node Translator::field(Node object, const clang::FieldDecl& member) {
  if (member.isBitField()) return unsupported("bit-fields are not supported");
  Node address = offset(std::move(object), offsetOf(member));
  return member.getType()->isReferenceType() ? make(Kind::Load, addressType(), std::move(address)) : address;
}

Node Translator::reference(const clang::DeclRefExpr& use) {
  const clang::ValueDecl* declaration = use.getDecl();
  if (clang::isLambdaCallOperator(current_.first)) {
    llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
    clang::FieldDecl* capturedThis = nullptr;
    llvm::cast<clang::CXXMethodDecl>(current_.first)->getParent()->getCaptureFields(captures, capturedThis);
    if (const clang::FieldDecl* captured = captures.lookup(declaration)) {
      Node own = numbered(make(Kind::Variable, addressType()), variableNumber(nullptr));
      return field(make(Kind::Load, addressType(), std::move(own)), *captured);
    }
  }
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

Node Translator::variable(const clang::VarDecl& declaration) {
  const clang::QualType of = declaration.getType();
  if (declaration.hasLocalStorage() && !declaration.isConstexpr()) {
    Node address = numbered(make(Kind::Variable, addressType()), variableNumber(&declaration));
    return of->isReferenceType() ? make(Kind::Load, addressType(), std::move(address)) : address;
  }
  const clang::VarDecl* definition = nullptr;
  const clang::Expr* initializer = declaration.getAnyInitializer(definition);
  if (initializer != nullptr && of.isConstant(context_) && !initializer->isValueDependent()) {
    const clang::APValue* value = definition->evaluateValue();
    std::optional<Node> known = value == nullptr ? std::nullopt : literal(*value, of);
    if (known) return make(Kind::Temporary, type(of), std::move(*known));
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
    case clang::CK_NullToPointer: return constant(to, 0);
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

Node Translator::unary(const clang::UnaryOperator& operation) {
  const clang::QualType operandType = operation.getSubExpr()->getType();
  const Type* of = type(operation.getType());
  Node operand = expression(operation.getSubExpr());
  switch (operation.getOpcode()) {
    case clang::UO_AddrOf:
    case clang::UO_Deref:
    case clang::UO_Plus:
    case clang::UO_Extension: return make(Kind::Comma, of, std::move(operand));
    case clang::UO_Minus: return make(Kind::Negate, of, std::move(operand));
    case clang::UO_Not:
      return with(Operator::Xor, make(Kind::Binary, of, std::move(operand), constant(of, -1)));
    case clang::UO_LNot:
      return with(Operator::Equal, make(Kind::Binary, of, std::move(operand), constant(of, 0)));
    default: break;
  }
  if (!operation.isIncrementDecrementOp()) return unsupported("this operator is not supported");
  const int64_t step = operation.isIncrementOp() ? 1 : -1;
  Node next = operandType->isPointerType()
                  ? offset(make(Kind::Old, of), step * sizeOf(operandType->getPointeeType()))
                  : make(Kind::Binary, of, make(Kind::Old, of),
                         make(Kind::Convert, of, constant(type(context_.IntTy), step)));
  return make(operation.isPostfix() ? Kind::PostUpdate : Kind::Update, of, std::move(operand), nothing(),
              std::move(next));
}

Node Translator::arithmetic(clang::BinaryOperatorKind code, clang::QualType result, clang::QualType leftType,
                            Node left, const clang::Expr& right) {
  const std::optional<Operator> op = operatorOf(code);
  if (!op) return unsupported("this operator is not supported");
  const Type* of = type(result);
  if (result->isPointerType()) {
    Node sum = make(Kind::Offset, of, std::move(left), expression(&right));
    if (!leftType->isPointerType()) std::swap(sum.children[0], sum.children[1]);
    return numbered(std::move(sum), (op == Operator::Add ? 1 : -1) * sizeOf(result->getPointeeType()));
  }
  Node node = with(*op, make(Kind::Binary, of, std::move(left), expression(&right)));
  if (op != Operator::Subtract || !leftType->isPointerType()) return node;
  return with(Operator::Divide,
              make(Kind::Binary, of, std::move(node), constant(of, sizeOf(leftType->getPointeeType()))));
}

Node Translator::binary(const clang::BinaryOperator& operation) {
  const Type* of = type(operation.getType());
  const clang::Expr& right = *operation.getRHS();
  Node left = expression(operation.getLHS());
  if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&operation)) {
    const clang::QualType wide = compound->getComputationLHSType();
    Node next = arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(operation.getOpcode()),
                           compound->getComputationResultType(), wide,
                           make(Kind::Convert, type(wide), make(Kind::Old, of)), right);
    if (next.kind == Kind::Unsupported) return next;
    Node operand = std::exchange(next.children[1], make(Kind::Operand, type(right.getType())));
    return make(Kind::Update, of, std::move(left), std::move(operand),
                make(Kind::Convert, of, std::move(next)));
  }
  switch (operation.getOpcode()) {
    case clang::BO_Assign: return make(Kind::Assign, of, std::move(left), expression(&right));
    case clang::BO_Comma: return make(Kind::Comma, of, std::move(left), expression(&right));
    case clang::BO_LAnd:
      return make(Kind::Conditional, of, std::move(left), expression(&right), constant(of, 0));
    case clang::BO_LOr:
      return make(Kind::Conditional, of, std::move(left), constant(of, 1), expression(&right));
    default:
      return arithmetic(operation.getOpcode(), operation.getType(), operation.getLHS()->getType(),
                        std::move(left), right);
  }
}

}  // namespace lanesmith::front::cce
