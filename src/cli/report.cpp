#include "cli/report.h"

#include <filesystem>
#include <fstream>

#include "support/error.h"

namespace lanesmith::cli {

namespace fs = std::filesystem;

void checkReportPath(const Invocation& invocation) {
  if (!invocation.has("--report")) return;
  const fs::path path = invocation.text("--report");
  std::error_code ignored;
  const auto whole = [&](const fs::path& name) {
    return fs::weakly_canonical(fs::absolute(name, ignored), ignored);
  };
  if (invocation.has("--output") && whole(path) == whole(invocation.text("--output")))
    throw Error("--report and -o name the same file");
  if (path.extension() == ".html" || path.extension() == ".htm" || !fs::is_regular_file(path, ignored))
    return;
  std::string firstWord;
  std::ifstream{path} >> firstWord;
  if (firstWord.empty() || firstWord == "<!DOCTYPE") return;
  throw Error(Location::inFile(path), "--report would replace this file, which is no HTML page");
}

}  // namespace lanesmith::cli
