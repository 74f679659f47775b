// Where a declaration stands, and what the built-in header says of it.
#pragma once

#include <map>
#include <string>

#include <clang/AST/Decl.h>

#include "support/error.h"

namespace lanesmith::front::cce {

/// Gives Clang's locations as the user knows them.
class Locator {
 public:
  /// Clang knows the file that the user calls `name` as `path`.
  Locator(std::string path, std::string name) {
    files_[std::move(path)] = std::make_shared<const std::string>(std::move(name));
  }

  /// Has no file for code of the built-in header.
  Location locate(const clang::SourceManager& sources, clang::SourceLocation at);
  /// What `ParseError::function` holds for this function, and for each of its instantiations.
  std::string identify(const clang::FunctionDecl& function);

 private:
  std::map<std::string, std::shared_ptr<const std::string>, std::less<>> files_;
};

/// Whether the built-in header declares it.
[[nodiscard]] bool isBuiltIn(const clang::Decl& declaration);
/// The built-in header defines the qualifiers of functions as annotations.
[[nodiscard]] bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation);

}  // namespace lanesmith::front::cce
