#include "core/grading/mode/shape_text.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/statements/entry_labels.h"
#include "core/grading/mode/relations.h"

namespace atwood::mode_internal {
namespace {

using Range = CompoundText::Range;
using statements::EntryLabel;

class Cutter {
 public:
  Cutter(const CompoundText& text, const AnswerReader& reader,
         const std::vector<std::string>& coordinates)
      : text_(text), reader_(reader), coordinates_(coordinates) {}

  absl::StatusOr<ShapeText> Cut() && {
    Range whole = text_.whole();
    while (!whole.empty() && text_[whole.end - 1].Is(".")) --whole.end;
    std::vector<Range> entries = Split(whole);
    TakeOutDefinitions(entries);
    std::optional<SourceText> factor;
    if (auto solved = SolveRelations(text_, entries, reader_, coordinates_)) {
      cut_.formulas = *std::move(solved);
      return std::move(cut_);
    }
    std::vector<EntryLabel> labels;
    if (entries.size() == 1) {
      labels = TupleBefore(entries[0]);
      entries = Unwrap(entries[0], factor);
    }
    if (labels.empty()) labels = TakeLabels(entries);
    if (entries.size() != coordinates_.size()) {
      return BadInput(text_.PlaceOf(0),
                      absl::StrCat("the shape needs ", coordinates_.size(),
                                   coordinates_.size() == 1 ? " entry" : " entries",
                                   ", and this has ", entries.size()),
                      "give a list of the amplitudes of " + QuotedList(coordinates_) +
                          ", with commas between them");
    }
    ATWOOD_ASSIGN_OR_RETURN(entries, statements::InOrderOfLabels(std::move(entries), labels,
                                                                 coordinates_, text_.PlaceOf(0)));
    for (const Range entry : entries) cut_.formulas.push_back(text_.TextOf(entry));
    if (factor) cut_.formulas.push_back(*std::move(factor));
    return std::move(cut_);
  }

 private:
  bool StartsLine(size_t at) const {
    const Token &last = text_[at - 1], &next = text_[at];
    return absl::StrContains(text_.GapBefore(at), '\n') &&
           (last.kind != Token::Kind::kSign || last.Closes()) &&
           (next.kind != Token::Kind::kSign || next.Opens() || next.Is("-") || next.Is("√") ||
            next.Is("\\frac"));
  }

  std::vector<Range> Split(Range range) const {
    std::vector<Range> pieces = {range};
    for (size_t at = range.begin; at < range.end; at = text_.After(at)) {
      const Token& token = text_[at];
      const bool is_mark = token.Is(",") || token.Is(";") || token.Is("\\\\") || token.Is(":") ||
                           token.IsName("and");
      // The columns of LaTeX's `array` are parted by an &, which is no token.
      const bool follows_gap = at > pieces.back().begin &&
                               (StartsLine(at) || absl::StrContains(text_.GapBefore(at), '&'));
      if (!is_mark && !follows_gap) continue;
      pieces.back().end = at;
      pieces.push_back({is_mark ? at + 1 : at, range.end});
    }
    std::erase_if(pieces, [](Range piece) { return piece.empty(); });
    return pieces;
  }

  // The entries of `range` if it is a list, within any number of brackets.
  std::vector<Range> Listed(Range range) const {
    constexpr int kDeepest = 4;
    std::vector<Range> entries = {range};
    for (int i = 0; i < kDeepest && entries.size() == 1 && text_.IsBracketed(entries[0]); ++i) {
      entries = Split({entries[0].begin + 1, entries[0].end - 1});
    }
    return entries;
  }

  // The last list in `range` that is no function's arguments.
  std::optional<Range> ListIn(Range range) const {
    std::optional<Range> list;
    for (size_t at = range.begin; at < range.end; at = text_.After(at)) {
      const Range group{at, text_.After(at)};
      const bool is_call = at > 0 && (text_[at - 1].IsName("atan2") ||
                                      text_[at - 1].IsName("min") || text_[at - 1].IsName("max"));
      if (!is_call && Listed(group).size() > 1) list = group;
    }
    return list;
  }

