#include "front/mlir/translate.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "front/mlir/attributes.h"
#include "front/mlir/interfaces.h"
#include "front/mlir/scope.h"
#include "ir/op_kind.h"
#include "support/limits.h"

namespace lanesmith::front::mlir {
namespace {

using ir::Type;
using Values = std::vector<ir::ValueId>;

/// Where statements are being put, and on whose behalf.
struct Site {
  ir::Region* region;
  const Definition* function;
  std::shared_ptr<const Location> call;
  /// The call or strict scope that these statements lie in, whose text they cannot claim for their own.
  std::string_view owner;
  int depth = 0;
};

class Translator {
 public:
  Translator(const Source& source, const Symbols& symbols, Dialect& dialect)
      : source_(source), symbols_(symbols), dialect_(dialect) {}

  ir::Function run(const Definition& definition) && {
    function_.name = definition.name;
    function_.language = dialect_.language();
    function_.location = source_.locate(definition.text);
    function_.span = source_.spanOf(definition.text);
    function_.bodySpan = source_.spanOf(definition.body);
    function_.resultTypes = types(definition.resultTypes);
    for (const Entry& entry : definition.attributes) {
      if (entry.value.empty()) function_.markers.emplace_back(entry.name);
    }
    const Site site{&function_.body, &definition};
    region(bodyOf(definition), nullptr, site, {"func.return", function_.resultTypes});
    for (size_t i = 0; const Typed& argument : bodyOf(definition).arguments) {
      std::string& memref = function_.values[function_.body.arguments[i++]].memref;
      if (function_.language == ir::Language::Pto && source_.resolve(argument.type).starts_with("memref"))
        memref = argument.type;
    }
    dialect_.finish(function_, bodyOf(definition).arguments);
    return std::move(function_);
  }

 private:
  [[nodiscard]] ir::Span spanOf(std::string_view text) const {
    return function_.language == ir::Language::Pto ? source_.spanOf(text) : ir::Span{};
  }

  [[nodiscard]] Types types(const std::vector<std::string_view>& written) const {
    Types read;
    for (const std::string_view text : written) read.push_back(dialect_.type(text));
    return read;
  }

  const Block& bodyOf(const Definition& definition) {
    const auto [entry, isNew] = bodies_.try_emplace(&definition);
    if (isNew) {
      entry->second = parseBody(source_, definition.body);
      if (!definition.arguments.empty()) entry->second.arguments = definition.arguments;
    }
    return entry->second;
  }

  /// Fills `site.region` from `block`, with new values for its arguments.
  void region(const Block& block, const Scope* outer, const Site& site, const Ending& ending) {
    for (const Typed& argument : block.arguments) {
      if (argument.name.empty()) source_.fail(argument.type, "this argument has no name");
      site.region->arguments.push_back(
          function_.addValue(dialect_.type(argument.type), std::string(argument.name.substr(1))));
    }
    const Values given = splice(block, site.region->arguments, outer, site, ending);
    if (given.empty()) return;
    const Statement& last = block.statements.back();
    ir::Builder(function_, *site.region, locate(last, site)).op(std::string(last.name), given, {});
    site.region->ops.back().span = spanOf(last, site);
  }

  /// Appends the statements of `block` to `site.region`, and returns what its terminator gives.
  Values splice(const Block& block, const Values& arguments, const Scope* outer, const Site& site,
                const Ending& ending) {
    Scope scope(source_, outer);
    for (size_t i = 0; i < arguments.size(); ++i) scope.define(block.arguments[i].name, {arguments[i]});
    for (const Statement& statement : block.statements) {
      charge(statement, site);
      Values operands = lookUp(statement, scope);
      if (ir::isA(statement.name, ir::OpKind::Terminator)) {
        if (statement.name != ending.terminator || &statement != &block.statements.back()) {
          source_.fail(statement.at, fmt::format("{} cannot stand here", statement.name));
        }
        requireShape(statement, 0);
        define(statement, {}, 0, scope);
        requireTypes(source_, statement.at, fmt::format("the operands of {}", statement.name),
                     function_.typesOf(operands), ending.types);
        return operands;
      }
      const size_t firstNew = function_.values.size();
      define(statement, translate(statement, std::move(operands), scope, site), firstNew, scope);
    }
    if (!ending.types.empty()) {
      source_.fail(
          block.statements.empty() ? site.function->text : block.statements.back().at,
          fmt::format("the block must end in a {} of {}", ending.terminator, ir::spelling(ending.types)));
    }
    return {};
  }

