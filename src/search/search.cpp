#include "search/search.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "search/bytes/search.h"
#include "search/layout/search.h"
#include "support/text.h"

namespace lanesmith::search {
namespace {

/// How many times its nodes the layout search gets when nothing else has found a lowering.
constexpr int kPatience = 8;

std::string describeLayouts(const Coverage& coverage) {
  if (!coverage.depth) return {};
  const std::string all = "lowerings that treat all registers of a vector alike";
  if (coverage.stop == Stop::Exhausted) return all;
  if (*coverage.depth == 0) return all + ", with no register shuffles";
  return all + ", with at most " + counted(*coverage.depth, "shuffle stage");
}

std::string describeBytes(const Coverage& coverage) {
  if (!coverage.depth) return {};
  const std::string all = "lowerings built register by register";
  return coverage.stop == Stop::Exhausted
             ? all
             : fmt::format("{}, of at most {} instructions", all, *coverage.depth);
}

/// Runs the engines in turn on one front.
class Solver {
 public:
  Solver(const Tile& tile, const Options& options) : tile_(tile), options_(options), bound_(tile.bound()) {}

  Result run() {
    searchLayouts({options_.layoutNodes});
    const int64_t nodes = std::max(options_.byteNodes, layoutsFitBadly() ? options_.fallbackNodes : 0);
    if (nodes > 0) bytes_ = record(bytes::search(tile_, options_, nodes, front_));
    if (front_.empty() && layouts_.stop == Stop::NodeLimit)
      searchLayouts({options_.layoutNodes * kPatience, true});
    return result();
  }

 private:
  Coverage record(const Coverage& coverage) {
    nodes_ += coverage.nodes;
    stop_ = std::max(stop_, coverage.stop);
    return coverage;
  }

  void searchLayouts(const layout::Effort& effort) {
    if (effort.nodes == 0) return;
    const std::vector<layout::Piece> whole = layout::wholePieces(tile_);
    if (const std::optional<layout::Graph> graph = layout::graphOf(tile_, whole)) {
      const Coverage coverage = record(layout::search(tile_, *graph, options_, effort, front_));
      if (!effort.cheapestOnly) layouts_ = coverage;
      // The labels count padding as work, so they may have ranked a lowering wrongly.
      if (hasPadding()) layouts_.depth.reset();
    }
    const std::vector<layout::Piece> cut = layout::cutPieces(tile_);
    if (cut == whole || (effort.cheapestOnly && !front_.empty())) return;
    if (const std::optional<layout::Graph> graph = layout::graphOf(tile_, cut))
      record(layout::search(tile_, *graph, options_, effort, front_));
  }

  [[nodiscard]] bool hasPadding() const {
    return std::ranges::any_of(tile_.problem().outputs, [](const Output& each) {
      return !std::has_single_bit(static_cast<unsigned>(each.port.lanes));
    });
  }

  /// They found nothing, had to pad an output, or ended far from the bound on a problem with shuffles.
  [[nodiscard]] bool layoutsFitBadly() const {
    const auto isFar = [&](const Candidate& each) {
      return each.usage.instructions() > 2 * bound_.instructions();
    };
    return front_.empty() || hasPadding() ||
           (tile_.problem().hasShuffle() && std::ranges::all_of(front_.items(), isFar));
  }

  [[nodiscard]] Result result() const {
    Result result{.bound = {bound_.instructions(), bound_.use()}, .stop = stop_, .nodes = nodes_};
    const std::string layouts = describeLayouts(layouts_);
    const std::string bytes = describeBytes(bytes_);
    result.searched = layouts + (layouts.empty() || bytes.empty() ? "" : "; and ") + bytes;
    if (front_.empty()) return result;

    std::vector<Candidate> candidates = front_.items();
    std::ranges::sort(candidates,
                      [](const Candidate& a, const Candidate& b) { return a.usage.before(b.usage); });
    for (Candidate& candidate : candidates) result.front.push_back(std::move(candidate.lowering));
    if (candidates.front().usage.ticks() == bound_.ticks())
      result.optimality = Optimality::MeetsBound;
    else if (!result.searched.empty() && stop_ != Stop::Deadline)
      result.optimality = Optimality::BestInClass;
    return result;
  }

  const Tile& tile_;
  const Options& options_;
  Usage bound_;
  Front<Candidate> front_;
  Coverage layouts_;
  Coverage bytes_;
  int64_t nodes_ = 0;
  Stop stop_ = Stop::Exhausted;
};

}  // namespace

std::string_view name(Optimality optimality) {
  constexpr std::array kNames = {"meets-bound", "best-in-class", "best-found"};
  return kNames[static_cast<size_t>(optimality)];
}

std::string_view name(Stop stop) {
  constexpr std::array kNames = {"exhausted", "length-limit", "node-limit", "deadline"};
  return kNames[static_cast<size_t>(stop)];
}

double Bound::cycles() const { return Lowering{.use = use}.cycles(); }

Searcher::Searcher(const isa::Isa& isa, const cost::Timing& timing,
                   std::function<bool(const isa::Form&)> filter)
    : library_(std::make_shared<const Library>(isa, timing, std::move(filter))) {}

Result Searcher::solve(const Problem& problem, const Options& options) const {
  const Tile tile(problem, *library_);
  return Solver(tile, options).run();
}

}  // namespace lanesmith::search
