// The instances of a function that is a template, or a member of one.
#pragma once

#include <string>
#include <vector>

#include <clang/Sema/Sema.h>

#include "front/cce/clang/damage.h"

namespace lanesmith::front::cce {

class Instances {
 public:
  /// A value for each parameter.
  using Choice = std::vector<clang::TemplateArgument>;

  Instances(clang::Sema& sema, Damage& damage, clang::FunctionDecl& written);

  /// Those that the source has made, with `isUsed` only those that it calls. The function itself, if it is no
  /// template.
  [[nodiscard]] std::vector<clang::FunctionDecl*> existing(bool isUsed) const;

  /// Those of its class, and then its own. Those at the end that have a default are left out.
  [[nodiscard]] const std::vector<clang::NamedDecl*>& parameters() const { return parameters_; }
  /// What each instance of its class in the source has for the first parameters.
  [[nodiscard]] std::vector<Choice> classChoices() const;
  /// What `instance` has for the parameters.
  [[nodiscard]] Choice choiceOf(const clang::FunctionDecl& instance) const;
  /// Null if the arguments do not fit. `choice` may also cover parameters that have a default.
  [[nodiscard]] clang::FunctionDecl* make(const Choice& choice);

  /// The values worth trying for a parameter, the likeliest first.
  [[nodiscard]] Choice candidates(const clang::NamedDecl& parameter) const;
  /// Nothing if `words` are not the names of types, numbers or enumerators that fit.
  [[nodiscard]] std::optional<Choice> parse(const std::vector<std::string>& words) const;

  /// By the names that the definition has for its parameters. None if C++ cannot test for one of them.
  [[nodiscard]] std::optional<std::vector<TemplateArgument>> bindings(
      const clang::FunctionDecl& instance) const;
  /// Such as `half, true`.
  [[nodiscard]] static std::string label(const clang::FunctionDecl& instance);

 private:
  [[nodiscard]] clang::NamedDecl* counterpartIn(clang::CXXRecordDecl& record) const;
  [[nodiscard]] std::vector<clang::CXXRecordDecl*> classes() const;

  clang::Sema& sema_;
  Damage& damage_;
  clang::FunctionDecl& written_;
  clang::ClassTemplateDecl* owner_ = nullptr;
  std::vector<clang::NamedDecl*> parameters_;
  std::vector<clang::NamedDecl*> withDefaults_;  ///< Those too that a guess leaves out.
  size_t ofClass_ = 0;
};

}  // namespace lanesmith::front::cce
