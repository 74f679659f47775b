#include "front/cce/code.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/dead_code.h"
#include "ir/integers.h"

namespace lanesmith::front::cce {
namespace {

/// What the lowering makes freely, and no user would miss.
bool isGlue(const ir::Op& op) {
  static constexpr std::array kNames{"pto.vbitcast",
                                     "pto.pbitcast",
                                     "pto.castptr",
                                     "pto.addptr",
                                     "pto.init_align",
                                     "lanesmith.undef",
                                     "builtin.unrealized_conversion_cast"};
  return op.name.starts_with("arith.") || std::ranges::count(kNames, op.name) > 0;
}

}  // namespace

Code::Code(std::string name, const Location& where) : drafts_(1), location_(where) {
  function_.name = std::move(name);
  function_.language = ir::Language::Cce;
  function_.entryCtrl = ir::kLaunchCtrl;
  function_.location = where;
}

ValueId Code::define(const ir::Type& type, int depth) {
  depths_.push_back(depth);
  return function_.addValue(type);
}

void Code::remark(ir::Remark remark) {
  const auto isSame = [&](const ir::Remark& other) {
    return other.message == remark.message && other.location.str() == remark.location.str();
  };
  if (std::ranges::none_of(function_.remarks, isSame)) function_.remarks.push_back(std::move(remark));
}

void Code::suggestName(ValueId value, const std::string& name) {
  std::string& current = function_.values[value].name;
  if (current.empty() && !constants_.contains(value)) current = name;
}

std::vector<ValueId> Code::emit(std::string name, std::vector<ValueId> operands,
                                const std::vector<ir::Type>& results, std::vector<ir::Attribute> attributes,
                                std::vector<ir::Region> regions) {
  ir::Op op{std::move(name), std::move(operands), {}, std::move(attributes), std::move(regions), location_};
  for (const ir::Type& type : results) op.results.push_back(define(type, depth()));
  ++drafts_.back().effects;
  return drafts_.back().region.ops.emplace_back(std::move(op)).results;
}

ValueId Code::pure(std::string name, std::vector<ValueId> operands, const ir::Type& result,
                   std::vector<ir::Attribute> attributes) {
  int home = 1;
  for (const ValueId operand : operands) home = std::max(home, depths_[operand]);
  std::string key = fmt::format("{} {} {}", name, fmt::join(operands, ","), ir::spelling(result));
  for (const ir::Attribute& attribute : attributes) {
    std::visit([&](const auto& value) { key += fmt::format(" {}", value); }, attribute.value);
  }
  Draft& draft = drafts_[home - 1];
  const auto [entry, isNew] = draft.computed.try_emplace(std::move(key));
  if (isNew) {
    entry->second = define(result, home);
    draft.region.ops.push_back(
        {std::move(name), std::move(operands), {entry->second}, std::move(attributes), {}, location_});
  }
  return entry->second;
}

ValueId Code::constant(ir::Element type, int64_t bits) {
  bits = ir::wrap(bits, type);
  const ValueId value = pure("arith.constant", {}, ir::Type::scalar(type), {{"value", bits}});
  constants_[value] = bits;
  return value;
}

std::optional<int64_t> Code::constantOf(ValueId value) const {
  const auto found = constants_.find(value);
  return found == constants_.end() ? std::nullopt : std::optional(found->second);
}

ValueId Code::reinterpret(ValueId value, const ir::Type& type) {
  if (const auto cast = originals_.find(value); cast != originals_.end()) value = cast->second;
  if (typeOf(value) == type) return value;
  const ValueId result = pure(type.is(ir::Type::Kind::Register) ? "pto.vbitcast"
                              : type.is(ir::Type::Kind::Mask)   ? "pto.pbitcast"
                                                                : "pto.castptr",
                              {value}, type);
  originals_[result] = value;
  return result;
}

ValueId Code::uninitialised(const ir::Type& type) {
  return emit(type.is(ir::Type::Kind::Align) ? "pto.init_align" : "lanesmith.undef", {}, {type}).front();
}

ValueId Code::argument(const ir::Type& type) {
  return drafts_.back().region.arguments.emplace_back(define(type, depth()));
}

Code::Draft Code::suspend() {
  Draft draft = std::move(drafts_.back());
  drafts_.pop_back();
  return draft;
}

ir::Region Code::close(std::vector<ValueId> operands, std::string terminator) {
  if (!operands.empty()) emit(std::move(terminator), std::move(operands), {});
  return suspend().region;
}

ir::Function Code::snapshot() const {
  ir::Function copy = function_;
  copy.body.arguments = drafts_.front().region.arguments;
  for (const Draft& draft : drafts_)
    std::ranges::copy_if(draft.region.ops, std::back_inserter(copy.body.ops), isGlue);
  return copy;
}

ir::Function Code::finish(std::vector<ValueId> results) && {
  for (const ValueId result : results) function_.resultTypes.push_back(typeOf(result));
  function_.body = close(std::move(results), "func.return");
  removeDeadCode(function_, function_.body,
                 [](const ir::Op& op) { return !isGlue(op) && op.name != "scf.if"; });
  return std::move(function_);
}

}  // namespace lanesmith::front::cce
