// What a function finds when it starts. Each unknown number, pointer or register becomes an argument.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "front/cce/extracted.h"
#include "front/cce/integers.h"
#include "front/cce/locals.h"

namespace lanesmith::front::cce {

class Inputs {
 public:
  /// `objects` is the number of the next object.
  Inputs(Code& code, Integers& integers, Locals& locals, int& objects)
      : code_(code), integers_(integers), locals_(locals), objects_(objects) {}

  /// A new argument of the function.
  Value argument(const Type& type, const std::string& name);

  /// Makes the variable, and the objects that it points at. `isKept` keeps a plain one as an argument even
  /// if nothing reads it.
  Local add(const Root& root, bool isKept);
  /// Gives new arguments to the object at `address`, and to what could be changed through it.
  void forget(const Value& address, const Type& type);
  /// Notes which arguments can still be spelt in C++ at this point.
  void enterScope();
  /// What the variables, and the objects that they lead to, hold now, by their spellings in C++.
  [[nodiscard]] std::vector<std::pair<std::string, Cell>> held() const;

  /// The registers and masks, and with `withScalars` the numbers, that have changed since `entry` and that
  /// the code around the function can see. Each has the name of the argument that it started as.
  [[nodiscard]] std::map<std::string, Cell> outputs(const Locals& entry, bool withScalars) const;
  /// Drops the arguments that nothing reads, and gives the others names that differ.
  [[nodiscard]] Extracted name(ir::Function function, const Unit& unit) const;

 private:
  /// The way from a variable to a part of an object.
  struct Path {
    std::string name;      ///< `this.tiling.rows`
    std::string spelling;  ///< `this->tiling->rows`
    std::string joint = ".";
    int pointers = 0;               ///< How many it has followed.
    std::optional<int64_t> likely;  ///< Of the field at its end.

    [[nodiscard]] Path to(const Field& field, const Type& owner) const;
  };
  struct Object {
    const Type* type = nullptr;
    Path path;
    bool isVisible = false;
  };
  struct Input {
    Local at;
    Value value;
    std::string name;
    std::string spelling;
    bool isComputed = false;  ///< By code of the function that has no model.
    std::optional<int64_t> likely;
  };

  Local create(const Type& type, const Path& path, bool isVisible);
  void fill(Local at, const Type& type, const Path& path);
  void gather(Local at, const Type& type, const Path& path,
              std::vector<std::pair<std::string, Cell>>& cells) const;
  void fillPointer(Local at, const Type& type, const Path& path);
  void forgetWithin(Local at, const Type& type, const Path& path, Local begin, int64_t bytes);

  Code& code_;
  Integers& integers_;
  Locals& locals_;
  int& objects_;
  std::map<int, Object> known_;
  std::map<std::string, Local> roots_;  ///< A later variable hides an earlier one of its name.
  std::map<ValueId, Input> inputs_;
  std::set<ValueId> kept_;
  std::set<int> forgetting_;  ///< The objects that are being filled again, for pointers may form a cycle.
  ValueId newest_ = 0;
};

}  // namespace lanesmith::front::cce
