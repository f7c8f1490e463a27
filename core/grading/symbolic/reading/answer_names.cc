#include "core/grading/symbolic/reading/answer_names.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/model/columns.h"

namespace atwood {
namespace {

class Namer {
 public:
  Namer(const Assignment& assignment, const Part& part, Setup& setup, const Momenta& momenta)
      : assignment_(assignment),
        part_(part),
        setup_(setup),
        g_(setup.model.graph),
        momenta_(momenta) {}

  absl::StatusOr<std::vector<AnswerName>> List(std::optional<Expr> key) && {
    ATWOOD_RETURN_IF_ERROR(Declare());
    Find("t")->hidden = !assignment_.has_motion() && !(key && g_.Uses(*key, kTime));
    if (part_.allowed) {
      ATWOOD_RETURN_IF_ERROR(KeepOnly(*part_.allowed));
    } else if (key && IsWholeQuestion(*key)) {
      RefuseKey(*key);
    }
    RefuseComputedKeys();
    if (part_.at && !part_.allowed) RefuseState();
    for (AnswerName& entry : names_) {
      if (std::string reason = NeverAllowed(entry); !reason.empty()) entry.refusal = reason;
    }
    Measure();
    return std::move(names_);
  }

 private:
  absl::Status Declare() {
    const Model& model = setup_.model;
    for (size_t i = 0; i < model.parameters.size(); ++i) {
      const std::string& name = model.parameters[i].name;
      names_.push_back({name, model.parameter_symbols[i], assignment_.Hides(name)});
    }
    names_.push_back({"t", model.time});
    for (const Coordinate& q : model.coordinates) AddWithRates(q.name, q.position);
    for (const Expr force : ForceSymbols(model)) {
      if (!g_.NameOf(force).empty()) names_.push_back({g_.NameOf(force), force});
    }
    const std::vector<std::string> motion = OtherNamesOfMotion();
    for (const std::string& name : motion) {
      if (momenta_.symbols.empty() && Find(name) == nullptr) {
        AddWithRates(name, *setup_.scope.Find(name));
      }
    }
    if (momenta_.symbols.empty() && KeyHasMomenta()) {
      for (const std::string& name : setup_.momenta) AddWithRates(name, *setup_.scope.Find(name));
    }
    for (const Expr momentum : momenta_.symbols) {
      const std::string& name = g_.NameOf(momentum);
      if (setup_.scope.Find(name) != nullptr && std::ranges::count(motion, name) == 0 &&
          std::ranges::count(setup_.momenta, name) == 0) {
        return BadInput(part_.key.PlaceAt(),
                        Quoted(name) + " is the name of a momentum in a part of this kind",
                        "give the model's own another name");
      }
      names_.push_back({name, momentum});
    }
    for (const std::string& name : part_.show) {
      if (Find(name) == nullptr) AddWithRates(name, *setup_.scope.Find(name));
    }
    // One that is zero, or has a formula, is accepted without being offered.
    for (const NamedStart& start : setup_.starts) {
      names_.push_back({start.name + kAtStart, start.meaning, !start.free});
    }
    return absl::OkStatus();
  }

  // Only then are the momenta offered. Otherwise `p_x` would be an answer to "find the momentum".
  bool KeyHasMomenta() const {
    std::vector<SourceText> sources = part_.answers;
    sources.insert(sources.end(), part_.besides.begin(), part_.besides.end());
    for (const auto* key : {&part_.answer, &part_.satisfies}) {
      if (key->has_value()) sources.push_back(**key);
    }
    const auto brings_momenta = [&](const Token& token) {
      return token.kind == Token::Kind::kName && setup_.scope.Find(token.text) == nullptr
                 ? token.text == "bracket" || Respell(token.text, setup_.momenta).has_value()
                 : std::ranges::count(setup_.momenta, token.text) > 0;
    };
    return std::ranges::any_of(sources, [&](const SourceText& source) {
      return std::ranges::any_of(Tokenize(source).value_or(std::vector<Token>()), brings_momenta);
    });
  }

  void RefuseState() {
    for (AnswerName& entry : names_) {
      if (g_.IsConstant(entry.meaning) || IsTimeOfAnswer(entry)) continue;
      entry.refusal = Quoted(entry.name) +
                      " changes during the motion, and this answer is to be worked out from what "
                      "is known at the start";
    }
  }

  bool IsTimeOfAnswer(const AnswerName& entry) const {
    return AsksAtAnyTime(part_) && !g_.Uses(entry.meaning, ~(kParameter | kTime));
  }

