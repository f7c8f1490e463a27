#include "core/data/measurements.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/data/derived_columns.h"
#include "core/data/table_choice.h"
#include "core/data/table_reader.h"

namespace atwood {
namespace {

constexpr size_t kMaxChoices = 2048;
// A shorter stretch of rising times is rows out of order, and no run.
constexpr size_t kFewestRowsInRun = 8;
constexpr size_t kMaxRunsBelow = 1000;
// Times that differ by this share are the same, since a change of unit rounds them.
constexpr double kTimeRounding = 1e-14;

using Entries = std::vector<TableEntry>;

absl::Status CheckSelection(const TableSelection& selection,
                            absl::Span<const WantedColumn> candidates) {
  for (const double time :
       {selection.from_time.value_or(0), selection.to_time.value_or(0), selection.zero_time}) {
    if (!std::isfinite(time)) return BadInput({}, "a time that is chosen is not a finite number");
  }
  if (selection.from_time && selection.to_time && *selection.from_time > *selection.to_time) {
    return BadInput({}, absl::StrCat("the window starts at ", *selection.from_time,
                                     " s, after its end at ", *selection.to_time, " s"));
  }
  if (selection.columns.size() + selection.ignored.size() > kMaxChoices) {
    return BadInput({}, absl::StrCat("more than ", kMaxChoices, " columns are chosen or ignored"));
  }
  std::vector<std::string> names = selection.ignored;
  for (const ColumnChoice& choice : selection.columns) names.push_back(choice.name);
  for (const std::string& name : names) {
    const std::string of = NameAfterSigma(name, candidates);
    if (FindWanted(of.empty() ? name : of, candidates).ok()) continue;
    std::vector<std::string> known = {"t"};
    for (const WantedColumn& candidate : candidates) known.push_back(candidate.name);
    const std::string fix = DidYouMean(name, known);
    return BadInput({}, Quoted(name) + " is not a column of the model",
                    fix.empty() ? "the model has " + QuotedList(known) : fix);
  }
  return absl::OkStatus();
}

// The first line of each run, if they lie one below another: the clock starts again for each.
std::vector<int> StartsOfRunsBelow(const Entries& entries) {
  std::vector<int> lines;
  size_t start = 0;
  for (size_t i = 1; i <= entries.size(); ++i) {
    if (i < entries.size() && entries[i].time >= entries[i - 1].time) continue;
    if (i - start < kFewestRowsInRun || lines.size() == kMaxRunsBelow) return {};
    if (!lines.empty() && entries[start].line == lines.back()) return {};
    if (i < entries.size() && entries[i].time > entries[(start + i) / 2].time) return {};
    // Stretches that do not overlap are parts of one run.
    if (start > 0 && entries[i - 1].time < entries.front().time) return {};
    lines.push_back(entries[start].line);
    start = i;
  }
  return lines;
}

void NoteUnused(absl::Span<const FoundSeries> found, MeasuredTable& table) {
  std::vector<std::string> unused = table.headings;
  for (const FoundSeries& series : found) {
    unused[series.time.index] = unused[series.value.index] = "";
    if (series.sigma) unused[series.sigma->column.index] = "";
  }
  std::erase(unused, "");
  if (unused.empty() || table.runs.size() > 1) return;
  table.notes.push_back(
      absl::StrCat(QuotedList(unused), unused.size() == 1 ? " is" : " are", " not used."));
}

class SeriesMaker {
 public:
  SeriesMaker(absl::Span<const WantedColumn> candidates, const TableSelection& selection,
              MeasuredTable& table)
      : candidates_(candidates), selection_(selection), table_(table) {}

  // Keeps the lines of the chosen run, unless the headings have told the runs apart.
  absl::Status KeepRun(const std::vector<std::string>& runs, std::vector<Entries>& columns) {
    const std::vector<int> starts =
        StartsOfRunsBelow(*std::ranges::max_element(columns, {}, &Entries::size));
    if (runs.size() > 1) {
      NoteRun(*ChooseRun(runs, selection_.run));
      if (starts.size() < 2) return absl::OkStatus();
      return BadInput({"", starts[1], 1}, "the times start again here, within one run",
                      "give each run its own columns");
    }
    if (starts.size() < 2) return ChooseRun(runs, selection_.run).status();
    for (const int line : starts) table_.runs.push_back(absl::StrCat("from line ", line));
    ATWOOD_ASSIGN_OR_RETURN(const size_t run, ChooseRun(table_.runs, selection_.run));
    for (Entries& entries : columns) {
      std::erase_if(entries, [&](const TableEntry& entry) {
        return (run > 0 && entry.line < starts[run]) ||
               (run + 1 < starts.size() && entry.line >= starts[run + 1]);
      });
    }
    NoteRun(run);
    return absl::OkStatus();
  }

