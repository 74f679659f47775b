#include "front/cce/clang/declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

#include "front/cce/parser.h"

namespace lanesmith::front::cce {

Location Locator::locate(const clang::SourceManager& sources, clang::SourceLocation at) {
  const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(at));
  if (place.isInvalid() || std::string_view(place.getFilename()) == kHeaderPath) return {};
  auto& file = files_[place.getFilename()];
  if (!file) file = std::make_shared<const std::string>(place.getFilename());
  return {file, static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
}

std::string Locator::identify(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return locate(function.getASTContext().getSourceManager(),
                (pattern != nullptr ? pattern : &function)->getLocation())
      .str();
}

bool isBuiltIn(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  return sources.getFilename(sources.getFileLoc(declaration.getLocation())) == kHeaderPath;
}

bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation) {
  return llvm::any_of(declaration.specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto* note) { return note->getAnnotation() == annotation; });
}

}  // namespace lanesmith::front::cce
