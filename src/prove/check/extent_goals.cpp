// A buffer's size is unknown. All that the domain says is that it holds the bytes which the source touches.
#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"
#include "prove/check/coverage.h"
#include "prove/check/goals.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using exec::Footprint;
using term::Term;
using term::wide;

/// Of a cluster with no byte that is always touched, only this many members are used.
constexpr size_t kMostMembers = 16;
/// An address that is not past this has room for its access without overflow.
constexpr int64_t kFar = int64_t{1} << 60;

/// A byte that the source touches where `when` holds.
struct Witness {
  Term address;
  Term when;
};

/// The bytes of one buffer that are known to exist.
class Extent {
 public:
  void include(const Footprint& access) {
    touched_.add(access);
    if (!access.at.isComputed()) clusters_.add(access);
  }

  void include(int64_t size) { size_ = std::max(size_, size); }

  /// The condition that `access` touches a byte before the buffer, or more than `slack` bytes past the last
  /// that is known to exist.
  [[nodiscard]] Term isLeftBy(exec::Symbols& symbols, const Footprint& access, int64_t slack) {
    const Term missed = touched_.misses(access);
    if (missed.is(0)) return missed;
    Term before = term::boolean(false);
    Term past = term::boolean(false);
    for (const exec::Interval& interval : intervalsOf(access)) {
      const auto allBelow = [&](Term address) {
        Term all = term::boolean(true);
        for (const Term begin : interval.begins) all = all & slt(begin, address);
        return all;
      };
      const auto allAbove = [&](Term address) {
        Term all = term::boolean(true);
        for (const Term end : interval.ends) all = all & slt(address + wide(slack), end);
        return all | slt(wide(kFar), interval.begins[0]);
      };
      Term starts = allBelow(wide(0));
      Term ends = allAbove(wide(size_));
      for (const auto& [address, when] :
           starts.is(0) && ends.is(0) ? std::span<const Witness>{} : witnesses(symbols)) {
        if (!starts.is(0)) starts = starts & (~when | allBelow(address));
        if (!ends.is(0)) ends = ends & (~when | allAbove(address + wide(1)));
      }
      before = before | starts;
      past = past | ends;
    }
    return (missed & before) | (past.is(0) ? past : touched_.misses(access, true) & past);
  }

  /// For a store whose mask comes from data: for each byte, the condition that only the target touches it.
  /// These cover `isLeftBy`, and each is a question about one lane. Empty for any other access.
  [[nodiscard]] std::vector<Term> missedLanes(const Footprint& access) const {
    if (!access.isStore() || access.at.isComputed()) return {};
    std::vector<Term> missed = touched_.coveredBytes(access);
    bool obeysData = false;
    for (int64_t i = 0; i < access.length; ++i) {
      obeysData |= isFromData(access.enabled(i)) && isFromData(missed[i]);
      missed[i] = access.enabled(i) & ~missed[i];
    }
    return obeysData ? missed : std::vector<Term>{};
  }

 private:
  /// The ends of each cluster: in the iteration that the target's access is in, in the last and in the first.
  std::span<const Witness> witnesses(exec::Symbols& symbols) {
    if (!witnesses_.empty()) return witnesses_;
    for (const exec::Cluster& cluster : clusters_.all()) {
      std::vector<Witness> own;
      if (const std::optional<Range> sure = sureBytesOf(cluster)) {
        for (const Wide offset : {sure->high, sure->low})
          own.push_back({cluster.hull.at.frame + wide(offset), term::boolean(true)});
      }
      for (const Footprint* access :
           std::span(cluster.members).last(std::min(cluster.members.size(), kMostMembers))) {
        for (const int64_t byte : {int64_t{0}, access->length - 1}) {
          if (!access->enabled(byte).is(1))
            own.push_back({access->at.address() + wide(byte), access->enabled(byte)});
        }
      }
      for (const exec::Loop* loop = cluster.hull.loop; loop != nullptr; loop = loop->outer) {
        const size_t known = own.size();
        for (const Term end : {loop->count - wide(1), wide(0)}) {
          exec::Substitution there(symbols);
          there.set(loop->variable, end);
          for (size_t i = 0; i < known; ++i) {
            const Witness moved{there(own[i].address), there(own[i].when)};
            if (moved.address != own[i].address && (moved.when.is(1) || known < kMostMembers))
              own.push_back(moved);
          }
        }
      }
      witnesses_.insert(witnesses_.end(), own.begin(), own.end());
    }
    return witnesses_;
  }

  Coverage touched_;
  exec::Clusters clusters_;
  std::vector<Witness> witnesses_;
  int64_t size_ = 0;
};

