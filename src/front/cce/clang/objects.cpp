// Constants, and the initializers of classes and arrays.
#include "front/cce/clang/translator.h"
#include "support/limits.h"

namespace lanesmith::front::cce {

std::optional<Node> Translator::folded(const clang::Expr& given) {
  if (!given.isPRValue() || !given.getType()->isScalarType() || given.isValueDependent()) return std::nullopt;
  clang::Expr::EvalResult result;
  if (!given.EvaluateAsRValue(result, context_) || result.HasSideEffects || result.HasUndefinedBehavior) {
    return std::nullopt;
  }
  return literal(result.Val, given.getType());
}

Node Translator::member(int64_t at, Node initializer) {
  const Type* of = initializer.isAddress ? addressType() : initializer.type;
  return numbered(make(Kind::Member, of, std::move(initializer)), at);
}

std::optional<Node> Translator::literal(const clang::APValue& value, clang::QualType of) {
  const Type* described = type(of);
  if (described->is(Type::Kind::Other)) return std::nullopt;
  const auto bits = [&](const llvm::APInt& number) {
    return constant(described, static_cast<int64_t>(number.getZExtValue()));
  };
  if (value.isInt()) return bits(value.getInt());
  if (value.isFloat()) return bits(value.getFloat().bitcastToAPInt());
  if (value.isLValue() && !value.getLValueBase()) {
    return constant(described, value.getLValueOffset().getQuantity());
  }
  if (!described->is(Type::Kind::Aggregate)) return std::nullopt;

  Node result = make(Kind::Members, described);
  const auto add = [&](int64_t at, const clang::APValue& part, clang::QualType partType) {
    std::optional<Node> known = literal(part, partType);
    if (known) result.children.push_back(member(at, std::move(*known)));
    return known.has_value();
  };
  const auto addField = [&](const clang::FieldDecl& part, const clang::APValue& content) {
    return !part.isBitField() && add(offsetOf(part), content, part.getType());
  };
  bool whole = true;
  if (value.isArray() && value.getArraySize() <= limits::kCceArrayElements) {
    const clang::QualType element = context_.getAsArrayType(of)->getElementType();
    for (unsigned i = 0; i < value.getArraySize(); ++i) {
      const bool given = i < value.getArrayInitializedElts();
      whole &=
          add(i * sizeOf(element), given ? value.getArrayInitializedElt(i) : value.getArrayFiller(), element);
    }
  } else if (value.isUnion()) {
    whole = value.getUnionField() == nullptr || addField(*value.getUnionField(), value.getUnionValue());
  } else if (value.isStruct()) {
    const clang::CXXRecordDecl& record = *of->getAsCXXRecordDecl();
    for (const auto& [i, base] : llvm::enumerate(record.bases())) {
      whole &= add(offsetOf(record, base.getType()), value.getStructBase(i), base.getType());
    }
    for (const clang::FieldDecl* part : record.fields()) {
      whole &= addField(*part, value.getStructField(part->getFieldIndex()));
    }
  } else {
    whole = false;
  }
  return whole ? std::optional(std::move(result)) : std::nullopt;
}

Node Translator::zero(clang::QualType of) {
  const Type* described = type(of);
  if (of->isVoidType()) return nothing();
  if (!described->is(Type::Kind::Aggregate)) return constant(described, 0);
  Node result = make(Kind::Members, described);
  if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(of)) {
    if (context_.getConstantArrayElementCount(array) > limits::kCceArrayElements) {
      return unsupported("this array is too large");
    }
    for (int64_t i = 0; i < array->getSExtSize(); ++i) {
      result.children.push_back(member(i * sizeOf(array->getElementType()), zero(array->getElementType())));
    }
    return result;
  }
  const clang::CXXRecordDecl& record = *of->getAsCXXRecordDecl();
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    result.children.push_back(member(offsetOf(record, base.getType()), zero(base.getType())));
  }
  for (const clang::FieldDecl* part : record.fields()) {
    if (part->isBitField()) return unsupported("bit-fields are not supported");
    result.children.push_back(member(offsetOf(*part), zero(part->getType())));
    if (record.isUnion()) break;
  }
  return result;
}

