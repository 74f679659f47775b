#include "exec/memory.h"

#include <algorithm>

#include "support/error.h"
#include "support/limits.h"
#include "term/bounded.h"

namespace lanesmith::exec {
namespace {

using term::Term;

// Opaque contents are a theory of arrays with no axioms: sound, and enough where two programs make the same
// accesses to the same contents.
term::Function uninterpreted(std::string name, int width) {
  return {.name = std::move(name),
          .width = width,
          .meaning = term::Function::Meaning::Open,
          .fact = "what lies at addresses that are not known to be apart"};
}
const term::Function kSelect = uninterpreted("memory.select", 8);
const term::Function kUpdate = uninterpreted("memory.update", 64);

}  // namespace

std::shared_ptr<Memory::Page>& Memory::find(const Position& start) {
  std::shared_ptr<Page>& page = pages_[start];
  if (page != nullptr) return page;
  page = std::make_shared<Page>();
  if (std::ssize(pages_) * kPageBytes > limits::kTouchedBytes) {
    throw LimitExceeded("the program touches more than the limit of " +
                        std::to_string(limits::kTouchedBytes >> 20) + " MiB");
  }
  if (const Term base = baseOf(start.buffer); !base.isNone()) {
    select(base, start, page->bytes);
  } else {
    initial_(start, page->bytes);
  }
  return page;
}

Term Memory::baseOf(isa::BufferId buffer) const {
  const auto known = buffers_.find(buffer);
  return known == buffers_.end() ? Term{} : known->second.base;
}

std::span<const Cluster> Memory::storesTo(isa::BufferId buffer) const {
  const auto known = buffers_.find(buffer);
  return known == buffers_.end() ? std::span<const Cluster>{} : known->second.stores.all();
}

std::vector<isa::BufferId> Memory::buffers() const {
  std::vector<isa::BufferId> all;
  for (const auto& [id, buffer] : buffers_) {
    if (!buffer.base.isNone() || !buffer.stores.all().empty()) all.push_back(id);
  }
  return all;
}

void Memory::select(Term contents, const Position& at, std::span<Term> bytes) {
  int64_t offset = at.offset;
  for (Term& byte : bytes) byte = symbols_->pool().apply(kSelect, {contents, at.frame, term::wide(offset++)});
}

bool Memory::isSettled(const Buffer& buffer, const Loop* open) const {
  return std::ranges::all_of(buffer.stores.all(), [&](const Cluster& stores) {
    return encloses(commonLoop(stores.hull.loop, open), buffer.basedIn);
  });
}

Term Memory::contents(isa::BufferId id, const Loop* open) {
  Buffer& buffer = buffers_[id];
  if (!buffer.contents.isNone()) return buffer.contents;
  Term contents = buffer.base.isNone() ? symbols_->pool().variable(64, {space::kContents, id}) : buffer.base;
  std::map<Position, const Loop*> frames;
  for (const Cluster& stores : buffer.stores.all()) frames.emplace(stores.hull.at.origin(), stores.hull.loop);
  for (const auto& [origin, loop] : frames) {
    std::vector<Term> bound;
    for (const Loop* each : nestOf(loop)) {
      if (!encloses(each, open)) bound.push_back(each->variable);
    }
    std::ranges::sort(bound, term::precedes);
    std::vector<Term> body{origin.frame};
    for (auto next = pages_.lower_bound(origin + INT64_MIN);
         next != pages_.end() && next->first.origin() == origin; ++next) {
      const auto& [start, page] = *next;
      for (size_t word = 0; word < page->written.size(); word += 8) {
        const Term written = join(std::span(page->written).subspan(word, 8));
        if (written.is(0)) continue;
        const Term offset = term::wide(start.offset + word);
        const Term value = join(std::span(page->bytes).subspan(word, 8));
        if (bound.empty()) {
          contents = symbols_->pool().apply(kUpdate, {contents, origin.frame, offset, value, written});
        } else {
          body.insert(body.end(), {offset, normalForm_(value), written});
        }
      }
    }
    if (!bound.empty()) contents = symbols_->summary(64, body, bound, {contents});
  }
  return buffer.contents = contents;
}

void Memory::reset(isa::BufferId buffer, Term contents, const Loop* open) {
  std::erase_if(pages_, [&](const auto& entry) { return entry.first.buffer == buffer; });
  buffers_[buffer] = {contents, open, contents};
}

const Footprint* Memory::conflict(const Footprint& access) const {
  for (const Cluster& stores : storesTo(access.at.buffer)) {
    const Footprint& hull = stores.hull;
    if (hull.at.frame == access.at.frame && encloses(hull.loop, access.loop)) continue;
    const Pairing pairing{commonLoop(hull.loop, access.loop), true};
    if (access.at.isComputed() || mayOverlap(*symbols_, stores, {access, {&access}}, pairing))
      return stores.members[0];
  }
  return nullptr;
}

bool Memory::read(const Footprint& access, const Position& at, std::span<Term> bytes) {
  const bool isOpaque = at.isComputed() || conflict(access) != nullptr;
  const bool isKnown = !isOpaque || isSettled(buffers_[at.buffer], access.loop);
  if (isOpaque)
    select(isKnown ? contents(at.buffer, access.loop) : symbols_->unknown(64, variablesOf(access.loop)), at,
           bytes);
  if (at.isComputed()) return isKnown;
  forEachPage(at, bytes.size(), [&](const Position& start, size_t first, size_t done, size_t count) {
    const Page& page = *find(start);
    if (!isOpaque) return void(std::copy_n(&page.bytes[first], count, &bytes[done]));
    // No other store overlaps one of this frame and this iteration.
    for (size_t i = 0; i < count && !page.written.empty(); ++i)
      bytes[done + i] = ite(page.written[first + i], page.bytes[first + i], bytes[done + i]);
  });
  return isKnown;
}

void Memory::write(const Footprint& store, std::span<const Term> bytes) {
  const Position& at = store.at;
  if (at.isComputed()) {
    Term all = contents(at.buffer, store.loop);
    for (int64_t i = 0; i < store.length; ++i) {
      const Term offset = term::wide(store.at.offset + i);
      all = ite(store.enabled(i), symbols_->pool().apply(kUpdate, {all, at.frame, offset, bytes[i]}), all);
    }
    return reset(at.buffer, all, store.loop);
  }
  Buffer& buffer = buffers_[at.buffer];
  buffer.contents = {};
  buffer.stores.add(store);
  forEachPage(store.at, bytes.size(), [&](const Position& start, size_t first, size_t done, size_t count) {
    std::shared_ptr<Page>& page = find(start);
    if (page.use_count() > 1) page = std::make_shared<Page>(*page);
    page->written.resize(kPageBytes, term::boolean(false));
    for (size_t i = 0; i < count; ++i) {
      const Term when = store.enabled(static_cast<int64_t>(done + i));
      if (when.is(0)) continue;
      Term& byte = page->bytes[first + i];
      Term& written = page->written[first + i];
      byte = when.is(1) ? bytes[done + i] : ite(when, bytes[done + i], byte);
      written = when.is(1) ? when : written | when;
    }
  });
}

}  // namespace lanesmith::exec
