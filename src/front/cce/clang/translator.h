// Clang's AST to the tree of syntax.h. Whatever has no exact translation becomes an Unsupported node.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

#include "front/cce/clang/declarations.h"
#include "front/cce/clang/slicer.h"
#include "front/cce/parser.h"
#include "support/limits.h"

namespace lanesmith::front::cce {

class Translator {
 public:
  /// The error, if any, that keeps the body of a function from being trusted.
  using FlawOf = std::function<std::optional<ParseError>(const clang::FunctionDecl&)>;

  /// What is read of a patch that has a test at run time.
  enum class Patches : uint8_t { Whole, Original, NewCode };

  Translator(clang::Sema& sema, Locator& locator, FlawOf flawOf, Patches patches = Patches::Whole)
      : sema_(sema),
        context_(sema.getASTContext()),
        locator_(locator),
        flawOf_(std::move(flawOf)),
        patches_(patches) {}

  Unit translate(const clang::FunctionDecl& kernel) &&;
  Unit translate(const Slice& slice) &&;

 private:
  using Kind = Node::Kind;
  /// A function, or a global constant whose initializer is read as one.
  struct Callee {
    const clang::Decl* declaration = nullptr;
    bool byValue = false;  ///< It is to return the value behind the reference that it really returns.

    bool operator==(const Callee&) const = default;
  };

  /// Counts the levels of the tree under construction.
  class Level {
   public:
    explicit Level(int& depth) : depth_(++depth) {}
    ~Level() { --depth_; }
    [[nodiscard]] bool tooDeep() const { return depth_ > limits::kCceNesting; }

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
  Node unsupported(std::string message) {
    Node node = make(Kind::Unsupported, type(context_.VoidTy));
    node.text = std::move(message);
    return node;
  }
  Node offset(Node address, int64_t bytes) {
    return numbered(make(Kind::Offset, addressType(), std::move(address)), bytes);
  }

  // functions.cpp
  int64_t functionNumber(Callee callee);
  void translateCallees();
  Function function(const clang::FunctionDecl& declaration, bool byValue);
  Function initializerOf(const clang::VarDecl& constant);
  Node memberInitializer(const clang::CXXCtorInitializer& initializer);
  int64_t variableNumber(const clang::Decl* variable);

  // slices.cpp
  Node step(const Slice::Step& given, const Slice& slice);
  Node forget(const Names& changed, const Slice& slice);
  void nameConstants(const clang::Stmt& code);
  void describeParts(const Type* root, const Slice& slice);
  void describeFields(Type& whole, const clang::CXXRecordDecl& record, const Slice& slice);

  // statements.cpp
  Node declare(const clang::VarDecl& variable);
  Node statement(const clang::Stmt* given);
  Node block(llvm::ArrayRef<const clang::Stmt*> statements);
  Node destroy(const clang::VarDecl& variable);
  void noteArms(const clang::IfStmt& branch);
  Node ifStatement(const clang::IfStmt& branch);
  Node loop(Kind kind, const clang::Expr* condition, Node body, const clang::Expr* step);
  Node switchStatement(const clang::SwitchStmt& choice);

  // expressions.cpp
  Node expression(const clang::Expr* given);
  Node dispatch(const clang::Expr& given);
  Node valueOf(const clang::Expr* glvalue);
  Node reference(const clang::DeclRefExpr& use);
  bool isConstant(const clang::VarDecl& declaration) const;
  Node variable(const clang::VarDecl& declaration);
  Node ownObject();
  const clang::FieldDecl* captureOf(const clang::ValueDecl* variable) const;
  Node self();
  Node field(Node object, const clang::FieldDecl& member);
  Node cast(const clang::CastExpr& conversion);

  // operators.cpp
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
  Node inherited(const clang::CXXInheritedCtorInitExpr& construction);

  // promises.cpp
  Node require(Node condition, std::string message);
  Node assumption(const clang::Expr& condition);
  Node attributed(const clang::AttributedStmt& given);
  std::optional<Node> refusedAttribute(const clang::Decl& declaration);
  Node keptPure(const clang::FunctionDecl& function, Node body);

  // calls.cpp
  Node call(const clang::CallExpr& site, bool byValue);
  std::optional<Node> libraryCall(const clang::CallExpr& site);
  Node intrinsicArgument(const clang::Expr& argument);

  clang::Sema& sema_;
  clang::ASTContext& context_;
  Locator& locator_;
  FlawOf flawOf_;
  Patches patches_;
  const Tokens* tokens_ = nullptr;  ///< Of a slice.
  Unit unit_;
  std::map<const clang::Type*, Type*> types_;
  std::set<const clang::FieldDecl*> namedFields_;
  std::vector<Callee> callees_;
  std::map<const clang::Decl*, int64_t> variables_;

  const clang::CXXMethodDecl* method_ = nullptr;  ///< The current function, if it is one.
  bool returnsByValue_ = false;
  Location location_;
  int depth_ = 0;
  /// False where `this` is not the current function's: in a default member initializer of an aggregate.
  bool hasThis_ = true;
};

}  // namespace lanesmith::front::cce
