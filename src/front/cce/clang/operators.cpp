// The built-in operators.
#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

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

}  // namespace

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
    if (!leftType->isPointerType()) {
      std::swap(sum.children[0], sum.children[1]);
      sum.isBackward = true;
    }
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
  if (const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation)) {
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
