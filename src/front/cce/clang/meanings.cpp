#include "front/cce/clang/meanings.h"

#include <string>

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/xxhash.h>

#include "front/cce/clang/slicer.h"

namespace lanesmith::front::cce {
namespace {

/// Of a class, only its head: each member is a declaration of its own.
TokenRange ownText(const clang::Decl& declaration, const Tokens& tokens) {
  clang::SourceRange range = declaration.getSourceRange();
  const auto* generic = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration);
  if (const auto* record =
          generic != nullptr ? generic->getTemplatedDecl() : llvm::dyn_cast<clang::RecordDecl>(&declaration))
    range.setEnd(record->getBraceRange().getBegin());
  return tokens.of(range).value_or(TokenRange{});
}

/// Less its vector scopes.
std::vector<TokenRange> partsOf(const clang::Decl& declaration, const Tokens& tokens) {
  std::vector<TokenRange> parts{ownText(declaration, tokens)};
  const clang::FunctionDecl* function = declaration.getAsFunction();
  if (function == nullptr || !function->doesThisDeclarationHaveABody()) return parts;
  for (const clang::Stmt* scope :
       scopesIn(function->getBody(), function->getASTContext().getSourceManager())) {
    if (const auto hole = tokens.of(scope->getSourceRange()))
      parts.push_back({hole->end, std::exchange(parts.back().end, hole->begin)});
  }
  return parts;
}

}  // namespace

void Meanings::add(const clang::Decl& declaration) {
  const auto* named = llvm::dyn_cast<clang::NamedDecl>(&declaration);
  if (named == nullptr || named->isImplicit() || llvm::isa<clang::NamespaceDecl>(named) ||
      isOfOurHeaders(*named))
    return;
  const auto* owner = llvm::dyn_cast<clang::RecordDecl>(named->getDeclContext());
  if (named->getIdentifier() != nullptr ||
      named->getDeclName().getNameKind() == clang::DeclarationName::CXXUsingDirective ||
      (owner == nullptr && named->getDeclName().getNameKind() == clang::DeclarationName::CXXOperatorName)) {
    declarations_[named->getIdentifier()].push_back(named);
  }
  if (const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(named)) {
    for (const clang::EnumConstantDecl* each : enumeration->enumerators())
      declarations_[each->getIdentifier()].push_back(named);
  }
  // A use of a class need not name its fields, its constructors or its operators.
  if (owner != nullptr && owner->getIdentifier() != nullptr &&
      (llvm::isa<clang::FieldDecl>(named) || named->getIdentifier() == nullptr))
    declarations_[owner->getIdentifier()].push_back(named);
}

const Meanings::Text& Meanings::textOf(Name name, const Tokens& tokens,
                                       const clang::ASTContext& context) const {
  const auto [text, isNew] = texts_.try_emplace(name);
  const auto found = declarations_.find(name);
  if (!isNew || found == declarations_.end()) return text->second;
  std::string words;
  for (const clang::Decl* declaration : found->second) {
    for (const TokenRange part : partsOf(*declaration, tokens)) {
      words += tokens.spelled(part, context);
      text->second.uses.merge(tokens.named(part));
    }
  }
  text->second.hash = llvm::xxh3_64bits(words);
  return text->second;
}

uint64_t Meanings::digestOf(Name name, const Tokens& tokens, const clang::ASTContext& context) const {
  const auto [digest, isNew] = digests_.try_emplace(name);
  if (!isNew) return digest->second;
  Names seen{name};
  for (std::vector<Name> open{name}; !open.empty();) {
    const Text& text = textOf(open.back(), tokens, context);
    open.pop_back();
    digest->second += text.hash;
    llvm::copy_if(text.uses, std::back_inserter(open), [&](Name use) { return seen.insert(use).second; });
  }
  return digest->second;
}

std::set<std::string> Meanings::macrosBehind(TokenRange text, const Tokens& tokens,
                                             const clang::ASTContext& context) const {
  std::set<std::string> macros;
  Names seen;
  for (std::vector<TokenRange> open{text}; !open.empty();) {
    macros.merge(tokens.macros(open.back(), context));
    Names uses = tokens.named(open.back());
    open.pop_back();
    uses.insert(nullptr);
    for (const Name use : uses) {
      const auto found = declarations_.find(use);
      if (found == declarations_.end() || !seen.insert(use).second) continue;
      for (const clang::Decl* declaration : found->second) open.push_back(ownText(*declaration, tokens));
    }
  }
  return macros;
}

}  // namespace lanesmith::front::cce
