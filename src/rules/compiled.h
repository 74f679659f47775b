// A table in the form that the exported header has, so that lanesmith can run that header's code.
#pragma once

#include <deque>
#include <memory>

#include "cost/timing.h"
#include "rules/header/table.h"
#include "rules/table.h"

namespace lanesmith::rules {

class CompiledTable {
 public:
  /// Throws a located `Error` for a malformed rule.
  CompiledTable(Table source, const cost::Timing& timing);
  CompiledTable(const CompiledTable&) = delete;
  CompiledTable& operator=(const CompiledTable&) = delete;

  /// In the order of `source().rules`.
  [[nodiscard]] table::Span<table::Rule> rules() const { return {rules_.size(), rules_.data()}; }
  [[nodiscard]] const Table& source() const { return source_; }
  /// What each rule's `cost` is for.
  [[nodiscard]] const std::vector<std::string>& scenarios() const { return scenarios_; }

 private:
  template <typename T>
  table::Span<T> keep(std::vector<T> items) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(items));
    arrays_.push_back(kept);
    return {kept->size(), kept->data()};
  }

  table::Recipe compile(const Recipe& recipe, const std::vector<Output>& parameters);
  table::Rule compile(const Rule& rule, const cost::Timing& timing);

  Table source_;
  std::vector<std::string> scenarios_{"default"};
  std::vector<std::shared_ptr<const void>> arrays_;
  std::deque<table::Step> steps_;
  std::vector<table::Rule> rules_;
};

}  // namespace lanesmith::rules