  // The momenta of a model that is given by a Hamiltonian, or the angles and angular velocities of
  // free bodies.
  std::vector<std::string> OtherNamesOfMotion() const {
    const Model& model = setup_.model;
    std::vector<std::string> names;
    for (const Coordinate& q : model.coordinates) {
      if (model.canonical) names.push_back(g_.NameOf(q.rate));
    }
    for (const StandIn& each : model.stand_ins) {
      // An output may have the name of one of Euler's angles, and another meaning.
      const auto angle = std::ranges::find(model.definitions, each.name, &NamedFormula::name);
      if (each.dimension != Dimension{} ||
          (angle != model.definitions.end() && angle->key.text != each.name &&
           angle->formula == *setup_.scope.Find(each.name))) {
        names.push_back(each.name);
      }
    }
    return names;
  }

  void AddWithRates(std::string name, Expr meaning) {
    names_.push_back({name, meaning});
    for (int primes = 0; primes < 2; ++primes) {
      if (g_.IsConstant(meaning) || g_.Uses(meaning, kAcceleration | kAuxiliary)) return;
      meaning = setup_.scope.TimeDerivative(g_, meaning);
      names_.push_back({name += '\'', meaning});
    }
  }

  AnswerName* Find(const std::string& name) {
    const auto found = std::ranges::find(names_, name, &AnswerName::name);
    return found == names_.end() ? nullptr : &*found;
  }

  // `source` as one of the instructor's names with its primes, in the model's spelling.
  std::optional<std::string> AsName(const SourceText& source) const {
    const std::optional<std::string> plain = PlainName(source.text);
    if (!plain) return std::nullopt;
    std::vector<std::string> known = setup_.scope.names();
    for (const Expr momentum : momenta_.symbols) known.push_back(g_.NameOf(momentum));
    const size_t end = plain->find_last_not_of('\'') + 1;
    const std::optional<std::string> name = Respell(plain->substr(0, end), known);
    return name ? std::optional(*name + plain->substr(end)) : std::nullopt;
  }

  // The entry that an item of `using` stands for, which is added if it is not yet known.
  absl::StatusOr<std::string> Admit(const SourceText& source) {
    if (const std::optional<std::string> name = AsName(source)) {
      const std::string stem = name->substr(0, name->find('\''));
      if (Find(stem) == nullptr) AddWithRates(stem, *setup_.scope.Find(stem));
      if (Find(*name) != nullptr) return *name;
    }
    ATWOOD_ASSIGN_OR_RETURN(const Expr meaning,
                            ParseFormula(source, {"an item of `using`"}, setup_.scope, g_));
    const auto found = std::ranges::find(names_, meaning, &AnswerName::meaning);
    if (found != names_.end()) return found->name;
    return BadInput(source.PlaceAt(),
                    "`using` takes names, and " + Quoted(source.text) + " is none",
                    "name it under the model's `define`");
  }

  absl::Status KeepOnly(const std::vector<SourceText>& listed) {
    std::vector<std::string> kept;
    for (const SourceText& source : listed) {
      ATWOOD_ASSIGN_OR_RETURN(kept.emplace_back(), Admit(source));
      if (std::string reason = NeverAllowed(*Find(kept.back())); !reason.empty()) {
        return BadInput(source.PlaceAt(), std::move(reason));
      }
    }
    for (size_t i = setup_.model.parameters.size(); i < names_.size(); ++i) {
      if (std::ranges::count(kept, names_[i].name) > 0 || names_[i].name.ends_with(kAtStart)) {
        continue;
      }
      names_[i].refusal = Quoted(names_[i].name) + " may not be used in this part";
    }
    return absl::OkStatus();
  }

  // The r' of the vector [r', r*theta'] can be written in no other way.
  bool IsWholeQuestion(Expr key) const {
    const auto is_bare = [&](const SourceText& each) { return each.text == "0" || AsName(each); };
    return g_.Uses(key, kAcceleration | kAuxiliary) || std::ranges::all_of(part_.answers, is_bare);
  }

  // With a rate or an acceleration go the rates of shown names that would bring it back.
  void RefuseKey(Expr key) {
    const std::optional<std::string> name = AsName(*part_.answer);
    for (size_t i = setup_.model.parameters.size(); i < names_.size(); ++i) {
      AnswerName& entry = names_[i];
      const bool is_key =
          name ? entry.name == *name : g_[key].op == Op::kSymbol && entry.meaning == key;
      const bool holds_key = g_[key].op == Op::kSymbol && g_.Uses(key, kRate | kAcceleration) &&
                             entry.name.back() == '\'' &&
                             std::ranges::count(g_.Beneath({entry.meaning}), key) > 0;
      if (is_key || holds_key) {
        entry.refusal = Quoted(entry.name) + " restates the question, so it may not be used";
      }
    }
  }

