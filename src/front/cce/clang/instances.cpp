#include "front/cce/clang/instances.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/Support/Regex.h>

namespace lanesmith::front::cce {
namespace {

/// In the order in which they are tried.
constexpr std::array kElementNames{"float",    "half",          "bfloat16_t",    "int32_t",
                                   "uint32_t", "int64_t",       "int8_t",        "uint8_t",
                                   "int16_t",  "uint16_t",      "float8_e4m3_t", "float4_e2m1x2_t",
                                   "uint64_t", "float8_e5m2_t", "hifloat8_t"};
/// With an element's name, that of the built-in stand-in for a tile of pto-isa.
constexpr llvm::StringLiteral kTilePrefix = "__tile_of_";
/// The guesses for a parameter that is named as the length of a row, or as the elements of a register.
constexpr int64_t kLikelyRow = 256;
constexpr std::array<int64_t, 2> kLikelyLanes{64, 128};

template <typename Declaration>
Declaration* lookUp(const clang::DeclContext& scope, llvm::StringRef name) {
  return scope.lookup(&scope.getParentASTContext().Idents.get(name)).template find_first<Declaration>();
}

clang::QualType typeNamed(clang::ASTContext& context, llvm::StringRef name) {
  if (name == "float") return context.FloatTy;
  if (name == "bool") return context.BoolTy;
  if (name == "int") return context.IntTy;
  const auto* found = lookUp<clang::TypeDecl>(*context.getTranslationUnitDecl(), name);
  return found == nullptr ? clang::QualType() : context.getTypeDeclType(found).getCanonicalType();
}

clang::TemplateArgument number(clang::ASTContext& context, clang::QualType type, int64_t value) {
  return {context, context.MakeIntValue(value, type), type};
}

std::string spell(const clang::TemplateArgument& argument, clang::ASTContext& context) {
  for (const char* name : kElementNames) {
    if (argument.getKind() == clang::TemplateArgument::Type &&
        context.hasSameType(argument.getAsType(), typeNamed(context, name))) {
      return name;
    }
  }
  // Clang would write a `uint8_t` as a character.
  if (argument.getKind() == clang::TemplateArgument::Integral && argument.getIntegralType()->isCharType())
    return std::to_string(argument.getAsIntegral().getExtValue());
  std::string text;
  llvm::raw_string_ostream stream(text);
  argument.print(context.getPrintingPolicy(), stream, /*IncludeType=*/false);
  return text;
}

/// The constants that the code compares `parameter` with.
std::vector<int64_t> comparedWith(const clang::NonTypeTemplateParmDecl& parameter, const clang::Stmt* code) {
  std::vector<int64_t> values;
  for (std::vector open{code}; !open.empty();) {
    const clang::Stmt* next = open.back();
    open.pop_back();
    if (next == nullptr) continue;
    llvm::append_range(open, next->children());
    const auto* test = llvm::dyn_cast<clang::BinaryOperator>(next);
    if (test == nullptr || !test->isEqualityOp() || test->getRHS()->isValueDependent()) continue;
    const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(test->getLHS()->IgnoreParenCasts());
    const auto* used =
        use == nullptr ? nullptr : llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(use->getDecl());
    if (used == nullptr || used->getDepth() != parameter.getDepth() ||
        used->getIndex() != parameter.getIndex())
      continue;
    if (const auto value = test->getRHS()->getIntegerConstantExpr(parameter.getASTContext()))
      values.insert(values.begin(), value->getExtValue());
  }
  return values;
}

}  // namespace

Instances::Instances(clang::Sema& sema, Damage& damage, clang::FunctionDecl& written)
    : sema_(sema), damage_(damage), written_(written) {
  if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(written.getParent())) {
    auto* partial = llvm::dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(record);
    owner_ = partial != nullptr ? partial->getSpecializedTemplate() : record->getDescribedClassTemplate();
  }
  const auto add = [&](clang::TemplateDecl* generic) {
    if (generic == nullptr) return;
    clang::TemplateParameterList& list = *generic->getTemplateParameters();
    size_t count = list.size();
    // A flag chooses code, so each of its values is tried even if it has a default.
    const auto isFlag = [](const clang::NamedDecl* each) {
      const auto* value = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(each);
      return value != nullptr && value->getType()->isBooleanType();
    };
    while (count > list.getMinRequiredArguments() && !isFlag(list.getParam(count - 1))) --count;
    parameters_.insert(parameters_.end(), list.begin(), list.begin() + count);
    llvm::append_range(withDefaults_, list);
  };
  add(owner_);
  ofClass_ = parameters_.size();
  add(written.getDescribedFunctionTemplate());
}

