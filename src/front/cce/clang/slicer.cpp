#include "front/cce/clang/slicer.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Template.h>
#include <llvm/ADT/SetOperations.h>

#include "front/cce/clang/changes.h"

namespace lanesmith::front::cce {
namespace {

Names borrowedAmong(const std::vector<const clang::NamedDecl*>& variables) {
  Names names;
  for (const clang::NamedDecl* each : variables) {
    const auto* value = llvm::dyn_cast<clang::ValueDecl>(each);
    if (value != nullptr && isOnlyBorrowed(value->getType())) names.insert(each->getIdentifier());
  }
  return names;
}

bool isScopeOrPatch(const clang::Stmt& statement, const clang::SourceManager& sources) {
  return isVectorScope(statement) ||
         (isPatch(&statement, sources) &&
          !scopesIn(llvm::cast<clang::IfStmt>(statement).getElse(), sources).empty());
}

class Slicer {
 public:
  /// `arguments` is null if the function is no template.
  Slicer(clang::Sema& sema, Damage& damage, clang::FunctionDecl& function,
         const clang::MultiLevelTemplateArgumentList* arguments, TokenRange body)
      : sema_(sema),
        damage_(damage),
        arguments_(arguments),
        body_(body),
        path_{&function, &damage.tokens, &damage.meanings} {
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      if (const auto range = damage.tokens.of(parameter->getSourceRange()))
        path_.around.push_back({*range, {parameter->getIdentifier()}});
    }
  }

  std::map<const clang::Stmt*, Slice> slices;

