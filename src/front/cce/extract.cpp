#include "front/cce/extract.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/cce/header.h"
#include "front/cce/lowering.h"
#include "ir/fingerprint.h"
#include "ir/views.h"
#include "support/text.h"

namespace lanesmith::front::cce {
namespace {

constexpr size_t kMostInstances = 4;

/// `Op<half>::Compute<1>#2`, taken apart.
struct Selector {
  std::string name;
  std::vector<std::string> arguments;
  int ordinal = 0;

  explicit Selector(std::string_view text) {
    const size_t hash = std::min(text.find('#'), text.size());
    if (hash < text.size()) ordinal = parseNumber<int>(text.substr(hash + 1)).value_or(-1);
    int depth = 0;
    for (const char c : text.substr(0, hash)) {
      depth -= c == '>' ? 1 : 0;
      if ((c == '<' && depth == 0) || (c == ',' && depth == 1)) {
        arguments.emplace_back();
      } else if (c != ' ' && (depth > 0 || c != '>')) {
        (depth > 0 ? arguments.back() : name) += c;
      }
      depth += c == '<' ? 1 : 0;
    }
  }
};

bool hasVectorScope(const ir::Function& function) {
  bool found = false;
  ir::walk(function.body, [&](const ir::Op& op) { found |= ir::isVectorScope(op); });
  return found;
}

/// Lowers what the parser offers.
class Collector {
 public:
  Collector(const ReadOptions& options, int ordinal, Purpose purpose)
      : options_(options), ordinal_(ordinal), purpose_(purpose) {}

  /// By file, line and column.
  std::map<std::tuple<std::string, int, int>, VectorFunction> found;
  std::vector<ParseError> errors;
  // Of the unit that is being parsed.
  std::vector<TemplateArgument> elementTypes;
  std::vector<std::string> missingHeaders;

  std::optional<ParseError> take(const Site& site, const Offer& offer) {
    if (ordinal_ != 0 && ordinal_ != std::max(site.ordinal, 1)) return std::nullopt;
    VectorFunction& function = found[{*site.location.file, site.location.line, site.location.column}];
    function.site = site;
    try {
      if (!offer.unit) {
        if (!offer.isVariant) errors.push_back(offer.error);
        throw Error(offer.error.where.file ? offer.error.where : site.location, explained(offer.error));
      }
      add(function, offer);
      return std::nullopt;
    } catch (const Error& error) {
      if (function.instances.empty() && !function.unread) function.unread = error;
      return ParseError{error.where(), error.message()};
    }
  }

 private:
  [[nodiscard]] std::string explained(const ParseError& error) const {
    if (error.missing.empty() || missingHeaders.empty()) return error.message;
    return fmt::format("{}; the header '{}' was not found, so name the top folder of the library with -I",
                       error.message, missingHeaders.front());
  }

  void add(VectorFunction& function, const Offer& offer) const {
    Instance made{Lowering(*offer.unit).lowerExtracted(purpose_ == Purpose::Rewriting), offer.arguments,
                  offer.isGuess, offer.bindings.value_or(std::vector<TemplateArgument>{})};
    // A macro that is no type is there for directives, which may change any code.
    std::ranges::copy_if(elementTypes, std::back_inserter(made.bindings), [&](const TemplateArgument& macro) {
      return !macro.isType || function.site.macros.contains(macro.name);
    });
    if (!offer.bindings) made.obstacle = "no `if constexpr` can test for its template arguments";
    if (offer.unit->isPart && !hasVectorScope(made.function))
      throw Error(function.site.location, "no run reaches this vector scope");
    made.function.name = function.selector(offer.arguments);
    made.function.markers.emplace_back(kExtractedMarker);
    if (offer.isGuess && options_.checkGuess) options_.checkGuess(made.function);
    function.unread.reset();
    // Instances that differ only in arguments which the function does not use are checked once.
    const std::string own = fingerprint(made.function);
    const auto isSame = [&](const Instance& each) { return fingerprint(each.function) == own; };
    const bool isVariant = offer.isVariant || (purpose_ != Purpose::Rewriting &&
                                               std::ranges::any_of(function.instances, isSame));
    if (isVariant) made.function.markers.emplace_back(kVariantMarker);
    if (!isVariant || options_.withVariants) function.instances.push_back(std::move(made));
  }

