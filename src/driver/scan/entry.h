// What a scan says of one vector function.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "cost/timing.h"
#include "front/cce/extract.h"
#include "isa/isa.h"

namespace lanesmith::driver {

/// With the fields that the manual lists. It is JSON because it passes through pipes and the cache.
using ScanEntry = nlohmann::ordered_json;

struct ScanChecks {
  const isa::Isa& isa;
  const cost::Timing& timing;
  double budget = 0;  ///< Seconds for one function.
};

/// The entry of a function that has not been checked.
[[nodiscard]] ScanEntry uncheckedEntry(const front::cce::VectorFunction& function, const std::string& status,
                                       const std::string& reason);

/// Lints each instance, and costs the first.
[[nodiscard]] ScanEntry checkFunction(const ScanChecks& checks, const front::cce::VectorFunction& function);

}  // namespace lanesmith::driver
