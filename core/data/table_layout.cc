#include "core/data/table_layout.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/typed_unit.h"
#include "core/data/table_cells.h"
#include "core/data/table_order.h"
#include "core/data/table_sample.h"

namespace atwood::data_internal {
namespace {

// A header is looked for in so many lines above any line of data, until so many headings are read.
constexpr int kHeaderReach = 8;
constexpr int kMaxHeadings = 16 * kMaxTableColumns;
// The width of the data is that of so many lines.
constexpr int kLinesForWidth = 64;

bool IsNumber(absl::string_view cell) { return ReadCell(cell).kind == CellValue::Kind::kNumber; }

bool IsUnit(const std::string& cell) {
  if (cell.size() > kMaxHeadingBytes || IsNumber(cell)) return false;
  const std::string unit = UnitIn(cell);
  return !unit.empty() && ReadColumnUnit(unit).ok();
}

// Whether `heads` are all units, as on the line under a header.
bool AreUnits(absl::Span<const ColumnHead> heads) {
  return std::ranges::all_of(heads, [](const ColumnHead& head) {
    return head.heading.size() <= kMaxHeadingBytes &&
           (UnitIn(head.heading).empty() || ReadColumnUnit(UnitIn(head.heading)).ok());
  });
}

class LayoutFinder {
 public:
  LayoutFinder(absl::string_view text, const TableSample& sample,
               absl::Span<const WantedColumn> wanted, const ColumnHints& hints,
               std::vector<std::string>& headings)
      : text_(text),
        sample_(sample),
        lines_(sample.lines),
        wanted_(wanted),
        hints_(hints),
        headings_(headings) {}

  absl::StatusOr<TableLayout> Find() && {
    if (FindHeader()) return ByHeader();
    if (auto layout = ByNamedLines()) return *std::move(layout);
    if (auto layout = ByDefaultHeader()) return *std::move(layout);
    // Columns that are named, but wrongly, must not be taken by their order.
    const auto is_heading = [&](const ColumnChoice& choice) {
      return !choice.column.empty() && !IsWholeNumber(choice.column);
    };
    if (header_.likeness > 0 ||
        (header_.likeness == 0 && std::ranges::any_of(hints_.choices, is_heading))) {
      return ByHeader();
    }
    return ByOrder(NextData(0), std::nullopt);
  }

 private:
  // The line that is most like a header.
  struct Header {
    int likeness = -1;         // 0 if it may as well be a title.
    size_t at = 0, first = 0;  // Its index among the lines, and that of the first line of data.
    std::vector<ColumnHead> heads;
    absl::Status misfit;  // Set if it does not have the width of the rows, or its units clash.
  };

  int needed() const {
    return 1 + (hints_.partial != nullptr ? 1 : static_cast<int>(wanted_.size()));
  }

  size_t NextData(size_t from) const {
    while (from < lines_.size() && !lines_[from].is_data) ++from;
    return from;
  }

  std::vector<const SampleLine*> DataFrom(size_t first, size_t most) const {
    std::vector<const SampleLine*> data;
    for (size_t i = first; i < lines_.size() && data.size() < most; ++i) {
      if (lines_[i].is_data) data.push_back(&lines_[i]);
    }
    return data;
  }

  static int WidthOf(const std::vector<const SampleLine*>& data) {
    int width = 0;
    for (const SampleLine* line : data) width = std::max(width, line->width());
    return width;
  }

  TableLayout From(const SampleLine& first) const {
    return {.separator = sample_.separator,
            .first_line = first.number,
            .data = text_.substr(first.text.data() - text_.data())};
  }

  static absl::Status At(const SampleLine& line, const absl::Status& status) {
    const Diagnostic fault = DiagnosticOf(status).value_or(Diagnostic{});
    return BadInput({"", line.number, 1}, fault.cause, fault.fix);
  }

  // Whether a header tells every wanted column. The student's choices have no part in this, since
  // by their numbers any title would do.
  bool FindHeader() {
    for (size_t i = 0; i < lines_.size() && headings_read_ < kMaxHeadings; ++i) {
      const size_t first = NextData(i);
      if (first == lines_.size()) break;
      if (first != i && first - i <= kHeaderReach && TryHeader(i, first)) return true;
    }
    return false;
  }

