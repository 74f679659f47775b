// Which variables and members a statement can change.
#pragma once

#include <clang/AST/DeclCXX.h>

#include "front/cce/clang/tokens.h"

namespace lanesmith::front::cce {

/// Those of code that compiled. A method of `this` that it calls counts as changed.
[[nodiscard]] Names changedBy(const clang::Stmt& code);

/// Those that later code can change without naming them: through a pointer, or by calling a lambda.
[[nodiscard]] Names escapingFrom(const clang::Stmt& code);

/// The members of `record` and of its bases.
[[nodiscard]] std::vector<const clang::NamedDecl*> membersOf(const clang::CXXRecordDecl& record);

/// Adds to `changed` what the methods of `record` in `called` can change, and the methods that they call.
void addChangesOfMethods(const Tokens& tokens, const clang::CXXRecordDecl& record, const Names& called,
                         Names& changed);

}  // namespace lanesmith::front::cce
