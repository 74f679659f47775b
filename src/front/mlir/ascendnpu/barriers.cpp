#include "front/mlir/ascendnpu/barriers.h"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/barrier.h"
#include "ir/op_kind.h"
#include "ir/views.h"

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

/// Whether every trip of `loop` stores to one same place, as it does to an accumulator in memory.
bool storesInPlace(const ir::Op& loop) {
  const ir::Region& body = loop.regions.front();
  std::set<ir::ValueId> varying(body.arguments.begin(), body.arguments.end());
  const auto varies = [&](ir::ValueId value) { return varying.contains(value); };
  bool found = false;
  ir::walk(body, [&](const ir::Op& op) {
    if (op.name == "pto.vmi.vstore") found = found || !(varies(op.operands[1]) || varies(op.operands[2]));
    if (std::ranges::none_of(op.operands, varies)) return;
    varying.insert(op.results.begin(), op.results.end());
    for (const ir::Region& nested : op.regions)
      varying.insert(nested.arguments.begin(), nested.arguments.end());
  });
  return found;
}

ir::Op barrierAt(const Location& where) {
  return {.name = "pto.mem_bar", .attributes = {{"kind", ir::kFullBarrier}}, .location = where};
}

/// Returns all that `region` touches.
Touched order(ir::Region& region) {
  Touched all;
  Touched unordered;
  for (ir::Op& op : std::exchange(region.ops, {})) {
    Touched own;
    for (ir::Region& nested : op.regions) own.add(order(nested));
    if (ir::isFor(op) && storesInPlace(op)) {
      std::vector<ir::Op>& body = op.regions.front().ops;
      body.insert(body.begin(), barrierAt(op.location));
    }
    own.inLoop = !op.regions.empty() && !own.written.empty();
    if (op.name == "pto.vmi.vstore") own.written.insert(op.operands[1]);
    if (ir::isA(op.name, ir::OpKind::LogicalLoad) || op.name == "pto.vmi.masked_load")
      own.read.insert(op.operands[0]);
    // Stores side by side are an unrolled loop's, and go to different bytes.
    const bool overwrites = (own.inLoop || unordered.inLoop) &&
                            (overlap(unordered.written, own.written) || overlap(unordered.read, own.written));
    if (overwrites || overlap(unordered.written, own.read)) {
      region.ops.push_back(barrierAt(op.location));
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
