#include "core/data/table_choice.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "core/data/table_layout.h"
#include "core/data/table_sample.h"

namespace atwood::data_internal {

void KeepTablesOfNumbers(std::vector<TableText>& tables) {
  if (tables.size() == 1) return;
  const auto others = std::ranges::stable_partition(tables, [](const TableText& table) {
    return table.lacks_values || !SampleTable(table.text).empty();
  });
  if (others.size() < tables.size()) tables.erase(others.begin(), others.end());
}

std::vector<const TableText*> LikeliestTables(absl::Span<const TableText> tables,
                                              absl::Span<const WantedColumn> wanted,
                                              const ColumnHints& hints) {
  if (tables.size() == 1) return {tables.data()};
  // Whether it has the columns, whether it has headings, and the size of one that lacks them.
  using Rank = std::tuple<bool, bool, size_t>;
  std::vector<const TableText*> likeliest;
  Rank best;
  for (const TableText& table : tables) {
    PartialMatch first_run{"1"};
    ColumnHints own = hints;
    if (hints.partial != nullptr) {
      first_run.ignored = hints.partial->ignored;
      own.partial = &first_run;
    }
    std::vector<std::string> headings;
    const absl::StatusOr<TableLayout> layout = FindLayout(table.text, wanted, own, headings);
    const Rank rank = layout.ok() ? Rank(true, !layout->by_order, 0)
                                  : Rank(false, !headings.empty(), table.text.size());
    if (rank > best) likeliest.clear();
    if (likeliest.empty() || (rank == best && layout.ok())) likeliest.push_back(&table);
    best = std::max(best, rank);
  }
  return likeliest;
}

std::vector<std::string> NamesOf(absl::Span<const TableText* const> tables) {
  std::vector<std::string> names;
  names.reserve(tables.size());
  for (const TableText* table : tables) names.push_back(table->name);
  return names;
}

absl::StatusOr<ChosenTable> ChooseTable(absl::Span<const TableText> tables,
                                        absl::Span<const WantedColumn> wanted,
                                        const ColumnHints& hints) {
  const absl::string_view run = hints.partial->run;
  if (run.empty()) {
    const std::vector<const TableText*> likeliest = LikeliestTables(tables, wanted, hints);
    ATWOOD_ASSIGN_OR_RETURN(const size_t only, ChooseRun(NamesOf(likeliest), run));
    return ChosenTable{likeliest[only]};
  }
  if (tables.size() == 1) {
    return ChosenTable{tables.data(), run == tables[0].name ? "" : std::string(run)};
  }
  std::vector<std::string> names;
  names.reserve(tables.size());
  for (const TableText& table : tables) names.push_back(table.name);
  const absl::StatusOr<size_t> named = ChooseRun(names, run);
  if (named.ok()) return ChosenTable{&tables[*named]};
  for (const TableText& table : tables) {
    absl::string_view within = run;
    if (absl::ConsumePrefix(&within, absl::StrCat(table.name, kWithinTable))) {
      return ChosenTable{&table, std::string(within)};
    }
  }
  return named.status();
}

}  // namespace atwood::data_internal
