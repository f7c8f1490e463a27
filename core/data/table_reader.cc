#include "core/data/table_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/source_text.h"
#include "core/data/table_cells.h"
#include "core/data/table_choice.h"
#include "core/data/table_layout.h"
#include "core/data/table_sample.h"

namespace atwood {
namespace {

using data_internal::TableLayout;
using Kind = CellValue::Kind;
using Take = absl::FunctionRef<void(const TableEntry&)>;

// Where `piece`, which is a view into `text`, begins.
Place PlaceIn(absl::string_view text, absl::string_view piece) {
  return SourceFile{"", std::string(text.data(), piece.data())}.PlaceAt(text.size());
}

// A column of times, and the wanted columns that go with it.
struct TimeColumn {
  FoundColumn column;
  std::vector<int> wanted;  // From left to right, so that a short row costs little.
  TimeSpan span;
  double latest = std::nan("");
  bool lost = false;  // A time since the latest was NaN.
  TimeSpan losses;    // The times before such rows.
};

std::vector<TimeColumn> TimeColumnsOf(const std::vector<FoundSeries>& series) {
  std::vector<int> order(series.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int k) { return std::pair(series[k].time.index, series[k].value.index); });
  std::vector<TimeColumn> time_columns;
  for (const int k : order) {
    if (time_columns.empty() || time_columns.back().column.index != series[k].time.index) {
      time_columns.push_back({series[k].time});
    }
    time_columns.back().wanted.push_back(k);
  }
  return time_columns;
}

class RowReader {
 public:
  RowReader(absl::string_view text, const TableLayout& layout, Take take)
      : text_(text), layout_(layout), take_(take), time_columns_(TimeColumnsOf(layout.series)) {
    for (const FoundSeries& series : layout.series) {
      const int sigma = series.sigma ? series.sigma->column.index : 0;
      cells_.resize(std::max<size_t>(cells_.size(),
                                     1 + std::max({series.time.index, series.value.index, sigma})));
    }
  }

  absl::Status Read() {
    ATWOOD_RETURN_IF_ERROR(layout_.variables.empty() ? ReadDown() : ReadAcross());
    if (!point_.empty() && !comma_.empty()) {
      return Fault(
          comma_,
          absl::StrCat(Quoted(comma_), " has a comma, but ", Quoted(point_), " has a point"),
          "use one decimal mark throughout, and nothing between thousands");
    }
    if (!comma_.empty() && commas_may_be_thousands_) {
      return Fault(comma_, "the comma in " + Quoted(comma_) + " could mark decimals or thousands",
                   "write decimals with a point, and nothing between thousands");
    }
    if (entries_ == 0) {
      return Fault(layout_.data, "no row has both a time and a value that is asked for", "");
    }
    for (const TimeColumn& times : time_columns_) {
      if (!std::isfinite(times.losses.first)) continue;
      for (const int k : times.wanted)
        take_({layout_.series[k].wanted, times.losses.first, std::nan("")});
    }
    return absl::OkStatus();
  }

  std::vector<TimeSpan> spans(size_t wanted) const {
    std::vector<TimeSpan> spans(wanted);
    for (const TimeColumn& times : time_columns_) {
      for (const int k : times.wanted) spans[layout_.series[k].wanted] = times.span;
    }
    return spans;
  }

  int rows() const { return rows_; }
  char mark() const { return comma_.empty() ? '.' : ','; }

  // On how the times were read, and on the rows that were left out.
  void AddNotes(std::vector<std::string>& notes) const {
    if (!clock_.empty())
      notes.push_back(absl::StrCat("Times with colons were read as ", clock_, "."));
    if (untimed_ > 0) {
      notes.push_back(absl::StrCat(
          untimed_,
          untimed_ == 1 ? " row has a value but no time, and was left out: line "
                        : " rows have values but no time, and were left out, the first on line ",
          PlaceIn(text_, first_untimed_).line, "."));
    }
    if (!footer_.empty()) {
      notes.push_back(absl::StrCat("What follows from line ", PlaceIn(text_, footer_).line,
                                   " on was left out."));
    }
  }

 private:
  // `where` is a piece of the text.
  absl::Status Fault(absl::string_view where, std::string cause, std::string fix) const {
    return BadInput(PlaceIn(text_, where), std::move(cause), std::move(fix));
  }

