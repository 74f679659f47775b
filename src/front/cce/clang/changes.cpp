#include "front/cce/clang/changes.h"

#include <clang/AST/ExprCXX.h>

#include "front/cce/clang/declarations.h"

namespace lanesmith::front::cce {
namespace {

/// The operands that a reference may be bound to, and kept.
std::vector<const clang::Expr*> boundBy(const clang::Stmt& code) {
  std::vector<const clang::Expr*> bound;
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&code)) {
    for (const clang::Decl* each : declarations->decls()) {
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(each)) bound.push_back(variable->getInit());
    }
  } else if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(&code)) {
    llvm::append_range(bound, list->inits());
  } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&code)) {
    llvm::append_range(bound, construction->arguments());
  } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&code)) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    // The first argument of an operator is its object.
    const size_t first = llvm::isa<clang::CXXOperatorCallExpr>(call) ? 1 : 0;
    if (callee != nullptr && isOfOurHeaders(*callee)) return bound;
    llvm::copy_if(llvm::drop_begin(call->arguments(), first), std::back_inserter(bound),
                  [](const clang::Expr* each) { return !isOnlyBorrowed(each->getType()); });
  }
  return bound;
}

/// Whether an array or an object in it, or it itself, is one of `whole`.
bool hasPartIn(const clang::ValueDecl& value, const Names& whole) {
  const clang::QualType type = value.getType().getNonReferenceType();
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (type.isConstQualified() || isOnlyBorrowed(type) || (record == nullptr && !type->isArrayType()))
    return false;
  return whole.contains(value.getIdentifier()) ||
         (record != nullptr &&
          llvm::any_of(record->fields(), [&](const auto* field) { return hasPartIn(*field, whole); }));
}

bool isImmutable(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return type.isConstQualified() &&
         (record == nullptr || !record->hasDefinition() || !record->hasMutableFields());
}

bool isConstant(const clang::Expr& object) {
  const clang::QualType type = object.isGLValue() ? object.getType() : object.getType()->getPointeeType();
  return !type.isNull() && type.isConstQualified();
}

/// What a cast to a mutable type gives access to, under the casts that made it constant.
const clang::Expr* operandOf(const clang::CastExpr& cast) {
  const bool dropsConst = llvm::isa<clang::ExplicitCastExpr>(cast) && isConstant(*cast.getSubExpr());
  return dropsConst ? cast.getSubExpr()->IgnoreParenCasts() : cast.getSubExpr();
}

}  // namespace

Names changedBy(const clang::Stmt& code) {
  Names changed;
  // Each expression, and whether its user may write to it, or through it.
  std::vector<std::pair<const clang::Stmt*, bool>> open{{&code, true}};
  while (!open.empty()) {
    auto [next, isWritten] = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(next)) {
      const clang::QualType type = cast->getType();
      const clang::QualType target = cast->isGLValue() ? type : type->getPointeeType();
      const bool isShut = target.isNull() || isImmutable(target) || target.hasAddressSpace();
      open.emplace_back(operandOf(*cast), isWritten && !isShut);
    } else if (const auto* access = llvm::dyn_cast<clang::MemberExpr>(next)) {
      const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(access->getMemberDecl());
      if (method != nullptr) isWritten = changesItsObject(*method);
      if (!llvm::isa<clang::CXXThisExpr>(access->getBase()->IgnoreParenImpCasts())) {
        open.emplace_back(access->getBase(), isWritten);
      } else if (isWritten) {
        changed.insert(access->getMemberDecl()->getIdentifier());
      }
    } else if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(next)) {
      if (isWritten && !use->getType().isConstQualified()) changed.insert(use->getDecl()->getIdentifier());
    } else if (const auto* self = llvm::dyn_cast<clang::CXXThisExpr>(next)) {
      for (const clang::NamedDecl* member : membersOf(*self->getType()->getPointeeCXXRecordDecl())) {
        if (isWritten) changed.insert(member->getIdentifier());
      }
    } else {
      const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(next);
      const bool passesOn = llvm::isa<clang::ParenExpr, clang::ArraySubscriptExpr>(next) ||
                            (unary != nullptr && !unary->isIncrementDecrementOp());
      for (const clang::Stmt* child : next->children()) open.emplace_back(child, isWritten || !passesOn);
    }
  }
  changed.erase(nullptr);
  return changed;
}

