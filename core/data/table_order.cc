#include "core/data/table_order.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/data/headings/heading_words.h"
#include "core/data/table_cells.h"

namespace atwood::data_internal {
namespace {

// What comes before the number of a column.
constexpr absl::string_view kColumnWords[] = {"",       "v",       "var",     "col",
                                              "column", "column ", "column_", "col_"};
// With fewer rows than this, nothing shows how far a column usually moves from one to the next.
constexpr size_t kFewestRowsForLeap = 4;
// With fewer times than this, a table has a gap of over a fifth of any interval.
constexpr int kFewestTimes = 6;

bool Counts(SampleCells cells, absl::string_view word, int first) {
  return std::ranges::all_of(cells, [&](absl::string_view cell) {
    return absl::EqualsIgnoreCase(cell, absl::StrCat(word, first++));
  });
}

// Whether `cells` are 0, 1, 2, ... in any format, since a spreadsheet may save them as "0.00".
bool CountsByValue(SampleCells cells) {
  int next = 0;
  return std::ranges::all_of(cells, [&](absl::string_view cell) {
    const CellValue value = ReadCell(cell);
    return value.kind == CellValue::Kind::kNumber && value.number == next++;
  });
}

// "0,1,2" may be the first row as well as a header. A row would lead smoothly to the next.
bool LeadsToRows(const SampleLine& line, SampleRows rows, int first_column) {
  if (ReadCell(CellsDown(rows.first(1), first_column)[0]).number <= 0) return false;
  for (int k = first_column; k < line.width() && rows.size() >= kFewestRowsForLeap; ++k) {
    const std::vector<absl::string_view> cells = CellsDown(rows, k);
    double longest = 0;
    for (size_t i = 1; i < cells.size(); ++i) {
      longest =
          std::max(longest, std::abs(ReadCell(cells[i]).number - ReadCell(cells[i - 1]).number));
    }
    const double leap = std::abs(ReadCell(cells[0]).number - ReadCell(line.cells[k]).number);
    if (k > first_column && leap > 2 * longest) return false;
  }
  return true;
}

// Whether the numbers in `cells` change by the same amount each time, to a tenth of it. A constant
// does not.
bool IsEvenlySpaced(SampleCells cells) {
  const auto step = [&](size_t i) {
    return ReadCell(cells[i]).number - ReadCell(cells[i - 1]).number;
  };
  for (size_t i = 2; i < cells.size(); ++i) {
    if (!(std::abs(step(i) - step(1)) < 0.1 * std::abs(step(1)))) return false;
  }
  return cells.size() > 2;
}

absl::Status Unclear(std::string cause) {
  return BadInput({}, std::move(cause),
                  absl::StrCat("add a header that names the columns", kOrChooseColumns));
}

absl::StatusOr<bool> IsTurned(const UnnamedTable& table, int offset, int needed) {
  const SampleLine& first = *table.rows.front();
  const SampleCells across = absl::MakeConstSpan(first.cells)
                                 .first(first.width())
                                 .subspan(std::min(offset, first.width()));
  const size_t rows = table.rows.size();
  if (!table.is_whole || rows < needed || across.size() <= rows || across.size() < kFewestTimes ||
      !CouldBeTimes(across)) {
    return false;
  }
  if (rows < kFewestTimes || !CouldBeTimes(CellsDown(table.rows, offset))) return true;
  return BadInput({}, "the times could run across the first row or down the first column",
                  "add a header that names the columns");
}

// `offset` is the first column that is neither empty nor known to be an index.
absl::StatusOr<int> FindTimeColumn(const UnnamedTable& table, int offset, int needed) {
  const int columns = table.width - offset;
  if (columns < needed) {
    return BadInput({},
                    absl::StrCat("the table has ", columns, " columns and no header, but ", needed,
                                 " are needed"),
                    "give the time, and then the columns that are asked for");
  }
  const auto down = [&](int k) { return CellsDown(table.rows, offset + k); };
  if (table.index_columns && !CouldBeTimes(down(0))) {
    return Unclear(absl::StrCat("the header only numbers the columns, and column ", offset + 1,
                                " does not rise as times do"));
  }
  if (columns == needed || !CountsRows(down(0)) || !CouldBeTimes(down(1))) return offset;
  // In whole seconds, only a motion at a constant rate could look like even times.
  const std::vector<absl::string_view> third = down(2);
  if (IsEvenlySpaced(down(1)) && std::ranges::count(third, third.front()) < third.size()) {
    return offset + 1;
  }
  return Unclear(absl::StrCat("column ", offset + 1, " could hold the times or number the rows"));
}

absl::Status CheckCommas(const UnnamedTable& table, int spare_columns) {
  const auto has_mark = [](const SampleLine* line) {
    return std::ranges::any_of(line->cells, [](auto cell) { return ReadCell(cell).mark != 0; });
  };
  if (table.separator != ',' || spare_columns <= 0 || table.index_columns ||
      std::ranges::any_of(table.rows, has_mark)) {
    return absl::OkStatus();
  }
  return BadInput({}, "the commas could part the columns or mark the decimals",
                  "write decimals with a point, or add a header that names the columns");
}

}  // namespace

bool CouldBeTimes(SampleCells cells) {
  std::vector<double> times;
  for (const absl::string_view cell : cells) {
    const CellValue value = ReadCell(cell);
    if (value.kind != CellValue::Kind::kNumber) return false;
    if (!std::isnan(value.number)) times.push_back(value.number);
  }
  return times.size() > 1 && std::ranges::is_sorted(times) && times.back() > times.front();
}

bool CountsRows(SampleCells cells) {
  return cells.size() > 1 && (Counts(cells, "", 0) || Counts(cells, "", 1));
}

bool IsIndexHeading(absl::string_view heading) {
  return heading.empty() || heading == "index" || absl::StartsWith(heading, "Unnamed: ");
}

std::optional<int> ReadDefaultHeader(const SampleLine& line, SampleRows rows) {
  if (rows.empty() || rows.front()->width() == 0) return std::nullopt;
  SampleCells cells = absl::MakeConstSpan(line.cells).first(line.width());
  int index = 0;
  while (index < cells.size() && IsIndexHeading(cells[index])) ++index;
  cells.remove_prefix(index);
  const bool names_time = cells.size() > 1 && (cells[0] == "t" || IsTimeWord(cells[0]));
  if (names_time) cells.remove_prefix(1);
  const auto numbered = [&](absl::string_view word) {
    return word.empty() ? CountsByValue(cells) : Counts(cells, word, 0) || Counts(cells, word, 1);
  };
  if (cells.empty() || std::ranges::none_of(kColumnWords, numbered)) return std::nullopt;

  // A printed frame has nothing at all over its index.
  if (index == 0 && rows.front()->width() == line.width() + 1) index = 1;
  const bool has_index = index > 0 && !rows.front()->cells[0].empty();
  if (line.words == 0 && !has_index && LeadsToRows(line, rows, index)) return std::nullopt;
  const bool is_reformatted = CountsByValue(cells) && !IsWholeNumber(cells[0]);
  const auto numbers_rows = [&](absl::string_view cell) {
    return cell.empty() || IsWholeNumber(cell) ||
           (is_reformatted && std::fmod(ReadCell(cell).number, 1) == 0);
  };
  while (index > 0 && !std::ranges::all_of(CellsDown(rows, index - 1), numbers_rows)) --index;
  return index;
}

namespace {

absl::StatusOr<TableOrder> FindOrderOfAll(const UnnamedTable& table,
                                          absl::Span<const WantedColumn> wanted,
                                          absl::Span<const ColumnChoice> choices) {
  const int needed = 1 + static_cast<int>(wanted.size());
  int offset = table.index_columns.value_or(0);
  while (offset < table.width &&
         std::ranges::all_of(CellsDown(table.rows, offset), &absl::string_view::empty)) {
    ++offset;
  }
  TableOrder order;
  ATWOOD_ASSIGN_OR_RETURN(order.is_turned, IsTurned(table, offset, needed));
  if (!order.is_turned) ATWOOD_RETURN_IF_ERROR(CheckCommas(table, table.width - offset - needed));
  const std::vector<ColumnHead> heads(order.is_turned ? table.rows.size() : table.width);
  ATWOOD_ASSIGN_OR_RETURN(ChosenColumns chosen, ResolveChoices(choices, wanted, HeadingsOf(heads)));

  std::vector<ColumnChoice> all(choices.begin(), choices.end());
  const auto is_chosen = [&](int index) {
    return std::ranges::any_of(chosen, [&](const auto& c) { return c && c->index == index; });
  };
  int next = order.is_turned ? 0 : offset;
  if (chosen.back()) {
    next = chosen.back()->index;
  } else {
    if (!order.is_turned) {
      ATWOOD_ASSIGN_OR_RETURN(next, FindTimeColumn(table, offset, needed));
    }
    if (is_chosen(next)) return Unclear("no column is chosen for the time");
    all.push_back({"t", absl::StrCat(next + 1)});
  }
  for (size_t k = 0; k < wanted.size(); ++k) {
    if (chosen[k]) continue;
    for (++next; is_chosen(next);) ++next;
    if (next >= heads.size()) return Unclear("no column is left for " + wanted[k].label);
    all.push_back({wanted[k].name, absl::StrCat(next + 1)});
  }
  ATWOOD_ASSIGN_OR_RETURN(order.series, MatchHeadings(heads, wanted, {all}));
  return order;
}

absl::Status NoHeadings() {
  return Unclear("the table has no headings, and their order does not tell what its columns are");
}

// What a table with no headings must hold: the coordinates of a model that has no outputs, or the
// one column that is left. Empty if there is any doubt.
std::vector<WantedColumn> UsualColumns(absl::Span<const WantedColumn> wanted,
                                       absl::Span<const std::string> ignored) {
  std::vector<WantedColumn> usual(wanted.begin(), wanted.end());
  for (const std::string& name : ignored) {
    const size_t k = FindWanted(name, wanted).value_or(wanted.size());
    if (k < wanted.size()) usual[k].only_if_chosen = true;
  }
  std::erase_if(usual, [](const WantedColumn& column) {
    return column.only_if_chosen || column.derivatives.value_or(0) > 0;
  });
  const auto is_output = [](const WantedColumn& column) { return !column.derivatives; };
  if (usual.size() > 1 && std::ranges::any_of(usual, is_output)) usual.clear();
  return usual;
}

absl::StatusOr<TableOrder> FindOrderOfPresent(const UnnamedTable& table,
                                              absl::Span<const WantedColumn> wanted,
                                              const ColumnHints& hints) {
  std::vector<WantedColumn> present;
  std::vector<ColumnChoice> placed, all;
  int sigmas = 0;
  for (const ColumnChoice& choice : hints.choices) {
    all.push_back(choice);
    if (choice.column.empty()) continue;
    if (!NameAfterSigma(choice.name, wanted).empty()) {
      ++sigmas;
      continue;
    }
    ATWOOD_ASSIGN_OR_RETURN(const size_t k, FindWanted(choice.name, wanted));
    if (k < wanted.size()) present.push_back(wanted[k]);
    placed.push_back({choice.name, choice.column});
  }
  const bool is_chosen = !present.empty();
  const bool time_is_chosen = placed.size() > present.size();
  if (!is_chosen) present = UsualColumns(wanted, hints.partial->ignored);
  if (present.empty()) return NoHeadings();
  ATWOOD_ASSIGN_OR_RETURN(TableOrder order, FindOrderOfAll(table, present, placed));
  const std::vector<ColumnHead> heads(order.is_turned ? table.rows.size() : table.width);
  if (!is_chosen && order.series.back().value.index + 1 + sigmas < heads.size())
    return NoHeadings();
  if (!time_is_chosen) all.push_back({"t", absl::StrCat(order.series[0].time.index + 1)});
  for (size_t k = 0; k < present.size() && !is_chosen; ++k) {
    all.push_back({present[k].name, absl::StrCat(order.series[k].value.index + 1)});
  }
  ATWOOD_ASSIGN_OR_RETURN(order.series, MatchHeadings(heads, wanted, {all, {}, hints.partial}));
  return order;
}

}  // namespace

absl::StatusOr<TableOrder> FindOrder(const UnnamedTable& table,
                                     absl::Span<const WantedColumn> wanted,
                                     const ColumnHints& hints) {
  return hints.partial != nullptr ? FindOrderOfPresent(table, wanted, hints)
                                  : FindOrderOfAll(table, wanted, hints.choices);
}

}  // namespace atwood::data_internal
