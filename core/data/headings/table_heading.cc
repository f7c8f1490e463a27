#include "core/data/headings/table_heading.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/heading_units.h"
#include "core/data/headings/heading_words.h"
#include "core/data/headings/present_columns.h"

namespace atwood {
namespace {

using headings_internal::ColumnQuantity;
using headings_internal::QuantityOf;
using headings_internal::UnitSuits;

// A column that may be the one wanted.
struct Candidate {
  int index = 0;
  int doubt = 0;  // 0 if the name is exact.
  std::string run, unit;
  std::string title;  // Only if it was found by its unit.
  bool unit_is_chosen = false;
};

class Matcher {
 public:
  Matcher(absl::Span<const ColumnHead> heads, absl::Span<const WantedColumn> wanted,
          const ChosenColumns& chosen = {}, bool is_partial = false)
      : heads_(heads),
        is_partial_(is_partial),
        wanted_(wanted.begin(), wanted.end()),
        taken_(heads.size()) {
    wanted_.push_back({"t", "the time", kTimeDimension});
    for (const WantedColumn& column : wanted_) keys_.push_back(NameKey(column.name));
    for (const ColumnHead& head : heads) parts_.push_back(TakeApart(head.heading));
    for (const std::optional<ChosenColumn>& choice : chosen) {
      if (choice) taken_[choice->index] = true;
    }
    candidates_.resize(wanted_.size());
    for (int i = 0; i < heads.size(); ++i) {
      for (const HeadingParts::Reading& reading : parts_[i].readings) {
        if (!taken_[i]) taken_[i] = Consider(i, parts_[i].run, reading);
      }
    }
    for (size_t k = 0; k < chosen.size(); ++k) {
      if (chosen[k]) candidates_[k] = {Chosen(k, *chosen[k])};
    }
    for (std::vector<Candidate>& candidates : candidates_) KeepLikeliest(candidates);
  }

  int named() const {
    return static_cast<int>(
        std::ranges::count_if(candidates_, [](const auto& each) { return !each.empty(); }));
  }

  // Looks for the columns that no heading names.
  void ConsiderOthers(absl::Span<const std::string> coordinates) {
    if (named() < wanted_.size()) ConsiderUnits(coordinates);
    if (named() < wanted_.size()) ConsiderDifferentials();
    for (int i = 0; i < heads_.size() && candidates_.back().empty(); ++i) {
      if (heads_[i].is_index_of_times && !taken_[i]) candidates_.back().push_back({i});
    }
  }

  std::vector<std::vector<LikelyColumn>> likely() const {
    std::vector<std::vector<LikelyColumn>> columns(candidates_.size());
    for (size_t k = 0; k < columns.size(); ++k) {
      for (const Candidate& each : candidates_[k]) {
        if (heads_[each.index].has_data) columns[k].push_back({each.index, each.run, each.unit});
      }
    }
    return columns;
  }

  void ChooseUnit(size_t k, const std::string& unit) {
    for (Candidate& candidate : candidates_[k]) {
      candidate.unit = UnitIn(unit);
      candidate.unit_is_chosen = true;
    }
  }

  absl::StatusOr<std::vector<FoundSeries>> Match() {
    for (size_t k = wanted_.size(); k-- > 0;) {
      if (candidates_[k].empty()) return Missing(k);
      for (const Candidate& other : candidates_[k]) {
        if (other.title != candidates_[k].front().title) return Ambiguous(k, other);
      }
    }
    KeepOnlyCompleteRun();
    for (size_t k = 0; k < wanted_.size(); ++k) {
      const std::string& below = heads_[candidates_[k].front().index].second_line;
      const auto unit = ReadColumnUnit(UnitIn(below), wanted_[k].dimension);
      if (unit.ok() && unit->unit.dimension == wanted_[k].dimension) has_units_line_ = true;
      // A line of names or remarks would have one for the time too.
      if (!heads_[candidates_.back().front().index].second_line.empty()) continue;
      if (unit.ok() ? !UnitIn(below).empty() : ResemblesUnitName(UnitIn(below))) {
        has_units_line_ = true;
      }
    }

    std::vector<FoundSeries> found;
    for (size_t k = 0; k + 1 < wanted_.size(); ++k) {
      ATWOOD_ASSIGN_OR_RETURN(const Candidate* value, TheOne(k));
      FoundSeries& series = found.emplace_back();
      series.wanted = static_cast<int>(k);
      ATWOOD_ASSIGN_OR_RETURN(series.value, Found(*value, wanted_[k]));
      ATWOOD_ASSIGN_OR_RETURN(series.time, Found(TimeFor(*value), wanted_.back()));
    }
    return found;
  }

