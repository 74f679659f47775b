#include "front/cce/locals.h"

#include <fmt/format.h>

namespace lanesmith::front::cce {

bool Cell::operator==(const Cell& other) const { return type == other.type && value == other.value; }

void Locals::create(int number, int64_t bytes, std::string name) {
  objects_[number] = {bytes, std::move(name)};
}

void Locals::release(int first) {
  objects_.erase(objects_.lower_bound(first), objects_.end());
  cells_.erase(cells_.lower_bound({first, 0}), cells_.end());
}

Parts Locals::read(Local at, int64_t bytes, const Location& where) const {
  if (bytes == 0) return {};
  const auto object = objects_.find(at.object);
  if (object == objects_.end()) throw Error(where, "this uses an object whose lifetime has ended");
  const auto name = [&] {
    return object->second.name.empty() ? "a temporary" : "'" + object->second.name + "'";
  };
  if (at.offset < 0 || bytes > object->second.bytes || at.offset > object->second.bytes - bytes) {
    throw Error(where, fmt::format("this access lies outside {}", name()));
  }
  Parts parts;
  auto cell = cells_.lower_bound(at);
  if (cell != cells_.begin() && std::prev(cell)->first.object == at.object) --cell;
  for (; cell != cells_.end() && cell->first < Local{at.object, at.offset + bytes}; ++cell) {
    const int64_t begin = cell->first.offset - at.offset;
    const int64_t end = begin + cell->second.type->bytes;
    if (end <= 0) continue;
    if (begin < 0 || end > bytes) {
      throw Error(where, fmt::format("an access to part of a '{}' in {} is not supported",
                                     cell->second.type->name, name()));
    }
    parts.push_back({begin, cell->second});
  }
  return parts;
}

void Locals::write(Local at, int64_t bytes, const Parts& parts, const Location& where) {
  for (const Part& old : read(at, bytes, where)) cells_.erase({at.object, at.offset + old.offset});
  for (const Part& part : parts) set({at.object, at.offset + part.offset}, part.cell);
}

const Cell* Locals::find(Local at) const {
  const auto found = cells_.find(at);
  return found == cells_.end() ? nullptr : &found->second;
}

std::vector<Local> Locals::changedIn(const Locals& later) const {
  std::vector<Local> changed;
  for (const auto& [at, cell] : cells_) {
    const Cell* other = later.find(at);
    if (other == nullptr || *other != cell) changed.push_back(at);
  }
  for (const auto& [at, cell] : later.cells_) {
    if (objects_.contains(at.object) && !cells_.contains(at)) changed.push_back(at);
  }
  return changed;
}

}  // namespace lanesmith::front::cce
