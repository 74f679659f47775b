// Tidies and lifts a function, and lowers by rote whatever logical op stands in the way.
#pragma once

#include <memory>

#include "search/lift/edges.h"
#include "search/lift/run.h"

namespace lanesmith::lift {

/// Which logical ops get a fixed lowering.
enum class Rote : uint8_t {
  AsNeeded,  ///< Those that no chain takes.
  /// Also the awkward ones, which a chain may take only at the price of many shuffles: gathers, iotas,
  /// casts to another width, unaligned accesses, and ops under a constant mask that is not all true.
  Eagerly,
};

/// A function, ready for its chains to be replaced.
struct Prepared {
  Prepared(const isa::Isa& isa, ir::Function tidied, const analysis::ArgumentFacts& arguments)
      : function(std::move(tidied)), analysis(isa, function, arguments) {}
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  ir::Function function;
  Analysis analysis;
  Lifted lifted;
  /// Its chains are not the whole of its logical code: some op has a fixed lowering, or stores were kept
  /// apart.
  bool confined = false;
};

/// `function` has all its vector code in scopes, and the result has the same scopes.
[[nodiscard]] std::unique_ptr<const Prepared> prepare(const isa::Isa& isa, const ir::Function& function,
                                                      const analysis::ArgumentFacts& arguments, Rote rote,
                                                      Grouping grouping, Nans nans);

/// Whether the two kinds of `Rote` can differ.
[[nodiscard]] bool hasAwkwardOps(const isa::Isa& isa, const ir::Function& function);

}  // namespace lanesmith::lift
