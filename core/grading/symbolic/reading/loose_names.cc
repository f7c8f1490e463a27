#include "core/grading/symbolic/reading/loose_names.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/tokens/name_runs.h"

namespace atwood {
namespace {

// Any short name is one slip from many others, so those that it is taken for start as it does.
std::string Suggestion(const std::string& name, std::vector<std::string> known) {
  if (name.size() > 2) {
    for (const Function& function : kFunctions) known.emplace_back(function.name);
  }
  std::erase_if(known, [&](const std::string& other) {
    return other == name || other == "t" ||
           (IsOneSymbol(name) && absl::ascii_tolower(other[0]) != absl::ascii_tolower(name[0]));
  });
  return DidYouMean(name, known);
}

// Whether two names differ only in their numbers, as those of two tensions do.
bool AreNumbered(const std::string& a, const std::string& b) {
  const auto stem = [](const std::string& name) {
    return name.substr(0, name.find_last_not_of("_0123456789") + 1);
  };
  return absl::ascii_isdigit(a.back()) && absl::ascii_isdigit(b.back()) && a.back() != b.back() &&
         stem(a) == stem(b);
}

}  // namespace

LooseNames::LooseNames(const Graph& graph, const OwnSystem& typed, const SourceText& source,
                       const absl::flat_hash_map<Expr, size_t>& places,
                       const std::vector<std::string>& offered)
    : of_equations_(typed.formulas.empty()), offered_(QuotedList(offered)) {
  std::vector<std::string> own;
  for (const OwnUnknown& unknown : typed.unknowns) {
    if (!unknown.rate_of) {
      own.push_back(graph.NameOf(unknown.symbol));
      names_.push_back({own.back(), {unknown.symbol}});
      continue;
    }
    const std::vector<Expr> inside = graph.Beneath({*unknown.rate_of});
    for (Name& name : names_) {
      const auto is_inside = [&](Expr e) { return std::ranges::binary_search(inside, e); };
      if (std::ranges::any_of(name.symbols, is_inside)) name.symbols.push_back(unknown.symbol);
    }
  }
  for (const OwnEquation& equation : typed.equations) {
    const std::vector<Expr> nodes = graph.Beneath({equation.residual});
    const auto is_there = [&](Expr e) { return std::ranges::binary_search(nodes, e); };
    for (Name& name : names_)
      name.statements += std::ranges::any_of(name.symbols, is_there) ? 1 : 0;
  }
  for (Name& name : names_) {
    size_t first = source.text.size();
    for (const Expr symbol : name.symbols) {
      if (const auto at = places.find(symbol); at != places.end()) {
        first = std::min(first, at->second);
      }
    }
    name.place = source.PlaceAt(first);
    name.suggestion = Suggestion(name.text, offered);
    name.misspelt = !name.suggestion.empty() && !IsOneSymbol(name.text) && name.text.size() > 3;
    if (name.suggestion.empty() && name.statements == 1 && name.text.size() > 1) {
      std::vector<std::string> others = own;
      std::erase_if(others,
                    [&](const std::string& other) { return AreNumbered(name.text, other); });
      name.suggestion = Suggestion(name.text, std::move(others));
    }
  }
  std::ranges::stable_sort(names_, {}, [](const Name& name) {
    return std::tuple(!name.misspelt, name.statements > 1, name.suggestion.empty(),
                      -name.place.line, -name.place.column);
  });
}

absl::Status LooseNames::Unknown(const Name& name) const {
  return BadInput(
      name.place, "unknown name " + Quoted(name.text),
      !name.suggestion.empty()
          ? name.suggestion
          : "add an equation that says what it is, or do without it: this answer may use " +
                offered_);
}

absl::Status LooseNames::Fault(const OwnSystem& left, size_t freedoms) const {
  const bool is_short = of_equations_ && left.equations.size() < freedoms;
  for (const Name& name : names_) {
    const bool is_alone = of_equations_ && name.statements == 1;
    if (name.misspelt ? is_alone || is_short : is_alone && is_short) return Unknown(name);
  }
  for (const Name& name : names_) {
    const auto remains = [&](const OwnUnknown& unknown) {
      return std::ranges::count(name.symbols, unknown.symbol) > 0;
    };
    if (std::ranges::none_of(left.unknowns, remains)) continue;
    if (!of_equations_) {
      return BadInput(name.place, Quoted(name.text) + " cannot be worked out from its definition",
                      "write " + Quoted(name.text + " = ...") + " without going in a circle");
    }
    if (name.statements == 1 || name.misspelt) return Unknown(name);
    return BadInput(name.place, Quoted(name.text) + " cannot be eliminated from these equations",
                    "add one that gives it, as " + Quoted(name.text + " = ..."));
  }
  if (!of_equations_ || !left.equations.empty()) return absl::OkStatus();
  std::vector<std::string> all;
  all.reserve(names_.size());
  for (const Name& name : names_) all.push_back(name.text);
  std::ranges::sort(all);
  return BadInput(names_[0].place, "there are too few equations to eliminate " + QuotedList(all),
                  "add one, or say what a name means in terms of " + offered_);
}

std::vector<std::string> LooseNames::Remarks() const {
  constexpr size_t kMostRemarks = 2;
  std::vector<std::string> remarks;
  for (const Name& name : names_) {
    if (!of_equations_ || name.statements != 1 || remarks.size() == kMostRemarks) continue;
    remarks.push_back(Quoted(name.text) +
                      " is in only one equation, so that one says nothing about the motion.");
  }
  return remarks;
}

}  // namespace atwood
