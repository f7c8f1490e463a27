#include "core/grading/experiment/stated_values.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"
#include "core/formula/print/print.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/number/typed_uncertainty.h"

namespace atwood::experiment_internal {
namespace {

constexpr size_t kMaxValuesBytes = 4096;
// In a file, values are sought among this many lines at each end.
constexpr size_t kLinesAtEachEnd = 200;
constexpr absl::string_view kCsvHeader = "name,value,uncertainty,unit";

struct Labelled {
  std::string label, number;
};

bool HasPlusMinus(absl::string_view text) {
  constexpr absl::string_view kSigns[] = {"±", "+-", "+/-", "+ / -", "\\pm"};
  return std::ranges::any_of(kSigns, [&](auto sign) { return absl::StrContains(text, sign); });
}

bool StartsAsNumber(absl::string_view text) {
  const size_t digit = text.find_first_not_of(" \t([+-.");
  return digit != absl::string_view::npos && absl::ascii_isdigit(text[digit]);
}

// Without the marks of a comment, and the quotes and empty cells that a spreadsheet adds.
absl::string_view Bare(absl::string_view line) {
  const size_t first = line.find_first_not_of(" \t\r#%/\"$`"),
               last = line.find_last_not_of(" \t\r,;\"$`");
  return first == absl::string_view::npos || last + 1 <= first
             ? absl::string_view()
             : line.substr(first, last + 1 - first);
}

std::vector<std::string> NamesOf(absl::Span<const Term> terms) {
  std::vector<std::string> names;
  names.reserve(terms.size());
  for (const Term& term : terms) names.push_back(term.name);
  return names;
}

std::optional<size_t> TermCalled(absl::string_view label, absl::Span<const Term> terms) {
  const std::vector<std::string> names = NamesOf(terms);
  label = absl::StripSuffix(label, "(0)");
  const std::string name = Respell(PlainName(label).value_or(""), names).value_or("");
  const size_t index = std::ranges::find(names, name) - names.begin();
  return index < names.size() ? std::optional(index) : std::nullopt;
}

// Reads `g = 9.8 ± 0.1`, `g: 9.8 ± 0.1`, `g 9.8 ± 0.1` and a row of `atwood fit --format csv`. The
// label is empty for anything else.
Labelled TakeLabel(absl::string_view text) {
  const auto cut = [&](size_t at, size_t length) {
    return Labelled{std::string(absl::StripAsciiWhitespace(text.substr(0, at))),
                    std::string(absl::StripAsciiWhitespace(text.substr(at + length)))};
  };
  for (const absl::string_view sign : {"=", "≈", ":"}) {
    if (const size_t at = text.find(sign); at != absl::string_view::npos) {
      return cut(at, sign.size());
    }
  }
  if (StartsAsNumber(text)) return {"", std::string(text)};
  const std::vector<absl::string_view> cells = absl::StrSplit(text, ',');
  if (double number = 0; (cells.size() == 3 || cells.size() == 4) &&
                         absl::SimpleAtod(cells[1], &number) &&
                         absl::SimpleAtod(cells[2], &number)) {
    return {std::string(cells[0]),
            absl::StrCat("(", cells[1], " ± ", cells[2], ") ", cells.size() == 4 ? cells[3] : "")};
  }
  const size_t space = text.find_first_of(" \t");
  if (space != absl::string_view::npos && StartsAsNumber(text.substr(space))) return cut(space, 1);
  return {"", std::string(text)};
}

// Cuts `a = 1 ± 2, b = 3 ± 4 and c = 5` before each name.
void CutBeforeNames(absl::string_view line, std::vector<absl::string_view>& pieces) {
  constexpr size_t kNone = absl::string_view::npos;
  for (size_t first = line.find('='); first != kNone; first = line.find('=')) {
    const size_t second = line.find('=', first + 1);
    if (second == kNone) break;
    const absl::string_view before = absl::StripTrailingAsciiWhitespace(line.substr(0, second));
    const size_t gap = before.find_last_of(" \t,");
    if (gap == kNone || gap < first) break;
    pieces.push_back(Bare(absl::StripSuffix(line.substr(0, gap), " and")));
    line.remove_prefix(gap + 1);
  }
  pieces.push_back(Bare(line));
}

std::vector<absl::string_view> Pieces(absl::string_view text) {
  std::vector<absl::string_view> pieces;
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\n\r;"))) {
    CutBeforeNames(Bare(line), pieces);
  }
  std::erase_if(pieces, [](auto piece) { return piece.empty() || piece == kCsvHeader; });
  return pieces;
}

// A table's own remarks, such as `fps = 30`, do not.
bool StatesValue(absl::string_view line, absl::Span<const Term> terms) {
  if (line.size() > kMaxValuesBytes || StartsAsNumber(line)) return false;
  if (Bare(line) == kCsvHeader) return true;
  return std::ranges::any_of(Pieces(line), [&](absl::string_view piece) {
    const Labelled read = TakeLabel(piece);
    if (read.label.empty() || !StartsAsNumber(absl::StripPrefix(read.number, "−"))) return false;
    const bool has_equals = absl::StrContains(piece, '=');
    return TermCalled(read.label, terms)
               ? has_equals || absl::StrContains(piece, ':') || HasPlusMinus(read.number)
               : has_equals && HasPlusMinus(piece);
  });
}

struct OneNumber {
  TypedNumber typed;
  std::vector<long double> factors;
  bool has_right_dimension = true;
};

absl::StatusOr<OneNumber> ReadOneNumber(const std::string& text, const Measure& measure,
                                        bool decimal_comma) {
  OneNumber number;
  ATWOOD_ASSIGN_OR_RETURN(number.typed, ReadTypedNumber(text, measure.dimension, decimal_comma));
  ATWOOD_ASSIGN_OR_RETURN(number.factors, FactorsOf(number.typed, measure));
  number.has_right_dimension = !number.typed.unit || !measure.dimension ||
                               number.typed.unit->unit.dimension == *measure.dimension;
  return number;
}

std::string LatexOf(const TypedNumber& number) {
  return absl::StrCat(NumberLatex(number.magnitude), number.unit ? "\\," : "",
                      number.unit ? number.unit->latex : "");
}

absl::Status AddWays(const ValueAndUncertainty& texts, const Term& term, bool decimal_comma,
                     Statement& statement) {
  ATWOOD_ASSIGN_OR_RETURN(const OneNumber value,
                          ReadOneNumber(texts.value, term.measure, decimal_comma));
  const bool has_error = !texts.uncertainty.empty();
  ATWOOD_ASSIGN_OR_RETURN(const OneNumber error,
                          ReadOneNumber(has_error ? texts.uncertainty : "0",
                                        texts.percent ? Measure() : term.measure, decimal_comma));
  if (error.typed.magnitude < 0) return BadInput({}, "an uncertainty cannot be negative");
  if (statement.ways.empty()) {
    statement.has_right_dimension = value.has_right_dimension && error.has_right_dimension;
    statement.latex = absl::StrCat(LatexName(term.name), " = ", LatexOf(value.typed));
    if (has_error) {
      absl::StrAppend(&statement.latex, " \\pm ", LatexOf(error.typed),
                      texts.percent ? "\\,\\%" : "");
    }
  }
  const auto add = [&](double magnitude, const std::optional<Figures>& figures, double margin) {
    for (size_t k = 0; k < value.factors.size(); ++k) {
      const auto factor = static_cast<double>(value.factors[k]);
      const auto error_factor =
          static_cast<double>(error.factors[std::min(k, error.factors.size() - 1)]);
      Statement::Way& way = statement.ways.emplace_back();
      way.value = magnitude * factor;
      way.uncertainty = margin * (texts.percent ? std::abs(way.value) / 100 : error_factor);
      if (figures) {
        way.last_place = factor * FirstPlace(magnitude) * std::pow(10, 1 - figures->least);
      } else if (magnitude == 0 && way.uncertainty > 0) {
        way.last_place = FirstPlace(way.uncertainty);
      }
    }
  };
  add(value.typed.magnitude, value.typed.figures, error.typed.magnitude);
  if (value.typed.other_magnitude || error.typed.other_magnitude) {
    add(value.typed.other_magnitude.value_or(value.typed.magnitude),
        value.typed.other_magnitude ? value.typed.other_figures : value.typed.figures,
        error.typed.other_magnitude.value_or(error.typed.magnitude));
  }
  return absl::OkStatus();
}

absl::StatusOr<Statement> ReadStatement(const std::string& text, const Term& term,
                                        bool decimal_comma) {
  absl::StatusOr<std::vector<ValueAndUncertainty>> splits = SplitUncertainty(text, /*pure=*/false);
  if (!splits.ok()) {
    if (term.role == Term::Role::kAsked || HasPlusMinus(text)) return splits.status();
    splits = std::vector<ValueAndUncertainty>{{text}};
  }
  Statement statement;
  absl::Status fault;
  for (const ValueAndUncertainty& texts : *splits) {
    fault.Update(AddWays(texts, term, decimal_comma, statement));
  }
  if (statement.ways.empty()) return fault;
  return statement;
}

// `9,791` may be read in two ways, but not beside `0,002`.
bool HasDecimalComma(absl::string_view text) {
  for (size_t at = text.find("0,"); at != absl::string_view::npos; at = text.find("0,", at + 1)) {
    const bool begins = at == 0 || !(absl::ascii_isalnum(text[at - 1]) || text[at - 1] == '.');
    if (begins && at + 2 < text.size() && absl::ascii_isdigit(text[at + 2])) return true;
  }
  return false;
}

absl::StatusOr<size_t> TermOf(const Labelled& read, absl::Span<const Term> terms) {
  const std::string how = absl::StrCat("write ", Pattern(terms));
  if (read.label.empty()) {
    if (std::ranges::count(terms, Term::Role::kAsked, &Term::role) == 1) return 0;
    return BadInput({}, Quoted(read.number) + " does not say what it is the value of", how);
  }
  if (const std::optional<size_t> index = TermCalled(read.label, terms)) return *index;
  const std::string fix = DidYouMean(read.label, NamesOf(terms));
  return BadInput({}, Quoted(read.label) + " is not asked for", fix.empty() ? how : fix);
}

}  // namespace

