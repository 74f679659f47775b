#include "emit/cce/blocks.h"

#include <algorithm>

#include <fmt/format.h>

namespace lanesmith::emit::cce {
namespace {

constexpr size_t kDeclarationLength = 90;

}  // namespace

void Blocks::Block::declare(const std::string& type, const std::string& name) {
  const auto found = std::ranges::find_if(registers, [&](const auto& each) { return each.first == type; });
  (found != registers.end() ? *found : registers.emplace_back(type, std::vector<std::string>{}))
      .second.push_back(name);
}

Lines Blocks::take() {
  Block block = std::move(blocks_.back());
  blocks_.pop_back();
  if (scope_ == blocks_.size()) scope_.reset();
  Lines all = std::move(block.traits);
  for (const auto& [type, names] : block.registers) {
    const size_t first = all.size();
    for (const std::string& name : names) {
      std::string comment = comments_.besideDeclarationOf(name);
      const bool joins = all.size() > first && comment.empty() && all.back().comment.empty() &&
                         style_.respell(all.back().code).size() + name.size() < kDeclarationLength;
      if (joins) {
        all.back().code.insert(all.back().code.size() - 1, ", " + name);
      } else {
        all.push_back({fmt::format("{} {};", type, name), std::move(comment)});
      }
    }
  }
  std::ranges::move(block.lines, std::back_inserter(all));
  return all;
}

void Blocks::close(const std::string& head) {
  Lines inner = take();
  if (head == "else") {
    blocks_.back().lines.back().code += " else {";
  } else if (head == "__VEC_SCOPE__" && style_.scopeBraceHasOwnLine()) {
    line(head);
    line("{");
  } else {
    line(head + " {");
  }
  for (Line& each : inner) {
    ++each.depth;
    blocks_.back().lines.push_back(std::move(each));
  }
  line("}");
}

Lines Blocks::finish() {
  Lines all = take();
  for (Line& each : all) each.code = style_.respell(each.code);
  return all;
}

void Blocks::dissolve() {
  Lines inner = take();
  std::ranges::move(inner, std::back_inserter(blocks_.back().lines));
}

void Blocks::commentAbove(const Location& where) {
  for (std::string& text : comments_.above(where)) comment(std::move(text));
}

void Blocks::openScope() {
  scope_ = blocks_.size();
  open();
}

}  // namespace lanesmith::emit::cce
