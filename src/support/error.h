// Source locations, and the one exception that reports bad input.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace lanesmith {

struct Location {
  std::shared_ptr<const std::string> file;
  int line = 0;  ///< From 1; 0 where only the file is known.
  int column = 0;
  std::shared_ptr<const Location> calledFrom;  ///< The call through which this code was inlined.

  [[nodiscard]] static Location inFile(std::string name, int line = 0, int column = 0);
  /// `file:line:column`, less the parts that are not known.
  [[nodiscard]] std::string str() const;
  /// The chain of `calledFrom`, innermost first.
  [[nodiscard]] std::vector<Location> calls() const;
};

/// `file:line:column: severity: message`, then one note for each inlined call. No final newline.
[[nodiscard]] std::string diagnostic(const Location& where, std::string_view severity,
                                     std::string_view message);

/// Bad usage, bad input or something unsupported: exit code 2. `what()` is the whole diagnostic.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : Error(Location{}, message) {}
  Error(Location where, const std::string& message);

  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  Location where_;
  std::string message_;
};

/// The input is past one of the limits of `limits.h`.
class LimitExceeded : public Error {
 public:
  using Error::Error;
};

}  // namespace lanesmith
