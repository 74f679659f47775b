// Types and their layouts.
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

#include "front/cce/clang/translator.h"
#include "ir/integers.h"

namespace lanesmith::front::cce {
namespace {

/// The address spaces of the built-in header.
constexpr unsigned kGlobalSpace = 1;
constexpr unsigned kUnifiedSpace = 6;

/// The built-in header marks its types with `register ELEMENT`, `float ELEMENT`, `mask` or `align`.
void readAnnotation(const clang::AnnotateAttr& annotation, Type& type) {
  const auto [kind, element] = annotation.getAnnotation().split(' ');
  type.kind = kind == "register" ? Type::Kind::Register
              : kind == "float"  ? Type::Kind::Float
              : kind == "mask"   ? Type::Kind::Mask
              : kind == "align"  ? Type::Kind::Align
                                 : Type::Kind::Other;
  type.element = ir::parseElement(element).value_or(ir::Element::U8);
}

}  // namespace

const Type* Translator::type(clang::QualType given) {
  const clang::QualType canonical = given.getCanonicalType().getUnqualifiedType();
  const auto found = types_.find(canonical.getTypePtr());
  if (found != types_.end()) return found->second;
  Type described = describe(canonical);
  return types_[canonical.getTypePtr()] = &unit_.types.emplace_back(std::move(described));
}

Type Translator::describe(clang::QualType canonical) {
  Type result;
  result.name = canonical.getAsString(context_.getPrintingPolicy());
  const auto as = [&](Type::Kind kind, ir::Element element = ir::Element::U8) {
    result.kind = kind;
    result.element = element;
    return result;
  };
  if (canonical->isDependentType() || canonical->isUndeducedType()) return result;
  if (canonical->isVoidType()) return as(Type::Kind::Void);
  if (canonical->isPointerType() || canonical->isReferenceType()) {
    result.bytes = sizeOf(context_.VoidPtrTy);
    const clang::QualType pointee = canonical->getPointeeType();
    if (const clang::LangAS space = pointee.getAddressSpace(); clang::isTargetAddressSpace(space)) {
      const unsigned number = clang::toTargetAddressSpace(space);
      if (number != kGlobalSpace && number != kUnifiedSpace) return result;
      result.space = number == kGlobalSpace ? ir::Space::Global : ir::Space::Unified;
    }
    const Type& target = *type(pointee);
    const bool isNumber =
        target.is(Type::Kind::Float) || (target.is(Type::Kind::Integer) && target.element != ir::Element::I1);
    return as(Type::Kind::Pointer, isNumber ? target.element : ir::Element::U8);
  }
  if (canonical->isIncompleteType() || !canonical->isObjectType() || !canonical->isConstantSizeType()) {
    return result;
  }

  if (const auto* record = context_.getBaseElementType(canonical)->getAsCXXRecordDecl();
      record != nullptr && record->isInvalidDecl()) {
    return result;
  }

  result.bytes = sizeOf(canonical);
  if (canonical->isBooleanType()) return as(Type::Kind::Integer, ir::Element::I1);
  if (const auto* named = canonical->getAs<clang::EnumType>()) {
    const Type& underlying = *type(named->getDecl()->getIntegerType());
    return as(underlying.kind, underlying.element);
  }
  if (canonical->isIntegerType() && !canonical->isBitIntType() && result.bytes <= 8) {
    const ir::Sign sign = canonical->isSignedIntegerType() ? ir::Sign::Signed : ir::Sign::Unsigned;
    return as(Type::Kind::Integer, ir::integerOf(8 * static_cast<int>(result.bytes), sign));
  }
  if (canonical->isFloat16Type()) return as(Type::Kind::Float, ir::Element::F16);
  if (canonical->isBFloat16Type()) return as(Type::Kind::Float, ir::Element::BF16);
  if (canonical == context_.FloatTy) return as(Type::Kind::Float, ir::Element::F32);
  if (canonical == context_.DoubleTy) return as(Type::Kind::Float, ir::Element::F64);
  if (canonical->isConstantArrayType()) return as(Type::Kind::Aggregate);
  if (const clang::CXXRecordDecl* record = canonical->getAsCXXRecordDecl()) {
    if (record->isDynamicClass()) return result;
    if (const auto* annotation = record->getAttr<clang::AnnotateAttr>(); annotation && isBuiltIn(*record)) {
      readAnnotation(*annotation, result);
      return result;
    }
    // Another object may live in the tail padding of a base, and at the address of an empty one.
    result.bytes = record->isEmpty() ? 0 : context_.getTypeInfoDataSizeInChars(canonical).Width.getQuantity();
    return as(Type::Kind::Aggregate);
  }
  return result;
}

int64_t Translator::sizeOf(clang::QualType object) const {
  return object->isVoidType() ? 1 : context_.getTypeSizeInChars(object).getQuantity();
}

int64_t Translator::offsetOf(const clang::FieldDecl& field) const {
  return context_.toCharUnitsFromBits(static_cast<int64_t>(context_.getFieldOffset(&field))).getQuantity();
}

int64_t Translator::offsetOf(const clang::CXXRecordDecl& derived, clang::QualType base) const {
  return context_.getASTRecordLayout(&derived).getBaseClassOffset(base->getAsCXXRecordDecl()).getQuantity();
}

}  // namespace lanesmith::front::cce
