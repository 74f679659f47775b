#include "front/mlir/scope.h"

#include <fmt/format.h>

#include "front/mlir/cursor.h"

namespace lanesmith::front::mlir {

const std::vector<ir::ValueId>* Scope::find(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    if (const auto found = scope->values_.find(name); found != scope->values_.end()) return &found->second;
  }
  return nullptr;
}

void Scope::define(std::string_view name, std::vector<ir::ValueId> values) {
  if (name.find('#') != std::string_view::npos) source_.fail(name, "a new value's name cannot hold a '#'");
  if (find(name) != nullptr) source_.fail(name, fmt::format("{} is already defined", quote(name)));
  values_.emplace(name, std::move(values));
}

ir::ValueId Scope::lookUp(std::string_view use) const {
  const size_t hash = use.find('#');
  const std::string_view name = use.substr(0, hash);
  const std::vector<ir::ValueId>* values = find(name);
  if (values == nullptr) source_.fail(use, fmt::format("{} is not defined here", quote(name)));
  const int64_t index = hash == std::string_view::npos ? 0 : Cursor(source_, use.substr(hash + 1)).integer();
  if (index >= std::ssize(*values)) {
    source_.fail(use, fmt::format("{} has only {} results", quote(name), values->size()));
  }
  return (*values)[static_cast<size_t>(index)];
}

}  // namespace lanesmith::front::mlir
