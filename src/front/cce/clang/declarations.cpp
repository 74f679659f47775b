#include "front/cce/clang/declarations.h"

#include <filesystem>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

#include "front/cce/header.h"
#include "front/cce/markers.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {

Location Locator::locate(const clang::SourceManager& sources, clang::SourceLocation at) {
  const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(at));
  if (place.isInvalid() || std::string_view(place.getFilename()).starts_with(kBuiltInFolder)) return {};
  auto& file = files_[place.getFilename()];
  if (!file) {
    const std::string path = std::filesystem::path(place.getFilename()).lexically_normal();
    auto& known = files_[path];
    if (!known) known = std::make_shared<const std::string>(path);
    file = known;
  }
  return {file, static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
}

std::string Locator::identify(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return locate(function.getASTContext().getSourceManager(),
                (pattern != nullptr ? pattern : &function)->getLocation())
      .str();
}

void instantiate(clang::Sema& sema, const clang::FunctionDecl& function) {
  if (function.isDefined() || !function.isImplicitlyInstantiable()) return;
  sema.InstantiateFunctionDefinition(function.getLocation(), const_cast<clang::FunctionDecl*>(&function));
}

bool isBuiltIn(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.getFilename(sources.getFileLoc(declaration.getLocation())) == kHeaderPath;
}

bool isOfOurHeaders(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return isBuiltIn(declaration) ||
         sources.getFilename(sources.getFileLoc(declaration.getLocation())).starts_with(kVendorFolder);
}

bool isIntrinsic(const clang::FunctionDecl& function) {
  if (function.isDefined() || !function.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return false;
  return llvm::any_of(function.getTranslationUnitDecl()->lookup(function.getDeclName()),
                      [](const clang::NamedDecl* each) { return isBuiltIn(*each); });
}

bool isVectorScope(const clang::Stmt& statement) {
  const auto* branch = llvm::dyn_cast<clang::IfStmt>(&statement);
  const clang::Expr* test = branch == nullptr ? nullptr : branch->getCond();
  const auto* call = test == nullptr ? nullptr : llvm::dyn_cast<clang::CallExpr>(test->IgnoreImplicit());
  const clang::FunctionDecl* callee = call == nullptr ? nullptr : call->getDirectCallee();
  return callee != nullptr && callee->getNameAsString() == "__cce_outside_vector_scope";
}

bool isPatch(const clang::Stmt* statement, const clang::SourceManager& sources) {
  const auto* branch = llvm::dyn_cast_or_null<clang::IfStmt>(statement);
  const clang::Stmt* first = branch != nullptr ? branch->getThen() : nullptr;
  if (first == nullptr || !first->getBeginLoc().isFileID()) return false;
  const auto [file, brace] = sources.getDecomposedLoc(first->getBeginLoc());
  llvm::StringRef text = sources.getBufferData(file).substr(brace);
  return text.consume_front("{") && (text = text.ltrim()).consume_front("//") &&
         text.ltrim().starts_with(kPatchNote);
}

bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* note) { return note->getAnnotation() == annotation; });
}

}  // namespace lanesmith::front::cce
