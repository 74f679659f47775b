#include "exec/memory.h"

#include <algorithm>

#include "exec/symbols.h"
#include "support/error.h"
#include "support/limits.h"
#include "term/bounded.h"

namespace lanesmith::exec {
namespace {

using term::Term;

// Memory at computed addresses is a theory of arrays with no axioms: sound, and enough where two programs
// make the same accesses to the same contents.
term::Function uninterpreted(std::string name, int width) {
  return {.name = std::move(name),
          .width = width,
          .meaning = term::Function::Meaning::Open,
          .fact = "what lies at addresses that are computed from data"};
}
const term::Function kSelect = uninterpreted("memory.select", 8);
const term::Function kUpdate = uninterpreted("memory.update", 64);

bool anyEnabled(std::span<const Term> conditions) {
  return std::ranges::any_of(conditions, [](Term condition) { return !condition.is(0); });
}

}  // namespace

Position Position::of(const isa::Address& address) {
  if (address.offset.isConstant()) return fixed(address.buffer, address.offset.signedValue());
  if (!isBounded(address.offset)) return {address.buffer, address.offset, 0};
  const int64_t offset = toLinear(address.offset).constant;
  // An offset near the end of the range would overflow as bytes are counted from it.
  if (offset != static_cast<int32_t>(offset)) return {address.buffer, address.offset, 0};
  const Term frame = address.offset - term::wide(offset);
  return frame.isConstant() ? fixed(address.buffer, offset + frame.signedValue())
                            : Position{address.buffer, frame, offset};
}

bool Position::isComputed() const { return !isBounded(frame); }

bool Position::operator<(const Position& other) const {
  const auto key = [](const Position& at) {
    return std::tuple(at.buffer, at.frame.isConstant() ? -1 : int64_t{at.frame.node().id}, at.offset);
  };
  return key(*this) < key(other);
}

Memory::Page& Memory::page(const Position& start) {
  const auto [entry, isNew] = pages_.try_emplace(start);
  if (!isNew) return entry->second;
  if (std::ssize(pages_) * kPageBytes > limits::kTouchedBytes) {
    throw LimitExceeded("the program touches more than the limit of " +
                        std::to_string(limits::kTouchedBytes >> 20) + " MiB");
  }
  if (const auto contents = scattered_.find(start.buffer); contents != scattered_.end()) {
    readSnapshot(contents->second, start, entry->second.bytes);
  } else {
    initial_(start, entry->second.bytes);
  }
  return entry->second;
}

Term Memory::snapshot(isa::BufferId buffer) {
  Term& contents = snapshots_[buffer];
  if (!contents.isNone()) return contents;
  contents =
      scattered_.contains(buffer) ? scattered_[buffer] : pool_->variable(64, {space::kContents, buffer});
  for (const auto& [start, page] : pages_) {
    if (start.buffer != buffer || page.written.empty()) continue;
    for (int word = 0; word < kPageBytes; word += 8) {
      if (!anyEnabled(std::span(page.written).subspan(word, 8))) continue;
      contents = pool_->apply(
          kUpdate, {contents, (start + word).address(), join(std::span(page.bytes).subspan(word, 8))});
    }
  }
  return contents;
}

void Memory::readSnapshot(Term contents, const Position& at, std::span<Term> bytes) {
  int64_t next = 0;
  for (Term& byte : bytes) byte = pool_->apply(kSelect, {contents, (at + next++).address()});
}

void Memory::read(const Position& at, std::span<Term> bytes) {
  if (at.isComputed()) return readSnapshot(snapshot(at.buffer), at, bytes);
  forEachPage(at, bytes.size(), [&](const Position& start, size_t first, size_t done, size_t count) {
    std::copy_n(&page(start).bytes[first], count, &bytes[done]);
  });
}

void Memory::write(const Position& at, std::span<const Term> bytes, std::span<const Term> enabled) {
  if (at.isComputed()) {
    Term contents = snapshot(at.buffer);
    for (int64_t i = 0; i < std::ssize(bytes); ++i) {
      contents = ite(enabled[i], pool_->apply(kUpdate, {contents, (at + i).address(), bytes[i]}), contents);
    }
    std::erase_if(pages_, [&](const auto& entry) { return entry.first.buffer == at.buffer; });
    scattered_[at.buffer] = snapshots_[at.buffer] = contents;
    return;
  }
  snapshots_.erase(at.buffer);
  forEachPage(at, bytes.size(), [&](const Position& start, size_t first, size_t done, size_t count) {
    if (!anyEnabled(enabled.subspan(done, count))) return;
    Page& target = page(start);
    target.written.resize(kPageBytes, term::boolean(false));
    for (size_t i = 0; i < count; ++i) {
      const Term when = enabled[done + i];
      if (when.is(0)) continue;
      Term& byte = target.bytes[first + i];
      Term& written = target.written[first + i];
      byte = when.is(1) ? bytes[done + i] : ite(when, bytes[done + i], byte);
      written = when.is(1) ? when : written | when;
    }
  });
}

}  // namespace lanesmith::exec
