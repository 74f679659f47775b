// The job of `optimize --all`: every function of a file, each in its own place.
#pragma once

#include "driver/cache.h"
#include "driver/optimize/optimize.h"

namespace lanesmith::driver {

struct ModuleOptions {
  front::ReadOptions read;
  /// The options for one function, which must leave the deadline at most `deadline`. May throw `Error`.
  std::function<OptimizeOptions(const ir::Function&, const Deadline& deadline)> forFunction;
  Deadline deadline;
  const Cache* cache = nullptr;
  /// Says all that `forFunction` depends on, but for the function and the bytes of its arguments.
  std::string settings;
};

struct ModuleFunction {
  enum class Status : uint8_t { Optimized, Unchanged, Faulty, Unknown, Unread };

  std::string name;
  Location where;
  Status status = Status::Unknown;
  std::string reason;  ///< Why it stays, unless that is because nothing is faster.
  std::optional<int64_t> before;
  std::optional<int64_t> after;
  std::vector<std::string> assumptions;
  bool cached = false;
};

/// "optimized", "unchanged", "fault", "unknown" or "unread".
[[nodiscard]] std::string_view name(ModuleFunction::Status status);

struct OptimizedModule {
  std::string text;
  std::vector<ModuleFunction> functions;
};

/// Runs on the current TBB arena. Throws a located `Error` if the file cannot be divided into functions.
[[nodiscard]] OptimizedModule optimizeModule(const isa::Isa& isa, const cost::Timing& timing,
                                             const NamedText& file, const ModuleOptions& options);

}  // namespace lanesmith::driver
