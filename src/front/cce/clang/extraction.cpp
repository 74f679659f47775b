#include "front/cce/clang/extraction.h"

#include <clang/AST/DeclTemplate.h>

#include "front/cce/clang/instances.h"
#include "front/cce/clang/translator.h"

namespace lanesmith::front::cce {
namespace {

/// How many choices of template arguments are tried for one function.
constexpr int kMostGuesses = 160;
/// The first candidates for a type are the floats. Each that compiles is taken.
constexpr size_t kFloatTypes = 3;

void collect(clang::DeclContext& scope, Damage& damage, std::vector<clang::FunctionDecl*>& definitions) {
  for (clang::Decl* declaration : scope.decls()) {
    damage.meanings.add(*declaration);
    if (auto* generic = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration))
      declaration = generic->getTemplatedDecl();
    if (llvm::isa<clang::TypedefNameDecl>(declaration) && declaration->isInvalidDecl())
      damage.distrust(*llvm::cast<clang::NamedDecl>(declaration));
    if (clang::FunctionDecl* function = declaration->getAsFunction()) {
      damage.tokens.learn(*function);
      // An explicit instantiation lists its methods again. They are reached through their template.
      if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr &&
          !function->isTemplateInstantiation())
        definitions.push_back(function);
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(declaration)) {
      collect(*llvm::cast<clang::DeclContext>(declaration), damage, definitions);
    }
  }
}

/// With its classes, and with `withNamespaces` its namespaces too.
std::string nameOf(const clang::FunctionDecl& function, bool withNamespaces) {
  std::string name = function.getNameAsString();
  if (llvm::isa<clang::CXXConstructorDecl>(function)) name = name.substr(0, name.find('<'));
  for (const clang::DeclContext* scope = function.getParent(); scope != nullptr; scope = scope->getParent()) {
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
    if (named != nullptr && (withNamespaces || scope->isRecord()))
      name.insert(0, named->getNameAsString() + "::");
  }
  return name;
}

/// The vector functions of one C++ function.
class Extractor {
 public:
  Extractor(clang::Sema& sema, Locator& locator, Damage& damage, const Extraction& request,
            clang::FunctionDecl& written)
      : sema_(sema),
        locator_(locator),
        damage_(damage),
        request_(request),
        written_(written),
        instances_(sema, damage, written) {}

  void run() {
    findSites();
    if (targets_.empty()) return;
    if (!request_.arguments.empty()) {
      takeGiven();
    } else {
      for (clang::FunctionDecl* instance : instances_.existing(/*isUsed=*/true))
        offer(instance, false, Need::Few);
      guess();
      if (request_.withVariants) vary();
    }
    for (const Target& target : targets_) {
      if (target.offers > 0) continue;
      const std::optional<ParseError> flaw =
          damage_.inText({written_.getBeginLoc(), written_.getBody()->getBeginLoc()});
      request_.take(target.site,
                    {.error = flaw.value_or(ParseError{
                         {}, "no template arguments were found under which this code is compiled"})});
    }
  }

 private:
  /// Which sites an instance is offered to.
  enum class Need : uint8_t { Few, Unread, Variants };

  struct Target {
    Site site;
    const clang::Stmt* scope = nullptr;
    std::set<const clang::FunctionDecl*> tried;
    const clang::FunctionDecl* first = nullptr;  ///< Of the instances that it has taken.
    size_t offers = 0;
    size_t taken = 0;
    bool isSettled = false;  ///< No guess is needed for it, or none can help.
  };

  /// Its own name is left out, since that would bring in each function of that name.
  [[nodiscard]] std::set<std::string> macros() const {
    const Tokens& tokens = damage_.tokens;
    const TokenRange all{0, tokens.size()};
    const TokenRange whole = tokens.of(written_.getSourceRange()).value_or(all);
    const TokenRange name = tokens.of(written_.getLocation()).value_or(TokenRange{whole.begin, whole.begin});
    std::set<std::string> found =
        damage_.meanings.macrosBehind({whole.begin, name.begin}, tokens, sema_.getASTContext());
    found.merge(damage_.meanings.macrosBehind({name.end, whole.end}, tokens, sema_.getASTContext()));
    return found;
  }

