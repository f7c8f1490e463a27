#include "core/formula/tokens/name_runs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/formula/graph/vocabulary.h"

namespace atwood {
namespace {

enum Rank { kDeclared, kBuiltIn, kRespelled, kRespelledFunction, kEuler };

constexpr std::pair<absl::string_view, int> kDots[] = {
    {"", 0}, {"dot", 1}, {"_dot", 1}, {"ddot", 2}, {"_ddot", 2}, {"dotdot", 2}, {"_dotdot", 2}};

// These are letters in their own right, so the lexer leaves them in a name.
constexpr struct {
  absl::string_view plain, accented;
  int primes;
} kAccents[] = {{"A", "Ȧ", 1}, {"c", "ċ", 1}, {"e", "ė", 1}, {"I", "İ", 1}, {"Z", "Ż", 1},
                {"a", "ä", 2}, {"u", "ü", 2}, {"A", "Ä", 2}, {"I", "Ï", 2}, {"Y", "Ÿ", 2}};

}  // namespace

NameRuns::NameRuns() {
  for (const Function& function : kFunctions) {
    const std::string name(function.name);
    Learn(name, {.name = name, .rank = kBuiltIn});
    // Mathematica has Sin and ArcSin, SymPy has Abs, and a phone capitalises the start of a line.
    std::string capitalised = name;
    capitalised[0] = absl::ascii_toupper(name[0]);
    Learn(capitalised, {.name = name, .rank = kRespelledFunction});
    if (absl::StartsWith(name, "arc")) {
      capitalised[3] = absl::ascii_toupper(name[3]);
      Learn(capitalised, {.name = name, .rank = kRespelledFunction});
    }
  }
  for (const char* name : {"sin", "cos", "tan"}) {
    for (const int digit : {2, 3, 4}) {
      Learn(absl::StrCat(name, digit), {.name = name, .rank = kRespelledFunction, .digit = digit});
    }
  }
  Learn("pi", {.name = "pi", .rank = kBuiltIn});
  Learn("e", {.name = "e", .rank = kEuler});
}

void NameRuns::Learn(const std::string& spelling, const Piece& piece) {
  const auto [entry, added] = pieces_.try_emplace(spelling, piece);
  if (piece.rank < entry->second.rank) entry->second = piece;
  longest_ = std::max(longest_, spelling.size());
}

void NameRuns::Add(const std::string& name, bool moves, bool hidden) {
  Learn(name, {name, 0, hidden, kDeclared});
  const size_t end = name.find_last_not_of("0123456789") + 1;
  const std::string digits = name.substr(end);
  const std::string stem(absl::StripSuffix(name.substr(0, end), digits.empty() ? "" : "_"));
  for (const auto& [dots, primes] : kDots) {
    if (primes > 0 && !moves) break;
    for (const std::string& subscript : {digits, digits.empty() ? "" : "_" + digits}) {
      Learn(absl::StrCat(stem, subscript, dots), {name, primes, hidden, kRespelled});
      Learn(absl::StrCat(stem, dots, subscript), {name, primes, hidden, kRespelled});
    }
  }
  for (const auto& [plain, accented, primes] : kAccents) {
    if (!moves || stem != plain) continue;
    for (const std::string& subscript : {digits, name.substr(stem.size())}) {
      Learn(absl::StrCat(accented, subscript), {name, primes, hidden, kRespelled});
    }
  }
}

void NameRuns::AddSpelling(const std::string& spelling, const std::string& name) {
  Learn(spelling, {.name = name, .rank = kRespelled});
}

std::vector<NameRuns::Cut> NameRuns::Cuts(const Token& run, bool raised, bool with_hidden) const {
  const absl::string_view word = run.text;
  // A way to cut what follows a byte: its first piece, and which way goes on from there.
  struct Way {
    const Piece* piece;
    size_t end, next;
  };
  std::vector<std::vector<Way>> ways(word.size() + 1);
  ways.back().push_back({});
  for (size_t start = word.size(); start-- > 0;) {
    if ((run.joins >> start & 1) != 0) continue;
    for (size_t end = std::min(word.size(), start + longest_); end > start; --end) {
      if (ways[end].empty()) continue;
      const auto found = pieces_.find(word.substr(start, end - start));
      if (found == pieces_.end() || (found->second.hidden && !with_hidden)) continue;
      if (found->second.rank == kEuler && !(raised && end == word.size())) continue;
      for (size_t next = 0; next < ways[end].size() && ways[start].size() < 3; ++next) {
        ways[start].push_back({&found->second, end, next});
      }
    }
  }
  std::vector<Cut> cuts;
  for (Way way : ways.front()) {
    for (cuts.emplace_back(); way.piece != nullptr; way = ways[way.end][way.next]) {
      cuts.back().push_back(way.piece);
    }
  }
  return cuts;
}

std::vector<std::string> NameRuns::NamesIn(const Token& run, bool raised) const {
  const auto whole = pieces_.find(run.text);
  const bool is_whole = whole != pieces_.end() && whole->second.rank != kEuler;
  const std::vector<Cut> cuts =
      is_whole ? std::vector<Cut>(1, {&whole->second}) : Cuts(run, raised, true);
  std::vector<std::string> names;
  for (size_t i = 0; !cuts.empty() && i < cuts[0].size(); ++i) {
    names.push_back(cuts[0][i]->name + std::string(cuts[0][i]->primes, '\''));
  }
  return names;
}

std::string NameRuns::Shown(const Cut& cut) {
  return absl::StrJoin(cut, " ", [](std::string* out, const Piece* piece) {
    absl::StrAppend(out, piece->name, std::string(piece->primes, '\''));
    if (piece->digit > 0) absl::StrAppend(out, " ", piece->digit);
  });
}

std::vector<const NameRuns::Piece*> NameRuns::FunctionsOf(const Cut& cut) {
  Cut functions = cut;
  std::erase_if(functions, [](const Piece* piece) {
    return piece->rank == kDeclared || FindFunction(piece->name) == nullptr;
  });
  return functions;
}

absl::StatusOr<NameRuns::Cut> NameRuns::ChooseCut(const SourceText& source, const Token& run,
                                                  bool raised, Readings& readings) const {
  const auto whole = pieces_.find(run.text);
  const bool is_whole = whole != pieces_.end();
  if (is_whole && FunctionsOf({&whole->second}).empty()) return Cut{&whole->second};
  const auto are_readings = [&](const std::vector<Cut>& cuts) {
    return cuts.size() > 1 &&
           (is_whole || (cuts.size() == 2 && FunctionsOf(cuts[0]) != FunctionsOf(cuts[1])));
  };
  std::vector<Cut> cuts = Cuts(run, raised, false);
  const bool secret = cuts.size() < 2;
  if (cuts.empty() || (cuts.size() == 1 && !FunctionsOf(cuts[0]).empty())) {
    std::vector<Cut> with_hidden = Cuts(run, raised, true);
    if (with_hidden.size() == 1 || are_readings(with_hidden)) {
      if (!cuts.empty() && with_hidden[0] != cuts[0]) std::swap(with_hidden[0], with_hidden[1]);
      cuts = std::move(with_hidden);
    }
  }
  if (cuts.size() < 2) return cuts.empty() ? Cut() : cuts[0];
  if (are_readings(cuts)) {
    return cuts[readings.TakesSecond({"run", Shown(cuts[0]), Shown(cuts[1]), secret}) ? 1 : 0];
  }
  return BadInput(source.PlaceAt(run.begin),
                  absl::StrCat(Quoted(run.text), " can be read as ", Quoted(Shown(cuts[0])),
                               " or as ", Quoted(Shown(cuts[1]))),
                  "put a space or `*` between the names");
}

absl::StatusOr<std::vector<Token>> NameRuns::Split(const SourceText& source,
                                                   const std::vector<Token>& tokens,
                                                   Readings& readings) const {
  std::vector<Token> split;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& run = tokens[i];
    Cut cut;
    if (run.kind == Token::Kind::kName) {
      ATWOOD_ASSIGN_OR_RETURN(cut, ChooseCut(source, run, tokens[i + 1].Is("^"), readings));
    }
    if (cut.empty()) split.push_back(run);
    const auto add = [&](Token::Kind kind, const std::string& text, double number = 0) {
      split.push_back({kind, text, number, run.begin, run.end});
    };
    for (const Piece* piece : cut) {
      add(Token::Kind::kName, piece->name);
      for (int k = 0; k < piece->primes; ++k) add(Token::Kind::kSign, "'");
      if (piece->digit == 0) continue;
      // The digit may be a power that was copied from a page without being raised.
      const std::string digit = absl::StrCat(piece->digit);
      if (readings.TakesSecond({"raised", absl::StrCat(piece->name, "(", digit, " …)"),
                                absl::StrCat(piece->name, "(…)^", digit)})) {
        add(Token::Kind::kSign, "^");
      }
      add(Token::Kind::kNumber, digit, piece->digit);
    }
  }
  return split;
}

bool IsOneSymbol(absl::string_view name) {
  const absl::string_view stem = name.substr(0, name.find_first_of("_0123456789"));
  absl::string_view subscript = name.substr(stem.size());
  absl::ConsumePrefix(&subscript, "_");
  const auto is_letter = [](absl::string_view text) {
    return text.size() == 1 || std::ranges::count(kGreekLetters, text, &GreekLetter::name) > 0;
  };
  return is_letter(stem) &&
         (is_letter(subscript) || std::ranges::all_of(subscript, absl::ascii_isdigit));
}

}  // namespace atwood
