#include "isa/samples.h"

#include <array>
#include <set>

#include <fmt/format.h>

#include "isa/specs.h"

namespace lanesmith::isa {
namespace {

using ir::Element;
constexpr auto kSampleElements =
    std::to_array<Element>({Element::F32, Element::F16, Element::BF16, Element::U8, Element::S8, Element::S16,
                            Element::U16, Element::I32, Element::S32, Element::U32, Element::I64,
                            Element::E4M3, Element::HiF8, Element::F4E2M1x2, Element::Index});

/// What sets `form` apart from others of its op. The type that a pointer points to counts only by its size.
std::vector<std::string> featuresOf(const Form& form) {
  std::vector<std::string> features{fmt::format("{} -> {}", form.operands.size(), form.results.size())};
  for (const auto* types : {&form.operands, &form.results}) {
    for (const ir::Type& type : *types) {
      const bool isPointer = type.is(ir::Type::Kind::Pointer);
      const int element = isPointer ? ir::bytes(type.element) : static_cast<int>(type.element);
      features.push_back(fmt::format("{} of {}", features.size(), element));
      features.push_back(fmt::format("{} has {}", features.size(), type.lanes));
    }
  }
  for (const ir::Attribute& attribute : form.attributes)
    features.push_back(spelling(Form{{}, {}, {}, {attribute}}));
  return features;
}

}  // namespace

std::vector<Form> sampleForms(const Isa& isa, std::string_view op) {
  const Isa::Specs& specs = isa.specs();
  std::vector<Form> sample;
  std::set<std::pair<const Block*, std::string>> met;
  for (const OpSpec* spec : specs.of(op)) {
    for (Form& form : candidateForms(specs.library, *spec, op, kSampleElements)) {
      const auto found = match(specs.library, specs.of(op), form, ir::Language::Pto);
      if (!found) continue;
      const size_t before = met.size();
      for (std::string& feature : featuresOf(form)) met.emplace(found->path.back(), std::move(feature));
      if (met.size() > before) sample.push_back(std::move(form));
    }
  }
  return sample;
}

}  // namespace lanesmith::isa
