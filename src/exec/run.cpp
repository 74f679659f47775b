#include "exec/run.h"

#include <algorithm>

#include "exec/execute.h"
#include "exec/symbols.h"
#include "exec/values.h"
#include "support/limits.h"

namespace lanesmith::exec {
namespace {

using term::Term;

std::vector<uint8_t>& contentsOf(RunResult& state, isa::BufferId buffer) {
  return buffer == isa::kUnifiedBuffer ? state.unifiedBuffer : state.arguments[buffer].bytes;
}

void writeBack(const Memory& memory, RunResult& state) {
  for (const auto& [start, page] : memory.pages()) {
    std::vector<uint8_t>& contents = contentsOf(state, start.buffer);
    for (size_t i = page->written.size(); i-- > 0;) {
      if (page->written[i].is(0)) continue;
      const size_t at = start.offset + i;
      if (at >= contents.size()) contents.resize(at + 1);
      contents[at] = static_cast<uint8_t>(page->bytes[i].value());
    }
  }
}

void keepHazard(Fault hazard, std::vector<Fault>& hazards) {
  const auto place = [](const Fault& fault) {
    return fault.where.str() + fault.other.value_or(Location{}).str();
  };
  if (std::ranges::count(hazards, place(hazard), place) == 0) hazards.push_back(std::move(hazard));
}

}  // namespace

std::string_view nameOf(Fault::Kind kind) {
  constexpr std::array<std::string_view, 4> kNames{"misaligned", "out-of-range", "hazard", "illegal"};
  return kNames.at(static_cast<size_t>(kind));
}

int64_t capacityOf(const ir::Function& function, isa::BufferId buffer) {
  if (buffer == isa::kUnifiedBuffer) return ir::kUsableUnifiedBufferBytes;
  const bool isGlobal = function.argumentType(buffer).space == ir::Space::Global;
  return isGlobal ? int64_t{1} << 48 : ir::kUnifiedBufferBytes;
}

RunResult run(const Program& program, std::vector<Datum> arguments, const RunOptions& options) {
  const ir::Function& function = program.function();
  RunResult state{std::move(arguments)};
  state.arguments.resize(function.body.arguments.size());
  term::Pool pool;
  Symbols symbols(pool);
  Setting setting{.symbols = &symbols,
                  .undefined = [](int width) { return term::constant(width, 0); },
                  .data = options.skipData ? Setting::Data::Skipped : Setting::Data::Followed,
                  .ignoreFaults = options.skipData,
                  .observer = options.observer,
                  .deadline = options.deadline};
  setting.initial = [&](const Position& at, std::span<Term> bytes) {
    fillFrom(contentsOf(state, at.buffer), at.offset, bytes);
  };
  setting.capacity = [&](isa::BufferId buffer) {
    if (buffer != isa::kUnifiedBuffer && state.arguments[buffer].sized)
      return std::ssize(state.arguments[buffer].bytes);
    return std::min(capacityOf(function, buffer), limits::kFileBytes);
  };
  std::vector<isa::Value> values;
  for (int i = 0; i < std::ssize(state.arguments); ++i) {
    values.push_back(toValue(function.argumentType(i), i, state.arguments[i]));
    if (options.lenient && function.argumentType(i).space == ir::Space::Global) setting.lenient.insert(i);
  }

  for (int block = 0; block < options.blocks && !state.fault; ++block) {
    setting.special = [&](std::string_view name) {
      return name == "block_idx"   ? term::wide(block)
             : name == "block_num" ? term::wide(options.blocks)
                                   : Term{};
    };
    state.unifiedBuffer = options.unifiedBuffer;
    Outcome outcome = execute(program, values, setting);
    for (const Race& race : liveRaces(program, values, setting, outcome)) {
      if (race.kind == Race::Kind::Plain) keepHazard(faultOf(function, race), state.hazards);
    }
    for (const Risk& risk : outcome.risks) keepHazard(risk.fault, state.hazards);
    writeBack(outcome.state.memory, state);
    state.fault = std::move(outcome.fault);
    state.results.clear();
    for (size_t i = 0; i < outcome.results.size(); ++i)
      state.results.push_back(toDatum(function.resultTypes[i], outcome.results[i]));
  }
  return state;
}

void runSymbolic(const Program& program, std::span<const int64_t> integers, term::Pool& pool,
                 Observer& observer, const Deadline& deadline) {
  const ir::Function& function = program.function();
  Symbols words(pool);
  Setting setting{.symbols = &words, .ignoreFaults = true, .observer = &observer, .deadline = deadline};
  setting.initial = [&](const Position& at, std::span<Term> bytes) { words.fill(at, bytes); };
  setting.capacity = [&](isa::BufferId buffer) { return capacityOf(function, buffer); };
  std::vector<isa::Value> values;
  for (int i = 0; i < std::ssize(function.body.arguments); ++i) {
    const ir::Type& type = function.argumentType(i);
    std::vector<Term> bytes(bytesOf(type));
    words.fill(Position::fixed(i, 0), bytes);
    const bool known = isIntegerScalar(type);
    values.push_back(known ? toValue(type, i, {static_cast<uint64_t>(integers[i])})
                           : argumentFrom(type, i, bytes));
  }
  try {
    std::ignore = execute(program, values, setting);
  } catch (const Undecided& undecided) {
    throw Error(undecided.where,
                "what runs here depends on the data, so it cannot be followed for all inputs at once");
  }
}

std::optional<InputByte> asInput(Term term) {
  if (term.isConstant() || term.low() % 8 != 0) return std::nullopt;
  const term::Node& node = term.node();
  if (node.kind == term::Kind::Variable && node.symbol.space >= 0 && node.symbol.space < space::kInteger) {
    return InputByte{node.symbol.space - 1, node.symbol.index * 8 + term.low() / 8};
  }
  if (node.kind != term::Kind::Concat) return std::nullopt;
  const std::optional<InputByte> first = asInput(node.operands.back());
  int bits = node.width;
  for (const Term part : node.operands) {
    bits -= part.width();
    if (!first || bits % 8 != 0 || asInput(part) != InputByte{first->argument, first->offset + bits / 8})
      return std::nullopt;
  }
  return first;
}

}  // namespace lanesmith::exec
