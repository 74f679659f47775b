// What lies before a vector scope: the author's variables, and the constants that the new scope needs
// besides.
#include <algorithm>

#include <fmt/format.h>

#include "emit/cce/printer.h"
#include "ir/integers.h"
#include "ir/scopes.h"

namespace lanesmith::emit::cce {
namespace {

/// A name that the author's scope uses is the best, after one of the new constants.
constexpr int kUsedWeight = 2;
constexpr int kOtherWeight = 4;

}  // namespace

void Printer::startScalars() {
  scalars_.emplace(function_, Scalars::Host{[this](ir::ValueId value) { return valueOf(value); },
                                            [this](const auto&... parts) { return hoist(parts...); }});
}

std::string Printer::hoist(const ir::Type& type, const std::string& stem, const std::string& initializer) {
  const std::string name = names_.fresh(stem, avoided_);
  blocks_[*scope_ - 1].lines.push_back({fmt::format("{}{} {} = {};", isScalar(type) ? "const " : "",
                                                    typeName(type, function_.location), name, initializer)});
  return name;
}

void Printer::adopt(const front::cce::Extracted& source) {
  const analysis::OpTable ops(isa_, source.context);
  const analysis::Evolution evolution(ops, source.context);
  for (const front::cce::Variable& variable : source.variables) {
    std::string spelling = variable.spelling;
    const std::string subject = spelling.substr(spelling.starts_with("this->") ? spelling.find('>') + 1 : 0);
    const std::string head = subject.substr(0, subject.find_first_of(".-["));
    const bool isHidden = std::ranges::count(source.variables, head, &front::cce::Variable::spelling) > 0;
    if (!isHidden && !style_.mentions("this") && !avoided_.contains("this") &&
        (style_.mentions(head) || avoided_.contains(head)))
      spelling = subject;
    names_.reserve({spelling.substr(0, spelling.find_first_of(".-["))});

    const bool isUsed = style_.mentions(head);
    const Expression expression{spelling, variable.type};
    const analysis::Index& index = evolution.of(variable.value);
    if (isScalar(variable.type) && index.isConstant()) {
      if (!isUsed || !isIdentifier(spelling)) continue;
      const ir::Element element = variable.type.element;
      const int64_t bits = ir::wrap(index.constant(), element);
      const auto [entry, isNew] =
          constants_.try_emplace({ir::isInteger(element) ? ir::Element::Index : element, bits}, spelling);
      if (!isNew) entry->second.clear();
      if (ir::isInteger(element)) scalars_->add({bits, expression});
      continue;
    }
    const int weight = isUsed ? kUsedWeight : kOtherWeight;
    if (isPointer(variable.type)) {
      scalars_->add({index, expression, weight, false, variable.needsCast});
    } else if (isIntegerScalar(variable.type)) {
      const analysis::Index exact = analysis::wrapped(index, variable.type.element);
      scalars_->add({exact, expression, weight});
      if (exact != index && ir::bits(variable.type.element) == 32)
        scalars_->add({index, expression, weight, true});
    } else if (isUsed || slots_[variable.value].expression.text.empty()) {
      slots_[variable.value].expression = expression;
      slots_[variable.value].home = nullptr;
    }
  }
}

/// A value from before the scope that no variable holds there.
Expression Printer::recompute(ir::ValueId value) {
  const ir::Op* op = slots_[value].maker;
  const ir::Type& type = function_.typeOf(value);
  if (op != nullptr && op->name == "lanesmith.undef" && isData(type)) {
    slots_[value].expression = {names_.fresh(stemOf(value)), variableType(type)};
    declareRegister(blocks_[*scope_], typeName(type, {}), slots_[value].expression.text);
    return slots_[value].expression;
  }
  std::optional<Expression> result;
  if (op != nullptr && op->regions.empty()) {
    std::vector<Expression> operands;
    for (const ir::ValueId operand : op->operands) {
      const ir::Type own = variableType(function_.typeOf(operand));
      if (!isIntegerScalar(own)) {
        operands.push_back(valueOf(operand));
        continue;
      }
      const Expression number =
          scalars_->outside(forms_.evolution().of(operand), ir::bits(own.element) == 64);
      operands.push_back(cast(number, own, op->location));
    }
    result = expressionOf(*op, operands, type);
  }
  if (!result) {
    const std::string& name = function_.values[value].name;
    throw Error(op != nullptr ? op->location : function_.location,
                fmt::format("the new code needs {}, which no variable holds where the vector scope starts",
                            name.empty() ? "a value" : "an earlier value of " + name));
  }
  if (!op->operands.empty() && !isData(type) && !isIdentifier(result->text)) {
    const std::string subject = op->operands.size() == 1 ? subjectOf(result->text) : "";
    const std::string& name = function_.values[value].name;
    const std::string stem = subject.empty()                               ? stemOf(value)
                             : isIdentifier(name) && !names_.isTaken(name) ? name
                                                                           : subject + "Value";
    result = Expression{hoist(result->type, stem, result->text), result->type};
  }
  return slots_[value].expression = *result;
}

Lines Printer::printScope(const front::cce::Extracted& source, bool opensScope, Words avoided) && {
  const std::vector<const ir::Op*> scopes = ir::scopesOf(function_.body);
  if (scopes.size() != 1) throw Error(function_.location, "this function has several vector scopes, or none");
  opensVectorScopes_ = opensScope;
  avoided_ = std::move(avoided);
  if (!opensScope) names_.reserve(avoided_);
  startScalars();
  adopt(source);
  openBlock();
  vectorScope(*scopes.front());
  return finish();
}

}  // namespace lanesmith::emit::cce
