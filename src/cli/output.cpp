#include "cli/output.h"

#include <cstdio>
#include <mutex>

#include <nlohmann/json.hpp>

namespace lanesmith::cli {

void printJson(const nlohmann::ordered_json& answer) {
  // Later callers wait for the first, so that the process does not end in the middle of the object.
  static std::once_flag answered;
  const std::string text =
      answer.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
  std::call_once(answered, [&text] {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  });
}

nlohmann::ordered_json errorJson(const Error& error) {
  nlohmann::ordered_json answer{{"error", error.message()}};
  const Location& where = error.where();
  if (where.file) answer["file"] = *where.file;
  if (where.line > 0) answer.update({{"line", where.line}, {"column", where.column}});
  return answer;
}

void printJsonError(const Error& error) { printJson(errorJson(error)); }

void printJsonUnknown(std::string_view reason) {
  printJson({{"verdict", "unknown"}, {"reason", reason}, {"assumptions", nlohmann::ordered_json::array()}});
}

}  // namespace lanesmith::cli
