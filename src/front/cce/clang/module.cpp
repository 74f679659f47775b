// Runs Clang on a request, and finds the kernel in what it parsed.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/thread.h>

#include "front/cce/clang/source_files.h"
#include "front/cce/clang/translator.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {
namespace {

/// Clang's parser recurses on the input, and a thread of ours may have little stack.
constexpr unsigned kStackBytes = 256U << 20;

/// Keeps the errors, each with the instantiations that led to it.
class Errors : public clang::DiagnosticConsumer {
 public:
  Errors(Locator& locator, std::vector<ParseError>& errors) : locator_(locator), errors_(errors) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& found) override {
    DiagnosticConsumer::HandleDiagnostic(level, found);
    llvm::SmallString<128> message;
    found.FormatDiagnostic(message);
    const Location where = found.hasSourceManager()
                               ? locator_.locate(found.getSourceManager(), found.getLocation())
                               : Location{};
    if (level >= clang::DiagnosticsEngine::Error) {
      errors_.push_back({where, message.str().str(), openFunction()});
    } else if (!errors_.empty() && where.file && message.starts_with("in instantiation of")) {
      errors_.back().where = withCaller(errors_.back().where, where);
    }
  }

  void follow(clang::Sema* sema) { sema_ = sema; }

 private:
  /// The outermost function whose body is being parsed.
  [[nodiscard]] std::string openFunction() const {
    if (sema_ == nullptr || sema_->inTemplateInstantiation()) return "";
    const clang::FunctionDecl* outermost = nullptr;
    for (const clang::DeclContext* scope = sema_->CurContext; scope != nullptr;
         scope = scope->getLexicalParent()) {
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope)) outermost = function;
    }
    return outermost == nullptr ? "" : locator_.identify(*outermost);
  }

  static Location withCaller(Location inner, const Location& caller) {
    if (!inner.file) return caller;
    inner.calledFrom =
        std::make_shared<const Location>(inner.calledFrom ? withCaller(*inner.calledFrom, caller) : caller);
    return inner;
  }

  Locator& locator_;
  std::vector<ParseError>& errors_;
  clang::Sema* sema_ = nullptr;
};

/// The functions and function templates that a source defines.
struct Definitions {
  std::vector<const clang::FunctionDecl*> functions;
  std::vector<const clang::FunctionDecl*> templates;

  void collect(const clang::DeclContext& scope, const clang::SourceManager& sources) {
    for (const clang::Decl* declaration : scope.decls()) {
      if (sources.isInSystemHeader(declaration->getLocation())) continue;
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        collect(*llvm::cast<clang::DeclContext>(declaration), sources);
      }
      const clang::FunctionDecl* function = declaration->getAsFunction();
      if (function == nullptr || !function->isThisDeclarationADefinition() || function->isDeleted() ||
          llvm::isa<clang::CXXMethodDecl>(function) ||
          sources.getFilename(sources.getFileLoc(function->getLocation())) == kHeaderPath) {
        continue;
      }
      const clang::FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate();
      (generic == nullptr ? functions : templates).push_back(function);
      if (generic == nullptr) continue;
      for (const clang::FunctionDecl* instance : generic->specializations()) {
        if (instance->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition) {
          functions.push_back(instance);
        }
      }
    }
  }
};

class KernelFinder : public clang::SemaConsumer {
 public:
  KernelFinder(const ParseRequest& request, ParseReply& reply, Locator& locator, Errors& errors)
      : request_(request), reply_(reply), locator_(locator), errors_(errors) {}

