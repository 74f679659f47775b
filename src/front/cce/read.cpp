#include "front/cce/read.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/cce/header.h"
#include "front/cce/lowering.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {
namespace {

ParseRequest makeRequest(const NamedText& file, const ReadOptions& options) {
  const size_t bracket = options.function.find('<');
  ParseRequest request{
      file,
      builtInHeaders(),
      {"-std=gnu++20", "-fsigned-char", "-DNDEBUG", "-w", "-ferror-limit=5000", "-idirafter", kVendorFolder},
      options.function.substr(0, bracket),
      bracket != std::string::npos};
  request.function.erase(request.function.find_last_not_of(' ') + 1);
  for (const std::string& folder : options.includeFolders)
    request.arguments.insert(request.arguments.end(), {"-I", folder});
  for (const std::string& macro : options.definitions)
    request.arguments.insert(request.arguments.end(), {"-D", macro});
  return request;
}

/// Asks the header for each library name that `errors` miss. Returns whether there was a new one.
bool declareMissingNames(const std::vector<ParseError>& errors, ParseRequest& request) {
  constexpr std::array<std::string_view, 5> kComplaints{"use of undeclared identifier '",
                                                        "unknown type name '", "no template named '",
                                                        "no member named '", "no type named '"};
  bool added = false;
  for (const ParseError& error : errors) {
    for (const std::string_view complaint : kComplaints) {
      if (!error.message.starts_with(complaint)) continue;
      const std::string_view rest = std::string_view(error.message).substr(complaint.size());
      const bool isStandard = rest.find("in namespace 'std'") != std::string_view::npos;
      const std::string macro = macroThatDeclares(isStandard ? "std" : rest.substr(0, rest.find('\'')));
      if (macro.empty() || std::ranges::count(request.arguments, "-D" + macro) > 0) continue;
      request.arguments.push_back("-D" + macro);
      added = true;
    }
  }
  return added;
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

}  // namespace

std::vector<ir::Function> read(const NamedText& file, const ReadOptions& options, Wanted wanted) {
  ParseRequest request = makeRequest(file, options);
  request.takesSeveral = wanted == Wanted::AllKernels;
  request.mustExist = wanted == Wanted::Named;
  for (;;) {
    const ParseReply reply = parse(request);
    if (!reply.errors.empty()) {
      if (declareMissingNames(reply.errors, request) || deferErrors(reply.errors, request)) continue;
      const auto& [where, message, function] = reply.errors.front();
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

}  // namespace lanesmith::front::cce
