#include "front/cce/read.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/cce/extract.h"
#include "front/cce/lowering.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {
namespace {

ParseRequest makeRequest(const NamedText& file, const ReadOptions& options) {
  const size_t bracket = options.function.find('<');
  ParseRequest request = plainRequest(file, options);
  request.function = options.function.substr(0, bracket);
  request.function.erase(request.function.find_last_not_of(' ') + 1);
  request.isTemplate = bracket != std::string::npos;
  // Ascend C's own headers are seldom all there.
  request.skipsMissingHeaders = Outline(file.text).isAscendC;
  return request;
}

/// A library also holds code for other units, which needs declarations that we lack. Its functions are parsed
/// again without their bodies, so no tree is ever taken from a parse that had to recover from an error.
/// Returns whether there was a new one.
bool deferErrors(const std::vector<ParseError>& errors, ParseRequest& request) {
  const size_t before = request.deferred.size();
  for (const ParseError& error : errors) {
    if (error.function.empty() ||
        std::ranges::count(request.deferred, error.function, &ParseError::function) > 0)
      continue;
    // To find the kernel with no name to go by, every call in its file must be seen.
    if (request.function.empty() && error.function.starts_with(request.file.name + ":")) continue;
    request.deferred.push_back(error);
  }
  return request.deferred.size() > before;
}

/// Source text that instantiates the template `name` as `--function` asks.
std::string instantiation(const std::string& name, const std::string& function) {
  const size_t bracket = function.find('<');
  const size_t scope = name.rfind("::");
  // The template's arguments may name what its own namespace declares.
  const std::string visible =
      scope == std::string::npos ? "" : "using namespace " + name.substr(0, scope) + ";";
  return fmt::format("\n\n#line 1 \"--function\"\n{} constexpr auto* {} = &{}{};\n", visible, kEntryVariable,
                     name, bracket == std::string::npos ? "<>" : function.substr(bracket));
}

/// Kernels with all their code, from a source that compiles.
std::vector<ir::Function> readWhole(const NamedText& file, const ReadOptions& options, Wanted wanted) {
  ParseRequest request = makeRequest(file, options);
  request.takesSeveral = wanted == Wanted::AllKernels;
  request.mustExist = wanted == Wanted::Named;
  for (;;) {
    const ParseReply reply = parse(request);
    if (!reply.errors.empty()) {
      if (declareMissingNames(reply.errors, request) || deferErrors(reply.errors, request)) continue;
      const auto& [where, message, function, missing] = reply.errors.front();
      if (where.file && *where.file == "--function") {
        throw Error(Location::inFile(file.name),
                    fmt::format("cannot instantiate '{}': {}", options.function, message));
      }
      throw Error(where.file ? where : Location::inFile(file.name), message);
    }
    std::vector<ir::Function> kernels;
    for (const Unit& unit : reply.units) kernels.push_back(Lowering(unit).lower());
    if (!kernels.empty()) return kernels;
    request.file.text += instantiation(reply.templateName, options.function);
  }
}

std::vector<VectorFunction> extractFrom(const NamedText& file, const ReadOptions& options) {
  Project project(options, {Path(file.name)});
  project.overlay(absolutePath(file.name), file.text);
  return extract(project, {file.name}, options);
}

std::vector<ir::Function> kernelsOf(std::vector<VectorFunction> functions, const ReadOptions& options,
                                    Wanted wanted) {
  const auto isSibling = [&](const VectorFunction& each) {
    return options.takesFirstScope && each.site.function.begin == functions.front().site.function.begin;
  };
  if (wanted != Wanted::AllKernels && functions.size() > 1 && !std::ranges::all_of(functions, isSibling)) {
    std::vector<std::string> names;
    for (const VectorFunction& function : functions) names.push_back(function.selector());
    throw Error(Location::inFile(*functions.front().site.location.file),
                fmt::format("choose a function with --function: {}", fmt::join(names, ", ")));
  }
  std::vector<ir::Function> kernels;
  for (VectorFunction& function : functions) {
    if (function.unread && (!options.onUnread || wanted != Wanted::AllKernels)) throw Error(*function.unread);
    if (function.unread) options.onUnread(function.selector(), *function.unread);
    for (Instance& instance : function.instances) kernels.push_back(std::move(instance.function));
  }
  return kernels;
}

/// Whether some op of `kernels` comes from this line of the file.
bool reaches(const std::vector<ir::Function>& kernels, const NamedText& file, int first, int last) {
  bool found = false;
  for (const ir::Function& kernel : kernels) {
    ir::walk(kernel.body, [&](const ir::Op& op) {
      found |= op.location.file && *op.location.file == file.name && op.location.line >= first &&
               op.location.line <= last;
    });
  }
  return found;
}

/// The vector functions that `kernels` should have been, or that they leave out.
std::vector<VectorFunction> overlooked(const std::vector<ir::Function>& kernels, const NamedText& file,
                                       const Outline& outline, const ReadOptions& options, Wanted wanted) {
  if (!options.function.empty()) {
    const bool isNamed = options.function.find(kernels.front().name) != std::string::npos;
    return isNamed || outline.marks.empty() ? std::vector<VectorFunction>{} : extractFrom(file, options);
  }
  const auto isReached = [&](const Outline::Mark& mark) {
    return reaches(kernels, file, mark.line, mark.lastLine);
  };
  if (std::ranges::all_of(outline.marks, isReached) ||
      (wanted != Wanted::AllKernels && (outline.hasEntry || std::ranges::any_of(outline.marks, isReached)))) {
    return {};
  }
  std::vector<VectorFunction> functions = extractFrom(file, options);
  std::erase_if(functions, [&](const VectorFunction& each) {
    return each.site.isPlain || each.site.span.empty() ||
           reaches(kernels, file, each.site.location.line, each.site.location.line);
  });
  return functions;
}

/// Whether `functions` may stand in for kernels that could not be read whole. A proof must not leave out part
/// of a plain kernel, unless it is asked to.
bool mayStandIn(const std::vector<VectorFunction>& functions, const Outline& outline,
                const ReadOptions& options, Wanted wanted) {
  if (wanted != Wanted::AllKernels && outline.hasEntry && options.function.empty()) return false;
  return std::ranges::any_of(functions, [&](const VectorFunction& each) {
    if (each.site.span.empty()) return false;
    if (!each.site.isPlain) return true;
    const bool isGuess = !each.instances.empty() && each.instances.front().isGuess;
    const bool isWholeTemplate =
        each.site.ordinal == 0 && !each.instances.empty() && !each.instances.front().arguments.empty();
    return isGuess || isWholeTemplate ||
           (outline.isAscendC && (wanted == Wanted::AllKernels || each.site.ordinal == 0));
  });
}

}  // namespace

