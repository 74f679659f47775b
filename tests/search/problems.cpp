#include "search/problems.h"

#include <algorithm>

namespace lanesmith::testing {

using search::NodeId;
using search::Problem;

NodeId convert(const isa::Isa& isa, Problem& problem, NodeId value, ir::Element to, bool saturate) {
  const search::Node from = problem.nodes[value];
  search::Apply op{"pto.vcvt", {value}};
  const std::array elements = {from.element, to};
  for (const isa::LegalForm& legal : isa.forms(op.name, elements)) {
    if (legal.form.operands.front().element != from.element || legal.form.results.front().element != to)
      continue;
    for (const ir::Attribute& attribute : legal.form.attributes) {
      if (attribute.name == "rnd") op.attributes.push_back({"rnd", "R"});
      if (attribute.name == "sat") op.attributes.push_back({"sat", saturate ? "SAT" : "NOSAT"});
    }
    break;
  }
  return problem.apply(to, from.lanes, std::move(op));
}

Problem castChain(const isa::Isa& isa, const std::vector<ir::Element>& types, int lanes, Place in,
                  Place out) {
  Problem problem;
  NodeId value = problem.read({types.front(), lanes, std::move(in)});
  for (const ir::Element type : std::span(types).subspan(1)) value = convert(isa, problem, value, type);
  problem.write(value, std::move(out));
  return problem;
}

NodeId picked(Problem& problem, int lanes, const std::function<search::Shuffle::Pick(int)>& pickFor) {
  std::vector<search::Shuffle::Pick> picks;
  for (int lane = 0; lane < lanes; ++lane) picks.push_back(pickFor(lane));
  return problem.shuffle(std::move(picks));
}

Problem gather(ir::Element element, int inLanes, int outLanes, const std::function<int(int)>& indexFor) {
  Problem problem;
  const NodeId in = problem.read({element, inLanes});
  problem.write(
      picked(problem, outLanes, [&](int lane) { return search::Shuffle::Pick{in, indexFor(lane)}; }));
  return problem;
}

}  // namespace lanesmith::testing
