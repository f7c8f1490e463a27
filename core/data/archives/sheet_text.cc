#include "core/data/archives/sheet_text.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"

namespace atwood::archives_internal {
namespace {

// The reader looks no further for columns, or for a header.
constexpr int kColumnsRead = 1024;
constexpr int kRowsForHeader = 1000;

constexpr double kSecondsPerDay = 86400;
// A time of more days than this is an instant on the calendar.
constexpr double kLongestDuration = 366;
// Fifteen digits of such an instant tell it to about 10 microseconds.
constexpr double kTicksPerSecond = 1e4;

bool IsAllDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Takes the quotes off each line. The lines then are those of the CSV file that was opened with the
// wrong separator, and so came to lie in one column.
std::string Unquoted(absl::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  bool within = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '"') {
      plain += text[i];
    } else if (within && i + 1 < text.size() && text[i + 1] == '"') {
      plain += text[i++];
    } else {
      within = !within;
    }
    if (text[i] == '\n') within = false;
  }
  return plain;
}

}  // namespace

bool SheetText::MoveTo(int row, int column) {
  if (column - (row == row_ ? column_ : 0) >= kColumnsRead) return false;
  std::string& text = table_.text;
  if (row != row_) {
    if (std::exchange(row_has_words_, false) && filled_rows_ < kRowsForHeader) {
      headers_.push_back({text.size(), column_ + 1});
    }
    text.append(row - row_, '\n');
    ++filled_rows_;
    column_ = 0;
  }
  text.append(column - column_, '\t');
  row_ = row;
  column_ = column;
  cell_start_ = text.size();
  width_ = std::max(width_, column + 1);
  columns_.resize(width_);
  return true;
}

void SheetText::PutNumber(absl::string_view digits) {
  if (digits.find_first_of("\t\n\r\"") != digits.npos) return PutWords(digits);
  absl::StrAppend(&table_.text, digits);
}

void SheetText::PutWords(absl::string_view words) {
  std::string& text = table_.text;
  row_has_words_ = true;
  NoteNumberInWords(words);
  // Without quotes, the numbers in a title could pass for a row with another separator. A comment
  // must stay one.
  const bool is_comment = column_ == 0 && (words[0] == '#' || words[0] == '%');
  const bool is_number = !commas_.empty() && commas_.back() >= cell_start_;
  const bool quoted =
      !is_comment && !is_number && words.find_first_of(" ,;|\"\t\n\r") != words.npos;
  if (quoted) text += '"';
  for (const char c : words) {
    if (c == '"' && quoted) text += '"';
    text += c == '\t' || c == '\n' || c == '\r' ? ' ' : c;
  }
  if (!is_number) {
    // A gap in a column of instants is no new heading.
    if (words != "NaN") columns_[column_] = {};
    const absl::string_view cell = absl::string_view(text).substr(cell_start_);
    const size_t open = cell.find_last_of("([");
    if (open != cell.npos && (cell.back() == ')' || cell.back() == ']')) {
      columns_[column_].unit_to_seconds = {cell_start_ + open + 1, cell.size() - open - 2, "s"};
    }
  }
  if (quoted) text += '"';
}

void SheetText::NoteNumberInWords(absl::string_view words) {
  const size_t mark = words.find_first_of(".,");
  if (mark == words.npos) return;
  absl::string_view whole = words.substr(0, mark);
  if (!absl::ConsumePrefix(&whole, "-") && !absl::ConsumePrefix(&whole, "−")) {
    absl::ConsumePrefix(&whole, "+");
  }
  const absl::string_view rest = words.substr(mark + 1);
  if (!IsAllDigits(whole) || !IsAllDigits(rest.substr(0, rest.find_first_of("eE"))) ||
      rest.find_first_not_of("0123456789eE+-") != rest.npos) {
    return;
  }
  if (words[mark] == '.') {
    has_decimal_point_ = true;
    return;
  }
  commas_.push_back(cell_start_ + mark);
  const bool may_be_thousands =
      whole.size() <= 3 && whole[0] != '0' && rest.size() == 3 && IsAllDigits(rest);
  if (!may_be_thousands) has_decimal_comma_ = true;
}

void SheetText::PutTime(double days) {
  Column& column = columns_[column_];
  // A heading such as "Time (mm:ss)" or "t (min)" tells how the cells were shown.
  if (column.unit_to_seconds) edits_.push_back(std::move(*column.unit_to_seconds));
  column.unit_to_seconds.reset();
  double seconds = days * kSecondsPerDay;
  if (days > kLongestDuration) {
    if (!column.first_instant) column.first_instant = days;
    seconds = std::round((days - *column.first_instant) * kSecondsPerDay * kTicksPerSecond) /
              kTicksPerSecond;
  }
  absl::StrAppendFormat(&table_.text, "%.13g", seconds);
  table_.has_clock_times = true;
}

void SheetText::PutFormulaWithoutValue() {
  table_.text += '=';
  table_.lacks_values = true;
}

void SheetText::NoteFormula() {
  if (absl::string_view(table_.text).substr(cell_start_) == "0") {
    zero_formulas_.push_back(cell_start_);
  } else {
    has_other_formulas_ = true;
  }
}

absl::Status SheetText::Charge() {
  const size_t size = std::max(table_.text.size(), charged_);
  return allowance_.TakeText(size - std::exchange(charged_, size));
}

void SheetText::ApplyEdits() {
  std::ranges::sort(edits_, {}, &Edit::at);
  const absl::string_view text = table_.text;
  std::string edited;
  size_t done = 0;
  for (const Edit& edit : edits_) {
    absl::StrAppend(&edited, text.substr(done, edit.at - done), edit.text);
    done = edit.at + edit.size;
  }
  absl::StrAppend(&edited, text.substr(done));
  table_.text = std::move(edited);
}

absl::StatusOr<TableText> SheetText::Finish(bool values_may_be_stale) && {
  std::string& text = table_.text;
  if (values_may_be_stale && !has_other_formulas_) {
    for (const uint32_t at : zero_formulas_) text[at] = '=';
    table_.lacks_values |= !zero_formulas_.empty();
  }
  if (width_ == 1) {
    text = Unquoted(text);
    return std::move(table_);
  }
  // True numbers have points. Where the commas are in doubt they stay, for the reader to refuse.
  if (has_decimal_comma_ && !has_decimal_point_) {
    for (const uint32_t at : commas_) text[at] = '.';
  }
  // A header must span the table, although notes and sums beside the data have no headings.
  for (const RowWithWords& row : headers_) {
    const int missing = std::min(width_, kColumnsRead) - row.width;
    if (missing > 0) edits_.push_back({row.end, 0, std::string(missing, '\t')});
  }
  if (!edits_.empty()) ApplyEdits();
  ATWOOD_RETURN_IF_ERROR(Charge());
  return std::move(table_);
}

}  // namespace atwood::archives_internal