  // The names that are all of the key, or all of one side of a condition.
  std::vector<std::string> WholeSides() const {
    std::vector<std::string> sides;
    if (!part_.answer || (part_.kind != PartKind::kFormula && part_.kind != PartKind::kCondition)) {
      return sides;
    }
    std::vector<Token> tokens =
        Tokenize(*part_.answer, 0, Dialect::kAnswer).value_or(std::vector<Token>());
    std::erase_if(tokens, [](const Token& token) { return token.Opens() || token.Closes(); });
    const auto ends_side = [](const Token& token) {
      return token.kind == Token::Kind::kEnd || token.Relates() || token.Is("≠") || token.Is("∨") ||
             token.Is(";") || token.IsName("and") || token.IsName("or");
    };
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      if ((i > 0 && !ends_side(tokens[i - 1])) || !ends_side(tokens[i + 1])) continue;
      if (auto name = AsName({tokens[i].text})) sides.push_back(*std::move(name));
    }
    return sides;
  }

  // A parameter that the file works out is no answer to the question of what it is.
  void RefuseComputedKeys() {
    const Model& model = setup_.model;
    const std::vector<std::string> sides = WholeSides();
    for (size_t i = 0; i < model.parameters.size(); ++i) {
      AnswerName& entry = names_[i];
      const auto names_it = [&](const SourceText& each) { return AsName(each) == entry.name; };
      if (setup_.ties[i] == model.parameter_symbols[i] || !g_.Uses(setup_.ties[i], kParameter) ||
          std::ranges::count(sides, entry.name) == 0 ||
          (part_.allowed && std::ranges::any_of(*part_.allowed, names_it))) {
        continue;
      }
      entry.refusal = Quoted(entry.name) + " restates the question, so it may not be used";
    }
  }

  std::string NeverAllowed(const AnswerName& entry) const {
    const bool is_momentum = std::ranges::count(momenta_.symbols, entry.meaning) > 0;
    if (part_.kind != PartKind::kEquations && g_.Uses(entry.meaning, kAuxiliary) && !is_momentum) {
      const auto has_it = [&](const Friction& each) {
        return std::ranges::count(each.forces, entry.meaning) > 0;
      };
      return absl::StrCat(
          Quoted(entry.name), " is a ",
          std::ranges::any_of(setup_.model.frictions, has_it) ? "friction" : "constraint",
          " force, which only equations of motion may use");
    }
    const bool follows_variables = part_.at
                                       ? !g_.IsConstant(entry.meaning) && !IsTimeOfAnswer(entry)
                                       : g_.Uses(entry.meaning, kAcceleration);
    if (!part_.order.empty() && follows_variables) {
      return Quoted(entry.name) + " would have to be expanded too, so a series may not use it";
    }
    const bool is_rate = setup_.model.canonical ? entry.name.back() == '\''
                                                : g_.Uses(entry.meaning, kRate | kAcceleration);
    if (part_.kind == PartKind::kHamiltonian && is_rate) {
      return absl::StrCat("a Hamiltonian is written in momenta, so it may not use ",
                          Quoted(entry.name));
    }
    return "";
  }

  void Measure() {
    std::vector<std::optional<Dimension>> symbols = SymbolDimensions(setup_.model, setup_.values);
    const auto of_momenta = InferDimensions(g_, momenta_.formulas, symbols);
    for (size_t i = 0; i < of_momenta.size(); ++i) {
      symbols[g_[momenta_.symbols[i]].symbol] = of_momenta[i];
    }
    std::vector<Expr> meanings;
    meanings.reserve(names_.size());
    for (const AnswerName& entry : names_) meanings.push_back(entry.meaning);
    const auto dimensions = InferDimensions(g_, meanings, symbols);
    for (size_t i = 0; i < names_.size(); ++i) {
      if (g_[meanings[i]].roles != 0) names_[i].dimension = dimensions[i];
    }
  }

  const Assignment& assignment_;
  const Part& part_;
  Setup& setup_;
  Graph& g_;
  const Momenta& momenta_;
  std::vector<AnswerName> names_;
};

}  // namespace

absl::StatusOr<std::vector<AnswerName>> NamesFor(const Assignment& assignment, const Part& part,
                                                 Setup& setup, const Momenta& momenta,
                                                 std::optional<Expr> key) {
  return Namer(assignment, part, setup, momenta).List(key);
}

}  // namespace atwood