 private:
  bool Consider(int index, const std::string& run, const HeadingParts::Reading& reading) {
    if (reading.name.empty()) return false;
    size_t k = std::ranges::find(keys_, reading.name) - keys_.begin();
    int doubt = reading.is_guess ? 2 : 0;
    const auto alike = [&](absl::string_view key) {
      return absl::EqualsIgnoreCase(key, reading.name);
    };
    if (k == keys_.size() && IsTimeWord(reading.name)) k = keys_.size() - 1;
    if (k == keys_.size()) {
      if (std::ranges::count_if(keys_, alike) != 1) return false;
      k = std::ranges::find_if(keys_, alike) - keys_.begin();
      ++doubt;
    }
    // `T (J)` is no time, and `x_cm` may be no length.
    if (doubt > 0 && !reading.unit.empty()) {
      const std::optional<Dimension>& dimension = wanted_[k].dimension;
      const auto unit = ReadColumnUnit(reading.unit, dimension);
      if (!unit.ok() || (dimension && unit->unit.dimension != *dimension)) return false;
      // "Gyroscope x (rad/s)" is not the output x, whatever its dimension.
      WantedColumn like = wanted_[k];
      if (is_partial_ && reading.is_guess && !like.derivatives) like.derivatives = 0;
      if (!dimension && like.derivatives && !UnitSuits(*unit, like)) return false;
    }
    candidates_[k].push_back({index, doubt, run, reading.unit});
    return true;
  }

  Candidate Chosen(size_t k, const ChosenColumn& choice) const {
    const HeadingParts& parts = parts_[choice.index];
    Candidate chosen{.index = choice.index, .run = parts.run, .unit = parts.unit};
    if (!choice.unit.empty()) {
      chosen.unit = UnitIn(choice.unit);
      chosen.unit_is_chosen = true;
    } else if (chosen.unit.empty() && NameKey(heads_[choice.index].heading) != keys_[k]) {
      const auto quantity = QuantityOf(parts, heads_[choice.index].second_line);
      if (quantity && UnitSuits(quantity->unit, wanted_[k])) chosen.unit = quantity->unit_text;
    }
    return chosen;
  }

  // Gives each column that is left to the one missing quantity that it could be, if there is one.
  void ConsiderUnits(absl::Span<const std::string> coordinates) {
    std::vector<size_t> missing;
    for (size_t k = 0; k < wanted_.size(); ++k) {
      if (candidates_[k].empty()) missing.push_back(k);
    }
    const auto has_column = [&](absl::string_view name) {
      return std::ranges::any_of(parts_, [&](const auto& each) { return IsNamed(each, name); });
    };
    // In a table of motion in a plane, as Tracker writes, `v` and `a` are magnitudes.
    const bool is_planar = has_column("x") && has_column("y");
    for (int i = 0; i < heads_.size(); ++i) {
      const auto is_named = [&](absl::string_view name) { return IsNamed(parts_[i], name); };
      if (taken_[i] || !heads_[i].has_data || std::ranges::any_of(coordinates, is_named)) continue;
      if (is_planar && (is_named("v") || is_named("a"))) continue;
      const std::optional<ColumnQuantity> quantity = QuantityOf(parts_[i], heads_[i].second_line);
      const auto could_be = [&](size_t k) { return CouldBe(*quantity, wanted_[k]); };
      if (!quantity || std::ranges::count_if(missing, could_be) != 1) continue;
      const size_t k = *std::ranges::find_if(missing, could_be);
      if (is_partial_ && !IsPlainly(*quantity, k, is_planar)) continue;
      candidates_[k].push_back({i, 0, parts_[i].run, quantity->unit_text, quantity->title});
    }
  }

