#include "exec/symbols.h"

#include <algorithm>

namespace lanesmith::exec {

void InputWords::fill(const Position& at, std::span<term::Term> bytes) {
  int32_t words = at.buffer + 1;
  if (!at.frame.isConstant()) {
    const Position origin{at.buffer, at.frame, 0};
    const auto index = std::ranges::find(frames_, origin) - frames_.begin();
    if (index == std::ssize(frames_)) frames_.push_back(origin);
    words = space::kFramed + static_cast<int32_t>(index);
  }
  term::Term word;
  int64_t offset = at.offset;
  for (term::Term& byte : bytes) {
    if (word.isNone() || offset % 8 == 0) word = pool_.variable(64, {words, offset >> 3});
    byte = extract(word, static_cast<int>(offset++ & 7) * 8, 8);
  }
}

std::optional<Position> InputWords::locate(term::Symbol symbol) const {
  if (symbol.space >= 0 && symbol.space < space::kCount)
    return Position::fixed(symbol.space - 1, symbol.index * 8);
  if (symbol.space < space::kFramed) return std::nullopt;
  return frames_.at(symbol.space - space::kFramed) + symbol.index * 8;
}

}  // namespace lanesmith::exec
