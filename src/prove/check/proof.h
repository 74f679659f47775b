// The only way to the verdict "equivalent". The checker proves a case, and the ledger sees to it that the
// proved cases are all the cases.
#pragma once

#include <optional>
#include <set>

#include "prove/check/case.h"
#include "prove/verify.h"

namespace lanesmith::prove {

/// What a proof rests on, besides the options.
struct Reliance {
  std::set<const isa::Fact*> facts;
  /// Sentences, each an assumption that only some programs need.
  std::set<std::string> notes;
  /// The bytes of each buffer that the target uses as scratch space.
  std::map<isa::BufferId, int64_t> scratch;
  /// Buffers in GM: those that the source writes, and those of which only the target reads some bytes.
  std::set<isa::BufferId> written;
  std::set<isa::BufferId> readFurther;

  void add(const Reliance& other);
};

/// Every obligation holds for every value of one case.
class Proved {
 public:
  [[nodiscard]] const Reliance& reliance() const { return reliance_; }

 private:
  friend class Checker;
  friend class Ledger;
  Proved(Case values, Reliance reliance) : values_(std::move(values)), reliance_(std::move(reliance)) {}

  Case values_;
  Reliance reliance_;
};

class Ledger {
 public:
  explicit Ledger(const Question& question) : question_(&question) {}

  void add(const Proved& proved);
  /// Nothing, unless the cases that were added cover the question's whole domain.
  [[nodiscard]] std::optional<Certificate> certificate() const;
  /// Why there is none although they do; empty otherwise.
  [[nodiscard]] std::string objection() const;

 private:
  const Question* question_;
  /// The sides of divisions that are proved, while the other side is not.
  std::set<std::tuple<std::shared_ptr<const void>, std::shared_ptr<const Formula>, bool>> halves_;
  Reliance reliance_;
  bool isComplete_ = false;
};

}  // namespace lanesmith::prove
