#include "core/data/headings/heading_parts.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/data/headings/heading_words.h"
#include "core/data/headings/typed_unit.h"
#include "core/formula/tokens/lexer.h"

namespace atwood {
namespace {

constexpr absl::string_view kRunWords[] = {"run", "trial", "data set", "dataset"};
constexpr absl::string_view kNoUnits[] = {"t", "-", "si", "si units"};
constexpr absl::string_view kTimeDivisors[] = {"s", "sec", "second", "ms", "min",
                                               "h", "s2",  "s^2",    "s²", "sec2"};
// As many as "kg_m2_per_s" has.
constexpr int kMaxUnitWords = 4;
// As many as "ESDIRK4" has.
constexpr size_t kMaxInitials = 6;

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

// Moves "Run #2", with any brackets around it, from `text` to `run`.
void TakeNumberedRun(std::string& text, std::string& run) {
  const std::string lower = absl::AsciiStrToLower(text);
  for (const absl::string_view word : kRunWords) {
    size_t begin = lower.find(word.data(), 0, word.size());
    if (begin == std::string::npos || (begin > 0 && absl::ascii_isalpha(lower[begin - 1])))
      continue;
    const size_t digits = lower.find_first_not_of(" #_", begin + word.size());
    if (digits == std::string::npos || !absl::ascii_isdigit(lower[digits])) continue;
    size_t end = std::min(lower.find_first_not_of("0123456789", digits), lower.size());
    absl::StrAppend(&run, text.substr(begin, end - begin));
    if (begin > 0 && absl::StrContains("([", text[begin - 1]) && end < text.size()) {
      --begin;
      ++end;
    }
    text.erase(begin, end - begin);
    const size_t first = text.find_first_not_of(" ,_-|");
    text = first == std::string::npos
               ? ""
               : text.substr(first, text.find_last_not_of(" ,_-|") + 1 - first);
    return;
  }
}

// Removes the bracket that ends `text`, and returns it.
std::optional<std::string> TakeBracket(std::string& text) {
  if (text.empty() || !absl::StrContains(")]", text.back())) return std::nullopt;
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    depth += absl::StrContains(")]", text[i]) ? 1 : absl::StrContains("([", text[i]) ? -1 : 0;
    if (depth > 0) continue;
    std::string bracket = text.substr(i);
    text = Trimmed(text.substr(0, i));
    return bracket;
  }
  return std::nullopt;
}

std::vector<std::string> WordsOf(absl::string_view text, absl::string_view marks) {
  return absl::StrSplit(text, absl::ByAnyChar(marks), absl::SkipEmpty());
}

// Whether `word` is a known method, or a few capitals and then an order, as "SSP3" is. "CM2" is
// not.
bool NamesMethod(absl::string_view word) {
  if (IsMethodWord(word)) return true;
  const absl::string_view letters = word.substr(0, word.find_last_not_of("0123456789") + 1);
  return letters.size() >= 2 && letters.size() <= kMaxInitials && letters.size() < word.size() &&
         std::ranges::all_of(letters, absl::ascii_isupper) && !ResemblesUnitName(letters) &&
         !ReadTypedUnit(absl::AsciiStrToLower(letters)).ok();
}

// What is left of `text`, from a bracket, without the words that plainly tell a method or make a
// remark: "cm" of "measured in cm", and nothing of "velocity Verlet". An unknown word is left,
// since it may be a misspelt unit, and its column must not be taken for SI units.
std::string WithoutRemark(const std::string& text) {
  if (const size_t equals = text.find('='); equals != std::string::npos) {
    return absl::StartsWithIgnoreCase(Trimmed(text), "unit") ? Trimmed(text.substr(equals + 1))
                                                             : "";
  }
  const std::vector<std::string> words = WordsOf(absl::StrReplaceAll(text, {{"–", "-"}}), " ");
  const auto is_remark = [](const std::string& part) {
    return NamesMethod(part) || IsRemarkWord(part) || IsNounOfLabel(part);
  };
  const auto is_known = [&](const std::string& part) {
    return is_remark(part) || IsJoiningWord(part) || absl::ascii_isdigit(part[0]);
  };
  std::vector<std::string> left;
  bool has_remark = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::vector<std::string> parts = WordsOf(words[i], "-_.");
    const bool is_last = i + 1 == words.size(), follows_in = i > 0 && words[i - 1] == "in";
    const bool is_label =
        (!is_last && IsNounOfLabel(words[i + 1]) && !ReadTypedUnit(words[i]).ok()) ||
        (i > 0 && IsNounOfLabel(words[i - 1]) && words[i].size() == 1);
    const bool remarks = std::ranges::any_of(parts, is_remark);
    has_remark = has_remark || remarks;
    if (is_label || (words[i] == "in" && !is_last)) continue;
    if (!std::ranges::all_of(parts, is_known) || (follows_in && !remarks)) left.push_back(words[i]);
  }
  // "100 steps" and "finite difference" are remarks, but "steps" and "10 cm" are not.
  const bool is_phrase = left.empty() && words.size() > 1 && IsJoiningWord(words.back());
  return has_remark || is_phrase ? absl::StrJoin(left, " ") : text;
}

