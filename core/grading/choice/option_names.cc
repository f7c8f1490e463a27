#include "core/grading/choice/option_names.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"

namespace atwood {
namespace {

constexpr size_t kMaxAnswerBytes = size_t{16} << 10;

// `text` with single spaces, and without what may stand round a name: "(B)", "'hoop'", "A hoop.".
std::string Tidied(absl::string_view text) {
  constexpr char kOpening[] = " ([{\"'`", kClosing[] = " )]}\"'`.";
  std::string tidy =
      absl::StrJoin(absl::StrSplit(absl::StrReplaceAll(text, {{"\u00a0", " "}, {"$", ""}}),
                                   absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()),
                    " ");
  tidy.erase(tidy.find_last_not_of(kClosing) + 1);
  return tidy.erase(0, tidy.find_first_not_of(kOpening));
}

std::string Folded(absl::string_view text) { return absl::AsciiStrToLower(Tidied(text)); }

// The ways to name the options. An exact spelling comes first, and then a tidied one, and then one
// in any case. A spelling that two options share at its level names neither.
class Spellings {
 public:
  void Add(absl::string_view name, int option) {
    const std::vector<std::string> forms = FormsOf(name);
    for (size_t level = 0; level < forms.size(); ++level) {
      options_[{level, forms[level]}].insert(option);
    }
  }

  void AddLabel(absl::string_view label, int option) {
    Add(label, option);
    labels_[Folded(label)] = option;
  }

  std::optional<int> FindLabel(absl::string_view typed) const {
    const auto found = labels_.find(Folded(typed));
    return found == labels_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<int> Find(absl::string_view typed) const {
    const std::vector<std::string> forms = FormsOf(typed);
    for (size_t level = 0; level < forms.size(); ++level) {
      const auto found = options_.find({level, forms[level]});
      if (found == options_.end() || forms[level].empty()) continue;
      return found->second.size() == 1 ? std::optional(*found->second.begin()) : std::nullopt;
    }
    return std::nullopt;
  }

 private:
  static std::vector<std::string> FormsOf(absl::string_view text) {
    return {std::string(absl::StripAsciiWhitespace(text)), Tidied(text), Folded(text)};
  }

  std::map<std::pair<size_t, std::string>, std::set<int>> options_;
  std::map<std::string, int> labels_;
};

Spellings SpellingsFor(const Part& part, const Answer& answer) {
  const std::vector<std::string> labels = OptionLabels(part);
  const bool takes_keys = answer.option_order.empty() || !TellingKey(part);
  std::vector<std::string> texts = answer.option_texts;
  if (texts.empty()) {
    for (const ChoiceOption& option : part.options) texts.push_back(option.text.text);
  }
  Spellings spellings;
  for (int place = 0; place < std::ssize(labels); ++place) {
    const int i = answer.option_order.empty() ? place : answer.option_order[place];
    spellings.AddLabel(labels[place], i);
    spellings.Add(texts[i], i);
    for (const char* mark : {". ", ") ", ": ", " "}) {
      spellings.Add(absl::StrCat(labels[place], mark, texts[i]), i);
    }
    // What a student can see comes before a key that is spelt the same.
    const std::string& key = part.options[i].key.text;
    const auto is_key = [&](const std::string& text) {
      return &text != &texts[i] && Folded(text) == Folded(key);
    };
    if (takes_keys && std::ranges::none_of(texts, is_key)) spellings.Add(key, i);
  }
  return spellings;
}

// Only labels may be parted by mere spaces: "A ball" is not the label A and the key `ball`.
std::optional<std::string> PickLabels(const std::string& text, const Spellings& spellings,
                                      std::set<int>& picked) {
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (const std::optional<int> option = spellings.FindLabel(word)) {
      picked.insert(*option);
    } else if (word != "and" && word != "&") {
      return text;
    }
  }
  return std::nullopt;
}

// Takes `text` whole if that names an option, or else cuts it at the first of `separators`, and so
// on with each piece. Returns the first piece that names nothing.
std::optional<std::string> Pick(absl::string_view text,
                                absl::Span<const absl::string_view> separators,
                                const Spellings& spellings, std::set<int>& picked) {
  if (const std::optional<int> option = spellings.Find(text)) {
    picked.insert(*option);
    return std::nullopt;
  }
  if (separators.empty()) return PickLabels(Tidied(text), spellings, picked);
  for (const absl::string_view piece : absl::StrSplit(text, separators.front())) {
    if (auto unknown = Pick(piece, separators.subspan(1), spellings, picked)) return unknown;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> OptionLabels(const Part& part) {
  std::set<std::string> taken;
  for (const ChoiceOption& option : part.options) {
    taken.insert({Folded(option.key.text), Folded(option.text.text)});
  }
  const auto is_taken = [&](const std::string& label) { return taken.contains(Folded(label)); };
  // No two schemes share a label, so there are more of them than can be taken.
  for (int scheme = 0;; ++scheme) {
    std::vector<std::string> labels;
    labels.reserve(part.options.size());
    for (int place = 0; place < std::ssize(part.options); ++place) {
      labels.push_back(scheme == 0 ? std::string(1, static_cast<char>('A' + place))
                                   : absl::StrCat(std::string(scheme - 1, 'A'), place + 1));
    }
    if (std::ranges::none_of(labels, is_taken)) return labels;
  }
}

std::optional<SourceText> TellingKey(const Part& part) {
  constexpr absl::string_view kTelling[] = {"right", "correct",  "true",  "good",      "ok",
                                            "key",   "answer",   "wrong", "incorrect", "false",
                                            "bad",   "solution", "trap",  "distractor"};
  const auto depends_on_values = [](const ChoiceOption& each) { return !each.when.empty(); };
  if (std::ranges::any_of(part.options, depends_on_values)) return std::nullopt;
  const bool has_left = std::ranges::any_of(
      part.options, [](const ChoiceOption& each) { return Folded(each.key.text) == "left"; });
  for (const ChoiceOption& option : part.options) {
    const std::string key = Folded(option.key.text);
    const std::string word = key.substr(0, key.find_first_of("0123456789_- ."));
    // `right: To the right` and `true: True` only repeat what a student sees.
    if (std::ranges::count(kTelling, word) > 0 && !(word == "right" && has_left) &&
        !absl::StrContains(Folded(option.text.text), word)) {
      return option.key;
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<int>> PickedOptions(const Part& part, const Answer& answer) {
  const std::vector<std::string> labels = OptionLabels(part);
  const std::string fix = absl::StrCat("give an option's label, from ", Quoted(labels.front()),
                                       " to ", Quoted(labels.back()));
  if (answer.content.size() > kMaxAnswerBytes) return BadInput({}, "the answer is too long", fix);
  const std::string text = utf8::Repaired(answer.content);
  std::set<int> picked;
  const std::optional<std::string> unknown =
      Pick(text, {"\n", ";", ",", " and "}, SpellingsFor(part, answer), picked);
  if (unknown && Folded(text) == "none") return std::vector<int>();
  if (unknown) return BadInput({}, Quoted(*unknown) + " is not one of the options", fix);
  if (picked.empty()) return BadInput({}, "the answer is empty", fix);
  return std::vector(picked.begin(), picked.end());
}

}  // namespace atwood
