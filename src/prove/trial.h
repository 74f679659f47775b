// Both programs, executed on the same inputs: all those of a box, or one sample.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exec/execute.h"
#include "exec/symbols.h"
#include "prove/question.h"
#include "prove/sample.h"
#include "prove/verify.h"

namespace lanesmith::prove {

class Trial {
 public:
  Trial(const Question& question, const Box& box);
  /// What the specs leave open stays symbolic, so a difference between constants is a real one.
  Trial(const Question& question, const Sample& sample);

  /// Throws `exec::Undecided`. Buffers are numbered as in the source, whichever side runs.
  [[nodiscard]] exec::Outcome run(Side side, exec::Observer* observer = nullptr);

  [[nodiscard]] const Question& question() const { return question_; }
  [[nodiscard]] term::Pool& pool() { return pool_; }
  [[nodiscard]] const exec::InputWords& words() const { return words_; }
  [[nodiscard]] int64_t work() const { return work_; }

  /// What an argument or the Unified Buffer holds on entry.
  void initial(const exec::Position& at, std::span<term::Term> bytes);
  /// The type of the element at `at`. In the Unified Buffer, that of the source's accesses there.
  [[nodiscard]] ir::Element elementAt(const exec::Position& at) const;
  [[nodiscard]] bool madeJunk() const { return !makers_.empty(); }
  /// The op that made an arbitrary variable; null for the gap of an argument.
  [[nodiscard]] const ir::Op* makerOf(term::Symbol junk) const { return makers_.at(junk.index); }
  /// The inputs that a model of this trial's variables stands for.
  [[nodiscard]] Sample sampleOf(const Model& model) const;

 private:
  void dropNans(const exec::Position& at, std::span<term::Term> bytes);
  void learnElements(const exec::Outcome& source);
  [[nodiscard]] term::Term junk(Side side, int width, const ir::Op* maker);
  [[nodiscard]] std::vector<isa::Value> sourceArguments();
  [[nodiscard]] std::vector<isa::Value> targetArguments();
  [[nodiscard]] exec::Setting setting(Side side);

  const Question& question_;
  term::Pool pool_;
  exec::InputWords words_{pool_};
  Box box_;
  std::vector<term::Term> integers_ = box_.terms(pool_);
  std::optional<Sample> sample_;
  int64_t work_ = 0;
  std::vector<const ir::Op*> makers_;
  /// By the start of each access to the Unified Buffer.
  std::optional<std::map<exec::Position, ir::Element>> unifiedElements_;
};

}  // namespace lanesmith::prove
