#include "core/model/reader/reading.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/model/dependencies.h"

namespace atwood::reader_internal {

absl::StatusOr<Items> Reading::Section(absl::string_view key, absl::string_view example) const {
  const YamlNode* node = root.Find(key);
  ATWOOD_ASSIGN_OR_RETURN(const Items items,
                          AsMap(node, Quoted(key), absl::StrCat(key, ": {", example, "}")));
  if (items.size() <= kMaxEntries) return items;
  return BadInput(node->key.PlaceAt(),
                  absl::StrCat(Quoted(key), " may have at most ", kMaxEntries, " entries"));
}

Definition Reading::Defining(const WrittenValue& written) {
  return {written, [this, written] {
            return ParseFormula(written.value, {Quoted(written.name)}, scope, g);
          }};
}

absl::StatusOr<std::vector<NamedFormula>> Reading::ReadTogether(
    absl::Span<const Definition> entries) {
  std::vector<WrittenValue> written;
  for (const Definition& entry : entries) {
    written.push_back(entry.written);
    // The first reading only finds the order, so any stand-in will do.
    scope.Define(entry.written.name, model.time);
  }
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<int> order, OrderByUse(written, scope, [&](int i) {
                            return entries[i].read().status();
                          }));
  std::vector<NamedFormula> results(entries.size());
  for (const int i : order) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula, entries[i].read());
    scope.Define(written[i].name, formula);
    results[i] = {written[i].name, written[i].key, formula};
  }
  return results;
}

absl::Status Reading::AddCoordinate(const std::string& name, const SourceText& key) {
  if (model.coordinates.size() == kMaxCoordinates) {
    return BadInput(key.PlaceAt(),
                    absl::StrCat("a model may have at most ", kMaxCoordinates,
                                 " coordinates, and a free body takes ", kEulerParameters));
  }
  Coordinate& q = model.coordinates.emplace_back(Coordinate{name, key, g.Symbol(name, kPosition),
                                                            g.Symbol(name + "'", kRate),
                                                            g.Symbol(name + "''", kAcceleration)});
  q.velocity = q.rate;
  scope.SetRate(q.position, q.rate);
  scope.SetRate(q.rate, q.acceleration);
  return absl::OkStatus();
}

void Reading::AddForces(absl::Span<const Expr> forces) {
  for (size_t i = 0; i < forces.size(); ++i) {
    model.coordinates[i].force = g.Add(model.coordinates[i].force, forces[i]);
  }
}

void Reading::AddForceAt(absl::Span<const Expr> force, absl::Span<const Expr> place,
                         Expr Coordinate::* by) {
  for (size_t k = 0; k < std::min(force.size(), place.size()); ++k) {
    if (force[k].is_zero()) continue;
    std::vector<Expr> shares = Gradient(g, place[k], EachCoordinate(model, by));
    for (Expr& share : shares) share = g.Mul(force[k], share);
    AddForces(shares);
  }
}

}  // namespace atwood::reader_internal
