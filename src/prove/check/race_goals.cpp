// Races. Two kinds are excused in the source: one at an address that comes from data, which the domain leaves
// out, and two transfers of one pipe that write the same bytes. Each excuses the same race in the target.
#include <algorithm>

#include "prove/check/coverage.h"
#include "prove/check/goals.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using exec::Footprint;
using exec::Race;
using term::Term;
using Accesses = std::vector<const Footprint*>;

/// More pairs of lanes than this are not tried one by one.
constexpr size_t kMostPairs = 1 << 14;
constexpr size_t kMostGoals = 64;

Goal goalOf(const Runs& runs, Side side, const Race& race) {
  Goal goal = Goal::avoiding(side, faultOf(runs.question().function(), race), race.when);
  goal.race = race;
  return goal;
}

/// The accesses of each execution of an instruction, by the first of those of one buffer and one direction.
class Instructions {
 public:
  explicit Instructions(const exec::Outcome& outcome) {
    for (const Footprint& access : outcome.footprints) all_[keyOf(access)].push_back(&access);
  }
  [[nodiscard]] const Accesses& operator()(const Footprint& first) const { return all_.at(keyOf(first)); }

 private:
  using Key = std::tuple<uint64_t, isa::BufferId, bool>;
  static Key keyOf(const Footprint& access) {
    return {access.stamp.serial, access.at.buffer, access.isStore()};
  }

  std::map<Key, Accesses> all_;
};

/// Which iterations a race is between, in terms that both programs share: the variables of the loops in which
/// both accesses are in one iteration, that of the loop that they are in different iterations of, and which
/// of the two comes first there.
std::vector<uint64_t> relationOf(const Race& race, bool firstIsEarlier) {
  const exec::Loop* shared =
      race.across != nullptr ? race.across->outer : commonLoop(race.earlier->loop, race.later->loop);
  std::vector<uint64_t> relation;
  for (const Term variable : variablesOf(shared)) relation.push_back(variable.node().id);
  if (race.across != nullptr)
    relation.insert(relation.end(), {UINT64_MAX - (firstIsEarlier ? 1 : 0), race.across->index.node().id});
  return relation;
}

/// What the lanes of the source's indexed accesses are assumed to stay clear of.
class Excuses {
 public:
  explicit Excuses(const Runs& runs) : instructions_(runs.source) {
    for (const Race& race : runs.sourceRaces) {
      if (race.kind != Race::Kind::Indexed) continue;
      for (const bool first : {true, false}) {
        const Footprint& own = *(first ? race.earlier : race.later);
        if (!isFromData(own.at.frame)) continue;
        Coverage& clear = clearOf_[{&own, relationOf(race, first)}];
        for (const Footprint* other : instructions_(*(first ? race.later : race.earlier))) clear.add(*other);
        if (!indexed_.insert(&own).second) continue;
        for (const Footprint* lane : instructions_(own)) lanes_.emplace(lane->at, std::pair(lane, &own));
      }
    }
  }

  /// Those of `others` that `lane` is not assumed to stay clear of.
  Accesses unexcused(const Footprint& lane, const Accesses& others, const std::vector<uint64_t>& relation) {
    const Accesses* fewest = &others;
    for (auto [same, end] = lanes_.equal_range(lane.at); same != end; ++same) {
      const auto [theirs, instruction] = same->second;
      const auto clear = clearOf_.find({instruction, relation});
      Coverage one;
      one.add(*theirs);
      if (clear == clearOf_.end() || mayHold(one.misses(lane))) continue;
      const auto [known, isNew] = missed_.try_emplace({&clear->second, &others});
      if (isNew) {
        std::ranges::copy_if(others, std::back_inserter(known->second),
                             [&](const Footprint* other) { return mayHold(clear->second.misses(*other)); });
      }
      if (known->second.size() < fewest->size()) fewest = &known->second;
    }
    return *fewest;
  }

 private:
  Instructions instructions_;
  std::set<const Footprint*> indexed_;
  std::multimap<exec::Position, std::pair<const Footprint*, const Footprint*>> lanes_;
  std::map<std::pair<const Footprint*, std::vector<uint64_t>>, Coverage> clearOf_;
  std::map<std::pair<const Coverage*, const Accesses*>, Accesses> missed_;
};

