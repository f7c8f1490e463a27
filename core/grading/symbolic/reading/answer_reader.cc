#include "core/grading/symbolic/reading/answer_reader.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/formula/print/print.h"
#include "core/formula/tokens/plain_vector.h"
#include "core/grading/symbolic/reading/loose_names.h"

namespace atwood {
namespace {

// The role of the symbol for a formula that uses `roles`: the latest of them.
Role RoleFor(int roles) {
  for (const Role role : {kAuxiliary, kAcceleration, kRate, kPosition, kTime}) {
    if ((roles & role) != 0) return role;
  }
  return kParameter;
}

std::string Latex(const Graph& graph, Expr formula, size_t most_bytes) {
  std::optional<Printed> printed = Print(graph, formula);
  return printed && printed->latex.size() <= most_bytes ? std::move(printed->latex) : "\\ldots";
}

// x0 and x_0 for "x(0)", and the likes of xdot0 for "x'(0)". None for any other name.
std::vector<std::string> SpellingsOfStart(absl::string_view name) {
  if (!absl::ConsumeSuffix(&name, kAtStart)) return {};
  const bool is_rate = absl::ConsumeSuffix(&name, "'");
  std::vector<std::string> spellings;
  for (const char* zero : {"0", "_0"}) {
    if (!is_rate) spellings.push_back(absl::StrCat(name, zero));
    for (const char* dot : {"dot", "_dot"}) {
      if (!is_rate) break;
      spellings.push_back(absl::StrCat(name, dot, zero));
      spellings.push_back(absl::StrCat(name, zero, dot));
    }
  }
  return spellings;
}

size_t FreedomsOf(const Model& model) {
  const auto held = std::ranges::count_if(model.constraints, [](const Constraint& each) {
    return each.kind != ConstraintKind::kInequality;
  });
  return std::max<ptrdiff_t>(1, std::ssize(model.coordinates) - held);
}

std::string Caption(const std::set<int>& origins) {
  std::vector<int> numbers;
  numbers.reserve(origins.size());
  for (const int k : origins) numbers.push_back(k + 1);
  const int last = numbers.back();
  numbers.pop_back();
  if (numbers.empty()) return absl::StrCat("Equation ", last);
  return absl::StrCat("The result of equations ", absl::StrJoin(numbers, ", "), " and ", last);
}

}  // namespace

class AnswerReader::Reading {
 public:
  Reading(const AnswerReader& reader, TypedAnswer& answer)
      : reader_(reader), answer_(answer), typed_(answer.graph) {}

  absl::Status Parse(absl::string_view text, Readings& readings) {
    if (text.size() > kMaxAnswerBytes) {
      return BadInput({}, absl::StrCat("an answer may have at most ", kMaxAnswerBytes, " bytes"));
    }
    source_.text = absl::StrReplaceAll(
        absl::StripPrefix(text, "\xEF\xBB\xBF"),
        {{"\r\n", "\n"}, {"\r", "\n"}, {"\v", "\n"}, {"\u2028", "\n"}, {"\u2029", "\n"}});
    if (reader_.entry_.components > 0) source_.text = PlainVector(source_.text);
    source_.file = std::make_shared<SourceFile>(SourceFile{"", source_.text});
    Scope scope = reader_.scope_;
    const AnswerContext context{
        .equations = reader_.equations_,
        .runs = reader_.runs_,
        .offered = reader_.offered_,
        .readings = readings,
        .differentiate = [this](Expr e) { return Differentiate(e); },
        .on_symbol = [this](Expr symbol, size_t at) { places_.try_emplace(symbol, at); },
        .own_symbol =
            [this](const std::string& name) {
              return answer_.own.emplace_back(typed_.Symbol(name, kPosition));
            },
        .components = reader_.entry_.components,
        .open_ends = reader_.open_ends_};
    ATWOOD_ASSIGN_OR_RETURN(answer_.statements, ParseAnswer(source_, context, scope, typed_));
    if (typed_.exhausted()) return TooInvolved();
    answer_.notes = readings.notes();
    Typeset();
    return absl::OkStatus();
  }

  // Finds what is to be judged, in terms of the declared names alone.
  absl::Status Resolve() {
    OwnSystem system;
    std::vector<Statement>& statements = answer_.statements;
    if (!reader_.equations_) system.formulas = {TakeFormula()};
    for (size_t k = 0; k + system.formulas.size() < statements.size(); ++k) {
      const Expr residual = typed_.Sub(statements[k].left, statements[k].right.value_or(Expr{}));
      system.equations.push_back({residual, {static_cast<int>(k)}});
    }
    if (!answer_.own.empty()) {
      ATWOOD_ASSIGN_OR_RETURN(system, WithoutOwnNames(std::move(system)));
    }
    judged_ = system.formulas;
    for (size_t k = 0; reader_.equations_ && k < system.equations.size(); ++k) {
      judged_.push_back(system.equations[k].residual);
      if (!answer_.own.empty()) answer_.captions.push_back(Caption(system.equations[k].origins));
    }
    return typed_.exhausted() ? TooInvolved() : absl::OkStatus();
  }

