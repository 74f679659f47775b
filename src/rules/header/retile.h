// Replaces a loop over consecutive elements by one of whole tiles, of any width, and one for the tail.
#pragma once

#include <numeric>

#include "rules/header/tile.h"

namespace lanesmith::table {

/// A plan for tiles of `lanes` elements.
struct Tiling {
  int lanes = 0;
  Plan plan = {};

  /// The rest are for uniform vectors, and for a rule's own steps.
  bool fitsRegisters() const { return plan.registers <= 24; }
};

/// What was done to one chain, or by one rewrite.
struct Change {
  int origin;                      ///< Of the first op that was replaced.
  std::vector<const Rule*> rules;  ///< In the order of their first use.
  int lanes;                       ///< Of a tile.

  void add(const Plan& plan) {
    for (const Choice& choice : plan.choices) {
      std::vector<const Rule*> used = choice.conversions;
      used.push_back(choice.rule);
      for (const Rule* rule : used) {
        if (rule != nullptr && std::find(rules.begin(), rules.end(), rule) == rules.end())
          rules.push_back(rule);
      }
    }
  }
};

class Retiler {
 public:
  /// `graph` is all the logical code of `loop`.
  Retiler(const Selector& selector, Function& function, const Options& options, LogicalOps& logical, Op& loop,
          const Graph& graph)
      : selector_(selector),
        function_(function),
        facts_(function, options),
        logical_(logical),
        loop_(loop),
        graph_(graph),
        invariants_(function, logical, &loop),
        lanes_(graph.chain.lanes) {}

  /// Changes nothing if the loop is of another shape, or if the table lacks a rule.
  std::optional<Change> run() {
    if (!readLoop() || !readAccesses() || !readCount() || !choose()) return std::nullopt;
    Change change{graph_.members.front()->origin, {}, (main_ ? main_ : tail_)->lanes};
    Builder builder(function_, loop_);
    const Value total = emitTotal(builder);
    Value done = builder.constant(0);
    if (main_) {
      const int width = main_->lanes;
      done = !tail_   ? total
             : total_ ? builder.constant(*total_ / width * width)
                      : builder.arithWith("muli", builder.arithWith("divui", total, width), width);
      emitLoop(builder, builder.constant(0), done, *main_, false);
      change.add(main_->plan);
    }
    if (tail_) {
      emitLoop(builder, done, total, *tail_, needsMask(tail_->lanes));
      change.add(tail_->plan);
    }
    function_.erase(loop_);
    return change;
  }

 private:
  /// A length that is not known is taken to be about this.
  static constexpr double kTypicalLength = 4096;
  static constexpr double kLoopCycles = 5;

  struct Access {
    const LogicalOp* logical;
    Address address;
    int alignment;  ///< In the first trip.
  };

  Value induction() const { return loop_.blocks.front()->arguments.front(); }
  Value lower() const { return loop_.operands[0]; }

  bool readLoop() {
    const auto step = facts_.constantOf(loop_.operands[2]);
    if (!loop_.results.empty() || !loop_.attributes.empty() || function_.typeOf(lower()).element != "index")
      return false;
    if (!step || *step <= 0 || lanes_ % *step != 0 || !facts_.rangeOf(lower()).isSmall()) return false;
    step_ = static_cast<int>(*step);
    for (Op* op : loop_.blocks.front()->ops) {
      const bool isMember =
          std::find(graph_.members.begin(), graph_.members.end(), op) != graph_.members.end();
      if (!isMember && op->name != "scf.yield" && !function_.isPure(*op)) return false;
    }
    for (const LogicalOp* logical : graph_.ops) {
      for (const Value operand : logical->operands) {
        if (!logical_.isChained(operand) && !invariants_.has(operand, true)) return false;
      }
    }
    return true;
  }

  /// `form` in the first trip, if it grows by `perLane` for each lane of a trip, and by nothing else.
  std::optional<Linear> startOf(Linear form, int perLane) {
    const std::int64_t slope = form.coefficient(induction());
    form.add(Linear::of(induction(), slope), -1);
    const auto isFixed = [&](const auto& term) { return invariants_.has(term.basis, true); };
    if (slope != std::int64_t{perLane} * (lanes_ / step_) ||
        !std::all_of(form.parts.begin(), form.parts.end(), isFixed))
      return std::nullopt;
    return form + facts_.linearOf(lower()) * slope;
  }