// Reads a unit per time that may be spelt as part of an identifier: "rad/s" for "rad_s", and "m/s2"
// for "m_per_s2". Empty if `text` is no such unit.
std::string UnitPerTime(std::string text) {
  if (std::ranges::none_of(text, absl::ascii_islower)) absl::AsciiStrToLower(&text);
  absl::StrReplaceAll({{"_per_", "_"}, {"radps", "rad_s"}, {"degps", "deg_s"}}, &text);
  const auto is_time = [](absl::string_view word) {
    return std::ranges::count(kTimeDivisors, word) > 0;
  };
  std::string unit;
  for (const std::string& word : WordsOf(text, "_")) {
    absl::StrAppend(&unit, unit.empty() ? "" : is_time(word) ? "/" : " ", word);
  }
  const size_t slash = unit.rfind('/');
  if (slash == std::string::npos || !is_time(unit.substr(slash + 1))) return "";
  // These belong to the name, as in "omega_1_rad_s" and "time_in_s".
  const std::string first = unit.substr(0, unit.find_first_of(" /"));
  if (absl::ascii_isdigit(unit[0]) || first == "in") return "";
  return ReadTypedUnit(first).ok() && ReadTypedUnit(unit).ok() ? unit : "";
}

// The unit among the words in a bracket. Those on the method, such as "RK4" or "h = 0.1 s", are
// added to `run`.
std::string UnitBesideMethod(absl::string_view bracket, std::string& run) {
  std::string unit;
  for (const std::string& piece : WordsOf(UnitIn(bracket), ",;")) {
    const std::string left = WithoutRemark(piece);
    if (left != piece) run += piece;
    if (!left.empty()) absl::StrAppend(&unit, unit.empty() ? "" : ",", left);
  }
  const std::string per_time = absl::StrContains(unit, '_') ? UnitPerTime(unit) : "";
  return per_time.empty() ? UnitIn(unit) : per_time;
}

// Removes the brackets that end `text`, of which one may hold a unit.
void TakeBrackets(std::string& text, HeadingParts& parts) {
  for (std::string rest = text; const auto bracket = TakeBracket(rest); text = rest) {
    std::string unit = UnitBesideMethod(*bracket, parts.run);
    if (unit.empty()) continue;
    if (!parts.unit.empty()) return;
    parts.unit = std::move(unit);
  }
}

// Removes a last bracket such as "(mm:ss.00)", since the cells show as much.
void DropClockFormat(std::string& text) {
  std::string rest = text;
  const std::string format = absl::AsciiStrToLower(TakeBracket(rest).value_or(""));
  if (absl::StrContains(format, ":s") &&
      format.find_first_not_of("()[]hminsecf0:.,") == std::string::npos) {
    text = std::move(rest);
  }
}

// Capstone puts the name of the run, which may be any words, after the unit: "Angle (rad) Auto".
void TakeRunAfterUnit(std::string& text, std::string& run) {
  const size_t end = text.rfind(") ");
  if (end == std::string::npos || absl::StrContains(")]", text.back())) return;
  std::string title = text.substr(0, end + 1);
  const std::string unit = UnitIn(TakeBracket(title).value_or(""));
  const std::string rest = Trimmed(text.substr(end + 1));
  if (title.empty() || unit.empty() || !ReadColumnUnit(unit).ok() || SpeaksOfDerived(rest) ||
      rest.empty() || !absl::ascii_isalnum(rest[0])) {
    return;
  }
  run += rest;
  text.erase(end + 1);
}

void AddReadings(const std::string& title, const std::string& unit, bool is_guess,
                 HeadingParts& parts) {
  const std::string key = NameKey(title);
  parts.readings.push_back({title, key, unit, is_guess});
  if (std::string component = ComponentName(title); !component.empty()) {
    parts.readings.push_back({title, std::move(component), unit, true});
    return;
  }
  // "Angle theta" and "mass_A x" end in the name.
  const size_t blank = title.rfind(' ');
  if (!key.empty() || blank == std::string::npos || blank < 3 ||
      SpeaksOfDerived(title.substr(0, blank)))
    return;
  parts.readings.push_back({title, NameKey(title.substr(blank + 1)), unit, true});
}

// The longest unit per time that ends `text` is the likeliest: "omega_rad_s" holds no times.
void AddReadingsPerTime(const std::string& text, HeadingParts& parts) {
  std::string title, unit;
  size_t at = text.size();
  for (int words = 0; words < kMaxUnitWords && at > 0; ++words) {
    at = text.find_last_of(" _", at - 1);
    if (at == std::string::npos) break;
    if (std::string longer = UnitPerTime(text.substr(at + 1)); !longer.empty()) {
      title = text.substr(0, text.find_last_not_of(" _,/", at) + 1);
      unit = std::move(longer);
    }
  }
  if (!unit.empty()) AddReadings(std::string(absl::StripSuffix(title, " in")), unit, true, parts);
}

