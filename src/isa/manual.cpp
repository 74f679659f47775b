#include "isa/manual.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isa/language/builtins.h"
#include "isa/samples.h"
#include "isa/specs.h"
#include "support/table.h"

namespace lanesmith::isa {
namespace {

constexpr std::string_view kIntroduction = R"(# Instruction reference

This page is generated from `specs/` by `lanesmith explain --reference`. It quotes each op in
[the spec language](specs.md); `lanesmith explain OP` also prints the functions that an op calls.

We ran nothing on hardware. Each table gives the evidence for the op's forms, then any other facts that some of its
results rest on. A verdict names those that it used and that are not tested.

| Grade | Meaning |
|---|---|
| board | The author of a public source measured it on an Ascend 950 |
| tested | An upstream test or a shipping kernel depends on it |
| documented | Only a manual, a verifier or a compiler header says so |
| assumed | No source says so, but it is near certain |
| open | The sources are silent or disagree. A proof must hold whatever the answer is |
)";

/// The lines of the file from that of `position` to `lastLine`.
std::string_view linesFrom(const Position& position, int lastLine) {
  const std::string_view text = position.file->text;
  const auto startOf = [&](int wanted) {
    size_t offset = 0;
    for (int line = 1; line < wanted; ++line) offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    return offset;
  };
  const size_t begin = startOf(position.line);
  return text.substr(begin, startOf(lastLine + 1) - begin);
}

/// The comment that ends on the line above `position`, as one line.
std::string commentAbove(const Position& position) {
  std::string comment;
  for (Position above = position; --above.line > 0;) {
    std::string_view line = linesFrom(above, above.line);
    line.remove_prefix(line.find_first_not_of(' '));
    if (!line.starts_with('#')) break;
    line = line.substr(0, line.find_last_not_of(" \r\n") + 1);
    line.remove_prefix(std::min(line.find_first_not_of("# "), line.size()));
    comment.insert(0, comment.empty() ? std::string(line) : std::string(line) + " ");
  }
  return comment;
}

Excerpt excerptOf(const Position& position, int lastLine) {
  return {position.location(), commentAbove(position), std::string(linesFrom(position, lastLine))};
}

/// The constants and functions that some code uses, however indirectly, in the order met.
class Uses {
 public:
  explicit Uses(const Library& library) : library_(library) {}

  void add(const OpSpec& spec) {
    for (const auto* parameters : {&spec.operands, &spec.results}) {
      for (const Parameter& parameter : *parameters) {
        shadowed_.push_back(parameter.name);
        add(parameter.element);
      }
    }
    add(spec.body);
  }

  [[nodiscard]] const std::vector<const Definition*>& all() const { return found_; }

 private:
  void add(const Block& block) {
    for (const Clause& clause : block.clauses) {
      shadowed_.insert(shadowed_.end(), clause.names.begin(), clause.names.end());
      add(clause.value);
    }
    add(block.before);
    for (const Block& form : block.forms) add(form);
    add(block.after);
  }

  void add(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      add(statement.value);
      shadowed_.insert(shadowed_.end(), statement.names.begin(), statement.names.end());
      add(statement.body);
      add(statement.otherwise);
    }
  }

  void add(const std::optional<Expression>& expression) {
    if (expression) add(*expression);
  }

  void add(const Expression& expression) {
    for (const Expression& part : expression.parts) add(part);
    if (expression.kind != Expression::Kind::Variable || std::ranges::count(shadowed_, expression.name) > 0)
      return;
    const auto& definitions = library_.declarations().definitions;
    const auto definition = std::ranges::find(definitions, expression.name, &Definition::name);
    if (definition == definitions.end() || std::ranges::count(found_, &*definition) > 0) return;
    found_.push_back(&*definition);
    std::vector<Name> outer = definition->parameters;
    shadowed_.swap(outer);
    add(definition->body);
    shadowed_.swap(outer);
  }

  const Library& library_;
  std::vector<Name> shadowed_;
  std::vector<const Definition*> found_;
};

/// Adds the facts of the forms of `op` that fall under `spec`.
void addFacts(const Isa& isa, const OpSpec& spec, const std::string& op, std::vector<const Fact*>& evidence,
              std::vector<const Fact*>& others) {
  const Isa::Specs& specs = isa.specs();
  const auto addTo = [](std::vector<const Fact*>& facts, const Fact* fact) {
    if (std::ranges::count(facts, fact) == 0) facts.push_back(fact);
  };
  for (const Form& form : sampleForms(isa, op)) {
    const auto found = match(specs.library, specs.of(op), form, ir::Language::Pto);
    if (!found || found->spec != &spec) continue;
    std::unique_ptr<Instruction::Bound> bound;
    try {
      bound = compile(specs.library, *found, form);
    } catch (const Refusal&) {
      continue;
    }
    addTo(evidence, &found->evidence());
    for (const Fact* fact : bound->tape.facts) {
      if (fact != &found->evidence()) addTo(others, fact);
    }
    for (const Fact* fact : bound->tape.openFacts) addTo(others, fact);
  }
}

