// Reads `intrinsics.map`, whose format is in docs/specs.md.
#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "front/cce/header.h"
#include "front/cce/intrinsics.h"
#include "support/text.h"

namespace lanesmith::front::cce {
namespace {

using Role = Parameter::Role;
using Words = std::deque<std::string>;
constexpr int kNone = Parameter::kNone;
constexpr int kMostOperands = 64;
constexpr size_t kMostWords = 4096;

std::string take(Words& words) {
  if (words.empty()) throw Error("this entry ends too early");
  std::string word = std::move(words.front());
  words.pop_front();
  return word;
}

/// The words before `end`, or all of them.
Words takeUntil(Words& words, std::string_view end) {
  const auto found = std::ranges::find(words, end);
  Words taken(words.begin(), found);
  words.erase(words.begin(), found == words.end() ? found : found + 1);
  return taken;
}

int number(std::string_view word) {
  const std::optional<int> value = parseNumber<int>(word);
  if (!value || *value < 0 || *value >= kMostOperands)
    throw Error(fmt::format("expected a number below {}, found '{}'", kMostOperands, word));
  return *value;
}

/// As in the name of a register, `vector_u8`, or as VPTO spells it.
ir::Element element(const std::string& word) {
  for (const TypeNames& names : typeNames()) {
    if (names.vector == "vector_" + word) return names.element;
  }
  if (const std::optional<ir::Element> found = ir::parseElement(word)) return *found;
  throw Error(fmt::format("'{}' is no type and no kind of parameter", word));
}

std::vector<ir::Element> elements(Words& words) {
  std::vector<ir::Element> all;
  while (!words.empty()) all.push_back(element(take(words)));
  return all;
}

Parameter parameterOfKind(const std::string& kind) {
  static const std::map<std::string, Role> kRoles{{"register", Role::Register}, {"mask", Role::Mask},
                                                  {"align", Role::Align},       {"pointer", Role::Pointer},
                                                  {"lane", Role::Lane},         {"option", Role::Option},
                                                  {"only", Role::Option},       {"zero", Role::Zero}};
  if (const auto found = kRoles.find(kind); found != kRoles.end()) return {found->second, kind};
  if (kind == "mode")
    return {.role = Role::Mode, .name = "MODE", .family = findFamily("__Mode"), .isOptional = true};
  if (kind == "offset" || kind == "byte_offset")
    return {.role = Role::Offset, .name = kind, .held = ir::Element::Index, .inBytes = kind != "offset"};
  if (!ir::isInteger(element(kind))) throw Error(fmt::format("a scalar of type {} must be a lane", kind));
  return {.role = Role::Integer, .name = kind, .passed = element(kind)};
}

Parameter parameter(Words words) {
  const std::string kind = take(words);
  Parameter made = parameterOfKind(kind);
  while (!words.empty()) {
    const std::string word = take(words);
    if (word.starts_with('<')) {
      (made.is(Role::Packed) ? made.highOperand : made.operand) = number(word.substr(1));
    } else if (word.starts_with('>')) {
      made.result = number(word.substr(1));
    } else if (word.starts_with('@')) {
      made.attribute = word.substr(1);
    } else if (word == "as" && made.is(Role::Register)) {
      made.registerType = "vector_" + take(words);
    } else if (word == "as") {
      made.held = element(take(words));
    } else if (word == "to") {
      made.pointee = element(take(words));
    } else if (word == "of") {
      made.family = findFamily(take(words));
    } else if (word == "above" && made.is(Role::Integer)) {
      made.role = Role::Packed;
      made.split = number(take(words));
    } else if (word == "signed" || word == "unsigned") {
      made.sign = word == "signed" ? ir::Sign::Signed : ir::Sign::Unsigned;
    } else if (word == "variable") {
      made.isVariable = true;
    } else if (word == "optional") {
      made.isOptional = true;
    } else if (word == "unprinted") {
      made.isPrinted = false;
    } else {
      made.name = word;
    }
  }
  if (kind == "only") made.only = made.name;
  return made;
}

/// Returns whether it asks for a second form, under POST_UPDATE.
bool applyClause(Intrinsic& form, Words words) {
  const std::string word = take(words);
  if (word == "op") {
    form.op = "pto." + take(words);
  } else if (word == "broadcast_for") {
    form.broadcastOp = "pto." + take(words);
  } else if (word == "implies") {
    std::string name = take(words);
    form.attributes.push_back({std::move(name), take(words)});
  } else if (word == "returns") {
    form.returned = {take(words) == "mask" ? Role::Mask : Role::Integer, "", kNone, 0};
  } else if (word == "mask_bits") {
    form.laneBytes = number(take(words)) / 8;
  } else if (word == "zero_operand" || word == "merges") {
    (word == "merges" ? form.mergedLanes : form.zeroOperand) = number(take(words));
  } else if (word == "types" || word == "gives" || word == "lacks") {
    (word == "types" ? form.types : word == "gives" ? form.resultTypes : form.lackedTypes) = elements(words);
  } else if (word == "lanewise" || word == "moves_bits") {
    (word == "lanewise" ? form.isLaneWise : form.movesBits) = true;
  } else if (word == "logic") {
    form.isLogic = form.movesBits = true;
  } else if (word == "uncalled") {
    form.isCalled = false;
  } else if (word != "moving") {
    throw Error(fmt::format("'{}' is no clause", word));
  }
  if (!words.empty()) throw Error(fmt::format("expected ';' before '{}'", words.front()));
  return word == "moving";
}

/// What the reader and the printer take for granted.
void validate(const Intrinsic& form) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("{} needs {}", form.name, what));
  };
  std::set<int> operands{kNone, form.zeroOperand};
  std::set<int> results{kNone, form.returned ? 0 : kNone};
  for (const Parameter& each : form.parameters) {
    operands.insert({each.operand, each.highOperand});
    results.insert(each.result);
    const bool isOption = each.is(Role::Option) || each.is(Role::Mode);
    const bool isOperand = each.operand != kNone;
    const bool isWritten = each.result != kNone;
    require(isOption == (each.family != nullptr),
            "a known family after 'of' on each option, and on nothing else");
    require(isOption || each.attribute.empty(), "an option for each attribute");
    require(!each.isOptional || (isOption && !isOperand), "each operand to be given");
    require(
        isOption || each.is(Role::Zero) ? !isWritten : isOperand || (isWritten && each.role <= Role::Align),
        "an operand or a result for each parameter that can have one");
    require(!each.is(Role::Packed) || each.highOperand != kNone, "an operand after 'above'");
    require(!each.is(Role::Offset) || form.find(Role::Pointer) != nullptr, "a pointer for its offset");
    require(!each.is(Role::Lane) || form.find(Role::Register) != nullptr, "a register for its lane");
    require(!each.is(Role::Mode) || form.find(Role::Register) != nullptr, "a register for its mode");
    require(!each.is(Role::Integer) || !isWritten || form.laneBytes != 0, "mask_bits to lower its count by");
  }
  require(std::ssize(operands) == form.operandCount() + 1, "a parameter for each operand");
  require(std::ssize(results) == form.resultCount() + 1, "a parameter for each result");
  require(!form.isLaneWise || form.find(Role::Mask) != nullptr, "a mask to be lanewise");
  require(form.types.empty() || form.data() != nullptr, "a register or a pointer for its types");
  require(form.broadcastOp.empty() || form.find(Role::Lane) != nullptr, "a lane to broadcast");
}

