// Two accesses of one frame, in iterations of the same names, are compared byte by byte. Every other pair of
// iterations is a question of integer arithmetic, which `overlap` answers.
#include "exec/races.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "exec/naming.h"
#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Term;
using term::wide;

/// `access`, without the bytes that `store` writes.
Footprint without(Footprint access, const Footprint& store) {
  std::vector<Term> enabled(access.length);
  for (int64_t i = 0; i < access.length; ++i)
    enabled[i] = access.enabled(i) & ~store.touches(access.at.offset + i);
  access.cover(Position(access.at), enabled, term::boolean(true));
  return access;
}

bool share(const Footprint& a, const Footprint& b) {
  return a.at.offset < b.at.offset + b.length && b.at.offset < a.at.offset + a.length;
}

class Finder {
 public:
  Finder(Symbols& symbols, const Ordering& ordering, const Deadline& deadline, const LiveBytes& live)
      : symbols_(symbols), ordering_(ordering), deadline_(deadline), live_(live) {}

  /// `accesses` are those of one buffer, in order.
  void search(const std::vector<const Footprint*>& accesses) {
    std::vector<const Footprint*> instructions;
    Clusters clusters;
    for (const Footprint* access : accesses) {
      const Footprint* last = instructions.empty() ? nullptr : instructions.back();
      if (last == nullptr || last->stamp.serial != access->stamp.serial ||
          last->isStore() != access->isStore() || isFromData(last->at.frame) != isFromData(access->at.frame))
        instructions.push_back(access);
      if (isFromData(access->at.frame)) continue;
      compareInStep(*access);
      clusters.add(*access);
    }
    for (const Cluster& first : clusters.all()) {
      for (const Cluster& second : clusters.all()) compareOutOfStep(first, second);
    }
    for (const Footprint* indexed : instructions) {
      if (!isFromData(indexed->at.frame)) continue;
      for (const Footprint* other : instructions) {
        pairIndexed(*indexed, *other);
        if (!isFromData(other->at.frame)) pairIndexed(*other, *indexed);
      }
    }
  }

  std::vector<Race> races;

 private:
  /// The condition that `later` uses what `earlier` loaded. `rename` gives the variables of `earlier`.
  Term dependence(const Footprint& earlier, const Footprint& later, const Loop* across,
                  const std::function<Term(Term)>& rename) const {
    Term any = term::boolean(false);
    if (earlier.stamp.loaded == 0 || earlier.stamp.pipe != isa::Pipe::Vector ||
        later.stamp.pipe != isa::Pipe::Vector)
      return any;
    for (const Link& link : ordering_.dependences().links(later.stamp.operands, earlier.stamp.loaded)) {
      if (link.loop == nullptr) {
        any = any | term::boolean(across == nullptr);
        continue;
      }
      const Loop& loop = *link.loop;
      const bool isInside = !link.fromEntry && !link.pastExit;
      if ((isInside ? across != &loop : across != nullptr) ||
          encloses(&loop, earlier.loop) == link.fromEntry || encloses(&loop, later.loop) == link.pastExit ||
          !encloses(loop.outer, commonLoop(earlier.loop, later.loop)))
        continue;
      any = any | eq((link.pastExit ? loop.count : loop.index) - wide(link.delay),
                     link.fromEntry ? wide(0) : rename(loop.index));
    }
    return any;
  }

  Footprint narrowed(const Footprint& access) const {
    Footprint used = access;
    if (live_ && !access.isStore()) live_(used);
    return used;
  }

  bool isKnown(const Footprint& earlier, const Footprint& later) const {
    return certain_.contains({earlier.op, later.op});
  }

  void add(const Footprint& earlier, const Footprint& later, const Loop* across, Term when, int64_t offset) {
    const bool transfers = earlier.stamp.pipe == later.stamp.pipe && isTransfer(later.stamp.pipe);
    if (when.is(1) && !transfers) certain_.emplace(earlier.op, later.op);
    races.push_back(
        {transfers ? Race::Kind::Transfers : Race::Kind::Plain, &earlier, &later, across, when, offset});
  }