  bool TryHeader(size_t at, size_t first) {
    const SampleLine& line = lines_[at];
    const std::vector<const SampleLine*> data = DataFrom(first, kLinesForWidth);
    const int width = WidthOf(data);
    const bool above_all_data = NextData(0) == first;
    const auto ways = SplitHeader(line.text, sample_.separator);
    for (size_t way = 0; way < ways.size(); ++way) {
      Header header{.at = at, .first = first};
      std::vector<ColumnHead>& heads = header.heads;
      // R and a printed pandas frame put nothing over the row numbers.
      if (sample_.separator != ',' && ways[way].size() + 1 == width &&
          CountsRows(CellsDown(data, 0)) && CouldBeTimes(CellsDown(data, 1))) {
        heads.emplace_back();
      }
      for (const std::string& heading : ways[way]) heads.push_back({heading});
      const int count = static_cast<int>(heads.size());
      headings_read_ += count + 1 + static_cast<int>(wanted_.size()) / 4;
      // Only a separator can leave a cell empty, and so keep the columns in line.
      const bool fits =
          count == width || (way == 0 && sample_.separator != kBlanks && count > width);
      const int named = CountNamed(heads, wanted_);
      if (!fits) {
        if (named < 2) continue;
        header.likeness = 2 * named;
        header.misfit = BadInput(
            {"", line.number, 1},
            absl::StrCat("the header has ", count, " columns, but the rows have ", width),
            absl::StrContains(data.front()->text, "±")
                ? "give the uncertainties a column of their own"
            : sample_.separator == ',' ? "name every column, and write decimals with a point"
                                       : "name every column, and part them as in the rows");
      } else {
        Describe(heads, data);
        header.misfit = NoteUnitsBelow(heads, at, first);
        if (at > 0 && sample_.separator != kBlanks) NoteLineAbove(heads, lines_[at - 1]);
        if (Tells(heads)) {
          header_ = std::move(header);
          return true;
        }
        // A title does not fill the columns with words, unless it is split into them.
        const int over_index = IsIndexHeading(heads[0].heading) ? 1 : 0;
        const bool fills = way == 0 && !IsComment(line.text) && line.words + over_index >= width &&
                           line.words > over_index && line.width() == width &&
                           sample_.separator != kBlanks;
        const auto has_unit = [](const ColumnHead& head) {
          return !TakeApart(head.heading).unit.empty();
        };
        const bool is_header =
            named > 0 || (above_all_data && (fills || std::ranges::count_if(heads, has_unit) > 1));
        if (!is_header && !above_all_data) continue;
        header.likeness = is_header ? 2 * named + 1 : 0;
      }
      if (header.likeness > header_.likeness ||
          (header.likeness == header_.likeness && !AreUnits(heads))) {
        header_ = std::move(header);
      }
    }
    return false;
  }

  bool Tells(absl::Span<const ColumnHead> heads) const {
    PartialMatch first_run{.run = "1"};
    return MatchHeadings(heads, wanted_,
                         {{}, hints_.coordinates, hints_.partial != nullptr ? &first_run : nullptr})
        .ok();
  }

  static void NoteLineAbove(std::vector<ColumnHead>& heads, const SampleLine& line) {
    absl::string_view last;
    for (size_t k = 0; k < heads.size() && !line.is_data; ++k) {
      if (k < line.cells.size() && !line.cells[k].empty()) last = line.cells[k];
      heads[k].line_above =
          std::string(last.substr(0, last.size() <= kMaxHeadingBytes ? last.size() : 0));
    }
  }

  absl::StatusOr<TableLayout> ByHeader() const {
    ATWOOD_RETURN_IF_ERROR(header_.misfit);
    headings_ = HeadingsOf(header_.heads);
    const SampleLine& line = lines_[header_.at];
    absl::StatusOr<std::vector<FoundSeries>> series = MatchHeadings(header_.heads, wanted_, hints_);
    if (!series.ok()) return At(line, series.status());
    TableLayout layout = From(lines_[StartOfData(header_.at, header_.first, *series)]);
    layout.header = line.text;
    layout.header_line = line.number;
    layout.width = static_cast<int>(header_.heads.size());
    layout.series = *std::move(series);
    return layout;
  }

