// Reads the JSON files that people edit by hand. Every complaint has a line and a column.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/files.h"

namespace lanesmith {

/// Each accessor throws a located `Error` if the value is of another kind.
class JsonValue {
 public:
  enum class Kind : uint8_t { Null, Boolean, Number, Text, Array, Object };

  /// Allows a byte-order mark and comments, but no repeated key. Throws a located `Error`.
  [[nodiscard]] static JsonValue parse(const NamedText& file);

  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  /// Of a member of an object.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const Location& where() const { return where_; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] int64_t integer(int64_t least, int64_t most) const;
  [[nodiscard]] const std::string& text() const;
  /// An array of strings.
  [[nodiscard]] std::vector<std::string> texts() const;
  /// The position of this string among `choices`.
  [[nodiscard]] size_t oneOf(std::span<const std::string_view> choices) const;
  [[nodiscard]] std::span<const JsonValue> items() const;
  /// Of an object, in the file's order.
  [[nodiscard]] std::span<const JsonValue> members() const;

  /// The member, or null if it is absent.
  [[nodiscard]] const JsonValue* find(std::string_view key) const;
  [[nodiscard]] const JsonValue& at(std::string_view key) const;
  /// Throws if this object has any other key, so that a misspelling is not silently ignored.
  void allowOnly(std::initializer_list<std::string_view> keys) const;
  /// Throws unless the member `version` is `supported`.
  void requireVersion(int supported) const;

  [[noreturn]] void fail(const std::string& message) const { throw Error(where_, message); }

 private:
  class Reader;
  void require(Kind kind) const;
  [[nodiscard]] std::string subject() const;

  Kind kind_ = Kind::Null;
  double number_ = 0;
  std::string text_;
  std::string key_;
  std::vector<JsonValue> children_;
  Location where_;
};

}  // namespace lanesmith
