#include "front/cce/clang/kernels.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

#include "front/cce/clang/declarations.h"

namespace lanesmith::front::cce {
namespace {

using Functions = std::vector<const clang::FunctionDecl*>;

template <typename Predicate>
Functions those(const Functions& functions, const Predicate& keep) {
  Functions kept;
  llvm::copy_if(functions, std::back_inserter(kept), keep);
  return kept;
}

/// As `--function` takes them.
std::string names(const Functions& functions) {
  std::string list;
  llvm::raw_string_ostream stream(list);
  llvm::interleaveComma(functions, stream, [&](const clang::FunctionDecl* function) {
    function->getNameForDiagnostic(stream, function->getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  });
  return list;
}

bool isOwn(const clang::FunctionDecl* function) {
  return function->getASTContext().getSourceManager().isInMainFile(function->getLocation());
}

const clang::VarDecl* variableNamed(clang::ASTContext& context, const char* name) {
  return context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)).find_first<clang::VarDecl>();
}

/// What a source defines, outside its classes.
struct Definitions {
  Functions functions;
  Functions templates;
  Functions launched;  ///< The `__global__` functions, and the instances of such templates that are used.

  void collect(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.decls()) {
      if (declaration->getASTContext().getSourceManager().isInSystemHeader(declaration->getLocation()))
        continue;
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        collect(*llvm::cast<clang::DeclContext>(declaration));
      }
      const clang::FunctionDecl* function = declaration->getAsFunction();
      if (function != nullptr && function->isThisDeclarationADefinition() && !function->isDeleted() &&
          !llvm::isa<clang::CXXMethodDecl>(function) && !isBuiltIn(*function)) {
        add(*function);
      }
    }
  }

  void add(const clang::FunctionDecl& function) {
    const bool isGlobal = isAnnotated(function, "global");
    const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
    if (generic == nullptr) {
      functions.push_back(&function);
      if (isGlobal) launched.push_back(&function);
      return;
    }
    templates.push_back(&function);
    for (const clang::FunctionDecl* instance : generic->specializations()) {
      if (instance->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition) {
        functions.push_back(instance);
      }
      if (isGlobal && instance->isTemplateInstantiation() && instance->isUsed()) launched.push_back(instance);
    }
  }
};

/// The functions that look like kernels.
Functions candidates(const Definitions& defined, const ParseRequest& request) {
  if (!defined.launched.empty()) return defined.launched;
  const Functions uncalled = those(defined.functions, [](const clang::FunctionDecl* function) {
    return isOwn(function) && (!function->isReferenced() || function->isTemplateInstantiation());
  });
  // A helper that nothing happens to call is no kernel.
  const Functions exported = those(uncalled, [](const clang::FunctionDecl* function) {
    return !function->isInlined() && function->isExternallyVisible();
  });
  const bool suffice = exported.size() == 1 || (request.takesSeveral && !exported.empty());
  return suffice && request.function.empty() ? exported : uncalled;
}

Choice oneOf(const Functions& kernels, const ParseRequest& request) {
  if (kernels.size() == 1 || request.takesSeveral) return {kernels};
  return {.error = "choose a function with --function: " + names(kernels)};
}

}  // namespace

Choice chooseKernels(clang::ASTContext& context, const ParseRequest& request) {
  if (const clang::VarDecl* entry = variableNamed(context, kEntryVariable)) {
    return {{llvm::cast<clang::FunctionDecl>(
        entry->evaluateValue()->getLValueBase().get<const clang::ValueDecl*>())}};
  }
  Definitions defined;
  defined.collect(*context.getTranslationUnitDecl());
  // Only in a file that launches kernels are its other functions the host's.
  if (!variableNamed(context, kLaunchVariable)->isReferenced() ||
      !llvm::StringRef(request.file.text).contains("<<<"))
    defined.launched.clear();
  const std::string& wanted = request.function;
  const auto isNamed = [&](const clang::FunctionDecl* function) {
    const std::string qualified = "::" + function->getQualifiedNameAsString();
    return qualified == wanted || qualified.ends_with("::" + wanted);
  };
  const Functions named = request.isTemplate ? Functions{} : those(defined.functions, isNamed);
  if (named.size() == 1) return {named};
  if (!named.empty()) return {.error = "'" + wanted + "' is overloaded: call it from a small wrapper"};
  if (const Functions launched = those(defined.launched, isNamed); !request.isTemplate && !launched.empty()) {
    return oneOf(launched, request);
  }
  if (const Functions generic = those(defined.templates, isNamed); !generic.empty()) {
    return {.templateName = generic.front()->getQualifiedNameAsString()};
  }

  const Functions kernels = candidates(defined, request);
  if (!wanted.empty() && (kernels.size() != 1 || request.mustExist)) {
    return {.error = "there is no function '" + wanted + "'" +
                     (kernels.empty() ? "" : "; the file has " + names(kernels))};
  }
  if (!kernels.empty()) return oneOf(kernels, request);
  const Functions generic = those(defined.templates, isOwn);
  return {.error = generic.empty() ? "the file defines no function"
                                   : "the file has only templates: instantiate one with --function '" +
                                         generic.back()->getQualifiedNameAsString() + "<...>'"};
}

}  // namespace lanesmith::front::cce
