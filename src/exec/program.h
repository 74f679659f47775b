#pragma once

#include <memory>

#include "ir/program.h"
#include "isa/isa.h"

namespace lanesmith::exec {

/// A function whose every op has been checked and bound to its spec. Cheap to copy, and safe to share between
/// threads. It must not outlive its `Isa`.
class Program {
 public:
  /// `function` holds no `func.call`. Throws a located `Error`, for dead code too.
  Program(const isa::Isa& isa, ir::Function function);

  [[nodiscard]] const ir::Function& function() const;

  /// Whether `value` is an integer that a trip count, a branch, an address or a mask is computed from.
  [[nodiscard]] bool steers(ir::ValueId value) const;

  [[nodiscard]] const isa::Isa& isa() const;

  struct Block;
  /// For the files of this folder.
  [[nodiscard]] const Block& body() const;

 private:
  struct Bound;
  std::shared_ptr<const Bound> bound_;
};

}  // namespace lanesmith::exec
