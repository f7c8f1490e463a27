#include "core/mechanics/symmetry/generators.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/print/print.h"
#include "core/mechanics/symmetry/variation.h"

namespace atwood::symmetry_internal {
namespace {

// Each generator costs one evaluation of the model.
constexpr size_t kMostSingleShifts = 12, kMostFamilies = 24, kMostSinglePairs = 2;
// Up to this many coordinates, every pair is tried whatever its names.
constexpr size_t kMostForAnyPair = 4;

using Pairs = std::vector<std::pair<int, int>>;

std::string WithoutDigits(std::string name) {
  std::erase_if(name, absl::ascii_isdigit);
  return name;
}

std::vector<Generator> ShiftGenerators(const Model& model, const std::vector<bool>& shifts) {
  const bool singly = std::cmp_less_equal(std::ranges::count(shifts, true), kMostSingleShifts);
  std::vector<Generator> generators;
  absl::flat_hash_map<std::string, size_t> families;
  for (int i = 0; i < std::ssize(shifts); ++i) {
    if (!shifts[i]) continue;
    const std::string& name = model.coordinates[i].name;
    // Further families all join the last.
    const size_t next = std::min(families.size(), kMostFamilies - 1);
    const size_t family =
        families.try_emplace(singly ? name : WithoutDigits(name), next).first->second;
    generators.resize(std::max(generators.size(), family + 1));
    generators[family].shifted.push_back(i);
  }
  return generators;
}

// For each axis, the pairs whose names differ only in the letters of the other two: x1 and y1 for
// z.
std::array<Pairs, 3> NamedPairs(const Model& model) {
  absl::flat_hash_map<absl::string_view, int> indices;
  for (int i = 0; i < std::ssize(model.coordinates); ++i) indices[model.coordinates[i].name] = i;
  std::array<Pairs, 3> pairs;
  for (int i = 0; i < std::ssize(model.coordinates); ++i) {
    const std::string& name = model.coordinates[i].name;
    for (size_t at = 0; at < name.size(); ++at) {
      const int letter = absl::ascii_tolower(name[at]) - 'x', next = (letter + 1) % 3;
      if (letter < 0 || letter > 2) continue;
      std::string other = name;
      other[at] = static_cast<char>(name[at] - letter + next);
      if (const auto found = indices.find(other); found != indices.end()) {
        pairs[(letter + 2) % 3].emplace_back(i, found->second);
      }
    }
  }
  return pairs;
}

// "a", "a and b", "a, b and c", or "a, b, … and z".
std::string Listed(std::vector<std::string> items) {
  constexpr size_t kMostListed = 6;
  if (items.size() > kMostListed) items = {items[0], items[1], "…", items.back()};
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : absl::StrCat(absl::StrJoin(items, ", "), " and ", last);
}

// The axis, if `shifted` is one coordinate of every pair that would name it, and nothing else.
std::optional<int> AxisOfShift(const Model& model, const std::vector<int>& shifted) {
  const std::array<Pairs, 3> pairs = NamedPairs(model);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<int> firsts, seconds;
    for (const auto& pair : pairs[(axis + 2) % 3]) firsts.push_back(pair.first);
    for (const auto& pair : pairs[(axis + 1) % 3]) seconds.push_back(pair.second);
    std::ranges::sort(seconds);
    if (shifted == firsts || shifted == seconds) return axis;
  }
  return std::nullopt;
}

std::string ShiftInWords(const Model& model, const std::map<int, double>& amounts, bool alone) {
  const double first = amounts.begin()->second;
  const bool alike = (alone || first == 1) && std::ranges::all_of(amounts, [&](const auto& each) {
                       return each.second == first;
                     });
  std::vector<std::string> items;
  items.reserve(amounts.size());
  for (const auto& [i, amount] : amounts) {
    items.push_back(model.coordinates[i].name + (alike ? "" : " by " + NumberText(amount)));
  }
  return absl::StrCat("shifting ", Listed(items),
                      alike && alone && items.size() > 1 ? " together" : "");
}

}  // namespace

std::vector<Generator> GeneratorsOf(const Model& model, const std::vector<bool>& shifts) {
  std::vector<Generator> generators = ShiftGenerators(model, shifts);
  const std::array<Pairs, 3> named = NamedPairs(model);
  Pairs taken;
  for (int axis = 0; axis < 3; ++axis) {
    if (named[axis].size() > kMostSinglePairs) {
      generators.push_back({.pairs = named[axis], .axis = axis});
      continue;
    }
    for (const auto& [a, b] : named[axis]) {
      generators.push_back({.pairs = {{a, b}}, .axis = axis});
      taken.emplace_back(std::minmax(a, b));
    }
  }
  if (model.coordinates.size() > kMostForAnyPair) return generators;
  const std::vector<bool> shiftable = ShiftableCoordinates(model);
  for (int a = 0; a < std::ssize(shiftable); ++a) {
    for (int b = a + 1; b < std::ssize(shiftable); ++b) {
      if (shiftable[a] && shiftable[b] && std::ranges::count(taken, std::pair(a, b)) == 0) {
        generators.push_back({.pairs = {{a, b}}});
      }
    }
  }
  return generators;
}

Symmetry InWords(const Model& model, const std::vector<Term>& terms) {
  std::map<int, double> amounts;
  std::vector<std::string> planes;
  const std::optional<int> axis = terms.back().generator.axis;
  bool about_axis = axis.has_value();
  for (const auto& [generator, coefficient] : terms) {
    for (const int i : generator.shifted) amounts[i] += coefficient;
    for (auto [a, b] : generator.pairs) {
      about_axis = about_axis && generator.axis == axis && coefficient == 1;
      if (coefficient < 0) std::swap(a, b);
      planes.push_back(absl::StrCat(
          "(", model.coordinates[a].name, ", ", model.coordinates[b].name, ")",
          std::abs(coefficient) == 1 ? "" : " by " + NumberText(std::abs(coefficient))));
    }
  }
  if (planes.empty()) {
    std::vector<int> shifted;
    shifted.reserve(amounts.size());
    for (const auto& [i, amount] : amounts) shifted.push_back(i);
    const std::optional<int> along = AxisOfShift(model, shifted);
    if (along &&
        std::ranges::all_of(terms, [](const Term& term) { return term.coefficient == 1; })) {
      const std::string letter(1, "xyz"[*along]);
      return {Symmetry::Kind::kTranslation, "P_" + letter, "translation along " + letter};
    }
    return {Symmetry::Kind::kShift, "P", ShiftInWords(model, amounts, /*alone=*/true)};
  }
  Symmetry symmetry{Symmetry::Kind::kRotation, "J", "rotating " + Listed(planes)};
  if (axis && about_axis && planes.size() == NamedPairs(model)[*axis].size()) {
    const std::string letter(1, "xyz"[*axis]);
    symmetry.name = "L_" + letter;
    symmetry.motion = "rotation about " + letter;
  } else if (planes.size() > 1) {
    symmetry.motion += " together";
  }
  if (!amounts.empty())
    symmetry.motion += ", while " + ShiftInWords(model, amounts, /*alone=*/false);
  return symmetry;
}

}  // namespace atwood::symmetry_internal
