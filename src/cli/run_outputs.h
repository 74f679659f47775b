// What a run leaves behind, to print or to save.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/npy.h"
#include "exec/run.h"

namespace lanesmith::cli {

/// An output as people read it.
struct Listing {
  std::string name;
  std::string element;
  int64_t count = 0;
  std::vector<std::string> values;  ///< The first few, or all.
};

/// A buffer, a returned value, or the Unified Buffer.
struct Output {
  enum class Source : uint8_t { Argument, Result, UnifiedBuffer };

  Source source;
  int position;
  std::string name;
  ir::Type type;

  [[nodiscard]] std::vector<uint8_t> bytes(const exec::RunResult& run) const;
  [[nodiscard]] Listing list(const exec::RunResult& run, bool whole) const;
};

/// `name` is an argument, `resultN` or `ub`. Throws `Error`.
[[nodiscard]] Output findOutput(const ir::Function& function, const std::string& name);

/// The buffers that differ from `before`, and the returned values.
[[nodiscard]] std::vector<Output> changedOutputs(const ir::Function& function,
                                                 const std::vector<exec::Datum>& before,
                                                 const exec::RunResult& run);

struct Save {
  Output output;
  std::string path;
  std::optional<NpyArray> model;  ///< Gives its type and shape to an array of the same size.

  void write(const exec::RunResult& run) const;
};

/// Every `--save`. Throws `Error`.
[[nodiscard]] std::vector<Save> savesOf(const Invocation& invocation, const ir::Function& function);

}  // namespace lanesmith::cli
