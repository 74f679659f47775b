// Checks every obligation of one case.
#pragma once

#include <optional>
#include <vector>

#include "prove/check/discharger.h"
#include "prove/check/domain.h"
#include "prove/check/goals.h"

namespace lanesmith::prove {

/// A goal that is not proved.
struct Failure {
  const Goal* goal = nullptr;
  std::string_view obligation;
  Judgement judgement;
};

class Checker {
 public:
  Checker(Trial& trial, Lemmas& lemmas, Domain::Listener listener);

  /// Runs the source with no data, and narrows the case to the domain, until that changes nothing. It gives
  /// the last execution, or nothing if the case turns out to be empty. Throws as `Trial::run` does.
  [[nodiscard]] std::optional<exec::Outcome> survey();

  /// Runs both programs and lists the goals. Throws as `Trial::run` does. Where there is no target, the
  /// source may run with no data: faults that are absent for any values are absent for the real ones.
  void prepare(bool withData = true);
  [[nodiscard]] const Runs* runs() const { return runs_ ? &*runs_ : nullptr; }

  /// Tries the goals that are left, in order, and stops at the first that it cannot prove. That one is passed
  /// over by the next call with the same effort. A goal that is not `wanted` stays unproved.
  [[nodiscard]] std::optional<Failure> next(Effort effort, const GoalFilter& wanted = {});

  /// Nothing, unless the case is empty or every goal is proved.
  [[nodiscard]] std::optional<Proved> proof() const;

 private:
  struct Entry {
    Goal goal;
    std::string_view obligation;
    bool isProved = false;
  };

  [[nodiscard]] std::optional<exec::Outcome> runSource(exec::Setting::Data data);

  Trial& trial_;
  Discharger discharger_;
  Domain::Listener listener_;
  bool isEmpty_;
  std::optional<Runs> runs_;
  std::optional<std::vector<Entry>> goals_;
  std::array<size_t, 2> cursors_{};  ///< By effort.
};

}  // namespace lanesmith::prove
