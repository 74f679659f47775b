// The bytes that some accesses are known to touch.
#pragma once

#include <map>
#include <vector>

#include "exec/footprint.h"

namespace lanesmith::prove {

class Coverage {
 public:
  /// `access` must outlive this.
  void add(const exec::Footprint& access);

  /// For each byte of `access`, a condition under which one of these touches it.
  [[nodiscard]] std::vector<term::Term> coveredBytes(const exec::Footprint& access) const;
  /// The condition that `access` touches a byte which none of these touches at the same offset of the same
  /// frame. With `orLater`, a byte is also covered by any that follows it within `access`.
  [[nodiscard]] term::Term misses(const exec::Footprint& access, bool orLater = false) const;

 private:
  std::map<exec::Position, std::vector<const exec::Footprint*>> pages_;
};

}  // namespace lanesmith::prove
