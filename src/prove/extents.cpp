// A buffer's size is unknown. All that the domain says is that it holds the bytes which the source touches.
#include <algorithm>

#include <fmt/format.h>

#include "exec/naming.h"
#include "prove/goals.h"

namespace lanesmith::prove {
namespace {

using exec::Footprint;
using exec::Position;
using term::Term;
using term::wide;

/// That `a` is at most `b`, and not just by wrapping round.
Term atMost(Term a, Term b) { return sle(wide(0), b - a) & slt(b - a, wide(int64_t{1} << 62)); }

/// The bytes of one buffer that are known to exist.
class Extent {
 public:
  void include(const Footprint& access) {
    const bool sure = access.sureBegin != access.sureEnd;
    // Where bytes are in doubt one by one, all that is known is that some byte of the footprint is touched.
    const int64_t begin = sure ? access.sureBegin : access.uniform ? 0 : access.length - 1;
    const int64_t end = sure ? access.sureEnd : access.uniform ? access.length : 1;
    const Span span{access.at.frame, access.when, access.at.offset + begin, access.at.offset + end};
    if (access.at.isComputed() || !access.enabled.empty()) byData_.emplace(access.at, access);
    if (access.at.isComputed()) return;
    include(span);
    if (!access.exactLength.isNone())
      include({span.frame + access.exactLength, access.when, access.at.offset - 1, access.at.offset});
    if (access.period.isNone()) return;
    const term::Linear frame = toLinear(span.frame);
    const Term stride = wide(frame.coefficient(access.period.node()));
    if (!sure || stride.is(0)) return;
    const Term first = span.frame - access.period * stride;
    include({first, span.when, span.begin, span.end});
    include({first + lastBelow(access.period) * stride, span.when, span.begin, span.end});
  }

  /// The condition that the bytes exist, or end at most `slack` bytes past those that do.
  [[nodiscard]] Term holds(const Position& at, Term length, int64_t slack) const {
    const Term begin = at.address();
    const Term end = begin + length;
    Term started = atMost(wide(0), begin);
    Term ended = atMost(end, wide(slack));
    const auto [first, last] = byData_.equal_range(at);
    Term repeated = term::boolean(false);
    for (auto same = first; same != last; ++same)
      repeated =
          repeated | (term::boolean(same->second.sureBegin == 0) & sle(length, wide(same->second.sureEnd)));
    if (repeated.is(1)) return repeated;
    for (const Span& span : spans_) {
      if (!started.is(1)) started = started | (span.when & atMost(span.frame + wide(span.begin), begin));
      if (!ended.is(1)) ended = ended | (span.when & atMost(end, span.frame + wide(span.end + slack)));
    }
    return repeated | (started & ended);
  }

  void include(int64_t knownSize) { include({wide(0), term::boolean(true), 0, knownSize}); }

  [[nodiscard]] bool repeats(const Footprint& access) const {
    const auto [first, last] = byData_.equal_range(access.at);
    return std::any_of(first, last, [&](const auto& same) {
      return same.second.when == access.when && same.second.length == access.length &&
             (same.second.uniform || same.second.enabled == access.enabled);
    });
  }

 private:
  struct Span {
    Term frame;
    Term when;
    int64_t begin;
    int64_t end;
  };

  void include(const Span& span) {
    const auto same = std::ranges::find_if(
        spans_, [&](const Span& other) { return other.frame == span.frame && other.when == span.when; });
    if (same == spans_.end()) return spans_.push_back(span);
    same->begin = std::min(same->begin, span.begin);
    same->end = std::max(same->end, span.end);
  }

  std::vector<Span> spans_;
  std::multimap<Position, Footprint> byData_;  ///< The accesses whose bytes the data chooses.
};

Term writtenAt(const exec::Memory& memory, const Position& at) {
  const int64_t byte = at.offset & (exec::kPageBytes - 1);
  const auto page = memory.pages().find(at + -byte);
  return page == memory.pages().end() || page->second.written.empty() ? term::boolean(false)
                                                                      : page->second.written[byte];
}

/// The condition that a masked store writes a byte which neither `extent` nor the source's own stores vouch
/// for.
Term straysBeyond(const Footprint& store, const Extent& extent, const exec::Memory& source,
                  const exec::Memory& target) {
  Term strays = term::boolean(false);
  Term vouched = term::boolean(false);
  for (int64_t i = store.length; i-- > 0;) {
    const Position at = store.at + i;
    const Term own = writtenAt(source, at);
    vouched = vouched | own;
    const Term written = writtenAt(target, at);
    if (written == own || written.is(0)) continue;
    strays = strays |
             (written & ~(own | (vouched & atMost(wide(0), at.address())) | extent.holds(at, wide(1), 0)));
  }
  return strays;
}

exec::Fault faultOf(const Question& question, const Footprint& access) {
  const Position last = access.at + (access.at.offset < 0 ? 0 : access.length - 1);
  const std::string place = exec::nameOf(question.function(), last.buffer, last.offset);
  const std::string beyond = access.isStore || last.offset < 0
                                 ? "outside"
                                 : fmt::format("more than {} bytes past", question.options.overRead);
  return {exec::Fault::Kind::OutOfRange, access.op->location,
          fmt::format("{} {} {}, {} what the source touches", access.op->name,
                      access.isStore ? "writes" : "reads", place, beyond),
          last.buffer, last.offset};
}

}  // namespace

std::vector<Goal> extentGoals(const Question& question, exec::Outcome& source, exec::Outcome& target) {
  std::map<isa::BufferId, Extent> extents;
  for (const Footprint& access : source.footprints) extents[access.at.buffer].include(access);
  extents[isa::kUnifiedBuffer].include(ir::kUnifiedBufferBytes);
  for (int argument = 0; argument < std::ssize(question.function().body.arguments); ++argument) {
    const auto given = question.options.arguments.find(argument);
    if (given != question.options.arguments.end()) extents[argument].include(std::ssize(given->second.bytes));
    // A buffer that only the target writes, and nobody compares, is its scratch space.
    const auto isScratch = [&](const Footprint& access) {
      return access.isStore && access.at.buffer == argument;
    };
    if (!question.compares(argument) && std::ranges::any_of(target.footprints, isScratch)) {
      extents[argument].include(exec::capacityOf(question.function(), argument));
    }
  }

  std::vector<Goal> goals;
  for (const Footprint& access : target.footprints) {
    const Extent& extent = extents[access.at.buffer];
    if (extent.repeats(access)) continue;
    const bool mayOverRead = !access.isStore && access.at.buffer != isa::kUnifiedBuffer;
    const Term length = access.exactLength.isNone() ? wide(access.length) : access.exactLength;
    Term strays = access.when & ~extent.holds(access.at, length, mayOverRead ? question.options.overRead : 0);
    const bool paged = !access.at.isComputed() && !target.memory.scattered().contains(access.at.buffer);
    if (!strays.is(0) && access.isStore && paged)
      strays = straysBeyond(access, extent, source.memory, target.memory);
    if (!strays.is(0)) goals.push_back(Goal::avoiding(Side::Target, faultOf(question, access), strays));
  }
  return goals;
}

}  // namespace lanesmith::prove
