// What the variables of printed CCE are called.
#pragma once

#include <set>
#include <string>

#include "ir/program.h"

namespace lanesmith::emit::cce {

class Names {
 public:
  Names();

  /// An identifier like `wanted` that neither C++, the built-in header nor an earlier call has taken.
  [[nodiscard]] std::string fresh(std::string wanted);

 private:
  std::set<std::string> taken_;
};

/// What an author might call a result of `op`; may be empty.
[[nodiscard]] std::string resultStem(const ir::Op& op, size_t result);

}  // namespace lanesmith::emit::cce
