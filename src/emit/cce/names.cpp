#include "emit/cce/names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "front/cce/header.h"
#include "front/cce/intrinsics.h"

namespace lanesmith::emit::cce {

Names::Names() {
  std::istringstream keywords(R"(
      alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
      char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
      constinit continue decltype default delete do double dynamic_cast else enum explicit export extern
      false float for friend goto if inline int linux long main mutable namespace new noexcept not not_eq
      nullptr operator or or_eq private protected pto public register reinterpret_cast requires return
      short signed size_t sizeof static static_assert static_cast struct switch template this thread_local
      throw true try typedef typeid typename typeof union unix unsigned using vector_align vector_bool
      virtual void volatile wchar_t while xor xor_eq)");
  for (std::string word; keywords >> word;) taken_.insert(word);
  for (const front::cce::Intrinsic& form : front::cce::intrinsics()) taken_.insert(form.name);
  for (const front::cce::TypeNames& type : front::cce::typeNames()) {
    taken_.emplace(type.scalar);
    taken_.emplace(type.vector);
  }
  for (const front::cce::Family& family : front::cce::families()) {
    for (const front::cce::Option& option : family.options) taken_.insert(option.name);
  }
}

std::string Names::fresh(std::string wanted) {
  std::ranges::replace_if(wanted, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  if (wanted.empty() || std::isalpha(static_cast<unsigned char>(wanted.front())) == 0) wanted.insert(0, "k");
  std::string name = wanted;
  const char* joint = std::isdigit(static_cast<unsigned char>(wanted.back())) != 0 ? "_" : "";
  for (int suffix = 1; !taken_.insert(name).second; ++suffix)
    name = fmt::format("{}{}{}", wanted, joint, suffix);
  return name;
}

std::string resultStem(const ir::Op& op, size_t result) {
  static const std::map<std::string_view, std::array<std::string_view, 2>> kStems{
      {"pto.vlds", {"x"}},
      {"pto.vldsx2", {"even", "odd"}},
      {"pto.vdintlv", {"even", "odd"}},
      {"pto.vintlv", {"low", "high"}},
      {"pto.vor", {"merged"}},
      {"pto.vadd", {"sum"}},
      {"pto.vmul", {"product"}},
      {"pto.vmuls", {"scaled"}},
      {"pto.vbr", {"splat"}},
      {"pto.vpack", {"packed"}},
      {"pto.vci", {"index"}},
      {"pto.vcvt", {"part"}},
      {"pto.plt_b8", {"mask", "left"}},
      {"pto.plt_b16", {"mask", "left"}},
      {"pto.plt_b32", {"mask", "left"}}};
  if (op.name.starts_with("pto.pset_b") && op.text("pattern") == "PAT_ALL")
    return "all" + op.name.substr(op.name.rfind('b') + 1);
  const auto found = kStems.find(op.name);
  return found == kStems.end() || result > 1 ? "" : std::string(found->second[result]);
}

}  // namespace lanesmith::emit::cce
