// Statements, and the variables that they declare.
#include "front/cce/clang/translator.h"
#include "support/limits.h"

namespace lanesmith::front::cce {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool endsInJump(const Node& node) {
  using Kind = Node::Kind;
  if (node.kind == Kind::Block) return !node.children.empty() && endsInJump(node.children.back());
  return node.kind == Kind::Return || node.kind == Kind::Break || node.kind == Kind::Continue;
}

}  // namespace

Node Translator::declare(const clang::VarDecl& variable) {
  if (std::optional<Node> refused = refusedAttribute(variable)) return std::move(*refused);
  if (variable.isStaticLocal() && variable.hasInit() && !variable.hasConstantInitialization() &&
      variable.getInit()->HasSideEffects(context_)) {
    return unsupported("the initializer of a static variable must have no effects");
  }
  // Each use of a constant makes its value afresh, and a use of any other static variable is an error.
  if (!variable.hasLocalStorage() || isConstant(variable)) return nothing();
  Node node = make(Kind::Declare, type(variable.getType()),
                   variable.hasInit() ? expression(variable.getInit()) : nothing());
  node.text = variable.getName();
  node.location = locate(variable.getLocation());
  return numbered(std::move(node), variableNumber(&variable));
}

Node Translator::destroy(const clang::VarDecl& variable) {
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  const auto isDestroyed = [](const auto& part) { return part.getType().isDestructedType(); };
  if (record == nullptr || llvm::any_of(record->bases(), isDestroyed) ||
      llvm::any_of(llvm::make_pointee_range(record->fields()), isDestroyed)) {
    return unsupported("the elements, members and bases of a variable must not have destructors");
  }
  return numbered(make(Kind::Call, type(context_.VoidTy), this->variable(variable)),
                  functionNumber({record->getDestructor(), false}));
}

Node Translator::block(llvm::ArrayRef<const clang::Stmt*> statements) {
  Node result = make(Kind::Block, type(context_.VoidTy));
  // Where the next statement goes: a destructor or an early exit nests the rest of the block.
  Node* open = &result;
  const int outerDepth = depth_;
  const auto nest = [&](Node& inner) {
    open = &(inner = make(Kind::Block, result.type));
    ++depth_;
  };
  for (const clang::Stmt* given : statements) {
    if (given == nullptr) continue;
    if (depth_ > limits::kCceNesting) {
      open->children.push_back(unsupported("this block has too many early exits or destructors"));
      break;
    }
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(given)) {
      for (const clang::Decl* declaration : declarations->decls()) {
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        if (variable == nullptr) continue;
        open->children.push_back(declare(*variable));
        if (const auto* whole = dyn_cast<clang::DecompositionDecl>(variable)) {
          for (const clang::BindingDecl* part : whole->bindings()) {
            if (part->getHoldingVar() != nullptr) open->children.push_back(declare(*part->getHoldingVar()));
          }
        }
        if (!variable->hasLocalStorage() || !variable->getType().isDestructedType()) continue;
        open->children.push_back(make(Kind::Cleanup, result.type, nothing(), destroy(*variable)));
        nest(open->children.back().children.front());
      }
      continue;
    }
    Node& added = open->children.emplace_back(statement(given));
    // `if (c) return x; rest` becomes `if (c) return x; else rest`, so that both branches define the result.
    if (isa<clang::IfStmt>(given) && added.kind == Kind::Conditional && endsInJump(added.children[1]) &&
        added.children[2].kind == Kind::Nothing) {
      nest(added.children[2]);
    }
  }
  depth_ = outerDepth;
  return result;
}

void Translator::noteArms(const clang::IfStmt& branch) {
  const Location where = locate(branch.getBeginLoc());
  bool holds = false;
  if (tokens_ == nullptr || !where.file || branch.getCond()->isValueDependent()) return;
  // A test that one instance leaves to run time, another may settle.
  const bool isOpen = !branch.getCond()->EvaluateAsBooleanCondition(holds, context_);
  const auto wordsOf = [&](clang::SourceRange range) {
    return tokens_->spelled(tokens_->of(range).value_or(TokenRange{}), context_);
  };
  const std::string condition = wordsOf({branch.getLParenLoc(), branch.getRParenLoc()});
  unit_.staticArms.push_back(
      {where, condition + wordsOf(branch.getThen()->getSourceRange()), isOpen || holds});
  if (const clang::Stmt* other = branch.getElse()) {
    unit_.staticArms.push_back({locate(branch.getElseLoc()),
                                condition + "else " + wordsOf(other->getSourceRange()), isOpen || !holds});
  }
}

Node Translator::ifStatement(const clang::IfStmt& branch) {
  if (branch.isConsteval()) return unsupported("'if consteval' is not supported");
  if (isVectorScope(branch)) return make(Kind::VectorScope, type(context_.VoidTy), block({branch.getElse()}));
  noteArms(branch);
  const auto arm = [&](const clang::Stmt* given) { return given == nullptr ? nothing() : block({given}); };
  const std::optional<const clang::Stmt*> taken = branch.getNondiscardedCase(context_);
  if (taken) return arm(*taken);
  const clang::SourceManager& sources = context_.getSourceManager();
  const clang::Stmt* other = branch.getElse();
  if (patches_ != Patches::Whole && isPatch(&branch, sources)) {
    unit_.lacksNewCode = patches_ == Patches::Original;
    if (unit_.lacksNewCode) return arm(other);
    if (!isPatch(other, sources)) other = nullptr;
  }
  return make(Kind::Conditional, type(context_.VoidTy), expression(branch.getCond()), arm(branch.getThen()),
              arm(other));
}

