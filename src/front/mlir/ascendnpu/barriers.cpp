#include "front/mlir/ascendnpu/barriers.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using Buffers = std::set<ir::ValueId>;

struct Touched {
  Buffers read;
  Buffers written;
  bool inLoop = false;

  void add(const Touched& other) {
    read.insert(other.read.begin(), other.read.end());
    written.insert(other.written.begin(), other.written.end());
    inLoop = inLoop || other.inLoop;
  }
};

bool overlap(const Buffers& a, const Buffers& b) {
  return std::ranges::any_of(b, [&](ir::ValueId buffer) { return a.contains(buffer); });
}

/// Returns all that `region` touches.
Touched order(ir::Region& region) {
  Touched all;
  Touched unordered;
  for (ir::Op& op : std::exchange(region.ops, {})) {
    Touched own;
    for (ir::Region& nested : op.regions) own.add(order(nested));
    own.inLoop = !op.regions.empty() && !own.written.empty();
    if (op.name == "pto.vmi.vstore") own.written.insert(op.operands[1]);
    if (op.name == "pto.vmi.vload" || op.name == "pto.vmi.masked_load") own.read.insert(op.operands[0]);
    // Stores side by side are an unrolled loop's, and go to different bytes.
    const bool overwrites = (own.inLoop || unordered.inLoop) &&
                            (overlap(unordered.written, own.written) || overlap(unordered.read, own.written));
    if (overwrites || overlap(unordered.written, own.read)) {
      region.ops.push_back(
          {.name = "pto.mem_bar", .attributes = {{"kind", "VV_ALL"}}, .location = op.location});
      unordered = {};
    }
    unordered.add(own);
    all.add(own);
    region.ops.push_back(std::move(op));
  }
  return all;
}

}  // namespace

void orderAccesses(ir::Function& function) { order(function.body); }

}  // namespace lanesmith::front::mlir::ascendnpu