  bool readAccesses() {
    for (const LogicalOp* logical : graph_.ops) {
      if (logical->pointer == kNoValue) continue;
      const Address address = facts_.addressOf(logical->pointer, logical->offset);
      const auto start = startOf(address.bytes, logical->bytesPerLane());
      if (!start || !invariants_.has(address.root, true) || !invariants_.has(logical->pointer, false) ||
          !invariants_.has(logical->offset, false)) {
        return false;
      }
      accesses_.push_back({logical, address, facts_.alignmentOf({address.root, *start})});
    }
    keepsWidth_ = graph_.has(&Node::shuffles);
    for (const Access& store : accesses_) {
      for (const Access& other : accesses_) {
        if (!store.logical->node.stores() || &store == &other) continue;
        if (facts_.areDisjoint(footprintOf(store), footprintOf(other), true)) continue;
        mayOverlap_ = true;
        keepsWidth_ = keepsWidth_ || !(store.address == other.address);
      }
    }
    return graph_.has(&Node::stores);
  }

  Footprint footprintOf(const Access& access) const {
    return {access.address, std::int64_t{lanes_} * access.logical->bytesPerLane()};
  }

  /// Every store has all its lanes on, or else one count that falls by a trip's lanes.
  bool readCount() {
    std::optional<Prefix> stored;
    for (const Access& access : accesses_) {
      if (!access.logical->node.stores()) continue;
      if (stored && !(*stored == access.logical->stored)) return false;
      stored = access.logical->stored;
    }
    const Range upper = facts_.rangeOf(loop_.operands[1]);
    if (const auto first = facts_.constantOf(lower()); first && upper.isSmall() && upper.least == upper.most)
      total_ = loaded_ = (std::max<std::int64_t>(0, upper.most - *first) + step_ - 1) / step_ * lanes_;
    count_ = stored->count;
    if (count_ == kNoValue) return stored->constant == lanes_;
    if (function_.typeOf(count_).element != "index" || !invariants_.has(count_, false)) return false;
    const auto start = startOf(facts_.linearOf(count_), -1);
    if (!start) return false;
    const Linear extent = (facts_.linearOf(loop_.operands[1]) - facts_.linearOf(lower())) * (lanes_ / step_);
    countIsExtent_ = *start == extent;
    const Range count = facts_.rangeOf(*start);
    const bool isKnown = total_ && count.least == count.most;
    total_ = isKnown ? std::optional<std::int64_t>(std::clamp<std::int64_t>(count.most, 0, *total_))
                     : std::nullopt;
    // A count far below zero could wrap round in a later trip.
    return countIsExtent_ || count.least > std::numeric_limits<std::int64_t>::min() / 2;
  }

  bool needsMask(int width) const {
    return total_ ? *total_ % width != 0 : count_ != kNoValue || lanes_ % width != 0;
  }

  /// `excess` is how many lanes the last tile may reach past the loop's own loads.
  std::optional<Tiling> select(int width, bool masked, std::int64_t excess) const {
    Chain chain = graph_.chain;
    chain.lanes = width;
    auto access = accesses_.begin();
    for (Node& node : chain.nodes) {
      if (!node.loads() && !node.stores()) continue;
      const int bytes = access->logical->bytesPerLane();
      const auto spare = static_cast<int>(facts_.overReadOf(footprintOf(*access)) - excess * bytes);
      node.conditions = {masked ? Mask::Prefix : Mask::Full, std::gcd(access->alignment, width * bytes),
                         node.stores() ? 0
                         : mayOverlap_ ? std::min(0, spare)
                                       : spare};
      ++access;
    }
    auto plan = selector_.select(chain);
    return plan ? std::optional<Tiling>({width, std::move(*plan)}) : std::nullopt;
  }

  /// The last tile of a loop overlaps with nothing, so it costs more than the others.
  static double cyclesOf(const std::optional<Tiling>& tiling, double trips) {
    constexpr double kSpill = 4;
    return !tiling
               ? 0
               : kLoopCycles + tiling->plan.cycles * (trips + 0.5) * (tiling->fitsRegisters() ? 1 : kSpill);
  }

  /// The narrowest, which wastes least.
  std::optional<Tiling> selectTail() const {
    for (const int width : selector_.widths()) {
      if (keepsWidth_ && width != lanes_) continue;
      const std::int64_t excess =
          total_ ? (*total_ + width - 1) / width * width - loaded_ : width - std::gcd(width, lanes_);
      if (auto tiling = select(width, needsMask(width), std::max<std::int64_t>(0, excess))) return tiling;
    }
    return std::nullopt;
  }

