#include "front/cce/clang/tokens.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Lexer.h>

namespace lanesmith::front::cce {
namespace {

namespace tok = clang::tok;

bool isAssignment(tok::TokenKind kind) {
  return llvm::is_contained({tok::equal, tok::plusequal, tok::minusequal, tok::starequal, tok::slashequal,
                             tok::percentequal, tok::ampequal, tok::pipeequal, tok::caretequal,
                             tok::lesslessequal, tok::greatergreaterequal, tok::plusplus, tok::minusminus},
                            kind);
}

}  // namespace

bool changesItsObject(const clang::CXXMethodDecl& method) {
  return !method.isConst() || method.getParent()->hasMutableFields();
}

void Tokens::add(const clang::Token& token) {
  if (token.isAnnotation()) return;
  indices_.try_emplace(token.getLocation(), tokens_.size());
  tokens_.push_back({token.getLocation(), token.getKind(),
                     token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr});
}

void Tokens::learn(const clang::FunctionDecl& function) {
  if (function.getIdentifier() == nullptr) return;
  Effects& effects = effects_[function.getIdentifier()];
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  effects.object |= method != nullptr && method->isInstance() && changesItsObject(*method);
  for (const auto& [position, parameter] : llvm::enumerate(function.parameters().take_front(64))) {
    const clang::QualType type = parameter->getType().getNonPackExpansionType();
    const clang::QualType target = type->getPointeeType();
    if (target.isNull() || target.isConstQualified() || target.hasAddressSpace()) continue;
    effects.arguments |= (parameter->isParameterPack() ? ~uint64_t{0} : uint64_t{1}) << position;
  }
}

std::optional<TokenRange> Tokens::of(clang::SourceRange range) const {
  if (range.isInvalid()) return std::nullopt;
  const auto first = indices_.find(range.getBegin());
  const auto last = indices_.find(range.getEnd());
  if (first == indices_.end() || last == indices_.end()) return std::nullopt;
  return TokenRange{first->second, last->second + 1};
}

bool Tokens::has(TokenRange range, clang::tok::TokenKind kind) const {
  for (size_t i = range.begin; i < range.end; ++i) {
    if (is(i, kind)) return true;
  }
  return false;
}

bool Tokens::isBlank(TokenRange range) const {
  for (size_t i = range.begin; i < range.end; ++i) {
    if (!is(i, tok::semi)) return false;
  }
  return true;
}

std::string Tokens::spelled(TokenRange range, const clang::ASTContext& context) const {
  const clang::SourceManager& sources = context.getSourceManager();
  std::string words;
  llvm::SmallString<32> buffer;
  for (size_t i = range.begin; i < range.end; ++i) {
    words += clang::Lexer::getSpelling(sources.getSpellingLoc(locationOf(i)), buffer, sources,
                                       context.getLangOpts());
    words += ' ';
  }
  return words;
}

std::set<std::string> Tokens::macros(TokenRange range, const clang::ASTContext& context) const {
  const clang::SourceManager& sources = context.getSourceManager();
  std::set<std::string> names;
  for (size_t i = range.begin; i < range.end; ++i) {
    clang::SourceLocation at = locationOf(i);
    while (sources.isMacroArgExpansion(at)) at = sources.getImmediateSpellingLoc(at);
    if (at.isMacroID())
      names.emplace(clang::Lexer::getImmediateMacroName(at, sources, context.getLangOpts()));
  }
  return names;
}

Names Tokens::named(TokenRange range) const {
  Names names;
  for (size_t i = range.begin; i < range.end; ++i) names.insert(tokens_[i].name);
  names.erase(nullptr);
  return names;
}

Names Tokens::changed(TokenRange range) const {
  Names names;
  for (size_t i = range.begin; i < range.end; ++i) {
    if (isVariable(i) && mayChange(i)) names.insert(tokens_[i].name);
  }
  return names;
}

Names Tokens::escaping(TokenRange range, const Names& borrowed) const {
  Names names;
  for (size_t i = range.begin; i < range.end; ++i) {
    const bool startsCaptures = is(i, tok::l_square) && (is(i + 1, tok::amp) || is(i + 1, tok::equal));
    if (startsCaptures) names.merge(changed({i, range.end}));
    if (!isVariable(i) || !mayChange(i) || i + 1 == size()) continue;
    if (borrowed.contains(tokens_[i].name) && (is(i - 1, tok::l_paren) || is(i - 1, tok::comma))) continue;
    const bool isUsedInPlace = isAssignment(tokens_[i + 1].kind) || is(i + 1, tok::period) ||
                               is(i + 1, tok::arrow) || is(i + 1, tok::l_square) ||
                               is(i - 1, tok::plusplus) || is(i - 1, tok::minusminus);
    if (!isUsedInPlace || is(i - 1, tok::amp)) names.insert(tokens_[i].name);
  }
  return names;
}

bool Tokens::isVariable(size_t index) const {
  const bool isMember =
      is(index - 1, tok::period) || (is(index - 1, tok::arrow) && !is(index - 2, tok::kw_this));
  return tokens_[index].name != nullptr && !isMember;
}

/// Whether it is in brackets that are assigned to, or in a conditional that a reference is bound to.
bool Tokens::isInTarget(size_t index) const {
  const auto isEnd = [&](size_t at) { return at >= size() || is(at, tok::semi) || is(at, tok::l_brace); };
  int open = 0;
  for (size_t at = index; !isEnd(at + 1); ++at) {
    open += is(at, tok::l_paren) - is(at, tok::r_paren);
    if (open < 0 && is(at, tok::r_paren) && isAssignment(tokens_[at + 1].kind)) return true;
  }
  if (!is(index - 1, tok::question) && !is(index - 1, tok::colon)) return false;
  for (size_t at = index; !isEnd(at); --at) {
    if (is(at, tok::equal) && is(at - 2, tok::amp)) return true;
  }
  return false;
}

bool Tokens::isEverChanged(const clang::FieldDecl& member) const {
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].name != member.getIdentifier() || tokens_[i].location == member.getLocation()) continue;
    // A constructor may initialise it.
    if (mayChange(i) || is(i + 1, tok::l_paren) || is(i + 1, tok::l_brace)) return true;
  }
  return false;
}

