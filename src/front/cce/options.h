// The constants that select the form of an instruction: dists, parts, roundings and the like.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lanesmith::front::cce {

struct Option {
  std::string name;      ///< In CCE.
  std::string spelling;  ///< In VPTO.
  int64_t number = 0;
};

/// One enumeration of the built-in header.
struct Family {
  std::string type;
  std::vector<Option> options;
  /// Where there is one, each enumerator is this and an option's name, and the option is a constant of a
  /// type of its own, so that it can be a template argument. Otherwise the options are the enumerators.
  std::string prefix;

  [[nodiscard]] const Option* numbered(int64_t number) const;
  [[nodiscard]] const Option* spelled(std::string_view spelling) const;
};

[[nodiscard]] const std::vector<Family>& families();
/// Null if `type` names no family.
[[nodiscard]] const Family* findFamily(std::string_view type);

}  // namespace lanesmith::front::cce