  void findSites() {
    const clang::SourceManager& sources = sema_.getSourceManager();
    const auto add = [&](const clang::Stmt* scope, clang::SourceLocation at, const clang::Stmt* body) {
      const clang::CharSourceRange braces = sources.getExpansionRange(body->getSourceRange());
      const auto isPlain = [](const clang::ParmVarDecl* each) {
        return each->getType()->isScalarType() && each->getType()->getPointeeCXXRecordDecl() == nullptr;
      };
      Site site{
          nameOf(written_, false),
          locator_.locate(sources, at),
          {sources.getFileOffset(braces.getBegin()), sources.getFileOffset(braces.getEnd()) + size_t{1}}};
      const clang::CharSourceRange whole = sources.getExpansionRange(written_.getSourceRange());
      site.function = {sources.getFileOffset(whole.getBegin()),
                       sources.getFileOffset(whole.getEnd()) + size_t{1}};
      site.isPlain =
          !llvm::isa<clang::CXXMethodDecl>(written_) && llvm::all_of(written_.parameters(), isPlain);
      if (request_.findsMacros) site.macros = macros();
      targets_.push_back({site, scope});
    };
    const std::vector<const clang::Stmt*> scopes = scopesIn(written_.getBody(), sources);
    if (isAnnotated(written_, "vector function") || (scopes.empty() && !request_.function.empty())) {
      return add(nullptr, written_.getLocation(), written_.getBody());
    }
    for (const clang::Stmt* scope : scopes) {
      const bool isPatch = !isVectorScope(*scope);
      const clang::Stmt* body = isPatch ? nullptr : llvm::cast<clang::IfStmt>(scope)->getElse();
      add(scope, scope->getBeginLoc(), body != nullptr ? body : scope);
      targets_.back().site.isPatch = isPatch;
      targets_.back().site.ordinal = static_cast<int>(targets_.size());
      targets_.back().site.scopes = static_cast<int>(scopes.size());
    }
  }

  /// Returns why the offer was refused.
  std::optional<ParseError> present(const Site& site, const Slice& slice, Offer offer) {
    if (slice.error) {
      offer.error = *slice.error;
      return request_.take(site, offer);
    }
    using enum Translator::Patches;
    const auto flawOf = [&](const clang::FunctionDecl& callee) { return damage_.inFunction(callee); };
    offer.unit =
        Translator(sema_, locator_, flawOf, request_.splitsPatches ? Original : Whole).translate(slice);
    std::optional<ParseError> refusal = request_.take(site, offer);
    if (refusal || !offer.unit->lacksNewCode) return refusal;
    offer.unit = Translator(sema_, locator_, flawOf, NewCode).translate(slice);
    // It is refused for the types that the patch is not for.
    request_.take(site, offer);
    return std::nullopt;
  }

  /// Returns the line up to which the instance was read, which is the largest int if it all was.
  int offer(clang::FunctionDecl* instance, bool isGuess, Need need) {
    const auto isWanted = [&](const Target& each) {
      if (each.tried.contains(instance)) return false;
      return need == Need::Variants
                 ? each.taken > 0
                 : !each.isSettled && each.taken < (need == Need::Unread ? 1 : request_.mostInstances);
    };
    if (instance == nullptr || llvm::none_of(targets_, isWanted)) return 0;
    std::map<const clang::Stmt*, Slice> slices;
    if (targets_.front().scope != nullptr) {
      slices = sliceScopes(sema_, damage_, written_, *instance);
    } else {
      instantiate(sema_, *instance);
      slices[nullptr] = {
          .function = instance, .tokens = &damage_.tokens, .error = damage_.inFunction(*instance)};
    }
    int reached = std::numeric_limits<int>::max();
    for (Target& target : targets_) {
      if (!isWanted(target)) continue;
      target.tried.insert(instance);
      const auto slice = slices.find(target.scope);
      if (slice == slices.end()) {
        if (target.taken == 0) reached = std::min(reached, target.site.location.line - 1);
        continue;
      }
      Offer made{Instances::label(*instance), isGuess, need == Need::Variants};
      made.bindings = instances_.bindings(*instance);
      ++target.offers;
      const std::optional<ParseError> refusal = present(target.site, slice->second, std::move(made));
      if (!refusal && target.taken++ == 0) target.first = instance;
      if (refusal)
        reached = std::min(
            reached, refusal->where.calledFrom ? refusal->where.calls().back().line : refusal->where.line);
    }
    return reached;
  }

  void takeGiven() {
    for (clang::FunctionDecl* instance : instances_.existing(/*isUsed=*/false)) {
      if (Instances::label(*instance) == llvm::join(request_.arguments, ", "))
        offer(instance, false, Need::Few);
    }
    if (const std::optional<Instances::Choice> given = instances_.parse(request_.arguments))
      offer(instances_.make(*given), false, Need::Few);
  }

