#include "search/moves/derive.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "search/moves/probe.h"

namespace lanesmith::search::derive {
namespace {

using ir::kRegisterBytes;
using term::Term;

int countRegisters(const std::vector<ir::Type>& types) {
  return static_cast<int>(std::ranges::count(types, ir::Type::Kind::Register, &ir::Type::kind));
}

bool isUsable(const Probe& probe) { return probe.isPlain() && !probe.restsOnOpenFact(); }

/// The entry of `Move::from` for one byte. Bytes of memory are numbered by their place in `loaded`.
int16_t sourceOf(Term byte, const std::vector<int64_t>& loaded = {}) {
  if (byte.is(0)) return Move::kZero;
  const std::optional<Origin> origin = Probe::originOf(byte);
  if (!origin) return Move::kJunk;
  return static_cast<int16_t>(origin->operand == Origin::kMemory
                                  ? std::ranges::lower_bound(loaded, origin->index) - loaded.begin()
                                  : origin->operand * int64_t{kRegisterBytes} + origin->index);
}

std::vector<int16_t> sourcesOf(const Probe& probe) {
  std::vector<int16_t> from;
  for (const Term byte : probe.results()) from.push_back(sourceOf(byte, probe.loaded()));
  return from;
}

bool copiesSomething(const Move& move) {
  return std::ranges::any_of(move.from, [](int16_t source) { return source >= 0; });
}

/// Whether the bytes of `lane` are the consecutive ones from `first`.
bool runsFrom(std::span<const int16_t> lane, int first) {
  return std::ranges::all_of(lane, [&](int16_t source) { return source == first++; });
}

/// Whether the first `lanes` lanes of its mask make `store` write its first `count` elements and no more.
bool storesPrefix(const isa::Isa& isa, const Move& store, int lanes, int count) {
  Stimulus stimulus{.activeLanes = lanes};
  if (store.blockStride) stimulus.scalars = {static_cast<uint64_t>(*store.blockStride), 0};
  const Probe probe(isa, store.form, stimulus);
  const int laneBytes = kRegisterBytes / store.sourceLanes;
  return isUsable(probe) && std::ssize(probe.stored()) == int64_t{count} * laneBytes &&
         probe.stored().rbegin()->first == store.memory[count - 1] + laneBytes - 1;
}

void findPrefixStep(const isa::Isa& isa, Move& store) {
  const int maskLanes = lanesOf(ir::bytes(store.form.operands.back().element));
  store.prefixStep = 0;
  store.maskScale = maskLanes / store.resultLanes;
  if (store.maskScale == 0) return;
  for (const int step : {1, kBlockBytes * store.sourceLanes / kRegisterBytes}) {
    // An odd multiple, so that a mask that gates pairs or blocks cannot pass.
    const int count = 3 * step;
    if (count < store.resultLanes && storesPrefix(isa, store, count * store.maskScale, count)) {
      store.prefixStep = step;
      return;
    }
  }
}

/// The entry of `Move::from` for one result lane of a lanewise op. None if it mixes lanes.
std::optional<int16_t> laneSourceOf(std::span<const Term> lane, int sourceBytes) {
  if (std::ranges::all_of(lane, [](Term term) { return term.is(0); })) return Move::kZero;
  const std::optional<std::vector<Origin>> origins = Probe::originsOf(lane);
  if (!origins || origins->empty()) return Move::kJunk;
  const int64_t source = origins->front().index / sourceBytes;
  for (const Origin& origin : *origins)
    if (origin.index / sourceBytes != source) return std::nullopt;
  return static_cast<int16_t>(source);
}

bool keepsZero(const isa::Isa& isa, const isa::Form& form, Stimulus stimulus) {
  for (int operand = 0; operand < std::ssize(form.operands); ++operand)
    stimulus.registers[operand].assign(kRegisterBytes, 0);
  const Probe probe(isa, form, stimulus);
  return std::ranges::all_of(probe.results(), [](Term term) { return term.is(0); });
}

/// Whether each result byte is the operand byte that `expected` names.
bool copies(const isa::Isa& isa, const isa::Form& form, const Stimulus& stimulus,
            const std::function<int(int)>& expected) {
  const Probe probe(isa, form, stimulus);
  int byte = 0;
  return isUsable(probe) &&
         std::ranges::all_of(probe.results(), [&](Term term) { return sourceOf(term) == expected(byte++); });
}

}  // namespace

std::optional<Move> shuffle(const isa::Isa& isa, const isa::Form& form, std::optional<int> immediate) {
  Probe probe(isa, form, {.index = static_cast<uint64_t>(immediate.value_or(0))});
  probe.openFunctions();
  const Move move{.form = form,
                  .sourceLanes = kRegisterBytes,
                  .resultLanes = kRegisterBytes,
                  .sources = countRegisters(form.operands),
                  .results = countRegisters(form.results),
                  .from = sourcesOf(probe),
                  .immediate = immediate};
  if (!isUsable(probe) || !copiesSomething(move) || runsFrom(move.from, 0)) return std::nullopt;
  return move;
}

std::optional<Move> coarsen(Move bytes, int laneBytes) {
  Move move = std::move(bytes);
  const std::vector<int16_t> from = std::exchange(move.from, {});
  const std::vector<int64_t> memory = std::exchange(move.memory, {});
  if (from.size() % laneBytes != 0 || memory.size() % laneBytes != 0) return std::nullopt;
  for (size_t first = 0; first < from.size(); first += laneBytes) {
    const std::span lane(&from[first], laneBytes);
    if (lane[0] >= 0 && lane[0] % laneBytes == 0 && runsFrom(lane, lane[0]))
      move.from.push_back(static_cast<int16_t>(lane[0] / laneBytes));
    else if (std::ranges::max(lane) >= 0)
      return std::nullopt;
    else
      move.from.push_back(std::ranges::min(lane) == Move::kJunk ? Move::kJunk : Move::kZero);
  }
  for (size_t first = 0; first < memory.size(); first += laneBytes) {
    if (memory[first + laneBytes - 1] != memory[first] + laneBytes - 1) return std::nullopt;
    move.memory.push_back(memory[first]);
  }
  move.sourceLanes /= laneBytes;
  move.resultLanes /= laneBytes;
  return move;
}

std::optional<Move> access(const isa::Isa& isa, const isa::Form& form, int laneBytes,
                           std::optional<int> blockStride) {
  Stimulus stimulus;
  if (blockStride) stimulus.scalars = {static_cast<uint64_t>(*blockStride), 0};
  const Probe probe(isa, form, stimulus);
  if (!isUsable(probe) || probe.loaded().empty() == probe.stored().empty()) return std::nullopt;

  Move bytes{.form = form, .alignment = probe.alignment(), .blockStride = blockStride};
  const bool isStore = probe.loaded().empty();
  if (isStore) {
    for (const auto& [offset, byte] : probe.stored()) {
      bytes.memory.push_back(offset);
      bytes.from.push_back(sourceOf(byte));
    }
    if (std::ranges::min(bytes.from) < 0) return std::nullopt;
    bytes.sources = countRegisters(form.operands);
    bytes.sourceLanes = kRegisterBytes;
    bytes.resultLanes = static_cast<int>(bytes.memory.size());
  } else {
    bytes.memory = probe.loaded();
    bytes.from = sourcesOf(probe);
    bytes.results = countRegisters(form.results);
    bytes.sourceLanes = static_cast<int>(bytes.memory.size());
    bytes.resultLanes = kRegisterBytes;
  }
  if (bytes.memory.front() != 0 || !copiesSomething(bytes)) return std::nullopt;
  std::optional<Move> move = coarsen(std::move(bytes), laneBytes);
  if (move && isStore) findPrefixStep(isa, *move);
  return move;
}

std::optional<Move> withMask(const isa::Isa& isa, Move store, const isa::Form& form) {
  store.form = form;
  if (!storesPrefix(isa, store, kRegisterBytes, store.resultLanes)) return std::nullopt;
  findPrefixStep(isa, store);
  return store;
}

std::optional<Move> lanewise(const isa::Isa& isa, const isa::Form& form, const isa::Form& asked) {
  Stimulus stimulus;
  if (form.operands.size() == asked.operands.size()) stimulus.activeLanes.reset();
  const Probe probe(isa, form, stimulus);
  if (!probe.isPlain() || !probe.loaded().empty() || !probe.stored().empty()) return std::nullopt;

  const ir::Type& result = asked.results.front();
  const auto vector =
      std::ranges::find_if(asked.operands, [](const ir::Type& t) { return !t.is(ir::Type::Kind::Scalar); });
  const bool isSplat = vector == asked.operands.end();
  const int resultBytes = ir::bytes(result.element);
  const int sourceBytes = isSplat ? resultBytes : ir::bytes(vector->element);
  const int termsPerLane = result.is(ir::Type::Kind::Mask) ? 1 : resultBytes;

  Move move{.form = form, .sourceLanes = lanesOf(sourceBytes), .resultLanes = lanesOf(resultBytes)};
  const std::span terms(probe.results());
  for (int lane = 0; lane < move.resultLanes; ++lane) {
    const auto own = terms.subspan(static_cast<size_t>(lane) * resultBytes, termsPerLane);
    if (isSplat && !std::ranges::equal(own, terms.first(termsPerLane))) return std::nullopt;
    const std::optional<int16_t> source =
        isSplat ? static_cast<int16_t>(lane) : laneSourceOf(own, sourceBytes);
    if (!source) return std::nullopt;
    move.from.push_back(*source);
  }
  if (!copiesSomething(move)) return std::nullopt;
  move.keepsZero = !isSplat && keepsZero(isa, form, stimulus);
  return move;
}

std::optional<Move> retyping(const isa::Isa& isa, const Move& move) {
  const ir::Type& source = move.form.operands.front();
  const ir::Type& result = move.form.results.front();
  if (countRegisters(move.form.operands) != 1 || !ir::isInteger(source.element) ||
      !ir::isInteger(result.element) || move.sourceLanes == move.resultLanes || move.from.front() != 0)
    return std::nullopt;

  Probe probe(isa, move.form);
  probe.openFunctions();
  const std::vector<int16_t> from = sourcesOf(probe);
  const int resultBytes = ir::bytes(result.element);
  const int kept = std::min(ir::bytes(source.element), resultBytes);
  Move free = move;
  for (int lane = 0; lane < move.resultLanes; ++lane) {
    if (move.from[lane] < 0) {
      free.from[lane] = Move::kJunk;
      continue;
    }
    const int first = lane * resultBytes;
    const std::span bytes(&from[first], resultBytes);
    const auto isZero = [](int16_t each) { return each == Move::kZero; };
    if (!runsFrom(bytes.first(kept), first) || !std::ranges::all_of(bytes.subspan(kept), isZero))
      return std::nullopt;
  }
  free.form = {};
  free.usage = {};
  free.needsZeroGaps = kept < resultBytes;
  return free;
}

bool merges(const isa::Isa& isa, const isa::Form& form) {
  const std::vector<uint8_t> zeros(kRegisterBytes);
  return copies(isa, form, {.registers = {{1, zeros}}}, [](int byte) { return byte; }) &&
         copies(isa, form, {.registers = {{0, zeros}}}, [](int byte) { return kRegisterBytes + byte; });
}

bool blends(const isa::Isa& isa, const isa::Form& form) {
  constexpr int kActive = 5;
  const int activeBytes = kActive * ir::bytes(form.results.front().element);
  return copies(isa, form, {.activeLanes = kActive},
                [&](int byte) { return byte < activeBytes ? byte : kRegisterBytes + byte; });
}

bool gathers(const isa::Isa& isa, const isa::Form& form) {
  const int laneBytes = ir::bytes(form.results.front().element);
  const auto scrambled = [&](int lane) { return (5 * lane + 3) % lanesOf(laneBytes); };
  std::vector<uint8_t> indices(kRegisterBytes);
  for (int byte = 0; byte < kRegisterBytes; byte += laneBytes)
    indices[byte] = static_cast<uint8_t>(scrambled(byte / laneBytes));
  return copies(isa, form, {.registers = {{1, indices}}},
                [&](int byte) { return scrambled(byte / laneBytes) * laneBytes + byte % laneBytes; });
}

}  // namespace lanesmith::search::derive
