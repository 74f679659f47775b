#include "front/cce/clang/damage.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace lanesmith::front::cce {
namespace {

constexpr const char* kUnexplained = "this code depends on a declaration that does not compile";

/// The first error that `find` gives for `root` or for a statement inside it.
template <typename Find>
std::optional<ParseError> firstIn(const clang::Stmt& root, const Find& find) {
  std::vector<const clang::Stmt*> open{&root};
  while (!open.empty()) {
    const clang::Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    if (std::optional<ParseError> error = find(*next)) return error;
    const auto size = std::ssize(open);
    llvm::append_range(open, next->children());
    std::reverse(open.begin() + size, open.end());
  }
  return std::nullopt;
}

}  // namespace

void Damage::note(clang::SourceLocation at, const ParseError& error) {
  if (sema_ == nullptr || at.isInvalid()) return;
  bool isOfInstance = false;
  for (const clang::Sema::CodeSynthesisContext& context : sema_->CodeSynthesisContexts) {
    isOfInstance |= context.isInstantiationRecord();
    if (context.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation)
      firstOfInstance_.try_emplace(context.Entity->getCanonicalDecl(), ofInstances_.size());
  }
  if (isOfInstance) {
    ofInstances_.push_back(error);
  } else {
    ofText_.try_emplace(sema_->getSourceManager().getDecomposedExpansionLoc(at), error);
  }
}

void Damage::distrust(const clang::NamedDecl& declaration) {
  if (declaration.getIdentifier() != nullptr)
    distrusted_.try_emplace(declaration.getIdentifier(), &declaration);
}

void Damage::mend(clang::CXXRecordDecl& record) {
  clang::ASTContext& context = record.getASTContext();
  if (!record.isCompleteDefinition()) return;
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (clang::CXXRecordDecl* part = base.getType()->getAsCXXRecordDecl(); part && part->isInvalidDecl())
      mend(*part);
  }
  for (clang::FieldDecl* field : record.fields()) {
    if (!field->isInvalidDecl()) continue;
    distrust(*field);
    field->setType(context.IntTy);
    field->setTypeSourceInfo(context.getTrivialTypeSourceInfo(context.IntTy, field->getLocation()));
    if (field->hasInClassInitializer()) field->removeInClassInitializer();
    field->setInvalidDecl(false);
  }
  // One invalid member would make each instance of the class invalid.
  for (clang::Decl* member : llvm::to_vector(record.decls())) {
    auto* named = llvm::dyn_cast<clang::NamedDecl>(member);
    if (named == nullptr || !member->isInvalidDecl() || !record.isDependentContext()) continue;
    record.removeDecl(member);
    record.makeDeclVisibleInContext(named);
  }
  record.setInvalidDecl(false);
}

std::optional<ParseError> Damage::near(clang::SourceLocation where, int lines) const {
  const clang::SourceManager& sources = sema_->getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(where);
  const int line = static_cast<int>(sources.getLineNumber(file, offset));
  std::optional<ParseError> found;
  for (auto next = ofText_.lower_bound({file, 0}); next != ofText_.end() && next->first.first == file;
       ++next) {
    const int distance = line - static_cast<int>(sources.getLineNumber(file, next->first.second));
    if (distance >= 0 && distance <= lines && (!found || found->where.line != next->second.where.line))
      found = next->second;
  }
  return found;
}

ParseError Damage::blame(const clang::NamedDecl& declaration, clang::SourceLocation use) const {
  const std::optional<ParseError> cause = near(declaration.getEndLoc(), 3);
  ParseError error = at(
      use, "'" + declaration.getNameAsString() + "' does not compile" + (cause ? ": " + cause->message : ""));
  if (cause) error.missing = cause->missing;
  return error;
}

std::optional<ParseError> Damage::reportedIn(clang::SourceRange range) const {
  const clang::SourceManager& sources = sema_->getSourceManager();
  const clang::CharSourceRange whole = sources.getExpansionRange(range);
  if (const auto first = ofText_.lower_bound(sources.getDecomposedLoc(whole.getBegin()));
      first != ofText_.end() && first->first <= sources.getDecomposedLoc(whole.getEnd())) {
    return first->second;
  }
  return std::nullopt;
}

std::optional<ParseError> Damage::inText(clang::SourceRange range) const {
  if (std::optional<ParseError> error = reportedIn(range)) return error;
  for (const Name name : tokens.named(tokens.of(range).value_or(TokenRange{}))) {
    if (const auto found = distrusted_.find(name); found != distrusted_.end())
      return blame(*found->second, range.getBegin());
  }
  return std::nullopt;
}

std::optional<ParseError> Damage::inText(const clang::Stmt& written) const {
  if (std::optional<ParseError> error = inText(written.getSourceRange())) return error;
  return firstIn(written, [&](const clang::Stmt& each) { return dropped(each); });
}

