#include "core/data/table_sample.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/data/table_cells.h"

namespace atwood::data_internal {
namespace {

// In the order that settles a tie. The first three are rare in any other use.
constexpr char kSeparators[] = {'\t', ';', '|', ',', kBlanks};
constexpr int kMaxSampleLines = 1000;
constexpr int kMaxSampleCells = 128 * kMaxTableColumns;
constexpr size_t kMaxLineBytes = 64 << 10;

using TextLines = std::vector<std::pair<int, absl::string_view>>;

SampleLine SplitLine(int number, absl::string_view text, char separator) {
  SampleLine line{number, text};
  for (CellCursor cursor(text.substr(0, kMaxLineBytes), separator);
       !cursor.ended_row() && line.cells.size() < kMaxTableColumns;) {
    const CellValue cell = ReadCell(line.cells.emplace_back(cursor.Take()));
    // A time of day after a word, as in "Started 10:15 5 Hz", is part of a title.
    const bool is_title = cell.colons > 0 && line.words > 0;
    const CellValue::Kind kind = is_title ? CellValue::Kind::kText : cell.kind;
    line.numbers += kind == CellValue::Kind::kNumber ? 1 : 0;
    line.words += kind == CellValue::Kind::kText ? 1 : 0;
  }
  // What is left of a cell that was cut means nothing.
  if (text.size() > kMaxLineBytes && line.cells.size() < kMaxTableColumns) line.cells.pop_back();
  line.is_data = line.numbers >= 2 && !IsComment(text);
  return line;
}

TableSample SampleAt(const TextLines& lines, char separator) {
  TableSample sample{separator};
  size_t cells = 0;
  for (const auto& [number, text] : lines) {
    if (cells > kMaxSampleCells) return sample;
    SampleLine line = SplitLine(number, text, separator);
    cells += line.cells.size();
    if (line.width() > 0) sample.lines.push_back(std::move(line));
  }
  sample.is_whole = lines.size() < kMaxSampleLines;
  return sample;
}

// About the share of its lines that are data.
double Fit(const TableSample& sample) {
  const bool may_be_chance = sample.separator == ',' || sample.separator == kBlanks;
  double fit = 0;
  for (const SampleLine& line : sample.lines) {
    if (!line.is_data) continue;
    fit += may_be_chance ? static_cast<double>(line.numbers) / (line.numbers + line.words) : 1;
  }
  return fit > 0 ? fit / static_cast<double>(sample.lines.size()) : 0;
}

std::vector<std::string> CellsOf(absl::string_view line, char separator) {
  std::vector<std::string> cells;
  for (CellCursor cursor(line, separator);
       !cursor.ended_row() && cells.size() < kMaxTableColumns;) {
    cells.emplace_back(cursor.Take());
  }
  return cells;
}

// Puts "Time", "(s)", "Run" and "#1" back together.
std::vector<std::string> Regrouped(const std::vector<std::string>& words) {
  std::vector<std::string> headings;
  bool open = false;
  for (const std::string& word : words) {
    if (word.empty()) continue;
    const bool follows = absl::StrContains("([/#", word[0]) || word == "Run" || word == "in";
    if (!headings.empty() && (open || follows)) {
      absl::StrAppend(&headings.back(), " ", word);
    } else {
      headings.push_back(word);
    }
    const auto count = [&](char c) { return std::ranges::count(headings.back(), c); };
    open = count('(') + count('[') > count(')') + count(']') || word == "/" || word == "in" ||
           word.back() == ':';
  }
  return headings;
}

}  // namespace

int SampleLine::width() const {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return static_cast<int>(width);
}

std::vector<absl::string_view> CellsDown(SampleRows rows, int column) {
  std::vector<absl::string_view> cells;
  cells.reserve(rows.size());
  for (const SampleLine* row : rows) {
    cells.push_back(column < row->cells.size() ? row->cells[column] : "");
  }
  return cells;
}

std::vector<TableSample> SampleTable(absl::string_view text) {
  TextLines lines;
  for (int number = 1; !text.empty() && lines.size() < kMaxSampleLines; ++number) {
    if (const absl::string_view line = TakeLine(text); !line.empty())
      lines.emplace_back(number, line);
  }
  std::vector<TableSample> samples;
  for (const char separator : kSeparators) {
    if (TableSample sample = SampleAt(lines, separator); Fit(sample) > 0) {
      samples.push_back(std::move(sample));
    }
  }
  // The best first, and equals in the order above.
  for (auto next = samples.begin(); next != samples.end(); ++next) {
    const auto best = std::ranges::max_element(next, samples.end(), {}, Fit);
    std::rotate(next, best, best + 1);
  }
  return samples;
}

std::vector<std::vector<std::string>> SplitHeader(absl::string_view line, char separator) {
  line = line.substr(0, kMaxLineBytes);
  if (IsComment(line)) {
    line.remove_prefix(std::min(line.find_first_not_of(" #%/"), line.size()));
    if (!absl::ConsumePrefix(&line, "columns:")) absl::ConsumePrefix(&line, "Columns:");
  }
  std::vector<std::vector<std::string>> ways;
  const auto split = [&](char at) {
    if (at != kBlanks) return ways.push_back(CellsOf(line, at));
    ways.push_back(Regrouped(CellsOf(line, at)));
    // Headings of several words, lined up over their columns.
    ways.push_back(CellsOf(absl::StrReplaceAll(line, {{"  ", "\t"}}), '\t'));
    std::erase(ways.back(), "");
  };
  split(separator);
  for (const char other : kSeparators) {
    if (other != separator && absl::StrContains(line, other)) split(other);
  }
  return ways;
}

}  // namespace atwood::data_internal