  absl::Status ReadDown() {
    const bool by_blanks = layout_.separator == text::kBlanks;
    line_ = layout_.first_line;
    for (absl::string_view rest = layout_.data; !rest.empty(); ++line_) {
      const absl::string_view line = TakeLine(rest);
      if (line.empty() || IsComment(line) || line == layout_.header) continue;
      int width = 0;
      count_ = 0;
      for (text::CellCursor cursor(line, layout_.separator); !cursor.ended_row(); ++count_) {
        const absl::string_view cell = cursor.Take();
        if (count_ < cells_.size()) cells_[count_] = cell;
        if (!cell.empty()) width = count_ + 1;
      }
      if (width == 0) continue;
      const int rows_before = rows_;
      // With blanks between them, a missing cell would shift the others.
      const bool misfits = width > layout_.width || (by_blanks && width < layout_.width);
      const absl::Status status = TakeRow();
      if (misfits && layout_.width < data_internal::kMaxTableColumns &&
          (rows_ > rows_before || !status.ok())) {
        return Fault(line,
                     absl::StrCat("this row has ", width, " cells, but the table has ",
                                  layout_.width, " columns"),
                     "give each row one number for each column");
      }
      ATWOOD_RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  }

  absl::Status ReadAcross() {
    std::vector<std::pair<int, text::CellCursor>> cursors;
    for (int k = 0; k < cells_.size(); ++k) {
      const auto uses = [&](const FoundSeries& s) {
        return s.time.index == k || s.value.index == k || (s.sigma && s.sigma->column.index == k);
      };
      if (std::ranges::none_of(layout_.series, uses)) continue;
      cursors.emplace_back(k, text::CellCursor(layout_.variables[k], layout_.separator));
      if (layout_.variables_are_named) cursors.back().second.Take();
    }
    count_ = static_cast<int>(cells_.size());
    line_ = layout_.first_line;
    const auto done = [](const auto& each) { return each.second.ended_row(); };
    while (std::ranges::none_of(cursors, done)) {
      for (auto& [k, cursor] : cursors) cells_[k] = cursor.Take();
      ATWOOD_RETURN_IF_ERROR(TakeRow());
    }
    return absl::OkStatus();
  }

  CellValue ValueAt(int index) {
    const CellValue value = ReadCell(cells_[index]);
    if (value.mark == '.' && point_.empty()) point_ = cells_[index];
    if (value.mark == ',' && comma_.empty()) comma_ = cells_[index];
    if (value.mark == ',' && !value.may_be_thousands) commas_may_be_thousands_ = false;
    return value;
  }

  absl::Status NotANumber(absl::string_view cell) const {
    return Fault(cell, Quoted(cell) + " is not a number",
                 "keep units and remarks in the header, and put nothing between thousands");
  }

  // A time with colons is in seconds whatever the heading says, but 1:30 under `h` is 90 minutes.
  double SecondsOf(const CellValue& cell, const FoundColumn& column) {
    if (cell.colons == 0) return cell.number * column.factor;
    const bool lacks_seconds = cell.colons == 1 && column.factor == 3600;
    clock_ = lacks_seconds      ? "hours and minutes"
             : cell.colons == 1 ? "minutes and seconds"
                                : "hours, minutes and seconds";
    return lacks_seconds ? 60 * cell.number : cell.number;
  }

  // Counts this row, which has no time, if it has a value.
  void NoteUntimed(const TimeColumn& times) {
    if (!footer_.empty()) return;
    for (const int k : times.wanted) {
      const int index = layout_.series[k].value.index;
      if (index >= count_) return;
      const CellValue cell = ReadCell(cells_[index]);
      if (cell.kind != Kind::kNumber || std::isnan(cell.number)) continue;
      if (untimed_++ == 0) first_untimed_ = cells_[index];
      return;
    }
  }

  absl::Status TakeRow() {
    bool timed = false;
    for (TimeColumn& times : time_columns_) {
      if (times.column.index >= count_) {
        NoteUntimed(times);
        break;
      }
      const CellValue cell = ValueAt(times.column.index);
      if (cell.kind == Kind::kEmpty || std::isnan(cell.number)) NoteUntimed(times);
      if (cell.kind == Kind::kText && footer_.empty()) footer_ = cells_[times.column.index];
      if (cell.kind != Kind::kNumber) continue;
      const double time = SecondsOf(cell, times.column);
      if (!std::isfinite(time)) {
        times.lost = true;
        continue;
      }
      // Words are a footer only if no row follows them.
      if (!footer_.empty()) return NotANumber(footer_);
      rows_ += std::exchange(timed, true) ? 0 : 1;
      if (std::exchange(times.lost, false) && times.latest >= 0) times.losses.Add(times.latest);
      times.latest = time;
      times.span.Add(time);
      ATWOOD_RETURN_IF_ERROR(TakeValues(times));
    }
    return absl::OkStatus();
  }

  absl::Status TakeValues(const TimeColumn& times) {
    for (const int k : times.wanted) {
      const FoundColumn& column = layout_.series[k].value;
      if (column.index >= count_) break;
      const CellValue cell = ValueAt(column.index);
      if (cell.kind == Kind::kText || cell.colons > 0) return NotANumber(cells_[column.index]);
      if (cell.kind == Kind::kEmpty) continue;
      const double value = cell.number * column.factor;
      take_({layout_.series[k].wanted, times.latest, std::isfinite(value) ? value : std::nan(""),
             SigmaOf(layout_.series[k], value), line_});
      ++entries_;
    }
    return absl::OkStatus();
  }

  std::optional<double> SigmaOf(const FoundSeries& series, double value) {
    if (!series.sigma || series.sigma->column.index >= count_) return std::nullopt;
    const CellValue cell = ValueAt(series.sigma->column.index);
    const double sigma = cell.number * series.sigma->column.factor *
                         (series.sigma->is_relative ? std::abs(value) : 1);
    if (cell.kind != Kind::kNumber || cell.colons > 0 || !std::isfinite(sigma)) return std::nullopt;
    return sigma;
  }

  const absl::string_view text_;
  const TableLayout& layout_;
  const Take take_;
  std::vector<TimeColumn> time_columns_;
  std::vector<absl::string_view> cells_;  // Of the row, as far as the last that is wanted.
  int count_ = 0;                         // Of all its cells.
  int line_ = 0, rows_ = 0, entries_ = 0;
  absl::string_view point_, comma_;  // The first cell with each.
  bool commas_may_be_thousands_ = true;
  absl::string_view footer_;
  absl::string_view clock_;          // What the fields of a time with colons are, if there is one.
  int untimed_ = 0;                  // Rows with a value but no time.
  absl::string_view first_untimed_;  // A cell of the first.
};

std::string ColumnNote(const std::string& label, const FoundColumn& column, bool across) {
  return absl::StrCat(across ? "Row " : "Column ", column.index + 1, " is ", label, ", in ",
                      column.unit_text.empty() ? "SI units" : Quoted(column.unit_text), ".");
}

void DescribeColumns(const TableLayout& layout, absl::Span<const WantedColumn> wanted,
                     TableReport& report) {
  const auto describe = [&](const std::string& label, const FoundColumn& column) {
    std::string note = ColumnNote(label, column, !layout.variables.empty());
    if (std::ranges::count(report.notes, note) > 0) return;
    report.notes.push_back(std::move(note));
    if (column.wrong_dimension) report.wrong_dimensions.push_back(label);
  };
  for (const FoundSeries& series : layout.series) {
    describe("the time", series.time);
    describe(wanted[series.wanted].label, series.value);
  }
}

const char* NameOfSeparator(char separator) {
  return separator == ','    ? "commas"
         : separator == ';'  ? "semicolons"
         : separator == '\t' ? "tabs"
         : separator == '|'  ? "bars"
                             : "spaces";
}

}  // namespace

absl::StatusOr<TableReport> ReadMotionTable(absl::string_view bytes,
                                            absl::Span<const WantedColumn> wanted, Take take,
                                            const ColumnHints& hints,
                                            std::vector<std::string>* headings) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<TableText> tables, UnpackTables(bytes));
  data_internal::KeepTablesOfNumbers(tables);
  const auto likeliest = data_internal::LikeliestTables(tables, wanted, hints);
  if (likeliest.size() > 1) {
    return BadInput({}, QuotedList(data_internal::NamesOf(likeliest)) + " could each be the table",
                    "keep only one of them in the file");
  }
  absl::StatusOr<TableReport> report = ReadTableText(*likeliest[0], wanted, take, hints, headings);
  if (!report.ok()) return likeliest[0]->Named(report.status());
  return report;
}

