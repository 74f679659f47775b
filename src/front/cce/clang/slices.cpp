// A slice as a kernel, and the parts of the objects that it finds.
#include "front/cce/clang/changes.h"
#include "front/cce/clang/members.h"
#include "front/cce/clang/origins.h"
#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

/// Later elements of an array cannot be arguments.
constexpr int64_t kMostElements = 64;

bool holdsRegisters(const clang::ASTContext& context, clang::QualType type) {
  const clang::CXXRecordDecl* record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  return record != nullptr && record->getIdentifier() != nullptr &&
         (record->getName() == "RegTensor" ||
          (isBuiltIn(*record) && record->getName().starts_with("vector_")));
}

}  // namespace

Node Translator::forget(const Names& changed, const Slice& slice) {
  Node all = make(Kind::Comma, type(context_.VoidTy));
  for (const Root& root : unit_.roots) {
    if (!changed.contains(&context_.Idents.get(root.name))) continue;
    all.children.push_back(
        make(Kind::Forget, root.type, numbered(make(Kind::Variable, addressType()), root.variable)));
  }
  if (method_ == nullptr || !method_->isInstance() ||
      type(method_->getFunctionObjectParameterType())->is(Type::Kind::Other))
    return all;
  const std::function<void(const clang::CXXRecordDecl&, int64_t)> addMembers = [&](const auto& record,
                                                                                   int64_t at) {
    for (const clang::CXXBaseSpecifier& base : record.bases())
      addMembers(*base.getType()->getAsCXXRecordDecl(), at + offsetOf(record, base.getType()));
    for (const clang::FieldDecl* part : record.fields()) {
      if (changed.contains(part->getIdentifier()))
        all.children.push_back(
            make(Kind::Forget, type(part->getType()), offset(self(), at + offsetOf(*part))));
    }
  };
  addMembers(*llvm::cast<clang::CXXMethodDecl>(slice.function)->getParent(), 0);
  return all;
}

Node Translator::step(const Slice::Step& given, const Slice& slice) {
  const Type* none = type(context_.VoidTy);
  if (given.code == nullptr) return forget(given.changed, slice);
  if (given.holds) {
    Node leave = make(Kind::Conditional, none, statement(given.code), nothing(), make(Kind::Return, none));
    if (!*given.holds) std::swap(leave.children[1], leave.children[2]);
    return make(Kind::Attempt, none, std::move(leave), nothing());
  }
  const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(given.code);
  if (declarations == nullptr) {
    // A call that is a statement is there for its effects.
    const auto* value = llvm::dyn_cast<clang::Expr>(given.code);
    if (value != nullptr && value->getType()->isVoidType() && given.changed.empty()) return nothing();
    return make(Kind::Attempt, none, statement(given.code), forget(given.changed, slice));
  }
  Node all = make(Kind::Comma, none);
  for (const clang::Decl* declaration : declarations->decls()) {
    const auto* local = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (!llvm::is_contained(slice.locals, local) || !local->hasInit()) continue;
    const auto address = [&] { return numbered(make(Kind::Variable, addressType()), variableNumber(local)); };
    const Type* of = type(local->getType());
    Node fallback = forget(given.changed, slice);
    fallback.children.push_back(make(Kind::Forget, of, address()));
    all.children.push_back(make(Kind::Attempt, none,
                                make(Kind::Initialize, of, address(), expression(local->getInit())),
                                std::move(fallback)));
  }
  return all;
}

void Translator::describeFields(Type& whole, const clang::CXXRecordDecl& record, const Slice& slice) {
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    if (!base.isVirtual())
      whole.fields.push_back({"", offsetOf(record, base.getType()), type(base.getType())});
  }
  for (const clang::FieldDecl* part : record.fields()) {
    if (!namedFields_.contains(part)) continue;
    if (part->hasInClassInitializer() && part->getInClassInitializer() == nullptr)
      (void)sema_.BuildCXXDefaultInitExpr(part->getLocation(), const_cast<clang::FieldDecl*>(part));
    whole.fields.push_back({part->getNameAsString(), offsetOf(*part), type(part->getType()),
                            fixedValue(*part, slice), likelyValue(sema_, *part)});
    if (record.isUnion()) break;
  }
}

