#include "emit/cce/names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "front/cce/header.h"
#include "front/cce/intrinsics.h"
#include "ir/op_kind.h"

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

std::string Names::fresh(std::string wanted, const Words& avoided) {
  std::ranges::replace_if(wanted, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  if (wanted.empty() || std::isalpha(static_cast<unsigned char>(wanted.front())) == 0) wanted.insert(0, "k");
  std::string name = wanted;
  const char* joint = std::isdigit(static_cast<unsigned char>(wanted.back())) != 0 ? "_" : "";
  for (int suffix = 1; avoided.contains(name) || !taken_.insert(name).second; ++suffix)
    name = fmt::format("{}{}{}", wanted, joint, suffix);
  return name;
}

std::string Names::counter(const std::string& wanted) {
  if (isIdentifier(wanted) && !isTaken(wanted)) return fresh(wanted);
  for (const char* name : {"i", "j", "k", "m"}) {
    if (!isTaken(name)) return fresh(name);
  }
  return fresh("i");
}

std::string Stem::joined() const {
  if (subject.empty() || role.empty()) return subject + role;
  return subject + static_cast<char>(std::toupper(role.front())) + role.substr(1);
}

std::string roleOf(const ir::Function& function, const ir::Op& op, size_t result) {
  static const std::map<std::string_view, std::array<std::string_view, 2>> kRoles{
      {"pto.vlds", {"reg"}},
      {"pto.vldus", {"reg"}},
      {"pto.vsldb", {"reg"}},
      {"pto.vldsx2", {"even", "odd"}},
      {"pto.vdintlv", {"even", "odd"}},
      {"pto.vintlv", {"low", "high"}},
      {"pto.vor", {"merged"}},
      {"pto.vadd", {"sum"}},
      {"pto.vcadd", {"sum"}},
      {"pto.vcgadd", {"sums"}},
      {"pto.vcgmax", {"maxima"}},
      {"pto.vcgmin", {"minima"}},
      {"pto.vsub", {"diff"}},
      {"pto.vmul", {"product"}},
      {"pto.vmuls", {"scaled"}},
      {"pto.vadds", {"biased"}},
      {"pto.vdiv", {"quotient"}},
      {"pto.vexpdif", {"exp"}},
      {"pto.vsel", {"chosen"}},
      {"pto.vselr", {"permuted"}},
      {"pto.vbr", {"splat"}},
      {"pto.vdup", {"splat"}},
      {"pto.vpack", {"packed"}},
      {"pto.vci", {"index"}}};
  const ir::Type& type = function.typeOf(op.results[result]);
  if (ir::isA(op.name, ir::OpKind::PatternMask)) {
    const std::string_view pattern = op.text("pattern");
    return fmt::format("mask{}B{}", pattern == "PAT_ALL" ? "All" : pattern.substr(pattern.find('_') + 1),
                       ir::bits(type.element));
  }
  if (ir::isA(op.name, ir::OpKind::TailMask)) return result == 0 ? "mask" : "remaining";
  if (!type.is(ir::Type::Kind::Register)) return "";
  if (op.name == "pto.vcvt") {
    // No type is named, so that the instances of a template can share their code.
    const int gain = ir::bits(type.element) - ir::bits(function.typeOf(op.operands.front()).element);
    return gain > 0 ? "wide" : gain < 0 ? "narrow" : "converted";
  }
  const auto found = kRoles.find(op.name);
  if (found != kRoles.end() && result < 2) return std::string(found->second[result]);
  if (!ir::isA(op.name, ir::Dialect::Vpto) || !op.regions.empty() || op.isBitcast()) return "";
  // The intrinsic's own name is taken, so its first letter goes: `vexp` gives `exp`.
  return std::string(ir::mnemonicOf(op.name).substr(1));
}

std::string dataBehind(std::string pointer) {
  const std::string number = pointer.substr(pointer.find_last_not_of("0123456789") + 1);
  pointer.resize(pointer.size() - number.size());
  for (const std::string_view suffix :
       {"Cursor", "Addr", "Ptr", "_ptr", "Tensor", "Local", "Ub", "UB", "_ub", "Buf"}) {
    if (pointer.size() > suffix.size() && pointer.ends_with(suffix))
      pointer.resize(pointer.size() - suffix.size());
  }
  return pointer + number;
}

}  // namespace lanesmith::emit::cce
