#include "cli/buffer_file.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "cli/diagnostics.h"
#include "cli/npy.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

using ir::Element;

/// Numbers with separators, perhaps under a line of headings.
bool isTable(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const auto isPrintable = [](char c) {
    return (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n';
  };
  const auto isNumbers = [](std::string_view part) {
    return part.find_first_not_of("0123456789+-.eEnaNifI,;[] \t\r\n") == std::string_view::npos &&
           part.find_first_of(",; \t\n") != std::string_view::npos && std::ranges::any_of(part, isDigit);
  };
  return std::ranges::all_of(text, isPrintable) &&
         (isNumbers(text) || isNumbers(text.substr(text.find('\n') + 1)));
}

/// What a file is, if it is no raw data. Raw bytes can look like anything, so a name can vouch for them.
std::string_view otherFormat(const NamedText& file) {
  const std::string extension = std::filesystem::path(file.name).extension();
  const bool isZip = file.text.starts_with("PK\x03\x04");
  if (extension == ".npz" || (isZip && file.text.find(".npy") != std::string::npos))
    return "a NumPy .npz archive of several arrays";
  if (extension == ".bin" || extension == ".raw") return "";
  if (isZip) return "a zip archive, as numpy.savez and torch.save write";
  if (extension == ".csv" || extension == ".tsv" || isTable(file.text)) return "text, such as CSV";
  if (extension == ".safetensors") return "a safetensors file";
  return file.text.starts_with("\x1F\x8B\x08") ? "compressed with gzip" : "";
}

/// How to make an array of `element`s.
std::string conversionTo(Element element) {
  const NpyArray wanted = NpyArray::of(element, {});
  if (wanted.kind == 'f' || isInteger(element)) return "convert it to " + wanted.typeName();
  return fmt::format("convert it to {}, and save the bits as {}", spelling(element), wanted.typeName());
}

}  // namespace

std::vector<uint8_t> readBuffer(const std::string& path, Element element, const std::string& buffer) {
  const NamedText file = readNamed(path);
  const Location where = Location::inFile(path);
  if (const std::string_view format = otherFormat(file);
      !format.empty() && !file.text.starts_with(kNpyMagic)) {
    throw Error(
        where,
        fmt::format("this file is {}; give one array as numpy.save writes it, or raw bytes in a .bin file",
                    format));
  }
  if (!isNpy(file)) return {file.text.begin(), file.text.end()};
  NpyArray array = parseNpy(file);
  if (!array.holds(element)) {
    throw Error(where, fmt::format("the array holds {}, but {} holds {}; {}", array.typeName(), buffer,
                                   spelling(element), conversionTo(element)));
  }
  if (array.kind == 'V' && array.itemBytes == 1 && !isInteger(element)) {
    printDiagnostic(where, "warning",
                    fmt::format("NumPy does not record which 8-bit type the array holds; it is read as {}",
                                spelling(element)));
  }
  return std::move(array.bytes);
}

}  // namespace lanesmith::cli