  /// For the sites that no use has given an instance: first in the classes that the source has made.
  void guess() {
    const auto settle = [&] {
      for (Target& each : targets_) {
        const clang::Stmt& text = each.scope != nullptr ? *each.scope : *written_.getBody();
        each.isSettled = each.taken > 0 || (each.offers > 0 && damage_.inText(text));
      }
      return llvm::all_of(targets_, [](const Target& each) { return each.isSettled; });
    };
    if (!written_.isTemplated() || settle()) return;
    for (clang::FunctionDecl* instance : instances_.existing(/*isUsed=*/false))
      offer(instance, true, Need::Few);
    std::vector<Instances::Choice> starts = instances_.classChoices();
    starts.resize(std::min<size_t>(starts.size(), 2));
    starts.emplace_back();
    for (const Instances::Choice& start : starts) {
      if (settle()) return;
      search(start);
    }
  }

  /// Gives all the types after `start` one value, and then changes one parameter at a time, as long as that
  /// moves the first error further down.
  void search(const Instances::Choice& start) {
    std::vector<Instances::Choice> options;
    for (const clang::NamedDecl* parameter : llvm::drop_begin(instances_.parameters(), start.size())) {
      if (options.emplace_back(instances_.candidates(*parameter)).empty()) return;
    }
    const auto isDone = [&] {
      return guesses_ >= kMostGuesses ||
             llvm::all_of(targets_, [](const Target& each) { return each.isSettled || each.taken > 0; });
    };
    Instances::Choice best;
    int furthest = -1;
    const auto attempt = [&](const Instances::Choice& choice, Need need) {
      ++guesses_;
      const int reached = offer(instances_.make(choice), true, need);
      if (reached > furthest) std::tie(best, furthest) = std::pair(choice, reached);
    };
    size_t rows = 1;
    for (const Instances::Choice& values : options) rows = std::max(rows, values.size());
    for (size_t row = 0; row < rows && (row < kFloatTypes || !isDone()); ++row) {
      Instances::Choice choice = start;
      for (const Instances::Choice& values : options) choice.push_back(values[row % values.size()]);
      attempt(choice, row < kFloatTypes ? Need::Few : Need::Unread);
    }
    const auto sweep = [&](const Instances::Choice& from) {
      for (const auto& [position, values] : llvm::enumerate(options)) {
        for (size_t i = 0; i < values.size() && !isDone(); ++i) {
          Instances::Choice choice = from;
          choice[start.size() + position] = values[i];
          attempt(choice, Need::Unread);
        }
      }
    };
    for (int before = -1; before < furthest && !isDone();) {
      before = furthest;
      sweep(best);
    }
    // The furthest may have been a dead end.
    Instances::Choice likeliest = start;
    for (const Instances::Choice& values : options) likeliest.push_back(values.front());
    sweep(likeliest);
  }

  void vary() {
    for (clang::FunctionDecl* instance : instances_.existing(/*isUsed=*/true))
      offer(instance, false, Need::Variants);
    for (const Target& target : targets_) {
      const Instances::Choice base =
          target.first != nullptr ? instances_.choiceOf(*target.first) : Instances::Choice{};
      for (size_t position = 0; position < base.size(); ++position) {
        Instances::Choice choice = base;
        for (const clang::TemplateArgument& value :
             instances_.candidates(*instances_.parameters()[position])) {
          choice[position] = value;
          offer(instances_.make(choice), true, Need::Variants);
        }
      }
    }
  }

  clang::Sema& sema_;
  Locator& locator_;
  Damage& damage_;
  const Extraction& request_;
  clang::FunctionDecl& written_;
  Instances instances_;
  std::vector<Target> targets_;
  int guesses_ = 0;
};

}  // namespace

void extractSites(clang::Sema& sema, Locator& locator, Damage& damage, const Extraction& request) {
  std::vector<clang::FunctionDecl*> definitions;
  collect(*sema.getASTContext().getTranslationUnitDecl(), damage, definitions);
  for (clang::FunctionDecl* function : definitions) {
    const Location where = locator.locate(sema.getSourceManager(), function->getLocation());
    const auto isItsFile = [&](const auto& file) { return where.file && *where.file == file.second; };
    const bool isNamed =
        request.function.empty() || ("::" + nameOf(*function, true)).ends_with("::" + request.function);
    if (isNamed && llvm::any_of(request.files, isItsFile))
      Extractor(sema, locator, damage, request, *function).run();
  }
}

}  // namespace lanesmith::front::cce
