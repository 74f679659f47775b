// The spec language: a file is parsed, and some forms of each of its ops are compiled.
#include <array>

#include "isa/isa.h"
#include "target.h"

namespace lanesmith::fuzz {

void feed(const NamedText& file) {
  constexpr std::array kElements{ir::Element::F32, ir::Element::I16};
  constexpr size_t kFormsOfEachOp = 4;
  const isa::Isa isa = isa::Isa::parse({{"input.spec", file.text}});
  for (const std::string& op : isa.opNames()) {
    const std::vector<isa::LegalForm> forms = isa.forms(op, kElements);
    for (size_t i = 0; i < std::min(forms.size(), kFormsOfEachOp); ++i)
      static_cast<void>(isa.bind(forms[i].form));
  }
}

}  // namespace lanesmith::fuzz
