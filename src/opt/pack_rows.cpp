// Reductions grouped across rows.
#include <algorithm>
#include <bit>
#include <set>

#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/shuffles.h"

namespace lanesmith::opt {
namespace {

using ir::Element;
using ir::Type;

constexpr int kLaneBytes = 4;
constexpr int kLanes = ir::kRegisterBytes / kLaneBytes;
/// A grouped reduction gives one lane for each block, and so many lanes fill the least aligned store.
constexpr int kRows = 8;

/// The grouped form of a reduction, and the op that combines two lanes as it does.
struct Reduction {
  std::string_view whole;
  const char* grouped;
  const char* pairwise;
};
constexpr std::array kReductions{Reduction{"pto.vcadd", "pto.vcgadd", "pto.vadd"},
                                 Reduction{"pto.vcmax", "pto.vcgmax", "pto.vmax"},
                                 Reduction{"pto.vcmin", "pto.vcgmin", "pto.vmin"}};

const Reduction* reductionOf(const Statement& statement) {
  const auto found =
      std::ranges::find_if(kReductions, [&](const Reduction& each) { return statement.isNamed(each.whole); });
  return found == kReductions.end() ? nullptr : &*found;
}

/// How many 32-bit lanes a mask has active, if it is a known prefix; otherwise 0.
int prefixOf(Rewriter& rewriter, ValueId mask) {
  const isa::Value* bits = rewriter.constantOf(mask);
  int count = 0;
  for (int lane = 0; bits != nullptr && lane < kLanes; ++lane) {
    if (bits->terms[lane * kLaneBytes].is(1) && count++ != lane) return 0;
  }
  return count;
}

/// Writes the body of a loop again for eight trips at once. A value of one trip is a row, of which the first
/// `width` lanes count, or a statistic, of which the first lane counts.
class RowPacker {
 public:
  RowPacker(Rewriter& rewriter, const Statement& loop, int width, const Index& firstTrip)
      : rewriter_(rewriter), loop_(loop), width_(width), firstTrip_(firstTrip) {}

  void pack() {
    for (const Statement& statement : loop_.body) {
      if (const Reduction* reduction = reductionOf(statement)) {
        reduce(statement, *reduction);
      } else if (statement.is(OpClass::Load)) {
        load(statement);
      } else if (statement.is(OpClass::Store)) {
        store(statement);
      } else if (statement.is(OpClass::LaneWise)) {
        compute(statement);
      } else if (broadcastsFirstLane(statement) &&
                 ir::bytes(statement.info->form.results[0].element) == kLaneBytes && coversRow(statement)) {
        statistics_[statement.results[0]] = statisticOf(statement.value(0));
        broadcasts_.insert(statement.results[0]);
      } else {
        throw NoMatch{};
      }
    }
  }

 private:
  [[nodiscard]] int registers() const { return kRows * width_ / kLanes; }
  [[nodiscard]] bool coversRow(const Statement& statement) const {
    return !statement.mask() || prefixOf(rewriter_, *statement.mask()) >= width_;
  }
  [[nodiscard]] bool isOwn(ValueId value) const {
    return rows_.contains(value) || statistics_.contains(value);
  }

  [[nodiscard]] ValueId statisticOf(ValueId value) const {
    if (statistics_.contains(value)) return statistics_.at(value);
    if (isOwn(value) || !rewriter_.isUniform(value)) throw NoMatch{};
    return value;
  }

  ValueId rowsOf(ValueId value, int part) {
    if (rows_.contains(value)) return rows_.at(value)[part];
    if (!isOwn(value) && (width_ == kLanes || rewriter_.isUniform(value))) return value;
    const ValueId lane = rewriter_.iota(kLaneBytes);
    if (!isOwn(value)) {
      const ValueId column =
          rewriter_.compute("pto.vand", Element::U32, {lane, rewriter_.splat(Element::U32, width_ - 1)});
      return rewriter_.permute(Element::U32, value, column);
    }
    if (!broadcasts_.contains(value)) throw NoMatch{};
    const ValueId row = rewriter_.compute("pto.vshrs", Element::U32,
                                          {lane, Index(std::countr_zero(static_cast<unsigned>(width_)))});
    return rewriter_.permute(
        Element::U32, statistics_.at(value),
        rewriter_.compute("pto.vadds", Element::U32, {row, Index(part * kLanes / width_)}));
  }

  /// The address of `access` in the first of the eight trips. Each trip must move it by `step` bytes.
  [[nodiscard]] Index addressOf(const Statement& access, int step) const {
    Index address = access.address().with(*loop_.counter, firstTrip_);
    if (access.info->extent == 0 || access.address().stride(*loop_.counter) != Index(step) ||
        address.alignment() % 32 != 0)
      throw NoMatch{};
    return address;
  }

  void load(const Statement& statement) {
    const int extent = statement.info->extent;
    const std::string_view dist = statement.info->text("dist");
    if (!statement.isNamed("pto.vlds")) throw NoMatch{};
    if (dist == "BRC_B32") {
      isa::Form whole = statement.info->form;
      whole.attributes = {{"dist", "NORM"}};
      statistics_[statement.results[0]] =
          rewriter_.add(whole, {addressOf(statement, kLaneBytes), Index(0)}, statement.source)[0];
      broadcasts_.insert(statement.results[0]);
      return;
    }
    if (extent < kLanes || extent > ir::kRegisterBytes) throw NoMatch{};
    for (int part = 0; part < registers(); ++part) {
      Statement copy = statement;
      copy.operands[0] = addressOf(statement, extent * width_ / kLanes) + part * extent;
      rows_[statement.results[0]].push_back(rewriter_.add(std::move(copy))[0]);
    }
  }