exec::Fault faultOf(const Question& question, const Footprint& access) {
  const exec::Position last = access.at + (access.at.offset < 0 ? 0 : access.length - 1);
  const std::string place = exec::nameOf(question.function(), last.buffer, last.offset);
  const std::string beyond = access.isStore() || last.offset < 0
                                 ? "outside"
                                 : fmt::format("more than {} bytes past", question.options.overRead);
  return {exec::Fault::Kind::OutOfRange, access.op->location,
          fmt::format("{} {} {}, {} what the source touches", access.op->name,
                      access.isStore() ? "writes" : "reads", place, beyond),
          last.buffer, last.offset};
}

}  // namespace

std::vector<Goal> extentGoals(Runs& runs) {
  const Question& question = runs.question();
  exec::Symbols& symbols = runs.trial.symbols();
  std::map<isa::BufferId, Extent> extents;
  for (const Footprint& access : runs.source.footprints) extents[access.at.buffer].include(access);
  extents[isa::kUnifiedBuffer].include(exec::capacityOf(question.function(), isa::kUnifiedBuffer));
  for (const auto& [argument, given] : question.options.arguments)
    extents[argument].include(std::ssize(given.bytes));
  // A buffer that the target writes, and nobody compares, is its scratch space.
  const std::vector<isa::BufferId> written = runs.target->state.memory.buffers();
  std::vector<Goal> goals;
  for (const Footprint& access : runs.target->footprints) {
    const isa::BufferId buffer = access.at.buffer;
    const int64_t slack = !access.isStore() && buffer != isa::kUnifiedBuffer ? question.options.overRead : 0;
    Term strays = extents[buffer].isLeftBy(symbols, access, slack);
    if (buffer != isa::kUnifiedBuffer && !question.compares(buffer) &&
        std::ranges::count(written, buffer) > 0 && mayHold(strays)) {
      Extent scratch;
      scratch.include(exec::capacityOf(question.function(), buffer));
      strays = strays & scratch.isLeftBy(symbols, access, slack);
      int64_t& size = runs.reliance.scratch[buffer];
      for (const exec::Interval& interval : intervalsOf(access)) {
        Wide end = exec::capacityOf(question.function(), buffer);
        for (const Term each : interval.ends) end = std::min(end, rangeOf(each).high);
        size = std::max(size, static_cast<int64_t>(end));
      }
    }
    if (strays.is(0)) continue;
    std::vector<Term> ways = isFromData(strays) ? extents[buffer].missedLanes(access) : std::vector<Term>{};
    if (ways.empty()) ways.push_back(strays);
    const exec::Fault fault = faultOf(question, access);
    for (const Term way : ways) {
      if (!way.is(0)) goals.push_back(Goal::avoiding(Side::Target, fault, way));
    }
  }
  return goals;
}

// The source's blocks are assumed to keep apart. Those of the target do so too if each writes only what the
// source's writes, and reads only what it touches or what no block writes.
std::vector<Goal> blockGoals(Runs& runs) {
  const Question& question = runs.question();
  if (!question.blockAxis()) return {};
  const auto isShared = [&](const Footprint& access) {
    return access.at.buffer != isa::kUnifiedBuffer &&
           question.function().argumentType(access.at.buffer).space == ir::Space::Global;
  };
  Coverage touched;
  Coverage stored;
  for (const Footprint& access : runs.source.footprints) {
    if (!isShared(access)) continue;
    touched.add(access);
    if (!access.isStore()) continue;
    stored.add(access);
    runs.reliance.written.insert(access.at.buffer);
  }
  std::vector<Goal> goals;
  for (const Footprint& access : runs.target->footprints) {
    const Term strays =
        isShared(access) ? (access.isStore() ? stored : touched).misses(access) : term::boolean(false);
    if (!mayHold(strays)) continue;
    if (!access.isStore() && !runs.reliance.written.contains(access.at.buffer)) {
      runs.reliance.readFurther.insert(access.at.buffer);
      continue;
    }
    const exec::Fault fault{exec::Fault::Kind::Hazard, access.op->location,
                            fmt::format("{} {} bytes of {} that belong to another block", access.op->name,
                                        access.isStore() ? "writes" : "reads",
                                        exec::nameOf(question.function(), access.at.buffer)),
                            access.at.buffer, access.at.offset};
    goals.emplace_back(Goal::avoiding(Side::Target, fault, strays)).kind = Goal::Kind::Block;
    goals.back().race = exec::Race{.later = &access};
  }
  return goals;
}

}  // namespace lanesmith::prove
