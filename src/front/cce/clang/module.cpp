// Runs Clang on a request.
#include <clang/AST/ASTMutationListener.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/thread.h>

#include "front/cce/clang/extraction.h"
#include "front/cce/clang/kernels.h"
#include "front/cce/clang/source_files.h"
#include "front/cce/clang/translator.h"
#include "front/cce/header.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {
namespace {

/// Clang's parser recurses on the input, and a thread of ours may have little stack.
constexpr unsigned kStackBytes = 256U << 20;

/// The name that a diagnostic says is not declared, if it says so.
std::string missingName(const clang::Diagnostic& found) {
  namespace diag = clang::diag;
  if (!llvm::is_contained<unsigned>(
          {diag::err_undeclared_var_use, diag::err_unknown_typename, diag::err_no_template,
           diag::err_no_member, diag::err_no_member_template, diag::err_typename_nested_not_found,
           diag::err_undeclared_var_use_suggest, diag::err_unknown_typename_suggest,
           diag::err_no_template_suggest, diag::err_no_member_suggest},
          found.getID())) {
    return "";
  }
  const auto argument = [&](llvm::StringRef pattern) {
    llvm::SmallString<32> text;
    found.FormatDiagnostic(pattern.begin(), pattern.end(), text);
    return text.str().trim('\'').str();
  };
  return found.getNumArgs() > 1 && argument("%1") == "namespace 'std" ? "std" : argument("%0");
}

/// Keeps the errors, each with the instantiations that led to it.
class Errors : public clang::DiagnosticConsumer {
 public:
  Errors(Locator& locator, Damage& damage, std::vector<ParseError>& errors)
      : locator_(locator), damage_(damage), errors_(errors) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& found) override {
    DiagnosticConsumer::HandleDiagnostic(level, found);
    if (level < clang::DiagnosticsEngine::Error && !isInstantiationNote(found.getID())) return;
    llvm::SmallString<128> message;
    found.FormatDiagnostic(message);
    const Location where = found.hasSourceManager()
                               ? locator_.locate(found.getSourceManager(), found.getLocation())
                               : Location{};
    if (level >= clang::DiagnosticsEngine::Error) {
      errors_.push_back({where, message.str().str(), openFunction(), missingName(found)});
      damage_.note(found.getLocation(), errors_.back());
    } else if (!errors_.empty() && where.file) {
      errors_.back().where = withCaller(errors_.back().where, where);
    }
  }

  void follow(clang::Sema* sema) { sema_ = sema; }

 private:
  static bool isInstantiationNote(unsigned id) {
    namespace diag = clang::diag;
    return llvm::is_contained<unsigned>(
        {diag::note_function_template_spec_here, diag::note_template_class_instantiation_here,
         diag::note_template_member_function_here, diag::note_template_member_class_here,
         diag::note_template_static_data_member_def_here, diag::note_template_variable_def_here,
         diag::note_template_type_alias_instantiation_here},
        id);
  }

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
  Damage& damage_;
  std::vector<ParseError>& errors_;
  clang::Sema* sema_ = nullptr;
};

class MissingHeaders : public clang::PPCallbacks {
 public:
  MissingHeaders(const clang::Preprocessor& preprocessor, bool skips, std::string& needed)
      : preprocessor_(preprocessor), skips_(skips), needed_(needed) {}

  bool FileNotFound(llvm::StringRef name) override {
    const clang::OptionalFileEntryRef includer = preprocessor_.getCurrentFileLexer()->getFileEntry();
    if (needed_.empty() && includer && includer->getName().starts_with(kVendorFolder)) needed_ = name;
    return skips_;
  }

 private:
  const clang::Preprocessor& preprocessor_;
  bool skips_;
  std::string& needed_;
};

class Consumer : public clang::SemaConsumer, public clang::ASTMutationListener {
 public:
  Consumer(const ParseRequest& request, ParseReply& reply, Locator& locator, Damage& damage, Errors& errors)
      : request_(request), reply_(reply), locator_(locator), damage_(damage), errors_(errors) {}

  void InitializeSema(clang::Sema& sema) override {
    errors_.follow(sema_ = &sema);
    sema.getPreprocessor().addPPCallbacks(std::make_unique<MissingHeaders>(
        sema.getPreprocessor(), request_.skipsMissingHeaders, reply_.missingHeader));
    if (!request_.extraction) return;
    damage_.follow(sema);
    sema.getPreprocessor().setTokenWatcher([this](const clang::Token& token) { damage_.tokens.add(token); });
  }
  void ForgetSema() override { errors_.follow(nullptr); }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    return !request_.deferred.empty() &&
           std::ranges::count(request_.deferred, locator_.identify(*declaration->getAsFunction()),
                              &ParseError::function) > 0;
  }

  void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
    auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
    if (request_.extraction && record != nullptr && (record->isInvalidDecl() || record->isDependentContext()))
      damage_.mend(*record);
  }

  /// Clang hands over no class that is invalid, but it tells a listener.
  clang::ASTMutationListener* GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const clang::TagDecl* declaration) override {
    if (declaration->isInvalidDecl() && !declaration->isDependentContext())
      HandleTagDeclDefinition(const_cast<clang::TagDecl*>(declaration));
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!reply_.missingHeader.empty()) return;
    // The parser's own scope is gone, and code that is instantiated from here on may declare built-ins.
    clang::Scope global(nullptr, clang::Scope::DeclScope, context.getDiagnostics());
    global.setEntity(context.getTranslationUnitDecl());
    const llvm::SaveAndRestore scope(sema_->TUScope, &global);
    if (request_.extraction) return extractSites(*sema_, locator_, damage_, *request_.extraction);
    if (!reply_.errors.empty()) return;
    const Choice choice = chooseKernels(context, request_);
    reply_.templateName = choice.templateName;
    if (!choice.error.empty()) reply_.errors.push_back({Location::inFile(request_.file.name), choice.error});
    const auto flawOf = [&](const clang::FunctionDecl& function) -> std::optional<ParseError> {
      if (function.getBody() != nullptr) return std::nullopt;
      const auto error =
          std::ranges::find(request_.deferred, locator_.identify(function), &ParseError::function);
      return error == request_.deferred.end() ? std::nullopt : std::optional(*error);
    };
    for (const clang::FunctionDecl* kernel : choice.kernels)
      reply_.units.push_back(Translator(*sema_, locator_, flawOf).translate(*kernel));
  }

 private:
  const ParseRequest& request_;
  ParseReply& reply_;
  Locator& locator_;
  Damage& damage_;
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
  std::vector<NamedText> given = request.headers;
  given.push_back({path, request.file.text});
  const auto files = makeFileManager(given);

  // Clang finds the standard library of a conda environment from the path of its driver, which need not
  // exist.
  std::vector<std::string> command{LANESMITH_CLANG_DRIVER,
                                   "-fsyntax-only",
                                   "-fno-caret-diagnostics",
                                   "-resource-dir",
                                   LANESMITH_CLANG_RESOURCES,
                                   "-include",
                                   kHeaderPath};
  command.insert(command.end(), request.arguments.begin(), request.arguments.end());
  command.insert(command.end(), {"-x", "c++", path});

  Locator locator;
  locator.name(path, name);
  if (request.extraction) {
    for (const auto& [absolute, shown] : request.extraction->files) locator.name(absolute, shown);
  }
  Damage damage(locator);
  Errors errors(locator, damage, reply.errors);
  clang::tooling::ToolInvocation invocation(
      command, std::make_unique<Action>(std::make_unique<Consumer>(request, reply, locator, damage, errors)),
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
