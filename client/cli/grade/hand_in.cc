#include "client/cli/grade/hand_in.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "client/cli/grade/class_layout.h"
#include "client/cli/options/files.h"
#include "client/cli/output/json.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

namespace fs = std::filesystem;

// PrairieLearn's repeats every uploaded file, in base 64.
constexpr size_t kMaxMetadataBytes = size_t{256} << 20;

// Null if there is none.
const Json& Member(const Json& object, const std::string& name) {
  static const Json* const none = new Json();
  return object.is_object() && object.contains(name) ? object[name] : *none;
}

absl::StatusOr<Json> ReadMetadata(const GradeOptions& options) {
  if (!options.metadata) return Json();
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string bytes,
      ReadBytes(*options.metadata, OneLine(*options.metadata), kMaxMetadataBytes));
  Json metadata = Json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  if (metadata.is_object()) return metadata;
  return absl::InvalidArgumentError(Quoted(*options.metadata) + " is not a JSON object");
}

// At least one, in order.
absl::StatusOr<std::set<std::string>> StudentsOf(const GradeOptions& options,
                                                 const Json& metadata) {
  if (options.student || !options.metadata) return std::set{options.student.value_or("")};
  if (options.format == "prairielearn") {
    const Json& student = Member(Member(metadata, "params"), "student");
    if (student.is_null()) return std::set{std::string()};
    return std::set{student.is_string() ? student.get<std::string>() : Dump(student)};
  }
  const Json& users = Member(metadata, "users");
  // An instructor's test of the autograder belongs to nobody.
  if (users.is_array() && users.empty()) return std::set{std::string("test")};
  std::set<std::string> emails;
  for (const Json& user : users) {
    if (const Json& email = Member(user, "email"); email.is_string() && email != "") {
      emails.insert(email.get<std::string>());
    }
  }
  if (!emails.empty()) return emails;
  return absl::InvalidArgumentError(Quoted(*options.metadata) +
                                    " has no user with an email; pass --student");
}

// What was typed into PrairieLearn's field of that name. Some of its elements parse the text, and
// then it is kept only among the raw answers.
std::string TypedAnswer(const Json& metadata, const std::string& part) {
  const Json& parsed = Member(Member(metadata, "submitted_answers"), part);
  const Json& raw = Member(Member(metadata, "raw_submitted_answers"), part);
  if (parsed.is_string()) return parsed.get<std::string>();
  if (raw.is_string()) return raw.get<std::string>();
  return parsed.is_number() ? Dump(parsed) : "";
}

// Sorted. Links are left out, since a student's repository could have one to the assignment; and so
// is what systems and editors put into a folder by themselves.
absl::StatusOr<std::vector<fs::path>> FilesIn(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator next(folder, error), end; !error && next != end;
       next.increment(error)) {
    const std::string name = next->path().filename();
    if (name.starts_with('.') || name.ends_with('~') || name == "__MACOSX") {
      next.disable_recursion_pending();
    } else if (fs::is_regular_file(next->symlink_status(error))) {
      files.push_back(next->path());
    }
  }
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read the folder ", Quoted(folder), ": ", error.message()));
  }
  std::ranges::sort(files);
  return files;
}

// Passes over extensions, and the " (2)" of a second download. Null if it is named for no part.
const v1::ProblemPart* PartOfName(const v1::Problem& problem, std::string name) {
  for (;; name.resize(name.find_last_of(".("))) {
    if (const v1::ProblemPart* part = grade_internal::PartCalled(problem, name)) return part;
    if (name.find_first_of(".(") == std::string::npos) return nullptr;
  }
}

// In a sheet, cylinder/speed.txt is as good as cylinder.speed.txt.
const v1::ProblemPart* PartOfFile(const v1::Problem& problem, const fs::path& file) {
  const v1::ProblemPart* part = PartOfName(problem, file.filename());
  const std::string folder = file.parent_path().filename();
  if (part != nullptr || std::ranges::count(problem.problems(), folder, &v1::Problem::name) == 0) {
    return part;
  }
  return PartOfName(problem, absl::StrCat(folder, ".", file.filename().string()));
}

// The script that made a table, or a plot of it, may lie beside it under the same name.
bool HasPlainExtension(const fs::path& file) {
  constexpr absl::string_view kPlain[] = {"", ".txt", ".csv", ".tsv", ".dat"};
  return std::ranges::count(kPlain, absl::AsciiStrToLower(file.extension().string())) > 0;
}

// A workbook or an archive comes after plain text, and before anything else.
int Preference(const fs::path& file) {
  if (HasPlainExtension(file)) return 2;
  const std::string extension = absl::AsciiStrToLower(file.extension().string());
  return extension == ".xlsx" || extension == ".zip" ? 1 : 0;
}

