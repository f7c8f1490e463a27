#include "core/formula/statements/definitions.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formula/statements/entry_labels.h"

namespace atwood::statements {
namespace {

Tokens Whole(const Line& line) {
  Tokens tokens = line.left;
  if (!tokens.empty()) tokens.push_back(line.equals);
  tokens.insert(tokens.end(), line.right.begin(), line.right.end());
  return tokens;
}

Tokens Formula(const Line& line) { return line.named ? line.right : Whole(line); }

bool IsEnergy(const std::string& name) {
  return name == "T" || name == "V" || name == "K" || name == "U";
}

class Chooser {
 public:
  Chooser(const SourceText& source, std::vector<Line> lines, const AnswerContext& answer,
          const Scope& scope)
      : source_(source), answer_(answer), scope_(scope), runs_(answer.runs) {
    for (Line& line : lines) lines_.push_back({std::move(line)});
  }

  absl::StatusOr<Unframed> Choose() && {
    if (lines_.size() > kMostStatements) return SecondFormula(1);
    ATWOOD_RETURN_IF_ERROR(DropArguments());
    FindLabels();
    FindUses();
    const size_t main = MainLine();
    ATWOOD_ASSIGN_OR_RETURN(const std::vector<size_t> parts, Components(main));
    const std::set<size_t> needed = NeededBy(parts);
    Unframed unframed;
    for (size_t k = 0; k < lines_.size(); ++k) {
      if (needed.contains(k)) {
        unframed.statements.push_back(Whole(lines_[k]));
        unframed.defined.push_back(lines_[k].defines);
      } else if (std::ranges::count(parts, k) == 0 && !IsWorking(k, main, !needed.empty())) {
        return SecondFormula(k < main ? k + 1 : k);
      }
    }
    Tokens& formula = unframed.statements.emplace_back();
    for (const size_t k : parts) {
      if (!formula.empty()) formula.back().text = std::string(",");
      for (Token& token : Formula(lines_[k])) formula.push_back(std::move(token));
      unframed.labels.push_back(lines_[k].left);
    }
    if (parts.size() == 1) unframed.labels = TupleOfLabels(lines_[parts[0]].left);
    return unframed;
  }

 private:
  struct Entry : Line {
    std::string label;    // If `left` is one name.
    std::string defines;  // The label, or else its one unknown, as in `w^2 = k/m`.
    std::set<std::string> uses;
  };

  absl::Status SecondFormula(size_t k) const {
    return BadInput(source_.PlaceAt(lines_[k].begin), "a second formula starts here",
                    "this part takes just one");
  }

  // After `V(x) = ...`, both `V` and `V(x)` mean that formula.
  absl::Status DropArguments() {
    for (Entry& line : lines_) {
      const std::vector<Token> call = line.left;
      if (!line.named || call.size() < 4 || call[0].kind != Token::Kind::kName ||
          !call[1].Opens()) {
        continue;
      }
      line.left.resize(1);
      if (answer_.runs.Knows(call[0])) continue;
      for (Entry& other : lines_) ATWOOD_RETURN_IF_ERROR(DropArguments(call, other.right));
    }
    return absl::OkStatus();
  }

  absl::Status DropArguments(const std::vector<Token>& call, Tokens& tokens) const {
    Tokens kept;
    for (size_t i = 0; i < tokens.size(); ++i) {
      kept.push_back(tokens[i]);
      if (!tokens[i].IsName(call[0].text)) continue;
      const auto here = absl::MakeConstSpan(tokens).subspan(i, call.size());
      if (std::ranges::equal(here, call, {}, &Token::text, &Token::text)) {
        i += call.size() - 1;
        continue;
      }
      // Neither V(0) nor V'(x) is what it would be read as: a product, or a rate in time.
      if (tokens[i + 1].Is("'") ? call[2].text != "t"
                                : tokens[i + 1].Opens() && tokens[i + 1].begin == tokens[i].end) {
        return BadInput(source_.PlaceAt(tokens[i].begin),
                        Quoted(call[0].text) + " can be used only as it was defined",
                        "write out what this comes to");
      }
    }
    tokens = std::move(kept);
    return absl::OkStatus();
  }

