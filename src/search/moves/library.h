// The moves of one set of specs and one timing file, derived on first use.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include "cost/timing.h"
#include "isa/isa.h"
#include "search/moves/move.h"

namespace lanesmith::search {

/// Ops whose maps depend on an operand. Each is absent where the specs have none that behaves so.
struct Combiners {
  std::optional<Move> merge;   ///< Of two registers, each zero where the other is not.
  std::optional<Move> blend;   ///< Of a prefix of one register with the rest of another.
  std::optional<Move> gather;  ///< Of any lanes of one register, by a register of indices.
};

/// Safe to share between threads. What it returns lives as long as it does.
class Library {
 public:
  /// Whether a form may be used; empty if all may.
  using Filter = std::function<bool(const isa::Form&)>;

  Library(isa::Isa isa, cost::Timing timing, Filter filter = {})
      : isa_(std::move(isa)), timing_(std::move(timing)), filter_(std::move(filter)) {}

  /// `blockStrides`, in blocks, are those at which the block-strided forms are included.
  [[nodiscard]] const MoveSet& loads(ir::Element element, const std::vector<int>& blockStrides) const;
  [[nodiscard]] const MoveSet& stores(ir::Element element, const std::vector<int>& blockStrides) const;
  [[nodiscard]] const MoveSet& shuffles(ir::Element element) const;
  [[nodiscard]] const Combiners& combiners(ir::Element element) const;
  /// The ways to run `form`, which lacks its `part` and its governing mask. Throws `Error` if there is none.
  [[nodiscard]] const MoveSet& lanewise(const isa::Form& form) const;

  /// Of the instruction that makes a store's mask from a count.
  [[nodiscard]] const Usage& tailMaskUsage() const;
  [[nodiscard]] bool canSynthesize(const isa::Form& form) const;

 private:
  using AccessKey = std::tuple<bool, ir::Element, std::vector<int>>;

  /// The names of the ops with a shape that a move can have.
  struct Candidates {
    std::vector<std::string> loads;
    std::vector<std::string> stores;
    std::vector<std::string> shuffles;
  };

  [[nodiscard]] bool passesFilter(const isa::Form& form) const { return !filter_ || filter_(form); }
  [[nodiscard]] bool isUsable(const isa::LegalForm& legal) const;
  [[nodiscard]] const Candidates& candidates() const;
  [[nodiscard]] const MoveSet& accesses(const AccessKey& key) const;
  [[nodiscard]] const std::vector<Move>& byteShuffles() const;
  [[nodiscard]] std::vector<isa::Form> formsOf(const std::string& op,
                                               std::span<const ir::Element> elements) const;
  [[nodiscard]] std::vector<isa::Form> completions(const isa::Form& form) const;
  [[nodiscard]] Move cheapestMasking(Move store) const;
  [[nodiscard]] Move priced(Move move) const;
  [[nodiscard]] isa::Form retyped(const isa::Form& form, ir::Element element) const;

  isa::Isa isa_;
  cost::Timing timing_;
  Filter filter_;

  mutable std::recursive_mutex mutex_;
  mutable std::optional<Candidates> candidates_;
  mutable std::optional<std::vector<Move>> byteShuffles_;
  mutable std::optional<Usage> tailMaskUsage_;
  mutable std::map<AccessKey, MoveSet> accesses_;
  mutable std::map<ir::Element, MoveSet> shuffles_;
  mutable std::map<ir::Element, Combiners> combiners_;
  mutable std::map<std::string, MoveSet> lanewise_;
};

/// `pset_bW "PAT_ALL"`, and `plt_bW`, for masks of this type.
[[nodiscard]] isa::Form fullMaskForm(const ir::Type& mask);
[[nodiscard]] isa::Form prefixMaskForm(const ir::Type& mask);

}  // namespace lanesmith::search
