// Evaluates one instruction's spec on symbolic registers and memory, to see where its bytes go.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "isa/isa.h"

namespace lanesmith::search {

/// The operands of one evaluation. Pointers are zero, and CTRL is clear.
struct Stimulus {
  /// The last operand, if it is a mask, has its first `activeLanes` lanes set; otherwise it is symbolic too.
  std::optional<int> activeLanes = ir::kRegisterBytes;
  /// The value of each `index` operand.
  uint64_t index = 0;
  /// The values of the other scalar operands, in order. Any further ones are symbolic.
  std::vector<uint64_t> scalars;
  /// Contents for the register operands, by their position among them. The others are symbolic.
  std::map<int, std::vector<uint8_t>> registers;
};

/// A byte of a register operand or of memory, or a bit of a mask operand.
struct Origin {
  static constexpr int kMemory = -1;
  int operand = kMemory;  ///< Its position among the register and mask operands.
  int64_t index = 0;

  auto operator<=>(const Origin&) const = default;
};

class Probe final : isa::Machine {
 public:
  /// Throws `Error` if the specs do not allow `form`.
  Probe(const isa::Isa& isa, const isa::Form& form, const Stimulus& stimulus = {});

  /// The bytes of each result, or its bits if it is a mask, one result after the other.
  [[nodiscard]] const std::vector<term::Term>& results() const { return results_; }
  [[nodiscard]] const std::map<int64_t, term::Term>& stored() const { return stored_; }
  /// The offsets of the bytes read, ascending.
  [[nodiscard]] const std::vector<int64_t>& loaded() const { return loaded_; }
  [[nodiscard]] int alignment() const { return alignment_; }
  /// It did nothing but plain vector accesses at known addresses, and cannot fault otherwise.
  [[nodiscard]] bool isPlain() const { return plain_; }
  [[nodiscard]] bool restsOnOpenFact() const { return open_; }

  /// What `byte` is a copy of, if anything.
  [[nodiscard]] static std::optional<Origin> originOf(term::Term byte);
  /// All that `terms` depend on but scalars. None if that includes something unspecified.
  [[nodiscard]] static std::optional<std::vector<Origin>> originsOf(std::span<const term::Term> terms);
  /// Replaces each result that is part of an exact function's value by that function's circuit.
  void openFunctions();

 private:
  [[nodiscard]] std::vector<isa::Value> operandsOf(const isa::Form& form, const Stimulus& stimulus);
  [[nodiscard]] int64_t offsetOf(isa::Pipe pipe, const isa::Address& at);

  term::Pool& pool() override { return pool_; }
  void load(isa::Pipe pipe, const isa::Address& at, std::span<term::Term> bytes, term::Term when) override;
  void store(isa::Pipe pipe, const isa::Address& at, std::span<const term::Term> bytes,
             std::span<const term::Term> enabled) override;
  void copy(isa::Pipe, const isa::Address&, const isa::Address&, term::Term) override { plain_ = false; }
  void requireAligned(const isa::Address& at, int alignment, term::Term when) override;
  void require(term::Term condition, std::string_view) override { plain_ &= condition.is(1); }
  void sync(const isa::Sync&) override { plain_ = false; }
  term::Term special(std::string_view) override { return term::constant(64, 0); }
  void setSpecial(std::string_view, term::Term) override { plain_ = false; }
  uint64_t concrete(term::Term value) override;
  term::Term arbitrary(int width) override;
  void rely(const isa::Fact& fact) override { open_ |= fact.evidence == isa::Evidence::Open; }

  term::Pool pool_{term::Pool::Mode::Prove};
  std::vector<term::Term> results_;
  std::map<int64_t, term::Term> stored_;
  std::vector<int64_t> loaded_;
  int alignment_ = 1;
  int64_t arbitraries_ = 0;
  bool plain_ = true;
  bool open_ = false;
};

}  // namespace lanesmith::search
