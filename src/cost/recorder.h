// Builds a trace from the vector ops and the loop iterations of a run, in program order.
#pragma once

#include "cost/evaluator.h"

namespace lanesmith::cost {

class Recorder {
 public:
  Recorder(const Model& model, const ir::Function& function, std::vector<Slot>& slots,
           const Outline& outline);

  /// The op at `site` runs. Throws `LimitExceeded`.
  void record(int site, uint16_t banks, uint8_t passes);
  void add(const Control& work);
  /// `loop` may be `kNoLoop`, for a loop of scalar code.
  void enterLoop(int loop);
  void beginIteration(int loop, int64_t trip, int64_t trips);
  void endIteration(int loop, int64_t trip, int64_t trips);
  void endScope();
  /// The next scope is not queued behind the last.
  void emptyQueue() { scope_.queued &= !scope_.steps.empty(); }
  [[nodiscard]] Trace finish() &&;

 private:
  /// What all executions of one op share.
  struct Form {
    std::vector<ir::ValueId> reads;   ///< Its operands that are registers, masks or align states.
    std::vector<ir::ValueId> writes;  ///< Likewise its results.
    std::optional<ir::ValueId> mask;
    int maskBytes = -1;  ///< That `step` was classified for.
    SubUnit unit = SubUnit::None;
    Step step;
    bool holdsLoads = false;  ///< Of a barrier.
    bool holdsStores = false;
  };

  void classify(Form& form, int site, int maskBytes) const;
  [[nodiscard]] int maskBytesOf(ir::ValueId mask) const;
  void passThrough(const Form& form);

  const Model& model_;
  const ir::Function& function_;
  std::vector<Slot>& slots_;
  std::vector<Form> forms_;  ///< By site.
  Trace trace_;
  Scope scope_;
  int64_t steps_ = 0;
  Control pending_;
  std::optional<uint32_t> loadBarrier_;
  std::optional<uint32_t> storeBarrier_;
};

}  // namespace lanesmith::cost
