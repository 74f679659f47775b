#include "front/mlir/custom_form.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace lanesmith::front::mlir {
namespace {

using ir::Piece;

struct Failure {
  Cursor where;
  std::string expected;
};

/// Matches one form. It keeps an undo point in a few counts, so that a group costs no copy.
class Matcher {
 public:
  Matcher(const ir::CustomForm& form, const Cursor& cursor, Failure& farthest)
      : form_(form), cursor_(cursor), farthest_(farthest), slots_(form.slots.size()) {}

  bool match() {
    if (!sequence(form_.pieces)) return false;
    return !(cursor_.sees(",") || cursor_.sees("->")) || fail("the end of the op");
  }

  /// After a `match`. Returns the cursor past the form.
  Cursor moveInto(Statement& statement) {
    for (const Written& written : types_) slots_[written.slot][written.index].type = written.type;
    for (const std::vector<Typed>& slot : slots_) {
      statement.operands.insert(statement.operands.end(), slot.begin(), slot.end());
      statement.segments.push_back(std::ssize(slot));
    }
    statement.resultTypes = std::move(results_);
    statement.attributes = std::move(attributes_);
    for (const Written& written : types_) {
      const std::string& implied = form_.slots[written.slot].impliedType;
      if (!implied.empty() && cursor_.source().resolve(written.type) != implied) {
        cursor_.source().fail(written.type,
                              fmt::format("this operand of {} must be {}", statement.name, implied));
      }
    }
    return cursor_;
  }

 private:
  struct Written {
    size_t slot;
    size_t index;
    std::string_view type;
  };

  bool fail(std::string_view expected) {
    if (farthest_.expected.empty() || cursor_.rest().size() <= farthest_.where.rest().size()) {
      farthest_ = {cursor_, std::string(expected)};
    }
    return false;
  }

  bool sequence(const std::vector<Piece>& pieces) {
    return std::ranges::all_of(pieces, [&](const Piece& piece) { return one(piece); });
  }

  bool one(const Piece& piece) {
    switch (piece.kind) {
      case Piece::Kind::Literal: return literal(piece.text);
      case Piece::Kind::Operand: return operands(piece);
      case Piece::Kind::MixedList: return mixedList(piece);
      case Piece::Kind::OperandType: return piece.text.empty() ? allTypes() : operandType(piece.slot);
      case Piece::Kind::ResultType: return resultTypes(piece);
      case Piece::Kind::Attribute: return attribute(piece);
      case Piece::Kind::Dictionary: cursor_.dictionary(attributes_); return true;
      case Piece::Kind::Group:
        while (group(piece) && piece.repeated) continue;
        return true;
    }
    return false;
  }

  bool literal(std::string_view text) {
    // PTOAS takes these as other spellings of a DMA's `loop`.
    if (text == "loop" && (cursor_.take("loop1") || cursor_.take("loop2"))) return true;
    return cursor_.take(text) || fail(quote(text));
  }

  bool operands(const Piece& piece) {
    for (;;) {
      const std::string_view name = cursor_.name('%');
      if (name.empty()) return fail("an operand");
      const ir::Slot& slot = form_.slots[piece.slot];
      slots_[piece.slot].push_back({name, slot.otherType.empty() ? slot.impliedType : std::string_view()});
      order_.push_back(piece.slot);
      Cursor ahead = cursor_;
      if (!piece.repeated || !ahead.take(",") || !ahead.sees("%")) return true;
      cursor_ = ahead;
    }
  }

  bool mixedList(const Piece& piece) {
    const std::string_view start = cursor_.rest();
    if (!literal("[")) return false;
    cursor_.listUntil("]", [&] {
      if (!cursor_.sees("%") || !operands(piece)) cursor_.integer();
    });
    attributes_.push_back({piece.text, cursor_.since(start)});
    return true;
  }

  bool operandType(size_t slot) {
    const size_t index = typed_[slot];
    if (index == slots_[slot].size()) return fail("one type for each operand");
    const std::string_view type = cursor_.type();
    if (type.empty()) return fail(fmt::format("the type of {}", slots_[slot][index].name));
    types_.push_back({slot, index, type});
    ++typed_[slot];
    return true;
  }

  bool allTypes() {
    bool first = true;
    for (const size_t slot : order_) {
      if (form_.slots[slot].untyped) continue;
      if (!std::exchange(first, false) && !cursor_.take(","))
        return fail("',' and one type for each operand");
      if (!operandType(slot)) return false;
    }
    return true;
  }

  bool resultTypes(const Piece& piece) {
    do {
      const std::string_view type = cursor_.type();
      if (type.empty()) return fail("a result type");
      results_.push_back(type);
    } while (piece.repeated && cursor_.take(","));
    return true;
  }

  bool attribute(const Piece& piece) {
    const std::string_view value = cursor_.sees("{") ? std::string_view() : cursor_.attribute();
    if (value.empty()) return fail(fmt::format("the attribute {}", quote(piece.text)));
    attributes_.push_back({piece.text, value});
    return true;
  }

  bool group(const Piece& piece) {
    const Cursor start = cursor_;
    const std::array counts{order_.size(), types_.size(), results_.size(), attributes_.size()};
    if (sequence(piece.pieces)) return true;
    cursor_ = start;
    for (; order_.size() > counts[0]; order_.pop_back()) slots_[order_.back()].pop_back();
    for (; types_.size() > counts[1]; types_.pop_back()) --typed_[types_.back().slot];
    results_.resize(counts[2]);
    attributes_.resize(counts[3]);
    return false;
  }

  const ir::CustomForm& form_;
  Cursor cursor_;
  Failure& farthest_;
  std::vector<std::vector<Typed>> slots_;
  std::vector<size_t> typed_ = std::vector<size_t>(slots_.size());  ///< How many of each slot have a type.
  std::vector<size_t> order_;                                       ///< The slot of each operand, as written.
  std::vector<Written> types_;
  std::vector<std::string_view> results_;
  std::vector<Entry> attributes_;
};

void addImpliedResults(Statement& statement) {
  const std::vector<std::string>& implied = statement.syntax->impliedResults;
  for (size_t i = statement.resultTypes.size(); i < implied.size(); ++i) {
    statement.resultTypes.push_back(implied[i] == "$>" ? statement.resultTypes.front() : implied[i]);
  }
}

}  // namespace

void parseCustomForm(Cursor& cursor, Statement& statement) {
  const Source& source = cursor.source();
  Failure farthest{cursor, {}};
  for (const ir::CustomForm& form : statement.syntax->forms) {
    Matcher matcher(form, cursor, farthest);
    if (!matcher.match()) continue;
    cursor = matcher.moveInto(statement);
    addImpliedResults(statement);
    return;
  }
  if (statement.syntax->guessed)
    source.fail(statement.at, fmt::format("unknown op {}", quote(statement.name)));
  if (farthest.expected.empty()) {
    source.fail(statement.at, fmt::format("{0} has only the generic form: \"{0}\"(...)", statement.name));
  }
  farthest.where.expected(fmt::format("{} in {}", farthest.expected, statement.name));
}

}  // namespace lanesmith::front::mlir
