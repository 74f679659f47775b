#include "prove/check/coverage.h"

#include <algorithm>

namespace lanesmith::prove {

using term::Term;

void Coverage::add(const exec::Footprint& access) {
  exec::forEachPage(access.at, access.length, [&](const exec::Position& page, size_t, size_t, size_t) {
    std::vector<const exec::Footprint*>& known = pages_[page];
    const auto isSame = [&](const exec::Footprint* other) {
      return other->at == access.at && other->length == access.length && other->when == access.when &&
             other->mask == access.mask;
    };
    if (std::ranges::none_of(known, isSame)) known.push_back(&access);
  });
}

std::vector<Term> Coverage::coveredBytes(const exec::Footprint& access) const {
  std::vector<Term> covered(access.length, term::boolean(false));
  exec::forEachPage(access.at, access.length,
                    [&](const exec::Position& page, size_t, size_t done, size_t count) {
                      const auto known = pages_.find(page);
                      for (size_t i = done; known != pages_.end() && i < done + count; ++i) {
                        const Term own = access.enabled(static_cast<int64_t>(i));
                        for (const exec::Footprint* other : known->second) {
                          const Term theirs = other->touches(access.at.offset + static_cast<int64_t>(i));
                          covered[i] = theirs == own ? own : covered[i] | theirs;
                          if (covered[i] == own || covered[i].is(1)) break;
                        }
                      }
                    });
  return covered;
}

Term Coverage::misses(const exec::Footprint& access, bool orLater) const {
  const std::vector<Term> covered = coveredBytes(access);
  Term missed = term::boolean(false);
  Term later = term::boolean(false);
  for (int64_t i = access.length; i-- > 0;) {
    if (orLater && !later.is(1)) later = later | covered[i];
    if (covered[i] != access.enabled(i) && !covered[i].is(1))
      missed = missed | (access.enabled(i) & ~(orLater ? later : covered[i]));
  }
  return missed;
}

}  // namespace lanesmith::prove
