#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"
#include "support/files.h"

namespace lanesmith::front::mlir {

/// One file of MLIR text. Everything parsed from it is a view of `text()`, and so knows its own place.
class Source {
 public:
  /// A stretch with its own aliases and symbols: the text after a `// -----` or an "IR Dump" banner.
  struct Section {
    std::string_view text;
    std::string_view banner;  ///< The line that opens a dump.
    std::map<std::string_view, std::string_view> aliases;

    [[nodiscard]] bool isDump() const { return !banner.empty(); }
  };

  /// `text` is the file's `kernelText`.
  Source(const NamedText& file, std::string text);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() = default;

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] size_t sectionOf(std::string_view at) const;

  /// The start of the file, for a view of some other text.
  [[nodiscard]] Location locate(std::string_view at) const;
  [[nodiscard]] ir::Span spanOf(std::string_view view) const;
  [[noreturn]] void fail(std::string_view at, const std::string& message) const;

  void defineAlias(std::string_view name, std::string_view meaning);
  /// What a type or attribute stands for, if it is an alias; otherwise itself.
  [[nodiscard]] std::string_view resolve(std::string_view text) const;

 private:
  [[nodiscard]] bool contains(std::string_view view) const;
  void split();

  std::shared_ptr<const std::string> name_;
  std::string text_;
  std::vector<uint32_t> lineStarts_;
  std::vector<Section> sections_;
};

/// `text` in quotes for a message, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace lanesmith::front::mlir
