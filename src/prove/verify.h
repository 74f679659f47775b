#pragma once

#include <string>
#include <variant>
#include <vector>

#include "exec/run.h"
#include "prove/options.h"

namespace lanesmith::prove {

/// Inputs on which something goes wrong, already replayed in the interpreter.
struct Counterexample {
  int argument = -1;  ///< The position of the buffer where it shows; -1 for the Unified Buffer or a result.
  int64_t element = 0;
  std::vector<std::pair<std::string, std::string>> scalars;  ///< Names and values, as `--arg` takes them.
  std::string message;                                       ///< A headline, then indented lines of detail.
  std::vector<exec::Datum> inputs;                           ///< One for each argument of the source.
  std::vector<uint8_t> unifiedBuffer;                        ///< Its contents on entry, where they matter.
};

/// Every obligation was proved, in cases that cover the domain. Only the checker's ledger can make one.
class Certificate {
  friend class Ledger;
  explicit Certificate() = default;
};

struct Equivalent {
  Certificate certificate;
  std::string domain;  ///< The inputs that the proof covers.
  int laneClasses = 0;
  int queries = 0;
  std::vector<std::string> remarks;  ///< Why the proof may say less than it seems to.
};
struct Different {
  Counterexample witness;
};
enum class Side : uint8_t { Source, Target };
struct Faulty {
  Side side = Side::Source;
  exec::Fault fault;
  Counterexample witness;
};
struct Unknown {
  std::string reason;
};

/// How the domain differs from the ranges that the user gave.
struct Narrowing {
  std::vector<std::string> required;  ///< The preconditions that were inferred, as C expressions.
  std::string example;                ///< Arguments that meet them, such as `rows = 3, stride = 16`.
  std::vector<std::string> excluded;  ///< Arguments within the ranges at which the source leaves memory.

  /// Whole lines.
  [[nodiscard]] std::string describe() const;
};

struct Verdict {
  std::variant<Equivalent, Different, Faulty, Unknown> outcome = Unknown{};
  std::vector<std::string> assumptions;
  Narrowing narrowing;

  [[nodiscard]] bool proved() const { return std::holds_alternative<Equivalent>(outcome); }
  /// Of a difference or a fault; otherwise null.
  [[nodiscard]] const Counterexample* witness() const;
  /// "equivalent", "different", "fault" or "unknown".
  [[nodiscard]] std::string_view name() const;
  /// For people: the name, a colon and the story, without the assumptions.
  [[nodiscard]] std::string describe() const;
  /// Whole lines, for the narrowing and the assumptions; none if there are neither.
  [[nodiscard]] std::string describeAssumptions() const;
};

/// Decides whether `target` may replace `source`. Arguments and results pair by position; a logical vector or
/// mask pairs with as many physical registers as its layout fills. Throws `Error` if they cannot be paired.
/// Running out of time gives `Unknown`.
[[nodiscard]] Verdict verify(const exec::Program& source, const exec::Program& target,
                             const Options& options = {});

struct Restriction {
  Range range;
  int64_t multiple = 1;  ///< A power of two that divides each value.
};
/// By position, the values that `--arg` and `--assume` leave to each integer argument that they restrict.
[[nodiscard]] std::map<int, Restriction> restrictionsOf(const exec::Program& program, const Options& options);

/// The pairs of pointer arguments, one read and one written, that can be one buffer in `source` and, as a run
/// on some inputs shows, not in `target`.
[[nodiscard]] std::vector<std::pair<int, int>> lostInPlace(const exec::Program& source,
                                                           const exec::Program& target,
                                                           const Options& options);

}  // namespace lanesmith::prove