  /// An access, and those of its bytes that no later store has covered. Whatever is ordered after that store
  /// is ordered after the accesses that it covers.
  struct Record {
    const Footprint* access;
    std::shared_ptr<Footprint> left;
  };

  void compareInStep(const Footprint& access) {
    deadline_.check();
    const auto used = std::make_shared<Footprint>(narrowed(access));
    std::vector<const Footprint*> seen;
    forEachPage(used->at, used->length, [&](const Position& page, size_t, size_t, size_t) {
      std::array<std::vector<Record>, 2>& history = pages_[page];
      for (const bool stores : {true, false}) {
        if (!stores && !access.isStore()) continue;
        std::erase_if(history[stores], [](const Record& record) { return record.left->length == 0; });
        for (const Record& record : history[stores]) {
          if (!share(*record.left, *used) || std::ranges::count(seen, record.access) > 0) continue;
          if (record.left->length > 1) seen.push_back(record.access);
          compare(record, access, *used);
          if (access.isStore() && covers(access, *record.access))
            *record.left = without(*record.left, access);
        }
      }
      history[access.isStore()].push_back({&access, used});
      if (access.isStore()) stores_[page].push_back(&access);
    });
  }

  /// Whether each iteration of `earlier` is followed by one of `store` with the same variables. Two transfers
  /// may be left unordered, so that one stands in for no other.
  static bool covers(const Footprint& store, const Footprint& earlier) {
    if (isTransfer(store.stamp.pipe) && earlier.isStore() && earlier.stamp.pipe == store.stamp.pipe &&
        store.stamp.awaited[static_cast<size_t>(store.stamp.pipe)] <= earlier.stamp.epoch)
      return false;
    return encloses(store.loop, earlier.loop);
  }

  void compare(const Record& record, const Footprint& later, const Footprint& used) {
    const Footprint& earlier = *record.access;
    if (isKnown(earlier, later) || ordering_.orders(earlier.stamp, later.stamp, nullptr)) return;
    const Term depends = dependence(earlier, later, nullptr, [](Term term) { return term; });
    Term when = term::boolean(false);
    int64_t offset = 0;
    for (int64_t i = 0; i < used.length && !when.is(1) && !depends.is(1); ++i) {
      if (when.is(0)) offset = used.at.offset + i;
      when = when | (used.enabled(i) & record.left->touches(used.at.offset + i));
    }
    if (when = when & ~depends; !when.is(0)) add(earlier, later, nullptr, when, offset);
  }

  void compareOutOfStep(const Cluster& first, const Cluster& second) {
    if (!first.hull.isStore() && !second.hull.isStore()) return;
    const Loop* shared = commonLoop(first.hull.loop, second.hull.loop);
    const bool isInStep = first.hull.at.frame == second.hull.at.frame &&
                          (first.hull.loop == shared || second.hull.loop == shared);
    if (!isInStep) compareMembers(first, second, nullptr);
    for (const Loop* loop = shared; loop != nullptr; loop = loop->outer) compareMembers(first, second, loop);
  }

  void compareMembers(const Cluster& first, const Cluster& second, const Loop* across) {
    const Pairing pairing = across != nullptr ? Pairing::across(*across)
                                              : Pairing{commonLoop(first.hull.loop, second.hull.loop), true};
    std::optional<bool> hullsMeet;
    for (const Footprint* earlier : first.members) {
      std::optional<bool> meetsHull;
      for (const Footprint* later : second.members) {
        if ((across == nullptr && earlier->stamp.serial >= later->stamp.serial) ||
            isKnown(*earlier, *later) || isWithinInstruction(*earlier, across) ||
            ordering_.orders(earlier->stamp, later->stamp, across != nullptr ? &across->handover : nullptr))
          continue;
        deadline_.check();
        if (!hullsMeet) hullsMeet = !overlap(symbols_, first.hull, second.hull, pairing).is(0);
        if (!*hullsMeet) return;
        if (!meetsHull) meetsHull = !overlap(symbols_, *earlier, second.hull, pairing).is(0);
        if (!*meetsHull) break;
        comparePair(*earlier, *later, across, pairing);
      }
    }
  }

