#include "front/cce/clang/source_files.h"

#include <algorithm>
#include <array>

#include <llvm/Support/VirtualFileSystem.h>

#include "front/cce/parser.h"
#include "support/limits.h"

namespace lanesmith::front::cce {
namespace {

/// Blanks out what is not C++ and no macro can remove: the vendor's `[aicore]`, and the qualifier of its
/// strings.
void blankExtensions(std::string& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kReplacements{{
      {"[aicore]", "        "},
      {"[host, aicore]", "              "},
      {"[host,aicore]", "             "},
      {"const __gm__ char*", "const        char*"},
      {"__gm__ const char*", "       const char*"},
  }};
  for (const auto& [from, to] : kReplacements) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
      if (at == 0 || text[at - 1] != '[') text.replace(at, from.size(), to);
    }
  }
}

/// Leaves of each launch a mention of its kernel, whose parameters the host's pointers would not fit.
void blankLaunches(std::string& text) {
  constexpr size_t kLongest = 512;
  const llvm::StringRef all(text);
  for (size_t at = 0; (at = text.find("<<<", at)) != std::string::npos; at += 3) {
    const llvm::StringRef ahead = all.substr(at, kLongest);
    const size_t close = ahead.find(">>>");
    const size_t end = ahead.find_first_not_of("> \t\r\n", close);
    if (!ahead.substr(end).starts_with("(") || ahead.find_first_of(";{}\"") < close) continue;
    // `operator<<<T>` is C++, and a comment may hold anything.
    if (all.take_front(at).rtrim().ends_with("operator") || ahead.take_front(close).contains("*/")) continue;
    std::replace_if(&text[at], &text[at + end], [](char c) { return c != '\n' && c != '\\'; }, ' ');
    text[at] = ',';
    std::ranges::copy(std::string_view(kLaunchVariable), &text[at + close]);
  }
}

/// Serves regular files of a sane size, less their extensions and launches.
class SourceFiles : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    llvm::ErrorOr<llvm::vfs::Status> found = status(path);
    if (!found) return found.getError();
    if (found->isDirectory()) return std::errc::is_a_directory;
    if (!found->isRegularFile()) return std::errc::invalid_argument;
    if (found->getSize() > limits::kFileBytes) return std::errc::file_too_large;
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    return std::make_unique<Blanked>(std::move(*file));
  }

 private:
  class Blanked : public llvm::vfs::File {
   public:
    explicit Blanked(std::unique_ptr<File> file) : file_(std::move(file)) {}
    llvm::ErrorOr<llvm::vfs::Status> status() override { return file_->status(); }
    std::error_code close() override { return file_->close(); }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t size,
                                                                 bool terminated, bool isVolatile) override {
      auto buffer = file_->getBuffer(name, size, terminated, isVolatile);
      if (!buffer) return buffer;
      std::string text = (*buffer)->getBuffer().str();
      blankExtensions(text);
      blankLaunches(text);
      return llvm::MemoryBuffer::getMemBufferCopy(text, name);
    }

   private:
    std::unique_ptr<File> file_;
  };
};

}  // namespace

llvm::IntrusiveRefCntPtr<clang::FileManager> makeFileManager(const std::vector<NamedText>& given) {
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  // This gives `memory` its working directory, which relative names need.
  layers->pushOverlay(memory);
  for (const auto& [name, text] : given) memory->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  return llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(),
                                                       llvm::makeIntrusiveRefCnt<SourceFiles>(layers));
}

}  // namespace lanesmith::front::cce
