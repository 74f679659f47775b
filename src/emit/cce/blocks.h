// The lines of the code that is being printed, as a stack of open blocks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emit/cce/comments.h"
#include "emit/cce/style.h"

namespace lanesmith::emit::cce {

class Blocks {
 public:
  Blocks(const Style& style, Comments comments) : style_(style), comments_(std::move(comments)) {}

  void open() { blocks_.emplace_back(); }
  /// Puts the innermost block into the one around it, in braces after `head`.
  void close(const std::string& head);
  /// The same, with no braces.
  void dissolve();
  /// Gives the lines of the last block, as the file spells them.
  [[nodiscard]] Lines finish();

  void line(std::string code) { blocks_.back().lines.push_back({std::move(code)}); }
  void comment(std::string text) { blocks_.back().lines.push_back({"", std::move(text)}); }
  /// These copy the author's comments on the statement at `where`: before its line is added, and after.
  void commentAbove(const Location& where);
  void commentBeside(const Location& where) { blocks_.back().lines.back().comment = comments_.beside(where); }
  void declareRegister(const std::string& type, const std::string& name) {
    blocks_.back().declare(type, name);
  }

  /// Opens the block of a vector scope. It is one until it is closed or dissolved.
  void openScope();
  [[nodiscard]] bool inScope() const { return scope_.has_value(); }
  [[nodiscard]] bool isScopeInnermost() const { return scope_ == blocks_.size() - 1; }
  void lineBeforeScope(std::string code) { blocks_[*scope_ - 1].lines.push_back({std::move(code)}); }
  void declareInScope(const std::string& type, const std::string& name) {
    blocks_[*scope_].declare(type, name);
  }
  /// At the start of the scope, or else of the innermost block.
  void addTrait(std::string code) {
    blocks_[scope_.value_or(blocks_.size() - 1)].traits.push_back({std::move(code)});
  }

 private:
  /// The statements between two braces. Its registers are declared first, grouped by type.
  struct Block {
    Lines traits;
    std::vector<std::pair<std::string, std::vector<std::string>>> registers;
    Lines lines;

    void declare(const std::string& type, const std::string& name);
  };

  [[nodiscard]] Lines take();

  const Style& style_;
  Comments comments_;
  std::vector<Block> blocks_;
  std::optional<size_t> scope_;
};

}  // namespace lanesmith::emit::cce
