#include "core/data/headings/present_columns.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/sigma_heading.h"
#include "core/data/headings/typed_unit.h"

namespace atwood {
namespace {

using headings_internal::ReadSigmaHeading;
using headings_internal::SigmaHeading;

// A column that holds a wanted quantity.
struct ValueColumn {
  size_t wanted = 0;
  LikelyColumn column;
};

std::string WithoutDigits(std::string text) {
  std::erase_if(text, absl::ascii_isdigit);
  return text;
}

// Whether the columns are of several runs: a quantity comes twice, other than in two units, or the
// labels are like "Run 1" and "Run 2".
bool AreSeveralRuns(absl::Span<const ValueColumn> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const LikelyColumn& a = values[i].column;
    for (size_t j = 0; j < i; ++j) {
      const LikelyColumn& b = values[j].column;
      if (values[i].wanted == values[j].wanted && (a.run != b.run || a.unit == b.unit)) return true;
      if (a.run != b.run && absl::StrContains(absl::AsciiStrToLower(a.run), "run") &&
          WithoutDigits(a.run) == WithoutDigits(b.run)) {
        return true;
      }
    }
  }
  return false;
}

class PresentFinder {
 public:
  PresentFinder(absl::Span<const ColumnHead> heads, absl::Span<const WantedColumn> wanted,
                const ColumnHints& hints)
      : heads_(heads.begin(), heads.end()),
        wanted_(wanted),
        hints_(hints),
        headings_(HeadingsOf(heads)),
        sigma_choices_(wanted.size()),
        is_ignored_(wanted.size()),
        ignores_sigma_(wanted.size()) {
    for (ColumnHead& head : heads_)
      head.heading = headings_internal::WithoutTolerance(head.heading);
  }

  absl::StatusOr<std::vector<FoundSeries>> Find() && {
    ATWOOD_RETURN_IF_ERROR(ReadChoices());
    FindValues();
    if (times_.empty()) {
      return BadInput({}, "no heading names the time",
                      absl::StrCat("name it `t`", kOrChooseColumns));
    }
    if (values_.empty()) return NothingFound();
    ATWOOD_RETURN_IF_ERROR(KeepChosenRun());
    ATWOOD_ASSIGN_OR_RETURN(std::vector<FoundSeries> found, MatchValues());
    for (FoundSeries& series : found) {
      if (!ignores_sigma_[series.wanted]) ATWOOD_RETURN_IF_ERROR(FindSigma(series));
    }
    return found;
  }

 private:
  absl::Status ReadChoices() {
    for (const ColumnChoice& choice : hints_.choices) {
      const std::string of = NameAfterSigma(choice.name, wanted_);
      ATWOOD_ASSIGN_OR_RETURN(const size_t k, FindWanted(of.empty() ? choice.name : of, wanted_));
      if (of.empty()) {
        choices_.push_back(choice);
      } else if (k < wanted_.size()) {
        ATWOOD_ASSIGN_OR_RETURN(
            const ChosenColumns chosen,
            ResolveChoices({{of, choice.column, choice.unit}}, wanted_, headings_));
        sigma_choices_[k] = chosen[k].value_or(ChosenColumn{-1, choice.unit});
      }
    }
    for (const std::string& name : hints_.partial->ignored) {
      const std::string of = NameAfterSigma(name, wanted_);
      ATWOOD_ASSIGN_OR_RETURN(const size_t k, FindWanted(of.empty() ? name : of, wanted_));
      if (k < wanted_.size()) (of.empty() ? is_ignored_ : ignores_sigma_)[k] = true;
    }
    ATWOOD_ASSIGN_OR_RETURN(chosen_, ResolveChoices(choices_, wanted_, headings_));
    return absl::OkStatus();
  }

  void FindValues() {
    std::vector<ColumnHead> heads = heads_;
    for (const std::optional<ChosenColumn>& sigma : sigma_choices_) {
      if (sigma && sigma->index >= 0) heads[sigma->index] = {};
    }
    // Such as "± x", which ends in a name, unless the model has a column of just that name.
    std::set<std::string> names;
    for (const WantedColumn& column : wanted_) names.insert(NameKey(column.name));
    for (int i = 0; i < heads.size(); ++i) {
      const std::optional<SigmaHeading> sigma = ReadSigmaHeading(heads[i].heading);
      if (!sigma || sigma->is_doubtful || IsChosen(i)) continue;
      const std::string own = NameIn(heads[i].heading), of = NameIn(sigma->rest);
      if (own != of && names.contains(own)) continue;
      if (sigma->is_bare || names.contains(of)) heads[i] = {};
    }
    std::vector<std::vector<LikelyColumn>> likely =
        LikelyColumns(heads, wanted_, chosen_, hints_.coordinates);
    is_value_.resize(heads.size());
    for (size_t k = 0; k < likely.size(); ++k) {
      for (const LikelyColumn& column : likely[k]) {
        is_value_[column.index] = true;
        if (k == wanted_.size()) {
          times_.push_back(column.index);
        } else if (!is_ignored_[k] && (chosen_[k] || !wanted_[k].only_if_chosen)) {
          values_.push_back({k, column});
        }
      }
    }
    std::ranges::sort(values_, {}, [](const ValueColumn& each) { return each.column.index; });
  }