/// One access over every address that `accesses` can have.
Footprint hullOf(const Accesses& accesses) {
  constexpr Range kMemory{0, Wide{1} << 49};
  Range all{kMemory.high, kMemory.low};
  for (const Footprint* access : accesses) {
    const Range own = rangeOf(exec::integerOf(access->at.address()));
    all = {std::min(all.low, kMemory.nearest(own.low)),
           std::max(all.high, kMemory.nearest(own.high) + access->length)};
  }
  return {exec::Position::fixed(accesses[0]->at.buffer, static_cast<int64_t>(all.low)),
          static_cast<int64_t>(all.high - all.low), term::boolean(true)};
}

void addIndexed(Runs& runs, const Race& race, Excuses& excuses, const Instructions& instructions,
                std::vector<Goal>& goals) {
  exec::Symbols& symbols = runs.trial.symbols();
  const bool first = isFromData(race.earlier->at.frame);
  const Accesses& lanes = instructions(*(first ? race.earlier : race.later));
  const Accesses& others = instructions(*(first ? race.later : race.earlier));
  const std::vector<uint64_t> relation = relationOf(race, first);
  const exec::Pairing pairing = race.across != nullptr
                                    ? exec::Pairing::across(*race.across)
                                    : exec::Pairing{commonLoop(race.earlier->loop, race.later->loop)};
  size_t pairs = 0;
  for (const Footprint* lane : lanes) {
    const Accesses open = excuses.unexcused(*lane, others, relation);
    if (pairs == 0 && !open.empty() && overlap(symbols, hullOf(lanes), hullOf(others), {}).is(0)) return;
    for (const Footprint* other : open) {
      Race one = race;
      if (++pairs > kMostPairs || goals.size() >= kMostGoals)
        return goals.push_back(goalOf(runs, Side::Target, one));
      one.when = first ? overlap(symbols, *lane, *other, pairing) : overlap(symbols, *other, *lane, pairing);
      if (!one.when.is(0)) goals.push_back(goalOf(runs, Side::Target, one));
    }
  }
}

bool writesTheSame(const Footprint& a, const Footprint& b) {
  const auto same = [](const exec::Terms& x, const exec::Terms& y) {
    return x == y || (x != nullptr && y != nullptr && *x == *y);
  };
  return a.at == b.at && a.length == b.length && a.when == b.when && same(a.mask, b.mask) &&
         same(a.values, b.values);
}

}  // namespace

std::vector<Goal> sourceRaceGoals(Runs& runs) {
  std::vector<Goal> goals;
  for (const Race& race : runs.sourceRaces) {
    if (race.kind == Race::Kind::Plain) goals.push_back(goalOf(runs, Side::Source, race));
    if (race.kind != Race::Kind::Indexed) continue;
    runs.reliance.notes.insert(
        "where the source computes an address from data, as a gather or a scatter does, it does not reach "
        "the bytes "
        "of another access that no barrier separates it from");
  }
  return goals;
}

std::vector<Goal> targetRaceGoals(Runs& runs) {
  const std::vector<Race> races = runs.trial.racesOf(Side::Target, *runs.target);
  if (races.empty()) return {};
  std::multimap<exec::Position, const Race*> transfers;
  for (const Race& race : runs.sourceRaces) {
    if (race.kind == Race::Kind::Transfers) transfers.emplace(race.later->at, &race);
  }
  Excuses excuses(runs);
  const Instructions instructions(*runs.target);
  std::vector<Goal> goals;
  for (const Race& race : races) {
    runs.question().options.deadline.check();
    const auto isSame = [&](const auto& entry) {
      const Race& ours = *entry.second;
      return ours.when == race.when && relationOf(ours, true) == relationOf(race, true) &&
             writesTheSame(*ours.earlier, *race.earlier) && writesTheSame(*ours.later, *race.later);
    };
    const auto [first, last] = transfers.equal_range(race.later->at);
    if (race.kind == Race::Kind::Indexed) {
      addIndexed(runs, race, excuses, instructions, goals);
    } else if (race.kind == Race::Kind::Transfers && std::any_of(first, last, isSame)) {
      runs.reliance.notes.insert(
          "two transfers of one DMA pipe that write the same bytes do so in program order");
    } else {
      goals.push_back(goalOf(runs, Side::Target, race));
    }
  }
  return goals;
}

}  // namespace lanesmith::prove
