#include "front/mlir/symbols.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace lanesmith::front::mlir {
namespace {

using Functions = std::vector<const Definition*>;

/// Keeps the functions that pass `test`, unless none does.
template <typename Test>
void prefer(Functions& functions, const Test& test) {
  const auto fails = [&](const Definition* function) { return !test(*function); };
  if (!std::ranges::all_of(functions, fails)) std::erase_if(functions, fails);
}

void addMentions(const Source& source, const Definition& function, std::set<std::string_view>& names) {
  const std::string_view body = function.body;
  for (size_t at = 0; (at = body.find_first_of("@/", at)) != std::string_view::npos; ++at) {
    if (body.substr(at).starts_with("//")) at = std::min(body.find('\n', at), body.size() - 1);
    if (body[at] != '@') continue;
    const std::string_view symbol = Cursor(source, body.substr(at)).name('@');
    if (symbol.empty()) continue;
    at += symbol.size() - 1;
    if (unquoted(symbol.substr(1)) != function.name) names.insert(unquoted(symbol.substr(1)));
  }
}

bool isEntry(const Definition& function) {
  return function.has("pto.entry") || function.has("pto.kernel") || function.has("pto.aicore") ||
         function.has("hacc.entry");
}

}  // namespace

Symbols::Symbols(Source& source) : source_(source), definitions_(outline(source)) {
  if (definitions_.empty()) source.fail(source.text(), "the file holds no function");
  for (const Definition& function : definitions_) named_[function.name].push_back(&function);
  for (const Definition& function : definitions_) {
    if (!superseded(function)) current_.push_back(&function);
  }
}

bool Symbols::superseded(const Definition& function) const {
  const size_t last = source_.sectionOf(named_.at(function.name).back()->text);
  return last != source_.sectionOf(function.text) && source_.sections()[last].isDump();
}

Functions Symbols::vectorCode() const {
  Functions found = current_;
  prefer(found, [](const Definition& function) { return function.has("hivm.vector_function"); });
  prefer(found, [&](const Definition& function) {
    return !source_.resolve(function.kernelKind).ends_with("<cube>");
  });
  return found;
}

Functions Symbols::kernels() const {
  Functions found = vectorCode();
  if (found.size() == 1) return found;
  std::set<std::string_view> called;
  for (const Definition* function : found) addMentions(source_, *function, called);
  prefer(found, [&](const Definition& function) { return !called.contains(function.name); });
  return found;
}

const Definition& Symbols::choose(std::string_view wanted, bool mustExist) const {
  if (definitions_.size() == 1 && !mustExist) return definitions_.front();
  if (wanted.empty()) {
    Functions candidates = kernels();
    prefer(candidates, isEntry);
    prefer(candidates, [](const Definition& function) { return !function.isPrivate; });
    return only(candidates);
  }
  if (wanted.starts_with('@')) wanted.remove_prefix(1);
  const std::string_view name = wanted.substr(0, wanted.find('#'));
  if (const auto found = named_.find(name); found != named_.end()) {
    Functions candidates = found->second;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (wanted == fmt::format("{}#{}", name, i + 1)) return *candidates[i];
    }
    std::erase_if(candidates, [&](const Definition* function) { return superseded(*function); });
    if (wanted == name) return only(candidates);
  } else if (current_.size() == 1 && !mustExist) {
    return *current_.front();
  }
  source_.fail(source_.text(),
               fmt::format("no function is named {}; the file has {}", quote(wanted), listed(current_)));
}

const Definition& Symbols::only(const Functions& candidates) const {
  if (candidates.size() == 1) return *candidates.front();
  source_.fail(
      candidates[1]->text,
      fmt::format("the file has several functions; choose one with --function: {}", listed(candidates)));
}

std::string Symbols::listed(const Functions& functions) const {
  constexpr size_t kShown = 12;
  std::string list;
  for (const Definition* function : std::span(functions).first(std::min(functions.size(), kShown))) {
    const Functions& namesakes = named_.at(function->name);
    list += fmt::format("{}{}", list.empty() ? "" : ", ", function->name);
    if (namesakes.size() > 1)
      list += fmt::format("#{}", std::ranges::find(namesakes, function) - namesakes.begin() + 1);
  }
  return functions.size() > kShown ? fmt::format("{} and {} more", list, functions.size() - kShown) : list;
}

Functions Symbols::earlierNamesakes(const Definition& function) const {
  const Functions& all = named_.at(function.name);
  return {all.begin(), std::ranges::find(all, &function)};
}

const Definition* Symbols::callee(const Definition& caller, std::string_view name) const {
  const auto found = named_.find(name);
  if (found == named_.end()) return nullptr;
  const size_t section = source_.sectionOf(caller.text);
  Functions candidates = found->second;
  // A dump of one function calls the others as the log last showed them.
  std::erase_if(candidates, [&](const Definition* function) {
    const size_t own = source_.sectionOf(function->text);
    return own > section || (own < section && !source_.sections()[section].isDump());
  });
  if (candidates.empty()) return nullptr;
  prefer(candidates, [&](const Definition& function) { return function.module == caller.module; });
  const size_t latest = source_.sectionOf(candidates.back()->text);
  prefer(candidates, [&](const Definition& function) { return source_.sectionOf(function.text) == latest; });
  if (candidates.size() > 1)
    source_.fail(candidates[1]->text, fmt::format("{} is defined twice", quote(name)));
  return candidates.front();
}

}  // namespace lanesmith::front::mlir