  void visit(const clang::Stmt* written) {
    if (written == nullptr) return;
    if (isScopeOrPatch(*written, sources())) return visitScope(*written);
    if (scopesIn(written, sources()).empty()) return add(*written, compile(*written));
    if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(written)) return visitBlock(*block);
    if (const auto* branch = llvm::dyn_cast<clang::IfStmt>(written)) return visitBranch(*branch);
    if (const auto* marked = llvm::dyn_cast<clang::AttributedStmt>(written))
      return visit(marked->getSubStmt());
    if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(written)) return visit(label->getSubStmt());
    if (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::SwitchStmt>(written))
      return visitRepeated(*written);
    for (const clang::Stmt* scope : scopesIn(written, sources())) {
      slices[scope].error = {{},
                             "a vector scope in a lambda, or in this kind of statement, is not supported"};
    }
    add(*written, compile(*written));
  }

 private:
  struct Compiled {
    clang::Stmt* code = nullptr;
    std::optional<ParseError> error;
  };

  [[nodiscard]] const clang::SourceManager& sources() const { return sema_.getSourceManager(); }

  [[nodiscard]] TokenRange rangeOf(clang::SourceRange range) const {
    return damage_.tokens.of(range).value_or(body_);
  }

  /// The error of a local whose declaration was given up, if the text names one.
  [[nodiscard]] std::optional<ParseError> lostLocalIn(clang::SourceRange range) const {
    for (const Name name : damage_.tokens.named(rangeOf(range))) {
      if (const auto found = lost_.find(name); found != lost_.end()) return found->second;
    }
    return std::nullopt;
  }

  Compiled compile(const clang::Stmt& written) {
    if (std::optional<ParseError> error = damage_.inText(written)) return {nullptr, error};
    if (std::optional<ParseError> error = lostLocalIn(written.getSourceRange())) return {nullptr, error};
    auto* code = const_cast<clang::Stmt*>(&written);
    if (arguments_ != nullptr) {
      const size_t before = damage_.ofInstances().size();
      const clang::LocalInstantiationScope trial(sema_, /*CombineWithOuterScope=*/true);
      auto* value = llvm::dyn_cast<clang::Expr>(code);
      code = value != nullptr ? sema_.SubstExpr(value, *arguments_).get()
                              : sema_.SubstStmt(code, *arguments_).get();
      if (damage_.ofInstances().size() > before) return {nullptr, damage_.ofInstances()[before]};
      if (code == nullptr)
        return {nullptr, ParseError{{}, "this code does not compile for these template arguments"}};
    }
    if (std::optional<ParseError> error = damage_.inTree(*code)) return {nullptr, error};
    return {code};
  }

  /// A variable whose initializer does not compile can still be an argument, if its type is known.
  clang::VarDecl* withoutInitializer(clang::VarDecl& written) {
    const clang::SourceRange head(written.getBeginLoc(), written.getLocation());
    if (written.isInvalidDecl() || written.isConstexpr() || !written.hasLocalStorage() ||
        damage_.inText(head) || lostLocalIn(head) ||
        written.getTypeSourceInfo()->getType()->getContainedAutoType() != nullptr) {
      return nullptr;
    }
    if (arguments_ == nullptr) return &written;
    const clang::QualType type =
        sema_.SubstType(written.getType(), *arguments_, written.getLocation(), written.getDeclName());
    if (type.isNull() || !sema_.isCompleteType(written.getLocation(), type.getNonReferenceType()))
      return nullptr;
    return clang::VarDecl::Create(sema_.getASTContext(), sema_.CurContext, written.getBeginLoc(),
                                  written.getLocation(), written.getIdentifier(), type, nullptr,
                                  clang::SC_None);
  }

  void declare(const clang::DeclStmt& written, const Compiled& compiled) {
    for (const auto& [position, declaration] : llvm::enumerate(written.decls())) {
      auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      clang::Decl* made = compiled.code != nullptr
                              ? llvm::cast<clang::DeclStmt>(compiled.code)->decl_begin()[position]
                          : variable != nullptr ? withoutInitializer(*variable)
                                                : nullptr;
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
      if (made == nullptr) {
        if (named != nullptr) lost_.try_emplace(named->getIdentifier(), *compiled.error);
        continue;
      }
      if (arguments_ != nullptr) sema_.CurrentInstantiationScope->InstantiatedLocal(declaration, made);
      if (variable != nullptr && variable->hasLocalStorage() && !variable->isConstexpr())
        path_.locals.push_back(llvm::cast<clang::VarDecl>(made));
    }
  }

  void addStep(const clang::Stmt* code, Names changed, const Names& called) {
    if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(path_.function))
      addChangesOfMethods(damage_.tokens, *method->getParent(), called, changed);
    changed.insert(escaped_.begin(), escaped_.end());
    changed_.insert(changed.begin(), changed.end());
    path_.steps.push_back({code, std::nullopt, std::move(changed)});
  }

  void addText(TokenRange text) {
    if (damage_.tokens.isBlank(text)) return;
    const std::vector<const clang::NamedDecl*> variables = path_.variables();
    escaped_.merge(damage_.tokens.escaping(text, borrowedAmong(variables)));
    escaped_.merge(pointedAt(damage_.tokens, text, variables));
    addStep(nullptr, damage_.tokens.changed(text), damage_.tokens.named(text));
  }

  /// Keeps the text of what `visitIt` visits, with what it changes.
  void keepText(TokenRange range, bool holdsScope, const std::function<void()>& visitIt) {
    Names outer = std::exchange(changed_, {});
    visitIt();
    if (!damage_.tokens.isBlank(range)) {
      path_.around.push_back({range, changed_});
      if (!holdsScope) visited_.push_back(path_.around.back());
    }
    changed_.merge(outer);
  }

  void addDropped(TokenRange text) {
    keepText(text, false, [&] { addText(text); });
  }

  void visitKeeping(const clang::Stmt* written) {
    const auto range = written == nullptr ? std::nullopt : damage_.tokens.of(written->getSourceRange());
    if (!range || isScopeOrPatch(*written, sources())) return visit(written);
    keepText(*range, !scopesIn(written, sources()).empty(), [&] { visit(written); });
  }

  void add(const clang::Stmt& written, const Compiled& compiled) {
    if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&written))
      declare(*declarations, compiled);
    if (compiled.code == nullptr) return addText(rangeOf(written.getSourceRange()));
    escaped_.merge(escapingFrom(*compiled.code));
    const Names changed = changedBy(*compiled.code);
    addStep(isScopeOrPatch(written, sources()) ? nullptr : compiled.code, changed, changed);
  }

  void visitScope(const clang::Stmt& written) {
    const Compiled compiled = compile(written);
    Slice& slice = slices[&written] = path_;
    slice.scope = compiled.code;
    slice.error = compiled.error;
    if (damage_.tokens.has(body_, clang::tok::kw_goto))
      slice.error = {{}, "a function with a 'goto' is not supported"};
    size_t next = rangeOf(written.getSourceRange()).end;
    for (const TokenRange skipped : llvm::reverse(notTaken_))
      slice.usedLater.merge(damage_.tokens.named({std::exchange(next, skipped.end), skipped.begin}));
    slice.usedLater.merge(damage_.tokens.named({next, body_.end}));
    add(written, compiled);
  }

  /// Afterwards, all that `inside` changed is unknown, and its locals are gone.
  void nested(const std::function<void()>& inside) {
    const Slice before = path_;
    const auto lostBefore = lost_;
    Names outer = std::exchange(changed_, {});
    inside();
    path_ = before;
    lost_ = lostBefore;
    path_.steps.push_back({.changed = changed_});
    changed_.merge(outer);
  }

  void visitBlock(const clang::CompoundStmt& block) {
    nested([&] {
      const Slice start = path_;
      size_t next = rangeOf(block.getSourceRange()).begin + 1;
      for (const clang::Stmt* child : block.body()) {
        // The parser has dropped what lies between two statements.
        if (const std::optional<TokenRange> range = damage_.tokens.of(child->getSourceRange())) {
          addDropped({next, range->begin});
          next = range->end;
        }
        if (llvm::isa<clang::SwitchCase>(child)) path_.steps = start.steps;
        visitKeeping(child);
      }
      addDropped({next, rangeOf(block.getSourceRange()).end - 1});
    });
  }

  /// Null if it does not compile.
  const clang::Expr* condition(const clang::Expr* written) {
    if (written == nullptr) return nullptr;
    const Compiled compiled = compile(*written);
    auto* value = llvm::cast_or_null<clang::Expr>(compiled.code);
    if (value != nullptr) value = sema_.CheckBooleanCondition(written->getExprLoc(), value).get();
    add(*written, {value, compiled.error});
    // Only its effects are kept here. It is tested as a guard.
    path_.steps.back().code = nullptr;
    const bool isPure = path_.steps.back().changed.empty();
    return value != nullptr && !value->isValueDependent() && isPure ? value : nullptr;
  }

  void visitBranch(const clang::IfStmt& branch) {
    nested([&] {
      visitKeeping(branch.getInit());
      visitKeeping(branch.getConditionVariableDeclStmt());
      const clang::Expr* test = nullptr;
      const size_t ofTest = visited_.size();
      if (branch.getCond() != nullptr)
        keepText(rangeOf(branch.getCond()->getSourceRange()), false,
                 [&] { test = condition(branch.getCond()); });
      bool known = false;
      const bool isKnown = test != nullptr && test->EvaluateAsBooleanCondition(known, sema_.getASTContext());
      const Slice start = path_;
      for (const bool holds : {true, false}) {
        if (isKnown && known != holds) continue;
        path_ = start;
        if (test != nullptr) path_.steps.push_back({test, holds});
        const std::optional<TokenRange> other = holds && branch.getElse() != nullptr
                                                    ? damage_.tokens.of(branch.getElse()->getSourceRange())
                                                    : std::nullopt;
        if (other) notTaken_.push_back(*other);
        visitKeeping(holds ? branch.getThen() : branch.getElse());
        if (other) notTaken_.pop_back();
      }
      // For the next trip of a loop, the test decides what the branches change.
      if (ofTest < visited_.size()) visited_[ofTest].changed = changed_;
    });
  }

  /// A loop or a switch. What any part of it changes is unknown at the start of its body.
  void visitRepeated(const clang::Stmt& written) {
    nested([&] {
      const auto* counted = llvm::dyn_cast<clang::ForStmt>(&written);
      if (counted != nullptr) visitKeeping(counted->getInit());
      std::vector<const clang::VarDecl*> outer;
      if (!llvm::isa<clang::SwitchStmt>(written)) {
        llvm::append_range(outer, path_.locals);
        llvm::append_range(outer, path_.function->parameters());
      }
      const size_t start = path_.steps.size();
      const size_t firstInside = visited_.size();
      path_.steps.emplace_back();
      const Names escapedBefore = escaped_;
      Names atStart = std::exchange(changed_, {});
      for (const clang::Stmt* part : written.children()) {
        if (counted == nullptr || part != counted->getInit()) {
          const size_t steps = path_.steps.size();
          visitKeeping(part);
          path_.steps.resize(steps);
        }
      }
      const Names escapedInside = llvm::set_difference(escaped_, escapedBefore);
      for (Slice::Text& text : llvm::drop_begin(visited_, firstInside)) {
        const bool jumps = damage_.tokens.has(text.range, clang::tok::kw_continue) ||
                           damage_.tokens.has(text.range, clang::tok::kw_break);
        llvm::set_union(text.changed, jumps ? changed_ : escapedInside);
      }
      for (const clang::Stmt* scope : scopesIn(&written, sources())) {
        const auto slice = slices.find(scope);
        if (slice == slices.end()) continue;
        std::vector<Slice::Step>& steps = slice->second.steps;
        if (steps.size() > start) steps[start].changed = changed_;
        for (size_t i = start; i < steps.size(); ++i) llvm::set_union(steps[i].changed, escapedInside);
        llvm::append_range(slice->second.around, llvm::drop_begin(visited_, firstInside));
        // The next trip reads what the scope leaves in a variable from outside the loop.
        for (const clang::VarDecl* each : outer) slice->second.usedLater.insert(each->getIdentifier());
      }
      changed_.merge(atStart);
    });
  }

  clang::Sema& sema_;
  Damage& damage_;
  const clang::MultiLevelTemplateArgumentList* arguments_;
  TokenRange body_;
  Slice path_;     ///< What leads to the statement that is being visited.
  Names changed_;  ///< By the innermost construct so far.
  Names escaped_;
  std::vector<TokenRange> notTaken_;  ///< The `else` of each `if` in whose first branch the visit is.
  std::vector<Slice::Text> visited_;  ///< The statements so far that hold no scope.
  std::map<Name, ParseError> lost_;
};

}  // namespace

