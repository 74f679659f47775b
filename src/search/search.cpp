#include "search/search.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "search/bytes/search.h"
#include "search/layout/search.h"

namespace lanesmith::search {
namespace {

void record(Result& result, const Coverage& coverage) {
  result.nodes += coverage.nodes;
  result.stop = std::max(result.stop, coverage.stop);
}

std::string describeLayouts(const Coverage& coverage) {
  if (!coverage.depth) return {};
  const std::string all = "lowerings that treat all registers of a vector alike";
  if (coverage.stop == Stop::Exhausted) return all;
  return fmt::format("{}, with at most {} shuffle stage{}", all, *coverage.depth,
                     *coverage.depth == 1 ? "" : "s");
}

void searchLayouts(const Tile& tile, const Options& options, Front<Candidate>& front, Result& result) {
  const std::vector<layout::Piece> whole = layout::wholePieces(tile);
  if (const std::optional<layout::Graph> graph = layout::graphOf(tile, whole)) {
    const Coverage coverage = layout::search(tile, *graph, options, front);
    record(result, coverage);
    result.searched = describeLayouts(coverage);
  }
  const std::vector<layout::Piece> cut = layout::cutPieces(tile);
  if (cut.size() == whole.size()) return;
  if (const std::optional<layout::Graph> graph = layout::graphOf(tile, cut))
    record(result, layout::search(tile, *graph, options, front));
}

void searchBytes(const Tile& tile, const Options& options, Front<Candidate>& front, Result& result) {
  const auto isPadded = [](const Output& output) {
    return !std::has_single_bit(static_cast<unsigned>(output.port.lanes));
  };
  const bool isFallback = front.empty() || std::ranges::any_of(tile.problem().outputs, isPadded);
  const int64_t nodes = std::max(options.byteNodes, isFallback ? options.fallbackNodes : 0);
  if (nodes == 0) return;
  const Coverage coverage = bytes::search(tile, options, nodes, front);
  record(result, coverage);
  if (!coverage.depth) return;
  result.searched += result.searched.empty() ? "" : ", and ";
  result.searched += "lowerings built register by register";
  if (coverage.stop != Stop::Exhausted)
    result.searched += fmt::format(" of at most {} instructions", *coverage.depth);
}

}  // namespace

std::string_view name(Optimality optimality) {
  constexpr std::array kNames = {"meets-bound", "best-in-class", "best-found"};
  return kNames[static_cast<size_t>(optimality)];
}

std::string_view name(Stop stop) {
  constexpr std::array kNames = {"exhausted", "node-limit", "deadline"};
  return kNames[static_cast<size_t>(stop)];
}

double Bound::cycles() const { return Lowering{.use = use}.cycles(); }

Searcher::Searcher(const isa::Isa& isa, const cost::Timing& timing,
                   std::function<bool(const isa::Form&)> filter)
    : library_(std::make_shared<const Library>(isa, timing, std::move(filter))) {}

Result Searcher::solve(const Problem& problem, const Options& options) const {
  const Tile tile(problem, *library_);
  const Usage bound = tile.bound();
  Result result{.bound = {bound.instructions(), bound.use()}};
  Front<Candidate> front;
  if (options.layoutNodes > 0) searchLayouts(tile, options, front, result);
  searchBytes(tile, options, front, result);

  std::vector<Candidate> candidates = front.items();
  std::ranges::sort(candidates,
                    [](const Candidate& a, const Candidate& b) { return a.usage.before(b.usage); });
  for (Candidate& candidate : candidates) result.front.push_back(std::move(candidate.lowering));
  if (!candidates.empty() && candidates.front().usage.ticks() == bound.ticks())
    result.optimality = Optimality::MeetsBound;
  else if (!candidates.empty() && !result.searched.empty())
    result.optimality = Optimality::BestInClass;
  return result;
}

}  // namespace lanesmith::search
