#include "ir/ascendnpu.h"

#include <algorithm>
#include <cassert>
#include <sstream>

#include <fmt/format.h>

#include "ir/integers.h"
#include "ir/op_kind.h"
#include "support/files.h"

namespace lanesmith::ir::ascendnpu {
namespace {

struct Name {
  std::string list;
  std::string theirs;
  std::string ours;
};

struct Map {
  std::vector<Row> rows;
  std::vector<Name> names;
};

Row readRow(std::istream& words) {
  Row row;
  words >> row.theirs >> row.ours;
  for (std::string word; words >> word;) {
    if (word == "attribute") {
      words >> row.theirAttribute >> row.ourAttribute;
    } else if (word == "order") {
      for (size_t position = 0; words >> position;) row.order.push_back(position);
    } else {
      assert(word == "signed" || word == "unsigned");
      row.signedness = word == "signed" ? Signedness::Signed : Signedness::Unsigned;
    }
  }
  return row;
}

Map readMap() {
  std::istringstream lines(fileNamed(embedded::specs(), "ascendnpu.map").text);
  Map map;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "logical" || kind == "instruction") map.rows.push_back(readRow(words));
    if (kind != "name") continue;
    Name& name = map.names.emplace_back();
    words >> name.list >> name.theirs >> name.ours;
  }
  return map;
}

const Map& map() {
  static const Map kMap = readMap();
  return kMap;
}

Element integerLike(Element element, Sign sign) {
  return isInteger(element) && element != Element::Index ? integerOf(bits(element), sign) : element;
}

std::optional<Instruction> named(std::string name, std::string attribute, std::string_view value) {
  if (value.empty()) return std::nullopt;
  return Instruction{std::move(name), {{std::move(attribute), std::string(value)}}};
}

/// Empty where HIVMTypeConvertionOpLowering has no case for the two types.
std::string_view conversionName(Element from, Element to) {
  if (std::max(from, to) > Element::E5M2 || std::max(bits(from), bits(to)) > 32) return {};
  if (!isInteger(from) && !isInteger(to))
    return from == Element::F32 ? "vtruncf" : to == Element::F32 ? "vextf" : "";
  if (!isInteger(from)) return isUnsigned(to) ? "vfptoui" : "vfptosi";
  if (!isInteger(to)) return isUnsigned(from) ? "vuitofp" : "vsitofp";
  if (bits(to) < bits(from)) return bits(to) == 8 && !isUnsigned(to) ? "" : "vtrunci";
  return bits(to) == bits(from) ? "" : isUnsigned(from) ? "vextui" : "vextsi";
}

std::optional<Instruction> conversion(const Op& op, Element from, Element to) {
  const std::string_view name = conversionName(from, to);
  if (name.empty()) return std::nullopt;
  Instruction made{fmt::format("ave.hir.{}", name)};
  const auto translate = [&](std::string_view ours, std::string_view list, std::string theirs) {
    const std::string_view value = theirName(list, op.text(ours));
    if (!value.empty()) made.attributes.push_back({std::move(theirs), std::string(value)});
    return !value.empty() || op.find(ours) == nullptr;
  };
  const bool quarters = std::max(bits(from), bits(to)) == 4 * std::min(bits(from), bits(to));
  const bool hasAllQuarters = quarters && isInteger(from) && isInteger(to);
  const std::string_view parts = hasAllQuarters ? "pp" : quarters ? "part4" : "part2";
  if (!translate("part", parts, hasAllQuarters ? "pp" : "part") || !translate("rnd", "rounding", "rnd"))
    return std::nullopt;
  if (op.find("sat") != nullptr) made.attributes.push_back({"sat", int64_t{op.text("sat") == "SAT" ? 1 : 0}});
  if (name == "vtrunci") {
    made.attributes.push_back(
        {"uni", fmt::format("{}2{}", isUnsigned(from) ? "ui" : "si", isUnsigned(to) ? "ui" : "si")});
  }
  return made;
}