  void InitializeSema(clang::Sema& sema) override { errors_.follow(sema_ = &sema); }
  void ForgetSema() override { errors_.follow(nullptr); }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    return !request_.deferred.empty() &&
           std::ranges::count(request_.deferred, locator_.identify(*declaration->getAsFunction()),
                              &ParseError::function) > 0;
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!reply_.errors.empty()) return;
    if (const clang::FunctionDecl* kernel = find(context)) {
      reply_.unit = Translator(*sema_, locator_, request_.deferred).translate(*kernel);
    }
  }

 private:
  using Functions = std::vector<const clang::FunctionDecl*>;

  template <typename Predicate>
  static Functions those(const Functions& functions, const Predicate& keep) {
    Functions kept;
    llvm::copy_if(functions, std::back_inserter(kept), keep);
    return kept;
  }

  static std::string names(const Functions& functions) {
    std::string list;
    for (const auto* function : functions)
      list += (list.empty() ? "" : ", ") + function->getQualifiedNameAsString();
    return list;
  }

  const clang::FunctionDecl* fail(const std::string& message) {
    reply_.errors.push_back({Location::inFile(request_.file.name), message});
    return nullptr;
  }

  const clang::FunctionDecl* find(clang::ASTContext& context) {
    const clang::TranslationUnitDecl& top = *context.getTranslationUnitDecl();
    if (const auto* entry = top.lookup(&context.Idents.get(kEntryVariable)).find_first<clang::VarDecl>()) {
      return llvm::cast<clang::FunctionDecl>(
          entry->evaluateValue()->getLValueBase().get<const clang::ValueDecl*>());
    }
    const clang::SourceManager& sources = context.getSourceManager();
    Definitions defined;
    defined.collect(top, sources);

    const auto isNamed = [&](const clang::FunctionDecl* function) {
      const std::string qualified = "::" + function->getQualifiedNameAsString();
      return qualified == request_.function || qualified.ends_with("::" + request_.function);
    };
    const Functions named = request_.isTemplate ? Functions{} : those(defined.functions, isNamed);
    if (named.size() == 1) return named.front();
    if (!named.empty())
      return fail("'" + request_.function + "' is overloaded: call it from a small wrapper");
    if (const Functions generic = those(defined.templates, isNamed); !generic.empty()) {
      reply_.templateName = generic.front()->getQualifiedNameAsString();
      return nullptr;
    }

    const auto isOwn = [&](const auto* function) { return sources.isInMainFile(function->getLocation()); };
    Functions kernels = those(defined.functions, [&](const clang::FunctionDecl* function) {
      return isOwn(function) && (!function->isReferenced() || function->isTemplateInstantiation());
    });
    // A helper that nothing happens to call is no kernel.
    const Functions exported = those(kernels, [](const clang::FunctionDecl* function) {
      return !function->isInlined() && function->isExternallyVisible();
    });
    if (exported.size() == 1 && request_.function.empty()) kernels = exported;

    if (kernels.size() == 1) return kernels.front();
    if (!request_.function.empty()) {
      return fail("there is no function '" + request_.function + "'" +
                  (kernels.empty() ? "" : "; the file has " + names(kernels)));
    }
    if (!kernels.empty()) return fail("choose a function with --function: " + names(kernels));
    const Functions generic = those(defined.templates, isOwn);
    return fail(generic.empty() ? "the file defines no function"
                                : "the file has only templates: instantiate one with --function '" +
                                      generic.back()->getQualifiedNameAsString() + "<...>'");
  }

  const ParseRequest& request_;
  ParseReply& reply_;
  Locator& locator_;
  Errors& errors_;
  clang::Sema* sema_ = nullptr;
};

class Action : public clang::ASTFrontendAction {
 public:
  explicit Action(std::unique_ptr<clang::ASTConsumer> consumer) : consumer_(std::move(consumer)) {}
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    // Only those that the consumer picks.
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::move(consumer_);
  }

 private:
  std::unique_ptr<clang::ASTConsumer> consumer_;
};

void runClang(const ParseRequest& request, ParseReply& reply) {
  const std::string& name = request.file.name;
  const std::string path =
      name.empty() || name.starts_with('-') || name.starts_with('@') ? "./_" + name : name;
  const auto files = makeFileManager({{path, request.file.text}, {kHeaderPath, request.header}});

  std::vector<std::string> command{"clang++",       "-fsyntax-only",           "-fno-caret-diagnostics",
                                   "-resource-dir", LANESMITH_CLANG_RESOURCES, "-include",
                                   kHeaderPath};
  command.insert(command.end(), request.arguments.begin(), request.arguments.end());
  command.insert(command.end(), {"-x", "c++", path});

  Locator locator(path, name);
  Errors errors(locator, reply.errors);
  clang::tooling::ToolInvocation invocation(
      command, std::make_unique<Action>(std::make_unique<KernelFinder>(request, reply, locator, errors)),
      files.get());
  invocation.setDiagnosticConsumer(&errors);
  if (!invocation.run() && reply.errors.empty())
    reply.errors.push_back({{}, "Clang could not read the file"});
}

}  // namespace

void lanesmithParseCce(const ParseRequest& request, ParseReply& reply) {
  llvm::thread(std::optional(kStackBytes), [&] { runClang(request, reply); }).join();
}

}  // namespace lanesmith::front::cce
