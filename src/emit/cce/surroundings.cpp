#include "emit/cce/surroundings.h"

#include <algorithm>

#include "ir/integers.h"

namespace lanesmith::emit::cce {
namespace {

/// A name that the author's scope uses is the best, after one of the new constants.
constexpr int kUsedWeight = 2;
constexpr int kOtherWeight = 4;

}  // namespace

Constants adopt(const isa::Isa& isa, const front::cce::Extracted& source, const Style& style,
                const Words& avoided, Variables& variables) {
  Constants constants;
  const analysis::OpTable ops(isa, source.context);
  const analysis::Evolution evolution(ops, source.context);
  for (const front::cce::Variable& variable : source.variables) {
    std::string spelling = variable.spelling;
    const std::string subject = spelling.substr(spelling.starts_with("this->") ? spelling.find('>') + 1 : 0);
    const std::string head = subject.substr(0, subject.find_first_of(".-["));
    const bool isHidden = std::ranges::count(source.variables, head, &front::cce::Variable::spelling) > 0;
    if (!isHidden && !style.mentions("this") && !avoided.contains("this") &&
        (style.mentions(head) || avoided.contains(head)))
      spelling = subject;
    variables.names().reserve({spelling.substr(0, spelling.find_first_of(".-["))});

    const bool isUsed = style.mentions(head);
    const Expression expression{spelling, variable.type};
    const analysis::Index& index = evolution.of(variable.value);
    if (isScalar(variable.type) && index.isConstant()) {
      if (!isUsed || !isIdentifier(spelling)) continue;
      const ir::Element element = variable.type.element;
      const int64_t bits = ir::wrap(index.constant(), element);
      const auto [entry, isNew] =
          constants.try_emplace({ir::isInteger(element) ? ir::Element::Index : element, bits}, spelling);
      if (!isNew) entry->second.clear();
      if (ir::isInteger(element)) variables.scalars().add({bits, expression});
      continue;
    }
    const int weight = isUsed ? kUsedWeight : kOtherWeight;
    if (isPointer(variable.type)) {
      variables.scalars().add({index, expression, weight, false, variable.needsCast});
    } else if (isIntegerScalar(variable.type)) {
      const analysis::Index exact = analysis::wrapped(index, variable.type.element);
      variables.scalars().add({exact, expression, weight});
      if (exact != index && ir::bits(variable.type.element) == 32)
        variables.scalars().add({index, expression, weight, true});
    } else if (isUsed || variables.holderOf(variable.value).text.empty()) {
      variables.bindOutside(variable.value, expression);
    }
  }
  return constants;
}

}  // namespace lanesmith::emit::cce
