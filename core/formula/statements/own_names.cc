#include "core/formula/statements/own_names.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/vocabulary.h"

namespace atwood::statements {
namespace {

// A run of letters that no known names make up.
struct Word {
  Token token;
  bool raised = false;
  std::set<size_t> statements;  // Those that have it.
};

bool IsReserved(const Token& token, bool raised) {
  return token.text == "∂" || token.text == "Pi" || token.text == "exponentialE" ||
         token.text[0] == '_' || (raised && token.text == "E");
}

// The shortest come first.
std::vector<Word> UnknownWords(absl::Span<const Tokens> statements, const NameRuns& runs) {
  std::map<std::pair<size_t, std::string>, Word> found;
  for (size_t k = 0; k < statements.size(); ++k) {
    for (size_t i = 0; i + 1 < statements[k].size(); ++i) {
      const Token& token = statements[k][i];
      const bool raised = statements[k][i + 1].Is("^");
      if (token.kind != Token::Kind::kName || IsReserved(token, raised) ||
          !runs.NamesIn(token, raised).empty()) {
        continue;
      }
      found.try_emplace({token.text.size(), token.text}, Word{token, raised})
          .first->second.statements.insert(k);
    }
  }
  std::vector<Word> words;
  words.reserve(found.size());
  for (auto& [key, word] : found) words.push_back(std::move(word));
  return words;
}

// The symbols that would make `word` a product, with known names before and after them.
std::vector<std::string> MissingFactors(const Word& word, const NameRuns& runs) {
  const std::string& text = word.token.text;
  const auto may_cut = [&](size_t at) {
    return at == text.size() || (word.token.joins >> at & 1) == 0;
  };
  const auto is_known = [&](size_t begin, size_t end) {
    const Token part{.kind = Token::Kind::kName, .text = text.substr(begin, end - begin)};
    return begin == end || !runs.NamesIn(part, word.raised && end == text.size()).empty();
  };
  std::vector<std::string> factors;
  for (size_t begin = 0; begin < text.size(); ++begin) {
    if (!may_cut(begin) || !is_known(0, begin)) continue;
    for (size_t end = text.size(); end > begin; --end) {
      std::string factor = text.substr(begin, end - begin);
      if (may_cut(end) && IsOneSymbol(factor) && is_known(end, text.size())) {
        factors.push_back(std::move(factor));
      }
    }
  }
  return factors;
}

// A symbol that is missing from `word` and from another of `words`.
std::optional<std::string> SharedFactor(const Word& word, absl::Span<const Word> words,
                                        const NameRuns& runs) {
  constexpr size_t kLongestProduct = 24;
  if (word.token.text.size() > kLongestProduct) return std::nullopt;
  for (const std::string& factor : MissingFactors(word, runs)) {
    const auto shares = [&](const Word& other) {
      const std::string& text = other.token.text;
      return &other != &word && text.size() <= kLongestProduct &&
             text.find(factor) != std::string::npos &&
             std::ranges::count(MissingFactors(other, runs), factor) > 0;
    };
    if (std::ranges::any_of(words, shares)) return factor;
  }
  return std::nullopt;
}

bool TakesAsOneName(const std::string& word, Readings& readings) {
  return readings.TakesSecond({"own", word + " as a product", word + " as one name", true});
}

class Declarer {
 public:
  Declarer(Unframed unframed, const AnswerContext& answer, Scope& scope, const Graph& graph)
      : statements_(std::move(unframed.statements)),
        defined_(std::move(unframed.defined)),
        answer_(answer),
        scope_(scope),
        graph_(graph) {}

  absl::StatusOr<std::vector<Tokens>> Declare(const SourceText& source) && {
    std::optional<NameRuns> extended;
    if (statements_.size() > 1 && statements_.size() <= kMostStatements && answer_.own_symbol) {
      extended = answer_.runs;
      answer_.equations ? FindUnknowns(*extended) : AddDefined(*extended);
    }
    if (own_.size() > kMostOwnNames) {
      return BadInput(
          {}, absl::StrCat("an answer may have at most ", kMostOwnNames, " names of its own"));
    }
    const NameRuns& runs = extended ? *extended : answer_.runs;
    for (Tokens& statement : statements_) {
      ATWOOD_ASSIGN_OR_RETURN(statement, runs.Split(source, statement, answer_.readings));
    }
    if (!extended) return std::move(statements_);
    for (size_t k = 0; k < statements_.size(); ++k) {
      if (Redefines(k)) Shadow(k);
    }
    std::erase_if(statements_, [](const Tokens& statement) { return statement.empty(); });
    if (answer_.equations) {
      FreeHiddenNames();
      for (const std::string& name : own_) SeparatePrimed(name);
    }
    for (const std::string& name : own_) scope_.Define(name, answer_.own_symbol(name));
    return std::move(statements_);
  }

