// Runs Clang on a request.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/thread.h>

#include "front/cce/clang/kernels.h"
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

class Consumer : public clang::SemaConsumer {
 public:
  Consumer(const ParseRequest& request, ParseReply& reply, Locator& locator, Errors& errors)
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
    const Choice choice = chooseKernels(context, request_);
    reply_.templateName = choice.templateName;
    if (!choice.error.empty()) reply_.errors.push_back({Location::inFile(request_.file.name), choice.error});
    for (const clang::FunctionDecl* kernel : choice.kernels) {
      reply_.units.push_back(Translator(*sema_, locator_, request_.deferred).translate(*kernel));
    }
  }

 private:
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
  std::vector<NamedText> given = request.headers;
  given.push_back({path, request.file.text});
  const auto files = makeFileManager(given);

  std::vector<std::string> command{"clang++",       "-fsyntax-only",           "-fno-caret-diagnostics",
                                   "-resource-dir", LANESMITH_CLANG_RESOURCES, "-include",
                                   kHeaderPath};
  command.insert(command.end(), request.arguments.begin(), request.arguments.end());
  command.insert(command.end(), {"-x", "c++", path});

  Locator locator(path, name);
  Errors errors(locator, reply.errors);
  clang::tooling::ToolInvocation invocation(
      command, std::make_unique<Action>(std::make_unique<Consumer>(request, reply, locator, errors)),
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
