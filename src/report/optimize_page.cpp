#include "driver/optimize/optimize.h"
#include "report/figures.h"
#include "report/pages.h"

namespace lanesmith::report {
namespace {

Html tiles(const driver::Optimized& result) {
  if (!result.after) return {};
  const auto change = [&](auto figureOf) {
    return result.before && result.changed
               ? fmt::format("{} → {}", figureOf(*result.before), figureOf(*result.after))
               : std::to_string(figureOf(*result.after));
  };
  Html row = tile(change([](const cost::Cost& cost) { return cost.cycles(); }), "predicted cycles");
  if (result.before && result.after->cycles() > 0) {
    const double ratio =
        static_cast<double>(result.before->cycles()) / static_cast<double>(result.after->cycles());
    row += tile(result.changed ? fmt::format("{:.2f}×", ratio) : "unchanged", "predicted speed-up");
  }
  row +=
      tile(change([](const cost::Cost& cost) { return cost.instructions; }), "vector instructions executed");
  const std::string among = driver::optimalityClass(result);
  row +=
      tile(search::name(result.optimality), among.empty() ? "a faster kernel may exist" : "among " + among);
  if (result.lowerBound > 0)
    row +=
        tile(std::to_string(result.lowerBound), fmt::format("cycles at least, for {}", driver::kBoundClass));
  return Html("<div class=tiles>{}</div>\n", row);
}

Html front(const driver::Optimized& result, size_t chainIndex) {
  // Tiles of different sizes are compared at the size of one register of bytes.
  constexpr int64_t kElements = 256;
  std::vector<ScatterPoint> points;
  Html rows;
  for (const driver::FrontPoint& point : result.front) {
    if (static_cast<size_t>(point.chain) != chainIndex) continue;
    const int64_t elements = std::max(1, point.elements);
    points.push_back({(point.instructions * kElements + elements / 2) / elements, point.cycles, point.summary,
                      point.chosen});
    rows +=
        Html("<tr class='{}'><td class=number>{}<td class=number>{}<td class=number>{}<td>{}\n",
             point.chosen ? "chosen" : "", point.cycles, point.instructions, point.elements, point.summary);
  }
  if (points.empty()) return {};
  const driver::Chain& chain = result.chains[chainIndex];
  return Html(
      "<h3>Line {}: {}</h3><div class=columns>{}<div class=scroll><table><tr><th class=number>Cycles"
      "<th class=number>Instructions<th class=number>Elements<th>Lowering\n{}</table></div></div>\n",
      chain.where.line, chain.description,
      scatterChart(points, "instructions per 256 elements", "predicted cycles"), rows);
}

}  // namespace

std::string optimizePage(const isa::Isa& isa, const Subject& source, const driver::Optimized& result,
                         const cost::Options& run) {
  Html lanes("{}<h3>Before</h3>\n{}", laneLegend(), laneDiagram(isa, {isa, source.function}, {run}));
  Html texts = listing(source.file.name, source.file.text);
  if (result.changed) {
    lanes += Html("<h3>After</h3>\n{}", laneDiagram(isa, {isa, result.function}, {run}));
    texts += listing("The result", result.text);
  }
  std::vector<NamedCost> costs;
  if (result.before && result.changed) costs.push_back({"before", *result.before});
  if (result.after) costs.push_back({result.changed ? "after" : "unchanged", *result.after});
  Html fronts;
  for (size_t chain = 0; chain < result.chains.size(); ++chain) fronts += front(result, chain);
  std::vector<std::string> remarks = result.rejected;
  for (const driver::Remark& remark : result.left)
    remarks.push_back(fmt::format("{}: {}", remark.where.str(), remark.message));

  Html page = banner("optimize", source.function.name, result.verdict.name());
  page += tiles(result);
  page += section("Lanes", lanes);
  page += section("Predicted cycles", costCharts(costs));
  page += section("Pareto front", fronts);
  const Html unchecked = result.unchecked.empty() ? Html() : Html("<p class=note>{}</p>\n", result.unchecked);
  page += section("Proof", Html("{}{}", verdictStory(result.verdict), unchecked));
  page += section("Left as it was", bulletList(remarks));
  page += section("Kernels", texts);
  return page.asPage("lanesmith optimize: " + source.function.name);
}

}  // namespace lanesmith::report
