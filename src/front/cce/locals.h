// The contents of a kernel's variables at one point of its execution.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "front/cce/affine.h"
#include "front/cce/syntax.h"

namespace lanesmith::front::cce {

/// A byte of a variable or a temporary. Objects are numbered as they are made.
struct Local {
  int object = 0;
  int64_t offset = 0;

  auto operator<=>(const Local&) const = default;
};

/// A pointer to one of several locals, depending on a run-time condition.
struct Ambiguous {
  bool operator==(const Ambiguous&) const = default;
};

struct Part;
using Parts = std::vector<Part>;

/// Nothing; an integer or a pointer into memory; a float, register, mask or align state; a pointer to a
/// local; or the initialised parts of a class or an array.
using Value = std::variant<std::monostate, Affine, ir::ValueId, Local, Ambiguous, Parts>;

/// Something that is no aggregate, with the type that it was stored as.
struct Cell {
  Value value;
  const Type* type = nullptr;

  bool operator==(const Cell&) const;
};

struct Part {
  int64_t offset = 0;
  Cell cell;

  bool operator==(const Part&) const = default;
};

/// Only a constant will do here. A loop that meets this is unrolled, if it can be.
class NotConstant : public Error {
 public:
  using Error::Error;
};

/// Objects are bytes laid out as Clang lays them out, which gives unions and reference casts their meaning.
class Locals {
 public:
  /// `number` is above that of every object so far.
  void create(int number, int64_t bytes, std::string name);
  /// Ends the objects from `first` on.
  void release(int first);
  [[nodiscard]] const std::string& nameOf(Local at) const { return objects_.at(at.object).name; }

  /// The cells in `bytes` from `at`. Throws `Error` outside a live object, and if the range cuts a cell.
  [[nodiscard]] Parts read(Local at, int64_t bytes, const Location& where) const;
  /// Replaces them.
  void write(Local at, int64_t bytes, const Parts& parts, const Location& where);

  /// Null where nothing is stored.
  [[nodiscard]] const Cell* find(Local at) const;
  void set(Local at, Cell cell) { cells_.insert_or_assign(at, std::move(cell)); }
  [[nodiscard]] Parts cellsOf(int object) const { return read({object, 0}, objects_.at(object).bytes, {}); }
  [[nodiscard]] bool isLive(int object) const { return objects_.contains(object); }
  /// The cells of this state's objects that `later` holds otherwise.
  [[nodiscard]] std::vector<Local> changedIn(const Locals& later) const;

 private:
  struct Object {
    int64_t bytes = 0;
    std::string name;
  };
  std::map<int, Object> objects_;
  std::map<Local, Cell> cells_;
};

}  // namespace lanesmith::front::cce