  bool choose() {
    int narrowest = kRegisterBytes;
    for (const Node& node : graph_.chain.nodes) narrowest = std::min(narrowest, bytesOf(node.instance.to));
    std::optional<double> least;
    std::optional<Tiling> rest;
    for (const int width : selector_.widths()) {
      if (keepsWidth_ && width != lanes_) continue;
      const bool hasWholeTiles = !total_ || *total_ >= width;
      std::optional<Tiling> main = hasWholeTiles ? select(width, false, 0) : std::nullopt;
      if (needsMask(width) && !rest) rest = selectTail();
      const std::optional<Tiling> tail = needsMask(width) ? rest : std::nullopt;
      if (needsMask(width) ? !tail || width % tail->lanes != 0 || (hasWholeTiles && !main) : !main) continue;
      const double whole = total_ ? static_cast<double>(*total_ - *total_ % width) : kTypicalLength;
      const int left = total_ ? static_cast<int>(*total_ % width) : width / 2;
      const int tailTrips = tail ? (left + tail->lanes - 1) / tail->lanes : 0;
      const double cycles = cyclesOf(main, whole / width) + cyclesOf(tail, tailTrips);
      if (!least || cycles < *least) {
        std::tie(least, main_, tail_) = std::tie(cycles, main, tail);
      } else if (width * narrowest >= kRegisterBytes) {
        break;  // Every vector fills a register, and a wider tile did not help.
      }
    }
    return least.has_value();
  }

  /// The number of elements that the loop stores, which is never negative.
  Value emitTotal(Builder& builder) {
    if (total_) return builder.constant(*total_);
    const Value extent = builder.arith("subi", builder.arith("maxsi", loop_.operands[1], lower()), lower());
    if (countIsExtent_) return builder.arithWith("muli", extent, lanes_ / step_);
    const Value trips = step_ == 1 ? extent : builder.arithWith("ceildivui", extent, step_);
    const Value loaded = builder.arithWith("muli", trips, lanes_);
    if (count_ == kNoValue) return loaded;
    return builder.arith("minsi", loaded, builder.arithWith("maxsi", invariants_.get(builder, count_), 0));
  }

  void emitLoop(Builder& outside, Value first, Value end, const Tiling& tiling, bool masked) {
    const Value step = outside.constant(tiling.lanes);
    // One trip needs no loop.
    const Range length = facts_.rangeOf(end) + facts_.rangeOf(first) * Range{-1, -1};
    Block* body = nullptr;
    if (!length.liesIn({1, tiling.lanes}))
      body = &function_.addBlock(function_.insert(*loop_.block, &loop_, "scf.for", {first, end, step}, {}));
    const Value at = body == nullptr ? first : function_.addArgument(*body, function_.typeOf(step));
    Builder builder = body == nullptr ? outside : Builder(function_, *body, nullptr);
    const Value left = masked ? builder.arith("subi", end, at) : kNoValue;
    Tile tile(graph_, tiling.plan, tiling.lanes, logical_, invariants_);
    for (std::size_t node = 0; node < graph_.ops.size(); ++node) {
      const LogicalOp& logical = *graph_.ops[node];
      Argument address;
      Value count = kNoValue;
      if (logical.pointer != kNoValue) {
        address = {invariants_.get(builder, logical.pointer),
                   builder.arith("addi", invariants_.get(builder, logical.offset),
                                 builder.arithWith("muli", at, logical.span()))};
        if (masked)
          count =
              builder.clamp(builder.arithWith("muli", left, logical.span()), tiling.lanes * logical.span());
      }
      tile.emit(builder, node, address, count);
    }
  }

  const Selector& selector_;
  Function& function_;
  Facts facts_;
  LogicalOps& logical_;
  Op& loop_;
  const Graph& graph_;
  Invariants invariants_;
  int lanes_;
  int step_ = 1;
  std::vector<Access> accesses_;  ///< In the order of their nodes.
  bool mayOverlap_ = false;       ///< A store and another access.
  bool keepsWidth_ = false;       ///< Lanes depend on one another, through a shuffle or through memory.
  Value count_ = kNoValue;
  bool countIsExtent_ = false;  ///< The count is what is left of the loop's own range.
  std::optional<std::int64_t> total_;
  std::int64_t loaded_ = 0;  ///< In all trips, if `total_` is known.
  std::optional<Tiling> main_;
  std::optional<Tiling> tail_;
};

}  // namespace lanesmith::table
