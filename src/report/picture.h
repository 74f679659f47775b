// Where each input element sits after each instruction of a kernel.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/cost.h"
#include "exec/run.h"

namespace lanesmith::report {

/// One lane of a register, or one element of memory.
struct Cell {
  enum class Kind : uint8_t {
    Element,  ///< Computed from `input[index]`, and perhaps from elements of other inputs.
    Several,  ///< Computed from `input[index]` and from later elements of the same input.
    Zero,
    Other,      ///< Another constant, a scalar argument, or arbitrary contents.
    Unwritten,  ///< Masked off in a store.
  };
  Kind kind = Kind::Other;
  std::string input;
  int64_t index = 0;
  bool marked = false;  ///< It is the one that `PictureOptions::focus` names.

  [[nodiscard]] bool fromInput() const { return kind == Kind::Element || kind == Kind::Several; }
  /// `12`, `12+`, `.` for zero, `*` for anything else, or `-` for what is not written.
  [[nodiscard]] std::string label() const;
  /// From 0 to 5. Each run of 64 elements shares one, so that a merge or a split shows at a glance.
  [[nodiscard]] int colour() const { return static_cast<int>(static_cast<uint64_t>(index) / 64 % 6); }
};

struct Row {
  int line = 0;
  std::string instruction;  ///< Such as `vcvt P0`.
  std::string target;       ///< `%y`, or `out[64..127]` for a store.
  ir::Element element = ir::Element::U8;
  /// The input that varies most along the row. Empty if none does.
  std::string input;
  std::vector<Cell> cells;
};

struct Picture {
  std::vector<Row> rows;
  std::vector<std::string> notes;
};

struct PictureOptions {
  /// Gives the scalar arguments and the deadline.
  cost::Options run;
  /// A byte of an argument. The iteration that stores it is drawn, instead of the first.
  std::optional<exec::InputByte> focus;
};

/// Draws one execution of each instruction. Throws `OutOfTime`.
[[nodiscard]] Picture takePicture(const isa::Isa& isa, const exec::Program& program,
                                  const PictureOptions& options = {});

}  // namespace lanesmith::report