clang::NamedDecl* Instances::counterpartIn(clang::CXXRecordDecl& record) const {
  if (record.isInvalidDecl()) damage_.mend(record);
  for (clang::Decl* member : record.decls()) {
    const clang::Decl* from = nullptr;
    if (const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(member)) {
      if (const auto* pattern = generic->getInstantiatedFromMemberTemplate())
        from = pattern->getTemplatedDecl();
    } else if (const auto* method = llvm::dyn_cast<clang::FunctionDecl>(member)) {
      from = method->getInstantiatedFromMemberFunction();
    }
    if (clang::declaresSameEntity(from, &written_)) return llvm::cast<clang::NamedDecl>(member);
  }
  return nullptr;
}

std::vector<clang::CXXRecordDecl*> Instances::classes() const {
  std::vector<clang::CXXRecordDecl*> records;
  if (owner_ == nullptr) return records;
  for (clang::ClassTemplateSpecializationDecl* record : owner_->specializations()) {
    if (record->isCompleteDefinition() && !record->hasAttr<clang::AnnotateAttr>()) records.push_back(record);
  }
  return records;
}

std::vector<clang::FunctionDecl*> Instances::existing(bool isUsed) const {
  if (!written_.isTemplated()) return {&written_};
  std::vector<clang::NamedDecl*> members;
  if (owner_ == nullptr) members.push_back(written_.getDescribedFunctionTemplate());
  for (clang::CXXRecordDecl* record : classes()) members.push_back(counterpartIn(*record));
  std::vector<clang::FunctionDecl*> found;
  for (clang::NamedDecl* member : members) {
    if (auto* generic = llvm::dyn_cast_or_null<clang::FunctionTemplateDecl>(member)) {
      llvm::copy_if(generic->specializations(), std::back_inserter(found),
                    [](const clang::FunctionDecl* each) {
                      return each->isTemplateInstantiation() && (each->isReferenced() || each->isDefined());
                    });
    } else if (member != nullptr &&
               (!isUsed || member->isReferenced() || member->getAsFunction()->isDefined())) {
      found.push_back(member->getAsFunction());
    }
  }
  return found;
}

std::vector<Instances::Choice> Instances::classChoices() const {
  std::vector<Choice> choices;
  for (const clang::CXXRecordDecl* record : classes()) {
    const auto given =
        llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs().asArray();
    choices.emplace_back(given.begin(), given.begin() + std::min(ofClass_, given.size()));
  }
  return choices;
}

Instances::Choice Instances::choiceOf(const clang::FunctionDecl& instance) const {
  Choice choice;
  if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(instance.getParent()))
    llvm::append_range(choice, record->getTemplateArgs().asArray().take_front(ofClass_));
  if (const clang::TemplateArgumentList* own = instance.getTemplateSpecializationArgs())
    llvm::append_range(choice, own->asArray().take_front(parameters_.size() - ofClass_));
  const auto isPack = [](const clang::TemplateArgument& each) {
    return each.getKind() == clang::TemplateArgument::Pack;
  };
  return choice.size() == parameters_.size() && llvm::none_of(choice, isPack) ? choice : Choice{};
}

