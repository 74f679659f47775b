// Where a declaration stands, and what the built-in header says of it.
#pragma once

#include <map>
#include <string>

#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include "support/error.h"

namespace lanesmith::front::cce {

/// Gives Clang's locations as the user knows them.
class Locator {
 public:
  /// Clang knows the file that the user calls `name` as `path`.
  void name(const std::string& path, std::string name) {
    files_[path] = std::make_shared<const std::string>(std::move(name));
  }

  /// Has no file for code of the built-in headers.
  Location locate(const clang::SourceManager& sources, clang::SourceLocation at);
  /// What `ParseError::function` holds for this function, and for each of its instantiations.
  std::string identify(const clang::FunctionDecl& function);

 private:
  std::map<std::string, std::shared_ptr<const std::string>, std::less<>> files_;
};

/// Gives an instance of a template its body, if it has none yet.
void instantiate(clang::Sema& sema, const clang::FunctionDecl& function);

/// Whether the built-in header declares it.
[[nodiscard]] bool isBuiltIn(const clang::Decl& declaration);
/// Also those of our headers for Ascend C.
[[nodiscard]] bool isOfOurHeaders(const clang::Decl& declaration);
/// Whether it is an intrinsic, or a library's second declaration of one.
[[nodiscard]] bool isIntrinsic(const clang::FunctionDecl& function);
/// `__VEC_SCOPE__` expands to `if (__cce_outside_vector_scope()) {} else`.
[[nodiscard]] bool isVectorScope(const clang::Stmt& statement);
/// An `if` whose first branch opens with the comment above new code. Its last `else` holds the original.
[[nodiscard]] bool isPatch(const clang::Stmt* statement, const clang::SourceManager& sources);
/// The built-in header defines the qualifiers of functions as annotations.
[[nodiscard]] bool isAnnotated(const clang::Decl& declaration, llvm::StringRef annotation);

}  // namespace lanesmith::front::cce