  // Only beside a list in brackets can `a = 1` be told from an entry with a label.
  void TakeOutDefinitions(std::vector<Range>& pieces) {
    if (std::ranges::count_if(pieces, [&](Range each) { return ListIn(each).has_value(); }) != 1) {
      return;
    }
    std::vector<Range> rest;
    for (Range piece : pieces) {
      if (text_[piece.begin].IsName("where") || text_[piece.begin].IsName("with")) ++piece.begin;
      if (!ListIn(piece) && IsOwnDefinition(text_, piece, reader_)) {
        cut_.definitions.push_back(text_.TextOf(piece));
      } else {
        rest.push_back(piece);
      }
    }
    pieces = std::move(rest);
  }

  std::vector<Range> Unwrap(Range range, std::optional<SourceText>& factor) const {
    const std::optional<Range> list = ListIn(range);
    if (!list) return Listed(range);
    Range before{range.begin, list->begin}, after{list->end, range.end};
    for (size_t at = before.begin; at < before.end; at = text_.After(at)) {
      if (text_[at].Is("=")) before.begin = at + 1;
    }
    if (!before.empty() &&
        (text_[before.end - 1].IsName("Matrix") || text_[before.end - 1].IsName("array"))) {
      --before.end;
    }
    if (!after.empty() && text_[after.begin].Is("'")) ++after.begin;
    if (after.begin + 1 < after.end && (text_[after.begin].Is("^") || text_[after.begin].Is("."))) {
      const Token& mark = text_[after.begin + (text_[after.begin + 1].Opens() ? 2 : 1)];
      if (mark.IsName("T") || mark.IsName("t") || mark.IsName("intercal")) {
        after.begin = text_.After(after.begin + 1);
      }
    }
    if (!before.empty() || !after.empty()) {
      factor = text_.TextOf(before.empty() ? after : before);
      factor->text = absl::StrCat(before.empty() ? "" : text_.TextOf(before).text, " (1) ",
                                  after.empty() ? "" : text_.TextOf(after).text);
    }
    return Listed(*list);
  }

  EntryLabel TokensOf(Range range) const { return {&text_[range.begin], &text_[range.end]}; }

  // The first `=` outside brackets, or the end.
  size_t EqualsIn(Range range) const {
    size_t at = range.begin;
    while (at < range.end && !text_[at].Is("=")) at = text_.After(at);
    return std::min(at, range.end);
  }

  // The labels of `(y, x) = (1, 2)`.
  std::vector<EntryLabel> TupleBefore(Range range) const {
    for (size_t at = EqualsIn(range); at < range.end; at = EqualsIn(range)) {
      std::vector<EntryLabel> labels = statements::TupleOfLabels(TokensOf({range.begin, at}));
      if (!labels.empty()) return labels;
      range.begin = at + 1;
    }
    return {};
  }

  // Those of `y = 1, x = 2`, or of `y : x = 1 : 2`, which is left as `1 : 2`.
  std::vector<EntryLabel> TakeLabels(std::vector<Range>& entries) const {
    const size_t count = coordinates_.size();
    const auto is_labelled = [&](Range entry) { return EqualsIn(entry) < entry.end; };
    std::vector<EntryLabel> labels;
    if (entries.size() == 2 * count - 1 && is_labelled(entries[count - 1]) &&
        std::ranges::count_if(entries, is_labelled) == 1) {
      for (size_t k = 0; k < count; ++k) {
        labels.push_back(TokensOf({entries[k].begin, EqualsIn(entries[k])}));
      }
      entries.erase(entries.begin(), entries.begin() + static_cast<ptrdiff_t>(count - 1));
      entries[0].begin = EqualsIn(entries[0]) + 1;
      return labels;
    }
    for (const Range entry : entries) {
      const size_t equals = EqualsIn(entry);
      labels.push_back(equals < entry.end ? TokensOf({entry.begin, equals}) : EntryLabel());
    }
    return labels;
  }

  const CompoundText& text_;
  const AnswerReader& reader_;
  const std::vector<std::string>& coordinates_;
  ShapeText cut_;
};

}  // namespace

absl::StatusOr<ShapeText> CutShape(const CompoundText& text, const AnswerReader& reader,
                                   const std::vector<std::string>& coordinates) {
  return Cutter(text, reader, coordinates).Cut();
}

}  // namespace atwood::mode_internal