  absl::Status Add(const FoundSeries& found, Entries entries) {
    ATWOOD_RETURN_IF_ERROR(CheckUnits(found));
    const std::string& label = candidates_[found.wanted].label;
    for (const TableEntry& entry : entries) span_.Add(entry.time);
    std::erase_if(entries, [&](const TableEntry& entry) {
      return IsBefore(entry.time, selection_.from_time.value_or(entry.time)) ||
             IsBefore(selection_.to_time.value_or(entry.time), entry.time);
    });
    const size_t early = std::erase_if(entries, [&](const TableEntry& entry) {
      return IsBefore(entry.time, selection_.zero_time) ||
             !std::isfinite(entry.time - selection_.zero_time);
    });
    if (early > 0) {
      Note(absl::StrCat("The model starts at ", selection_.zero_time, " s, so ", early, " earlier ",
                        early == 1 ? "value" : "values", " of ", label, early == 1 ? " is" : " are",
                        " left out."));
    }
    if (entries.empty()) return absl::OkStatus();
    if (!std::ranges::is_sorted(entries, {}, &TableEntry::time)) {
      std::ranges::stable_sort(entries, {}, &TableEntry::time);
      Note("The rows were put in order of time.");
    }
    MeasuredSeries series{.candidate = found.wanted,
                          .heading = table_.headings[found.value.index],
                          .table_unit = found.value.unit_text};
    for (const TableEntry& entry : entries) {
      series.times.push_back(std::max(entry.time - selection_.zero_time, 0.0));
      series.values.push_back(entry.value);
      series.lines.push_back(entry.line);
    }
    if (found.sigma) ATWOOD_RETURN_IF_ERROR(AddSigmas(*found.sigma, entries, series));
    if (series.sigmas.empty() && absl::StrContains(series.heading, "±")) {
      Note(absl::StrCat("The ± in the heading of ", label, " does not weigh its values."));
    }
    if (found.time.unit_text.empty()) DoubtSeconds(series.times);
    if (found.value.factor != 1) is_converted_.insert(found.wanted);
    table_.series.push_back(std::move(series));
    return absl::OkStatus();
  }

  absl::Status Finish() {
    if (table_.series.empty() && span_.first > span_.last) {
      return BadInput({}, "no row has both a time and a finite value");
    }
    if (table_.series.empty()) {
      return BadInput({},
                      absl::StrCat("no row is left, since the times run from ", span_.first,
                                   " s to ", span_.last, " s"),
                      "choose a window that has some of them, and a start of the model before it");
    }
    for (size_t i = table_.series.size(); i-- > 0;) {
      const MeasuredSeries& rate = table_.series[i];
      const WantedColumn& wanted = candidates_[rate.candidate];
      const auto position = std::ranges::find_if(table_.series, [&](const MeasuredSeries& each) {
        return candidates_[each.candidate].name + "'" == wanted.name;
      });
      if (position == table_.series.end() || IsChosen(rate.candidate)) continue;
      const std::string& of = candidates_[position->candidate].label;
      // Counting the same measurements twice would make the errors too small.
      if (data_internal::IsDifferenceOf(rate, *position)) {
        Note(absl::StrCat(wanted.label, " is left out, since it was worked out from ", of,
                          " and so measures nothing more. Choose its column to fit it too."));
      } else if (rate.table_unit.empty() && is_converted_.contains(position->candidate)) {
        Note(absl::StrCat(wanted.label, " is left out, since it has no unit, while ", of, " is in ",
                          Quoted(position->table_unit), ". Choose its unit to fit it too."));
      } else {
        continue;
      }
      table_.series.erase(table_.series.begin() + static_cast<ptrdiff_t>(i));
    }
    return absl::OkStatus();
  }

 private:
  static bool IsBefore(double a, double b) { return a < b - kTimeRounding * std::abs(b); }

  void Note(std::string note) {
    if (std::ranges::count(table_.notes, note) == 0) table_.notes.push_back(std::move(note));
  }

  void NoteRun(size_t run) { Note(absl::StrCat("The run is ", Quoted(table_.runs[run]), ".")); }

  bool IsChosen(size_t candidate) const {
    return std::ranges::any_of(selection_.columns, [&](const ColumnChoice& choice) {
      const absl::StatusOr<size_t> k = FindWanted(choice.name, candidates_);
      return k.ok() && *k == candidate;
    });
  }

  absl::Status CheckUnits(const FoundSeries& found) const {
    const auto fault = [](const FoundColumn& column, absl::string_view label) {
      return BadInput({},
                      absl::StrCat("column ", column.index + 1, " is in ", Quoted(column.unit_text),
                                   ", which is not a unit of ", label),
                      "choose another column or unit for it, or ignore it");
    };
    if (found.time.wrong_dimension) return fault(found.time, "time");
    // An output may have a constant that is written with no unit.
    const WantedColumn& wanted = candidates_[found.wanted];
    if (found.value.wrong_dimension && (wanted.derivatives || !IsChosen(found.wanted))) {
      return fault(found.value, wanted.label);
    }
    return absl::OkStatus();
  }

