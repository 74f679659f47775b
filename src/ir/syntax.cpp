#include "ir/syntax.h"

#include <algorithm>
#include <cassert>
#include <cctype>
#include <limits>
#include <memory>
#include <sstream>

#include "support/files.h"

namespace lanesmith::embedded {
std::vector<NamedText> syntax();
}  // namespace lanesmith::embedded

namespace lanesmith::ir {
namespace {

constexpr size_t kUnbounded = std::numeric_limits<int>::max();

/// Reads the notation of one form. The table is part of the program, so a mistake in it is an assertion.
class FormReader {
 public:
  FormReader(std::string_view text, const std::vector<std::string>& order) : rest_(text) {
    for (const std::string& name : order) form_.slots.push_back({name});
  }

  CustomForm read() && {
    form_.pieces = pieces({}, 1, 1);
    return std::move(form_);
  }

 private:
  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string word() {
    const std::string_view found =
        rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789"));
    rest_.remove_prefix(found.size());
    return std::string(found);
  }

  size_t slotNamed(const std::string& name) {
    const auto found = std::ranges::find(form_.slots, name, &Slot::name);
    const auto index = static_cast<size_t>(found - form_.slots.begin());
    if (found == form_.slots.end()) form_.slots.push_back({name});
    return index;
  }

  /// The pieces up to `end`, which occur between `fewest` and `most` times.
  std::vector<Piece> pieces(std::string_view end, size_t fewest, size_t most) {
    std::vector<Piece> found;
    while (end.empty() ? !rest_.empty() : !take(end)) {
      assert(!rest_.empty());
      const bool spaced = take(" ");
      found.push_back(piece(fewest, most));
      found.back().spaced = spaced;
    }
    return found;
  }

  Piece operand(size_t fewest, size_t most) {
    Piece piece{Piece::Kind::Operand, word()};
    piece.slot = slotNamed(piece.text);
    piece.repeated = take("...");
    Slot& slot = form_.slots[piece.slot];
    if (take(":")) slot.impliedType = word();
    if (take("|")) slot.otherType = word();
    slot.untyped = take("!");
    slot.fewest += fewest;
    slot.most += piece.repeated ? kUnbounded : most;
    return piece;
  }

  Piece attribute(Piece::Style style, std::string_view end) {
    Piece piece{.kind = Piece::Kind::Attribute, .text = word(), .style = style};
    take(end);
    return piece;
  }

  Piece piece(size_t fewest, size_t most) {
    using Kind = Piece::Kind;
    if (take("<?")) return {.kind = Kind::Group, .pieces = pieces("?>", 0, most)};
    if (take("<*")) return {.kind = Kind::Group, .repeated = true, .pieces = pieces("*>", 0, kUnbounded)};
    if (take("%")) return operand(fewest, most);
    if (take("&")) {
      Piece list = operand(0, kUnbounded);
      list.kind = Kind::MixedList;
      list.text.insert(0, "static_");
      return list;
    }
    if (take("$>")) return {.kind = Kind::ResultType, .repeated = take("...")};
    if (take("$*")) return {Kind::OperandType};
    if (take("$")) {
      const std::string name = word();
      return {.kind = Kind::OperandType, .text = name, .slot = slotNamed(name)};
    }
    if (take("\"@")) return attribute(Piece::Style::Quoted, "\"");
    if (take("<@")) return attribute(Piece::Style::Angled, ">");
    if (take("#@")) return attribute(Piece::Style::Qualified, {});
    if (take("@")) return attribute(Piece::Style::Bare, {});
    if (take("{}")) return {Kind::Dictionary};
    if (take("->")) return {Kind::Literal, "->"};
    std::string literal = word();
    if (literal.empty()) {
      literal = rest_.substr(0, 1);
      rest_.remove_prefix(1);
    }
    return {Kind::Literal, literal};
  }

  std::string_view rest_;
  CustomForm form_;
};

class Table {
 public:
  Table() {
    for (const NamedText& file : embedded::syntax()) {
      std::istringstream lines(file.text);
      for (std::string line; std::getline(lines, line);) read(line);
    }
  }

  [[nodiscard]] const OpSyntax* find(std::string_view op) const {
    if (const auto exact = rows_.find(op); exact != rows_.end()) return exact->second.get();
    // The generic form can quote any name, but a family's custom form could not spell it.
    const auto isBare = [](unsigned char c) {
      return c < 0x80 && (std::isalnum(c) != 0 || c == '_' || c == '.');
    };
    if (!std::ranges::all_of(op, isBare)) return nullptr;
    for (size_t length = std::min(op.size(), longestName_); length > 0; --length) {
      const auto family = rows_.find(std::string(op.substr(0, length)) + '*');
      if (family != rows_.end()) return family->second.get();
    }
    return nullptr;
  }

 private:
  void read(const std::string& line) {
    std::istringstream stream(line);
    std::string keyword;
    if (!(stream >> keyword) || keyword.starts_with('#')) return;
    std::string rest;
    std::getline(stream, rest);
    std::istringstream wordStream(rest);
    std::vector<std::string> words;
    for (std::string word; wordStream >> word;) words.push_back(word);

    if (keyword == "op") {
      row_ = std::make_shared<OpSyntax>();
      order_.clear();
    }
    if (keyword == "op" || keyword == "and") {
      for (const std::string& name : words) {
        rows_.emplace(name, row_);
        longestName_ = std::max(longestName_, name.size());
      }
    } else if (keyword == "form") {
      row_->forms.push_back(FormReader(rest, order_).read());
    } else if (keyword == "unsupported") {
      row_->unsupported = rest.substr(1);
    } else {
      readClause(keyword, words);
    }
  }

  void readClause(const std::string& keyword, const std::vector<std::string>& words) {
    if (keyword == "order") {
      order_ = words;
    } else if (keyword == "gives") {
      row_->impliedResults = words;
    } else if (keyword == "segments") {
      row_->segments = words.at(0) == "kept" ? OpSyntax::Segments::Kept : OpSyntax::Segments::Inferred;
    } else if (keyword == "attribute") {
      AttributeSyntax& attribute = row_->attributes[words.at(0)];
      attribute.type = words.at(1);
      attribute.cases.assign(words.begin() + 2, words.end());
    } else if (keyword == "alias") {
      for (size_t i = 1; i < words.size(); ++i) {
        const size_t equals = words[i].find('=');
        row_->attributes[words[0]].aliases[words[i].substr(0, equals)] = words[i].substr(equals + 1);
      }
    } else if (keyword == "rename") {
      row_->renamedAttributes[words.at(0)] = words.at(1);
    } else {
      assert(keyword == "guessed");
      row_->guessed = true;
    }
  }

  std::map<std::string, std::shared_ptr<OpSyntax>, std::less<>> rows_;
  size_t longestName_ = 0;
  std::shared_ptr<OpSyntax> row_;
  std::vector<std::string> order_;
};

}  // namespace

const AttributeSyntax& OpSyntax::attribute(std::string_view name) const {
  static const AttributeSyntax kPlain;
  const auto found = attributes.find(name);
  return found == attributes.end() ? kPlain : found->second;
}

const OpSyntax* syntaxOf(std::string_view op) {
  static const Table kTable;
  return kTable.find(op);
}

}  // namespace lanesmith::ir
