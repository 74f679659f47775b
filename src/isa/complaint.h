#pragma once

#include <span>
#include <string>
#include <vector>

#include "isa/form.h"
#include "isa/language/evaluator.h"

namespace lanesmith::isa {

/// Collects the reasons why a form matches no spec. It keeps the one found after the most clauses had held,
/// which is the nearest miss, and pools what the alternatives at that depth would have allowed.
class Complaint {
 public:
  void aboutShape(const Names& names, const OpSpec& spec);
  void aboutValue(int depth, const std::string& subject, const Item& actual, std::span<const Item> allowed);
  /// `actual` is none if the op lacks the attribute.
  void aboutAttribute(int depth, std::string_view name, const Item& actual, const Clause& clause,
                      const std::vector<Item>* allowed);
  void aboutExtraAttribute(int depth, std::string_view name);
  /// In the words of the clause.
  void aboutClause(int depth, const Library& library, const Evaluator& evaluator, const Clause& clause,
                   std::span<const Item> allowed);

  [[nodiscard]] std::string message(const Form& form) const;

 private:
  /// `{allowed}` in `pattern` is replaced at the end.
  void add(int depth, std::string pattern, std::span<const Item> allowed = {});

  std::vector<std::string> shapes_;
  int depth_ = 0;
  std::string pattern_;
  std::vector<std::string> allowed_;
};

}  // namespace lanesmith::isa