  /// Counts the work that inlining can multiply.
  void charge(const Statement& statement, const Site& site) {
    tokens_ += std::ssize(statement.operands) + std::ssize(statement.resultTypes);
    if (statement.regions.empty()) bytes_ += std::ssize(statement.text);
    if (++operations_ > limits::kOperations || tokens_ > limits::kTokens || bytes_ > limits::kFileBytes) {
      source_.fail(
          statement.at,
          fmt::format("with its calls inlined, the function is past the limit of {} ops or of {} tokens",
                      limits::kOperations, limits::kTokens));
    }
    if (site.depth > limits::kNesting) {
      source_.fail(statement.at,
                   fmt::format("regions and calls are nested deeper than the limit of {}", limits::kNesting));
    }
  }

  [[nodiscard]] Values lookUp(const Statement& statement, const Scope& scope) const {
    Values values;
    for (const Typed& operand : statement.operands) {
      const Type& actual = function_.typeOf(values.emplace_back(scope.lookUp(operand.name)));
      if (operand.type.empty() || dialect_.type(operand.type) == actual) continue;
      source_.fail(operand.name,
                   fmt::format("type mismatch: {} is {}, but is used here as {}", operand.name,
                               ir::spelling(actual), ir::spelling(dialect_.type(operand.type))));
    }
    return values;
  }

  /// Names `results`. A value from before `firstNew` keeps the name it has.
  void define(const Statement& statement, const Values& results, size_t firstNew, Scope& scope) {
    std::span<const ir::ValueId> rest = results;
    for (const ResultGroup& group : statement.results) {
      if (group.count < 1 || group.count > std::ssize(rest)) break;
      const auto named = rest.first(static_cast<size_t>(group.count));
      for (size_t i = 0; i < named.size(); ++i) {
        if (named[i] < firstNew) continue;
        function_.values[named[i]].name =
            fmt::format("{}{}", group.name.substr(1), group.count > 1 ? fmt::format("#{}", i) : "");
      }
      scope.define(group.name, {named.begin(), named.end()});
      rest = rest.subspan(named.size());
      if (rest.empty() && &group == &statement.results.back()) return;
    }
    if (statement.results.empty()) return;
    source_.fail(statement.text, fmt::format("the names here do not match the {} results of {}",
                                             results.size(), statement.name));
  }

  [[nodiscard]] Location locate(const Statement& statement, const Site& site) const {
    Location location = source_.locate(statement.at);
    location.calledFrom = site.call;
    return location;
  }

  [[nodiscard]] ir::Span spanOf(const Statement& statement, const Site& site) const {
    ir::Span span = spanOf(site.owner.empty() ? statement.text : site.owner);
    span.shared = !site.owner.empty();
    return span;
  }

  void requireShape(const Statement& statement, size_t regions) const {
    if (statement.regions.size() != regions) {
      source_.fail(statement.at, fmt::format("{} must have {} regions", statement.name, regions));
    }
    if (statement.syntax != nullptr && !ir::isA(statement.name, ir::Dialect::Scf)) return;
    for (const Entry& entry : statement.attributes) {
      if (isDiscardable(entry) || dialect_.isAnnotation(entry.name)) continue;
      if (statement.name == "func.call" && (entry.name == "callee" || entry.name == "no_inline")) continue;
      source_.fail(entry.name, fmt::format("unknown attribute {} of {}", quote(entry.name), statement.name));
    }
  }

