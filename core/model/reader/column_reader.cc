#include "core/model/reader/column_reader.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::reader_internal {

bool ColumnReader::ShowsGivenName(const YamlNode& item) const {
  const std::optional<std::string> name = PlainName(item.key.text);
  if (!name || PlainName(item.source.text) != name) return false;
  if (r_.root.Find("hamiltonian") != nullptr && absl::StartsWith(*name, "p_")) {
    return std::ranges::count(r_.model.coordinates, name->substr(2), &Coordinate::name) > 0;
  }
  return std::ranges::any_of(r_.definitions, [&](const Definition& each) {
    return each.is_given && each.written.name == *name;
  });
}

absl::Status ColumnReader::DeclareSection(absl::string_view key, absl::string_view kind,
                                          absl::string_view example) {
  ATWOOD_ASSIGN_OR_RETURN(const Items items, r_.Section(key, example));
  for (const YamlNode& item : items) {
    const bool shows = ShowsGivenName(item);
    ATWOOD_ASSIGN_OR_RETURN(const std::string name,
                            (shows ? shown_names_ : r_.names).Declare(item.key, kind));
    ATWOOD_ASSIGN_OR_RETURN(const SourceText value, AsText(item, Quoted(name)));
    columns_.push_back(r_.Defining({name, item.key, value}));
    columns_.back().is_given = shows;
  }
  return absl::OkStatus();
}

absl::Status ColumnReader::Declare() {
  ATWOOD_RETURN_IF_ERROR(DeclareSection("outputs", "an output", "tension: m*(g - x'')"));
  output_count_ = columns_.size();
  ATWOOD_RETURN_IF_ERROR(DeclareSection("invariants", "an invariant", "momentum: m*x'"));
  const auto forbid = [&](const std::string& name) {
    r_.scope.Forbid(name, Quoted(name) + " is a column, which only `outputs`, `invariants`, " +
                              "`stop` and `events` may use");
  };
  forbid("energy");
  for (const Definition& column : columns_) forbid(column.written.name);
  return absl::OkStatus();
}

bool ColumnReader::IsColumn(const std::string& name) const {
  const auto has_it = [&](const Coordinate& q) {
    return q.name == name || r_.g.NameOf(q.rate) == name;
  };
  return std::ranges::any_of(r_.model.coordinates, has_it) ||
         std::ranges::count(r_.model.outputs, name, &NamedFormula::name) > 0;
}

absl::Status ColumnReader::Read() {
  r_.scope.Define("energy", r_.model.energy);
  for (const Body& body : r_.model.bodies) {
    for (int k = 0; k < 3 && body.is_free(); ++k) {
      r_.model.outputs.push_back({absl::StrCat(body.name, "_w", k + 1), body.key, body.spin[k]});
    }
  }
  for (Definition& column : columns_) {
    if (column.is_given)
      column.read = [meaning = *r_.scope.Find(column.written.name)] { return meaning; };
  }
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<NamedFormula> columns, r_.ReadTogether(columns_));
  for (size_t i = 0; i < columns.size(); ++i) {
    const NamedFormula& column = columns[i];
    const bool is_shown = columns_[i].is_given && IsColumn(column.name);
    if (is_shown && i < output_count_) continue;
    if (is_shown) {
      return BadInput(column.key.PlaceAt(), Quoted(column.name) + " is a column already",
                      "give the invariant another name");
    }
    (i < output_count_ ? r_.model.outputs : r_.model.invariants).push_back(column);
  }
  return absl::OkStatus();
}

}  // namespace atwood::reader_internal
