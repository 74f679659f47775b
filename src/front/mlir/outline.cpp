#include "front/mlir/outline.h"

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::front::mlir {
namespace {

class Outliner {
 public:
  explicit Outliner(Source& source) : source_(source), cursor_(source, {}) {}

  std::vector<Definition> read() && {
    const std::vector<Source::Section>& sections = source_.sections();
    for (size_t i = 0; i < sections.size(); ++i) {
      // A log has the compiler's other output before its first dump, and after any of them.
      const bool inLog = sections[i].isDump() || (i + 1 < sections.size() && sections[i + 1].isDump());
      cursor_ = Cursor(source_, sections[i].text);
      const size_t module = ++modules_;
      while (!cursor_.atEnd()) {
        if (alias() || item(module)) continue;
        if (!inLog) cursor_.expected("a module or a function");
        skipLogOutput(sections[i].text);
      }
    }
    return std::move(found_);
  }

 private:
  /// Skips a line and the indented ones after it. A diagnostic may also quote a line over a caret, or print
  /// a whole op, and neither is a definition.
  void skipLogOutput(std::string_view section) {
    std::string_view rest = cursor_.rest();
    if (rest.starts_with('}') || rest.starts_with('%')) cursor_.expected("a module or a function");
    const auto takeLine = [](std::string_view& text) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      return line.substr(0, line.find_last_not_of(" \r") + 1);
    };
    if (takeLine(rest).ends_with("see current operation:") && takeLine(rest).ends_with('{')) {
      for (std::string_view line; !rest.empty() && (!line.starts_with('}') || line.ends_with('{'));)
        line = takeLine(rest);
    } else if (std::string_view ahead = rest; !takeLine(ahead).empty() && takeLine(ahead).ends_with('^')) {
      rest = ahead;
    }
    while (rest.starts_with(' ')) takeLine(rest);
    cursor_ = Cursor(source_, rest.empty() ? section.substr(section.size()) : rest);
  }

  bool alias() {
    Cursor ahead = cursor_;
    const std::string_view name = ahead.sees("#") ? ahead.name('#') : ahead.name('!');
    if (name.empty() || !ahead.take("=")) return false;
    cursor_ = ahead;
    count(name);
    source_.defineAlias(name, cursor_.typedAttribute());
    return true;
  }

  bool item(size_t module) {
    const std::string_view start = cursor_.rest();
    if (cursor_.take("module") || cursor_.take("builtin.module")) {
      customModule();
    } else if (cursor_.take("\"builtin.module\"")) {
      genericModule();
    } else if (cursor_.take("func.func")) {
      add(customFunction(), start, module);
    } else if (cursor_.take("\"func.func\"")) {
      add(genericFunction(), start, module);
    } else if (cursor_.sees("llvm.func") || cursor_.sees("llvm.mlir.global") ||
               cursor_.sees("memref.global")) {
      skipForeignSymbol();
    } else if (cursor_.sees("{-#")) {
      cursor_.bracketed('{');
    } else {
      return false;
    }
    count(start);
    cursor_.skipLocation();
    return true;
  }

  /// No op that is read can refer to such a symbol. It ends with the line of its last brace.
  void skipForeignSymbol() {
    for (std::string_view rest = cursor_.rest();;) {
      const size_t stop = std::min(rest.find_first_of("{\n"), rest.size());
      cursor_ = Cursor(source_, rest.substr(stop));
      if (!rest.substr(stop).starts_with('{')) return;
      rest.remove_prefix(stop + cursor_.bracketed('{').size());
    }
  }

  void count(std::string_view at) {
    if (++items_ > limits::kOperations) {
      source_.fail(at,
                   fmt::format("the file has more than the limit of {} definitions", limits::kOperations));
    }
  }

  void add(Definition function, std::string_view start, size_t module) {
    if (function.body.empty()) return;
    function.text = cursor_.since(start);
    function.module = module;
    inherit(function, function.attributes);
    found_.push_back(std::move(function));
  }

  static void inherit(Definition& function, const std::vector<Entry>& attributes) {
    const auto fill = [&](std::string_view& field, std::string_view name) {
      const Entry* entry = find(attributes, name);
      if (field.empty() && entry != nullptr) field = entry->value;
    };
    fill(function.architecture, "pto.target_arch");
    fill(function.kernelKind, "pto.kernel_kind");
  }

  void moduleBody() {
    const std::string_view start = cursor_.rest();
    cursor_.expect("{");
    if (++depth_ > limits::kNesting) {
      source_.fail(start, fmt::format("modules are nested deeper than the limit of {}", limits::kNesting));
    }
    if (!cursor_.name('^').empty()) cursor_.expect(":");
    const size_t module = ++modules_;
    while (!cursor_.take("}")) {
      if (cursor_.atEnd()) source_.fail(start, "this '{' is never closed; is the file cut short?");
      if (!item(module)) cursor_.expected("a module or a function");
    }
    --depth_;
  }

  void customModule() {
    std::vector<Entry> attributes;
    cursor_.name('@');
    if (cursor_.take("attributes")) cursor_.dictionary(attributes);
    const size_t first = found_.size();
    moduleBody();
    for (Definition& function : std::span(found_).subspan(first)) inherit(function, attributes);
  }

  /// `() <{properties}> (region) {attributes} : () -> ()`
  template <typename Region>
  std::vector<Entry> genericOp(const Region& region) {
    std::vector<Entry> attributes;
    cursor_.expect("(");
    cursor_.expect(")");
    if (cursor_.take("<")) {
      cursor_.dictionary(attributes);
      cursor_.expect(">");
    }
    cursor_.expect("(");
    region();
    cursor_.expect(")");
    cursor_.dictionary(attributes);
    cursor_.expect(":");
    cursor_.functionType();
    return attributes;
  }

  void genericModule() {
    const size_t first = found_.size();
    const std::vector<Entry> attributes = genericOp([&] { moduleBody(); });
    for (Definition& function : std::span(found_).subspan(first)) inherit(function, attributes);
  }

  Definition customFunction() {
    Definition function;
    function.isPrivate = cursor_.take("private") || cursor_.take("nested");
    cursor_.take("public");
    function.name = unquoted(cursor_.require(cursor_.name('@'), "the function's name").substr(1));
    cursor_.expect("(");
    function.arguments = parseArguments(cursor_);
    if (cursor_.take("->")) function.resultTypes = cursor_.resultTypes();
    if (cursor_.take("attributes")) cursor_.dictionary(function.attributes);
    function.body = cursor_.bracketed('{');
    const bool namesArguments = !function.arguments.empty() && !function.arguments.front().name.empty();
    if (function.body.empty() && namesArguments && !function.isPrivate)
      cursor_.expected("the function's body");
    return function;
  }

  Definition genericFunction() {
    Definition function;
    const std::string_view start = cursor_.rest();
    function.attributes = genericOp([&] { function.body = cursor_.require(cursor_.bracketed('{'), "'{'"); });
    const Entry* name = find(function.attributes, "sym_name");
    const Entry* type = find(function.attributes, "function_type");
    if (name == nullptr || type == nullptr || type->value.empty()) {
      source_.fail(start, "func.func needs 'sym_name' and 'function_type'");
    }
    function.name = unquoted(name->value);
    function.resultTypes = Cursor(source_, source_.resolve(type->value)).functionType().results;
    const Entry* visibility = find(function.attributes, "sym_visibility");
    function.isPrivate = visibility != nullptr && unquoted(visibility->value) != "public";
    if (Cursor(source_, function.body.substr(1)).sees("}")) function.body = {};
    return function;
  }

  Source& source_;
  Cursor cursor_;
  std::vector<Definition> found_;
  size_t modules_ = 0;
  int depth_ = 0;
  int64_t items_ = 0;
};

}  // namespace

std::vector<Definition> outline(Source& source) { return Outliner(source).read(); }

}  // namespace lanesmith::front::mlir