absl::StatusOr<TableReport> ReadTableText(const TableText& table,
                                          absl::Span<const WantedColumn> wanted, Take take,
                                          const ColumnHints& hints,
                                          std::vector<std::string>* headings) {
  std::vector<std::string> unused;
  ATWOOD_ASSIGN_OR_RETURN(const TableLayout layout,
                          data_internal::FindLayout(table.text, wanted, hints,
                                                    headings != nullptr ? *headings : unused));
  RowReader reader(table.text, layout, take);
  ATWOOD_RETURN_IF_ERROR(reader.Read());

  TableReport report{.spans = reader.spans(wanted.size()), .series = layout.series};
  std::vector<std::string>& notes = report.notes;
  notes.push_back(
      table.Note(absl::StrCat(NameOfSeparator(layout.separator), " between the cells and decimal ",
                              reader.mark() == '.' ? "points" : "commas")));
  if (!layout.variables.empty()) notes.emplace_back("Each variable has a row, not a column.");
  if (layout.header_line > 0) {
    notes.push_back(absl::StrCat("The header is line ", layout.header_line,
                                 layout.by_order ? ", and only numbers the columns." : "."));
  } else if (layout.by_order && hints.choices.empty()) {
    notes.emplace_back("There is no header, so the time comes first, and then what is asked for.");
  }
  DescribeColumns(layout, wanted, report);
  notes.push_back(absl::StrCat(reader.rows(), reader.rows() == 1 ? " time was" : " times were",
                               " read, from line ", layout.first_line, " on."));
  reader.AddNotes(notes);
  return report;
}

}  // namespace atwood
