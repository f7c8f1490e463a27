#include "core/grading/mode/relations.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/statements/entry_labels.h"

namespace atwood::mode_internal {
namespace {

using Range = CompoundText::Range;

class Solver {
 public:
  Solver(const CompoundText& text, const std::vector<std::string>& coordinates)
      : text_(text), coordinates_(coordinates), rules_(coordinates.size()) {}

  // Returns whether there is one name for each coordinate, and some are related to others.
  bool FindAmplitudes(absl::Span<const Range> relations, const AnswerReader& reader) {
    std::vector<statements::EntryLabel> labels;
    std::vector<std::string> names;
    bool related = false;
    for (const Range relation : relations) {
      for (size_t at = relation.begin; at < relation.end; ++at) {
        const Token& token = text_[at];
        if (token.kind != Token::Kind::kName) continue;
        const std::optional<std::string> coordinate = Respell(token.text, coordinates_);
        if (!coordinate && (reader.Knows(token) || FindFunction(token.text) != nullptr)) continue;
        const std::string name = coordinate.value_or(token.text);
        const size_t index = std::ranges::find(names, name) - names.begin();
        if (index == coordinates_.size()) return false;
        if (index == names.size()) {
          names.push_back(name);
          labels.push_back({token});
        }
        amplitudes_[at] = index;
        related = related || at > relation.begin;
      }
    }
    if (!related || labels.size() != coordinates_.size()) return false;
    const auto places = statements::PlacesOfLabels(labels, coordinates_, {});
    if (!places.ok() || places->empty()) return false;
    for (auto& [at, index] : amplitudes_) index = (*places)[index];
    return true;
  }

  bool Add(Range relation) {
    std::vector<Range> sides = {relation};
    for (size_t at = relation.begin; at < relation.end; at = text_.After(at)) {
      if (!text_[at].Is("=")) continue;
      sides.back().end = at;
      sides.push_back({at + 1, relation.end});
    }
    for (size_t k = 1; k < sides.size(); ++k) {
      if (!Define(sides[k - 1], sides[k]) && !Define(sides[k], sides[k - 1])) return false;
    }
    return sides.size() > 1;
  }

  std::optional<std::vector<SourceText>> Entries() const {
    if (std::ranges::count_if(rules_, [](const Rule& rule) { return rule.value.empty(); }) > 1) {
      return std::nullopt;
    }
    std::vector<SourceText> entries;
    size_t room = kMaxAnswerBytes;
    for (size_t k = 0; k < rules_.size(); ++k) {
      SourceText entry = text_.TextOf(rules_[k].value);
      entry.text.clear();
      if (!Write(k, 0, entry.text, room)) return std::nullopt;
      entries.push_back(std::move(entry));
    }
    return entries;
  }

 private:
  struct Rule {
    Range value;
    std::optional<size_t> times;  // The amplitude below the line of a ratio.
  };

  // Takes `side = value` as the rule for the amplitude that is `side`, or is above its line.
  bool Define(Range side, Range value) {
    std::vector<size_t> named;
    bool divides = false;
    for (size_t at = side.begin; at < side.end; ++at) {
      const Token& token = text_[at];
      if (amplitudes_.contains(at)) {
        named.push_back(amplitudes_.at(at));
      } else if (!divides && (named.empty() ? token.Is("\\frac") : token.Is("/"))) {
        divides = true;
      } else if (!token.Opens() && !token.Closes()) {
        return false;
      }
    }
    if (named.size() != (divides ? 2U : 1U) || value.empty() || !rules_[named[0]].value.empty()) {
      return false;
    }
    rules_[named[0]].value = value;
    if (divides) rules_[named[0]].times = named[1];
    return true;
  }

  // It fails on rules that go in a circle, or that take more than `room` bytes.
  bool Write(size_t amplitude, size_t depth, std::string& out, size_t& room) const {
    const auto& [value, times] = rules_[amplitude];
    if (value.empty()) {
      out += 'A';
      return true;
    }
    const SourceText typed = text_.TextOf(value);
    if (depth > rules_.size() || typed.text.size() > room) return false;
    room -= typed.text.size();
    const auto write_factor = [&](size_t other) {
      out += '(';
      const bool written = Write(other, depth + 1, out, room);
      out += ')';
      return written;
    };
    if (times && !write_factor(*times)) return false;
    if (times) out += '(';
    size_t done = 0;
    for (size_t at = value.begin; at < value.end; ++at) {
      if (!amplitudes_.contains(at)) continue;
      const size_t begin = std::max(done, text_[at].begin - typed.file_offset);
      out.append(typed.text, done, begin - done);
      if (!write_factor(amplitudes_.at(at))) return false;
      done = std::min(typed.text.size(), text_[at].end - typed.file_offset);
    }
    absl::StrAppend(&out, typed.text.substr(done), times ? ")" : "");
    return true;
  }

  const CompoundText& text_;
  const std::vector<std::string>& coordinates_;
  std::map<size_t, size_t> amplitudes_;  // For each token that is one, its coordinate.
  std::vector<Rule> rules_;              // For each coordinate.
};

}  // namespace

std::optional<std::vector<SourceText>> SolveRelations(const CompoundText& text,
                                                      absl::Span<const Range> relations,
                                                      const AnswerReader& reader,
                                                      const std::vector<std::string>& coordinates) {
  Solver solver(text, coordinates);
  if (!solver.FindAmplitudes(relations, reader)) return std::nullopt;
  for (const Range relation : relations) {
    if (!solver.Add(relation)) return std::nullopt;
  }
  return solver.Entries();
}

}  // namespace atwood::mode_internal
