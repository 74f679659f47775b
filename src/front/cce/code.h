// The function under construction, as a stack of open regions.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/builder.h"

namespace lanesmith::front::cce {

using ir::ValueId;

class Code {
 public:
  /// A region that is still being filled.
  struct Draft {
    ir::Region region;
    std::map<std::string, ValueId> computed;  ///< The results of its pure ops.
    int effects = 0;                          ///< Its other ops.
  };

  explicit Code(std::string name, const Location& where);

  [[nodiscard]] const ir::Type& typeOf(ValueId value) const { return function_.typeOf(value); }
  [[nodiscard]] const Location& location() const { return location_; }
  /// The location of the ops that follow.
  void locate(Location where) { location_ = std::move(where); }
  /// Notes something for lint, once for each place.
  void remark(ir::Remark remark);
  /// Names a value that has no name yet.
  void suggestName(ValueId value, const std::string& name);

  /// Appends an op to the innermost region.
  std::vector<ValueId> emit(std::string name, std::vector<ValueId> operands,
                            const std::vector<ir::Type>& results, std::vector<ir::Attribute> attributes = {},
                            std::vector<ir::Region> regions = {});
  /// An op that has no effect and cannot fault. It is made once, in the outermost region that has its
  /// operands, so a value is invariant in a loop exactly if it is `visible` outside it.
  ValueId pure(std::string name, std::vector<ValueId> operands, const ir::Type& result,
               std::vector<ir::Attribute> attributes = {});
  /// The same, for the one op that `build` may append.
  ValueId pure(const std::function<ValueId(ir::Builder&)>& build);
  ValueId constant(ir::Element type, int64_t bits);
  [[nodiscard]] std::optional<int64_t> constantOf(ValueId value) const;
  /// The same bits as another type of register, mask or pointer.
  ValueId reinterpret(ValueId value, const ir::Type& type);
  ValueId uninitialised(const ir::Type& type);

  [[nodiscard]] int depth() const { return static_cast<int>(drafts_.size()); }
  /// Whether `value` is defined in the outermost `depth` regions.
  [[nodiscard]] bool visible(ValueId value, int depth) const { return depths_[value] <= depth; }
  [[nodiscard]] int effects() const { return drafts_.back().effects; }

  void open() { drafts_.emplace_back(); }
  ValueId argument(const ir::Type& type);
  /// An argument of the function itself.
  ValueId input(const ir::Type& type) {
    return drafts_.front().region.arguments.emplace_back(define(type, 1));
  }
  /// Sets the innermost region aside. `resume` puts it back, at the same depth.
  [[nodiscard]] Draft suspend();
  void resume(Draft draft) { drafts_.push_back(std::move(draft)); }
  /// Ends the innermost region with `terminator`, which is left out if it has no operands.
  [[nodiscard]] ir::Region close(std::vector<ValueId> operands, std::string terminator = "scf.yield");
  /// Throws away the regions inside the outermost `depth`.
  void abandon(int depth) { drafts_.resize(depth); }

  /// The pure ops of all open regions so far, as one region.
  [[nodiscard]] ir::Function snapshot() const;
  [[nodiscard]] ir::Function finish(std::vector<ValueId> results) &&;

 private:
  ValueId define(const ir::Type& type, int depth);

  ir::Function function_;
  std::vector<Draft> drafts_;
  std::vector<int> depths_;
  std::map<ValueId, int64_t> constants_;
  ir::Bitcasts bitcasts_;
  Location location_;
};

}  // namespace lanesmith::front::cce
