// The tokens that the parser saw. They tell about code that has no tree because it did not compile.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

namespace lanesmith::front::cce {

using Name = const clang::IdentifierInfo*;
using Names = std::set<Name>;

/// From `begin` up to, but without, `end`.
struct TokenRange {
  size_t begin = 0;
  size_t end = 0;
};

[[nodiscard]] bool changesItsObject(const clang::CXXMethodDecl& method);

class Tokens {
 public:
  void add(const clang::Token& token);
  /// Notes which of its arguments a function can change.
  void learn(const clang::FunctionDecl& function);

  [[nodiscard]] size_t size() const { return tokens_.size(); }
  [[nodiscard]] clang::SourceLocation locationOf(size_t index) const { return tokens_[index].location; }
  [[nodiscard]] bool is(size_t index, clang::tok::TokenKind kind) const {
    return index < tokens_.size() && tokens_[index].kind == kind;
  }
  [[nodiscard]] bool has(TokenRange range, clang::tok::TokenKind kind) const;
  /// Nothing if an end of `range` is no token.
  [[nodiscard]] std::optional<TokenRange> of(clang::SourceRange range) const;
  /// Whether it holds nothing but semicolons.
  [[nodiscard]] bool isBlank(TokenRange range) const;

  [[nodiscard]] std::string spelled(TokenRange range, const clang::ASTContext& context) const;
  [[nodiscard]] Names named(TokenRange range) const;
  /// The macros whose own text gave some of its tokens.
  [[nodiscard]] std::set<std::string> macros(TokenRange range, const clang::ASTContext& context) const;
  /// Those that it uses without a subscript or a member.
  [[nodiscard]] Names namedWhole(TokenRange range) const;
  /// Whether it uses `this` for more than reaching a member.
  [[nodiscard]] bool handsOutThis(TokenRange range) const;
  /// The variables and members that the code might change. It errs on the side of too many.
  [[nodiscard]] Names changed(TokenRange range) const;
  /// Those of them that it does not plainly assign to, so that it might keep a reference. No callee keeps one
  /// of `borrowed`.
  [[nodiscard]] Names escaping(TokenRange range, const Names& borrowed) const;
  /// Whether any code might change a member of this name, besides its declaration.
  [[nodiscard]] bool isEverChanged(const clang::FieldDecl& member) const;

 private:
  struct Token {
    clang::SourceLocation location;
    clang::tok::TokenKind kind = clang::tok::unknown;
    Name name = nullptr;
  };
  /// What all the functions of one name can change.
  struct Effects {
    uint64_t arguments = 0;  ///< One bit for each position.
    bool object = false;
  };

  [[nodiscard]] bool startsOperand(size_t index) const;
  [[nodiscard]] bool isVariable(size_t index) const;
  [[nodiscard]] bool mayChange(size_t index) const;
  [[nodiscard]] bool isInTarget(size_t index) const;
  [[nodiscard]] bool mayChangeArgument(size_t first) const;

  std::vector<Token> tokens_;
  llvm::DenseMap<clang::SourceLocation, size_t> indices_;
  llvm::DenseMap<Name, Effects> effects_;
};

}  // namespace lanesmith::front::cce