std::optional<Instruction> byRow(const Op& op, Element element) {
  const auto row = std::ranges::find_if(map().rows, [&](const Row& candidate) {
    const bool wantsUnsigned = candidate.signedness == Signedness::Unsigned;
    const bool hasAttribute =
        op.name != "pto.vdup" || candidate.ourAttribute.empty() == (op.find("position") == nullptr);
    return candidate.ours == op.name && hasAttribute &&
           (!wantsUnsigned || isUnsigned(element) || isA(op.name, OpKind::Packing));
  });
  if (row == map().rows.end() || !isA(row->theirs, Dialect::Ave)) return std::nullopt;
  if (op.name == "pto.vexpdif" && element != Element::F32) return std::nullopt;
  Instruction made{row->theirs, {}, &*row};
  if (op.name == "pto.vpack")
    made.attributes.push_back({"part", int64_t{op.text("part") == "HIGHER" ? 1 : 0}});
  if (op.name == "pto.vmull" && isUnsigned(element)) made.attributes.push_back({"cast", "cast_unsigned"});
  if (row->ourAttribute.empty()) return made;
  std::string value(theirName(row->ourAttribute, op.text(row->ourAttribute, "ASC")));
  if (value.empty()) return std::nullopt;
  if (row->theirAttribute == "cmp" && isUnsigned(element) && value != "EQ" && value != "NE")
    value = fmt::format("U{}", value);
  made.attributes.push_back(
      {row->theirAttribute, value == "0" || value == "1" ? AttributeValue(int64_t{value[0] - '0'}) : value});
  return made;
}

}  // namespace

const Row* rowOf(std::string_view theirs) {
  const auto found = std::ranges::find(map().rows, theirs, &Row::theirs);
  return found == map().rows.end() ? nullptr : &*found;
}

std::string_view ourName(std::string_view list, std::string_view theirs) {
  const auto found = std::ranges::find_if(
      map().names, [&](const Name& name) { return name.list == list && name.theirs == theirs; });
  return found == map().names.end() ? std::string_view() : found->ours;
}

std::string_view theirName(std::string_view list, std::string_view ours) {
  const auto found = std::ranges::find_if(
      map().names, [&](const Name& name) { return name.list == list && name.ours == ours; });
  return found == map().names.end() ? std::string_view() : found->theirs;
}

Element withSignedness(Element element, Signedness signedness) {
  if (signedness == Signedness::AsTyped) return element;
  return integerLike(element, signedness == Signedness::Signed ? Sign::Signed : Sign::Unsigned);
}

std::string sizeArgument(std::string_view memref, size_t dimension) {
  return fmt::format("{}.size{}", memref, dimension);
}

Element signless(Element element) { return integerLike(element, Sign::Signless); }

std::optional<Instruction> instructionFor(std::string_view name, std::span<const Attribute> attributes,
                                          std::span<const Element> elements) {
  const Op op{.name = std::string(name), .attributes = {attributes.begin(), attributes.end()}};
  const Element element = elements.empty() ? Element::I8 : elements.front();
  if (name == "pto.vcvt") return conversion(op, element, elements.empty() ? element : elements.back());
  if (name == "pto.vlds")
    return named("ave.hir.vload", "pattern", theirName("load", op.text("dist", "NORM")));
  if (name == "pto.vldsx2") return named("ave.hir.vload", "pattern", theirName("load2", op.text("dist")));
  if (name == "pto.vsts") {
    const std::string whole = fmt::format("NORM_B{}", bits(element));
    return named("ave.hir.masked_store", "pattern", theirName("store", op.text("dist", whole)));
  }
  if (isA(name, OpKind::PatternMask)) {
    const std::string_view pattern = op.text("pattern", "PAT_ALL");
    return named("ave.hir.pge", "pattern", pattern.substr(pattern.find('_') + 1));
  }
  if (isA(name, OpKind::TailMask)) return Instruction{"ave.hir.plt"};
  if (isA(name, OpKind::PositionMask)) return Instruction{"ave.hir.pltm"};
  if (name == "pto.mem_bar") return Instruction{"ave.hir.membar"};
  if (const std::string_view kind = theirName("reduction", name); !kind.empty()) {
    return named("ave.hir.reduction", "kind",
                 fmt::format("{}{}", isUnsigned(element) && kind != "add" ? "u" : "", kind));
  }
  return byRow(op, element);
}

bool hasInstruction(std::string_view op, std::span<const Attribute> attributes,
                    std::span<const Element> elements) {
  return isA(op, OpKind::RegisterCast, OpKind::UnalignedAccess) ||
         instructionFor(op, attributes, elements).has_value();
}

std::optional<std::string> aveName(std::string_view op, std::span<const Attribute> attributes,
                                   std::span<const Element> elements) {
  const std::optional<Instruction> instruction = instructionFor(op, attributes, elements);
  if (!instruction) return std::nullopt;
  std::string text = instruction->name;
  for (const Attribute& attribute : instruction->attributes) {
    if (const auto* word = std::get_if<std::string>(&attribute.value)) {
      text += fmt::format(" <{}>", *word);
    } else {
      text += fmt::format(" {}={}", attribute.name, std::get<int64_t>(attribute.value));
    }
  }
  return text;
}

}  // namespace lanesmith::ir::ascendnpu
