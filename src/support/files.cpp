#include "support/files.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "support/error.h"
#include "support/limits.h"

namespace lanesmith {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail(const std::string& path, std::string_view action, int code) {
  throw Error(Location::inFile(path),
              fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

std::mutex& writeLock() {
  static std::mutex lock;
  return lock;
}

/// Returns 0 or the error number.
int writeBytes(const fs::path& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "wb"));
  const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fflush(file.get()) == 0;
  return written ? 0 : errno;
}

}  // namespace

std::string readFile(const std::string& path) {
  const File file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "read the file", errno);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (bytes.size() + count > limits::kFileBytes) {
      throw Error(Location::inFile(path, 1, 1),
                  fmt::format("the file is larger than the limit of {} MiB", limits::kFileBytes >> 20));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail(path, "read the file", errno);
  return bytes;
}

NamedText readNamed(const std::string& path) { return {path == "-" ? "<stdin>" : path, readFile(path)}; }

NamedText fileNamed(std::vector<NamedText> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &NamedText::name);
  assert(found != files.end());
  return std::move(*found);
}

std::vector<NamedText> readFolder(const std::string& folder, std::string_view suffix) {
  std::error_code error;
  std::vector<NamedText> files;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().string();
    if (name.ends_with(suffix) && !entry->is_directory()) files.push_back(readNamed(name));
  }
  if (error) fail(folder, "read the folder", error.value());
  std::ranges::sort(files, {}, &NamedText::name);
  return files;
}

void writeFile(const std::string& path, std::string_view bytes) {
  if (path.empty() || path == "-") throw Error(fmt::format("cannot write a file called '{}'", path));
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    if (const int code = writeBytes(path, bytes)) fail(path, "write the file", code);
    return;
  }
  const std::scoped_lock lock(writeLock());
  const fs::path target = fs::exists(old) ? fs::canonical(path, error) : fs::path(path);
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  const fs::path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  int code = writeBytes(draft, bytes);
  if (code == 0) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, target, error);
    code = error.value();
  }
  if (code != 0) {
    fs::remove(draft, error);
    fail(path, "write the file", code);
  }
}

void stopWriting() { writeLock().lock(); }

}  // namespace lanesmith
