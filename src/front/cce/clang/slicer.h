// Each vector scope of a function, with the statements that come before it. A template is instantiated one
// statement at a time, so a statement that does not compile spoils no other.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include <clang/Sema/Sema.h>

#include "front/cce/clang/damage.h"

namespace lanesmith::front::cce {

struct Slice {
  struct Step {
    const clang::Stmt* code = nullptr;  ///< Null if it does not compile, or is not to be run.
    /// If it is set, `code` is a condition, and the scope is reached only where it has this value.
    std::optional<bool> holds;
    Names changed;  ///< What becomes unknown if `code` cannot be run.
  };

  struct Text {
    TokenRange range;
    Names changed;
  };

  const clang::FunctionDecl* function = nullptr;
  const Tokens* tokens = nullptr;
  const Meanings* meanings = nullptr;
  std::vector<const clang::VarDecl*> locals;  ///< Those that the steps declare.
  std::vector<Step> steps;
  /// The parameters, the statements before the scope, and the other parts of the loops around it.
  std::vector<Text> around;
  const clang::Stmt* scope = nullptr;  ///< Null for the whole function.
  Names usedLater;
  std::optional<ParseError> error;

  /// The members of the function's class, the locals and the parameters.
  [[nodiscard]] std::vector<const clang::NamedDecl*> variables() const;
};

/// The vector scopes in `code`, in order. One inside another does not count, and a patch counts as one.
[[nodiscard]] std::vector<const clang::Stmt*> scopesIn(const clang::Stmt* code,
                                                       const clang::SourceManager& sources);

/// `instance` is `written` itself, or an instance of it. The keys are scopes of `written`. One that
/// `if constexpr` discards has no slice.
[[nodiscard]] std::map<const clang::Stmt*, Slice> sliceScopes(clang::Sema& sema, Damage& damage,
                                                              const clang::FunctionDecl& written,
                                                              clang::FunctionDecl& instance);

}  // namespace lanesmith::front::cce