std::vector<ir::Function> read(const NamedText& file, const ReadOptions& options, Wanted wanted) {
  if (options.function.find('#') != std::string::npos) {
    std::vector<VectorFunction> functions = extractFrom(file, options);
    if (!functions.empty()) return kernelsOf(std::move(functions), options, wanted);
    throw Error(Location::inFile(file.name), fmt::format("there is no vector scope '{}'", options.function));
  }
  const Outline outline(file.text);
  std::vector<ir::Function> kernels;
  try {
    kernels = readWhole(file, options, wanted);
  } catch (const Error& error) {
    if (outline.marks.empty() && options.function.empty()) throw;
    std::vector<VectorFunction> functions = extractFrom(file, options);
    if (mayStandIn(functions, outline, options, wanted))
      return kernelsOf(std::move(functions), options, wanted);
    if (!outline.isAscendC || functions.empty() || functions.front().unread) throw;
    throw Error(
        error.where(),
        fmt::format("{}; to take one vector function by itself, give --function '{}#{}'", error.message(),
                    functions.front().site.name, std::max(functions.front().site.ordinal, 1)));
  }
  std::vector<VectorFunction> others = overlooked(kernels, file, outline, options, wanted);
  if (others.empty()) return kernels;
  if (wanted != Wanted::AllKernels || !options.function.empty()) kernels.clear();
  std::ranges::move(kernelsOf(std::move(others), options, wanted), std::back_inserter(kernels));
  return kernels;
}

}  // namespace lanesmith::front::cce
