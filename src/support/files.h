#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanesmith {

struct NamedText {
  std::string name;
  std::string text;
};

/// The bytes of `path`, or of standard input for "-". Throws `Error`, also past `limits::kFileBytes`.
[[nodiscard]] std::string readFile(const std::string& path);

/// The same, under the name that messages give it.
[[nodiscard]] NamedText readNamed(const std::string& path);

/// The files below `folder` whose names end in `suffix`, sorted, each named by its whole path.
[[nodiscard]] std::vector<NamedText> readFolder(const std::string& folder, std::string_view suffix);

/// Replaces `path` with `bytes`, whole or not at all, and makes the folders above it. Throws `Error`.
void writeFile(const std::string& path, std::string_view bytes);

/// Waits for the writes under way and lets no other begin, so that the process can end at any moment.
void stopWriting();

/// One of `files` is called `name`.
[[nodiscard]] NamedText fileNamed(std::vector<NamedText> files, std::string_view name);

namespace embedded {
/// The files of `specs/`, named relative to it.
[[nodiscard]] std::vector<NamedText> specs();
}  // namespace embedded

}  // namespace lanesmith
