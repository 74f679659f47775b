// An index can reach any byte, so nearly every kernel with a gather races with itself on some input. Those
// inputs are assumed away as far as the source needs it, and the target may need no more.
#include <map>

#include <fmt/format.h>

#include "prove/goals.h"
#include "prove/ranges.h"

namespace lanesmith::prove {
namespace {

using exec::Position;
using term::Term;
using term::wide;

/// For each indexed instruction, whether it stores, and each frame: the offsets that only the target exposes.
using NewlyExposed = std::map<std::pair<uint64_t, bool>, std::map<Position, std::vector<Range>>>;

NewlyExposed newlyExposed(const exec::Outcome& source, const exec::Outcome& target) {
  // Which accesses depend on which is a matter of the lowering, so in the source a dependence protects
  // nothing.
  std::map<std::pair<Position, bool>, std::bitset<exec::kPageBytes>> assumed;
  for (const exec::Exposure& exposure : source.exposures)
    assumed[{exposure.page, exposure.isStore}] |= exposure.bytes;
  NewlyExposed found;
  for (const exec::Exposure& exposure : target.exposures) {
    const auto bytes = exposure.bytes & ~assumed[{exposure.page, exposure.isStore}];
    if (exposure.dependent || bytes.none()) continue;
    std::vector<Range>& offsets =
        found[{exposure.serial, exposure.isStore}][exposure.page + -exposure.page.offset];
    for (int byte = 0; byte < exec::kPageBytes; ++byte) {
      if (bytes[byte]) offsets.push_back({exposure.page.offset + byte, exposure.page.offset + byte});
    }
    offsets = merged(std::move(offsets));
  }
  return found;
}

Term reaches(const exec::Footprint& access, Term frame, const Range& offsets) {
  const Term last = access.at.address() + wide(access.length - 1);
  return access.when & ult(last - (frame + wide(offsets.low)), wide(offsets.size() + access.length - 1));
}

}  // namespace

std::vector<Goal> exposureGoals(const exec::Outcome& source, const exec::Outcome& target) {
  const NewlyExposed exposed = newlyExposed(source, target);
  std::vector<Goal> goals;
  for (const exec::Footprint& access : target.footprints) {
    const auto frames = exposed.find({access.serial, access.isStore});
    if (frames == exposed.end() || !access.at.isComputed()) continue;
    const exec::Fault fault{
        exec::Fault::Kind::Hazard, access.op->location,
        fmt::format("{} reaches bytes that only the source guards with a barrier", access.op->name),
        access.at.buffer};
    for (const auto& [origin, all] : frames->second) {
      if (origin.buffer != access.at.buffer) continue;
      for (const Range& offsets : all)
        goals.push_back(Goal::avoiding(Side::Target, fault, reaches(access, origin.frame, offsets)));
    }
  }
  return goals;
}

}  // namespace lanesmith::prove