  // Of several lines with one label, the last counts.
  void FindLabels() {
    std::map<std::string, size_t> last;
    for (size_t k = 0; k < lines_.size(); ++k) {
      Entry& line = lines_[k];
      if (!line.named || line.left.size() != 1) continue;
      const std::vector<std::string> names = runs_.NamesIn(line.left[0], false);
      if (names.size() != 1) runs_.Add(line.left[0].text, true, false);
      const std::string name = names.size() == 1 ? names[0] : line.left[0].text;
      if (name.back() == '\'') continue;
      line.label = name;
      last[name] = k;
    }
    std::vector<Entry> kept;
    for (size_t k = 0; k < lines_.size(); ++k) {
      if (lines_[k].label.empty() || last[lines_[k].label] == k) kept.push_back(lines_[k]);
    }
    lines_ = std::move(kept);
  }

  void FindUses() {
    std::vector<Tokens> bodies;
    bodies.reserve(lines_.size());
    for (const Entry& line : lines_)
      bodies.push_back(line.label.empty() ? Whole(line) : line.right);
    const std::vector<std::string> unknowns = AddUnknownNames(bodies, runs_, nullptr);
    for (size_t k = 0; k < lines_.size(); ++k) {
      for (std::string& name : NamesIn(bodies[k], runs_)) lines_[k].uses.insert(std::move(name));
    }
    for (size_t k = 0; k < lines_.size(); ++k) {
      Entry& line = lines_[k];
      line.defines = line.label;
      if (line.left.empty() || (!line.label.empty() && !IsDeclared(line.label))) continue;
      std::vector<std::string> own = unknowns;
      std::erase_if(own, [&](const std::string& name) { return !line.uses.contains(name); });
      // In `L = m w^2, where w^2 = ...`, it is the second line that defines w.
      if (own.size() == 1 && IsUsed(own[0], k) && (!line.named || MayDefineByName(k, own[0]))) {
        line.defines = own[0];
      }
    }
  }

  // Whether `k = m w^2` or `phi' = ...`, which could also be the formula, defines `unknown`.
  bool MayDefineByName(size_t k, const std::string& unknown) const {
    if (std::ranges::count(NamesIn(lines_[k].left, runs_), unknown) > 0) return true;
    return std::ranges::none_of(lines_, [&](const Entry& other) {
      return other.defines == unknown ||
             (!other.left.empty() && !other.named && other.uses.contains(unknown));
    });
  }

  bool IsDeclared(const std::string& name) const { return scope_.Find(name) != nullptr; }

  // Whether a line other than `k` uses `name`.
  bool IsUsed(const std::string& name, size_t k) const {
    return std::ranges::any_of(lines_, [&](const Entry& other) {
      return &other != &lines_[k] && other.uses.contains(name);
    });
  }

  bool UsesAnother(size_t k) const {
    return std::ranges::any_of(lines_, [&](const Entry& other) {
      return &other != &lines_[k] && lines_[k].uses.contains(other.defines);
    });
  }

  // Whether it is a formula that no other line needs.
  bool IsResult(size_t k) const {
    const Entry& line = lines_[k];
    return !line.aside && (line.left.empty() || line.named) && !IsUsed(line.defines, k);
  }

  size_t MainLine() const {
    size_t last = lines_.size() - 1;
    while (last > 0 && lines_[last].aside) --last;
    for (size_t k = last + 1; k-- > 0;) {
      if (lines_[k].left.empty()) return k;
    }
    // Where L is a length, the other lines use it, and yet `L = T - V` is the Lagrangian.
    const std::string& label = lines_[last].label;
    if (IsResult(last) || (IsDeclared(label) && UsesAnother(last))) return last;
    for (size_t k = last; k-- > 0;) {
      const bool leads_to_last = IsEnergy(lines_[k].label) && (label == "L" || label == "H");
      if (IsResult(k) && UsesAnother(k) && !leads_to_last) return k;
    }
    for (size_t k = last; k-- > 0;) {
      if (lines_[k].label == "L" && IsDeclared("L") && UsesAnother(k)) return k;
    }
    return last;
  }

