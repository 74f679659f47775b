// Both programs, executed on the same inputs: all those of a case, or one sample.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "exec/execute.h"
#include "prove/check/case.h"
#include "prove/check/normal_form.h"
#include "prove/guess/sample.h"
#include "prove/verify.h"

namespace lanesmith::prove {

/// The values that a solver chose for some variables.
using Model = std::map<term::Symbol, uint64_t>;

[[nodiscard]] inline bool leavesMemory(const exec::Outcome& outcome) {
  return outcome.fault && outcome.fault->kind == exec::Fault::Kind::OutOfRange;
}

class Trial {
 public:
  /// `auditor` is as for `term::audit`.
  Trial(const Question& question, Case values, std::function<void(std::string)> auditor = {});
  /// What the specs leave open stays symbolic, so a difference between constants is a real one.
  Trial(const Question& question, const Sample& sample);

  /// The case has no values, so that nothing can run.
  [[nodiscard]] bool isEmpty() const { return !integers_; }

  /// How the runs that follow make their choices.
  exec::Guide* guide = nullptr;
  int64_t mostWork = limits::kWork;
  /// Whether the domain leaves out the offsets at which an address wraps round 64 bits, and whether it has
  /// any.
  bool omitsWraps = false;
  bool hasWraps = false;
  std::array<exec::Lessons, 2> lessons;  ///< By side.
  /// Sees each input that steers a program and is no parameter.
  std::function<void(exec::InputByte, ir::Element)> onField;

  /// Throws `exec::Undecided`. Buffers are numbered as in the source, whichever side runs.
  [[nodiscard]] exec::Outcome run(Side side, exec::Setting::Data data = exec::Setting::Data::Followed,
                                  exec::Observer* observer = nullptr);
  [[nodiscard]] std::vector<exec::Race> racesOf(Side side, const exec::Outcome& outcome);

  [[nodiscard]] const Question& question() const { return question_; }
  [[nodiscard]] const Case& values() const { return values_; }
  [[nodiscard]] std::span<const term::Term> integers() const { return *integers_; }
  [[nodiscard]] term::Pool& pool() { return pool_; }
  [[nodiscard]] exec::Symbols& symbols() { return symbols_; }
  [[nodiscard]] const exec::Symbols& symbols() const { return symbols_; }
  [[nodiscard]] NormalForms& normalForms() { return normalForms_; }
  [[nodiscard]] int64_t work() const { return work_; }

  /// What an argument or the Unified Buffer holds on entry.
  void initial(const exec::Position& at, std::span<term::Term> bytes);
  /// The type of the element at `at`. In the Unified Buffer, that of the source's accesses there.
  [[nodiscard]] ir::Element elementAt(const exec::Position& at) const;

  /// The inputs that a model of this trial's variables stands for. The case must be a point.
  [[nodiscard]] Sample sampleOf(const Model& model) const;

 private:
  friend class Domain;

  void dropNans(const exec::Position& at, std::span<term::Term> bytes);
  [[nodiscard]] bool learnElements(const exec::Outcome& source);
  [[nodiscard]] std::vector<isa::Value> sourceArguments();
  [[nodiscard]] std::vector<isa::Value> targetArguments();
  [[nodiscard]] exec::Setting setting(Side side);

  const Question& question_;
  term::Pool pool_;
  exec::Symbols symbols_{pool_};
  NormalForms normalForms_{pool_};
  Case values_;
  std::optional<std::vector<term::Term>> integers_;
  std::unordered_set<term::Term, term::TermHash> excluded_;
  std::optional<Sample> sample_;
  int64_t work_ = 0;
  /// By the start of each access to the Unified Buffer.
  std::map<exec::Position, ir::Element> unifiedElements_;
};

}  // namespace lanesmith::prove
