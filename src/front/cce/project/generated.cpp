#include "front/cce/project/generated.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace lanesmith::front::cce {
namespace {

namespace fs = std::filesystem;

/// Stands for an array's length that is no plain number. Only the names of members matter, not their places.
constexpr int kSomeLength = 64;

struct ElementType {
  std::string_view listed;
  std::string_view type;
  std::string_view number;
};
constexpr std::array<ElementType, 19> kElementTypes{{
    {"float32", "float", "DT_FLOAT"},
    {"float16", "half", "DT_FLOAT16"},
    {"bfloat16", "bfloat16_t", "DT_BF16"},
    {"double", "double", "DT_DOUBLE"},
    {"bool", "bool", "DT_BOOL"},
    {"int4", "AscendC::int4b_t", "DT_INT4"},
    {"int8", "int8_t", "DT_INT8"},
    {"int16", "int16_t", "DT_INT16"},
    {"int32", "int32_t", "DT_INT32"},
    {"int64", "int64_t", "DT_INT64"},
    {"uint8", "uint8_t", "DT_UINT8"},
    {"uint16", "uint16_t", "DT_UINT16"},
    {"uint32", "uint32_t", "DT_UINT32"},
    {"uint64", "uint64_t", "DT_UINT64"},
    {"hifloat8", "hifloat8_t", "DT_HIFLOAT8"},
    {"float8_e4m3fn", "fp8_e4m3fn_t", "DT_FLOAT8_E4M3FN"},
    {"float8_e5m2", "fp8_e5m2_t", "DT_FLOAT8_E5M2"},
    {"float8_e8m0", "fp8_e8m0_t", "DT_FLOAT8_E8M0"},
    {"float4_e2m1", "fp4x2_e2m1_t", "DT_FLOAT4_E2M1"},
}};

/// The arguments of the macro whose name is `words[at]`.
std::vector<std::string> argumentsOf(const std::vector<Word>& words, size_t at) {
  std::vector<std::string> arguments(1);
  for (at += 2; at < words.size() && words[at].text != ")"; ++at) {
    if (words[at].text == ",") {
      arguments.emplace_back();
    } else {
      arguments.back() += words[at].text;
    }
  }
  return arguments;
}

/// The element type of each tensor, by its name in capitals.
std::map<std::string, std::string> readTensorTypes(const Path& file) {
  std::map<std::string, std::string> types;
  const auto all = nlohmann::json::parse(readFile(file), nullptr, /*allow_exceptions=*/false).flatten();
  for (const auto& [key, name] : all.items()) {
    if (!key.starts_with("/op_list/0/") || !key.ends_with("/name") || key.starts_with("/op_list/0/attrs"))
      continue;
    const auto type = all.find(key.substr(0, key.rfind('/')) + "/dtype");
    if (type == all.end() || !type->is_string() || !name.is_string()) continue;
    std::string capitals = name;
    std::ranges::transform(capitals, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
    types[capitals] = *type;
  }
  return types;
}

std::map<std::string, std::string> tensorTypes(const Path& source) {
  for (Path folder = source.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code ignored;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder / "op_host/config/ascend950", ignored)) {
      if (entry.path().string().ends_with("binary.json") && entry.is_regular_file(ignored))
        return readTensorTypes(entry.path());
    }
  }
  return {};
}

}  // namespace

TilingStructs::TilingStructs(SourceTree& tree) {
  for (const auto& [name, path] : tree.files()) {
    const bool isHost = std::find(path.begin(), path.end(), "op_host") != path.end();
    if (name.find("tiling") == std::string::npos && !(isHost && name.ends_with(".h"))) continue;
    try {
      read(path);
    } catch (const Error&) {
      // The code that needs its structs is then reported as unread.
      continue;
    }
  }
}

void TilingStructs::read(const Path& file) {
  const std::string text = readFile(file);
  if (text.find("BEGIN_TILING_DATA_DEF") == std::string::npos) return;
  const std::vector<Word> words = wordsOf(text);
  Struct* open = nullptr;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].isInDirective) continue;
    if (words[i].text == "BEGIN_TILING_DATA_DEF")
      open = &structs_.emplace(argumentsOf(words, i).front(), Struct{file})->second;
    if (open == nullptr || !words[i].text.starts_with("TILING_DATA_FIELD_DEF")) continue;
    const std::vector<std::string> arguments = argumentsOf(words, i);
    if (arguments.size() < 2) continue;
    open->types.insert(arguments[0]);
    open->members += words[i].text.ends_with("_ARR")
                         ? fmt::format("  {} {}[{}];\n", arguments[0], arguments.back(),
                                       parseNumber<int>(arguments[1]).value_or(kSomeLength))
                         : fmt::format("  {} {};\n", arguments[0], arguments[1]);
  }
}

void TilingStructs::define(const std::string& name, const Path& user, std::set<std::string>& done,
                           std::string& text) const {
  const auto [first, last] = structs_.equal_range(name);
  if (first == last || !done.insert(name).second) return;
  const Struct& nearest = std::max_element(first, last, [&](const auto& a, const auto& b) {
                            return nearness(a.second.file, user) < nearness(b.second.file, user);
                          })->second;
  for (const std::string& type : nearest.types) define(type, user, done, text);
  text += fmt::format("struct {} {{\n{}}};\n", name, nearest.members);
}

std::string TilingStructs::define(const std::set<std::string>& wanted, const Path& user) const {
  std::set<std::string> done;
  std::string text;
  for (const std::string& name : wanted) define(name, user, done, text);
  return text;
}

std::vector<std::string> elementTypeMacros(const std::set<std::string>& wanted, const Path& source) {
  std::vector<std::string> macros;
  std::optional<std::map<std::string, std::string>> listed;
  for (const std::string& name : wanted) {
    const bool isNumber = name.starts_with("ORIG_DTYPE_");
    if (!isNumber && !name.starts_with("DTYPE_")) continue;
    if (!listed) listed = tensorTypes(source);
    const std::string& tensor =
        (*listed)[name.substr(name.find("DTYPE_") + std::string_view("DTYPE_").size())];
    const auto* found = std::ranges::find(kElementTypes, tensor, &ElementType::listed);
    const ElementType& type = found == kElementTypes.end() ? kElementTypes.front() : *found;
    macros.push_back(fmt::format("{}={}", name, isNumber ? type.number : type.type));
  }
  return macros;
}

}  // namespace lanesmith::front::cce