  // The name on the left of line `k` with a * for its axis, and which axis that is.
  std::optional<std::pair<std::string, size_t>> AxisOf(size_t k) const {
    std::string name;
    for (const Token& token : lines_[k].left) name += token.text;
    for (const char* axes : {"xyz", "XYZ", "123"}) {
      const size_t at = name.find_last_of(axes);
      if (!lines_[k].named || at == std::string::npos) continue;
      const size_t axis = absl::string_view(axes).find(name[at]);
      name[at] = '*';
      std::erase(name, '_');
      return std::pair(name, axis);
    }
    return std::nullopt;
  }

  // The lines that make up the formula: `main` alone, unless each component has its own.
  absl::StatusOr<std::vector<size_t>> Components(size_t main) const {
    if (answer_.components == 0) return std::vector{main};
    const auto own = AxisOf(main);
    std::map<size_t, size_t> by_axis;
    std::vector<size_t> results;
    for (size_t k = 0; k < lines_.size(); ++k) {
      const auto axis = AxisOf(k);
      if (own && axis && axis->first == own->first) by_axis[axis->second] = k;
      if (IsResult(k) && lines_[k].named == lines_[main].named) results.push_back(k);
    }
    if (by_axis.size() > 1) {
      if (by_axis.rbegin()->first >= by_axis.size()) {
        return BadInput(source_.PlaceAt(lines_[main].begin), "a component is left out",
                        "give each, even if it is 0");
      }
      results.clear();
      for (const auto& [axis, k] : by_axis) results.push_back(k);
      return results;
    }
    const bool is_list =
        !lines_[main].named || results.size() == static_cast<size_t>(answer_.components);
    return is_list && !results.empty() ? results : std::vector{main};
  }

  // The definitions that `parts` rest on.
  std::set<size_t> NeededBy(const std::vector<size_t>& parts) const {
    std::set<size_t> needed;
    for (std::vector<size_t> pending = parts; !pending.empty();) {
      const size_t user = pending.back();
      pending.pop_back();
      for (size_t k = 0; k < lines_.size(); ++k) {
        const std::string& name = lines_[k].defines;
        const bool is_part = std::ranges::count(parts, k) > 0;
        if (is_part && (parts.size() == 1 || IsDeclared(name))) continue;
        if (k != user && lines_[user].uses.contains(name) && needed.insert(k).second) {
          pending.push_back(k);
        }
      }
    }
    return needed;
  }

  // Whether line `k`, which the formula does not need, can be passed over.
  bool IsWorking(size_t k, size_t main, bool among_definitions) const {
    const Entry& line = lines_[k];
    if (line.left.empty()) return false;
    // `x' = ...` is no definition, though the formula may have been meant to use it as one.
    if (line.named && line.label.empty() && !line.aside) {
      for (const std::string& name : NamesIn(line.left, runs_)) {
        const auto defines = [&](const Entry& other) { return other.defines == name; };
        if (IsDeclared(name) && IsUsed(name, k) && std::ranges::none_of(lines_, defines)) {
          return false;
        }
      }
    }
    if (among_definitions || line.aside || IsUsed(line.defines, k)) return true;
    // Beside a formula with no label, a line with one can only be a definition.
    if (lines_[main].left.empty() && !line.label.empty() && !IsDeclared(line.label)) return true;
    return line.uses.contains(lines_[main].label) ||
           (IsEnergy(line.label) && !IsDeclared(line.label)) ||
           (!line.label.empty() && UsesAnother(k));
  }

  const SourceText& source_;
  const AnswerContext& answer_;
  const Scope& scope_;
  NameRuns runs_;  // With the student's own.
  std::vector<Entry> lines_;
};

}  // namespace

absl::StatusOr<Unframed> ChooseFormula(const SourceText& source, std::vector<Line> lines,
                                       const AnswerContext& answer, const Scope& scope) {
  if (lines.size() == 1) return Unframed{{Formula(lines[0])}, {}, TupleOfLabels(lines[0].left)};
  return Chooser(source, std::move(lines), answer, scope).Choose();
}

}  // namespace atwood::statements
