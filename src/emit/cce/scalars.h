// Closed forms as C++, by the vendor's rules for a vector scope: it adds and multiplies 16-bit and 32-bit
// variables, and everything else is computed before it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/index.h"
#include "emit/cce/expression.h"

namespace lanesmith::emit::cce {

class Scalars {
 public:
  using Index = analysis::Index;

  struct Host {
    /// Gives a value that has no closed form.
    std::function<Expression(ir::ValueId)> valueOf;
    /// Declares a constant before the scope, and returns its name.
    std::function<std::string(const ir::Type&, const std::string& stem, const std::string& initializer)>
        hoist;
  };

  /// Something that the code before the scope holds.
  struct Name {
    Index index;
    Expression expression;
    int weight = 1;          ///< The lightest way to write an index is taken.
    bool isModular = false;  ///< Only its low 32 bits are those of the index.
    bool needsCast = false;  ///< A pointer that no instruction takes as it is.
  };

  struct Address {
    Expression base;
    std::string offset;  ///< In elements. Empty for none.

    [[nodiscard]] Expression whole() const;
  };

  Scalars(const ir::Function& function, Host host) : function_(function), host_(std::move(host)) {}

  void add(Name name);
  void nameCounter(ir::ValueId induction, std::string name) { counters_[induction] = std::move(name); }

  /// These three are for use inside the scope. `stem` names what has to be computed before it.
  [[nodiscard]] Expression integer(const Index& index, const std::string& stem);
  [[nodiscard]] std::string trips(const Index& index);
  [[nodiscard]] Address address(const Index& index, const ir::Type& pointer);
  /// For use before the scope. Unless it `isExact`, only its low 32 bits are right.
  [[nodiscard]] Expression outside(const Index& index, bool isExact);

 private:
  using Atom = analysis::Atom;

  [[nodiscard]] Atom atomOf(size_t name) const;
  [[nodiscard]] const Name* nameOf(const Atom& atom) const;
  [[nodiscard]] int weightOf(const Index& index) const;
  [[nodiscard]] bool isRest(const Index& index) const;
  [[nodiscard]] Index withNames(Index index, bool isExact) const;
  [[nodiscard]] Index inUnits(const Index& offset) const;

  [[nodiscard]] bool isPlain(const Index& index);
  [[nodiscard]] Index hoisted(const Index& index, ir::Element type, const std::string& stem);
  [[nodiscard]] Index hoisted(const Index& index, const std::string& stem);
  [[nodiscard]] Index narrowed(const Index& index, const std::string& stem);
  [[nodiscard]] Expression root(const Atom& atom, const ir::Type& pointer);

  [[nodiscard]] Expression sum(const Index& index, bool isExact);
  [[nodiscard]] Expression product(const Index::Term& term, bool widens);
  [[nodiscard]] Expression factor(const Atom& atom);
  [[nodiscard]] Expression extreme(const Atom& atom);

  const ir::Function& function_;
  Host host_;
  std::vector<Name> names_;
  std::map<int64_t, std::string> counters_;
  std::map<std::pair<Index, ir::Element>, Index> hoisted_;
};

/// The last name in an expression such as `this->tiling_->rows` or `in.GetPhyAddr()`.
[[nodiscard]] std::string subjectOf(const std::string& expression);

}  // namespace lanesmith::emit::cce
