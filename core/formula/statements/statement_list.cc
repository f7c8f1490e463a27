#include "core/formula/statements/statement_list.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/graph/vocabulary.h"

namespace atwood::statements {
namespace {

// A backslash at the end of a line continues it, in Mathematica as in Python.
bool EndsLine(absl::string_view gap) {
  return absl::StrContains(gap, '\n') && !absl::StrContains(gap, "\\\n");
}

bool NeedsOperand(const Token& token) {
  if (token.kind != Token::Kind::kSign) return FindFunction(token.text) != nullptr;
  return !token.Closes() && !token.Is("'") && !token.Is("|") && !token.Is("°") && !token.Is(".");
}

}  // namespace

StatementList::StatementList(const SourceText& source, const std::vector<Token>& tokens,
                             bool equations, Readings& readings)
    : source_(source),
      tokens_(tokens),
      partners_(ClosingPartners(tokens)),
      equations_(equations),
      readings_(readings) {}

absl::string_view StatementList::GapBefore(size_t at) const {
  const size_t from = at == 0 ? 0 : tokens_[at - 1].end;
  return absl::string_view(source_.text).substr(from, std::max(from, tokens_[at].begin) - from);
}

// Cuts at every place where a statement may end.
std::vector<StatementList::Piece> StatementList::Pieces(TokenRange range) const {
  std::vector<Piece> pieces = {{{range.begin, range.begin}}};
  for (size_t at = range.begin; at < range.end; at = After(at)) {
    const Token& token = tokens_[at];
    std::optional<Break> mark;
    if (token.Is(";") || token.Is(",") || IsConnective(token.text)) mark = Break::kCertain;
    if (token.Is(",") && at > 0 && tokens_[at - 1].IsNumber() && tokens_[at + 1].IsNumber() &&
        GapBefore(at + 1).empty()) {
      mark = Break::kCommaInNumber;
    }
    if (token.Is("\\\\")) mark = Break::kLatexLine;
    if (token.IsName("and")) mark = Break::kAnd;
    if (token.Is("→")) mark = Break::kArrow;
    if (mark) {
      const bool is_firm = pieces.back().range.empty() && pieces.back().before == Break::kCertain;
      pieces.push_back({{at + 1, at + 1}, is_firm ? Break::kCertain : *mark});
      continue;
    }
    if (!pieces.back().range.empty() && EndsLine(GapBefore(at))) {
      pieces.push_back({{at, at}, Break::kLine});
    }
    Piece& piece = pieces.back();
    piece.range.end = After(at);
    piece.equates = piece.equates || token.Is("=");
    piece.unfinished = NeedsOperand(tokens_[After(at) - 1]) ||
                       (token.Opens() && at > 0 && tokens_[at - 1].Is("\\frac"));
  }
  std::erase_if(pieces, [](const Piece& piece) { return piece.range.empty(); });
  return pieces;
}

bool StatementList::Continues(const Piece& last, const Piece& next, bool in_list) const {
  const bool both_equate = last.equates && next.equates;
  if (next.before == Break::kCertain) return false;
  if (next.before == Break::kAnd) return !both_equate;
  if (next.before == Break::kCommaInNumber) return !(both_equate && in_list);
  // After an equation an arrow means "so", and otherwise it is one of Mathematica's rules.
  if (next.before == Break::kArrow) return !last.equates;

  const Token& first = tokens_[next.range.begin];
  if (last.unfinished || first.Is("=")) return true;
  if (both_equate) return false;
  if (first.Is("+") || first.Is("*") || first.Is("/") || first.Is("^") || first.Is("'"))
    return true;
  if (in_list && next.before == Break::kLine) return true;
  const bool is_indented = next.before == Break::kLine && !next.equates &&
                           absl::EndsWith(GapBefore(next.range.begin), " ");
  if (!first.Is("-") && !is_indented) return false;
  if (!equations_) return true;
  constexpr size_t kShown = 3;
  std::string start;
  for (size_t i = 0; i < std::min(kShown, next.range.size()); ++i) {
    absl::StrAppend(&start, tokens_[next.range.begin + i].text, " ");
  }
  return readings_.TakesSecond(
      {"line", absl::StrCat("…; ", start, "…"), absl::StrCat("… ", start, "…")});
}

std::vector<TokenRange> StatementList::Split(TokenRange range, bool in_list) const {
  std::vector<TokenRange> statements;
  Piece last;
  for (const Piece& next : Pieces(range)) {
    if (statements.empty() || !Continues(last, next, in_list)) {
      statements.push_back(next.range);
      last = next;
      continue;
    }
    statements.back().end = last.range.end = next.range.end;
    last.equates = last.equates || next.equates || next.before == Break::kArrow;
    last.unfinished = next.unfinished;
  }
  return statements;
}

std::vector<TokenRange> StatementList::Entries(TokenRange range, int depth) const {
  if (!IsBracketed(range) || depth == kDeepestList) return {range};
  std::vector<TokenRange> entries;
  for (const TokenRange row : Split({range.begin + 1, range.end - 1}, true)) {
    const std::vector<TokenRange> more = Entries(row, depth + 1);
    entries.insert(entries.end(), more.begin(), more.end());
  }
  if (entries.size() < 2) return {range};
  return entries;
}

}  // namespace atwood::statements
