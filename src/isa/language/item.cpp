#include "isa/language/item.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::isa {
namespace {

template <typename T>
const T& as(const Item& item, std::string_view what) {
  const T* found = item.get<T>();
  if (found == nullptr) item.expected(what);
  return *found;
}

}  // namespace

std::span<const Slot> Vector::setCells(size_t first, size_t count) const {
  const auto some = std::span(*cells).subspan(first, count);
  if (const auto unset = std::ranges::find(some, kUnset); unset != some.end()) {
    throw Error(
        fmt::format("{} {} is not set", cellBits == 1 ? "bit" : "byte", first + (unset - some.begin())));
  }
  return some;
}

Bits Vector::lane(Assembler& assembler, size_t index) const {
  if (laneBits < cellBits) {
    const size_t low = index * laneBits;
    return assembler.extract(assembler.bitsOf(setCells(low / cellBits, 1)[0]),
                             static_cast<int>(low % cellBits), laneBits);
  }
  const size_t count = laneBits / cellBits;
  return assembler.join(setCells(index * count, count));
}

Vector Vector::viewed(int64_t width) const {
  const int lane = checkedWidth(width);
  if (bits() % lane != 0 || (lane % cellBits != 0 && cellBits % lane != 0)) {
    throw Error(fmt::format("a vector of {} bits has no lanes of {}", bits(), lane));
  }
  return {cells, cellBits, lane};
}

int64_t Item::integer() const { return as<int64_t>(*this, "a known integer"); }
const std::string& Item::text() const { return as<std::string>(*this, "a string"); }
ir::Element Item::element() const { return as<ir::Element>(*this, "an element type"); }
const std::vector<Item>& Item::list() const { return *as<List>(*this, "a list"); }
const Bits& Item::bits() const { return as<Bits>(*this, "bits"); }
const Pointer& Item::pointer() const { return as<Pointer>(*this, "an address"); }
const Vector& Item::vector() const { return as<Vector>(*this, "a vector"); }
const Fact& Item::fact() const { return *as<const Fact*>(*this, "a fact"); }

bool Item::isKnown() const {
  if (is<List>()) return std::ranges::all_of(list(), &Item::isKnown);
  return !is<Bits>() && !is<Pointer>() && !is<Guarded>() && !is<Vector>();
}

std::string Item::describe() const {
  if (is<None>()) return "none";
  if (is<Unset>()) return "a result that is not set";
  if (is<Unspecified>()) return "unspecified";
  if (is<int64_t>()) return std::to_string(integer());
  if (is<std::string>()) return fmt::format("\"{}\"", text());
  if (is<ir::Element>()) return std::string(ir::spelling(element()));
  if (is<List>()) return fmt::format("a list of {}", list().size());
  if (is<Bits>()) return fmt::format("{} bits", bits().width);
  if (is<Pointer>()) return "an address";
  if (is<Guarded>()) return "a 'when'";
  if (is<Vector>()) return fmt::format("a vector of {} bits", vector().bits());
  return is<const Fact*>() ? "a fact" : "a function";
}

void Item::expected(std::string_view what) const {
  throw Error(fmt::format("expected {}, found {}", what, describe()));
}

Item listOf(std::vector<Item> items) { return {std::make_shared<const std::vector<Item>>(std::move(items))}; }

Item vectorOf(std::vector<Slot> cells, int cellBits, int laneBits) {
  return {Vector{std::make_shared<std::vector<Slot>>(std::move(cells)), cellBits, laneBits}};
}

bool same(const Item& a, const Item& b) {
  if (a.value.index() != b.value.index()) return false;
  if (a.is<int64_t>()) return a.integer() == b.integer();
  if (a.is<ir::Element>()) return a.element() == b.element();
  if (a.is<std::string>()) return a.text() == b.text();
  if (a.is<List>()) return std::ranges::equal(a.list(), b.list(), same);
  if (!a.is<None>()) a.expected("an integer, a string, a type or a list");
  return true;
}

bool contains(std::span<const Item> items, const Item& wanted) {
  return std::ranges::any_of(items, [&](const Item& item) { return same(item, wanted); });
}

Bits toBits(Assembler& assembler, const Item& item, int width) {
  if (const auto* value = item.get<int64_t>()) {
    const term::Term bits = term::constant(width, static_cast<uint64_t>(*value));
    if (bits.value() != static_cast<uint64_t>(*value) && bits.signedValue() != *value) {
      throw Error(fmt::format("{} does not fit in {} bits", *value, width));
    }
    return assembler.constant(width, bits.value());
  }
  if (item.is<Unspecified>()) {
    assembler.traits().arbitrary = true;
    const auto make = [width](Machine& machine, const Inputs&, std::span<term::Term> out) {
      out[0] = machine.arbitrary(width);
    };
    return assembler.bitsOf(assembler.call(make, {}, width, 1));
  }
  if (!item.is<Bits>() || item.bits().width != width) item.expected(fmt::format("{} bits", width));
  return item.bits();
}

std::vector<Item> elementsOf(Assembler& assembler, const Item& item) {
  const auto* vector = item.get<Vector>();
  if (vector == nullptr) return item.list();
  std::vector<Item> lanes;
  lanes.reserve(vector->size());
  for (size_t index = 0; index < vector->size(); ++index) lanes.push_back({vector->lane(assembler, index)});
  return lanes;
}

}  // namespace lanesmith::isa