/// The form under POST_UPDATE, whose last result is the moved pointer.
Intrinsic moving(Intrinsic form) {
  const auto pointer = std::ranges::find(form.parameters, Role::Pointer, &Parameter::role);
  if (pointer == form.parameters.end()) throw Error(fmt::format("{} needs a pointer to move", form.name));
  pointer->result = form.resultCount();
  form.parameters.push_back(parameter({"only", "POST_UPDATE", "of", "__Update"}));
  return form;
}

void addEntry(std::vector<Intrinsic>& table, Words words) {
  if (std::ranges::count(words, "(") != 1 || std::ranges::count(words, ")") != 1)
    throw Error("expected names, and then parameters in one pair of brackets");
  const Words names = takeUntil(words, "(");
  Intrinsic shared;
  for (Words list = takeUntil(words, ")"); !list.empty();)
    shared.parameters.push_back(parameter(takeUntil(list, ",")));
  bool moves = false;
  while (!words.empty()) {
    if (Words clause = takeUntil(words, ";"); !clause.empty())
      moves |= applyClause(shared, std::move(clause));
  }
  for (const std::string& name : names) {
    Intrinsic form = shared;
    form.name = name;
    if (form.op.empty()) form.op = "pto." + name;
    validate(form);
    table.push_back(form);
    if (moves) table.push_back(moving(std::move(form)));
  }
}

class Reader {
 public:
  /// An indented line continues an entry, with a new clause if the brackets are closed.
  void append(const std::string& line) {
    if (std::ranges::count(words_, ")") > 0) words_.emplace_back(";");
    std::string spaced;
    for (const char c : line)
      spaced += std::string_view("(),;:").find(c) == std::string_view::npos ? std::string{c}
                                                                            : std::string{' ', c, ' '};
    std::istringstream stream(spaced);
    for (std::string word; stream >> word;) {
      const auto named = definitions_.find(word);
      if (named == definitions_.end()) {
        words_.push_back(word);
      } else {
        words_.insert(words_.end(), named->second.begin(), named->second.end());
      }
      if (words_.size() > kMostWords) throw Error("this entry is too long");
    }
  }

  void finishEntry() {
    Words words = std::exchange(words_, {});
    if (words.empty()) return;
    if (words.front() == "let") {
      const Words head = takeUntil(words, "=");
      if (head.size() != 2) throw Error("expected 'let', a new name and '='");
      definitions_[head[1]] = std::move(words);
    } else if (words.front() == "for") {
      words.pop_front();
      for (const std::string& value : takeUntil(words, ":")) addEntry(table, substituted(words, value));
    } else {
      addEntry(table, std::move(words));
    }
  }

  std::vector<Intrinsic> table;

 private:
  static Words substituted(Words words, const std::string& value) {
    for (std::string& word : words) {
      if (const size_t at = word.find('$'); at != std::string::npos) word.replace(at, 1, value);
    }
    return words;
  }

  Words words_;
  std::map<std::string, Words> definitions_;
};

}  // namespace

std::vector<Intrinsic> parseIntrinsics(const NamedText& file) {
  Reader reader;
  std::istringstream lines(
      file.text.substr(file.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  int start = 0;
  try {
    int count = 0;
    for (std::string line; std::getline(lines, line);) {
      ++count;
      if (!line.starts_with(' ') && !line.starts_with('\t')) {
        reader.finishEntry();
        start = count;
      }
      reader.append(line.substr(0, line.find('#')));
    }
    reader.finishEntry();
  } catch (const Error& error) {
    throw Error(Location::inFile(file.name, start, 1), error.message());
  }
  return std::move(reader.table);
}

}  // namespace lanesmith::front::cce