  bool IsChosen(int index) const {
    return std::ranges::any_of(chosen_, [&](const auto& c) { return c && c->index == index; });
  }

  static std::string NameIn(absl::string_view heading) {
    const HeadingParts parts = TakeApart(heading);
    return parts.readings.empty() ? "" : parts.readings.front().name;
  }

  absl::Status NothingFound() const {
    std::vector<std::string> names;
    for (size_t k = 0; k < wanted_.size(); ++k) {
      if (!wanted_[k].only_if_chosen && !is_ignored_[k]) names.push_back(wanted_[k].label);
    }
    if (names.empty()) return BadInput({}, "every column of the model is ignored");
    return BadInput({},
                    absl::StrCat("no column with numbers is named for any of ", QuotedList(names)),
                    absl::StrCat("name the columns as the model does, or give the model an output "
                                 "for what was measured",
                                 kOrChooseColumns));
  }

  // A run is named in its headings, or on the line above them, or else by its place.
  absl::Status KeepChosenRun() {
    std::vector<std::string>& runs = hints_.partial->runs;
    runs.clear();
    if (!AreSeveralRuns(values_)) {
      const LikelyColumn& first = values_.front().column;
      runs.push_back(first.run.empty() ? heads_[first.index].line_above : first.run);
      return absl::OkStatus();
    }
    std::map<std::tuple<size_t, std::string, std::string>, int> seen;
    std::vector<std::pair<std::string, int>> labels;  // With how often each came before.
    std::vector<size_t> run_of;
    run_of.reserve(values_.size());
    const bool named_above = heads_[values_.front().column.index].line_above !=
                             heads_[values_.back().column.index].line_above;
    for (const auto& [k, column] : values_) {
      const std::string& name =
          column.run.empty() && named_above ? heads_[column.index].line_above : column.run;
      const std::pair<std::string, int> label(name, seen[{k, name, column.unit}]++);
      run_of.push_back(std::ranges::find(labels, label) - labels.begin());
      if (run_of.back() < labels.size()) continue;
      labels.push_back(label);
      runs.push_back(name.empty()        ? absl::StrCat("Run ", labels.size())
                     : label.second == 0 ? name
                                         : absl::StrCat(name, " (", label.second + 1, ")"));
    }
    ATWOOD_ASSIGN_OR_RETURN(const size_t run, ChooseRun(runs, hints_.partial->run));
    std::vector<ValueColumn> kept;
    for (size_t i = 0; i < values_.size(); ++i) {
      if (run_of[i] == run || chosen_[values_[i].wanted]) kept.push_back(values_[i]);
    }
    values_ = std::move(kept);
    has_runs_ = true;
    return absl::OkStatus();
  }

  // Matches the columns that were found as if they were all that the table had, and all wanted.
  absl::StatusOr<std::vector<FoundSeries>> MatchValues() const {
    std::vector<ColumnHead> heads(heads_.size());
    for (const int i : times_) heads[i] = heads_[i];
    std::vector<size_t> present;
    // Of one quantity in two units, the first in a known unit is enough.
    std::vector<ValueColumn> values = values_;
    std::ranges::stable_partition(values, [](const ValueColumn& each) {
      return each.column.unit.empty() || ReadColumnUnit(each.column.unit).ok();
    });
    for (const auto& [k, column] : values) {
      if (std::ranges::count(present, k) > 0) continue;
      present.push_back(k);
      heads[column.index] = heads_[column.index];
    }
    std::ranges::sort(present);
    std::vector<WantedColumn> wanted;
    wanted.reserve(present.size());
    for (const size_t k : present) wanted.push_back(wanted_[k]);
    std::vector<ColumnChoice> choices;
    for (const ColumnChoice& choice : choices_) {
      const size_t k = *FindWanted(choice.name, wanted_);
      if (k < wanted_.size() && !std::ranges::binary_search(present, k)) continue;
      choices.push_back(choice);
      if (!choice.column.empty()) choices.back().column = absl::StrCat(chosen_[k]->index + 1);
    }
    ATWOOD_ASSIGN_OR_RETURN(std::vector<FoundSeries> found,
                            MatchHeadings(heads, wanted, {choices, hints_.coordinates}));
    for (FoundSeries& series : found) series.wanted = static_cast<int>(present[series.wanted]);
    return found;
  }

  // The reading of `parts` that names `wanted`, as the model does or as the heading `value` does.
  static const HeadingParts::Reading* ReadingFor(const HeadingParts& parts,
                                                 const HeadingParts& value,
                                                 const WantedColumn& wanted) {
    const std::string key = NameKey(wanted.name);
    for (const HeadingParts::Reading& reading : parts.readings) {
      if (reading.is_guess && !reading.unit.empty() && !ReadColumnUnit(reading.unit).ok()) continue;
      if (reading.name == key) return &reading;
      const auto is_same = [&](const HeadingParts::Reading& other) {
        return absl::EqualsIgnoreCase(other.title, reading.title) &&
               (!other.is_guess || other.unit.empty() || ReadColumnUnit(other.unit).ok());
      };
      if (!reading.title.empty() && std::ranges::any_of(value.readings, is_same)) return &reading;
    }
    return nullptr;
  }