double FirstPlace(double number) {
  constexpr double kRoundOff = 1e-12;
  return std::pow(10, std::floor(std::log10(std::abs(number)) + kRoundOff));
}

std::string Pattern(absl::Span<const Term> terms) {
  std::vector<std::string> lines;
  for (const Term& term : terms) {
    if (term.role == Term::Role::kNuisance) continue;
    const std::string& unit = term.measure.unit_text;
    lines.push_back(absl::StrCat(term.name, term.role == Term::Role::kAsked ? " = … ± …" : " = …",
                                 unit.empty() ? "" : " ", unit));
  }
  return absl::StrCat("`", absl::StrJoin(lines, "; "), "`");
}

std::optional<Halves> SplitHalves(absl::string_view content, absl::Span<const Term> terms) {
  const absl::StatusOr<utf8::Decoded> decoded = utf8::DecodeLines(content);
  if (!decoded.ok()) return std::nullopt;
  const absl::string_view text = absl::StripTrailingAsciiWhitespace(decoded->text);
  const size_t count = std::ranges::count(text, '\n') + 1;
  const auto lines = absl::StrSplit(text, '\n');
  // A line with no name is a value only if it cannot be one of many rows like it.
  const bool has_one_sign = std::count_if(lines.begin(), lines.end(), HasPlusMinus) == 1;
  Halves halves;
  size_t number = 0;
  for (const absl::string_view line : lines) {
    const bool is_near_end = std::min(number, count - 1 - number) < kLinesAtEachEnd;
    ++number;
    if (is_near_end && (StatesValue(line, terms) ||
                        (has_one_sign && StartsAsNumber(line) && HasPlusMinus(line)))) {
      absl::StrAppend(&halves.values, line, "\n");
    } else {
      absl::StrAppend(&halves.table, line);
    }
    halves.table += '\n';
  }
  if (halves.values.empty()) return std::nullopt;
  return halves;
}