  void Describe(std::vector<ColumnHead>& heads, const std::vector<const SampleLine*>& data) const {
    for (int k = 0; k < heads.size(); ++k) {
      heads[k].has_data = std::ranges::any_of(data, [k](const SampleLine* line) {
        return k < line->cells.size() && !line->cells[k].empty();
      });
    }
    const std::vector<absl::string_view> index = CellsDown(data, 0);
    heads[0].is_index_of_times = IsIndexHeading(heads[0].heading) && CouldBeTimes(index) &&
                                 !std::ranges::all_of(index, IsWholeNumber);
  }

  // The cells of a line that lies under `count` headings.
  std::vector<std::string> CellsUnder(size_t count, const SampleLine& line) const {
    auto ways = SplitHeader(line.text, sample_.separator);
    // Units in brackets would be regrouped into one.
    ways.emplace_back(line.cells.begin() + (line.cells[0] == "#" ? 1 : 0), line.cells.end());
    const auto fitting = std::ranges::find(ways, count, &std::vector<std::string>::size);
    std::vector<std::string> cells = std::move(fitting != ways.end() ? *fitting : ways.front());
    cells.resize(count);
    return cells;
  }

  // Any line between the header and the data may hold the units. Logger Pro puts short names first,
  // and those may read as units too, so of two lines with as many the later is taken.
  absl::Status NoteUnitsBelow(std::vector<ColumnHead>& heads, size_t at, size_t first) const {
    std::vector<std::vector<std::string>> below;
    below.reserve(first - at);
    size_t best = 0;
    ptrdiff_t most = 1;
    for (size_t i = at + 1; i < first; ++i) {
      below.push_back(CellsUnder(heads.size(), lines_[i]));
      const ptrdiff_t units = std::ranges::count_if(below.back(), IsUnit);
      if (units < most) continue;
      most = units;
      best = below.size() - 1;
    }
    if (below.empty()) return absl::OkStatus();
    for (size_t k = 0; k < heads.size(); ++k) heads[k].second_line = below[best][k];
    // Another line of nothing but units fills the gaps, and must agree with the rest.
    const auto is_other = [](const std::string& cell) { return !cell.empty() && !IsUnit(cell); };
    for (size_t i = 0; i < below.size(); ++i) {
      if (i == best || std::ranges::any_of(below[i], is_other)) continue;
      for (int k = 0; k < heads.size(); ++k) {
        if (heads[k].second_line.empty()) heads[k].second_line = below[i][k];
        const absl::Status status =
            CheckUnitsAgree(k, UnitIn(heads[k].second_line), UnitIn(below[i][k]));
        if (!status.ok()) return At(lines_[at + 1 + i], status);
      }
    }
    return absl::OkStatus();
  }

  // A first row may have a time and nothing else.
  size_t StartOfData(size_t header, size_t first, const std::vector<FoundSeries>& series) const {
    const size_t time = series.front().time.index;
    const auto is_row = [&](const SampleLine& line) {
      const auto has_number = [&](size_t k) {
        return k < line.cells.size() && IsNumber(line.cells[k]);
      };
      // Or a measurement with a bad time, which must not be lost unseen.
      const bool has_no_time = time >= line.cells.size() || line.cells[time].empty();
      return has_number(time) ||
             ((hints_.partial != nullptr || has_no_time) && has_number(series.front().value.index));
    };
    while (first > header + 1 && is_row(lines_[first - 1])) --first;
    return first;
  }

  // A line for each variable, with its name in front.
  std::optional<absl::StatusOr<TableLayout>> ByNamedLines() const {
    const std::vector<const SampleLine*> data = DataFrom(0, lines_.size());
    std::vector<ColumnHead> heads;
    heads.reserve(data.size());
    for (const SampleLine* line : data) heads.push_back({std::string(line->cells[0])});
    if (!sample_.is_whole || data.size() < needed()) return std::nullopt;
    const int named = CountNamed(heads, wanted_);
    const auto is_number = [](const ColumnHead& head) { return IsNumber(head.heading); };
    if (named < needed() && (named == 0 || std::ranges::any_of(heads, is_number)))
      return std::nullopt;
    headings_ = HeadingsOf(heads);
    absl::StatusOr<std::vector<FoundSeries>> series = MatchHeadings(heads, wanted_, hints_);
    if (!series.ok()) return series.status();
    TableLayout layout = From(*data.front());
    for (const SampleLine* line : data) layout.variables.push_back(line->text);
    layout.variables_are_named = true;
    layout.series = *std::move(series);
    return layout;
  }

