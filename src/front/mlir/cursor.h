#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "front/mlir/source.h"

namespace lanesmith::front::mlir {

/// One attribute of a dictionary. A unit attribute has no `value`.
struct Entry {
  std::string_view name;
  std::string_view value;
};

struct FunctionType {
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> results;
};

/// Reads tokens from a view of a source, past spaces and comments. A method that returns a view returns an
/// empty one, and stays where it is, if the text does not go on that way. Types and attributes are only
/// delimited here; they are given a meaning when something needs it.
class Cursor {
 public:
  Cursor(const Source& source, std::string_view text) : source_(&source), text_(text) {}

  [[nodiscard]] const Source& source() const { return *source_; }
  /// The text from the next token on.
  [[nodiscard]] std::string_view rest();
  [[nodiscard]] bool atEnd() { return rest().empty(); }
  /// From `start`, a past `rest()`, to the end of the last token read.
  [[nodiscard]] std::string_view since(std::string_view start) const;

  [[nodiscard]] bool sees(std::string_view literal);
  bool take(std::string_view literal);
  void expect(std::string_view literal);
  void expectEnd();
  /// Throws "expected `what`, but found ...".
  [[noreturn]] void expected(std::string_view what);
  /// Returns `token`, unless it is empty.
  std::string_view require(std::string_view token, std::string_view what);

  std::string_view identifier();
  /// `%value`, `%value#1`, `@symbol`, `^block`, `!type` or `#attribute`, with its sigil.
  std::string_view name(char sigil);
  /// With its quotes.
  std::string_view string();
  std::string_view number();
  int64_t integer();
  /// A leading `64x` or `?x` of a shape, less its `x`.
  std::string_view dimension();
  /// From the `open` bracket to the one that closes it.
  std::string_view bracketed(char open);
  std::string_view type();
  /// An attribute, less any `: type` after it.
  std::string_view attribute();
  /// An attribute, with any `: type` after it.
  std::string_view typedAttribute();

  /// One type, or several in parentheses.
  std::vector<std::string_view> resultTypes();
  FunctionType functionType();
  /// Appends the entries of a `{...}`, if one is next.
  void dictionary(std::vector<Entry>& entries);
  void skipLocation();

  /// Calls `item` for each element of a list, up to and past `close`.
  template <typename Item>
  void listUntil(std::string_view close, const Item& item) {
    if (take(close)) return;
    for (item(); take(",");) item();
    expect(close);
  }

 private:
  std::string_view advance(size_t length);

  const Source* source_;
  std::string_view text_;
  size_t next_ = 0;
  size_t lastEnd_ = 0;
  int64_t tokens_ = 0;
};

/// `text` less its quotes, if it has any.
[[nodiscard]] std::string_view unquoted(std::string_view text);
[[nodiscard]] const Entry* find(const std::vector<Entry>& entries, std::string_view name);

}  // namespace lanesmith::front::mlir