bool isOnlyBorrowed(clang::QualType type) {
  const clang::CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr && isOfOurHeaders(*record);
}

Names escapingFrom(const clang::Stmt& code) {
  Names escaping;
  const auto bind = [&](const clang::Expr* object) {
    if (object != nullptr && object->isGLValue()) escaping.merge(changedBy(*object));
  };
  for (std::vector<const clang::Stmt*> open{&code}; !open.empty();) {
    const clang::Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr || isVectorScope(*next)) continue;
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(next);
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(next);
    if (llvm::isa<clang::LambdaExpr>(next) || (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) ||
        (cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay)) {
      escaping.merge(changedBy(*next));
    } else if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(next)) {
      open.insert(open.end(), {element->getBase()->IgnoreImpCasts(), element->getIdx()});
    } else {
      llvm::for_each(boundBy(*next), bind);
      llvm::append_range(open, next->children());
    }
  }
  return escaping;
}

std::vector<const clang::NamedDecl*> membersOf(const clang::CXXRecordDecl& record) {
  std::vector<const clang::NamedDecl*> members;
  if (!record.hasDefinition()) return members;
  for (const clang::Decl* member : record.getDefinition()->decls()) {
    if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(member)) members.push_back(named);
  }
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (const clang::CXXRecordDecl* part = base.getType()->getAsCXXRecordDecl())
      llvm::append_range(members, membersOf(*part));
  }
  return members;
}

Names pointedAt(const Tokens& tokens, TokenRange range,
                const std::vector<const clang::NamedDecl*>& variables) {
  const Names named = tokens.named(range);
  const Names whole = tokens.namedWhole(range);
  const bool isThisGiven = tokens.handsOutThis(range);
  Names names;
  for (const clang::NamedDecl* each : variables) {
    const auto* value = llvm::dyn_cast<clang::ValueDecl>(each);
    if (value == nullptr || value->getType().isConstQualified()) continue;
    if ((isThisGiven && llvm::isa<clang::FieldDecl>(each)) ||
        (named.contains(each->getIdentifier()) && hasPartIn(*value, whole)))
      names.insert(each->getIdentifier());
  }
  names.erase(nullptr);
  return names;
}

void addChangesOfMethods(const Tokens& tokens, const clang::CXXRecordDecl& record, const Names& called,
                         Names& changed) {
  const std::vector<const clang::NamedDecl*> members = membersOf(record);
  Names seen = called;
  std::vector<Name> open(called.begin(), called.end());
  while (!open.empty()) {
    const Name name = open.back();
    open.pop_back();
    for (const clang::NamedDecl* member : members) {
      if (member->getIdentifier() != name || member->getAsFunction() == nullptr) continue;
      const clang::FunctionDecl* written = member->getAsFunction();
      if (const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(member)) {
        while (generic->getInstantiatedFromMemberTemplate())
          generic = generic->getInstantiatedFromMemberTemplate();
        written = generic->getTemplatedDecl();
      } else if (written->getInstantiatedFromMemberFunction() != nullptr) {
        written = written->getInstantiatedFromMemberFunction();
      }
      const clang::Stmt* body = written->getBody();
      const std::optional<TokenRange> range =
          body == nullptr ? std::nullopt : tokens.of(body->getSourceRange());
      const Names inside = range ? tokens.changed(*range) : Names{};
      if (range) changed.merge(pointedAt(tokens, *range, members));
      for (const clang::NamedDecl* field : members) {
        if (llvm::isa<clang::FieldDecl>(field) && (!range || inside.contains(field->getIdentifier())))
          changed.insert(field->getIdentifier());
      }
      for (const Name other : tokens.named(range.value_or(TokenRange{}))) {
        if (seen.insert(other).second) open.push_back(other);
      }
    }
  }
}

}  // namespace lanesmith::front::cce