Node Translator::loop(Kind kind, const clang::Expr* condition, Node body, const clang::Expr* step) {
  return make(kind, type(context_.VoidTy),
              condition == nullptr ? constant(type(context_.BoolTy), 1) : expression(condition),
              std::move(body), step == nullptr ? nothing() : expression(step));
}

Node Translator::switchStatement(const clang::SwitchStmt& choice) {
  const auto* body = dyn_cast<clang::CompoundStmt>(choice.getBody());
  if (body == nullptr) return unsupported("the body of a switch must be in braces");
  Node result = make(Kind::Switch, type(context_.VoidTy), expression(choice.getCond()));
  int unplaced = 0;
  for (const auto* label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase()) ++unplaced;
  for (const clang::Stmt* given : body->body()) {
    for (; isa<clang::SwitchCase>(given); given = llvm::cast<clang::SwitchCase>(given)->getSubStmt()) {
      const auto* label = dyn_cast<clang::CaseStmt>(given);
      if (label != nullptr && label->caseStmtIsGNURange())
        return unsupported("case ranges are not supported");
      result.children.push_back(
          label == nullptr
              ? make(Kind::Default, result.type)
              : numbered(
                    make(Kind::Case, result.type),
                    static_cast<int64_t>(
                        label->getLHS()->EvaluateKnownConstInt(context_).extOrTrunc(64).getZExtValue())));
      --unplaced;
    }
    result.children.push_back(statement(given));
  }
  return unplaced == 0 ? std::move(result) : unsupported("a case label must not be inside another statement");
}

Node Translator::statement(const clang::Stmt* given) {
  if (const auto* value = dyn_cast<clang::Expr>(given)) return expression(value);
  const llvm::SaveAndRestore at(location_, locate(given->getBeginLoc()));
  const Level level(depth_);
  if (level.tooDeep()) return unsupported("statements are nested too deeply");
  const Type* none = type(context_.VoidTy);
  // The variables that a statement declares in its head are those of a block around it.
  const auto scoped = [&](llvm::ArrayRef<const clang::Stmt*> head, Node inner) {
    if (llvm::count(head, nullptr) == std::ssize(head)) return inner;
    Node outer = block(head);
    if (!outer.children.empty() && outer.children.back().kind == Kind::Cleanup) {
      return unsupported("a variable with a destructor must be declared in a block");
    }
    outer.children.push_back(std::move(inner));
    return outer;
  };

  if (isa<clang::NullStmt>(given)) return nothing();
  if (isa<clang::BreakStmt>(given)) return make(Kind::Break, none);
  if (isa<clang::ContinueStmt>(given)) return make(Kind::Continue, none);
  if (const auto* s = dyn_cast<clang::AttributedStmt>(given)) return attributed(*s);
  if (const auto* s = dyn_cast<clang::CompoundStmt>(given)) return block({s->body_begin(), s->body_end()});
  if (isa<clang::DeclStmt>(given)) {
    // Only directly in a switch, where the variable lasts to the end of its body.
    Node declarations = scoped({given}, nothing());
    if (declarations.kind == Kind::Block) declarations.kind = Kind::Comma;
    return declarations;
  }
  if (const auto* s = dyn_cast<clang::ReturnStmt>(given)) {
    if (s->getRetValue() == nullptr) return make(Kind::Return, none);
    return make(Kind::Return, none,
                returnsByValue_ ? valueOf(s->getRetValue()) : expression(s->getRetValue()));
  }
  if (const auto* s = dyn_cast<clang::IfStmt>(given)) {
    return scoped({s->getInit(), s->getConditionVariableDeclStmt()}, ifStatement(*s));
  }
  if (const auto* s = dyn_cast<clang::SwitchStmt>(given)) {
    return scoped({s->getInit(), s->getConditionVariableDeclStmt()}, switchStatement(*s));
  }
  if (const auto* s = dyn_cast<clang::ForStmt>(given); s != nullptr && s->getConditionVariable() == nullptr) {
    return scoped({s->getInit()}, loop(Kind::Loop, s->getCond(), block({s->getBody()}), s->getInc()));
  }
  if (const auto* s = dyn_cast<clang::WhileStmt>(given); s != nullptr && !s->hasVarStorage()) {
    return loop(Kind::Loop, s->getCond(), block({s->getBody()}), nullptr);
  }
  if (const auto* s = dyn_cast<clang::DoStmt>(given)) {
    return loop(Kind::DoLoop, s->getCond(), block({s->getBody()}), nullptr);
  }
  if (const auto* s = dyn_cast<clang::CXXForRangeStmt>(given)) {
    return scoped({s->getInit(), s->getRangeStmt(), s->getBeginStmt(), s->getEndStmt()},
                  loop(Kind::Loop, s->getCond(), block({s->getLoopVarStmt(), s->getBody()}), s->getInc()));
  }
  if (isa<clang::GotoStmt, clang::LabelStmt>(given)) return unsupported("goto and labels are not supported");
  if (isa<clang::AsmStmt>(given)) return unsupported("inline assembly is not supported");
  return unsupported(std::string("this statement is not supported (") + given->getStmtClassName() + ")");
}

}  // namespace lanesmith::front::cce
