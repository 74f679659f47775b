// Which parts of a source that does not compile can still be trusted. After an error Clang goes on: it drops
// statements, and gives `int` for a type that it does not know. Nothing that it touched so may be read.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include <clang/Sema/Sema.h>

#include "front/cce/clang/declarations.h"
#include "front/cce/clang/meanings.h"
#include "front/cce/clang/tokens.h"
#include "front/cce/parser.h"

namespace lanesmith::front::cce {

class Damage {
 public:
  explicit Damage(Locator& locator) : locator_(locator) {}

  Tokens tokens;
  Meanings meanings;

  void follow(clang::Sema& sema) { sema_ = &sema; }
  /// Takes in an error as it is reported.
  void note(clang::SourceLocation at, const ParseError& error);
  /// The errors so far of instantiations.
  [[nodiscard]] const std::vector<ParseError>& ofInstances() const { return ofInstances_; }

  /// Lets a class be used although some of its members did not compile. No code that names them is read.
  void mend(clang::CXXRecordDecl& record);
  /// No code that has this name is read.
  void distrust(const clang::NamedDecl& declaration);

  /// Of code as it is written.
  [[nodiscard]] std::optional<ParseError> inText(clang::SourceRange range) const;
  [[nodiscard]] std::optional<ParseError> inText(const clang::Stmt& written) const;
  /// Of code that depends on no template parameter.
  [[nodiscard]] std::optional<ParseError> inTree(const clang::Stmt& code) const;
  [[nodiscard]] std::optional<ParseError> inFunction(const clang::FunctionDecl& definition) const;
  /// The error that is why `declaration` is invalid, told at `use`.
  [[nodiscard]] ParseError blame(const clang::NamedDecl& declaration, clang::SourceLocation use) const;
  /// The last error in the file of `where`, from `lines` lines before it to its own.
  [[nodiscard]] std::optional<ParseError> near(clang::SourceLocation where, int lines) const;

 private:
  [[nodiscard]] std::optional<ParseError> reportedIn(clang::SourceRange range) const;
  [[nodiscard]] std::optional<ParseError> dropped(const clang::Stmt& written) const;
  [[nodiscard]] ParseError at(clang::SourceLocation where, std::string message) const {
    return {locator_.locate(sema_->getSourceManager(), where), std::move(message)};
  }

  Locator& locator_;
  clang::Sema* sema_ = nullptr;
  std::map<std::pair<clang::FileID, unsigned>, ParseError> ofText_;
  std::vector<ParseError> ofInstances_;
  std::map<const clang::Decl*, size_t> firstOfInstance_;
  std::map<Name, const clang::NamedDecl*> distrusted_;
};

}  // namespace lanesmith::front::cce
