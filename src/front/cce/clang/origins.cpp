#include "front/cce/clang/origins.h"

#include "front/cce/clang/changes.h"
#include "front/cce/clang/meanings.h"

namespace lanesmith::front::cce {
namespace {

struct Writer {
  Names sets;
  Names reads;
  std::string words;
};

Writer writerOf(const Slice::Text& text, const Slice& slice, const Names& variables) {
  const Tokens& tokens = *slice.tokens;
  const clang::ASTContext& context = slice.function->getASTContext();
  Writer writer{tokens.changed(text.range), tokens.named(text.range), tokens.spelled(text.range, context)};
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(slice.function))
    addChangesOfMethods(tokens, *method->getParent(), writer.reads, writer.sets);
  for (const Name name : text.changed) {
    if (variables.contains(name)) writer.sets.insert(name);
  }
  for (size_t i = text.range.begin; i < text.range.end; ++i) {
    for (const clang::VarDecl* local : slice.locals) {
      if (local->getLocation() == tokens.locationOf(i)) writer.sets.insert(local->getIdentifier());
    }
  }
  // The declaration of a type also declares the names of its parts.
  namespace tok = clang::tok;
  for (const tok::TokenKind keyword :
       {tok::kw_typedef, tok::kw_enum, tok::kw_struct, tok::kw_class, tok::kw_union}) {
    if (tokens.has(text.range, keyword)) writer.sets.insert(writer.reads.begin(), writer.reads.end());
  }
  uint64_t digest = slice.meanings->digestOf(nullptr, tokens, context);
  for (const Name name : writer.reads) digest += slice.meanings->digestOf(name, tokens, context);
  writer.words += std::to_string(digest);
  return writer;
}

/// The order of the statements is ignored: a reference, or the next trip of a loop, reads later values.
std::string originOf(Name name, const std::vector<Writer>& writers) {
  Names needed{name};
  const auto matters = [&](const Writer& writer) {
    return llvm::any_of(writer.sets, [&](Name each) { return needed.contains(each); });
  };
  for (size_t before = 0; std::exchange(before, needed.size()) < needed.size();) {
    for (const Writer& writer : llvm::make_filter_range(llvm::reverse(writers), matters))
      needed.insert(writer.reads.begin(), writer.reads.end());
  }
  std::string origin;
  for (const Writer& writer : llvm::make_filter_range(writers, matters)) origin += writer.words;
  return origin;
}

}  // namespace

std::map<std::string, std::string> originsIn(const Slice& slice) {
  Names variables;
  for (const clang::NamedDecl* each : slice.variables()) {
    if (llvm::isa<clang::FieldDecl>(each) || !each->isCXXClassMember())
      variables.insert(each->getIdentifier());
  }
  std::vector<Writer> writers;
  Names set;
  for (const Slice::Text& text : slice.around) {
    writers.push_back(writerOf(text, slice, variables));
    set.insert(writers.back().sets.begin(), writers.back().sets.end());
  }
  set.erase(nullptr);
  std::map<std::string, std::string> origins;
  for (const Name name : set) origins[name->getName().str()] = originOf(name, writers);
  return origins;
}

}  // namespace lanesmith::front::cce
