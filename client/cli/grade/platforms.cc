#include "client/cli/grade/platforms.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/utf8.h"
#include "client/cli/grade/wording.h"
#include "client/cli/output/json.h"
#include "client/cli/terminal/plain_maths.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

// JSON's escapes can triple a text, and the results of all parts should stay under a megabyte.
constexpr size_t kMaxPartBytes = 3500, kMaxBytesOfParts = 64 * kMaxPartBytes;
constexpr size_t kMaxNameBytes = 200;
constexpr size_t kMaxProblemBytes = 80'000;

// Two problems of a sheet may have parts with the same title.
std::string NameOf(const v1::Problem& problem, int index) {
  const v1::ProblemPart& part = problem.parts(index);
  const std::string name = part.title().empty()         ? part.name()
                           : problem.problems().empty() ? part.title()
                                                        : part.name() + ": " + part.title();
  return utf8::Clipped(OneLine(name), kMaxNameBytes);
}

// Neither platform typesets a result.
std::string ResultText(v1::Grade grade) {
  grade.mutable_reading()->set_latex(PlainMaths(grade.reading().latex()));
  return GradeText(grade);
}

size_t BytesForPart(const HandIn& hand_in) {
  return std::min(kMaxPartBytes, kMaxBytesOfParts / hand_in.entries.size());
}

std::string Escaped(const std::string& text) {
  return absl::StrReplaceAll(text,
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// An image cannot run script, whatever its file holds.
std::string FiguresHtml(const v1::Problem& problem) {
  std::string html;
  for (const v1::Problem& each : problem.problems()) html += FiguresHtml(each);
  if (!problem.has_figure()) return html;
  const v1::ProblemFigure& figure = problem.figure();
  return absl::StrCat("<p>", Escaped(OneLine(problem.name())), "<br><img alt=\"",
                      Escaped(OneLine(figure.alt())),
                      "\" src=\"data:", Escaped(figure.media_type()), ";base64,",
                      absl::Base64Escape(figure.content()), "\"></p>");
}

std::string UnusedText(const HandIn& hand_in) {
  constexpr size_t kMostListed = 10;
  if (hand_in.unused.empty()) return "";
  std::string text = "These files were not read, since each part takes one file of its own name:";
  for (size_t i = 0; i < std::min(hand_in.unused.size(), kMostListed); ++i) {
    absl::StrAppend(&text, i == 0 ? " " : ", ", Quoted(hand_in.unused[i]));
  }
  if (hand_in.unused.size() > kMostListed) {
    absl::StrAppend(&text, " and ", hand_in.unused.size() - kMostListed, " more");
  }
  return text + ".\n";
}

// PrairieLearn has no way to mark a field as plain text, and a question may show it as it likes. So
// no tag is left in it.
std::string WithoutTags(const std::string& text, size_t most_bytes = kMaxPartBytes) {
  return utf8::Clipped(absl::StrReplaceAll(Printable(text), {{"<", "＜"}}), most_bytes);
}

}  // namespace

std::string GradescopeResults(const HandIn& hand_in) {
  Json tests = Json::array();
  for (int i = 0; i < hand_in.problem.parts_size(); ++i) {
    const v1::Grade& grade = *hand_in.entries[i].grade;
    tests.push_back({{"name", NameOf(hand_in.problem, i)},
                     {"name_format", "text"},
                     {"score", grade.points()},
                     {"max_score", grade.max_points()},
                     {"status", grade.verdict() == v1::VERDICT_CORRECT ? "passed" : "failed"},
                     {"output", utf8::Clipped(ResultText(grade), BytesForPart(hand_in))},
                     {"output_format", "text"}});
  }
  const std::string unused = UnusedText(hand_in);
  const std::string output =
      utf8::Clipped(absl::StrCat(unused, unused.empty() ? "" : "\n", ProblemText(hand_in.problem)),
                    kMaxProblemBytes);
  const std::string figures = FiguresHtml(hand_in.problem);
  return Dump({{"output", figures.empty()
                              ? output
                              : absl::StrCat("<pre>", Escaped(output), "</pre>", figures)},
               {"output_format", figures.empty() ? "text" : "html"},
               {"tests", tests}}) +
         "\n";
}

std::string PrairieLearnResults(const HandIn& hand_in) {
  Json tests = Json::array(), format_errors = Json::array();
  double points = 0, most = 0;
  for (int i = 0; i < hand_in.problem.parts_size(); ++i) {
    const Entry& entry = hand_in.entries[i];
    const v1::Grade& grade = *entry.grade;
    const std::string name = NameOf(hand_in.problem, i);
    if (grade.verdict() == v1::VERDICT_INVALID && !entry.missing) {
      format_errors.push_back(
          WithoutTags(absl::StrCat(name, ": ", grade.feedback()), BytesForPart(hand_in)));
    }
    tests.push_back(
        {{"name", WithoutTags(name)},
         {"points", grade.points()},
         {"max_points", grade.max_points()},
         {"message", entry.missing ? "Not answered."
                                   : WithoutTags(ResultText(grade), BytesForPart(hand_in))}});
    points += grade.points();
    most += grade.max_points();
  }
  if (std::ranges::all_of(hand_in.entries, &Entry::missing)) {
    format_errors.push_back("No part was answered.");
  }
  // A misnamed file is a slip that should cost no attempt either.
  const std::string unused = WithoutTags(UnusedText(hand_in));
  if (!unused.empty() && std::ranges::any_of(hand_in.entries, &Entry::missing)) {
    format_errors.push_back(unused);
  }
  if (!format_errors.empty()) {
    return Dump({{"gradable", false}, {"format_errors", format_errors}}) + "\n";
  }
  const bool all_correct = std::ranges::all_of(hand_in.entries, [](const Entry& entry) {
    return entry.grade->verdict() == v1::VERDICT_CORRECT;
  });
  const double score = most > 0 ? points / most : all_correct ? 1 : 0;
  return Dump({{"gradable", true}, {"score", score}, {"message", unused}, {"tests", tests}}) + "\n";
}

std::string HandInText(const HandIn& hand_in) {
  std::string text = UnusedText(hand_in);
  for (const Entry& entry : hand_in.entries) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", OneLine(entry.part), "\n",
                    GradeText(*entry.grade));
  }
  return text;
}

}  // namespace atwood::cli