  /// The iterations of a copy are parts of one instruction.
  static bool isWithinInstruction(const Footprint& access, const Loop* across) {
    return across != nullptr && across->op == access.op;
  }

  void comparePair(const Footprint& earlier, const Footprint& later, const Loop* across, Pairing pairing) {
    pairing.only = [&, order = pairing.only](Substitution& rename) {
      const Term independent = ~dependence(earlier, later, across, std::ref(rename));
      return order ? order(rename) & independent : independent;
    };
    Footprint left = narrowed(earlier);
    forEachPage(earlier.at, earlier.length, [&](const Position& page, size_t, size_t, size_t) {
      for (const Footprint* store : stores_[page]) {
        const bool isBetween = store->stamp.serial > earlier.stamp.serial &&
                               (across != nullptr || store->stamp.serial < later.stamp.serial);
        if (isBetween && covers(*store, earlier) && share(*store, left)) left = without(left, *store);
      }
    });
    const Term when = overlap(symbols_, left, narrowed(later), pairing);
    if (!when.is(0)) add(earlier, later, across, when, later.at.offset);
  }

  void pairIndexed(const Footprint& earlier, const Footprint& later) {
    if (!earlier.isStore() && !later.isStore()) return;
    const auto note = [&](const Loop* across) {
      if (!isWithinInstruction(earlier, across) &&
          !ordering_.orders(earlier.stamp, later.stamp, across != nullptr ? &across->handover : nullptr) &&
          !dependence(earlier, later, across, [](Term) { return wide(-1); }).is(1))
        races.push_back(
            {Race::Kind::Indexed, &earlier, &later, across, term::boolean(true), later.at.offset});
    };
    if (earlier.stamp.serial < later.stamp.serial) note(nullptr);
    for (const Loop* loop = commonLoop(earlier.loop, later.loop); loop != nullptr; loop = loop->outer)
      note(loop);
  }

  Symbols& symbols_;
  const Ordering& ordering_;
  const Deadline& deadline_;
  const LiveBytes& live_;
  std::map<Position, std::array<std::vector<Record>, 2>> pages_;  ///< The loads, and the stores.
  std::map<Position, std::vector<const Footprint*>> stores_;
  std::set<std::pair<const ir::Op*, const ir::Op*>> certain_;
};

}  // namespace

std::vector<Race> findRaces(Symbols& symbols, const std::deque<Footprint>& accesses, const Ordering& ordering,
                            const Deadline& deadline, const LiveBytes& live) {
  std::map<isa::BufferId, std::vector<const Footprint*>> buffers;
  for (const Footprint& access : accesses) buffers[access.at.buffer].push_back(&access);
  Finder finder(symbols, ordering, deadline, live);
  for (const auto& [buffer, own] : buffers) {
    if (std::ranges::any_of(own, &Footprint::isStore)) finder.search(own);
  }
  std::ranges::sort(finder.races, {}, [](const Race& race) {
    return std::tuple(race.later->stamp.serial, !race.earlier->isStore(), race.earlier->stamp.serial,
                      race.offset);
  });
  return std::move(finder.races);
}

Fault faultOf(const ir::Function& function, const Race& race) {
  const Footprint& later = *race.later;
  const auto verb = [](const Footprint& access) { return access.isStore() ? "writes" : "reads"; };
  const std::string place = later.at.frame.isConstant() ? nameOf(function, later.at.buffer, race.offset)
                                                        : nameOf(function, later.at.buffer);
  return {Fault::Kind::Hazard,
          later.op->location,
          fmt::format("{} {} {}, which an earlier {} {}, with no {} between them", later.op->name,
                      verb(later), place, race.earlier->op->name, verb(*race.earlier),
                      remedyFor(race.earlier->stamp, later.stamp)),
          later.at.buffer,
          race.offset,
          race.earlier->op->location};
}

}  // namespace lanesmith::exec
