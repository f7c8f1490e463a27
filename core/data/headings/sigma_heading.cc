#include "core/data/headings/sigma_heading.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/typed_text.h"
#include "core/data/headings/typed_unit.h"

namespace atwood::headings_internal {
namespace {

// In lower case, each before any that it begins or ends with. They may come before a name or after.
constexpr absl::string_view kSigmaWords[] = {"standard uncertainty",
                                             "standard deviation",
                                             "standard error",
                                             "uncertainties",
                                             "uncertainty",
                                             "unsicherheit",
                                             "incertitude",
                                             "incertidumbre",
                                             "std dev",
                                             "std_dev",
                                             "std err",
                                             "std_err",
                                             "stddev",
                                             "stderr",
                                             "stdev",
                                             "errors",
                                             "error",
                                             "erreur",
                                             "fehler",
                                             "uncert",
                                             "sigma",
                                             "sig",
                                             "unc",
                                             "err",
                                             "std",
                                             "sd",
                                             "σ",
                                             "±",
                                             "+/-",
                                             "+-"};
// These only come before a name.
constexpr absl::string_view kDoubtfulPrefixes[] = {"delta", "Δ", "∆", "δ", "d", "u", "s", "e"};

absl::string_view WithoutJoints(absl::string_view text) {
  const size_t first = text.find_first_not_of(" _-.");
  if (first == absl::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(" _-.") + 1 - first);
}

// What follows a word such as "sigma": "x (mm)" of "_x (mm)", " in x (mm)" and "(x) (mm)".
SigmaHeading AfterPrefix(absl::string_view rest) {
  if (absl::StartsWith(rest, "(")) {
    if (const size_t end = ClosingBracket(rest, 0); end != std::string::npos) {
      const absl::string_view inside = rest.substr(1, end - 1);
      // "Error(mm)" has a unit there, but `h` and `s` are likelier to be names.
      if (inside != "h" && inside != "s" && inside != "l" && ReadTypedUnit(inside).ok())
        return {std::string(rest), true};
      return {absl::StrCat(inside, rest.substr(end + 1))};
    }
  }
  rest = WithoutJoints(rest);
  for (const absl::string_view word : {"in ", "of ", "on ", "in_", "of_"}) {
    absl::ConsumePrefix(&rest, word);
  }
  return {std::string(rest), rest.empty() || absl::StrContains("([/", rest[0])};
}

std::optional<SigmaHeading> ReadWithoutRun(absl::string_view text) {
  for (const absl::string_view word : kSigmaWords) {
    if (absl::StartsWithIgnoreCase(text, word)) return AfterPrefix(text.substr(word.size()));
  }
  const std::string lower = absl::AsciiStrToLower(text);
  for (const absl::string_view word : kSigmaWords) {
    const size_t at = lower.rfind(word.data(), std::string::npos, word.size());
    if (at == std::string::npos || absl::ascii_isalpha(lower[at + word.size()])) continue;
    const absl::string_view after = text.substr(at + word.size());
    absl::string_view before = text.substr(0, at);
    if (absl::StartsWith(after, ")") && absl::ConsumeSuffix(&before, "(")) {
      return SigmaHeading{absl::StrCat(WithoutJoints(before), after.substr(1))};
    }
    return SigmaHeading{absl::StrCat(WithoutJoints(before), after)};
  }
  for (const absl::string_view prefix : kDoubtfulPrefixes) {
    if (!absl::StartsWithIgnoreCase(text, prefix)) continue;
    SigmaHeading heading = AfterPrefix(text.substr(prefix.size()));
    heading.is_doubtful = !absl::StartsWith(text, "u(");
    if (!heading.is_bare) return heading;
  }
  return std::nullopt;
}

}  // namespace

std::string WithoutTolerance(absl::string_view heading) {
  constexpr absl::string_view kSign = "±";
  const size_t sign = heading.find(kSign);
  const size_t number =
      sign == std::string::npos ? sign : heading.find_first_not_of(' ', sign + kSign.size());
  if (number == std::string::npos || !absl::ascii_isdigit(heading[number]))
    return std::string(heading);
  const size_t end = std::min(heading.find_first_not_of("0123456789.,", number), heading.size());
  const absl::string_view before = absl::StripTrailingAsciiWhitespace(heading.substr(0, sign));
  const absl::string_view after = absl::StripLeadingAsciiWhitespace(heading.substr(end));
  // Here any unit that follows is only that of the tolerance.
  if (absl::EndsWith(before, ")") || absl::EndsWith(before, "]")) return std::string(before);
  return absl::StrCat(before, absl::EndsWith(before, "(") || after.empty() ? "" : " ", after);
}

std::optional<SigmaHeading> ReadSigmaHeading(absl::string_view heading) {
  if (heading.size() > kMaxHeadingBytes) return std::nullopt;
  const std::string plain = absl::StrReplaceAll(
      heading,
      {{"$", ""}, {"{", ""}, {"}", ""}, {"\\sigma", "σ"}, {"\\Delta", "Δ"}, {"\\pm", "±"}});
  const size_t after_run = plain.rfind(':') + 1;
  std::optional<SigmaHeading> read =
      ReadWithoutRun(absl::StripAsciiWhitespace(absl::string_view(plain).substr(after_run)));
  if (read) read->rest.insert(0, plain, 0, after_run);
  return read;
}

}  // namespace atwood::headings_internal
