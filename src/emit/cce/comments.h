// The author's comments, each with the statements that it speaks of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"

namespace lanesmith::emit::cce {

class Comments {
 public:
  Comments() = default;
  /// Those between `braces` in `text`, which is the text of `file`.
  Comments(std::string file, std::string_view text, const ir::Span& braces);

  /// Each of these gives a comment only once. The lines above the paragraph of the statement at `where`:
  [[nodiscard]] std::vector<std::string> above(const Location& where);
  /// What follows that statement on its line.
  [[nodiscard]] std::string beside(const Location& where);
  /// What follows the declaration of `name`.
  [[nodiscard]] std::string besideDeclarationOf(const std::string& name);

 private:
  struct Comment {
    std::string text;
    bool isAbove = false;
    int first = 0;  ///< The lines of the code that it speaks of.
    int last = 0;
    std::string lastName;  ///< The word before the `;` that it follows.
  };

  /// The line between the braces from which `where` was reached; 0 if there is none.
  [[nodiscard]] int lineOf(const Location& where) const;

  std::string file_;
  int first_ = 0;
  int last_ = 0;
  std::vector<Comment> comments_;
};

}  // namespace lanesmith::emit::cce
