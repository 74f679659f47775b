// The optimize job: lift a kernel, search, rank, print, read the text again and prove it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cost/cost.h"
#include "emit/cce.h"
#include "front/read.h"
#include "opt/capability.h"
#include "prove/verify.h"
#include "search/search.h"

namespace lanesmith::driver {

/// The language of the kernel that is written.
enum class Target : uint8_t { Vpto, Generic, Cce, AscendC, Ave };

[[nodiscard]] inline bool isCpp(Target target) { return target == Target::Cce || target == Target::AscendC; }
[[nodiscard]] inline emit::Dialect dialectOf(Target target) {
  return target == Target::AscendC ? emit::Dialect::AscendC : emit::Dialect::Cce;
}
/// C++ stays in the dialect of `text`, its file, and the rest becomes VPTO.
[[nodiscard]] Target defaultTarget(const ir::Function& source, std::string_view text);

/// How new C++ takes the place of the source's own.
struct Destination {
  std::function<emit::Lines(const ir::Function&)> print;
  /// Gives the whole file.
  std::function<std::string(const emit::Version&)> place;
  std::function<ir::Function(const std::string& text)> read;
  /// C++ for each argument of the source, at that place. Empty where there is none.
  std::vector<std::string> arguments;
};

/// In percent. The cost model cannot tell apart two kernels that differ by less.
inline constexpr int kDefaultMargin = 2;

/// The kernels for which a lower bound holds.
inline constexpr std::string_view kBoundClass =
    "kernels that load, compute and store the same values; algebra or fused loops may be faster";

struct OptimizeOptions {
  Target target = Target::Vpto;
  front::ReadOptions read;
  /// Its deadline is that of the whole job.
  prove::Options proof;
  cost::Options cost;

  /// Receives one line on what the job is doing, from any thread.
  std::function<void(const std::string&)> progress;
  /// By how many percent a lowering may be slower than the best under the default scenario, and still be
  /// taken for doing better under the others.
  int margin = kDefaultMargin;
  /// The transformations of loop nests that must not be used.
  opt::Capabilities without;
  /// For a vector function that is replaced by itself. The caller must then prove the text with its preface.
  std::optional<Destination> destination;
  /// Whether a kernel that stays as it is gets checked for faults.
  bool checksUnchanged = true;
};

/// One way to lower a chain, costed as a whole kernel.
struct FrontPoint {
  int chain = 0;         ///< Its position in `Optimized::chains`.
  int elements = 0;      ///< In one tile.
  int instructions = 0;  ///< For one tile, as are the loads and stores.
  int loads = 0;
  int stores = 0;
  int64_t cycles = 0;  ///< Of the whole kernel, under the default scenario.
  std::string summary;
  bool chosen = false;
};

/// A lowering that lies outside the margin, but is much faster than the chosen one under some scenario.
struct Steadier {
  std::string scenario;      ///< The one under which it gains most.
  int64_t cycles = 0;        ///< Of the whole kernel, under that scenario.
  int64_t chosenCycles = 0;  ///< Likewise.
  int64_t defaultCycles = 0;
  int margin = 0;  ///< The least that takes it in.
  std::string summary;
};

/// A graph of elementwise ops that was lifted.
struct Chain {
  Location where;
  std::string description;  ///< Such as `8192 elements, f32 -> f8E4M3FN`.
  std::string lowering;     ///< What was written for it; empty if it stays as it was.
  std::string searched;     ///< The class of programs that was searched to the end; empty if none was.
  std::optional<Steadier> steadier;
};

/// Something that was left as it was.
struct Remark {
  Location where;
  std::string message;
};

/// What an option that was not given would gain. That kernel is not proved.
struct Opportunity {
  std::string option;
  int64_t cycles = 0;  ///< Saved, under the default scenario.
};

struct Optimized {
  /// Proved against the input, or else the input itself. Empty if neither can be written.
  std::string text;
  /// `text`, read again.
  ir::Function function;
  /// The new code with its preface, if that takes the place of C++.
  emit::Version version;
  bool changed = false;
  prove::Verdict verdict;
  /// Of an input that comes out as it is: why it is not known to be free of faults. Empty if it is.
  std::string unchecked;
  /// The names of an input and an output that may be one buffer in a call of the source, and not of
  /// `function`.
  std::vector<std::pair<std::string, std::string>> lostInPlace;

  cost::Options costing;             ///< With the sizes at which `before` and `after` were predicted.
  std::optional<cost::Cost> before;  ///< None for a logical kernel.
  std::optional<cost::Cost> after;   ///< None only if time ran out.
  /// No kernel of the class `kBoundClass` takes fewer cycles under the default scenario.
  int64_t lowerBound = 0;

  std::vector<Chain> chains;
  std::vector<FrontPoint> front;
  /// What was done to the loop nests, after the chains were lowered.
  std::vector<opt::Transformation> transformations;
  std::vector<Opportunity> opportunities;
  std::vector<Remark> left;
  /// Why each faster candidate was not written.
  std::vector<std::string> rejected;
  search::Optimality optimality = search::Optimality::BestFound;
  search::Stop stop = search::Stop::Exhausted;
};

/// `source` was read from `file`. Runs on the current TBB arena. Throws a located `Error` for a logical
/// kernel that cannot be lowered, and for one that the target language cannot express.
[[nodiscard]] Optimized optimize(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                                 const ir::Function& source, const OptimizeOptions& options = {});

/// The kernels among which `result.optimality` holds. Empty if it claims nothing.
[[nodiscard]] std::string optimalityClass(const Optimized& result);
/// For people. Ends with a newline.
[[nodiscard]] std::string describe(const Optimized& result);
[[nodiscard]] nlohmann::ordered_json toJson(const Optimized& result);

}  // namespace lanesmith::driver
