#pragma once

#include <memory>
#include <span>
#include <string>

#include "ir/program.h"
#include "isa/machine.h"

namespace lanesmith::isa {

/// One op's spec, with its types and attributes filled in. Cheap to copy, and safe to share between threads.
/// It must not outlive its `Isa`.
class Instruction {
 public:
  struct Bound;
  explicit Instruction(std::shared_ptr<const Bound> bound) : bound_(std::move(bound)) {}

  /// Overwrites `results`, which has one entry for each result of the op.
  void evaluate(Machine& machine, std::span<const Value* const> operands, std::span<Value> results) const;

 private:
  std::shared_ptr<const Bound> bound_;
};

/// The specs: every op but those with regions, their terminators and `func.call`. Safe to share between
/// threads.
class Isa {
 public:
  [[nodiscard]] static Isa builtin();
  /// Reads the specs below `folder`. Throws `Error`.
  [[nodiscard]] static Isa load(const std::string& folder);

  /// Throws a located `Error` for an unknown or unsupported op, attribute or form, and for a type mismatch.
  [[nodiscard]] Instruction bind(const ir::Function& function, const ir::Op& op) const;

  /// Changes whenever the meaning of any spec may have.
  [[nodiscard]] std::string hash() const;

  struct Specs;

 private:
  explicit Isa(std::shared_ptr<const Specs> specs) : specs_(std::move(specs)) {}
  std::shared_ptr<const Specs> specs_;
};

}  // namespace lanesmith::isa
