#include "front/python.h"

#include <algorithm>
#include <array>

#include "front/saved_text.h"
#include "support/error.h"

namespace lanesmith::front {
namespace {

struct Advice {
  std::string_view sign;
  std::string_view text;
};

constexpr std::array kAdvice{
    Advice{
        "pto",
        "For PTODSL, compile the kernel and save what its mlir_text() returns. If that has tile ops, pass it "
        "through ptoas with --mlir-print-ir-after-all, and give lanesmith the log"},
    Advice{
        "triton",
        "For Triton, run the kernel with TRITON_DEBUG=1 to keep its IR. Pass that through bishengir-compile "
        "with --mlir-print-ir-after-all, and give lanesmith the log"},
    Advice{"tilelang",
           "For TileLang, run the kernel with TILELANG_DUMP_IR=1 to print its IR. Pass that through "
           "bishengir-compile with --mlir-print-ir-after-all, and give lanesmith the log"}};

bool isImport(std::string_view line) {
  return (line.starts_with("import ") && line.find(';') == std::string_view::npos) ||
         (line.starts_with("from ") && line.find(" import ") != std::string_view::npos);
}

}  // namespace

void refusePython(const NamedText& file, std::string_view text) {
  bool isPython = false;
  bool isKernel = false;
  std::string libraries;
  forEachLine(text, [&](std::string_view line, size_t /*at*/) {
    if (isImport(line) || line.starts_with('@')) libraries += line;
    isPython =
        isPython || isImport(line) || (line.starts_with("def ") && line.find('(') != std::string_view::npos);
    // A compiler's log may quote Python, and so may a comment.
    isKernel = isKernel || line.find("func.func") != std::string_view::npos || line.starts_with("#include") ||
               line.ends_with(';') || line.ends_with(";\r");
  });
  if (!isPython || (isKernel && !file.name.ends_with(".py"))) return;
  const auto isUsed = [&](const Advice& advice) { return libraries.find(advice.sign) != std::string::npos; };
  const bool isKnown = std::ranges::any_of(kAdvice, isUsed);
  std::string message = "this is Python, and lanesmith reads the IR that a compiler makes of it";
  for (const Advice& advice : kAdvice) {
    if (!isKnown || isUsed(advice)) message.append(". ").append(advice.text);
  }
  throw Error(Location::inFile(file.name), message);
}

}  // namespace lanesmith::front
