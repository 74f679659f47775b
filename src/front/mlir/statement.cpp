#include "front/mlir/statement.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/mlir/custom_form.h"
#include "ir/op_kind.h"
#include "support/limits.h"

namespace lanesmith::front::mlir {
namespace {

class Parser {
 public:
  Parser(const Source& source, std::string_view text) : cursor_(source, text) {}

  /// `arguments` are those that a custom form has already named.
  Block block(std::vector<Typed> arguments = {}) {
    const std::string_view start = cursor_.rest();
    cursor_.expect("{");
    if (++depth_ > limits::kNesting) {
      fail(start, fmt::format("regions are nested deeper than the limit of {}", limits::kNesting));
    }
    Block read{std::move(arguments), {}};
    if (read.arguments.empty() && !cursor_.name('^').empty()) {
      if (cursor_.take("(")) read.arguments = parseArguments(cursor_);
      cursor_.expect(":");
    }
    while (!cursor_.take("}")) {
      if (cursor_.sees("^"))
        fail(cursor_.rest(), "a region with several blocks is not supported; use scf ops");
      read.statements.push_back(statement());
    }
    --depth_;
    return read;
  }

 private:
  [[noreturn]] void fail(std::string_view at, const std::string& message) const {
    cursor_.source().fail(at, message);
  }
  std::string_view value() { return cursor_.require(cursor_.name('%'), "a value"); }
  std::string_view type() { return cursor_.require(cursor_.type(), "a type"); }

  Statement statement() {
    const std::string_view start = cursor_.rest();
    if (++count_ > limits::kOperations) {
      fail(start, fmt::format("the function has more than the limit of {} ops", limits::kOperations));
    }
    Statement read;
    if (cursor_.sees("%")) {
      cursor_.listUntil("=", [&] {
        const std::string_view name = value();
        read.results.push_back({name, cursor_.take(":") ? cursor_.integer() : 1});
      });
    }
    const bool generic = cursor_.sees("\"");
    read.at = generic ? cursor_.string() : cursor_.require(cursor_.identifier(), "an op");
    read.name = fullName(unquoted(read.at));
    const Method special = specialForm(read.name);
    if (generic && read.name == "vector.mask") fail(read.at, "vector.mask is read only in its custom form");
    if (special == nullptr) read.syntax = &syntaxOf(read);
    if (generic) {
      genericForm(read);
    } else if (special != nullptr) {
      (this->*special)(read);
    } else {
      parseCustomForm(cursor_, read);
    }
    cursor_.skipLocation();
    read.text = cursor_.since(start);
    return read;
  }

  static std::string_view fullName(std::string_view name) {
    if (name == "return") return "func.return";
    if (name == "call") return "func.call";
    return name == "unrealized_conversion_cast" ? "builtin.unrealized_conversion_cast" : name;
  }

  [[nodiscard]] const ir::OpSyntax& syntaxOf(const Statement& read) const {
    const ir::OpSyntax* syntax = ir::syntaxOf(read.name);
    if (syntax == nullptr) fail(read.at, fmt::format("unknown op {}", quote(read.name)));
    if (!syntax->unsupported.empty()) {
      fail(read.at, fmt::format("unsupported op {}: it is {}", quote(read.name), syntax->unsupported));
    }
    return *syntax;
  }

  using Method = void (Parser::*)(Statement&);
  static Method specialForm(std::string_view name) {
    if (name == "scf.for") return &Parser::forLoop;
    if (name == "scf.if") return &Parser::conditional;
    if (name == "scf.while") return &Parser::whileLoop;
    if (name == "func.call") return &Parser::call;
    if (name == "vector.mask") return &Parser::masked;
    if (ir::isA(name, ir::OpKind::PlainScope)) return &Parser::scope;
    return name == "pto.strict_vecscope" ? &Parser::strictScope : nullptr;
  }

  void operandList(Statement& read) {
    cursor_.expect("(");
    cursor_.listUntil(")", [&] { read.operands.push_back({value(), {}}); });
  }

  /// `{attributes} : (operand types) -> result types`
  void signature(Statement& read) {
    cursor_.dictionary(read.attributes);
    cursor_.expect(":");
    const std::string_view at = cursor_.rest();
    FunctionType written = cursor_.functionType();
    giveTypes(read.operands, written.inputs, at);
    read.resultTypes = std::move(written.results);
  }

