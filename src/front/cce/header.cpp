#include "front/cce/header.h"

#include <array>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "front/cce/intrinsics.h"
#include "front/cce/parser.h"
#include "support/files.h"

namespace lanesmith::embedded {
std::vector<NamedText> cceHeaders();
}

namespace lanesmith::front::cce {
namespace {

using enum ir::Element;

constexpr std::array<TypeNames, 17> kTypeNames{{
    {S8, "int8_t", "vector_s8"},
    {S16, "int16_t", "vector_s16"},
    {S32, "int32_t", "vector_s32"},
    {S64, "int64_t", "vector_s64"},
    {U8, "uint8_t", "vector_u8"},
    {U16, "uint16_t", "vector_u16"},
    {U32, "uint32_t", "vector_u32"},
    {U64, "uint64_t", "vector_u64"},
    {F16, "half", "vector_f16"},
    {BF16, "bfloat16_t", "vector_bf16"},
    {F32, "float", "vector_f32"},
    {E4M3, "float8_e4m3_t", "vector_f8e4m3"},
    {E5M2, "float8_e5m2_t", "vector_f8e5m2"},
    {HiF8, "hifloat8_t", "vector_hif8"},
    {E8M0, "float8_e8m0_t", "vector_f8e8m0"},
    {F4E1M2x2, "float4_e1m2x2_t", "vector_f4e1m2x2"},
    {F4E2M1x2, "float4_e2m1x2_t", "vector_f4e2m1x2"},
}};

std::string declare(const Family& family) {
  std::string enumerators;
  std::string constants;
  for (const Option& option : family.options) {
    enumerators += fmt::format("{}{} = {}, ", family.prefix, option.name, option.number);
    if (family.prefix.empty()) continue;
    constants += fmt::format("constexpr __cce_simd::Constant<{0}, {0}::{1}{2}> {2};\n", family.type,
                             family.prefix, option.name);
  }
  return fmt::format("enum {}{} : int {{ {}}};\n{}", family.prefix.empty() ? "" : "class ", family.type,
                     enumerators, constants);
}

/// Puts each `#define` of `header` under an `#ifndef`, so that `-D` overrides it.
std::string overridable(const std::string& header) {
  static const std::regex kDefinition(R"(\n#define (\w+)(?:.*\\\n)*.*)");
  return std::regex_replace(header, kDefinition, "\n#ifndef $1$&\n#endif");
}

std::string generate() {
  std::string text = overridable(fileNamed(embedded::cceHeaders(), "cce.h").text);
  for (const TypeNames& names : kTypeNames) {
    text += fmt::format("__CCE_REGISTER({}, {}, \"{}\")\n", names.vector, names.scalar,
                        ir::spelling(names.element));
  }
  for (const Family& family : families()) text += declare(family);
  for (const Option& rounding : findFamily("__Round")->options) {
    text += fmt::format(
        "namespace __cce_simd {{ using Round{0}Type = Constant<__Round, {1}.value>; }}\n"
        "using __cce_simd::Round{0}Type;\n",
        rounding.spelling, rounding.name);
  }
  std::set<std::string> declared;
  for (const Intrinsic& form : intrinsics()) {
    if (!declared.insert(form.name).second) continue;
    const char* result = !form.returned                             ? "void"
                         : form.returned->is(Parameter::Role::Mask) ? "vector_bool"
                                                                    : "int64_t";
    text += fmt::format("template <typename... Arguments> {} {}(Arguments&&...);\n", result, form.name);
  }
  text += fileNamed(embedded::cceHeaders(), "composites.h").text;
  return text + fileNamed(embedded::cceHeaders(), "library.h").text;
}

}  // namespace

std::span<const TypeNames> typeNames() { return kTypeNames; }

const std::vector<NamedText>& builtInHeaders() {
  static const std::vector<NamedText> kHeaders = [] {
    std::vector<NamedText> headers;
    headers.push_back({kHeaderPath, generate()});
    for (NamedText& file : embedded::cceHeaders()) {
      file.name.insert(0, "/<built-in>/");
      if (file.name.starts_with(kVendorFolder)) headers.push_back(std::move(file));
    }
    return headers;
  }();
  return kHeaders;
}

std::string macroThatDeclares(std::string_view name) {
  const std::string macro = fmt::format("__LANESMITH_NEEDS_{}", name);
  return builtInHeaders().front().text.find("#ifdef " + macro + "\n") == std::string::npos ? "" : macro;
}

}  // namespace lanesmith::front::cce