bool Tokens::mayChange(size_t index) const {
  size_t next = index + 1;
  for (;;) {
    if (is(next, tok::l_square)) {
      for (int open = 0; next < size() && (open += is(next, tok::l_square) - is(next, tok::r_square)) > 0;)
        ++next;
      ++next;
    } else if (is(next, tok::period) || is(next, tok::arrow)) {
      next += is(next + 1, tok::kw_template) ? 3 : 2;
      if (!is(next, tok::l_paren) && !is(next, tok::less)) continue;
      const auto method = effects_.find(tokens_[next - 1].name);
      return method == effects_.end() ? is(next, tok::l_paren) : method->second.object;
    } else {
      break;
    }
  }
  if (next >= size() || isAssignment(tokens_[next].kind) || isInTarget(index)) return true;
  size_t first = is(index - 1, tok::arrow) || is(index - 1, tok::period) ? index - 2 : index;
  if (is(first - 1, tok::plusplus) || is(first - 1, tok::minusminus)) return true;
  // Its address is taken, or a reference is bound to it.
  if (is(first - 1, tok::amp) && !is(first - 2, tok::identifier) && !is(first - 2, tok::numeric_constant))
    return true;
  if (is(first - 1, tok::equal) && is(first - 3, tok::amp)) return true;
  if (is(first - 1, tok::r_paren) && is(first - 2, tok::amp)) return true;
  // A stream may be read into it.
  size_t stream = first;
  while (is(stream - 1, tok::greatergreater)) stream -= 2;
  if (stream != first &&
      (is(stream - 1, tok::semi) || is(stream - 1, tok::l_brace) || is(stream - 1, tok::r_brace)))
    return true;
  const bool endsOperand = is(next, tok::r_paren) || is(next, tok::comma) || is(next, tok::colon);
  return startsOperand(first) && endsOperand && mayChangeArgument(first);
}

/// Whether an argument, a bracket or an arm of a conditional starts here. Each passes a reference on.
bool Tokens::startsOperand(size_t index) const {
  return is(index - 1, tok::l_paren) || is(index - 1, tok::comma) || is(index - 1, tok::question) ||
         is(index - 1, tok::colon);
}

bool Tokens::handsOutThis(TokenRange range) const {
  for (size_t i = range.begin; i < range.end; ++i) {
    if (is(i, tok::kw_this) && !is(i + 1, tok::arrow)) return true;
  }
  return false;
}

Names Tokens::namedWhole(TokenRange range) const {
  Names names;
  for (size_t i = range.begin; i < range.end; ++i) {
    if (!is(i + 1, tok::l_square) && !is(i + 1, tok::period) && !is(i + 1, tok::arrow))
      names.insert(tokens_[i].name);
  }
  return names;
}

/// Walks back to the name of the function that is called.
bool Tokens::mayChangeArgument(size_t first) const {
  int commas = 0;
  bool isCounted = true;
  size_t at = first - 1;
  for (int open = 0; at > 0 && (open += is(at, tok::r_paren) - is(at, tok::l_paren)) >= 0; --at) {
    if (is(at, tok::semi)) return false;
    commas += open == 0 && is(at, tok::comma) ? 1 : 0;
    // A comma may then be one between template arguments, or in braces.
    isCounted &= open > 0 || (!is(at, tok::greater) && !is(at, tok::greatergreater) && !is(at, tok::r_brace));
  }
  if (at == 0) return false;
  if (startsOperand(at)) return mayChangeArgument(at);
  // A loop over it, a call of an element, or a cast to a reference.
  --at;
  if (is(at, tok::kw_for) || is(at, tok::r_square) || (is(at, tok::greater) && is(at - 1, tok::amp)))
    return true;
  for (int open = 0; at > 0 && (open > 0 || is(at, tok::greater) || is(at, tok::greatergreater)); --at) {
    if (is(at, tok::semi)) return false;
    open += is(at, tok::greater) + 2 * is(at, tok::greatergreater) - is(at, tok::less);
  }
  // Brackets, a keyword or a cast.
  if (tokens_[at].name == nullptr) return false;
  const auto callee = effects_.find(tokens_[at].name);
  if (callee == effects_.end()) return true;
  return (isCounted && commas < 64 ? callee->second.arguments >> commas & 1 : callee->second.arguments) != 0;
}

}  // namespace lanesmith::front::cce