  // All that was typed is lowered, so a name that may not be used is refused even in a definition.
  absl::Status Lower(Graph& graph) {
    std::vector<Expr> roots = answer_.differentiated;
    roots.insert(roots.end(), judged_.begin(), judged_.end());
    for (const auto& [left, right] : answer_.statements) {
      roots.insert(roots.end(), {left, right.value_or(Expr{})});
    }
    std::vector<Expr> lowered(typed_.size());
    for (const Expr e : typed_.Beneath(roots)) {
      const Node node = typed_[e];
      if (node.op == Op::kSymbol) {
        ATWOOD_ASSIGN_OR_RETURN(lowered[e.id], LowerSymbol(e, lowered, graph));
      } else if (Arity(node.op) == 0) {
        lowered[e.id] = node.op == Op::kPi ? graph.Pi() : graph.Number(node.number);
      } else {
        lowered[e.id] = graph.Make(node.op, lowered[node.a.id], lowered[node.b.id]);
      }
      if (graph.exhausted()) return TooInvolved();
    }
    for (const Expr e : judged_) answer_.formulas.push_back(lowered[e.id]);
    return absl::OkStatus();
  }

 private:
  void Typeset() {
    constexpr size_t kMostBytes = size_t{4} * kMaxAnswerBytes;
    std::vector<std::string> lines, components;
    for (const auto& [left, right] : answer_.statements) {
      std::string latex = Latex(typed_, left, kMostBytes);
      const bool equates = reader_.equations_ || right;
      if (equates)
        absl::StrAppend(&latex, " = ", Latex(typed_, right.value_or(Expr{}), kMostBytes));
      (equates || reader_.entry_.components == 0 ? lines : components).push_back(std::move(latex));
    }
    if (!components.empty()) lines.push_back(VectorLatex(components));
    answer_.latex = absl::StrJoin(lines, " \\\\ ");
  }

  // Of a vector, only the entry that is judged stays among the statements.
  Expr TakeFormula() {
    std::vector<Statement>& statements = answer_.statements;
    const auto [components, index, over] = reader_.entry_;
    if (components == 0) return statements.back().left;
    const size_t first = statements.size() - components;
    Expr entry = statements[first + index].left;
    if (over) entry = typed_.Div(entry, statements[first + *over].left);
    statements.resize(first);
    statements.push_back({entry});
    return entry;
  }

  absl::StatusOr<OwnSystem> WithoutOwnNames(OwnSystem system) {
    for (const Expr symbol : answer_.own) system.unknowns.push_back({symbol});
    for (const Expr inside : answer_.differentiated) {
      system.unknowns.push_back({rates_[inside], inside});
    }
    const LooseNames loose(typed_, system, source_, places_, reader_.offered_);
    const auto rate = [&](Expr formula) -> absl::StatusOr<Expr> {
      if (!typed_.Uses(formula, kAcceleration | kAuxiliary)) return Differentiate(formula);
      return BadInput({}, "this needs the rate of an acceleration or a force, which is not known");
    };
    typed_.set_folding(Graph::Folding::kExact);
    ATWOOD_ASSIGN_OR_RETURN(system, Eliminate(std::move(system), typed_, rate));
    ATWOOD_RETURN_IF_ERROR(loose.Fault(system, reader_.freedoms_));
    answer_.remarks = loose.Remarks();
    return system;
  }

  bool IsOwn(Expr e) const { return std::ranges::count(answer_.own, e) > 0; }

  Expr Differentiate(Expr formula) {
    constexpr size_t kMostBytes = 2000;
    const std::vector<AnswerName>& names = reader_.names_;
    const Node node = typed_[formula];
    if (node.op == Op::kSymbol && node.symbol + 1 < names.size() &&
        names[node.symbol + 1].name == names[node.symbol].name + "'") {
      return reader_.symbols_[node.symbol + 1];
    }
    if (const auto known = rates_.find(formula); known != rates_.end()) return known->second;
    answer_.differentiated.push_back(formula);
    const Role role = RoleFor(node.roles);
    const bool takes_prime = IsOwn(formula) || primed_.contains(formula);
    const Expr rate = typed_.Symbol(
        takes_prime
            ? typed_.NameOf(formula) + "'"
            : absl::StrCat("\\frac{d}{dt}\\left(", Latex(typed_, formula, kMostBytes), "\\right)"),
        role == kRate       ? kAcceleration
        : role == kPosition ? kRate
                            : kTime);
    if (takes_prime) primed_.insert(rate);
    return rates_[formula] = rate;
  }

