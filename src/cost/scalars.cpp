#include "cost/scalars.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "cost/trace.h"
#include "ir/steering.h"

namespace lanesmith::cost {
namespace {

/// An integer argument whose value is ours to pick.
struct Size {
  int position = 0;
  int64_t least = 1;
  bool open = false;  ///< No range was given.
};

std::string noteOn(const ir::Function& function, int position, int64_t value, std::string_view reason = {}) {
  const std::string& given = function.values[function.body.arguments[position]].name;
  const std::string name = given.empty() ? std::to_string(position) : given;
  return fmt::format("assumes {0} = {1}{2}; give another value with --arg {0}=N", name, value, reason);
}

int64_t largestOf(const ir::Function& function, const Size& size) {
  const int width = ir::bits(function.argumentType(size.position).element);
  return static_cast<int64_t>(term::lowBits(std::max(1, width - 1)));
}

std::vector<Size> sizesOf(const ir::Function& function, const Options& options) {
  std::vector<Size> sizes;
  for (int position = 0; position < std::ssize(function.body.arguments); ++position) {
    const auto least = options.leastArguments.find(position);
    if (!options.arguments.contains(position)) {
      if (isIntegerScalar(function.argumentType(position))) sizes.push_back({position, 1, true});
    } else if (least != options.leastArguments.end() && least->second < options.arguments.at(position)) {
      sizes.push_back({position, std::max<int64_t>(least->second, 1)});
    }
  }
  return sizes;
}

/// Lowers one of `sizes` to a power of two, or to its least value. Returns whether one could be lowered. The
/// largest goes first; but a range is kept while an open size is large, since the user chose the range.
bool shrink(std::span<const Size> sizes, std::vector<int64_t>& scalars) {
  constexpr int64_t kSmall = 8;
  const auto rank = [&](const Size& size) {
    const int64_t value = scalars[size.position];
    return std::tuple(value > size.least, size.open && value > kSmall, value);
  };
  const Size& size = *std::ranges::max_element(sizes, {}, rank);
  int64_t& value = scalars[size.position];
  if (value <= size.least) return false;
  value = std::max(size.least, static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value - 1))));
  return true;
}

/// Lowers `sizes` until the run fits. Leaves them as they are if it never does.
std::optional<DryRun> fit(std::span<const Size> sizes, std::vector<int64_t>& scalars,
                          const std::function<DryRun()>& run) {
  const std::vector<int64_t> given = scalars;
  do {
    if (const DryRun done = run(); done.fits) return done;
  } while (!sizes.empty() && shrink(sizes, scalars));
  scalars = given;
  return std::nullopt;
}

/// Where most of the code does not run, as in a loop from `begin` to `end` or under `if (mode == 1)`, gives
/// one open size after another the value at which most of it does. `best` is the coverage so far. Returns
/// their positions.
std::set<int> reachCode(std::span<const Size> sizes, std::vector<int64_t>& scalars,
                        const ir::Function& function, const std::function<DryRun()>& run, double best) {
  constexpr double kEnough = 0.5;
  constexpr std::array<int64_t, 8> kValues{4096, 1024, 64, 8, 3, 2, 1, 0};
  std::set<int> chosen;
  for (double before = -1; best < kEnough && std::exchange(before, best) < best;) {
    for (const Size& size : sizes) {
      std::vector<Size> others;
      std::ranges::copy_if(sizes, std::back_inserter(others), [&](const Size& each) {
        return each.position != size.position && !chosen.contains(each.position);
      });
      for (const int64_t value : kValues) {
        if (!size.open || value > largestOf(function, size)) continue;
        const std::vector<int64_t> old = scalars;
        scalars[size.position] = value;
        const DryRun first = run();
        const std::optional<DryRun> fitted =
            first.fits || first.coverage <= best ? first : fit(others, scalars, run);
        if (fitted && fitted->coverage > best) {
          best = fitted->coverage;
          chosen.insert(size.position);
        } else {
          scalars = old;
        }
      }
    }
  }
  return chosen;
}

}  // namespace

std::vector<int64_t> chooseScalars(const ir::Function& function, const Options& options,
                                   std::vector<std::string>& notes) {
  std::vector<int64_t> scalars(function.body.arguments.size());
  for (const auto& [position, value] : options.arguments) {
    if (position < std::ssize(scalars)) scalars[position] = value;
  }
  notes.insert(notes.end(), options.guesses.begin(), options.guesses.end());
  std::vector<Size> open = sizesOf(function, options);
  std::erase_if(open, [](const Size& size) { return !size.open; });
  // Several lengths may belong to nested loops, and then they multiply.
  constexpr int64_t kOneOfSeveral = 128;
  const std::set<ir::ValueId> steering =
      open.size() > 1 ? ir::steeringValues(function) : std::set<ir::ValueId>{};
  const auto isLength = [&](const Size& size) {
    return open.size() == 1 || steering.contains(function.body.arguments[size.position]);
  };
  for (const Size& size : open) {
    const bool isOnlyLength = isLength(size) && std::ranges::count_if(open, isLength) == 1;
    const int64_t length =
        isOnlyLength ? options.defaultInteger : std::min(options.defaultInteger, kOneOfSeveral);
    scalars[size.position] = std::min(length, largestOf(function, size));
    notes.push_back(noteOn(function, size.position, scalars[size.position]));
  }
  return scalars;
}

Options withSizes(const Timing& timing, const exec::Program& program, Options options) {
  const ir::Function& function = program.function();
  const std::vector<Size> sizes = sizesOf(function, options);
  if (sizes.empty()) return options;
  std::vector<std::string> unused;
  const std::vector<int64_t> preferred = chooseScalars(function, options, unused);
  std::vector<int64_t> scalars = preferred;
  const auto run = [&] {
    return dryRun(*timing.scenarios().front().model, program, scalars, options.deadline);
  };
  std::set<int> reaching;
  if (const std::optional<DryRun> fitted = fit(sizes, scalars, run)) {
    reaching = reachCode(sizes, scalars, function, run, fitted->coverage);
  } else {
    options.guesses.emplace_back("at no size do the buffers fit in the Unified Buffer together");
  }
  for (const Size& size : sizes) {
    const int64_t value = scalars[size.position];
    const std::string_view reason = reaching.contains(size.position)    ? ", so that more of the code runs"
                                    : value != preferred[size.position] ? ", to fit the Unified Buffer"
                                                                        : "";
    options.arguments[size.position] = value;
    if (size.open || !reason.empty())
      options.guesses.push_back(noteOn(function, size.position, value, reason));
  }
  options.leastArguments.clear();
  return options;
}

}  // namespace lanesmith::cost
