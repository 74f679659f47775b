// Terms in the user's words: `cvt(in[2])`.
#pragma once

#include <string>
#include <vector>

#include "prove/check/trial.h"

namespace lanesmith::prove {

/// For the terms of a trial at one point.
class Speller {
 public:
  /// With `fullNames`, a function is `cvt.f32.f16.R.SAT` and not just `cvt`.
  explicit Speller(const Trial& trial, bool fullNames = false) : trial_(trial), fullNames_(fullNames) {}

  [[nodiscard]] std::string operator()(term::Term term, int depth = 4) const;
  /// The first lanes of a register: `in[128], in[130], ...`.
  [[nodiscard]] std::string lanes(const ir::Type& type, const isa::Value& value) const;
  /// The first byte of each input element that the terms depend on; none if there are more than `most`.
  [[nodiscard]] std::vector<exec::Position> inputsOf(std::span<const term::Term> terms, size_t most) const;

 private:
  [[nodiscard]] std::string input(exec::InputByte first, int bits) const;
  [[nodiscard]] std::string node(const term::Node& node, int depth) const;

  const Trial& trial_;
  bool fullNames_;
};

/// Such as `0x38 (1.0)`.
[[nodiscard]] std::string spellBits(ir::Element element, int width, uint64_t bits);

}  // namespace lanesmith::prove
