// The kernel, and each function that it calls.
#include <clang/Basic/SourceManager.h>

#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

/// The text of a template or of a macro stands for other functions too.
void findText(const clang::FunctionDecl& definition, Function& function) {
  const clang::SourceManager& sources = definition.getASTContext().getSourceManager();
  const clang::SourceLocation begin = sources.getExpansionLoc(definition.getBeginLoc());
  const clang::SourceRange body = definition.getBody()->getSourceRange();
  const auto isWritten = [&](clang::SourceLocation at) {
    return at.isFileID() && sources.isWrittenInMainFile(at);
  };
  if (definition.isTemplateInstantiation() || !isWritten(begin) || !isWritten(body.getBegin()) ||
      !isWritten(body.getEnd()))
    return;
  function.begin = sources.getFileOffset(begin);
  function.bodyBegin = sources.getFileOffset(body.getBegin());
  function.end = sources.getFileOffset(body.getEnd()) + 1;
}

}  // namespace

Unit Translator::translate(const clang::FunctionDecl& kernel) && {
  functionNumber({&kernel, false});
  translateCallees();
  return std::move(unit_);
}

void Translator::translateCallees() {
  while (unit_.functions.size() < callees_.size()) {
    const auto [declaration, byValue] = callees_[unit_.functions.size()];
    method_ = nullptr;
    const auto* constant = llvm::dyn_cast<clang::VarDecl>(declaration);
    unit_.functions.push_back(constant != nullptr ? initializerOf(*constant)
                                                  : function(*declaration->getAsFunction(), byValue));
  }
}

int64_t Translator::functionNumber(Callee callee) {
  callee.declaration = callee.declaration->getCanonicalDecl();
  const int64_t number = llvm::find(callees_, callee) - callees_.begin();
  if (number == std::ssize(callees_)) callees_.push_back(callee);
  return number;
}

int64_t Translator::variableNumber(const clang::Decl* variable) {
  return variables_.emplace(variable, variables_.size()).first->second;
}

Function Translator::initializerOf(const clang::VarDecl& constant) {
  location_ = locate(constant.getLocation());
  Node body = make(Kind::Return, type(context_.VoidTy), expression(constant.getAnyInitializer()));
  return {constant.getNameAsString(), location_, {}, type(constant.getType()), std::move(body)};
}

Function Translator::function(const clang::FunctionDecl& declaration, bool byValue) {
  instantiate(sema_, declaration);
  const clang::FunctionDecl* definition = &declaration;
  const clang::Stmt* body = declaration.isDefined(definition) ? definition->getBody() : nullptr;
  method_ = llvm::dyn_cast<clang::CXXMethodDecl>(definition);
  returnsByValue_ = byValue;
  location_ = locate(definition->getLocation());
  const clang::QualType returned = definition->getReturnType();
  Function result{definition->getNameAsString(),
                  location_,
                  {},
                  type(byValue ? returned.getNonReferenceType() : returned)};

  if (method_ != nullptr && method_->isImplicitObjectMemberFunction()) {
    result.parameters.push_back(numbered(make(Kind::Declare, addressType()), variableNumber(nullptr)));
  }
  for (const clang::ParmVarDecl* parameter : definition->parameters()) {
    Node node = numbered(make(Kind::Declare, type(parameter->getType())), variableNumber(parameter));
    node.text = parameter->getName();
    node.location = locate(parameter->getLocation());
    node.isAddress = parameter->getType()->isReferenceType();
    result.parameters.push_back(std::move(node));
  }
  if (isAnnotated(*definition, "simt")) {
    result.body = unsupported("SIMT functions are not supported");
    return result;
  }
  if (std::optional<Node> refused = refusedAttribute(*definition->getMostRecentDecl())) {
    result.body = std::move(*refused);
    return result;
  }
  if (const std::optional<ParseError> flaw = flawOf_(*definition); flaw || body == nullptr) {
    // A function that has no definition is reported where it is called.
    location_ = flaw ? flaw->where : Location{};
    result.body = unsupported(flaw ? flaw->message : "'" + result.name + "' has no model");
    return result;
  }

  result.body = make(Kind::Block, type(context_.VoidTy));
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(definition)) {
    for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
      result.body.children.push_back(memberInitializer(*initializer));
    }
  }
  result.body.children.push_back(keptPure(*definition, statement(body)));
  findText(*definition, result);
  if (isAnnotated(*definition, "vector function")) {
    result.body = make(Kind::VectorScope, type(context_.VoidTy), std::move(result.body));
  }
  return result;
}

Node Translator::memberInitializer(const clang::CXXCtorInitializer& initializer) {
  Node address = self();
  if (initializer.isBaseInitializer()) {
    if (initializer.isBaseVirtual()) return unsupported("virtual bases are not supported");
    address = offset(std::move(address),
                     offsetOf(*method_->getParent(), clang::QualType(initializer.getBaseClass(), 0)));
  } else if (initializer.isAnyMemberInitializer()) {
    if (initializer.isIndirectMemberInitializer() || initializer.getMember()->isBitField()) {
      return unsupported("a constructor cannot initialise a bit-field or a member of an anonymous union");
    }
    address = offset(std::move(address), offsetOf(*initializer.getMember()));
  }
  Node value = expression(initializer.getInit());
  const Type* of = value.isAddress ? addressType() : value.type;
  return make(Kind::Initialize, of, std::move(address), std::move(value));
}

}  // namespace lanesmith::front::cce
