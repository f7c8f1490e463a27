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
    source_.file = std::make_shared<SourceFile>(SourceFile{"", source_.text});
    Scope scope = reader_.scope_;
    const AnswerContext context{
        .equations = reader_.equations_,
        .runs = reader_.runs_,
        .offered = reader_.offered_,
        .readings = readings,
        .differentiate = [this](Expr e) { return Differentiate(e); },
        .on_symbol = [this](Expr symbol, size_t at) { places_.try_emplace(symbol, at); }};
    ATWOOD_ASSIGN_OR_RETURN(answer_.statements, ParseAnswer(source_, context, scope, typed_));
    if (typed_.exhausted()) return TooInvolved();
    answer_.notes = readings.notes();
    constexpr size_t kMostBytes = size_t{4} * kMaxAnswerBytes;
    answer_.latex =
        absl::StrJoin(answer_.statements, " \\\\ ", [&](std::string* out, const Statement& each) {
          absl::StrAppend(out, Latex(typed_, each.left, kMostBytes));
          if (!reader_.equations_) return;
          absl::StrAppend(out, " = ", Latex(typed_, each.right.value_or(Expr{}), kMostBytes));
        });
    return absl::OkStatus();
  }

  absl::Status Lower(Graph& graph) {
    std::vector<Expr> roots = answer_.differentiated;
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
    for (const auto& [left, right] : answer_.statements) {
      answer_.formulas.push_back(graph.Sub(lowered[left.id], lowered[right.value_or(Expr{}).id]));
    }
    return absl::OkStatus();
  }

 private:
  Expr Differentiate(Expr formula) {
    constexpr size_t kMostBytes = 2000;
    const std::vector<AnswerName>& names = reader_.names_;
    const Node node = typed_[formula];
    if (node.op == Op::kSymbol && node.symbol + 1 < names.size() &&
        names[node.symbol + 1].name == names[node.symbol].name + "'") {
      return reader_.symbols_[node.symbol + 1];
    }
    answer_.differentiated.push_back(formula);
    const Role role = RoleFor(node.roles);
    return typed_.Symbol(
        absl::StrCat("\\frac{d}{dt}\\left(", Latex(typed_, formula, kMostBytes), "\\right)"),
        role == kRate       ? kAcceleration
        : role == kPosition ? kRate
                            : kTime);
  }

  absl::StatusOr<Expr> LowerSymbol(Expr symbol, const std::vector<Expr>& lowered, Graph& graph) {
    const std::vector<AnswerName>& names = reader_.names_;
    const size_t rank = typed_[symbol].symbol;
    if (rank < names.size()) {
      if (!names[rank].refusal.empty()) return Refusal(symbol, names[rank]);
      return names[rank].meaning;
    }
    const Expr inside = lowered[answer_.differentiated[rank - names.size()].id];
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
};

AnswerReader::AnswerReader(const Model& model, Graph& graph, std::vector<AnswerName> names,
                           bool equations)
    : names_(std::move(names)), equations_(equations), seeds_(TimeSeeds(model, graph)) {
  graph_.set_folding(Graph::Folding::kNone);
  const bool p_is_taken = std::ranges::count(names_, "p", &AnswerName::name) > 0;
  // Hamilton's equations for one coordinate, whose model has that and its momentum.
  const bool has_one_pair =
      model.coordinates.size() == 2 && model.coordinates[0].position == model.coordinates[0].rate;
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
      if (has_one_pair) runs_.AddSpelling("p", entry.name);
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
}

TypedAnswer AnswerReader::Read(absl::string_view text, Readings& readings, Graph& graph) const {
  std::optional<TypedAnswer> first;
  do {
    TypedAnswer answer{.graph = graph_};
    Reading reading(*this, answer);
    answer.fault = reading.Parse(text, readings);
    if (answer.fault.ok()) answer.fault = reading.Lower(graph);
    if (answer.fault.ok()) return answer;
    if (!first) first = std::move(answer);
  } while (!graph.exhausted() && readings.Next());
  return *std::move(first);
}

absl::Status TooInvolved() {
  return BadInput({}, "the answer is too involved to be judged", "write it in a shorter form");
}

}  // namespace atwood