 private:
  static bool OpensWithName(const Tokens& statement) {
    return statement.size() > 2 && statement[0].kind == Token::Kind::kName && statement[1].Is("=");
  }

  bool IsOffered(const std::string& name) const {
    return std::ranges::count(answer_.offered, name) > 0;
  }

  bool IsParameter(const std::string& name) const {
    const Expr* meaning = scope_.Find(name);
    return meaning != nullptr && graph_.IsConstant(*meaning);
  }

  size_t StatementsWith(const std::string& name) const {
    return std::ranges::count_if(statements_, [&](const Tokens& statement) {
      return std::ranges::any_of(statement, [&](const Token& each) { return each.IsName(name); });
    });
  }

  void Add(const std::string& name, NameRuns& runs) {
    if (scope_.Find(name) != nullptr || std::ranges::count(own_, name) > 0) return;
    runs.Add(name, true, false);
    own_.push_back(name);
  }

  void AddDefined(NameRuns& runs) {
    for (const std::string& name : defined_) Add(name, runs);
  }

  void FindUnknowns(NameRuns& runs) {
    // `ml = ...` may be an equation for a product.
    for (const Tokens& statement : statements_) {
      const Token& label = statement[0];
      if (OpensWithName(statement) && runs.NamesIn(label, false).size() > 1 &&
          StatementsWith(label.text) > 1 && TakesAsOneName(label.text, answer_.readings)) {
        Add(label.text, runs);
      }
    }
    for (std::string& name : AddUnknownNames(statements_, runs, &answer_.readings)) {
      own_.push_back(std::move(name));
    }
  }

  // Whether statement `k` gives a declared name a meaning of the student's own.
  bool Redefines(size_t k) const {
    if (!OpensWithName(statements_[k])) return false;
    const std::string& name = statements_[k][0].text;
    if (scope_.Find(name) == nullptr) return false;
    if (!answer_.equations) return k < defined_.size() && defined_[k] == name;
    return (IsParameter(name) || !IsOffered(name)) && StatementsWith(name) > 1 &&
           answer_.readings.TakesSecond({"redefined", name + " = … as an equation",
                                         name + " = … as a definition", true, !IsOffered(name)});
  }

  // Makes the uses of the name that statement `k` redefines refer to that definition. Inside the
  // definition itself, the name keeps the problem's meaning.
  void Shadow(size_t k) {
    Token& label = statements_[k][0];
    const std::string name = label.text;
    std::vector<Token*> uses;
    std::set<const Token*> angles;
    for (size_t other = 0; other < statements_.size(); ++other) {
      Tokens& tokens = statements_[other];
      for (size_t i = 0; other != k && i < tokens.size(); ++i) {
        if (!tokens[i].IsName(name)) continue;
        uses.push_back(&tokens[i]);
        const size_t back = i > 1 && tokens[i - 1].Opens() ? 2 : 1;
        if (i > 0 && FindFunction(tokens[i - back].text) != nullptr) angles.insert(&tokens[i]);
      }
    }
    const auto keeps = [&](absl::string_view where) {
      return answer_.readings.TakesSecond({"shadow", absl::StrCat("your own ", name, where),
                                           absl::StrCat("the problem's ", name, where), false,
                                           !IsOffered(name)});
    };
    // `p_x = m x'` may only recall what the name means.
    if (!answer_.equations && !IsParameter(name) && IsOffered(name) && keeps("")) {
      return statements_[k].clear();
    }
    // People use one letter for two things: α for a slope and for an angular acceleration.
    const auto spare = [&](absl::string_view where, const auto& is_spared) {
      if (std::ranges::any_of(uses, is_spared) && !std::ranges::all_of(uses, is_spared) &&
          keeps(where)) {
        std::erase_if(uses, is_spared);
      }
    };
    spare(" in a function", [&](const Token* use) { return angles.contains(use); });
    spare(" before it is defined", [&](const Token* use) { return use->begin < label.begin; });
    uses.push_back(&label);
    Rename(name, uses);
  }

