#include "front/cce/clang/origins.h"

#include <clang/Lex/Lexer.h>

#include "front/cce/clang/changes.h"

namespace lanesmith::front::cce {
namespace {

struct Writer {
  Names sets;
  Names reads;
  Names aliases;  ///< The references that it declares.
  std::string words;
};

Writer writerOf(TokenRange range, const Slice& slice) {
  const Tokens& tokens = *slice.tokens;
  const clang::ASTContext& context = slice.function->getASTContext();
  const clang::SourceManager& sources = context.getSourceManager();
  Writer writer{tokens.changed(range), tokens.named(range)};
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(slice.function))
    addChangesOfMethods(tokens, *method->getParent(), writer.reads, writer.sets);
  llvm::SmallString<32> buffer;
  for (size_t i = range.begin; i < range.end; ++i) {
    const clang::SourceLocation at = tokens.locationOf(i);
    writer.words +=
        clang::Lexer::getSpelling(sources.getSpellingLoc(at), buffer, sources, context.getLangOpts());
    writer.words += ' ';
    for (const clang::VarDecl* local : slice.locals) {
      if (local->getLocation() != at) continue;
      writer.sets.insert(local->getIdentifier());
      if (local->getType()->isReferenceType()) writer.aliases.insert(local->getIdentifier());
    }
  }
  return writer;
}

}  // namespace

std::map<std::string, std::string> originsIn(const Slice& slice) {
  std::vector<Writer> writers;
  Names set;
  for (const auto& [range, escaped] : slice.preceding) {
    writers.push_back(writerOf(range, slice));
    writers.back().sets.insert(escaped.begin(), escaped.end());
    set.insert(writers.back().sets.begin(), writers.back().sets.end());
  }
  set.erase(nullptr);
  std::map<std::string, std::string> origins;
  for (const Name name : set) {
    Names needed{name};
    const auto matters = [&](const Writer& writer) {
      return llvm::any_of(writer.sets, [&](Name each) { return needed.contains(each); });
    };
    for (const Writer& writer : writers) {
      if (matters(writer)) needed.insert(writer.aliases.begin(), writer.aliases.end());
    }
    for (const Writer& writer : llvm::reverse(writers)) {
      if (!matters(writer)) continue;
      needed.insert(writer.reads.begin(), writer.reads.end());
      origins[name->getName().str()] += writer.words;
    }
  }
  return origins;
}

}  // namespace lanesmith::front::cce
