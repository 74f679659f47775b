#pragma once

#include <string>

#include <fmt/format.h>

#include "driver/shard.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace lanesmith::cli {

/// Shard N is shard 0, so that an array of jobs may count from 0 or from 1.
inline driver::Shard parseShard(const std::string& text) {
  const auto number = [](std::string_view digits) { return parseNumber<int>(digits).value_or(-1); };
  const size_t slash = text.find('/');
  const int index = number(text.substr(0, slash));
  const int count = slash == std::string::npos ? -1 : number(text.substr(slash + 1));
  if (count < 1 || count > limits::kShards || index < 0 || index > count) {
    throw Error(fmt::format("--shard takes I/N, with N from 1 to {} and I from 0 to N, not '{}'",
                            limits::kShards, text));
  }
  return {index % count, count};
}

}  // namespace lanesmith::cli
