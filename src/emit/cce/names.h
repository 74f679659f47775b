// What the variables of printed C++ are called.
#pragma once

#include <set>
#include <string>

#include "emit/cce/style.h"
#include "ir/program.h"

namespace lanesmith::emit::cce {

class Names {
 public:
  Names();

  void reserve(const Words& words) { taken_.insert(words.begin(), words.end()); }
  /// An identifier like `wanted` that neither C++, the built-in header nor an earlier call has taken, and
  /// that is not `avoided`.
  [[nodiscard]] std::string fresh(std::string wanted, const Words& avoided = {});
  /// The first of `i`, `j`, `k` and so on that is free, unless `wanted` is.
  [[nodiscard]] std::string counter(const std::string& wanted);
  void release(const std::string& name) { taken_.erase(name); }
  [[nodiscard]] bool isTaken(const std::string& name) const { return taken_.contains(name); }

 private:
  Words taken_;
};

/// The name of a value that has none, in two parts: whose data it holds, and what was done to that.
struct Stem {
  std::string subject;
  std::string role;

  [[nodiscard]] std::string joined() const;
};

/// What an author might call a result of `op`. It may be empty.
[[nodiscard]] std::string roleOf(const ir::Function& function, const ir::Op& op, size_t result);
/// What the data behind a pointer is called: `x` for `xLocalAddr`.
[[nodiscard]] std::string dataBehind(std::string pointer);

}  // namespace lanesmith::emit::cce
