// `--report`, which `optimize`, `verify` and `discover` share.
#pragma once

#include "cli/command.h"
#include "report/pages.h"

namespace lanesmith::cli {

[[nodiscard]] inline Option reportOption() {
  return {"--report", "FILE.html", "Also write a self-contained page with pictures"};
}

/// Throws `Error` if the page would replace a kernel, as it would if the option's value were left out.
void checkReportPath(const Invocation& invocation);

/// Writes the page that `makePage()` returns, if one was asked for.
template <typename MakePage>
void writeReport(const Invocation& invocation, const MakePage& makePage) {
  if (invocation.has("--report")) writeFile(invocation.text("--report"), makePage());
}

}  // namespace lanesmith::cli
