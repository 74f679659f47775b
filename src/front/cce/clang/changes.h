// Which variables and members a statement can change.
#pragma once

#include <clang/AST/DeclCXX.h>

#include "front/cce/clang/tokens.h"

namespace lanesmith::front::cce {

/// Those of code that compiled. A method of `this` that it calls counts as changed.
[[nodiscard]] Names changedBy(const clang::Stmt& code);

/// Whether it is a tensor, a queue or another class of Ascend C. A function is assumed not to keep a
/// reference to one.
[[nodiscard]] bool isOnlyBorrowed(clang::QualType type);

/// Those that later code can change without naming them: through a pointer or a reference, or by calling a
/// lambda.
[[nodiscard]] Names escapingFrom(const clang::Stmt& code);

/// The members of `record` and of its bases.
[[nodiscard]] std::vector<const clang::NamedDecl*> membersOf(const clang::CXXRecordDecl& record);

/// Those of `variables` that the text takes a pointer to without a `&`: arrays, objects, and the fields of
/// `this`.
[[nodiscard]] Names pointedAt(const Tokens& tokens, TokenRange range,
                              const std::vector<const clang::NamedDecl*>& variables);

/// Adds to `changed` what the methods of `record` in `called` can change, and the methods that they call.
void addChangesOfMethods(const Tokens& tokens, const clang::CXXRecordDecl& record, const Names& called,
                         Names& changed);

}  // namespace lanesmith::front::cce