std::vector<const clang::NamedDecl*> Slice::variables() const {
  std::vector<const clang::NamedDecl*> all;
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function))
    all = membersOf(*method->getParent());
  llvm::append_range(all, locals);
  llvm::append_range(all, function->parameters());
  return all;
}

std::vector<const clang::Stmt*> scopesIn(const clang::Stmt* code, const clang::SourceManager& sources) {
  std::vector<const clang::Stmt*> scopes;
  std::vector<const clang::Stmt*> open{code};
  while (!open.empty()) {
    const clang::Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    if (isScopeOrPatch(*next, sources)) {
      scopes.push_back(next);
    } else {
      llvm::append_range(open, next->children());
    }
  }
  std::ranges::reverse(scopes);
  return scopes;
}

std::map<const clang::Stmt*, Slice> sliceScopes(clang::Sema& sema, Damage& damage,
                                                const clang::FunctionDecl& written,
                                                clang::FunctionDecl& instance) {
  const TokenRange body = damage.tokens.of(written.getBody()->getSourceRange()).value_or(TokenRange{});
  const clang::Sema::ContextRAII inFunction(sema, &instance);
  const clang::EnterExpressionEvaluationContext evaluated(
      sema, clang::Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  clang::Sema::FunctionScopeRAII functionScope(sema);
  sema.PushFunctionScope();
  const clang::Sema::CompoundScopeRAII blockScope(sema);
  const auto slice = [&](const clang::MultiLevelTemplateArgumentList* arguments) {
    Slicer slicer(sema, damage, instance, arguments, body);
    slicer.visit(written.getBody());
    return std::move(slicer.slices);
  };
  if (&written == &instance) return slice(nullptr);

  const clang::Sema::InstantiatingTemplate instantiating(sema, written.getLocation(), &instance);
  if (instantiating.isInvalid() || written.getNumParams() != instance.getNumParams()) return {};
  clang::LocalInstantiationScope locals(sema);
  for (const auto& [pattern, parameter] : llvm::zip(written.parameters(), instance.parameters())) {
    if (pattern->isParameterPack()) return {};
    parameter->setDeclName(pattern->getDeclName());
    locals.InstantiatedLocal(pattern, parameter);
  }
  const clang::MultiLevelTemplateArgumentList arguments =
      sema.getTemplateInstantiationArgs(&instance, instance.getLexicalDeclContext(), /*Final=*/false,
                                        std::nullopt, /*RelativeToPrimary=*/false, &written);
  clang::Sema::LocalEagerInstantiationScope lambdas(sema);
  std::map<const clang::Stmt*, Slice> slices = slice(&arguments);
  lambdas.perform();
  return slices;
}

}  // namespace lanesmith::front::cce
