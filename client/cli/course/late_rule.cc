#include "client/cli/course/late_rule.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

constexpr std::pair<const char*, int64_t> kSecondsIn[] = {
    {"week", 604'800}, {"day", 86'400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};

// "day" or "3 days".
bool ReadSpan(absl::string_view text, google::protobuf::Duration& span) {
  text = absl::StripSuffix(absl::StripAsciiWhitespace(text), "s");
  for (const auto& [unit, seconds] : kSecondsIn) {
    if (!absl::ConsumeSuffix(&text, unit)) continue;
    int count = 1;
    if (!text.empty() && !absl::SimpleAtoi(text, &count)) return false;
    span.set_seconds(count * seconds);
    return count > 0;
  }
  return false;
}

// In the largest unit that divides it.
std::string SpanText(const google::protobuf::Duration& span) {
  for (const auto& [unit, seconds] : kSecondsIn) {
    if (span.seconds() % seconds == 0) return Counted(span.seconds() / seconds, unit);
  }
  return "";
}

}  // namespace

absl::StatusOr<v1::LateRule> ReadLateRule(const std::string& text) {
  const std::string plain = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{" per ", "/"}});
  const std::vector<absl::string_view> clauses = absl::StrSplit(plain, absl::MaxSplits(" for ", 1));
  const std::vector<absl::string_view> rate = absl::StrSplit(clauses[0], absl::MaxSplits('/', 1));
  absl::string_view share = absl::StripAsciiWhitespace(rate[0]);
  v1::LateRule rule;
  double percent = 0;
  if (absl::ConsumeSuffix(&share, "%") && absl::SimpleAtod(share, &percent) && percent >= 0 &&
      percent <= 100 && (rate.size() == 1 || ReadSpan(rate[1], *rule.mutable_period())) &&
      (clauses.size() == 1 || ReadSpan(clauses[1], *rule.mutable_limit()))) {
    rule.set_penalty(percent / 100);
    return rule;
  }
  return Mistake("--late", "a penalty such as 50%, 10%/day or \"10%/day for 3 days\", or none",
                 text);
}

std::string LateRuleText(const v1::LateRule& rule) {
  std::string text = absl::StrCat("A late answer loses ", 100 * rule.penalty(), "%");
  if (rule.has_period()) {
    absl::StrAppend(&text, " for each ", absl::StripPrefix(SpanText(rule.period()), "1 "),
                    " begun");
  }
  if (rule.has_limit()) absl::StrAppend(&text, ", and is taken for ", SpanText(rule.limit()));
  return absl::StrCat(text, ".");
}

}  // namespace atwood::cli::course_internal