// The text of a small file in which no line is a row of numbers alone. Otherwise empty.
std::string ValuesIn(const fs::path& file) {
  constexpr size_t kMaxValuesBytes = 4096;
  if (!HasPlainExtension(file)) return "";
  const std::string bytes = ReadBytes(file, "", kMaxValuesBytes).value_or("");
  const std::string text = utf8::DecodeLines(bytes).value_or(utf8::Decoded()).text;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    const bool is_row = line.find_first_not_of("0123456789eE+-.,; \t\"") == absl::string_view::npos;
    if (is_row && !absl::StrContains(line, "+-")) return "";
  }
  return bytes.size() > kMaxValuesBytes ? "" : text;
}

// Beside a file with its table, the values of a fit are typed, or are in another file, which is
// then taken out of `files`.
void FindFittedValues(std::vector<fs::path>& files, Entry& entry) {
  if (files.empty()) return;
  entry.fitted_values = std::exchange(entry.text, "");
  if (files.size() == 1 || !absl::StripAsciiWhitespace(entry.fitted_values).empty()) return;
  for (auto file = files.begin(); file != files.end(); ++file) {
    entry.fitted_values = ValuesIn(*file);
    if (entry.fitted_values.empty()) continue;
    files.erase(file);
    return;
  }
}

void ChooseFile(const v1::ProblemPart& part, const std::vector<fs::path>& files,
                const std::string& folder, Entry& entry) {
  const auto name = [&](int i) { return Quoted(files[i].lexically_relative(folder).string()); };
  if (files.size() == 1) {
    entry.path = files.front();
  } else if (files.empty()) {
    const char* extension = TakesTable(part) ? ".csv" : ".txt";
    entry.missing = true;
    entry.grade = InvalidGrade(absl::StrCat("No answer was found. Hand it in as a file named ",
                                            Quoted(part.name() + extension), "."),
                               part.points());
  } else {
    entry.grade = InvalidGrade(
        absl::StrCat("Both ", name(0), " and ", name(1), " could be the answer. Hand in only one."),
        part.points());
  }
}

// An entry whose file is missing or in doubt has a grade that explains it.
absl::StatusOr<HandIn> ReadHandIn(const GradingSession& grading, const GradeOptions& options,
                                  const Json& metadata, const std::string& student) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<fs::path> files, FilesIn(*options.submission));
  ATWOOD_ASSIGN_OR_RETURN(v1::Problem problem, grading.ProblemOf(student));
  const auto is_own = [&](const v1::ProblemPart& part) { return DependsOnStudent(problem, part); };
  if (student.empty() && std::ranges::any_of(problem.parts(), is_own)) {
    return absl::InvalidArgumentError(
        "each student has numbers of their own in this assignment; say whose work this is with "
        "--student ID");
  }

  if (student.empty() && HasChoice(problem)) {
    Remark("Options are labelled in the file's order. For a student's own, give --student ID.\n");
  }

  HandIn hand_in = {.problem = std::move(problem)};
  std::map<const v1::ProblemPart*, std::vector<fs::path>> named;
  for (const fs::path& file : files) named[PartOfFile(hand_in.problem, file)].push_back(file);
  std::vector<fs::path>& unused = named[nullptr];
  for (const v1::ProblemPart& part : hand_in.problem.parts()) {
    Entry& entry = hand_in.entries.emplace_back(
        Entry{.student = student, .part = part.name(), .text = TypedAnswer(metadata, part.name())});
    if (part.kind() == v1::PART_KIND_FIT) FindFittedValues(named[&part], entry);
    const bool is_typed = !absl::StripAsciiWhitespace(entry.text).empty();
    int best = 0;
    for (const fs::path& file : named[&part]) best = std::max(best, Preference(file));
    std::vector<fs::path> candidates;
    for (const fs::path& file : named[&part]) {
      (is_typed || Preference(file) < best ? unused : candidates).push_back(file);
    }
    if (!is_typed) ChooseFile(part, candidates, *options.submission, entry);
  }
  for (const fs::path& file : unused) {
    hand_in.unused.push_back(file.lexically_relative(*options.submission));
  }
  return hand_in;
}

}  // namespace

absl::StatusOr<HandIn> GradedHandIn(const GradingSession& grading, const GradeOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const Json metadata, ReadMetadata(options));
  ATWOOD_ASSIGN_OR_RETURN(const std::set<std::string> students, StudentsOf(options, metadata));
  HandIn best;
  double most_points = -1;
  for (const std::string& student : students) {
    ATWOOD_ASSIGN_OR_RETURN(HandIn hand_in, ReadHandIn(grading, options, metadata, student));
    ATWOOD_RETURN_IF_ERROR(GradeEntries(grading, hand_in.problem, hand_in.entries));
    double points = 0;
    for (const Entry& entry : hand_in.entries) {
      // Results go to the student. An error is not theirs, and may quote the key.
      ATWOOD_RETURN_IF_ERROR(entry.error);
      points += entry.grade->points();
    }
    if (points <= most_points) continue;
    most_points = points;
    best = std::move(hand_in);
  }
  return best;
}

}  // namespace atwood::cli
