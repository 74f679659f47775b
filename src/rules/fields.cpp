#include "rules/fields.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "ir/op_kind.h"
#include "rules/json_text.h"
#include "support/limits.h"

namespace lanesmith::rules {
namespace {

ir::Element readElement(const JsonValue& node) {
  const auto element = ir::parseElement(node.text());
  if (!element || *element == ir::Element::I1 || *element == ir::Element::Index) {
    node.fail(
        fmt::format("{} is not an element type; they are spelt as in VPTO: f32, si8, f8E4M3FN, !pto.hif8",
                    quote(node.text())));
  }
  return *element;
}

std::vector<std::string> readModes(const JsonValue* node, std::initializer_list<std::string_view> choices) {
  if (node == nullptr) return {};
  std::vector<std::string> modes;
  for (const JsonValue* mode : oneOrMore(*node)) {
    if (std::ranges::count(modes, readChoice(*mode, choices)) > 0)
      mode->fail(mode->text() + " is given twice");
    modes.push_back(mode->text());
  }
  return modes;
}

Output readOutput(const JsonValue& node) {
  std::string text = node.text();
  std::erase(text, ' ');
  const size_t colon = text.find(':');
  if (colon == 0 || colon == std::string::npos) node.fail("an output is written as \"name: type\"");
  return {text.substr(0, colon), text.substr(colon + 1)};
}

ir::AttributeValue readAttribute(const JsonValue& node) {
  if (node.is(JsonValue::Kind::Text)) return node.text();
  return node.integer(std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max());
}

Step readStep(const JsonValue& node) {
  Step step{.op = node.at("op").text(), .location = node.where()};
  for (const JsonValue& member : node.members()) {
    if (member.key() == "in") {
      step.inputs = member.texts();
    } else if (member.key() == "out") {
      for (const JsonValue& output : member.items()) step.outputs.push_back(readOutput(output));
    } else if (member.key() == "offset") {
      step.offset = member.integer(-ir::kUnifiedBufferBytes, ir::kUnifiedBufferBytes);
    } else if (member.key() != "op") {
      step.attributes.push_back({member.key(), readAttribute(member)});
    }
  }
  std::ranges::sort(step.attributes, {}, &ir::Attribute::name);
  return step;
}

}  // namespace

const std::string& readChoice(const JsonValue& node, std::initializer_list<std::string_view> choices) {
  std::ignore = node.oneOf(choices);
  return node.text();
}

const std::string& readName(const JsonValue& node) {
  const auto isControl = [](unsigned char c) { return std::iscntrl(c) != 0; };
  if (node.text().empty() || std::ranges::any_of(node.text(), isControl)) {
    node.fail("a name is one line of text, and not empty");
  }
  return node.text();
}

Operation readOperation(const JsonValue& node) {
  if (const auto operation = parseOperation(node.text())) return *operation;
  node.fail(quote(node.text()) + " is not an operation: cast, layout, load, store, lanewise or rewrite");
}

int readLanes(const JsonValue& node) { return static_cast<int>(node.integer(1, limits::kRuleLanes)); }

Home readHome(const JsonValue& node) {
  if (const auto home = parseHome(node.text())) return *home;
  node.fail(quote(node.text()) + " is not memory or a dense layout: c, ls(S), d(F) or d(F,S), with 2 or 4");
}

Mask readMask(const JsonValue& node) {
  return readChoice(node, {"full", "prefix"}) == "full" ? Mask::Full : Mask::Prefix;
}

Gaps readGaps(const JsonValue& node) {
  return readChoice(node, {"arbitrary", "zero"}) == "zero" ? Gaps::Zero : Gaps::Arbitrary;
}

int readAlignment(const JsonValue& node) {
  const auto bytes = static_cast<unsigned>(node.integer(1, ir::kUnifiedBufferBytes));
  if (!std::has_single_bit(bytes)) node.fail("an alignment is a power of two");
  return static_cast<int>(bytes);
}

int readOverRead(const JsonValue& node) { return static_cast<int>(node.integer(0, ir::kUnifiedBufferBytes)); }

std::vector<Instance> readInstances(const JsonValue& node) {
  if (node.is(JsonValue::Kind::Text)) return {{readElement(node), readElement(node)}};
  node.allowOnly({"from", "to", "rounding", "saturation"});
  InstanceGroup group{.roundings = readModes(node.find("rounding"), {"R", "A", "F", "C", "Z", "O", "H"}),
                      .saturations = readModes(node.find("saturation"), {"SAT", "NOSAT"})};
  std::vector<Instance> instances;
  for (const JsonValue* from : oneOrMore(node.at("from"))) {
    for (const JsonValue* to : oneOrMore(node.at("to"))) {
      group.from = readElement(*from);
      group.to = readElement(*to);
      if (group.from == group.to) to->fail("a conversion needs two different types");
      std::ranges::copy(expand(group), std::back_inserter(instances));
      if (instances.size() > limits::kRuleInstances) node.fail("too many types");
    }
  }
  return instances;
}

std::vector<Step> readSteps(const JsonValue& node) {
  if (node.items().size() > limits::kRuleSteps) {
    node.fail(fmt::format("a rule has at most {} instructions", limits::kRuleSteps));
  }
  std::vector<Step> steps;
  for (const JsonValue& item : node.items()) steps.push_back(readStep(item));
  return steps;
}

std::vector<Output> readParameters(const JsonValue& node) {
  std::vector<Output> parameters;
  for (const JsonValue* item : oneOrMore(node)) parameters.push_back(readOutput(*item));
  return parameters;
}

Recipe readMatch(const JsonValue& node, const Key& key) {
  Recipe match{readSteps(node)};
  if (!key.isGeneral()) return match;
  if (match.steps.empty() || match.steps.back().outputs.empty())
    node.fail("the last op of this match must give a value");
  const Step& last = match.steps.back();
  for (const Output& output : last.outputs) match.results.push_back(output.name);
  const bool isOneOp = match.steps.size() == 1 && ir::isA(last.op, ir::Dialect::Vmi) &&
                       last.outputs.size() == 1 && !last.offset &&
                       std::ranges::is_permutation(last.inputs, key.parameters, {}, {}, &Output::name);
  if (key.operation == Operation::LaneWise && !isOneOp)
    node.fail("a lanewise rule matches one op of VMI, which takes each parameter once and gives one value");
  return match;
}

std::vector<const JsonValue*> oneOrMore(const JsonValue& node) {
  if (!node.is(JsonValue::Kind::Array)) return {&node};
  if (node.items().empty()) node.fail("this list is empty");
  std::vector<const JsonValue*> items;
  for (const JsonValue& item : node.items()) items.push_back(&item);
  return items;
}

}  // namespace lanesmith::rules
