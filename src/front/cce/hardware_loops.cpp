#include "front/cce/hardware_loops.h"

#include <fmt/format.h>

namespace lanesmith::front::cce {
namespace {

constexpr int kHardwareLoopDepth = 4;
constexpr const char* kCheck = "software-loop";

/// How many loops of a vector function are open. It is 0 in a trial.
int depthOf(const ActiveLoop* loop) {
  int depth = 0;
  for (; loop != nullptr; loop = loop->outer) {
    if (loop->pass == ActiveLoop::Pass::Probe) return 0;
    depth += loop->isVector && loop->pass == ActiveLoop::Pass::Kept ? 1 : 0;
  }
  return depth;
}

}  // namespace

Affine tripsDone(const ActiveLoop* innermost, int64_t outward, const Location& where) {
  const ActiveLoop* loop = innermost;
  for (int64_t level = 0; level < outward && loop != nullptr; ++level) loop = loop->outer;
  if (loop == nullptr || !loop->isVector || !loop->tripsDone)
    throw Error(where,
                "each stride of an address register needs a counted loop around it, in the vector scope");
  return *loop->tripsDone;
}

void checkLoop(Code& code, const ActiveLoop& loop, bool countsUint16FromZero, const Location& where) {
  const int depth = depthOf(&loop);
  if (!loop.isVector || depth == 0) return;
  if (!countsUint16FromZero) {
    code.remark({kCheck, where,
                 "this will be no hardware loop, which counts a uint16_t from 0 by 1 and has no other exit"});
  } else if (depth == kHardwareLoopDepth + 1) {
    code.remark({kCheck, where,
                 fmt::format("this is inside {0} other loops, and hardware loops nest at most {0} deep",
                             kHardwareLoopDepth)});
  }
}

void checkBranch(Code& code, const ActiveLoop* innermost, const Location& where) {
  if (depthOf(innermost) > 0) {
    code.remark({kCheck, where,
                 "a hardware loop holds no `if` and no `?:` that is decided at run time; use a mask, or a "
                 "loop of 0 or 1 trips"});
  }
}

}  // namespace lanesmith::front::cce
