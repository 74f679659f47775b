// Clang's AST to the tree of syntax.h. Whatever has no exact translation becomes an Unsupported node.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

#include "front/cce/parser.h"

namespace lanesmith::front::cce {

inline constexpr const char* kHeaderPath = "/<built-in>/cce.h";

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

class Translator {
 public:
  Translator(clang::Sema& sema, Locator& locator, const std::vector<ParseError>& deferred)
      : sema_(sema), context_(sema.getASTContext()), locator_(locator), deferred_(deferred) {}

  Unit translate(const clang::FunctionDecl& kernel) &&;

 private:
  using Kind = Node::Kind;
  /// A function, and whether it is to return the value behind the reference that it really returns.
  using Callee = std::pair<const clang::FunctionDecl*, bool>;

  /// Counts the levels of the tree under construction.
  class Level {
   public:
    explicit Level(int& depth) : depth_(++depth) {}
    ~Level() { --depth_; }
    [[nodiscard]] bool tooDeep() const;

   private:
    int& depth_;
  };

  // types.cpp
  const Type* type(clang::QualType given);
  Type describe(clang::QualType canonical);
  const Type* addressType() { return type(context_.VoidPtrTy); }
  int64_t sizeOf(clang::QualType object) const;
  int64_t offsetOf(const clang::FieldDecl& field) const;
  int64_t offsetOf(const clang::CXXRecordDecl& derived, clang::QualType base) const;
  Location locate(clang::SourceLocation at) { return locator_.locate(context_.getSourceManager(), at); }
  bool isBuiltIn(const clang::Decl& declaration) const;

  /// A node at the location of the construct being translated.
  template <typename... Children>
  Node make(Kind kind, const Type* of, Children... children) {
    Node node{kind, of, location_};
    (node.children.push_back(std::move(children)), ...);
    return node;
  }
  Node numbered(Node node, int64_t number) {
    node.number = number;
    return node;
  }
  Node constant(const Type* of, int64_t bits) { return numbered(make(Kind::Constant, of), bits); }
  Node nothing() { return make(Kind::Nothing, type(context_.VoidTy)); }
  Node unsupported(std::string message);
  Node offset(Node address, int64_t bytes) {
    return numbered(make(Kind::Offset, addressType(), std::move(address)), bytes);
  }

  // statements.cpp
  int64_t functionNumber(Callee callee);
  Function function(Callee callee);
  Node memberInitializer(const clang::CXXCtorInitializer& initializer);
  int64_t variableNumber(const clang::Decl* variable);
  Node declare(const clang::VarDecl& variable);
  Node statement(const clang::Stmt* given);
  Node block(llvm::ArrayRef<const clang::Stmt*> statements);
  Node destroy(const clang::VarDecl& variable);
  Node ifStatement(const clang::IfStmt& branch);
  Node loop(Kind kind, const clang::Expr* condition, Node body, const clang::Expr* step);
  Node switchStatement(const clang::SwitchStmt& choice);

  // expressions.cpp
  Node expression(const clang::Expr* given);
  Node dispatch(const clang::Expr& given);
  Node valueOf(const clang::Expr* glvalue);
  Node reference(const clang::DeclRefExpr& use);
  Node variable(const clang::VarDecl& declaration);
  Node self();
  Node field(Node object, const clang::FieldDecl& member);
  Node cast(const clang::CastExpr& conversion);
  Node unary(const clang::UnaryOperator& operation);
  Node binary(const clang::BinaryOperator& operation);
  Node arithmetic(clang::BinaryOperatorKind code, clang::QualType result, clang::QualType leftType, Node left,
                  const clang::Expr& right);

  // objects.cpp
  std::optional<Node> folded(const clang::Expr& given);
  std::optional<Node> literal(const clang::APValue& value, clang::QualType of);
  Node zero(clang::QualType of);
  Node member(int64_t at, Node initializer);
  Node initializerList(const clang::InitListExpr& list);
  Node standardList(const clang::CXXStdInitializerListExpr& list);
  Node closure(const clang::LambdaExpr& lambda);
  Node construct(const clang::CXXConstructExpr& construction);

  // calls.cpp
  Node call(const clang::CallExpr& site, bool byValue);
  std::optional<Node> libraryCall(const clang::CallExpr& site);
  Node intrinsicArgument(const clang::Expr& argument);

  clang::Sema& sema_;
  clang::ASTContext& context_;
  Locator& locator_;
  const std::vector<ParseError>& deferred_;
  Unit unit_;
  std::map<const clang::Type*, const Type*> types_;
  std::vector<Callee> callees_;
  std::map<const clang::Decl*, int64_t> variables_;

  Callee current_;
  Location location_;
  int depth_ = 0;
  /// False where `this` is not the current function's: in a default member initializer of an aggregate.
  bool hasThis_ = true;
};

}  // namespace lanesmith::front::cce
