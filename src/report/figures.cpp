#include "report/figures.h"

#include <algorithm>
#include <functional>

#include "report/loop_charts.h"

namespace lanesmith::report {
namespace {

Html drawCell(const Row& row, const Cell& cell) {
  const std::string_view marked = cell.marked ? " marked" : "";
  if (!cell.fromInput()) return Html("<i class='blank{}'>{}</i>", marked, cell.label());
  const Html input = cell.input == row.input ? Html() : Html(" data-input='{}'", cell.input);
  return Html("<i class='c{}{}'{}>{}</i>", cell.colour(), marked, input, cell.label());
}

/// The pixels for each byte at which every label fits its cell.
int byteWidth(const Picture& picture) {
  constexpr int kCharacter = 6;
  int width = 4 * kCharacter;
  for (const Row& row : picture.rows) {
    for (const Cell& cell : row.cells) {
      width =
          std::max(width, static_cast<int>(cell.label().size() + 1) * kCharacter / ir::bytes(row.element));
    }
  }
  return width;
}

Html drawRows(const Picture& picture) {
  if (picture.rows.empty())
    return Html("<p class=note>No instruction that runs reads or writes a vector.</p>\n");
  Html rows;
  for (const Row& row : picture.rows) {
    Html cells;
    for (const Cell& cell : row.cells) cells += drawCell(row, cell);
    rows += Html(
        "<div class=row><div class=caption><small>{}</small><b>{}</b><span "
        "title='{}'>{}</span><small>{}</small></div>"
        "<div class=cells data-input='{}' style='--bytes:{}'>{}</div></div>\n",
        row.line > 0 ? std::to_string(row.line) : "", row.instruction, ir::spelling(row.element), row.target,
        row.input, row.input, ir::bytes(row.element), cells);
  }
  return Html("<div class=lanes style='--wide:{}px'>\n{}</div>\n", byteWidth(picture), rows);
}

/// One labelled group of bars for each of `labels`, with one bar for each cost.
Html barChart(std::string_view title, std::span<const std::string> labels, std::span<const NamedCost> costs,
              const std::function<int64_t(const cost::Cost&, size_t)>& valueOf) {
  int64_t largest = 1;
  for (size_t i = 0; i < labels.size(); ++i) {
    for (const NamedCost& named : costs) largest = std::max(largest, valueOf(named.cost, i));
  }
  Html rows;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (std::ranges::all_of(costs, [&](const NamedCost& named) { return valueOf(named.cost, i) == 0; }))
      continue;
    Html bars;
    for (const NamedCost& named : costs) {
      const int64_t value = valueOf(named.cost, i);
      bars += Html("<div class=bar><i class={} style='width:{}%'></i>{}</div>",
                   &named == &costs.back() ? "new" : "old", 85 * value / largest, value);
    }
    rows += Html("<span>{}</span><div>{}</div>\n", labels[i], bars);
  }
  return Html("<div><h3>{}</h3><div class=bars>{}</div></div>\n", title, rows);
}

/// 1, 2 or 5 times a power of ten, such that at most six steps pass `largest`.
int64_t axisStep(int64_t largest) {
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t factor : {1, 2, 5}) {
      if (6 * factor * power > largest) return factor * power;
    }
  }
}

struct Axis {
  Axis(int64_t largest, int origin, int length)
      : step(axisStep(largest)), end((largest / step + 1) * step), origin(origin), length(length) {}
  [[nodiscard]] int64_t place(int64_t value) const { return origin + length * value / end; }

  int64_t step;
  int64_t end;
  int origin;
  int length;
};

}  // namespace

Html laneDiagram(const isa::Isa& isa, const exec::Program& program, const PictureOptions& options) {
  Picture picture;
  try {
    picture = takePicture(isa, program, options);
  } catch (const Error& error) {
    return Html("<p class=note>The lanes cannot be drawn: {}</p>\n", error.message());
  } catch (const OutOfTime&) {
    return Html("<p class=note>There was no time left to draw the lanes.</p>\n");
  }
  Html diagram = drawRows(picture);
  for (const std::string& note : picture.notes) diagram += Html("<p class=note>{}</p>\n", note);
  return diagram;
}

Html laneLegend() {
  return Html(
      "<p class=note>Each row is a register or a store, drawn to scale. A number is the input element that a "
      "lane holds or was computed from; <code>.</code> is zero, <code>*</code> anything else, "
      "<code>-</code> not written. Point at an element to follow it. "
      "<label><input type=checkbox class=fit> Fit whole registers</label></p>\n");
}

Html verdictStory(const prove::Verdict& verdict) {
  Html story("<pre class=story>{}</pre>\n", verdict.describe());
  if (!verdict.assumptions.empty())
    story += Html("<h3>Assumptions</h3>\n{}", bulletList(verdict.assumptions));
  return story;
}

Html costCharts(std::span<const NamedCost> costs) {
  if (costs.empty() || costs.back().cost.instructions == 0) return {};
  std::vector<std::string> units;
  for (size_t unit = 0; unit < cost::kUnitCount; ++unit)
    units.emplace_back(cost::name(static_cast<cost::Unit>(unit)));
  std::vector<std::string> scenarios;
  for (const cost::Prediction& prediction : costs.back().cost.scenarios)
    scenarios.push_back(prediction.scenario);
  Html key;
  for (const NamedCost& named : costs) {
    key += Html("<p class=key><i class={}></i><b>{}</b>: {}</p>\n", &named == &costs.back() ? "new" : "old",
                named.name, cost::summarize(named.cost));
  }
  const auto busy = [](const cost::Cost& cost, size_t unit) {
    return cost::cyclesOf(cost.scenarios.front().use[unit]);
  };
  const auto cycles = [](const cost::Cost& cost, size_t i) {
    return i < cost.scenarios.size() ? cost.scenarios[i].cycles : 0;
  };
  return Html("{}<div class=columns>{}{}</div>\n{}{}", key,
              barChart("Unit loads, in busy cycles", units, costs, busy),
              barChart("Cycles under each scenario", scenarios, costs, cycles), loopCharts(costs),
              bulletList(costs.back().cost.notes));
}

Html scatterChart(std::span<const ScatterPoint> points, std::string_view xTitle, std::string_view yTitle) {
  const Axis x(std::ranges::max_element(points, {}, &ScatterPoint::x)->x, 60, 400);
  const Axis y(std::ranges::max_element(points, {}, &ScatterPoint::y)->y, 250, -235);
  Html marks;
  for (int64_t value = 0; value <= y.end; value += y.step) {
    marks += Html("<path d='M60 {0}h400'/><text x=52 y={0} dy=4 text-anchor=end>{1}</text>", y.place(value),
                  value);
  }
  for (int64_t value = 0; value <= x.end; value += x.step)
    marks += Html("<text x={} y=268>{}</text>", x.place(value), value);
  // The chosen point comes last, so that nothing covers it.
  for (const bool chosen : {false, true}) {
    for (const ScatterPoint& point : points) {
      if (point.chosen != chosen) continue;
      marks += Html("<circle class={} cx={} cy={} r={}><title>{}</title></circle>\n", chosen ? "new" : "old",
                    x.place(point.x), y.place(point.y), chosen ? 7 : 5, point.description);
    }
  }
  return Html(
      "<svg viewBox='0 0 480 295' role=img text-anchor=middle>{}<text x=260 y=289>{}</text>"
      "<text transform='translate(12 132) rotate(-90)'>{}</text></svg>\n",
      marks, xTitle, yTitle);
}

}  // namespace lanesmith::report