/// Clang drops some code without a word, if it names an invalid declaration. Its tokens are then left over.
std::optional<ParseError> Damage::dropped(const clang::Stmt& written) const {
  const auto lost = [&](TokenRange gap) -> std::optional<ParseError> {
    if (tokens.isBlank(gap)) return std::nullopt;
    while (tokens.is(gap.begin, clang::tok::semi)) ++gap.begin;
    return at(tokens.locationOf(gap.begin), kUnexplained);
  };
  const std::optional<TokenRange> whole = tokens.of(written.getSourceRange());
  if (!whole) return std::nullopt;
  if (llvm::isa<clang::NullStmt>(written)) return lost(*whole);
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(&written)) {
    const TokenRange head = tokens.of({loop->getLParenLoc(), loop->getRParenLoc()}).value_or(TokenRange{});
    const bool lostStart = loop->getInit() == nullptr && !tokens.is(head.begin + 1, clang::tok::semi);
    const bool lostStep = loop->getInc() == nullptr && !tokens.is(head.end - 2, clang::tok::semi);
    if (lostStart || lostStep) return at(loop->getForLoc(), kUnexplained);
  }
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(&written);
  if (block == nullptr) return std::nullopt;
  size_t next = whole->begin + 1;
  for (const clang::Stmt* child : block->body()) {
    // A pragma has no tokens.
    while (const auto* marked = llvm::dyn_cast<clang::AttributedStmt>(child)) {
      if (tokens.of(child->getSourceRange())) break;
      child = marked->getSubStmt();
    }
    const std::optional<TokenRange> range = tokens.of(child->getSourceRange());
    if (!range) return at(child->getBeginLoc(), kUnexplained);
    if (std::optional<ParseError> error = lost({next, range->begin})) return error;
    next = range->end;
  }
  return lost({next, whole->end - 1});
}

std::optional<ParseError> Damage::inTree(const clang::Stmt& code) const {
  bool isGeneric = false;
  const auto ofUse = [&](const clang::Stmt& each) -> std::optional<ParseError> {
    // The body of a generic lambda is checked when it is called.
    if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(&each)) isGeneric |= lambda->isGenericLambda();
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&each)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        if (named != nullptr && named->isInvalidDecl()) return blame(*named, named->getLocation());
      }
    }
    const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(&each);
    const auto* access = llvm::dyn_cast<clang::MemberExpr>(&each);
    const clang::ValueDecl* used = use != nullptr ? use->getDecl()
                                   : access       ? access->getMemberDecl()
                                                  : nullptr;
    if (used == nullptr) return std::nullopt;
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(used);
    const clang::Expr* value =
        variable && !variable->hasLocalStorage() ? variable->getAnyInitializer() : nullptr;
    const auto* owner = llvm::dyn_cast<clang::RecordDecl>(used->getDeclContext());
    if (owner != nullptr && owner->isInvalidDecl() && llvm::isa<clang::FieldDecl>(used))
      return blame(*owner, each.getBeginLoc());
    // A function whose body has an error is told of when it is called.
    if ((used->isInvalidDecl() && !llvm::isa<clang::FunctionDecl>(used)) ||
        (value && value->containsErrors()))
      return blame(*used, each.getBeginLoc());
    return std::nullopt;
  };
  if (std::optional<ParseError> error = firstIn(code, ofUse)) return error;
  return firstIn(code, [&](const clang::Stmt& each) -> std::optional<ParseError> {
    const auto* value = llvm::dyn_cast<clang::Expr>(&each);
    if (llvm::isa<clang::RecoveryExpr>(each) || (value != nullptr && value->isTypeDependent() && !isGeneric))
      return at(each.getBeginLoc(), kUnexplained);
    return std::nullopt;
  });
}

std::optional<ParseError> Damage::inFunction(const clang::FunctionDecl& definition) const {
  const clang::FunctionDecl* pattern = definition.getTemplateInstantiationPattern();
  if (pattern == nullptr) pattern = &definition;
  if (pattern->getBody() == nullptr || pattern->isDefaulted()) return std::nullopt;
  // The built-in headers use their own declarations, whatever names a source has spoilt.
  if (at(pattern->getLocation(), "").where.file) {
    if (std::optional<ParseError> error = inText(pattern->getSourceRange())) return error;
    if (std::optional<ParseError> error = inText(*pattern->getBody())) return error;
  } else if (std::optional<ParseError> error = reportedIn(pattern->getSourceRange())) {
    return error;
  }
  if (const auto first = firstOfInstance_.find(definition.getCanonicalDecl());
      first != firstOfInstance_.end())
    return ofInstances_[first->second];
  if (definition.isInvalidDecl() || definition.getBody() == nullptr) return blame(definition, {});
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition)) {
    for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
      if (std::optional<ParseError> error = inTree(*initializer->getInit())) return error;
    }
  }
  return inTree(*definition.getBody());
}

}  // namespace lanesmith::front::cce
