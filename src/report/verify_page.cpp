#include "cost/scalars.h"
#include "exec/naming.h"
#include "report/figures.h"
#include "report/pages.h"

namespace lanesmith::report {
namespace {

std::string shortName(const Subject& subject) {
  return subject.file.name.substr(subject.file.name.rfind('/') + 1);
}

PictureOptions viewOf(const ir::Function& source, const prove::Counterexample* witness,
                      const cost::Options& run) {
  PictureOptions options{run};
  if (witness == nullptr) return options;
  for (size_t i = 0; i < witness->inputs.size(); ++i) {
    options.run.arguments[static_cast<int>(i)] = static_cast<int64_t>(witness->inputs[i].scalar);
  }
  options.focus = {witness->argument,
                   witness->element * ir::bytes(exec::elementOf(source, witness->argument))};
  return options;
}

/// A logical kernel has no cycles, and one that cannot be costed does not spoil the verdict. The first
/// kernel fixes the sizes that `run` leaves open.
void addCost(std::vector<NamedCost>& costs, std::string name, const cost::Timing& timing,
             const exec::Program& program, cost::Options& run) {
  try {
    run = cost::withSizes(timing, program, run);
    costs.push_back({std::move(name), cost::predict(timing, program, run)});
  } catch (const Error&) {
    return;
  } catch (const OutOfTime&) {
    return;
  }
}

}  // namespace

std::string verifyPage(const isa::Isa& isa, const cost::Timing& timing, const Subject& source,
                       const Subject& target, const prove::Verdict& verdict, const cost::Options& run) {
  const exec::Program sourceProgram(isa, source.function);
  const exec::Program targetProgram(isa, target.function);
  const prove::Counterexample* witness = verdict.witness();
  const PictureOptions view = viewOf(source.function, witness, run);
  const Html failing = witness == nullptr ? Html() : Html("<p class=note>The failing lane is red.</p>\n");
  std::vector<NamedCost> costs;
  cost::Options sized = run;
  addCost(costs, "source", timing, sourceProgram, sized);
  addCost(costs, "target", timing, targetProgram, sized);

  const std::string pair = fmt::format("{} → {}", shortName(source), shortName(target));
  Html page = banner("verify", pair, verdict.name());
  page += section("Verdict", verdictStory(verdict));
  page +=
      section("Lanes", Html("{}{}<h3>Source</h3>\n{}<h3>Target</h3>\n{}", laneLegend(), failing,
                            laneDiagram(isa, sourceProgram, view), laneDiagram(isa, targetProgram, view)));
  page += section("Predicted cycles", costCharts(costs));
  page += section("Kernels", Html("{}{}", listing(source.file.name, source.file.text),
                                  listing(target.file.name, target.file.text)));
  return page.asPage("lanesmith verify: " + pair);
}

}  // namespace lanesmith::report