  // Whether a column with the unit of wanted column `k` is that, although it need not be wanted at
  // all: it has a word such as "Position" for its title, or the table has nothing else.
  bool IsPlainly(const ColumnQuantity& quantity, size_t k, bool is_planar) const {
    if (k + 1 == wanted_.size()) return true;
    const WantedColumn& wanted = wanted_[k];
    const bool has_angle = quantity.unit.unit.has_angle;
    // The angles beside x and y are those of Tracker's vectors.
    if (wanted.only_if_chosen || (is_planar && has_angle)) return false;
    if (has_angle && !wanted.dimension && absl::StrContains("xyz", wanted.name[0])) return false;
    if (quantity.is_usual && wanted.derivatives) return true;
    return std::ranges::count_if(heads_, [](const ColumnHead& head) {
             return head.has_data && !head.heading.empty();
           }) <= 2;
  }

  // `dx` may be a step in x, so it is taken for x' only if no other column can be.
  void ConsiderDifferentials() {
    for (int i = 0; i < heads_.size(); ++i) {
      for (const HeadingParts::Reading& reading : parts_[i].readings) {
        if (taken_[i] || !reading.name.starts_with('d')) continue;
        if (is_partial_ && reading.unit.empty()) continue;
        const std::string rate = reading.name.substr(1) + "'";
        const size_t k = std::ranges::find(keys_, rate) - keys_.begin();
        if (k == keys_.size() || !candidates_[k].empty()) continue;
        taken_[i] = Consider(i, parts_[i].run, {reading.title, rate, reading.unit, true});
      }
    }
  }

  // Whether the heading holds `name`, or a derivative of it.
  static bool IsNamed(const HeadingParts& parts, absl::string_view name) {
    return std::ranges::any_of(parts.readings, [&](const HeadingParts::Reading& reading) {
      const absl::string_view own = reading.name;
      return absl::EqualsIgnoreCase(own.substr(0, own.find('\'')), name);
    });
  }

  void KeepLikeliest(std::vector<Candidate>& candidates) const {
    if (candidates.empty()) return;
    const auto rank = [&](const Candidate& each) {
      return std::pair(each.doubt, !heads_[each.index].has_data);
    };
    const auto best = rank(*std::ranges::min_element(candidates, {}, rank));
    std::erase_if(candidates, [&](const Candidate& each) { return rank(each) != best; });
  }

  // If just one run has every column, the others are extra columns.
  void KeepOnlyCompleteRun() {
    std::optional<std::string> complete;
    for (const Candidate& first : candidates_.front()) {
      const auto in_run = [&](const std::vector<Candidate>& candidates) {
        return std::ranges::find(candidates, first.run, &Candidate::run) != candidates.end();
      };
      if (complete == first.run || !std::ranges::all_of(candidates_, in_run)) continue;
      if (complete) return;
      complete = first.run;
    }
    if (!complete) return;
    for (std::vector<Candidate>& candidates : candidates_) {
      std::erase_if(candidates, [&](const Candidate& each) { return each.run != *complete; });
    }
  }

  // One quantity in two units, as radians and degrees, is no ambiguity.
  absl::StatusOr<const Candidate*> TheOne(size_t k) const {
    const Candidate& first = candidates_[k].front();
    for (const Candidate& other : absl::MakeConstSpan(candidates_[k]).subspan(1)) {
      if (other.run == first.run && other.unit != first.unit) continue;
      return Ambiguous(k, other);
    }
    return &first;
  }

  // That of its own run, and then the nearest to its left.
  const Candidate& TimeFor(const Candidate& value) const {
    return *std::ranges::min_element(candidates_.back(), {}, [&](const Candidate& time) {
      return std::tuple(time.run != value.run, time.index > value.index,
                        std::abs(time.index - value.index));
    });
  }

