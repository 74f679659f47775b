// What the names outside a function stand for, as text. It tells whether two versions of a file mean the same
// by a statement that has no model.
#pragma once

#include <map>
#include <vector>

#include "front/cce/clang/tokens.h"

namespace lanesmith::front::cce {

class Meanings {
 public:
  /// Takes in a member of a namespace or of a class, unless it is built in.
  void add(const clang::Decl& declaration);

  /// A hash of all declarations of this name and of the names that they use, less their vector scopes. Null
  /// stands for those that apply without being named: operators and using-directives.
  [[nodiscard]] uint64_t digestOf(Name name, const Tokens& tokens, const clang::ASTContext& context) const;

  /// The macros in `text`, in all declarations of the names that it uses, and so on.
  [[nodiscard]] std::set<std::string> macrosBehind(TokenRange text, const Tokens& tokens,
                                                   const clang::ASTContext& context) const;

 private:
  struct Text {
    uint64_t hash = 0;
    Names uses;
  };

  const Text& textOf(Name name, const Tokens& tokens, const clang::ASTContext& context) const;

  std::map<Name, std::vector<const clang::Decl*>> declarations_;
  mutable std::map<Name, Text> texts_;
  mutable std::map<Name, uint64_t> digests_;
};

}  // namespace lanesmith::front::cce
