#pragma once

#include <optional>
#include <vector>

#include "isa/form.h"
#include "isa/language/evaluator.h"

namespace lanesmith::isa {

/// Walks the clauses and forms of one op, with backtracking. What happens at an attribute, and at the end, is
/// up to the subclass: matching reads them from an op, and listing tries each.
class ClauseWalk {
 public:
  ClauseWalk(const Library& library, const OpSpec& spec, std::string_view fullName, ir::Language language);
  virtual ~ClauseWalk() = default;
  ClauseWalk(const ClauseWalk&) = delete;
  ClauseWalk& operator=(const ClauseWalk&) = delete;

 protected:
  /// Whether some way through the clauses ends in a `finish` that returns true.
  bool walk() { return enter(spec_.body); }

  /// The values to try for the attribute of `clause`. `allowed` is its list, if it has one.
  virtual std::vector<Item> attributeValues(const Clause& clause, const std::vector<Item>* allowed) = 0;
  virtual bool finish() = 0;
  /// `clause` does not hold. Where it checks a name, `allowed` is what it would have taken.
  virtual void rejected(const Clause& /*clause*/, Name /*name*/, std::span<const Item> /*allowed*/) {}

  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] const OpSpec& spec() const { return spec_; }
  [[nodiscard]] Evaluator& evaluator() { return evaluator_; }
  /// The op's block, then the forms entered.
  [[nodiscard]] const std::vector<const Block*>& path() const { return path_; }
  /// Those declared so far.
  [[nodiscard]] const std::vector<Name>& attributes() const { return attributes_; }
  [[nodiscard]] bool listed() const { return unlisted_ == 0; }
  /// How many clauses hold so far.
  [[nodiscard]] int progress() const { return progress_; }
  /// The value of an argument in `<>`, as the list of those that it allows.
  [[nodiscard]] std::vector<Item> allowedBy(const Expression& argument);

 private:
  bool enter(const Block& block);
  bool from(const Block& block, size_t index);
  bool pass(const Block& block, size_t index);
  bool attribute(const Block& block, size_t index, const std::vector<Item>* allowed);
  bool member(const Block& block, size_t index, const std::vector<Item>& candidates);
  bool unify(const Clause& clause, const Item& candidate);

  const Library& library_;
  const OpSpec& spec_;
  Tape scratch_;
  Traits scratchTraits_;
  Assembler assembler_{scratch_, scratchTraits_};
  Evaluator evaluator_;
  std::vector<const Block*> path_;
  std::vector<Name> attributes_;
  int unlisted_ = 0;
  int progress_ = 0;
};

}  // namespace lanesmith::isa