  Values translate(const Statement& statement, Values operands, const Scope& scope, const Site& site) {
    if (statement.name == "func.call") return call(statement, operands, site);
    if (statement.syntax == nullptr) return withRegions(statement, std::move(operands), scope, site);
    requireShape(statement, 0);
    function_.hadLaxFlags |= std::ranges::any_of(statement.attributes, isLaxFlag);
    const size_t first = site.region->ops.size();
    ir::Builder builder(function_, *site.region, locate(statement, site));
    Values results = dialect_.translate(statement, std::move(operands), builder);
    for (ir::Op& op : std::span(site.region->ops).subspan(first)) {
      op.span = spanOf(statement, site);
      // A constant written once is held for every lane.
      if (const auto* lanes = std::get_if<std::vector<int64_t>>(op.find("value")))
        tokens_ += std::ssize(*lanes);
    }
    return results;
  }

  Values call(const Statement& statement, const Values& operands, const Site& site) {
    requireShape(statement, 0);
    const Entry* symbol = find(statement.attributes, "callee");
    if (symbol == nullptr || !symbol->value.starts_with('@'))
      source_.fail(statement.at, "func.call needs a callee");
    const Definition* callee = symbols_.callee(*site.function, unquoted(symbol->value.substr(1)));
    if (callee == nullptr)
      source_.fail(symbol->value, fmt::format("{} has no body in this file", quote(symbol->value)));
    if (std::ranges::count(callers_, callee) != 0 || callee == site.function) {
      source_.fail(statement.at, "a recursive call is not supported");
    }
    const Block& body = bodyOf(*callee);
    const Types results = types(callee->resultTypes);
    requireTypes(source_, statement.at, "the arguments", function_.typesOf(operands), argumentTypes(body));
    requireTypes(source_, statement.at, "the results", types(statement.resultTypes), results);
    const Site inner{site.region, callee, std::make_shared<const Location>(locate(statement, site)),
                     site.owner.empty() ? statement.text : site.owner, site.depth + 1};
    callers_.push_back(site.function);
    Values given = splice(body, operands, nullptr, inner, {"func.return", results});
    callers_.pop_back();
    return given;
  }

  [[nodiscard]] Types argumentTypes(const Block& block) const {
    Types read;
    for (const Typed& argument : block.arguments) read.push_back(dialect_.type(argument.type));
    return read;
  }

  Values withRegions(const Statement& statement, Values operands, const Scope& scope, const Site& site) {
    const Types results = types(statement.resultTypes);
    const std::vector<Interface> wanted =
        interfaces(source_, statement, function_.typesOf(operands), results);
    requireShape(statement, wanted.size());
    ir::Op op{.name = std::string(statement.name),
              .location = locate(statement, site),
              .span = spanOf(statement, site)};
    op.regions.resize(wanted.size());
    for (size_t i = 0; i < wanted.size(); ++i) {
      const Block& block = statement.regions[i];
      requireTypes(source_, statement.at, fmt::format("the block arguments of {}", statement.name),
                   argumentTypes(block), wanted[i].arguments);
      Site inner = site;
      ++inner.depth;
      if (statement.name == "pto.section.vector") return splice(block, {}, &scope, inner, {});
      inner.region = &op.regions[i];
      if (statement.name == "pto.strict_vecscope") {
        if (inner.owner.empty()) inner.owner = statement.text;
        splice(block, std::exchange(operands, {}), nullptr, inner, {});
        op.name = "pto.vecscope";
      } else {
        region(block, &scope, inner, wanted[i].ending);
      }
    }
    op.operands = std::move(operands);
    for (const Type& type : results) op.results.push_back(function_.addValue(type));
    return site.region->ops.emplace_back(std::move(op)).results;
  }

  const Source& source_;
  const Symbols& symbols_;
  Dialect& dialect_;
  ir::Function function_;
  std::map<const Definition*, Block> bodies_;
  std::vector<const Definition*> callers_;
  int64_t operations_ = 0;
  int64_t tokens_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace

ir::Function translate(const Source& source, const Symbols& symbols, const Definition& function,
                       Dialect& dialect) {
  return Translator(source, symbols, dialect).run(function);
}

}  // namespace lanesmith::front::mlir