  absl::StatusOr<FoundColumn> Found(const Candidate& candidate, const WantedColumn& wanted) const {
    FoundColumn column{.index = candidate.index, .unit_text = candidate.unit};
    if (has_units_line_ && !candidate.unit_is_chosen) {
      const std::string below = UnitIn(heads_[candidate.index].second_line);
      if (column.unit_text.empty()) column.unit_text = below;
      ATWOOD_RETURN_IF_ERROR(CheckUnitsAgree(candidate.index, column.unit_text, below));
    }
    if (column.unit_text.empty()) return column;
    const absl::StatusOr<TypedUnit> unit = ReadColumnUnit(column.unit_text, wanted.dimension);
    if (!unit.ok()) {
      return BadInput({},
                      absl::StrCat(Quoted(column.unit_text),
                                   candidate.unit_is_chosen ? ", chosen for" : " in the heading of",
                                   " column ", column.index + 1,
                                   candidate.unit_is_chosen ? "," : "", " is not a known unit"),
                      "write a unit such as `m`, `cm/s` or `deg` there, or none for SI units; or "
                      "choose the column and its unit, in the lab or with "
                      "`--column \"NAME (UNIT)=NUMBER\"`");
    }
    column.factor = static_cast<double>(unit->unit.factor);
    column.wrong_dimension = wanted.dimension && unit->unit.dimension != *wanted.dimension;
    return column;
  }

  absl::Status Missing(size_t k) const {
    return BadInput(
        {}, "no heading names " + wanted_[k].label,
        absl::StrCat("name the columns as the question does and the time `t`", kOrChooseColumns));
  }

  absl::Status Ambiguous(size_t k, const Candidate& other) const {
    return BadInput({},
                    absl::StrCat("columns ", candidates_[k].front().index + 1, " and ",
                                 other.index + 1, " could both be ", wanted_[k].label),
                    absl::StrCat("keep only the one that is to be graded", kOrChooseColumns));
  }

  const absl::Span<const ColumnHead> heads_;
  const bool is_partial_;
  std::vector<WantedColumn> wanted_;  // The time is last.
  std::vector<bool> taken_;  // Whether each column was chosen, or is named as a wanted one.
  std::vector<HeadingParts> parts_;
  std::vector<std::string> keys_;
  std::vector<std::vector<Candidate>> candidates_;
  bool has_units_line_ = false;
};

}  // namespace

int CountNamed(absl::Span<const ColumnHead> heads, absl::Span<const WantedColumn> wanted) {
  return Matcher(heads, wanted).named();
}

absl::Status CheckUnitsAgree(int index, absl::string_view first, absl::string_view second) {
  if (first.empty() || second.empty()) return absl::OkStatus();
  const absl::StatusOr<TypedUnit> a = ReadColumnUnit(first), b = ReadColumnUnit(second);
  if (!a.ok() || !b.ok() || a->unit.dimension != b->unit.dimension ||
      std::abs(a->unit.factor / b->unit.factor - 1) < 1e-12) {
    return absl::OkStatus();
  }
  return BadInput({},
                  absl::StrCat("column ", index + 1, " has two units, ", Quoted(first), " and ",
                               Quoted(second)),
                  "keep only the one that its numbers are in");
}

std::vector<std::string> HeadingsOf(absl::Span<const ColumnHead> heads) {
  std::vector<std::string> headings;
  headings.reserve(heads.size());
  for (const ColumnHead& head : heads) {
    headings.push_back(IsWholeNumber(head.heading) ? "" : head.heading);
  }
  return headings;
}

absl::StatusOr<std::vector<FoundSeries>> MatchHeadings(absl::Span<const ColumnHead> heads,
                                                       absl::Span<const WantedColumn> wanted,
                                                       const ColumnHints& hints) {
  if (hints.partial != nullptr) return MatchPresent(heads, wanted, hints);
  ATWOOD_ASSIGN_OR_RETURN(const ChosenColumns chosen,
                          ResolveChoices(hints.choices, wanted, HeadingsOf(heads)));
  Matcher matcher(heads, wanted, chosen);
  matcher.ConsiderOthers(hints.coordinates);
  for (const ColumnChoice& choice : hints.choices) {
    if (choice.column.empty()) matcher.ChooseUnit(*FindWanted(choice.name, wanted), choice.unit);
  }
  return matcher.Match();
}

std::vector<std::vector<LikelyColumn>> LikelyColumns(absl::Span<const ColumnHead> heads,
                                                     absl::Span<const WantedColumn> wanted,
                                                     const ChosenColumns& chosen,
                                                     absl::Span<const std::string> coordinates) {
  Matcher matcher(heads, wanted, chosen, /*is_partial=*/true);
  matcher.ConsiderOthers(coordinates);
  return matcher.likely();
}

}  // namespace atwood
