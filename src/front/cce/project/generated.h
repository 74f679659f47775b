// What an operator's build generates for its kernels, from the operator's host code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "front/cce/project/source_tree.h"

namespace lanesmith::front::cce {

/// The structs that the host code describes with `BEGIN_TILING_DATA_DEF`.
class TilingStructs {
 public:
  explicit TilingStructs(SourceTree& tree);

  /// C++ that defines those of `wanted` that are such structs, each as the file nearest to `user` has it.
  [[nodiscard]] std::string define(const std::set<std::string>& wanted, const Path& user) const;

 private:
  struct Struct {
    Path file;
    std::string members;
    std::set<std::string> types;
  };
  void read(const Path& file);
  void define(const std::string& name, const Path& user, std::set<std::string>& done,
              std::string& text) const;

  std::multimap<std::string, Struct> structs_;
};

/// `NAME=VALUE` for each of `wanted` that is `DTYPE_*` or `ORIG_DTYPE_*`. The types are those of the first
/// build that the operator of `source` lists for this chip, or else float.
[[nodiscard]] std::vector<std::string> elementTypeMacros(const std::set<std::string>& wanted,
                                                         const Path& source);

}  // namespace lanesmith::front::cce