clang::FunctionDecl* Instances::make(const Choice& choice) {
  const clang::SourceLocation at = written_.getLocation();
  const auto listOf = [&](llvm::ArrayRef<clang::TemplateArgument> arguments) {
    clang::TemplateArgumentListInfo list(at, at);
    for (const clang::TemplateArgument& each : arguments) {
      clang::QualType type;
      if (each.getKind() == clang::TemplateArgument::Declaration) type = each.getParamTypeForDecl();
      list.addArgument(sema_.getTrivialTemplateArgumentLoc(each, type, at));
    }
    return list;
  };
  clang::NamedDecl* member = written_.getDescribedFunctionTemplate();
  const size_t ofClass = owner_ != nullptr && choice.size() == withDefaults_.size()
                             ? owner_->getTemplateParameters()->size()
                             : ofClass_;
  const size_t split = member == nullptr ? choice.size() : std::min(ofClass, choice.size());
  // What goes wrong here is no error of the text.
  const clang::Sema::InstantiatingTemplate trying(sema_, at, written_.getTranslationUnitDecl());
  if (owner_ != nullptr) {
    clang::TemplateArgumentListInfo list = listOf(llvm::ArrayRef(choice).take_front(split));
    const clang::QualType type = sema_.CheckTemplateIdType(clang::TemplateName(owner_), at, list);
    clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
    if (record == nullptr) return nullptr;
    const bool isNew = !record->hasDefinition();
    (void)sema_.isCompleteType(at, type);
    // The mark keeps a guess from being taken for a use.
    if (isNew)
      record->addAttr(clang::AnnotateAttr::CreateImplicit(sema_.getASTContext(), "guess", nullptr, 0));
    member = record->hasDefinition() ? counterpartIn(*record->getDefinition()) : nullptr;
  }
  auto* generic = llvm::dyn_cast_or_null<clang::FunctionTemplateDecl>(member);
  if (generic == nullptr) return member == nullptr ? nullptr : member->getAsFunction();
  clang::TemplateArgumentListInfo list = listOf(llvm::ArrayRef(choice).drop_front(split));
  clang::sema::TemplateDeductionInfo deduction(at);
  clang::FunctionDecl* instance = nullptr;
  const auto result = sema_.DeduceTemplateArguments(generic, &list, instance, deduction);
  return result == clang::TemplateDeductionResult::Success ? instance : nullptr;
}

Instances::Choice Instances::candidates(const clang::NamedDecl& parameter) const {
  clang::ASTContext& context = sema_.getASTContext();
  Choice values;
  if (const auto* type = llvm::dyn_cast<clang::TemplateTypeParmDecl>(&parameter)) {
    const clang::SourceManager& sources = context.getSourceManager();
    const llvm::StringRef text = clang::Lexer::getSourceText(
        sources.getExpansionRange(written_.getSourceRange()), sources, context.getLangOpts());
    const bool hasMembers = parameter.getName().starts_with("Tile") ||
                            llvm::Regex(("[^[:alnum:]_]" + parameter.getName() + "::").str()).match(text);
    for (const char* name : kElementNames) {
      const clang::QualType tile = typeNamed(context, (kTilePrefix + name).str());
      if (!tile.isNull() && hasMembers) values.emplace_back(tile);
    }
    for (const char* name : kElementNames) values.emplace_back(typeNamed(context, name));
    if (type->hasDefaultArgument() && !type->getDefaultArgument().getArgument().isDependent())
      values.insert(values.begin(), type->getDefaultArgument().getArgument());
    return values;
  }
  const auto* value = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter);
  if (value == nullptr || value->isParameterPack()) return values;
  if (value->hasDefaultArgument() && !value->getDefaultArgument().getArgument().isDependent() &&
      !value->getType()->isBooleanType()) {
    return {value->getDefaultArgument().getArgument()};
  }
  const clang::QualType type = value->getType().getCanonicalType().getUnqualifiedType();
  if (const clang::CXXRecordDecl* trait =
          type->isReferenceType() ? type->getPointeeCXXRecordDecl() : nullptr) {
    if (auto* one = lookUp<clang::VarDecl>(*trait->getDeclContext(), trait->getNameAsString() + "NumOne"))
      values.emplace_back(one, type);
  }
  if (type->isDependentType() || !type->isIntegralOrEnumerationType()) return values;
  std::vector<int64_t> numbers = comparedWith(*value, written_.getBody());
  const auto isNamedAs = [&](llvm::StringRef pattern) {
    return !type->isBooleanType() && llvm::Regex(pattern, llvm::Regex::IgnoreCase).match(parameter.getName());
  };
  if (const auto* named = type->getAs<clang::EnumType>()) {
    for (const clang::EnumConstantDecl* each : named->getDecl()->enumerators())
      numbers.push_back(each->getInitVal().getExtValue());
  } else if (isNamedAs("stride|cols|len|width")) {
    numbers.push_back(kLikelyRow);
  } else if (isNamedAs("elem")) {
    llvm::append_range(numbers, kLikelyLanes);
  } else {
    llvm::append_range(numbers,
                       type->isBooleanType() ? std::vector<int64_t>{1, 0} : std::vector<int64_t>{1, 0, 2});
  }
  for (const auto& [position, each] : llvm::enumerate(numbers)) {
    if (llvm::find(numbers, each) - numbers.begin() == static_cast<int64_t>(position))
      values.push_back(number(context, type, each));
  }
  return values;
}