void Translator::describeParts(const Type* root, const Slice& slice) {
  const auto entry = llvm::find_if(types_, [&](const auto& each) { return each.second == root; });
  const clang::QualType given(entry->first, 0);
  Type& whole = *entry->second;
  if (whole.pointee != nullptr || !whole.fields.empty()) return;
  if (whole.is(Type::Kind::Pointer)) {
    const clang::QualType target = given->getPointeeType();
    if (whole.space || (!given->isReferenceType() && !type(target)->is(Type::Kind::Aggregate))) return;
    whole.pointee = type(target);
    whole.isReference = given->isReferenceType();
    whole.pointsAtConstant = target.isConstQualified();
    describeParts(whole.pointee, slice);
  } else if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(given)) {
    const clang::QualType element = array->getElementType();
    for (int64_t i = 0; whole.is(Type::Kind::Aggregate) && i < std::min(array->getSExtSize(), kMostElements);
         ++i)
      whole.fields.push_back({"[" + std::to_string(i) + "]", i * sizeOf(element), type(element)});
  } else if (whole.is(Type::Kind::Aggregate)) {
    describeFields(whole, *given->getAsCXXRecordDecl(), slice);
  }
  for (const Field& part : whole.fields) describeParts(part.type, slice);
}

void Translator::nameConstants(const clang::Stmt& code) {
  std::set<const clang::Decl*> seen;
  for (std::vector<const clang::Stmt*> open{&code}; !open.empty();) {
    const clang::Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    llvm::append_range(open, next->children());
    const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(next);
    const auto* named =
        use != nullptr && !use->hasQualifier() ? llvm::dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
    if (named == nullptr || !named->getType()->isArithmeticType() || !seen.insert(named).second ||
        !named->isUsableInConstantExpressions(context_) || !named->hasInit() ||
        named->getInit()->isValueDependent() ||
        (named->isLocalVarDecl() &&
         !context_.getSourceManager().isBeforeInTranslationUnit(named->getLocation(), code.getBeginLoc()))) {
      continue;
    }
    const clang::APValue* value = named->evaluateValue();
    std::optional<Node> known = value != nullptr ? literal(*value, named->getType()) : std::nullopt;
    if (!known || known->kind != Kind::Constant || use->hasExplicitTemplateArgs()) continue;
    known->text = named->getNameAsString();
    unit_.constants.push_back(std::move(*known));
  }
}

Unit Translator::translate(const Slice& slice) && {
  const clang::FunctionDecl& kernel = *slice.function;
  tokens_ = slice.tokens;
  method_ = llvm::dyn_cast<clang::CXXMethodDecl>(&kernel);
  if (method_ != nullptr && method_->isInstance())
    unit_.roots.push_back({variableNumber(nullptr), "this", type(method_->getThisType())});
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    if (!parameter->isInvalidDecl())
      unit_.roots.push_back({variableNumber(parameter), parameter->getNameAsString(),
                             type(parameter->getType()), true,
                             slice.usedLater.contains(parameter->getIdentifier())});
  }
  for (const clang::VarDecl* local : slice.locals) {
    unit_.roots.push_back({variableNumber(local), local->getNameAsString(), type(local->getType()),
                           !holdsRegisters(context_, local->getType()),
                           slice.usedLater.contains(local->getIdentifier()), true});
  }

  unit_.isPart = slice.scope != nullptr;
  if (unit_.isPart) {
    unit_.origins = originsIn(slice);
    callees_.push_back({});
    location_ = locate(slice.scope->getBeginLoc());
    Node body = make(Kind::Block, type(context_.VoidTy));
    for (const Slice::Step& each : slice.steps) body.children.push_back(step(each, slice));
    body.children.push_back(statement(slice.scope));
    unit_.functions.push_back(
        {kernel.getNameAsString(), location_, {}, type(context_.VoidTy), std::move(body)});
  } else {
    functionNumber({&kernel, false});
  }
  nameConstants(unit_.isPart ? *slice.scope : *kernel.getBody());
  translateCallees();
  for (const Root& root : unit_.roots) describeParts(root.type, slice);
  return std::move(unit_);
}

}  // namespace lanesmith::front::cce
