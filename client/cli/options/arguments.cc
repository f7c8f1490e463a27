#include "client/cli/options/arguments.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "client/cli/options/methods.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

// Dividing by 1000 gives 9 ms the same double as 0.009, which multiplying by 0.001 does not.
struct TimeUnit {
  absl::string_view suffix;
  double multiplier = 1;
  double divisor = 1;
};
constexpr TimeUnit kTimeUnits[] = {{""},           {"s"},          {"ms", 1, 1e3}, {"us", 1, 1e6},
                                   {"µs", 1, 1e6}, {"μs", 1, 1e6}, {"min", 60},    {"h", 3600}};

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

// Splits at the commas outside parentheses, so that atan2(y, x) is one value.
void ReadList(absl::string_view text, v1::ValueList& list) {
  if (Trimmed(text).empty()) return;
  int depth = 0;
  size_t begin = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (text[i] != ',' || depth > 0) continue;
    list.add_values(Trimmed(text.substr(begin, i - begin)));
    begin = i + 1;
  }
  list.add_values(Trimmed(text.substr(begin)));
}

absl::Status ReadAxis(absl::string_view text, v1::Axis& axis) {
  constexpr char kForms[] = "NAME=FIRST:LAST:COUNT, NAME=FIRST:LAST:COUNT:log or NAME=V1,V2,...";
  const size_t equals = text.find('=');
  if (equals == absl::string_view::npos) return Mistake("--vary", kForms, text);
  axis.set_name(Trimmed(text.substr(0, equals)));
  const std::vector<absl::string_view> parts = absl::StrSplit(text.substr(equals + 1), ':');
  if (parts.size() == 1) {
    ReadList(parts[0], *axis.mutable_list());
    return absl::OkStatus();
  }
  v1::Range& range = *axis.mutable_range();
  range.set_logarithmic(parts.size() == 4 && Trimmed(parts[3]) == "log");
  if (parts.size() != 3 && !range.logarithmic()) return Mistake("--vary", kForms, text);
  range.set_first(Trimmed(parts[0]));
  range.set_last(Trimmed(parts[1]));
  int64_t count = 0;
  if (!absl::SimpleAtoi(parts[2], &count)) {
    return Mistake("--vary", "FIRST:LAST:COUNT, where COUNT is the whole number of values", text);
  }
  range.set_count(count);
  return absl::OkStatus();
}

absl::Status ReadNumber(absl::string_view flag, absl::string_view wanted,
                        const std::optional<std::string>& text,
                        absl::FunctionRef<void(double)> set) {
  if (!text) return absl::OkStatus();
  double number = 0;
  if (!absl::SimpleAtod(*text, &number)) return Mistake(flag, wanted, *text);
  set(number);
  return absl::OkStatus();
}

}  // namespace

absl::Status Mistake(absl::string_view flag, absl::string_view wanted, absl::string_view text) {
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " takes ", wanted, ", but got ", Quoted(text)));
}

absl::Status ReadTime(absl::string_view flag, const std::optional<std::string>& text,
                      absl::FunctionRef<void(double)> set) {
  if (!text) return absl::OkStatus();
  for (const TimeUnit& unit : kTimeUnits) {
    absl::string_view digits = absl::StripAsciiWhitespace(*text);
    double number = 0;
    if (absl::ConsumeSuffix(&digits, unit.suffix) && absl::SimpleAtod(digits, &number)) {
      set(number * unit.multiplier / unit.divisor);
      return absl::OkStatus();
    }
  }
  return Mistake(flag, "a time such as 2.5, 10ms or 1min", *text);
}

absl::Status ReadTolerance(absl::string_view flag, const std::optional<std::string>& text,
                           absl::FunctionRef<void(double)> set) {
  return ReadNumber(flag, "a number such as 1e-12", text, set);
}

absl::Status ReadSpeed(const std::optional<std::string>& text,
                       absl::FunctionRef<void(double)> set) {
  return ReadNumber("--speed", "a multiple of real time, such as 1 or 0.25", text, set);
}

absl::Status ReadIntegrator(const MotionOptions& options, v1::Integrator& integrator) {
  ATWOOD_ASSIGN_OR_RETURN(integrator, ParseMethod(options.method));
  if (options.stages) {
    int stages = 0;
    if (!absl::SimpleAtoi(*options.stages, &stages)) {
      return Mistake("--stages", "a whole number from 1 to 8", *options.stages);
    }
    if (integrator.has_stages() && integrator.stages() != stages) {
      return absl::InvalidArgumentError(absl::StrCat("--stages ", stages, " contradicts --method ",
                                                     options.method, "; leave it out"));
    }
    integrator.set_stages(stages);
  }
  absl::Status status = ReadTolerance("--tolerance", options.tolerance, [&](double tolerance) {
    integrator.set_tolerance(tolerance);
  });
  status.Update(ReadTime("--step", options.step, [&](double h) { integrator.set_step(h); }));
  return status;
}

absl::Status ReadAxes(const std::vector<std::string>& texts,
                      google::protobuf::RepeatedPtrField<v1::Axis>& axes) {
  absl::Status status;
  for (const std::string& text : texts) status.Update(ReadAxis(text, *axes.Add()));
  return status;
}

absl::Status ReadColumnChoices(const std::vector<std::string>& texts,
                               google::protobuf::RepeatedPtrField<v1::ColumnChoice>& choices) {
  for (const std::string& text : texts) {
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(text, absl::MaxSplits('=', 1));
    const absl::string_view name = sides.first.substr(0, sides.first.find_first_of("(["));
    v1::ColumnChoice& choice = *choices.Add();
    choice.set_name(Trimmed(name));
    choice.set_unit(Trimmed(sides.first.substr(name.size())));
    choice.set_column(Trimmed(sides.second));
    if (choice.name().empty() || choice.column().empty()) {
      return Mistake("--column", "NAME=HEADING or NAME=NUMBER", text);
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood::cli
