// Problems that the tests and the benchmark share.
#pragma once

#include <functional>
#include <vector>

#include "isa/isa.h"
#include "search/problem.h"

namespace lanesmith::testing {

using search::Place;

/// Converts `value`, rounding to nearest where the conversion rounds.
search::NodeId convert(const isa::Isa& isa, search::Problem& problem, search::NodeId value, ir::Element to,
                       bool saturate = true);

/// One vector, converted through each of `types` in turn.
[[nodiscard]] search::Problem castChain(const isa::Isa& isa, const std::vector<ir::Element>& types, int lanes,
                                        Place in = search::Stream{}, Place out = search::Stream{});

/// A vector whose lane `i` is `pickFor(i)`.
search::NodeId picked(search::Problem& problem, int lanes,
                      const std::function<search::Shuffle::Pick(int)>& pickFor);

/// `out[i] = in[indexFor(i)]`, between streams.
[[nodiscard]] search::Problem gather(ir::Element element, int inLanes, int outLanes,
                                     const std::function<int(int)>& indexFor);

}  // namespace lanesmith::testing