  // A student cannot know to avoid the name of a hidden parameter.
  void FreeHiddenNames() {
    std::map<std::string, std::vector<Token*>> hidden;
    for (Tokens& statement : statements_) {
      for (Token& token : statement) {
        if (token.kind == Token::Kind::kName && IsParameter(token.text) && !IsOffered(token.text)) {
          hidden[token.text].push_back(&token);
        }
      }
    }
    for (const auto& [name, uses] : hidden) {
      if (StatementsWith(name) > 1 &&
          answer_.readings.TakesSecond({.kind = "hidden", .silent = true})) {
        Rename(name, uses);
      }
    }
  }

  // Two tensions may be called T and T', so a prime on an own name need not make its rate.
  void SeparatePrimed(const std::string& name) {
    const auto is_primed = [&](const Tokens& tokens, size_t i) {
      return tokens[i].IsName(name) && i + 1 < tokens.size() && tokens[i + 1].Is("'");
    };
    const auto has_primed = [&](const Tokens& tokens) {
      for (size_t i = 0; i < tokens.size(); ++i) {
        if (is_primed(tokens, i)) return true;
      }
      return false;
    };
    // An unknown that is in one equation only could not be eliminated.
    if (std::ranges::count_if(statements_, has_primed) < 2 ||
        !answer_.readings.TakesSecond({"primed", absl::StrCat(name, "' as the rate of ", name),
                                       absl::StrCat(name, "' as another unknown"), true})) {
      return;
    }
    std::map<std::string, std::string> spellings;
    for (Tokens& tokens : statements_) {
      Tokens joined;
      for (size_t i = 0; i < tokens.size(); ++i) {
        Token& token = joined.emplace_back(tokens[i]);
        if (!is_primed(tokens, i)) continue;
        std::string shown = name;
        for (; i + 1 < tokens.size() && tokens[i + 1].Is("'"); ++i) shown += '\'';
        std::string& spelling = spellings[shown];
        if (spelling.empty()) {
          Rename(shown, {&token});
          spelling = token.text;
        }
        token.text = spelling;
      }
      tokens = std::move(joined);
    }
  }

  // Points `uses` at a new symbol that is shown as `name`, under a spelling that cannot be typed.
  void Rename(const std::string& name, absl::Span<Token* const> uses) {
    const std::string spelling = absl::StrCat(name, "#", scope_.names().size());
    scope_.Define(spelling, answer_.own_symbol(name));
    for (Token* use : uses) use->text = spelling;
  }

  std::vector<Tokens> statements_;
  const std::vector<std::string> defined_;
  const AnswerContext& answer_;
  Scope& scope_;
  const Graph& graph_;
  std::vector<std::string> own_;
};

}  // namespace

std::vector<std::string> NamesIn(absl::Span<const Token> statement, const NameRuns& runs) {
  std::vector<std::string> names;
  for (size_t i = 0; i < statement.size(); ++i) {
    if (statement[i].kind != Token::Kind::kName) continue;
    const bool raised = i + 1 < statement.size() && statement[i + 1].Is("^");
    for (const std::string& name : runs.NamesIn(statement[i], raised)) {
      names.push_back(name.substr(0, name.find('\'')));
    }
  }
  return names;
}

std::vector<std::string> AddUnknownNames(absl::Span<const Tokens> statements, NameRuns& runs,
                                         Readings* readings) {
  std::vector<Word> words = UnknownWords(statements, runs);
  // So many are not names but prose, and the first of them is reported as unknown.
  if (words.size() > 2 * kMostOwnNames) return {};
  std::vector<std::string> added;
  const auto add = [&](const std::string& name) {
    runs.Add(name, true, false);
    added.push_back(name);
  };
  const auto factors = [&](const Word& word) {
    return runs.NamesIn(word.token, word.raised).size();
  };
  const auto is_symbol = [](const Word& word) { return IsOneSymbol(word.token.text); };
  for (const Word& word : words) {
    if (is_symbol(word) && factors(word) != 1) add(word.token.text);
  }
  std::erase_if(words, is_symbol);
  for (const Word& word : words) {
    if (factors(word) == 0) add(SharedFactor(word, words, runs).value_or(word.token.text));
    if (readings != nullptr && word.statements.size() > 1 && factors(word) > 1 &&
        TakesAsOneName(word.token.text, *readings)) {
      add(word.token.text);
    }
  }
  return added;
}

absl::StatusOr<std::vector<Tokens>> DeclareOwnNames(const SourceText& source, Unframed unframed,
                                                    const AnswerContext& answer, Scope& scope,
                                                    const Graph& graph) {
  return Declarer(std::move(unframed), answer, scope, graph).Declare(source);
}

}  // namespace atwood::statements