  void giveTypes(std::span<Typed> values, const std::vector<std::string_view>& types,
                 std::string_view at) const {
    if (values.size() != types.size()) {
      fail(at, fmt::format("there are {} types here for {} values", types.size(), values.size()));
    }
    for (size_t i = 0; i < types.size(); ++i) values[i].type = types[i];
  }

  void genericForm(Statement& read) {
    operandList(read);
    if (cursor_.take("<")) {
      cursor_.dictionary(read.attributes);
      cursor_.expect(">");
    }
    if (cursor_.take("(")) cursor_.listUntil(")", [&] { read.regions.push_back(block()); });
    signature(read);
  }

  /// `(%argument = %initial, ...)`
  void assignments(Statement& read, std::vector<Typed>& arguments) {
    cursor_.expect("(");
    cursor_.listUntil(")", [&] {
      arguments.push_back({value(), {}});
      cursor_.expect("=");
      read.operands.push_back({value(), {}});
    });
  }

  void forLoop(Statement& read) {
    std::vector<Typed> arguments{{value(), "index"}};
    for (const std::string_view word : {"=", "to", "step"}) {
      cursor_.expect(word);
      read.operands.push_back({value(), {}});
    }
    if (cursor_.take("iter_args")) {
      assignments(read, arguments);
      cursor_.expect("->");
      const std::string_view at = cursor_.rest();
      read.resultTypes = cursor_.resultTypes();
      giveTypes(std::span(arguments).subspan(1), read.resultTypes, at);
    }
    if (cursor_.take(":")) arguments.front().type = type();
    read.regions.push_back(block(std::move(arguments)));
    cursor_.dictionary(read.attributes);
  }

  void conditional(Statement& read) {
    read.operands.push_back({value(), {}});
    if (cursor_.take("->")) read.resultTypes = cursor_.resultTypes();
    read.regions.push_back(block());
    read.regions.push_back(cursor_.take("else") ? block() : Block{});
    cursor_.dictionary(read.attributes);
  }

  void whileLoop(Statement& read) {
    std::vector<Typed> arguments;
    if (cursor_.sees("(")) assignments(read, arguments);
    signature(read);
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i].type = read.operands[i].type;
    read.regions.push_back(block(std::move(arguments)));
    cursor_.expect("do");
    read.regions.push_back(block());
    if (cursor_.take("attributes")) cursor_.dictionary(read.attributes);
  }

  void call(Statement& read) {
    read.attributes.push_back({"callee", cursor_.require(cursor_.name('@'), "a function's name")});
    operandList(read);
    signature(read);
  }

  /// An op inside a `vector.mask` is that op with the mask as its last operand.
  void masked(Statement& read) {
    const std::string_view mask = value();
    Block inside = block();
    const std::string_view name = inside.statements.size() == 1 ? inside.statements[0].name : "";
    if (!ir::isA(name, ir::OpKind::Transfer, ir::OpKind::Reduction))
      fail(read.at, "vector.mask is supported only around a transfer or a reduction");
    inside.statements[0].results = std::move(read.results);
    read = std::move(inside.statements[0]);
    cursor_.dictionary(read.attributes);
    cursor_.expect(":");
    read.operands.push_back({mask, type()});
    if (cursor_.take("->")) type();
  }

  void scope(Statement& read) {
    read.regions.push_back(block());
    cursor_.dictionary(read.attributes);
  }

  void strictScope(Statement& read) {
    operandList(read);
    read.regions.push_back(block());
    signature(read);
  }

  Cursor cursor_;
  int depth_ = 0;
  int64_t count_ = 0;
};

}  // namespace

Block parseBody(const Source& source, std::string_view body) { return Parser(source, body).block(); }

std::vector<Typed> parseArguments(Cursor& cursor) {
  std::vector<Typed> arguments;
  cursor.listUntil(")", [&] {
    // A declaration gives types alone.
    const std::string_view name = cursor.name('%');
    if (!name.empty()) cursor.expect(":");
    arguments.push_back({name, cursor.require(cursor.type(), "an argument")});
    cursor.bracketed('{');
    cursor.skipLocation();
  });
  return arguments;
}

}  // namespace lanesmith::front::mlir
