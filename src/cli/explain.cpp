#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "isa/manual.h"

namespace lanesmith::cli {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const std::vector<isa::Excerpt>& excerpts) {
  Json list = Json::array();
  for (const isa::Excerpt& excerpt : excerpts) {
    list.push_back(
        {{"location", excerpt.where.str()}, {"description", excerpt.description}, {"spec", excerpt.text}});
  }
  return list;
}

Json toJson(const isa::Explanation& explanation) {
  Json facts = Json::array();
  for (const isa::Fact& fact : explanation.facts) {
    facts.push_back({{"name", fact.name},
                     {"statement", fact.statement},
                     {"evidence", isa::spelling(fact.evidence)},
                     {"source", fact.source}});
  }
  return {{"op", explanation.op},
          {"declarations", toJson(explanation.declarations)},
          {"definitions", toJson(explanation.definitions)},
          {"facts", facts}};
}

void print(const isa::Explanation& explanation) {
  for (const isa::Excerpt& excerpt : explanation.declarations) {
    fmt::print("{}, at {}\n", explanation.op, excerpt.where.str());
    if (!excerpt.description.empty()) fmt::print("{}\n", excerpt.description);
    fmt::print("\n{}\n", excerpt.text);
  }
  if (!explanation.facts.empty()) fmt::print("{}", isa::factTable(explanation.facts));
  if (!explanation.definitions.empty()) fmt::print("\nIt uses:\n\n");
  for (const isa::Excerpt& excerpt : explanation.definitions) {
    if (!excerpt.description.empty()) fmt::print("# {}\n", excerpt.description);
    fmt::print("{}", excerpt.text);
  }
}

/// An op's name has no slash, and none ends as a kernel's file does.
bool namesFile(const std::string& subject) {
  std::error_code ignored;
  const std::string suffix = std::filesystem::path(subject).extension().string();
  return subject == "-" || subject.find('/') != std::string::npos || suffix == ".pto" || suffix == ".mlir" ||
         suffix == ".cpp" || std::filesystem::is_regular_file(subject, ignored);
}

Exit explain(const Invocation& invocation) {
  const isa::Isa isa = loadIsa(invocation);
  const std::string subject = invocation.text("SUBJECT");
  if (invocation.has("--reference")) {
    if (invocation.has("SUBJECT")) throw Error("--reference covers every op, so it takes no op or kernel");
    if (invocation.json())
      printJson({{"reference", isa::reference(isa)}});
    else
      fmt::print("{}", isa::reference(isa));
  } else if (!invocation.has("SUBJECT")) {
    if (invocation.json())
      printJson({{"ops", isa.opNames()}});
    else
      fmt::print("{}\n", fmt::join(isa.opNames(), "\n"));
  } else if (namesFile(subject)) {
    return showPicture(invocation, isa, loadKernel(invocation, subject).function);
  } else if (invocation.json()) {
    printJson(toJson(isa::explain(isa, subject)));
  } else {
    print(isa::explain(isa, subject));
  }
  return Exit::Done;
}

}  // namespace

Command explainCommand() {
  return {"explain",
          "Show an op's semantics and evidence, or where each lane of a kernel goes",
          withPictureOptions(withKernelOptions({
              {"SUBJECT", "", "An op, such as vcvt or vmi.vload, or a kernel's file (default: list the ops)"},
              {"--reference", "", "Print the instruction reference, in Markdown"},
          })),
          {"lanesmith explain vcvt", "lanesmith explain examples/cast-f32-fp8.pto"},
          explain};
}

}  // namespace lanesmith::cli