  // A header that only numbers the columns is the first line of numbers, or the line above it.
  std::optional<absl::StatusOr<TableLayout>> ByDefaultHeader() const {
    const size_t first = NextData(0);
    for (size_t at = first > 0 ? first - 1 : 0; at <= first; ++at) {
      if (header_.likeness > 0 && header_.at != at) continue;
      const std::optional<int> index =
          ReadDefaultHeader(lines_[at], DataFrom(at + 1, kLinesForWidth));
      if (!index) continue;
      absl::StatusOr<TableLayout> layout = ByOrder(NextData(at + 1), index);
      // In a table with a row for each variable, that line may hold the times, in whole seconds.
      if (!layout.ok() && at == first && index == 0 && lines_.size() < lines_[at].width()) break;
      if (layout.ok()) layout->header_line = lines_[at].number;
      return layout;
    }
    return std::nullopt;
  }

  absl::StatusOr<TableLayout> ByOrder(size_t first, std::optional<int> index_columns) const {
    const std::vector<const SampleLine*> data = DataFrom(first, lines_.size());
    TableLayout layout = From(lines_[first]);
    layout.width = WidthOf(data);
    layout.by_order = true;
    headings_.assign(layout.width, "");
    const absl::StatusOr<TableOrder> order = FindOrder(
        {data, layout.width, sample_.separator, sample_.is_whole, index_columns}, wanted_, hints_);
    if (!order.ok()) return At(lines_[first], order.status());
    if (order->is_turned) {
      for (const SampleLine* line : data) layout.variables.push_back(line->text);
      layout.variables_are_named = index_columns.value_or(0) > 0;
      headings_.assign(data.size(), "");
    }
    layout.series = order->series;
    return layout;
  }

  const absl::string_view text_;
  const TableSample& sample_;
  const std::vector<SampleLine>& lines_;
  const absl::Span<const WantedColumn> wanted_;
  const ColumnHints& hints_;
  std::vector<std::string>& headings_;
  int headings_read_ = 0;
  Header header_;
};

}  // namespace

absl::StatusOr<TableLayout> FindLayout(absl::string_view text,
                                       absl::Span<const WantedColumn> wanted,
                                       const ColumnHints& hints,
                                       std::vector<std::string>& headings) {
  const std::vector<TableSample> samples = SampleTable(text);
  if (samples.empty()) {
    return BadInput({}, text.empty() ? "the file is empty" : "the file holds no table of numbers",
                    "give a row for each time, with commas, semicolons, tabs or spaces between the "
                    "numbers");
  }
  absl::StatusOr<TableLayout> layout =
      LayoutFinder(text, samples[0], wanted, hints, headings).Find();
  // Words in a cell make blanks seem the likelier separator. With tabs, the fault names that cell.
  const auto tabs = std::ranges::find(samples, '\t', &TableSample::separator);
  if (!layout.ok() && hints.partial != nullptr && samples[0].separator == kBlanks &&
      tabs != samples.end()) {
    return LayoutFinder(text, *tabs, wanted, hints, headings).Find();
  }
  // Tabs that only line the columns up are blanks like any other.
  const auto blanks = std::ranges::find(samples, kBlanks, &TableSample::separator);
  const bool found_runs = hints.partial != nullptr && !hints.partial->runs.empty();
  if (!layout.ok() && !found_runs && samples[0].separator == '\t' && blanks != samples.end()) {
    std::vector<std::string> others;
    absl::StatusOr<TableLayout> other = LayoutFinder(text, *blanks, wanted, hints, others).Find();
    if (other.ok() && !other->by_order && other->header_line > 0) {
      headings = std::move(others);
      return other;
    }
  }
  return layout;
}

}  // namespace atwood::data_internal
