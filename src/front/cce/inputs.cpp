#include "front/cce/inputs.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/cce/objects.h"

namespace lanesmith::front::cce {
namespace {

/// How many pointers in a row lead to objects with arguments of their own.
constexpr int kMostPointers = 4;

bool isVector(const Type& type) { return type.is(Type::Kind::Register) || type.is(Type::Kind::Mask); }

/// `rows` for both `rows[1]` and `this.rows.first`.
std::string variableOf(std::string path) {
  if (path.starts_with("this.")) path.erase(0, path.find('.') + 1);
  return path.substr(0, path.find_first_of(".["));
}

}  // namespace

Inputs::Path Inputs::Path::to(const Field& field, const Type& owner) const {
  if (field.name.empty()) return *this;
  if (field.name.starts_with('[')) return {name + field.name, spelling + field.name, ".", pointers};
  if (field.name != "__start")
    return {name + "." + field.name, spelling + joint + field.name, ".", pointers, field.likely};
  const char* tensor = owner.name.starts_with("AscendC::TBuf") ? "template Get<uint8_t>()." : "";
  return {name, spelling + joint + tensor + "GetPhyAddr()", ".", pointers};
}

Value Inputs::argument(const Type& type, const std::string& name) {
  // An unsigned type tells which values the argument can hold.
  const bool isUnsigned = type.is(Type::Kind::Integer) && ir::isUnsigned(type.element);
  ValueId value = newest_ = code_.input(isUnsigned ? ir::Type::scalar(type.element) : irType(type));
  code_.suggestName(value, name);
  if (isUnsigned) value = code_.pure("builtin.unrealized_conversion_cast", {value}, irType(type));
  if (type.is(Type::Kind::Pointer)) return Affine::of({value});
  if (type.is(Type::Kind::Integer)) return integers_.read(value, type.element);
  return value;
}

Local Inputs::create(const Type& type, const Path& path, bool isVisible) {
  locals_.create(objects_, type.bytes, path.name);
  known_[objects_] = {&type, path, isVisible};
  return {objects_++, 0};
}

Local Inputs::add(const Root& root, bool isKept) {
  const Path path{root.name, root.name};
  const Local at = create(*root.type, path, root.isUsedLater);
  if (!root.name.empty()) roots_[root.name] = at;
  const size_t before = inputs_.size();
  if (root.isUnknown) fill(at, *root.type, path);
  if (isKept && inputs_.size() > before && inputs_.at(newest_).at == at &&
      !root.type->is(Type::Kind::Aggregate))
    kept_.insert(newest_);
  return at;
}

void Inputs::fill(Local at, const Type& type, const Path& path) {
  if (type.is(Type::Kind::Aggregate)) {
    for (const Field& field : type.fields) {
      const Local part{at.object, at.offset + field.offset};
      if (field.constant) {
        locals_.set(part, {Affine{*field.constant}, field.type});
      } else {
        fill(part, *field.type, path.to(field, type));
      }
    }
  } else if (type.pointee != nullptr) {
    fillPointer(at, type, path);
  } else if (!type.is(Type::Kind::Other) && !type.is(Type::Kind::Align) && !type.is(Type::Kind::Void)) {
    const Value value = argument(type, path.name);
    locals_.write(at, type.bytes, {{0, {value, &type}}}, code_.location());
    inputs_[newest_] = {at, value, path.name, path.spelling, !forgetting_.empty(), path.likely};
  }
}

/// What lies behind a pointer to constants, such as tiling data, is taken not to change.
void Inputs::fillPointer(Local at, const Type& type, const Path& path) {
  if (const Cell* old = locals_.find(at)) {
    if (!type.pointsAtConstant) forget(old->value, *type.pointee);
    if (type.isReference || path.name == "this" || (type.pointsAtConstant && path.pointers > 0)) return;
  }
  if (path.pointers == kMostPointers) return;
  const Path inside{path.name, path.spelling, type.isReference ? "." : "->", path.pointers + 1};
  const Local target = create(*type.pointee, inside, true);
  fill(target, *type.pointee, inside);
  locals_.set(at, {target, &type});
}

void Inputs::forget(const Value& address, const Type& type) {
  const auto* at = std::get_if<Local>(&address);
  if (at == nullptr || !locals_.isLive(at->object) || !forgetting_.insert(at->object).second) return;
  if (const auto object = known_.find(at->object); object != known_.end()) {
    const Object whole = object->second;
    forgetWithin({at->object, 0}, *whole.type, whole.path, *at, type.bytes);
  } else {
    fill(*at, type, {"temporary"});
  }
  forgetting_.erase(at->object);
}

/// Walks down from a whole object, so that each part gets the name that it had.
void Inputs::forgetWithin(Local at, const Type& type, const Path& path, Local begin, int64_t bytes) {
  if (at.offset >= begin.offset + bytes || at.offset + type.bytes <= begin.offset) return;
  if (!type.is(Type::Kind::Aggregate)) return fill(at, type, path);
  for (const Field& field : type.fields) {
    if (field.constant) continue;
    forgetWithin({at.object, at.offset + field.offset}, *field.type, path.to(field, type), begin, bytes);
  }
}

void Inputs::enterScope() {
  for (auto& [argument, input] : inputs_) {
    const Cell* cell = locals_.find(input.at);
    if (cell == nullptr || cell->value != input.value) input.spelling.clear();
  }
}

void Inputs::gather(Local at, const Type& type, const Path& path,
                    std::vector<std::pair<std::string, Cell>>& cells) const {
  if (type.is(Type::Kind::Aggregate)) {
    for (const Field& field : type.fields)
      gather({at.object, at.offset + field.offset}, *field.type, path.to(field, type), cells);
    return;
  }
  const Cell* cell = locals_.find(at);
  if (cell == nullptr || cell->type->kind != type.kind || cell->type->bytes != type.bytes) return;
  const auto* target = std::get_if<Local>(&cell->value);
  if (target == nullptr) {
    cells.emplace_back(path.spelling, Cell{cell->value, &type});
  } else if (type.pointee != nullptr && path.pointers < kMostPointers) {
    gather(*target, *type.pointee,
           {path.name, path.spelling, type.isReference ? "." : "->", path.pointers + 1}, cells);
  }
}

std::vector<std::pair<std::string, Cell>> Inputs::held() const {
  std::vector<std::pair<std::string, Cell>> cells;
  for (const auto& [name, at] : roots_) gather(at, *known_.at(at.object).type, {name, name}, cells);
  return cells;
}

std::map<std::string, Cell> Inputs::outputs(const Locals& entry, bool withScalars) const {
  std::map<std::string, Cell> byName;
  for (const Local at : entry.changedIn(locals_)) {
    const Cell* cell = locals_.find(at);
    const auto object = known_.find(at.object);
    if (cell == nullptr || object == known_.end() || !object->second.isVisible) continue;
    const bool isScalar = std::holds_alternative<Affine>(cell->value) || cell->type->is(Type::Kind::Float);
    if (!isVector(*cell->type) && !(withScalars && isScalar)) continue;
    const auto input = std::ranges::find(inputs_, at, [](const auto& each) { return each.second.at; });
    std::string name = input != inputs_.end() ? input->second.name
                                              : fmt::format("{}+{}", object->second.path.name, at.offset);
    // A variable may hide another of its name.
    while (byName.contains(name)) name += '\'';
    byName[name] = *cell;
  }
  return byName;
}

Extracted Inputs::name(ir::Function function, const Unit& unit) const {
  for (const auto& [argument, input] : inputs_) {
    ir::ValueInfo& info = function.values[argument];
    const std::string variable = variableOf(info.name);
    const bool isLocal = std::ranges::any_of(
        unit.roots, [&](const Root& root) { return root.isLocal && root.name == variable; });
    const auto origin = unit.origins.find(variable);
    if ((input.isComputed || isLocal) && origin != unit.origins.end()) info.origin = origin->second;
  }
  std::set<ValueId> used = kept_;
  ir::walk(function.body, [&](const ir::Op& op) { used.insert(op.operands.begin(), op.operands.end()); });
  // The latest value of a variable gets its plain name, even if only an earlier one is used: two versions
  // of a function pair their arguments by name.
  std::map<std::string, int> seen;
  for (size_t i = function.body.arguments.size(); i-- > 0;) {
    std::string& name = function.values[function.body.arguments[i]].name;
    if (const int earlier = seen[name]++; earlier > 0) name += fmt::format(".earlier{}", earlier);
  }
  std::erase_if(function.body.arguments, [&](ValueId argument) { return !used.contains(argument); });
  Extracted result{std::move(function)};
  for (const ValueId argument : result.function.body.arguments) {
    const Input& input = inputs_.at(argument);
    if (input.likely && !input.spelling.empty())
      result.likely[static_cast<int>(result.spellings.size())] = *input.likely;
    result.spellings.push_back(input.spelling);
  }
  return result;
}

}  // namespace lanesmith::front::cce
