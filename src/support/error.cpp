#include "support/error.h"

#include <fmt/format.h>

namespace lanesmith {

Location Location::inFile(std::string name, int line, int column) {
  return {std::make_shared<const std::string>(std::move(name)), line, column, nullptr};
}

std::string Location::str() const {
  const std::string name = file ? *file : "lanesmith";
  return line > 0 ? fmt::format("{}:{}:{}", name, line, column > 0 ? column : 1) : name;
}

std::vector<Location> Location::calls() const {
  std::vector<Location> chain;
  for (const Location* call = calledFrom.get(); call != nullptr; call = call->calledFrom.get())
    chain.push_back(*call);
  return chain;
}

std::string diagnostic(const Location& where, std::string_view severity, std::string_view message) {
  std::string text = fmt::format("{}: {}: {}", where.str(), severity, message);
  for (const Location& call : where.calls()) text += fmt::format("\n{}: note: called from here", call.str());
  return text;
}

Error::Error(Location where, const std::string& message)
    : std::runtime_error(diagnostic(where, "error", message)), where_(std::move(where)), message_(message) {}

}  // namespace lanesmith
