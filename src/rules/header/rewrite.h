// Applies the table's rewrites to VPTO.
#pragma once

#include "rules/header/lower.h"
#include "rules/header/match.h"

namespace lanesmith::table {

class Rewriter {
 public:
  Rewriter(Function& function, const Options& options) : function_(function), facts_(function, options) {}

  /// Each rule is tried once on each op, and the one that saves most goes first.
  std::vector<Change> run(Span<Rule> rules) {
    std::vector<const Rule*> rewrites;
    for (const Rule& rule : rules) {
      if (rule.operation == Operation::Rewrite && rule.match.steps.size > 0) rewrites.push_back(&rule);
    }
    std::sort(rewrites.begin(), rewrites.end(),
              [](const Rule* a, const Rule* b) { return std::tie(b->gain, a) < std::tie(a->gain, b); });
    std::vector<Change> changes;
    if (facts_.setsCtrl()) return changes;
    std::vector<Op*> ops = opsBelow(function_.body());
    for (const Rule* rule : rewrites) {
      const std::string_view name = rule->match.steps[rule->match.steps.size - 1]->op;
      const std::size_t before = changes.size();
      for (Op* op : ops) {
        if (op->name != name || op->block->find(op) == op->block->ops.end()) continue;
        const auto fires = [&](const Instance& instance) { return apply(*rule, instance, *op); };
        if (std::any_of(rule->instances.begin(), rule->instances.end(), fires))
          changes.push_back({op->origin, {rule}, rule->lanes});
      }
      if (changes.size() > before) ops = opsBelow(function_.body());
    }
    return changes;
  }

 private:
  bool apply(const Rule& rule, const Instance& instance, Op& root) {
    Match match(function_, facts_, rule, instance);
    if (!match.find(root)) return false;
    const Conditions& needs = rule.conditions;
    if (needs.mask == Mask::Prefix && !facts_.rangeOf(match.arguments().back().value).liesIn({0, rule.lanes}))
      return false;
    Op* last = findPlace(match, rule, root);
    if (last == nullptr || hasOtherUses(match, root)) return false;
    const std::vector<Value> results = Builder(function_, *last).emit(rule, instance, match.arguments());
    for (std::size_t i = 0; i < results.size(); ++i) function_.replaceUses(root.results[i], results[i]);
    for (Op* op : match.ops()) {
      if (op != nullptr && op->results.empty()) function_.erase(*op);
    }
    function_.sweep();
    return true;
  }

  /// The op whose place the replacement takes, or null if the matched accesses cannot all move down to there.
  Op* findPlace(const Match& match, const Rule& rule, Op& root) const {
    Footprint read;
    Footprint written;
    auto first = root.block->find(&root);
    auto last = first;
    for (std::size_t step = 0; step < match.ops().size(); ++step) {
      const Step& pattern = *rule.match.steps[step];
      Op* op = match.ops()[step];
      if (pattern.pointer < 0) continue;
      if (op->block != root.block || pattern.offset < 0) return nullptr;
      const Footprint own = *facts_.footprintOf(*op);
      Footprint& whole = own.isStore ? written : read;
      whole.start = *match.addresses()[pattern.inputs[pattern.pointer]];
      const std::int64_t skipped = (own.start.bytes - whole.start.bytes).constant;
      whole.bytes = std::max(whole.bytes, skipped + own.bytes);
      if (facts_.alignmentOf(whole.start) < rule.conditions.alignment) return nullptr;
      first = std::min(first, root.block->find(op));
      last = std::max(last, root.block->find(op));
    }
    if (read.bytes > 0 && rule.conditions.overRead > facts_.overReadOf(read)) return nullptr;
    if (read.bytes > 0) read.bytes += rule.conditions.overRead;
    const auto meets = [&](const Footprint& a, const Footprint& b) {
      return a.bytes > 0 && b.bytes > 0 && !facts_.areDisjoint(a, b);
    };
    const auto isInTheWay = [&](const Op* op) {
      if (match.holds(op) || function_.isPure(*op)) return false;
      const std::optional<Footprint> other = facts_.footprintOf(*op);
      return !other || meets(*other, written) || (other->isStore && meets(*other, read));
    };
    if (meets(read, written) || std::any_of(first, last, isInTheWay)) return nullptr;
    return *last;
  }

  /// A mask or a count may live on. A register that does would keep the old instructions alive.
  bool hasOtherUses(const Match& match, const Op& root) const {
    for (const Op* user : opsBelow(function_.body())) {
      for (const Value operand : user->operands) {
        const Op* definer = function_.definer(operand);
        if (definer == nullptr || definer == &root || !function_.is(operand, Type::Kind::Register)) continue;
        if (match.holds(definer) && !match.holds(user)) return true;
      }
    }
    return false;
  }

  Function& function_;
  Facts facts_;
};

/// A rewrite fires only where every condition of its rule is established, from the function or from
/// `options`.
inline std::vector<Change> rewrite(Span<Rule> rules, Function& function, const Options& options = {}) {
  return Rewriter(function, options).run(rules);
}

}  // namespace lanesmith::table
