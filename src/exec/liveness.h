// Which bytes of a load reach a store, a result or an address. For the files of this folder.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "exec/footprint.h"
#include "exec/symbols.h"

namespace lanesmith::exec {

/// Follows one execution, in which each byte that the traced ops load is a variable of its own.
class Liveness {
 public:
  Liveness(Symbols& symbols, std::set<const ir::Op*> traced)
      : symbols_(symbols), traced_(std::move(traced)) {}

  /// Fills `bytes`, which start at `at`, if `load` is traced.
  [[nodiscard]] bool trace(const Footprint& load, const Position& at, std::span<term::Term> bytes);
  void use(std::span<const term::Term> terms);
  void store(const Footprint& store, std::span<const term::Term> bytes);

  /// After the execution: works out the condition under which each variable is used.
  void solve();
  /// Takes from a load of the same program's untraced execution the bytes that nothing uses.
  void narrow(Footprint& load) const;

 private:
  /// An execution of an instruction, and the address of one of its loads.
  using Key = std::tuple<uint64_t, const ir::Op*, Position>;

  void need(term::Term term, term::Term when);

  Symbols& symbols_;
  std::set<const ir::Op*> traced_;
  std::map<Key, std::vector<term::Term>> loads_;
  std::map<uint32_t, std::pair<const term::Node*, term::Term>> needs_;  ///< By id.
};

}  // namespace lanesmith::exec
