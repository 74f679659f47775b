#include "support/json_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "support/limits.h"
#include "support/text.h"

namespace lanesmith {

/// Builds the tree from the parser's events. The stream's position tells where each token ends.
class JsonValue::Reader final : public nlohmann::json::json_sax_t {
 public:
  explicit Reader(const NamedText& file)
      : text_(file.text), stream_(file.text), here_(Location::inFile(file.name, 1, 1)) {}

  JsonValue read() {
    if (text_.starts_with(kByteOrderMark)) scanned_ = kByteOrderMark.size();
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return std::move(root_);
  }

  bool null() override { return add(Kind::Null); }
  bool boolean(bool value) override { return add(Kind::Boolean, value ? 1 : 0); }
  bool number_integer(int64_t value) override { return add(Kind::Number, static_cast<double>(value)); }
  bool number_unsigned(uint64_t value) override { return add(Kind::Number, static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*typed*/) override { return add(Kind::Number, value); }
  bool string(std::string& value) override { return add(Kind::Text, 0, std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return add(Kind::Object); }
  bool start_array(size_t /*size*/) override { return add(Kind::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    const Location where = locateToken();
    if (!open_.back().keys.insert(name).second) throw Error(where, fmt::format("'{}' is given twice", name));
    key_ = std::move(name);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    advanceTo(std::min(position - 1, text_.size()));
    const std::string_view what = error.what();
    const size_t detail = what.find(" - ");
    const size_t before = text_.find_last_not_of(" \t\r\n", std::max<size_t>(scanned_, 1) - 1);
    const bool closes = scanned_ < text_.size() && (text_[scanned_] == ']' || text_[scanned_] == '}');
    if (closes && before != std::string_view::npos && text_[before] == ',') {
      throw Error(here_, "invalid JSON: a comma follows the last item");
    }
    const size_t start = detail == std::string_view::npos ? what.find("] ") + 2 : detail + 3;
    throw Error(here_, fmt::format("invalid JSON: {}", withoutEcho(what.substr(start))));
  }

 private:
  /// The parser quotes what it last read, which may be a whole comment. The location says it better.
  static std::string withoutEcho(std::string_view message) {
    constexpr size_t kLongestMessage = 160;
    const size_t echo = message.find("; last read: ");
    if (echo == std::string_view::npos) return std::string(message.substr(0, kLongestMessage));
    const size_t rest = message.rfind("'; expected ");
    return fmt::format("{}{}", message.substr(0, echo),
                       rest == std::string_view::npos ? "" : message.substr(rest + 1, kLongestMessage));
  }

  struct Open {
    JsonValue* value;
    std::set<std::string> keys;
  };

  void advanceTo(size_t offset) {
    for (; scanned_ < offset; ++scanned_) {
      const bool newline = text_[scanned_] == '\n';
      here_.line += newline ? 1 : 0;
      here_.column = newline ? 1 : here_.column + 1;
    }
  }

  /// Where the token just read began.
  Location locateToken() {
    const auto end = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    advanceTo(std::min(text_.find_first_not_of(" \t\r\n,:]}", scanned_), end));
    while (scanned_ < end && text_[scanned_] == '/') {
      const bool block = text_[scanned_ + 1] == '*';
      const size_t past = block ? text_.find("*/", scanned_ + 2) + 2 : text_.find_first_of("\r\n", scanned_);
      advanceTo(std::min(text_.find_first_not_of(" \t\r\n,:]}", past), end));
    }
    Location start = here_;
    // The parser reads one character past a number, and that one may open a comment.
    advanceTo(end > 0 && text_[end - 1] == '/' ? end - 1 : end);
    return start;
  }

  bool add(Kind kind, double number = 0, std::string text = {}) {
    JsonValue& value = open_.empty() ? root_ : open_.back().value->children_.emplace_back();
    value.kind_ = kind;
    value.number_ = number;
    value.text_ = std::move(text);
    value.key_ = std::exchange(key_, {});
    value.where_ = locateToken();
    if (++count_ > limits::kJsonValues) {
      value.fail(fmt::format("the file holds more than the limit of {} values", limits::kJsonValues));
    }
    if (kind != Kind::Array && kind != Kind::Object) return true;
    if (open_.size() == limits::kNesting) {
      value.fail(fmt::format("nested deeper than the limit of {}", limits::kNesting));
    }
    open_.push_back({&value, {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  Location here_;  ///< Of offset `scanned_`.
  size_t scanned_ = 0;
  int64_t count_ = 0;
  JsonValue root_;
  std::vector<Open> open_;
  std::string key_;
};

JsonValue JsonValue::parse(const NamedText& file) { return Reader(file).read(); }

std::string JsonValue::subject() const { return key_.empty() ? "this value" : fmt::format("'{}'", key_); }

void JsonValue::require(Kind kind) const {
  constexpr std::array kNames = {"null", "true or false", "a number", "a string", "an array", "an object"};
  if (kind_ == kind) return;
  fail(fmt::format("{} must be {}, not {}", subject(), kNames[static_cast<size_t>(kind)],
                   kNames[static_cast<size_t>(kind_)]));
}

bool JsonValue::boolean() const {
  require(Kind::Boolean);
  return number_ != 0;
}

double JsonValue::number() const {
  require(Kind::Number);
  return number_;
}

int64_t JsonValue::integer(int64_t least, int64_t most) const {
  constexpr int64_t kExact = (int64_t{1} << 53) - 1;  // a double holds every integer up to this
  least = std::max(least, -kExact);
  most = std::min(most, kExact);
  const double value = number();
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    fail(fmt::format("{} must be a whole number from {} to {}, not {}", subject(), least, most, value));
  }
  return static_cast<int64_t>(value);
}

const std::string& JsonValue::text() const {
  require(Kind::Text);
  return text_;
}

std::vector<std::string> JsonValue::texts() const {
  std::vector<std::string> all;
  for (const JsonValue& item : items()) all.push_back(item.text());
  return all;
}

size_t JsonValue::oneOf(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) {
    fail(fmt::format("{} must be one of {}, not '{}'", subject(), fmt::join(choices, ", "), text_));
  }
  return static_cast<size_t>(found - choices.begin());
}

std::span<const JsonValue> JsonValue::items() const {
  require(Kind::Array);
  return children_;
}

std::span<const JsonValue> JsonValue::members() const {
  require(Kind::Object);
  return children_;
}

const JsonValue* JsonValue::find(std::string_view key) const {
  const auto all = members();
  const auto found = std::ranges::find(all, key, &JsonValue::key_);
  return found == all.end() ? nullptr : &*found;
}

const JsonValue& JsonValue::at(std::string_view key) const {
  const JsonValue* member = find(key);
  if (member == nullptr) fail(fmt::format("this object lacks '{}'", key));
  return *member;
}

void JsonValue::allowOnly(std::initializer_list<std::string_view> keys) const {
  for (const JsonValue& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    member.fail(fmt::format("unknown key '{}'; the keys here are {}", member.key_,
                            fmt::join(keys.begin(), keys.end(), ", ")));
  }
}

void JsonValue::requireVersion(int supported) const {
  const JsonValue& version = at("version");
  if (version.number() == supported) return;
  version.fail(
      fmt::format("this file has version {}, but lanesmith reads version {}", version.number_, supported));
}

}  // namespace lanesmith
