#pragma once

namespace lanesmith::driver {

/// Job `i` belongs to shard `i % count`.
struct Shard {
  int index = 0;
  int count = 1;
};

}  // namespace lanesmith::driver