// With no unit in brackets, there may be one after the name.
void AddSplitReadings(const std::string& text, bool is_guess, HeadingParts& parts) {
  AddReadings(text, parts.unit, is_guess, parts);
  if (!parts.unit.empty()) return;
  AddReadingsPerTime(text, parts);
  for (const char* mark : {" in ", ",", "/", " ", "_"}) {
    const size_t at = mark[0] == '_' ? text.rfind(mark) : text.find(mark);
    if (at == std::string::npos) continue;
    const std::string unit = Trimmed(text.substr(at + absl::string_view(mark).size()));
    if (!unit.empty()) AddReadings(Trimmed(text.substr(0, at)), unit, true, parts);
  }
}

// "theta_rk4", "theta_ab2" and "Euler x".
void AddReadingsWithoutMethod(const std::string& text, HeadingParts& parts) {
  std::vector<std::string> kept;
  std::string method;
  for (std::string& word : WordsOf(text, " _")) {
    // A longer word with a number, or a first one, is a name such as "theta2".
    if (IsMethodWord(word) || (!kept.empty() && word.size() <= 4 && NamesMethod(word))) {
      method += word;
    } else {
      kept.push_back(std::move(word));
    }
  }
  if (method.empty() || kept.empty()) return;
  parts.run += method;
  AddSplitReadings(absl::StrJoin(kept, absl::StrContains(text, ' ') ? " " : "_"), true, parts);
}

}  // namespace

std::string NameKey(absl::string_view text) {
  std::string name = Trimmed(absl::StripSuffix(text, "(t)"));
  absl::string_view rest = name;
  const char* primes = "";
  if (absl::ConsumePrefix(&rest, "\\ddot") ||
      ((absl::ConsumeSuffix(&rest, "/dt^2") || absl::ConsumeSuffix(&rest, "/dt²")) &&
       (absl::ConsumePrefix(&rest, "d^2") || absl::ConsumePrefix(&rest, "d²")))) {
    primes = "''";
  } else if (rest = name;
             absl::ConsumePrefix(&rest, "\\dot") ||
             ((absl::ConsumeSuffix(&rest, "/dt") || absl::ConsumeSuffix(&rest, "_dt")) &&
              absl::ConsumePrefix(&rest, "d"))) {
    primes = "'";
  } else {
    rest = name;
  }
  name = PlainName(absl::StrReplaceAll(rest, {{"{", ""},
                                              {"}", ""},
                                              {" dot", "dot"},
                                              {" Dot", "dot"},
                                              {"_Dot", "dot"},
                                              {" DOT", "dot"},
                                              {"_DOT", "dot"},
                                              {"_DDOT", "ddot"}}))
             .value_or("");
  if (name.empty()) return name;
  absl::StrReplaceAll({{"_", ""}}, &name);
  rest = name;
  if (rest.size() > 4 && absl::ConsumeSuffix(&rest, "ddot"))
    return absl::StrCat(rest, "''", primes);
  if (rest.size() > 3 && absl::ConsumeSuffix(&rest, "dot")) return absl::StrCat(rest, "'", primes);
  return name + primes;
}

std::string UnitIn(absl::string_view text) {
  std::string unit = Trimmed(text);
  std::string outside = unit;
  if (TakeBracket(outside) && outside.empty()) unit = Trimmed(unit.substr(1, unit.size() - 2));
  if (absl::StartsWith(unit, "in ")) unit.erase(0, 3);
  return std::ranges::count(kNoUnits, absl::AsciiStrToLower(unit)) > 0 ? "" : unit;
}

HeadingParts TakeApart(absl::string_view heading) {
  HeadingParts parts;
  if (heading.size() > kMaxHeadingBytes) return parts;
  std::string text = Trimmed(absl::StrReplaceAll(heading, {{"$", ""},
                                                           {"（", "("},
                                                           {"）", ")"},
                                                           {"\u00a0", " "},
                                                           {"\u200b", ""},
                                                           {"\ufeff", ""},
                                                           {"\"", ""}}));
  if (text.size() > 2 && text.front() == '\'' && text.back() == '\'') {
    text = text.substr(1, text.size() - 2);
  }
  if (absl::EndsWith(text, ":")) text.pop_back();
  DropClockFormat(text);
  if (const size_t colon = text.rfind(':'); colon != std::string::npos) {
    parts.run = Trimmed(text.substr(0, colon));
    text = Trimmed(text.substr(colon + 1));
  }
  TakeNumberedRun(text, parts.run);
  TakeRunAfterUnit(text, parts.run);
  TakeBrackets(text, parts);
  // MATLAB turns "Time (s)" into "Time_s_".
  text = Trimmed(absl::StripSuffix(absl::StripSuffix(text, "/"), "_"));
  AddSplitReadings(text, false, parts);
  AddReadingsWithoutMethod(text, parts);
  return parts;
}

}  // namespace atwood
