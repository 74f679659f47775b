// How the code around new code is written: its indentation, its namespaces, and its names for things.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "emit/cce.h"

namespace lanesmith::emit::cce {

using Words = std::set<std::string, std::less<>>;

[[nodiscard]] Words wordsIn(std::string_view text);
[[nodiscard]] bool isIdentifier(std::string_view text);
/// Replaces whole words.
[[nodiscard]] std::string replaceWords(std::string_view code,
                                       const std::map<std::string, std::string>& words);

class Style {
 public:
  /// For a new file.
  explicit Style(Dialect dialect);
  /// For code that replaces `braces` of `text`.
  Style(Dialect dialect, std::string_view text, const ir::Span& braces);

  [[nodiscard]] bool isAscendC() const { return dialect_ == Dialect::AscendC; }
  [[nodiscard]] bool scopeBraceHasOwnLine() const { return scopeBraceHasOwnLine_; }
  [[nodiscard]] const std::string& indent() const { return indent_; }
  [[nodiscard]] std::string increment(const std::string& counter) const;
  /// Whether the code that is replaced has this word.
  [[nodiscard]] bool mentions(std::string_view word) const { return replaced_.contains(word); }

  /// A name of Ascend C, after the namespaces that it needs here. With `isFoundByArguments`, it is a function
  /// that C++ finds in the namespace of its registers.
  [[nodiscard]] std::string qualified(const std::string& name, bool isFoundByArguments = false) const;
  /// Of two names for one function.
  [[nodiscard]] bool prefersOlder(const std::string& current, const std::string& older) const;
  /// The condition that two types are the same.
  [[nodiscard]] std::string sameType(const std::string& one, const std::string& other) const;

  /// Puts the dialect's names of types in the place of CCE's.
  [[nodiscard]] std::string respell(std::string_view code) const { return replaceWords(code, types_); }
  /// Indents each line after `margin`, and breaks the long ones. There is no line feed at the end.
  [[nodiscard]] std::string render(const Lines& lines, const std::string& margin) const;

 private:
  void learnNamespaces(std::string_view text, const ir::Span& braces);
  void nameTypes();

  Dialect dialect_;
  std::string indent_;
  bool scopeBraceHasOwnLine_ = false;
  bool incrementsAfter_ = false;
  Words file_;
  Words replaced_;
  std::map<std::string, std::string> prefixes_;  ///< What stands before each word of the replaced code.
  std::string registerPrefix_ = "Reg::";
  std::string libraryPrefix_;
  bool usesRegisterNamespace_ = false;
  std::map<std::string, std::string> types_;
};

/// The white space that starts the line of `offset`.
[[nodiscard]] std::string marginAt(std::string_view text, size_t offset);

}  // namespace lanesmith::emit::cce