  absl::Status AddSigmas(const FoundSigma& found, const Entries& entries, MeasuredSeries& series) {
    const std::string& label = candidates_[series.candidate].label;
    const int column = found.column.index + 1;
    for (const TableEntry& entry : entries) series.sigmas.push_back(entry.sigma.value_or(0));
    const auto bad = std::ranges::find_if(series.sigmas, [](double sigma) { return sigma <= 0; });
    if (found.is_doubtful &&
        (bad != series.sigmas.end() || data_internal::SigmasAreChanges(series))) {
      Note(absl::StrCat("Column ", column,
                        " is left out, since it does not look like uncertainties of ", label, "."));
      series.sigmas.clear();
      return absl::OkStatus();
    }
    if (bad != series.sigmas.end()) {
      return BadInput({"", series.lines[bad - series.sigmas.begin()], 1},
                      absl::StrCat("the uncertainty of ", label, " in column ", column,
                                   " is not a number above zero"),
                      "give one in each row, or one for all rows with `--sigma NAME=VALUE`");
    }
    series.sigmas_have_unit = !found.column.unit_text.empty() && !found.is_relative;
    Note(absl::StrCat(
        "Column ", column, " is the uncertainty of ", label, ", in ",
        found.column.unit_text.empty() ? "the same unit" : Quoted(found.column.unit_text), "."));
    return absl::OkStatus();
  }

  void DoubtSeconds(const std::vector<double>& times) {
    const auto is_whole = [](double time) { return time == std::floor(time); };
    if (times.size() < kFewestRowsInRun || !std::ranges::all_of(times, is_whole)) return;
    Note(
        "The times are whole numbers, and were read as seconds. If they are milliseconds, choose "
        "that unit for `t`.");
  }

  const absl::Span<const WantedColumn> candidates_;
  const TableSelection& selection_;
  MeasuredTable& table_;
  std::set<int> is_converted_;  // The candidates whose numbers were not in SI units.
  TimeSpan span_;               // Of all rows of the run.
};

absl::Status ReadSeries(const TableText& text, absl::Span<const WantedColumn> candidates,
                        absl::Span<const std::string> coordinates, const TableSelection& selection,
                        MeasuredTable& table) {
  std::vector<Entries> columns(candidates.size());
  int count = 0;
  const auto take = [&](const TableEntry& entry) {
    if (!std::isnan(entry.value) && ++count <= kMaxMeasurements) {
      columns[entry.column].push_back(entry);
    }
  };
  PartialMatch partial{selection.run, selection.ignored};
  absl::StatusOr<TableReport> report = ReadTableText(
      text, candidates, take, {selection.columns, coordinates, &partial}, &table.headings);
  if (partial.runs.size() > 1) table.runs = partial.runs;
  if (!report.ok()) return report.status();
  if (count > kMaxMeasurements) {
    return BadInput({}, absl::StrCat("the table has more than ", kMaxMeasurements, " measurements"),
                    "keep fewer rows, or ignore some columns");
  }
  table.notes = std::move(report->notes);
  SeriesMaker maker(candidates, selection, table);
  ATWOOD_RETURN_IF_ERROR(maker.KeepRun(partial.runs, columns));
  for (const FoundSeries& found : report->series) {
    ATWOOD_RETURN_IF_ERROR(maker.Add(found, std::move(columns[found.wanted])));
  }
  NoteUnused(report->series, table);
  return maker.Finish();
}

}  // namespace

absl::Status ReadMeasurements(absl::string_view bytes, absl::Span<const WantedColumn> candidates,
                              absl::Span<const std::string> coordinates,
                              const TableSelection& selection, MeasuredTable& table) {
  table = {};
  if (candidates.empty()) return BadInput({}, "the model has no column that could be measured");
  ATWOOD_RETURN_IF_ERROR(CheckSelection(selection, candidates));
  ATWOOD_ASSIGN_OR_RETURN(std::vector<TableText> texts, UnpackTables(bytes, kMaxMeasuredBytes));
  data_internal::KeepTablesOfNumbers(texts);
  PartialMatch partial{selection.run, selection.ignored};
  const auto chosen =
      data_internal::ChooseTable(texts, candidates, {selection.columns, coordinates, &partial});
  absl::Status status = chosen.status();
  if (chosen.ok()) {
    TableSelection within = selection;
    within.run = chosen->run;
    status =
        chosen->table->Named(ReadSeries(*chosen->table, candidates, coordinates, within, table));
  }
  // Several tables are runs. Those within the chosen one follow them, so that places stay the same.
  if (texts.size() > 1) {
    const std::vector<std::string> own = std::exchange(table.runs, {});
    for (const TableText& text : texts) table.runs.push_back(text.name);
    for (const std::string& run : own) {
      table.runs.push_back(absl::StrCat(chosen->table->name, data_internal::kWithinTable, run));
    }
  }
  return status;
}

}  // namespace atwood