  absl::StatusOr<Expr> LowerSymbol(Expr symbol, const std::vector<Expr>& lowered, Graph& graph) {
    const std::vector<AnswerName>& names = reader_.names_;
    const size_t rank = typed_[symbol].symbol;
    if (rank < names.size()) {
      if (!names[rank].refusal.empty()) return Refusal(symbol, names[rank]);
      return names[rank].meaning;
    }
    const size_t first_rate = names.size() + answer_.own.size();
    // It has been eliminated from what is judged, so any value will do.
    if (rank < first_rate) return graph.Number(1);
    const Expr inside = lowered[answer_.differentiated[rank - first_rate].id];
    const Expr derivative = DerivativeAlong(graph, inside, reader_.seeds_);
    // It may not bring in a rate that could not have been typed.
    for (const Expr e : graph.Visit({derivative})) {
      if (graph[e].op != Op::kSymbol || !graph.Uses(e, kRate | kAcceleration)) continue;
      const auto entry = std::ranges::find(names, e, &AnswerName::meaning);
      if (entry != names.end() && !entry->refusal.empty()) return Refusal(symbol, *entry);
    }
    return derivative;
  }

  absl::Status Refusal(Expr symbol, const AnswerName& entry) const {
    const auto place = places_.find(symbol);
    return BadInput(source_.PlaceAt(place == places_.end() ? 0 : place->second), entry.refusal,
                    reader_.offered_.empty()
                        ? "give a number"
                        : "this answer may use " + QuotedList(reader_.offered_));
  }

  const AnswerReader& reader_;
  TypedAnswer& answer_;
  Graph& typed_;
  SourceText source_;
  absl::flat_hash_map<Expr, size_t> places_;
  absl::flat_hash_map<Expr, Expr> rates_;  // The symbol for d/dt of each formula.
  absl::flat_hash_set<Expr> primed_;       // Those that are an own name with primes.
  std::vector<Expr> judged_;
};

AnswerReader::AnswerReader(const Model& model, Graph& graph, std::vector<AnswerName> names,
                           bool equations, VectorEntry judged, OpenEnds open_ends)
    : names_(std::move(names)),
      equations_(equations),
      entry_(judged),
      open_ends_(open_ends),
      freedoms_(FreedomsOf(model)),
      seeds_(TimeSeeds(model, graph)) {
  graph_.set_folding(Graph::Folding::kNone);
  const bool p_is_taken = std::ranges::count(names_, "p", &AnswerName::name) > 0;
  // The model of Hamilton's equations has a coordinate for each momentum too.
  const bool has_one_momentum =
      model.coordinates.size() == 1 ||
      (model.coordinates.size() == 2 && model.coordinates[0].position == model.coordinates[0].rate);
  const std::string only_momentum =
      has_one_momentum && !p_is_taken ? absl::StrCat("p_", model.coordinates[0].name) : "";
  std::vector<std::string> forces;
  for (const Expr force : ForceSymbols(model)) forces.push_back(graph.NameOf(force));
  for (const AnswerName& entry : names_) {
    Role role = RoleFor(graph[entry.meaning].roles);
    if (std::ranges::count(forces, entry.name) > 0) {
      // As it is shown back.
      runs_.AddSpelling("lambda_" + entry.name, entry.name);
      const size_t digits = entry.name.find_last_not_of("0123456789") + 1;
      if (digits < entry.name.size()) {
        runs_.AddSpelling("lambda_" + std::string(entry.name).insert(digits, "_"), entry.name);
      }
    } else if (role == kAuxiliary) {
      // A momentum is not to be shown as a force.
      role = kAcceleration;
    }
    if (role >= kRate && !p_is_taken && entry.name.starts_with("p_") && entry.name.back() != '\'') {
      runs_.AddSpelling("p" + entry.name.substr(2), entry.name);
      if (entry.name == only_momentum) runs_.AddSpelling("p", entry.name);
    }
    if (entry.name == only_momentum + kAtStart) {
      for (const char* spelling : {"p0", "p_0"}) runs_.AddSpelling(spelling, entry.name);
    }
    for (const std::string& spelling : SpellingsOfStart(entry.name)) {
      runs_.AddSpelling(spelling, entry.name);
    }
    symbols_.push_back(graph_.Symbol(entry.name, role));
    if (entry.refusal.empty() && !entry.hidden) offered_.push_back(entry.name);
    if (entry.name.back() == '\'') continue;
    scope_.Define(entry.name, symbols_.back());
    runs_.Add(entry.name, role != kParameter && entry.meaning != model.time, entry.hidden);
    // SymPy spells it so, because Python has taken the word.
    if (entry.name == "lambda" && !entry.hidden) runs_.AddSpelling("lamda", entry.name);
  }
  if (entry_.components == 0) return;
  for (const auto& spellings : {kUnitVectors, kPlainUnitVectors}) {
    for (const absl::string_view name : spellings) {
      runs_.AddSpelling(std::string(name), std::string(name));
    }
  }
}

TypedAnswer AnswerReader::Read(absl::string_view text, Readings& readings, Graph& graph) const {
  std::optional<TypedAnswer> first;
  do {
    TypedAnswer answer{.graph = graph_};
    Reading reading(*this, answer);
    answer.fault = reading.Parse(text, readings);
    if (answer.fault.ok()) answer.fault = reading.Resolve();
    if (answer.fault.ok()) answer.fault = reading.Lower(graph);
    if (answer.fault.ok()) return answer;
    if (!first) first = std::move(answer);
  } while (!graph.exhausted() && readings.Next());
  return *std::move(first);
}

}  // namespace atwood