  void store(const Statement& statement) {
    const int extent = statement.info->extent;
    if (!statement.isNamed("pto.vsts")) throw NoMatch{};
    if (extent == kLaneBytes) {
      isa::Form whole = statement.info->form;
      whole.attributes = {{"dist", "NORM_B32"}};
      rewriter_.add(whole,
                    {statisticOf(statement.value(0)), addressOf(statement, kLaneBytes), Index(0),
                     rewriter_.firstLanes(kLaneBytes, kRows)},
                    statement.source);
      return;
    }
    if (prefixOf(rewriter_, *statement.mask()) != width_) throw NoMatch{};
    for (int part = 0; part < registers(); ++part) {
      rewriter_.add(
          {statement.info,
           {rowsOf(statement.value(0), part), addressOf(statement, extent * width_ / kLanes) + part * extent,
            Index(0), rewriter_.widened(*statement.mask())},
           {},
           statement.source});
    }
  }

  void compute(const Statement& statement) {
    bool onRows = false;
    bool broadcast = true;
    const std::vector<Type>& types = statement.info->form.operands;
    for (size_t i = 0; i < types.size(); ++i) {
      if (const auto* index = std::get_if<Index>(&statement.operands[i])) {
        if (index->mentions(*loop_.counter)) throw NoMatch{};
      } else if (isOwn(statement.value(i)) || isVector(types[i])) {
        onRows |= rows_.contains(statement.value(i)) ||
                  (!isOwn(statement.value(i)) && !rewriter_.isUniform(statement.value(i)));
        broadcast &= !statistics_.contains(statement.value(i)) || broadcasts_.contains(statement.value(i));
      } else if (isMask(types[i])) {
        broadcast &= prefixOf(rewriter_, statement.value(i)) >= width_;
      }
    }
    if (onRows && !broadcast) throw NoMatch{};
    for (int part = 0; part < (onRows ? registers() : 1); ++part) {
      Statement copy = statement;
      for (size_t i = 0; i < types.size(); ++i) {
        if (!isData(types[i])) continue;
        const ValueId value = statement.value(i);
        if (isMask(types[i]) && statistics_.contains(value) && onRows) throw NoMatch{};
        copy.operands[i] = isMask(types[i]) && !isOwn(value) ? rewriter_.widened(value)
                           : onRows                          ? rowsOf(value, part)
                                                             : statisticOf(value);
      }
      const Values results = rewriter_.add(std::move(copy));
      for (size_t i = 0; i < results.size(); ++i) {
        if (onRows) {
          rows_[statement.results[i]].push_back(results[i]);
        } else {
          statistics_[statement.results[i]] = results[i];
          if (broadcast) broadcasts_.insert(statement.results[i]);
        }
      }
    }
  }

  /// A reduction is a tree of adjacent pairs. Its lower levels are done across two registers at a time.
  void reduce(const Statement& statement, const Reduction& reduction) {
    const Element element = statement.info->form.operands[0].element;
    if (ir::bytes(element) != kLaneBytes || prefixOf(rewriter_, *statement.mask()) != width_) throw NoMatch{};
    Values level;
    for (int part = 0; part < registers(); ++part) level.push_back(rowsOf(statement.value(0), part));
    for (; level.size() > 1; level.resize(level.size() / 2)) {
      for (size_t i = 0; i < level.size(); i += 2) {
        const Values pairs = rewriter_.shuffle("pto.vdintlv", element, level[i], level[i + 1]);
        level[i / 2] = rewriter_.compute(reduction.pairwise, element, {pairs[0], pairs[1]});
      }
    }
    ValueId result = rewriter_.compute(reduction.grouped, element, {level.front()});
    // The inactive lanes of a sum add +0, which turns -0 into +0.
    if (&reduction == &kReductions.front() && width_ < kLanes && !ir::isInteger(element))
      result = rewriter_.compute("pto.vadds", element, {result, Index(0)});
    statistics_[statement.results[0]] = result;
  }

  Rewriter& rewriter_;
  const Statement& loop_;
  int width_;
  Index firstTrip_;
  std::map<ValueId, Values> rows_;
  std::map<ValueId, ValueId> statistics_;
  std::set<ValueId> broadcasts_;  ///< The statistics that one trip has in every lane of its row.
};

std::optional<Values> packLoop(Rewriter& rewriter, const Statement& loop) {
  const auto reduction = std::ranges::find_if(loop.body, reductionOf);
  if (reduction == loop.body.end() || !loop.arguments.empty() || loop.trips.range().high < kRows)
    return std::nullopt;
  const int width = prefixOf(rewriter, *reduction->mask());
  if (width < kLanes / kRows || !std::has_single_bit(static_cast<unsigned>(width))) return std::nullopt;

  Statement packed = newLoop(rewriter.nest(), loop, quotient(loop.trips, kRows), {});
  const Index done = packed.trips * kRows;
  Block& block = rewriter.block();
  const auto start = std::ssize(block);
  RowPacker(rewriter, loop, width, Index(*packed.counter) * kRows).pack();
  packed.body.assign(block.begin() + start, block.end());
  block.resize(start);
  block.push_back(std::move(packed));
  return appendRemainder(rewriter.nest(), loop, done, {}, block);
}

}  // namespace

bool packRows(LoopNest& nest) { return Rewriter::run(nest, packLoop); }

}  // namespace lanesmith::opt