  // The first column after the values, within their run, that is named for their uncertainties.
  absl::Status FindSigma(FoundSeries& series) const {
    const std::optional<ChosenColumn>& choice = sigma_choices_[series.wanted];
    const std::string chosen_unit = choice ? choice->unit : "";
    const int count = static_cast<int>(heads_.size()), from = series.value.index;
    const HeadingParts value = TakeApart(heads_[from].heading);
    if (choice && choice->index >= 0) {
      if (choice->index == from || choice->index == series.time.index) {
        return BadInput(
            {}, absl::StrCat("column ", choice->index + 1, " is chosen for two quantities"));
      }
      const std::string& heading = heads_[choice->index].heading;
      const HeadingParts parts =
          TakeApart(ReadSigmaHeading(heading).value_or(SigmaHeading{heading}).rest);
      const HeadingParts::Reading* reading = ReadingFor(parts, value, wanted_[series.wanted]);
      const std::string& unit = reading != nullptr ? reading->unit : parts.unit;
      return SetSigma(choice->index, chosen_unit.empty() ? unit : chosen_unit, false, series);
    }
    for (int step = 1; step < count && !(series.sigma && !series.sigma->is_doubtful); ++step) {
      const int i = (from + step) % count;
      if (has_runs_ && value.run.empty() &&
          (i < from || heads_[i].heading == heads_[from].heading)) {
        break;
      }
      if (is_value_[i] || !heads_[i].has_data) continue;
      const std::optional<SigmaHeading> sigma = ReadSigmaHeading(heads_[i].heading);
      if (!sigma || (sigma->is_doubtful && series.sigma)) continue;
      const HeadingParts parts = TakeApart(sigma->rest);
      const HeadingParts::Reading* reading = ReadingFor(parts, value, wanted_[series.wanted]);
      if (sigma->is_bare ? i != from + 1 : reading == nullptr) continue;
      if (has_runs_ && !sigma->is_bare && parts.run != value.run) continue;
      const std::string& unit = reading != nullptr ? reading->unit : parts.unit;
      const absl::Status status =
          SetSigma(i, chosen_unit.empty() ? unit : chosen_unit, sigma->is_doubtful, series);
      if (!sigma->is_doubtful) ATWOOD_RETURN_IF_ERROR(status);
    }
    return absl::OkStatus();
  }

  // Uncertainties with no unit have that of their values.
  absl::Status SetSigma(int index, std::string unit_text, bool is_doubtful,
                        FoundSeries& series) const {
    const WantedColumn& wanted = wanted_[series.wanted];
    if (const std::string& below = heads_[index].second_line;
        unit_text.empty() && below.size() <= kMaxHeadingBytes && !UnitIn(below).empty() &&
        ReadColumnUnit(UnitIn(below)).ok()) {
      unit_text = UnitIn(below);
    }
    FoundSigma sigma{{index, series.value.factor, unit_text}, unit_text == "%", is_doubtful};
    if (!unit_text.empty()) {
      const absl::StatusOr<TypedUnit> unit = ReadColumnUnit(unit_text, wanted.dimension);
      std::optional<Dimension> dimension = wanted.dimension;
      if (const auto own = ReadColumnUnit(series.value.unit_text, dimension);
          !series.value.unit_text.empty() && own.ok()) {
        dimension = own->unit.dimension;
      }
      if (!unit.ok() || (!sigma.is_relative && dimension && unit->unit.dimension != *dimension)) {
        return BadInput({},
                        absl::StrCat(Quoted(unit_text), ", over the uncertainties in column ",
                                     index + 1, ", is not a unit of ", wanted.label),
                        "give them in such a unit or in `%`, or with none for that of the values");
      }
      sigma.column.factor = static_cast<double>(unit->unit.factor);
    }
    series.sigma = std::move(sigma);
    return absl::OkStatus();
  }

  std::vector<ColumnHead> heads_;
  const absl::Span<const WantedColumn> wanted_;
  const ColumnHints& hints_;
  const std::vector<std::string> headings_;
  std::vector<ColumnChoice> choices_;  // Those that are not of uncertainties.
  ChosenColumns chosen_;
  // One of each for each wanted column. A choice of a unit alone has a negative index.
  ChosenColumns sigma_choices_;
  std::vector<bool> is_ignored_, ignores_sigma_;
  std::vector<ValueColumn> values_;  // From left to right.
  std::vector<int> times_;
  std::vector<bool> is_value_;  // Whether each column holds times or any of the wanted quantities.
  bool has_runs_ = false;
};

}  // namespace

absl::StatusOr<std::vector<FoundSeries>> MatchPresent(absl::Span<const ColumnHead> heads,
                                                      absl::Span<const WantedColumn> wanted,
                                                      const ColumnHints& hints) {
  return PresentFinder(heads, wanted, hints).Find();
}

}  // namespace atwood