  const ReadOptions& options_;
  int ordinal_;
  Purpose purpose_;
};

/// The marks of the text that no function that was found accounts for.
std::vector<Outline::Mark> unseen(const Outline& outline, const std::string& file,
                                  const Collector& collector) {
  std::vector<Outline::Mark> marks = outline.marks;
  std::erase_if(marks, [&](const Outline::Mark& mark) {
    const auto next = collector.found.lower_bound({file, mark.line, 0});
    if (next != collector.found.end() && next->first <= std::tuple(file, mark.lastLine + 1, 0)) return true;
    // A scope inside another vector function is part of that one.
    return next != collector.found.begin() && std::get<0>(std::prev(next)->first) == file &&
           mark.offset < std::prev(next)->second.site.span.end;
  });
  return marks;
}

}  // namespace

std::string VectorFunction::selector(const std::string& arguments) const {
  return site.name + (arguments.empty() ? "" : "<" + arguments + ">") +
         (site.scopes > 1 ? fmt::format("#{}", site.ordinal) : "");
}

bool declareMissingNames(const std::vector<ParseError>& errors, ParseRequest& request) {
  const size_t before = request.arguments.size();
  for (const ParseError& error : errors) {
    const std::string macro = macroThatDeclares(error.missing);
    if (!macro.empty() && std::ranges::count(request.arguments, "-D" + macro) == 0)
      request.arguments.push_back("-D" + macro);
  }
  return request.arguments.size() > before;
}

std::vector<VectorFunction> extract(Project& project, const std::vector<std::string>& files,
                                    const ReadOptions& options, Purpose purpose) {
  const Selector selector(options.function);
  Collector collector(options, selector.ordinal, purpose);
  std::map<std::string, std::vector<Path>> units;
  for (const std::string& file : files) units[file] = project.unitsOf(absolutePath(file));
  std::vector<ParseError> errors;
  while (!units.empty()) {
    const Path unit = units.begin()->second.front();
    Extraction extraction{
        {}, selector.name, selector.arguments, kMostInstances, [&](const Site& site, const Offer& offer) {
          return collector.take(site, offer);
        }};
    extraction.withVariants = options.withVariants;
    extraction.splitsPatches = options.forFaultsOnly && purpose == Purpose::Checking;
    extraction.findsMacros = purpose == Purpose::Rewriting;
    for (auto& [file, left] : units) {
      if (std::erase(left, unit) > 0) extraction.files.emplace_back(absolutePath(file), file);
    }
    ParseRequest request = project.requestFor(unit);
    request.extraction = extraction;
    if (purpose == Purpose::Rewriting)
      collector.elementTypes = project.elementTypesOf(unit, extraction.files.front().first);
    collector.missingHeaders = project.missingHeadersOf(unit);
    const auto before = collector.found;
    for (bool isAgain = true; isAgain;) {
      collector.found = before;
      collector.errors.clear();
      std::ranges::copy(parse(request).errors, std::back_inserter(errors));
      isAgain = declareMissingNames(collector.errors, request);
    }
    std::erase_if(units, [&](const auto& each) {
      const bool isSeen =
          selector.name.empty()
              ? unseen(project.outlineOf(absolutePath(each.first)), each.first, collector).empty()
              : !collector.found.empty();
      // A header that fails inside another may still compile by itself.
      const bool hasFailed =
          !project.outlineOf(unit).hasEntry && std::ranges::any_of(collector.found, [&](const auto& found) {
            return std::get<0>(found.first) == each.first && found.second.unread;
          });
      return each.second.empty() || (isSeen && !hasFailed);
    });
  }

  for (const std::string& file : selector.name.empty() ? files : std::vector<std::string>{}) {
    for (const Outline::Mark& mark : unseen(project.outlineOf(absolutePath(file)), file, collector)) {
      const Location where = Location::inFile(file, mark.line, 1);
      // An error that makes the parser skip a function is at its start.
      const ParseError* cause = nullptr;
      for (const ParseError& error : errors) {
        const int line = error.where.file && *error.where.file == file ? error.where.line : 0;
        if (cause == nullptr && line + 1 >= mark.functionLine && line > 0 && line <= mark.lastLine)
          cause = &error;
      }
      collector.found[{file, mark.line, 1}] = {
          {mark.name, where},
          {},
          cause != nullptr ? Error(cause->where, cause->message)
                           : Error(where, "this code is not compiled for this chip, or with these macros")};
    }
  }
  std::vector<VectorFunction> functions;
  for (auto& [where, function] : collector.found) functions.push_back(std::move(function));
  // `#1` also names a function that has no scope, unless an overload has one.
  const auto isWhole = [](const VectorFunction& each) { return each.site.ordinal == 0; };
  if (selector.ordinal != 0 && !std::ranges::all_of(functions, isWhole)) std::erase_if(functions, isWhole);
  return functions;
}

}  // namespace lanesmith::front::cce