std::optional<Instances::Choice> Instances::parse(const std::vector<std::string>& words) const {
  clang::ASTContext& context = sema_.getASTContext();
  const auto& parameters = words.size() == withDefaults_.size() || !written_.getDescribedFunctionTemplate()
                               ? withDefaults_
                               : parameters_;
  Choice choice;
  for (const std::string& word : words) {
    const clang::QualType type = typeNamed(context, word);
    const clang::NamedDecl* parameter =
        choice.size() < parameters.size() ? parameters[choice.size()] : nullptr;
    const auto* value = llvm::dyn_cast_or_null<clang::NonTypeTemplateParmDecl>(parameter);
    const Choice known = parameter == nullptr ? Choice{} : candidates(*parameter);
    const auto named = llvm::find_if(known, [&](const clang::TemplateArgument& each) {
      return ("::" + spell(each, context)).ends_with("::" + word);
    });
    int64_t given = 0;
    if (named != known.end()) {
      choice.push_back(*named);
    } else if (!type.isNull()) {
      choice.emplace_back(type);
    } else if (value != nullptr && value->getType()->isIntegerType() && llvm::to_integer(word, given)) {
      choice.push_back(number(context, value->getType(), given));
    } else {
      return std::nullopt;
    }
  }
  return choice;
}

std::optional<std::vector<TemplateArgument>> Instances::bindings(const clang::FunctionDecl& instance) const {
  std::vector<TemplateArgument> all;
  const auto bind = [&](const clang::TemplateParameterList& parameters,
                        const clang::TemplateArgumentList& arguments) {
    if (parameters.size() != arguments.size()) return false;
    for (const auto& [parameter, argument] : llvm::zip(parameters, arguments.asArray())) {
      const bool isType = argument.getKind() == clang::TemplateArgument::Type;
      const bool isObject = argument.getKind() == clang::TemplateArgument::Declaration &&
                            argument.getParamTypeForDecl()->isReferenceType();
      const std::string name = parameter->getNameAsString();
      if (name.empty()) continue;
      if (isType && spell(argument, instance.getASTContext()).starts_with(kTilePrefix)) return false;
      if (isObject) {
        all.push_back({"&" + name, "&" + argument.getAsDecl()->getQualifiedNameAsString()});
      } else if (isType || argument.getKind() == clang::TemplateArgument::Integral) {
        all.push_back({name, spell(argument, instance.getASTContext()), isType});
      } else {
        return false;
      }
    }
    return true;
  };
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(written_.getParent());
  if (record != nullptr && record->isDependentContext()) {
    const auto* made = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(instance.getParent());
    const clang::TemplateParameterList* parameters = written_.getNumTemplateParameterLists() > 0
                                                         ? written_.getTemplateParameterList(0)
                                                         : record->getDescribedTemplateParams();
    if (made == nullptr || parameters == nullptr || record->getParent()->isDependentContext() ||
        !bind(*parameters, made->getTemplateInstantiationArgs())) {
      return std::nullopt;
    }
  }
  const clang::TemplateParameterList* own = written_.getDescribedTemplateParams();
  const clang::TemplateArgumentList* given = instance.getTemplateSpecializationArgs();
  if (own != nullptr && (given == nullptr || !bind(*own, *given))) return std::nullopt;
  return all;
}

std::string Instances::label(const clang::FunctionDecl& instance) {
  std::vector<std::string> words;
  const auto add = [&](const clang::TemplateArgumentList* list) {
    for (const clang::TemplateArgument& each : list == nullptr ? std::nullopt : list->asArray())
      words.push_back(spell(each, instance.getASTContext()));
  };
  if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(instance.getParent()))
    add(&record->getTemplateArgs());
  add(instance.getTemplateSpecializationArgs());
  return llvm::join(words, ", ");
}

}  // namespace lanesmith::front::cce
