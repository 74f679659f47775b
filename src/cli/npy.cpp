#include "cli/npy.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/limits.h"

namespace lanesmith::cli {
namespace {

using ir::Element;

constexpr size_t kHeaderAlignment = 64;

char kindOf(Element element) {
  if (element == Element::I1) return 'b';
  if (element == Element::F16 || element == Element::F32 || element == Element::F64) return 'f';
  return isSigned(element) ? 'i' : 'u';
}

[[noreturn]] void fail(const NamedText& file, const std::string& message) {
  throw Error(Location::inFile(file.name), message);
}

/// The header is a Python dictionary with three known keys.
class Header {
 public:
  explicit Header(const NamedText& file) : file_(file) {
    const std::string_view all = file.text;
    if (!all.starts_with(kNpyMagic) || all.size() < kNpyMagic.size() + 6)
      fail(file, "this is not a .npy file");
    const int version = static_cast<uint8_t>(all[kNpyMagic.size()]);
    if (version < 1 || version > 3) fail(file, fmt::format("version {} of .npy is unsupported", version));
    const size_t lengthAt = kNpyMagic.size() + 2;
    const size_t start = lengthAt + (version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i-- > lengthAt;) length = length << 8 | static_cast<uint8_t>(all[i]);
    if (length > all.size() - start) fail(file, "the file ends inside its .npy header");
    text_ = all.substr(start, length);
    data_ = all.substr(start + length);
  }

  [[nodiscard]] std::string_view data() const { return data_; }
  [[nodiscard]] bool columnMajor() const { return valueOf("fortran_order").starts_with("True"); }

  [[nodiscard]] std::string_view type() const {
    const std::string_view value = valueOf("descr");
    if (value[0] != '\'' && value[0] != '"') fail(file_, "arrays of records are unsupported");
    return value.substr(1, value.find(value[0], 1) - 1);
  }

  [[nodiscard]] std::vector<int64_t> shape() const {
    std::string_view rest = valueOf("shape");
    if (rest[0] != '(') malformed("shape");
    std::vector<int64_t> extents;
    for (rest = skip(rest.substr(1), " "); !rest.starts_with(')'); rest = skip(rest, ", ")) {
      int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), extent);
      if (error != std::errc{} || extent < 0 || extents.size() == limits::kNesting) malformed("shape");
      extents.push_back(extent);
      rest.remove_prefix(static_cast<size_t>(end - rest.data()));
    }
    return extents;
  }

 private:
  static std::string_view skip(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
  }

  [[noreturn]] void malformed(std::string_view key) const {
    fail(file_, fmt::format("the .npy header has no valid '{}'", key));
  }

  /// The header from the start of the key's value on. Never empty.
  [[nodiscard]] std::string_view valueOf(std::string_view key) const {
    const size_t colon = text_.find(':', text_.find(key));
    const std::string_view value = colon == std::string_view::npos ? "" : skip(text_.substr(colon + 1), " ");
    if (value.empty()) malformed(key);
    return value;
  }

  const NamedText& file_;
  std::string_view text_;
  std::string_view data_;
};

std::vector<uint8_t> toRowMajor(const NpyArray& array) {
  std::vector<uint8_t> result(array.bytes.size());
  const int64_t count = std::ssize(result) / array.itemBytes;
  for (int64_t from = 0; from < count; ++from) {
    int64_t to = 0;
    int64_t rest = from;
    for (const int64_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(array.bytes.begin() + from * array.itemBytes, array.itemBytes,
                result.begin() + to * array.itemBytes);
  }
  return result;
}

}  // namespace

NpyArray NpyArray::of(Element element, std::vector<uint8_t> bytes) {
  const int size = ir::bytes(element);
  const int64_t count = ceilDiv(std::ssize(bytes), size);
  bytes.resize(static_cast<size_t>(count * size));
  return {kindOf(element), size, {count}, std::move(bytes)};
}

bool NpyArray::holds(Element element) const {
  if ((kind == 'u' && itemBytes == 1) || (isInteger(element) && ir::bits(element) == 8)) return true;
  if (itemBytes != ir::bytes(element)) return false;
  switch (kind) {
    // ml_dtypes saves e5m2 with kind `f`. It saves bfloat16 and its other types, one to a byte, with kind
    // `V`.
    case 'f': return itemBytes == 1 ? element == Element::E5M2 : kindOf(element) == 'f';
    case 'V':
      return element != Element::F16 && element != Element::E5M2 && element != Element::F4E1M2x2 &&
             element != Element::F4E2M1x2;
    case 'b': return isInteger(element);
    case 'i': return kindOf(element) != 'f';
    default: return true;
  }
}

std::string NpyArray::typeName() const {
  if (kind == 'b') return "bool";
  if (kind == 'f' && itemBytes == 1) return "float8_e5m2";
  if (kind == 'V' && itemBytes <= 2)
    return itemBytes == 2 ? "bfloat16" : "float8_e4m3fn or another one-byte type of ml_dtypes";
  const char* family = kind == 'f' ? "float" : kind == 'i' ? "int" : kind == 'u' ? "uint" : "void";
  return fmt::format("{}{}", family, 8 * itemBytes);
}

bool isNpy(const NamedText& file) { return file.name.ends_with(".npy") || file.text.starts_with(kNpyMagic); }

NpyArray parseNpy(const NamedText& file) {
  const Header header(file);
  const std::string_view type = header.type();
  const auto among = [&](size_t index, std::string_view allowed) {
    return allowed.find(type[index]) != std::string_view::npos;
  };
  if (type.size() != 3 || !among(0, "<>|=") || !among(1, "biufV") || !among(2, "1248")) {
    fail(file, fmt::format("arrays of type '{}' are unsupported", type));
  }
  NpyArray array{type[1], type[2] - '0', header.shape(), {header.data().begin(), header.data().end()}};

  int64_t size = array.itemBytes;
  for (const int64_t extent : array.shape) {
    size = std::min(size * std::min(extent, limits::kFileBytes), limits::kFileBytes);
  }
  if (size != std::ssize(array.bytes)) {
    fail(file, fmt::format("{} bytes of data do not make a {} array of shape ({})", array.bytes.size(),
                           array.typeName(), fmt::join(array.shape, ", ")));
  }
  if (type[0] == '>') {
    for (auto item = array.bytes.begin(); item != array.bytes.end(); item += array.itemBytes) {
      std::reverse(item, item + array.itemBytes);
    }
  }
  if (header.columnMajor()) array.bytes = toRowMajor(array);
  return array;
}

std::string printNpy(const NpyArray& array) {
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   array.itemBytes == 1 ? '|' : '<', array.kind, array.itemBytes,
                                   fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  const size_t prefix = kNpyMagic.size() + 4;
  header.append(kHeaderAlignment - 1 - (prefix + header.size()) % kHeaderAlignment, ' ').push_back('\n');
  std::string file(kNpyMagic);
  file += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
  return file.append(header).append(array.bytes.begin(), array.bytes.end());
}

}  // namespace lanesmith::cli
