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
  if (fs::weakly_canonical(fs::absolute(path, ignored), ignored) ==
          fs::weakly_canonical(fs::absolute(invocation.text("--output", "-"), ignored), ignored) &&
      invocation.has("--output"))
    throw Error("--report and -o name the same file");
  if (path.extension() == ".html" || path.extension() == ".htm" || !fs::is_regular_file(path, ignored))
    return;
  std::string firstWord;
  if (std::ifstream(path) >> firstWord; firstWord.empty() || firstWord == "<!DOCTYPE") return;
  throw Error(Location::inFile(path), "--report would replace this file, which is no HTML page");
}

}  // namespace lanesmith::cli