Node Translator::initializerList(const clang::InitListExpr& list) {
  const clang::QualType of = list.getType();
  if (list.isTransparent() || (list.getNumInits() == 1 && of->isScalarType()))
    return expression(list.getInit(0));
  if (!type(of)->is(Type::Kind::Aggregate)) {
    return list.getNumInits() == 0 ? zero(of) : unsupported("this initializer is not supported");
  }
  Node result = make(Kind::Members, type(of));
  unsigned next = 0;
  const auto add = [&](int64_t at) {
    const clang::Expr* given = next < list.getNumInits() ? list.getInit(next++) : list.getArrayFiller();
    const llvm::SaveAndRestore hidden(hasThis_,
                                      hasThis_ && !llvm::isa_and_nonnull<clang::CXXDefaultInitExpr>(given));
    result.children.push_back(member(at, given == nullptr ? nothing() : expression(given)));
  };
  if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(of)) {
    if (list.isStringLiteralInit()) return unsupported("strings are not supported");
    if (context_.getConstantArrayElementCount(array) > limits::kCceArrayElements) {
      return unsupported("this array is too large");
    }
    for (int64_t i = 0; i < array->getSExtSize(); ++i) add(i * sizeOf(array->getElementType()));
    return result;
  }
  const clang::CXXRecordDecl& record = *of->getAsCXXRecordDecl();
  if (record.isUnion() && list.getNumInits() == 0) return zero(of);
  for (const clang::CXXBaseSpecifier& base : record.bases()) add(offsetOf(record, base.getType()));
  for (const clang::FieldDecl* part : record.fields()) {
    if (part->isBitField()) return unsupported("bit-fields are not supported");
    if (!record.isUnion() || part == list.getInitializedFieldInUnion()) add(offsetOf(*part));
  }
  return result;
}

/// A `std::initializer_list` is a pointer to an array, and its length.
Node Translator::standardList(const clang::CXXStdInitializerListExpr& list) {
  const clang::FieldDecl* begin = *list.getType()->getAsCXXRecordDecl()->field_begin();
  const auto* length = *std::next(begin->getParent()->field_begin());
  if (!length->getType()->isIntegerType()) return unsupported("this std::initializer_list is not supported");
  const int64_t count = context_.getAsConstantArrayType(list.getSubExpr()->getType())->getSExtSize();
  return make(Kind::Members, type(list.getType()), member(offsetOf(*begin), expression(list.getSubExpr())),
              member(offsetOf(*length), constant(type(length->getType()), count)));
}

Node Translator::closure(const clang::LambdaExpr& lambda) {
  Node result = make(Kind::Members, type(lambda.getType()));
  for (const auto& [part, given] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    if (given == nullptr) return unsupported("this capture is not supported");
    result.children.push_back(member(offsetOf(*part), expression(given)));
  }
  return result;
}

/// A constructor that a `using` inherits hands its parameters to the base's.
Node Translator::inherited(const clang::CXXInheritedCtorInitExpr& construction) {
  Node result = numbered(make(Kind::Construct, type(construction.getType())),
                         functionNumber({construction.getConstructor()}));
  for (const clang::ParmVarDecl* parameter : method_->parameters()) {
    const clang::QualType of = parameter->getType();
    result.children.push_back(of->isReferenceType() ? variable(*parameter)
                                                    : make(Kind::Load, type(of), variable(*parameter)));
  }
  return result;
}

Node Translator::construct(const clang::CXXConstructExpr& construction) {
  const clang::CXXConstructorDecl& constructor = *construction.getConstructor();
  const clang::QualType of = construction.getType();
  if (constructor.isTrivial() && constructor.isCopyOrMoveConstructor())
    return valueOf(construction.getArg(0));
  Node result = make(Kind::Members, type(of));
  if (construction.requiresZeroInitialization()) result.children.push_back(member(0, zero(of)));
  if (constructor.isTrivial()) return result;

  const clang::QualType element = context_.getBaseElementType(of);
  const int64_t count = sizeOf(of) / sizeOf(element);
  if (count > limits::kCceArrayElements) return unsupported("this array is too large");
  Node one = numbered(make(Kind::Construct, type(element)), functionNumber({&constructor, false}));
  for (const clang::Expr* argument : construction.arguments()) one.children.push_back(expression(argument));
  for (int64_t i = 0; i < count; ++i) result.children.push_back(member(i * sizeOf(element), one));
  return result;
}

}  // namespace lanesmith::front::cce
