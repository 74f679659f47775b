#pragma once

#include <cstdio>
#include <string>

#include <unistd.h>

namespace lanesmith::cli {

/// Writes over the last line of standard error, if that is a terminal. No text clears it.
inline void showProgress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::fputs(("\r\x1b[K" + text).c_str(), stderr);
}

}  // namespace lanesmith::cli
