// Turns the moves that a search chose into well-typed VPTO: it adds masks and bitcasts, and shares equal
// steps.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "search/arrange.h"
#include "search/tile.h"

namespace lanesmith::search {

/// A lowering, with all that fronts compare.
struct Candidate {
  Lowering lowering;
  Usage usage;
};

class Assembler {
 public:
  explicit Assembler(const Tile& tile);

  /// Runs `form` on `operands`, which may be of other register types and may lack a final all-true mask.
  std::vector<Operand> run(const isa::Form& form, std::vector<Operand> operands, const Usage& usage = {});
  std::vector<Operand> run(const Move& move, std::vector<Operand> operands);
  /// Runs one of the moves of the op `source`.
  Operand apply(const Source& source, const Move& move, std::span<const Operand> vectors);
  /// Offsets are in bytes.
  std::vector<Operand> load(const Move& move, int input, int64_t offset);
  /// Stores the `count` elements of the output from element `first`.
  void store(const Move& move, std::vector<Operand> registers, int output, int first, int count);
  void setRegister(int output, int index, const Operand& value);

  Operand zeros();
  /// A mask of the first `lanes` lanes.
  Operand prefixMask(const ir::Type& type, int lanes);

  /// None if it needs more registers than `limits`, or reads twice what is to be read once.
  [[nodiscard]] std::optional<Candidate> finish(const RegisterCount& limits) &&;

 private:
  [[nodiscard]] std::optional<ir::Type> registerType(const Operand& value) const;
  [[nodiscard]] bool isInvariant(const Operand& value) const;
  Operand retype(Operand value, const ir::Type& type);
  std::vector<Operand> add(Step step, const Usage& usage);
  void appendAddress(const Move& move, operand::Address address, std::vector<Operand>& operands) const;

  const Tile& tile_;
  Candidate candidate_;
  /// By input and byte, for those that are to be read once: the load that reads it, and that load's offset.
  std::map<std::pair<int, int64_t>, std::pair<const Move*, int64_t>> loads_;
  bool readsTwice_ = false;
};

}  // namespace lanesmith::search
