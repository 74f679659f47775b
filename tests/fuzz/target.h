#pragma once

#include <stdexcept>
#include <string>

#include "support/error.h"
#include "support/files.h"

namespace lanesmith::fuzz {

/// Each target defines this. It may throw `Error`, which is the answer to bad input. Anything else is a bug.
void feed(const NamedText& file);

/// Whether the target took `text`.
inline bool accepts(std::string text) {
  try {
    feed({"input", std::move(text)});
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Checks that what `print` writes for `value` is read again, and then printed the same.
template <typename Value, typename Print, typename Read>
void requireRoundTrip(const Value& value, const Print& print, const Read& read) {
  const std::string text = print(value);
  try {
    if (print(read(NamedText{"printed", text})) != text)
      throw std::logic_error("this reads back as something else:\n" + text);
  } catch (const Error& error) {
    throw std::logic_error(std::string(error.what()) + "\nin this printed text:\n" + text);
  }
}

}  // namespace lanesmith::fuzz
