#include "front/cce/clang/members.h"

#include <set>

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Template.h>

#include "front/cce/clang/changes.h"

namespace lanesmith::front::cce {
namespace {

/// Reads the methods of a class as they are written, since `Init` seldom compiles.
class Assignments {
 public:
  Assignments(clang::Sema& sema, const clang::CXXRecordDecl& record) : sema_(sema), record_(record) {}

  std::optional<int64_t> valueOf(Name member) {
    if (!open_.insert(member).second) return std::nullopt;
    std::set<std::optional<int64_t>> values;
    for (const clang::BinaryOperator* assignment : assignmentsTo(member))
      values.insert(assignment->isCompoundAssignmentOp() ? std::nullopt : evaluate(*assignment->getRHS()));
    const auto* field = record_.lookup(member).find_first<clang::FieldDecl>();
    if (values.empty() && field != nullptr && field->getInClassInitializer() != nullptr)
      values.insert(evaluate(*field->getInClassInitializer()));
    open_.erase(member);
    return values.size() == 1 ? *values.begin() : std::nullopt;
  }

 private:
  /// Null unless `code` is a member of `this`.
  static Name memberIn(const clang::Expr& code) {
    if (const auto* use = llvm::dyn_cast<clang::MemberExpr>(&code)) {
      return llvm::isa<clang::CXXThisExpr>(use->getBase()->IgnoreImpCasts())
                 ? use->getMemberDecl()->getIdentifier()
                 : nullptr;
    }
    const auto* use = llvm::dyn_cast<clang::CXXDependentScopeMemberExpr>(&code);
    return use != nullptr && (use->isImplicitAccess() || llvm::isa<clang::CXXThisExpr>(use->getBase()))
               ? use->getMember().getAsIdentifierInfo()
               : nullptr;
  }

  [[nodiscard]] std::vector<const clang::BinaryOperator*> assignmentsTo(Name member) const {
    const clang::CXXRecordDecl* pattern = record_.getTemplateInstantiationPattern();
    std::vector<const clang::Stmt*> open;
    for (const clang::Decl* each : (pattern != nullptr ? pattern : &record_)->decls()) {
      if (const clang::FunctionDecl* method = each->getAsFunction()) open.push_back(method->getBody());
    }
    std::vector<const clang::BinaryOperator*> found;
    while (!open.empty()) {
      const clang::Stmt* next = open.back();
      open.pop_back();
      if (next == nullptr) continue;
      llvm::append_range(open, next->children());
      const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(next);
      if (binary != nullptr && binary->isAssignmentOp() && memberIn(*binary->getLHS()) == member)
        found.push_back(binary);
    }
    return found;
  }

  std::optional<int64_t> sizeOf(const clang::UnaryExprOrTypeTraitExpr& size) {
    if (size.getKind() != clang::UETT_SizeOf || !size.isArgumentType()) return std::nullopt;
    const auto* parameter = size.getArgumentType()->getAs<clang::TemplateTypeParmType>();
    const clang::MultiLevelTemplateArgumentList arguments = sema_.getTemplateInstantiationArgs(&record_);
    if (parameter == nullptr || !arguments.hasTemplateArgument(parameter->getDepth(), parameter->getIndex()))
      return std::nullopt;
    const clang::TemplateArgument& argument = arguments(parameter->getDepth(), parameter->getIndex());
    if (argument.getKind() != clang::TemplateArgument::Type || argument.getAsType()->isIncompleteType())
      return std::nullopt;
    return sema_.getASTContext().getTypeSizeInChars(argument.getAsType()).getQuantity();
  }

  /// Positive numbers of 16 bits, which are the same in most types.
  std::optional<int64_t> evaluate(const clang::Expr& written) {
    const clang::Expr& code = *written.IgnoreParenCasts();
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&code);
    std::optional<int64_t> value;
    if (clang::Expr::EvalResult result;
        !code.isValueDependent() && code.EvaluateAsInt(result, sema_.getASTContext())) {
      value = result.Val.getInt().tryExtValue();
    } else if (const Name member = memberIn(code)) {
      value = valueOf(member);
    } else if (const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&code)) {
      value = sizeOf(*size);
    } else if (binary != nullptr &&
               (binary->getOpcode() == clang::BO_Mul || binary->getOpcode() == clang::BO_Div)) {
      const std::optional<int64_t> left = evaluate(*binary->getLHS());
      const std::optional<int64_t> right = left ? evaluate(*binary->getRHS()) : std::nullopt;
      if (left && right) value = binary->getOpcode() == clang::BO_Mul ? *left * *right : *left / *right;
    }
    return value > 0 && value <= INT16_MAX ? value : std::nullopt;
  }

  clang::Sema& sema_;
  const clang::CXXRecordDecl& record_;
  Names open_;
};

}  // namespace

std::optional<int64_t> fixedValue(const clang::FieldDecl& member, const Slice& slice) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(slice.function);
  const clang::Expr* initializer = member.getInClassInitializer();
  clang::Expr::EvalResult result;
  if (method == nullptr || initializer == nullptr || initializer->isValueDependent() ||
      !member.getType()->isIntegerType() || !llvm::is_contained(membersOf(*method->getParent()), &member) ||
      !initializer->EvaluateAsInt(result, member.getASTContext()) || result.Val.getInt().isZero() ||
      (member.getAccess() == clang::AS_public && !member.getType().isConstQualified()) ||
      slice.tokens->isEverChanged(member)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
}

std::optional<int64_t> likelyValue(clang::Sema& sema, const clang::FieldDecl& member) {
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(member.getParent());
  // The defaults of a plain structure, such as tiling data, say little.
  if (record == nullptr || record->isAggregate() || member.getIdentifier() == nullptr ||
      !member.getType()->isIntegerType() || member.getType()->isBooleanType())
    return std::nullopt;
  return Assignments(sema, *record).valueOf(member.getIdentifier());
}

}  // namespace lanesmith::front::cce
