#pragma once

#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace lanesmith::ir {

/// Appends ops to one region of a function. It checks nothing.
class Builder {
 public:
  Builder(Function& function, Region& region, Location location = {})
      : function_(function), region_(region), location_(std::move(location)) {}

  [[nodiscard]] Function& function() const { return function_; }
  [[nodiscard]] Region& region() const { return region_; }
  /// The location of the ops that follow.
  void locate(Location location) { location_ = std::move(location); }

  /// Returns the op's results.
  std::vector<ValueId> op(std::string name, std::vector<ValueId> operands, const std::vector<Type>& results,
                          std::vector<Attribute> attributes = {});
  /// An op with one result.
  ValueId value(std::string name, std::vector<ValueId> operands, const Type& result,
                std::vector<Attribute> attributes = {});
  ValueId constant(Element type, int64_t bits);
  /// A vector, a mask, a pointer or a scalar as another type of its kind and size; itself if it has that
  /// type.
  ValueId bitcast(ValueId from, const Type& type);
  /// An integer as another integer type, cut or extended; itself if it has that type.
  ValueId resize(ValueId from, Element type, bool isUnsigned);

  /// Fills a loop's body from the induction variable and the carried values, and returns those to carry on.
  using LoopBody = std::function<std::vector<ValueId>(Builder&, ValueId, std::span<const ValueId>)>;
  /// Returns the carried values after the last iteration.
  std::vector<ValueId> loop(ValueId lower, ValueId upper, ValueId step, const std::vector<ValueId>& carried,
                            const LoopBody& body);
  void vectorScope(const std::function<void(Builder&)>& body);

 private:
  Function& function_;
  Region& region_;
  Location location_;
};

/// Keeps the bitcasts of one function from piling up: a cast of a cast is made from the first operand.
class Bitcasts {
 public:
  /// `value` as `type`. `make` is called for each cast that is needed, with its operand.
  ValueId cast(const Function& function, ValueId value, const Type& type,
               const std::function<ValueId(ValueId)>& make);

 private:
  std::unordered_map<ValueId, ValueId> operands_;
};

}  // namespace lanesmith::ir