absl::StatusOr<Statements> ReadStatements(absl::string_view text, absl::Span<const Term> terms,
                                          bool decimal_comma) {
  if (text.size() > kMaxValuesBytes) {
    return BadInput({}, absl::StrCat("the values may have at most ", kMaxValuesBytes, " bytes"),
                    absl::StrCat("write only ", Pattern(terms)));
  }
  decimal_comma = decimal_comma || HasDecimalComma(text);
  Statements statements(terms.size());
  for (const absl::string_view piece : Pieces(text)) {
    const Labelled read = TakeLabel(piece);
    ATWOOD_ASSIGN_OR_RETURN(const size_t index, TermOf(read, terms));
    const std::string name = Quoted(terms[index].name);
    if (statements[index]) return BadInput({}, name + " is given twice", "keep one");
    absl::StatusOr<Statement> statement = ReadStatement(read.number, terms[index], decimal_comma);
    if (!statement.ok()) {
      const Diagnostic fault = DiagnosticOf(statement.status()).value_or(Diagnostic{});
      return BadInput({}, absl::StrCat("in the value of ", name, ": ", fault.cause), fault.fix);
    }
    statements[index] = *std::move(statement);
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!statements[i] && terms[i].role != Term::Role::kNuisance) missing.push_back(terms[i].name);
  }
  if (missing.empty()) return statements;
  return BadInput({}, absl::StrCat("no value is given for ", QuotedList(missing)),
                  absl::StrCat("along with the table, write ", Pattern(terms)));
}

}  // namespace atwood::experiment_internal
