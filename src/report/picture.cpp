#include "report/picture.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cost/scalars.h"
#include "exec/naming.h"
#include "ir/op_kind.h"
#include "report/origins.h"
#include "report/snapshots.h"

namespace lanesmith::report {
namespace {

using term::Term;

/// The op's name, and the attribute that decides where lanes go.
std::string titleOf(const ir::Op& op) {
  std::string title = (op.isLogical() ? "vmi." : "") + std::string(ir::mnemonicOf(op.name));
  for (const std::string_view key : {"dist", "part"}) {
    const ir::AttributeValue* value = op.find(key);
    if (const auto* text = std::get_if<std::string>(value)) title += " " + *text;
  }
  return title;
}

class Painter {
 public:
  Painter(const isa::Isa& isa, const ir::Function& function, const Recording& recording, term::Pool& pool)
      : isa_(isa), function_(function), focus_(recording.focus), pool_(pool) {}

  void paint(const Snapshot& snapshot, std::vector<Row>& rows) {
    const ir::Op& op = *snapshot.op;
    noteLoads(snapshot);
    for (size_t i = 0; i < op.results.size(); ++i) {
      const ir::ValueInfo& value = function_.values[op.results[i]];
      const auto sameBits = [&](const isa::Value& operand) {
        return operand.terms == snapshot.results[i].terms;
      };
      if (!isVector(value.type) ||
          (ir::isA(op.name, ir::OpKind::Bitcast) && std::ranges::any_of(snapshot.operands, sameBits)))
        continue;
      const std::string name = value.name.empty() ? fmt::format("v{}", op.results[i]) : value.name;
      rows.push_back(rowOf(op, "%" + name, value.type.element, snapshot.results[i].terms));
    }
    if (std::ranges::none_of(snapshot.accesses, &exec::Access::isStore)) return;
    for (const Written& written : replayStores(isa_.bind(function_, op), snapshot, pool_)) {
      rows.push_back(storeRow(op, written));
    }
  }

 private:
  [[nodiscard]] ir::Element pointeeOf(const ir::Op& op) const {
    for (const ir::ValueId operand : op.operands) {
      if (function_.typeOf(operand).is(ir::Type::Kind::Pointer)) return function_.typeOf(operand).element;
    }
    return ir::Element::U8;
  }

  /// The Unified Buffer has no type of its own: its bytes count as elements of the pointer that loaded them.
  void noteLoads(const Snapshot& snapshot) {
    for (const exec::Access& access : snapshot.accesses) {
      if (access.isStore || access.buffer != isa::kUnifiedBuffer) continue;
      unifiedElementBytes_[access.offset] = ir::bytes(pointeeOf(*snapshot.op));
    }
  }

  [[nodiscard]] int64_t indexOf(isa::BufferId buffer, int64_t offset) const {
    if (buffer != isa::kUnifiedBuffer) return offset / ir::bytes(exec::elementOf(function_, buffer));
    const auto after = unifiedElementBytes_.upper_bound(offset);
    return after == unifiedElementBytes_.begin() ? offset : offset / std::prev(after)->second;
  }

  [[nodiscard]] bool isScalar(isa::BufferId buffer) const {
    return buffer != isa::kUnifiedBuffer && ir::isScalar(function_.argumentType(buffer));
  }

  /// Of `x[i] * scale[0]`, it is `x` whose lanes are worth following.
  static std::optional<isa::BufferId> mostVaried(const std::vector<Origins>& lanes) {
    std::map<isa::BufferId, std::set<int64_t>> seen;
    for (const Origins& origins : lanes) {
      for (const auto& [buffer, range] : origins) seen[buffer].insert(range.first);
    }
    const auto most =
        std::ranges::max_element(seen, {}, [](const auto& entry) { return entry.second.size(); });
    return most == seen.end() ? std::nullopt : std::optional(most->first);
  }

  [[nodiscard]] Cell cellOf(std::span<const Term> bytes, const Origins& origins,
                            std::optional<isa::BufferId> lead) const {
    if (std::ranges::all_of(bytes, &Term::isNone)) return {Cell::Kind::Unwritten};
    if (std::ranges::all_of(bytes, [](Term byte) { return byte.is(0); })) return {Cell::Kind::Zero};
    if (origins.empty()) return {Cell::Kind::Other};
    const auto& [buffer, range] = origins.contains(*lead) ? *origins.find(*lead) : *origins.begin();
    const int64_t index = indexOf(buffer, range.first);
    return {index == indexOf(buffer, range.last) ? Cell::Kind::Element : Cell::Kind::Several,
            exec::nameOf(function_, buffer), index};
  }

  Row rowOf(const ir::Op& op, std::string target, ir::Element element, std::span<const Term> bytes) {
    const auto width = static_cast<size_t>(ir::bytes(element));
    const auto lane = [&](size_t i) {
      return bytes.subspan(i * width, std::min(width, bytes.size() - i * width));
    };
    std::vector<Origins> lanes;
    for (size_t i = 0; i * width < bytes.size(); ++i) {
      std::erase_if(lanes.emplace_back(finder_.find(lane(i))),
                    [&](const auto& entry) { return isScalar(entry.first); });
    }
    const std::optional<isa::BufferId> lead = mostVaried(lanes);
    Row row{op.location.line, titleOf(op), std::move(target), element,
            lead ? exec::nameOf(function_, *lead) : ""};
    for (size_t i = 0; i < lanes.size(); ++i) row.cells.push_back(cellOf(lane(i), lanes[i], lead));
    return row;
  }

  Row storeRow(const ir::Op& op, const Written& written) {
    const bool raw = written.buffer == isa::kUnifiedBuffer;
    const ir::Element element = raw ? pointeeOf(op) : exec::elementOf(function_, written.buffer);
    const int64_t end = written.offset + std::ssize(written.bytes);
    const std::string target =
        fmt::format("{}[{}..{}]", exec::nameOf(function_, written.buffer),
                    written.offset / ir::bytes(element), (end - 1) / ir::bytes(element));
    Row row = rowOf(op, target, element, written.bytes);
    if (focus_ && focus_->argument == written.buffer && focus_->offset >= written.offset &&
        focus_->offset < end) {
      row.cells[(focus_->offset - written.offset) / ir::bytes(element)].marked = true;
    }
    return row;
  }

  const isa::Isa& isa_;
  const ir::Function& function_;
  std::optional<exec::InputByte> focus_;
  term::Pool& pool_;
  OriginFinder finder_;
  std::map<int64_t, int> unifiedElementBytes_;  ///< From each offset on.
};

}  // namespace

std::string Cell::label() const {
  if (fromInput()) return fmt::format("{}{}", index, kind == Kind::Several ? "+" : "");
  return kind == Kind::Zero ? "." : kind == Kind::Other ? "*" : "-";
}

Picture takePicture(const isa::Isa& isa, const exec::Program& program, const PictureOptions& options) {
  Picture picture;
  const std::vector<int64_t> scalars = cost::chooseScalars(program.function(), options.run, picture.notes);
  term::Pool pool;
  const Recording recording = record(program, scalars, options.focus, pool, options.run.deadline);
  Painter painter(isa, program.function(), recording, pool);
  for (const Snapshot& snapshot : recording.snapshots) {
    options.run.deadline.check();
    painter.paint(snapshot, picture.rows);
  }
  if (!recording.cutShort.empty()) picture.notes.push_back(recording.cutShort);
  return picture;
}

}  // namespace lanesmith::report
