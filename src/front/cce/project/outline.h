// What a C++ file says on its face, without a preprocessor or a parser.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lanesmith::front::cce {

struct Word {
  std::string_view text;  ///< An identifier, a number, or one other character.
  int line = 0;
  bool isInDirective = false;
};

/// Less comments, strings and white space.
[[nodiscard]] std::vector<Word> wordsOf(std::string_view text);

struct Outline {
  /// A `__VEC_SCOPE__`, or the definition of a `__simd_vf__` function.
  struct Mark {
    int line = 0;
    int lastLine = 0;  ///< Of the `{` that follows.
    std::string name;  ///< Of the function, as far as the text tells.
    int functionLine = 0;
    size_t offset = 0;
  };

  explicit Outline(std::string_view text);

  std::vector<std::string> includes;
  std::vector<Mark> marks;
  std::set<std::string, std::less<>> named;    ///< The identifiers that start with a capital.
  std::set<std::string, std::less<>> defined;  ///< Those that it makes a class, a macro or a constant.
  bool hasEntry = false;                       ///< It has a `__global__` function.
  bool hasDeviceCode = false;                  ///< It has an `__aicore__` function.
  bool isAscendC = false;
  std::string digest;
};

}  // namespace lanesmith::front::cce
