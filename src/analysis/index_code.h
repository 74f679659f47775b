#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/index.h"
#include "ir/builder.h"

namespace lanesmith::analysis {

/// Turns indices back into ops, and makes each once. What varies with no loop goes before all loops.
class IndexCode {
 public:
  /// Inside loops it computes in `word`, which is `Index` or `I32`. With `I32` it writes there no minimum and
  /// no maximum, since a hardware loop may hold no conditional.
  IndexCode(ir::Builder& preamble, ir::Element word);

  [[nodiscard]] ir::Element word() const { return word_; }
  /// Ops that vary go to `builder` until `leave`.
  void enter(ir::Builder& builder) { levels_.push_back({&builder}); }
  void leave() { levels_.pop_back(); }
  /// Says that `value` holds `index`, until `leave`.
  void bind(const Index& index, ir::ValueId value);
  [[nodiscard]] std::optional<ir::ValueId> bound(const Index& index, const ir::Type& type) const;

  /// An integer, a pointer, or the bits of a float.
  [[nodiscard]] ir::ValueId value(const Index& index, const ir::Type& type);
  /// An integer, widened to `index` as late as can be.
  [[nodiscard]] ir::ValueId offset(const Index& index);
  /// A trip count. With `I32`, it goes through 16 bits.
  [[nodiscard]] ir::ValueId trips(const Index& index);

 private:
  using Key = std::tuple<Index, ir::Type::Kind, ir::Element>;
  struct Level {
    ir::Builder* builder;
    std::map<Key, ir::ValueId> made;
  };

  [[nodiscard]] Level& levelOf(const Index& index) {
    return index.varies() ? levels_.back() : levels_.front();
  }
  [[nodiscard]] ir::ValueId integer(const Index& index, ir::Element element) {
    return value(index, ir::Type::scalar(element));
  }
  [[nodiscard]] ir::ValueId make(const Index& index, const ir::Type& type);
  [[nodiscard]] ir::ValueId pointer(const Index& index, const ir::Type& type);
  [[nodiscard]] ir::ValueId sum(const Index& index, ir::Element element);
  [[nodiscard]] ir::ValueId atom(const Atom& atom, ir::Element element);
  [[nodiscard]] ir::ValueId extreme(const Atom& atom, ir::Element element);

  ir::Element word_;
  std::vector<Level> levels_;
};

}  // namespace lanesmith::analysis