std::vector<Fact> factsOf(const Isa& isa, std::span<const OpSpec* const> specs,
                          std::span<const std::string> ops) {
  std::vector<const Fact*> evidence;
  std::vector<const Fact*> others;
  for (const OpSpec* spec : specs) {
    for (const std::string& op : ops) addFacts(isa, *spec, op, evidence, others);
    if (evidence.empty() && spec->body.evidence) evidence.push_back(&*spec->body.evidence);
  }
  std::vector<Fact> facts;
  for (const auto* group : {&evidence, &others}) {
    for (const Fact* fact : *group) facts.push_back(*fact);
  }
  return facts;
}

std::string fullName(const Isa::Specs& specs, std::string_view name) {
  for (const std::string_view dialect : {"", "pto.", "pto.vmi.", "arith."}) {
    std::string full = fmt::format("{}{}", dialect, name);
    if (!specs.of(full).empty()) return full;
  }
  const bool hasDialect = name.find('.') != std::string_view::npos && !name.starts_with("vmi.");
  throw Error(specs.whyUnknown(fmt::format("{}{}", hasDialect ? "" : "pto.", name)) +
              "\nRun 'lanesmith explain' for the ops that have a spec. Loops, scopes and the ops of "
              "AscendNPU IR have none.");
}

}  // namespace

Explanation explain(const Isa& isa, std::string_view name) {
  const Isa::Specs& specs = isa.specs();
  Explanation explanation{fullName(specs, name)};
  Uses uses(specs.library);
  for (const OpSpec* spec : specs.of(explanation.op)) {
    explanation.declarations.push_back(excerptOf(spec->body.position, spec->body.lastLine));
    uses.add(*spec);
  }
  for (const Definition* definition : uses.all()) {
    explanation.definitions.push_back(excerptOf(definition->position, definition->lastLine));
  }
  explanation.facts = factsOf(isa, specs.of(explanation.op), {&explanation.op, 1});
  return explanation;
}

std::string factTable(const std::vector<Fact>& facts) {
  std::vector<TableRow> rows{{"Fact", "Grade", "Source"}};
  for (const Fact& fact : facts) {
    const std::string what = fact.statement.empty() ? fact.name : fact.statement;
    TableRow row{what, std::string(spelling(fact.evidence)), fact.source};
    if (std::ranges::count(rows, row) == 0) rows.push_back(std::move(row));
  }
  return markdownTable(rows);
}

std::string reference(const Isa& isa) {
  std::string page(kIntroduction);
  const auto& ops = isa.specs().library.declarations().ops;
  const NamedText* file = nullptr;
  for (auto spec = ops.begin(); spec != ops.end();) {
    if (spec->body.position.file != file) {
      file = spec->body.position.file;
      page += fmt::format("\n## {}\n", file->name);
    }
    // Consecutive declarations of the same ops share an entry.
    std::vector<const OpSpec*> group;
    std::string text;
    for (const OpSpec& first = *spec;
         spec != ops.end() && spec->names == first.names && spec->dialect == first.dialect; ++spec) {
      const Excerpt excerpt = excerptOf(spec->body.position, spec->body.lastLine);
      if (!group.empty() && !excerpt.description.empty())
        text += fmt::format("\n# {}\n", excerpt.description);
      text += excerpt.text;
      group.push_back(&*spec);
    }
    std::vector<std::string> names;
    for (const std::string_view name : group[0]->names)
      names.push_back(fmt::format("{}.{}", group[0]->dialect, name));
    page += fmt::format("\n### `{}`\n\n", fmt::join(names, "`, `"));
    if (const std::string description = commentAbove(group[0]->body.position); !description.empty())
      page += description + "\n\n";
    page += fmt::format("```\n{}```\n", text);
    if (const std::vector<Fact> facts = factsOf(isa, group, names); !facts.empty())
      page += "\n" + factTable(facts);
  }
  page += "\n## Unsupported ops\n";
  std::string_view reason;
  for (const Unsupported& entry : isa.specs().library.declarations().unsupported) {
    page += entry.reason == reason ? ", " : fmt::format("\n- Because {}: ", entry.reason);
    page += fmt::format("`{}`", entry.pattern);
    reason = entry.reason;
  }
  return page + "\n";
}

}  // namespace lanesmith::isa
