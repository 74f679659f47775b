#include "ir/barrier.h"

#include <algorithm>
#include <array>

namespace lanesmith::ir {
namespace {

constexpr unsigned kVld = 1U << indexOf(AccessGroup::VectorLoad);
constexpr unsigned kVst = 1U << indexOf(AccessGroup::VectorStore);
constexpr unsigned kLd = 1U << indexOf(AccessGroup::ScalarLoad);
constexpr unsigned kSt = 1U << indexOf(AccessGroup::ScalarStore);

/// The narrow kinds come first.
constexpr auto kBarriers = std::to_array<Barrier>({
    {"VST_VLD", kVst, kVld},
    {"VLD_VST", kVld, kVst},
    {"VST_VST", kVst, kVst},
    {"VST_LD", kVst, kLd},
    {"VLD_ST", kVld, kSt},
    {"VST_ST", kVst, kSt},
    {"ST_VLD", kSt, kVld},
    {"LD_VST", kLd, kVst},
    {"ST_VST", kSt, kVst},
    {"ST_LD", kSt, kLd},
    {"LD_ST", kLd, kSt},
    {"ST_ST", kSt, kSt},
    {kFullBarrier, kVld | kVst, kVld | kVst},
    {"VS_ALL", kVld | kVst, kLd | kSt},
    {"SV_ALL", kLd | kSt, kVld | kVst},
    {"SS_ALL", kLd | kSt, kLd | kSt},
});

}  // namespace

Barrier barrierOfKind(std::string_view kind) {
  const auto* const found = std::ranges::find(kBarriers, kind, &Barrier::kind);
  return found != kBarriers.end() ? *found : Barrier{kind};
}

std::string_view barrierBetween(AccessGroup earlier, AccessGroup later) {
  return std::ranges::find_if(kBarriers, [&](const Barrier& each) { return each.orders(earlier, later); })
      ->kind;
}

}  // namespace lanesmith::ir
