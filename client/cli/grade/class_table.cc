#include "client/cli/grade/class_table.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "base/student_table.h"
#include "base/utf8.h"
#include "client/cli/grade/class_layout.h"
#include "client/cli/options/files.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

namespace fs = std::filesystem;
using grade_internal::ClassLayout;
using text::Row;

constexpr size_t kMaxTableBytes = size_t{256} << 20;

struct LaidOut : text::Table {
  ClassLayout layout;
};

absl::StatusOr<LaidOut> LayOut(absl::string_view bytes, absl::string_view delimiters,
                               const v1::Problem& problem, const GradeOptions& options) {
  absl::StatusOr<text::Table> table = text::ReadTable(bytes, delimiters);
  if (!table.ok()) return absl::NotFoundError(table.status().message());
  // A table that was joined from several files may have several encodings.
  for (Row& row : table->rows) {
    for (std::string& cell : row.cells) cell = utf8::Repaired(utf8::Decode(cell).text);
  }
  ATWOOD_ASSIGN_OR_RETURN(ClassLayout layout,
                          grade_internal::FindClassLayout(table->rows, problem, options));
  return LaidOut{*std::move(table), std::move(layout)};
}

// Answers are full of commas, semicolons and tabs, so only the header can tell the delimiter.
absl::StatusOr<LaidOut> LayOut(absl::string_view bytes, const v1::Problem& problem,
                               const GradeOptions& options) {
  for (size_t i = 0; i < text::kDelimiters.size(); ++i) {
    absl::StatusOr<LaidOut> table = LayOut(bytes, text::kDelimiters.substr(i, 1), problem, options);
    if (!absl::IsNotFound(table.status())) return table;
  }
  return LayOut(bytes, text::kDelimiters, problem, options);  // For the likeliest cause.
}

// An apostrophe keeps a spreadsheet from taking a cell for a formula or a number. It may also begin
// a name, as in 't Hooft.
absl::string_view StudentIn(absl::string_view cell) {
  const bool is_guarded = cell.size() > 1 && cell[0] == '\'' && !absl::ascii_isalpha(cell[1]);
  return cell.substr(is_guarded ? 1 : 0);
}

// What a spreadsheet or a gradebook puts among the students' rows.
bool IsSummaryLabel(absl::string_view cell) {
  constexpr absl::string_view kLabels[] = {"total",   "totals",          "grand total",
                                           "average", "overall average", "points possible"};
  return std::ranges::count(kLabels, absl::AsciiStrToLower(cell)) > 0;
}

absl::Status CheckRow(const Row& row, const Row& header, const std::string& student) {
  if (row.cells.size() > header.cells.size()) {
    return absl::InvalidArgumentError(
        "the row has more cells than the header; put an answer that has the delimiter in quotes");
  }
  if (student.empty()) return absl::InvalidArgumentError("the row names no student");
  if (text::LostItsDigits(student)) {
    return absl::InvalidArgumentError(
        "a spreadsheet has rounded the student's id; format that column as text, and export again");
  }
  return absl::OkStatus();
}

// A spreadsheet takes an answer such as -k*x for a formula of its own, and saves only its failure.
bool IsSpreadsheetError(absl::string_view cell) {
  constexpr absl::string_view kErrors[] = {"#NAME?",    "#NOM?",   "#NOME?",  "#NAAM?",
                                           "#¿NOMBRE?", "#ERROR!", "#VALUE!", "#REF!"};
  return std::ranges::count(kErrors, cell) > 0 || absl::StartsWith(cell, "Err:5");
}

// Students write these names, so none may lead out of `folder`, whether by ".." or by a link.
absl::StatusOr<std::string> FileWithin(const fs::path& folder, absl::string_view name) {
  if (folder.empty()) {
    return absl::InvalidArgumentError("a table on standard input cannot name files");
  }
  std::error_code error;
  const fs::path file = fs::canonical(folder / absl::StrReplaceAll(name, {{"\\", "/"}}), error);
  if (error || std::ranges::mismatch(folder, file).in1 != folder.end() ||
      !fs::is_regular_file(file, error)) {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no file ", Quoted(name), " in the table's folder"));
  }
  return file.string();
}

// Whether `answer` has `mark` where it can only mark decimals: in 0,125 or 2,07, but not in 2,072.
bool ShowsDecimalMark(absl::string_view answer, char mark) {
  constexpr absl::string_view kDigits = "0123456789";
  const size_t at = answer.find_last_of(".,");
  if (at == absl::string_view::npos || answer[at] != mark) return false;
  const absl::string_view before = answer.substr(0, at), after = answer.substr(at + 1);
  const absl::string_view whole = before.substr(before.find_last_not_of(kDigits) + 1);
  const size_t places = std::min(after.find_first_not_of(kDigits), after.size());
  return places > 0 && (places != 3 || whole.empty() || whole.size() > 3 || whole[0] == '0');
}

class Reader {
 public:
  Reader(const LaidOut& table, const v1::Problem& problem, fs::path folder)
      : layout_(table.layout),
        header_(table.rows[layout_.header]),
        problem_(problem),
        folder_(std::move(folder)) {
    Describe();
    for (size_t i = 0; i < table.rows.size(); ++i) {
      const Row& row = table.rows[i];
      if (i == layout_.header) continue;
      if (i < layout_.header || row.cells == header_.cells) {
        read_.notes.push_back(absl::StrCat("Line ", row.line, " was taken for a heading"));
      } else if (IsSummaryLabel(row.cell(layout_.student))) {
        read_.notes.push_back(
            absl::StrCat("Line ", row.line, " was taken for a summary, not a student"));
      } else if (layout_.part) {
        const auto cell = [&row](auto column) { return column ? row.cell(*column) : ""; };
        Add(row, cell(layout_.part), cell(layout_.answer), cell(layout_.file));
      } else {
        for (const auto& [part, column] : layout_.parts)
          Add(row, part->name(), row.cell(column), "");
      }
    }
    NoteRespellings();
    FindDecimalMark(table.delimiter);
  }

  ClassTable Take() && { return std::move(read_); }

 private:
  void Describe() {
    read_.notes.push_back("Students are from the column " + Quoted(header_.cell(layout_.student)));
    std::set<std::optional<size_t>> used = {layout_.student, layout_.part, layout_.answer,
                                            layout_.file};
    std::set<const v1::ProblemPart*> answered;
    for (const auto& [part, column] : layout_.parts) {
      used.insert(column);
      answered.insert(part);
    }
    std::vector<std::string> unused, unanswered;
    for (size_t i = 0; i < header_.cells.size(); ++i) {
      if (!used.contains(i)) unused.push_back(Quoted(header_.cells[i]));
    }
    for (const v1::ProblemPart& part : problem_.parts()) {
      if (!layout_.part && !answered.contains(&part)) unanswered.push_back(Quoted(part.name()));
    }
    if (!unused.empty()) read_.notes.push_back("Columns not used: " + absl::StrJoin(unused, ", "));
    if (!unanswered.empty()) {
      read_.notes.push_back("Parts without a column: " + absl::StrJoin(unanswered, ", "));
    }
  }

  // Ids that students type themselves vary in case, and each spelling has its own numbers.
  void NoteRespellings() {
    std::set<std::string> seen;
    std::map<std::string, std::string> first_spellings;
    for (const Entry& entry : read_.entries) {
      if (!seen.insert(entry.student).second) continue;
      const auto [first, is_new] =
          first_spellings.emplace(absl::AsciiStrToLower(entry.student), entry.student);
      if (is_new) continue;
      read_.notes.push_back(absl::StrCat(
          "Line ", entry.line, ": ", Quoted(entry.student), " and ", Quoted(first->second),
          " are graded as two students, since case counts in an id"));
    }
  }

  // Spreadsheets part cells by semicolons where a comma marks decimals, though Swiss ones do so
  // with points. Tabs are used everywhere. Between commas, each answer is as its own writer typed
  // it.
  void FindDecimalMark(char delimiter) {
    int commas = 0, points = 0;
    std::vector<Entry*> numbers;
    for (Entry& entry : read_.entries) {
      const v1::ProblemPart* part = FindPart(problem_, entry.part);
      if (part == nullptr || part->kind() != v1::PART_KIND_NUMBER) continue;
      if (absl::StrContains(entry.text, ',') || absl::StrContains(entry.text, '.')) {
        numbers.push_back(&entry);
      }
      commas += ShowsDecimalMark(entry.text, ',') ? 1 : 0;
      points += ShowsDecimalMark(entry.text, '.') ? 1 : 0;
    }
    const bool has_decimal_commas =
        delimiter == ';' ? commas >= points : delimiter == '\t' && commas > 0 && points == 0;
    if (!has_decimal_commas || numbers.empty()) return;
    for (Entry* entry : numbers) entry->decimal_comma = true;
    read_.notes.emplace_back("A comma in a number is taken to mark decimals");
  }

  void Add(const Row& row, absl::string_view part, absl::string_view answer,
           absl::string_view file) {
    Entry& entry = read_.entries.emplace_back();
    entry.line = row.line;
    entry.student = std::string(StudentIn(row.cell(layout_.student)));
    entry.part = std::string(part);
    entry.error = Fill(absl::StripPrefix(answer, "'"), file, entry);
    if (absl::Status status = CheckRow(row, header_, entry.student); !status.ok()) {
      entry.error = std::move(status);
    }
  }

  absl::Status Fill(absl::string_view answer, absl::string_view file, Entry& entry) const {
    const v1::ProblemPart* part = grade_internal::PartCalled(problem_, entry.part);
    if (part == nullptr) {
      return absl::InvalidArgumentError("the assignment has no part " + Quoted(entry.part));
    }
    entry.part = part->name();
    const bool is_fit = part->kind() == v1::PART_KIND_FIT;
    if (!answer.empty() && !file.empty() && !is_fit) {
      return absl::InvalidArgumentError(
          "the row has both an answer and a file; put an answer that has the delimiter in quotes");
    }
    if (IsSpreadsheetError(answer)) {
      return absl::InvalidArgumentError(
          absl::StrCat("a spreadsheet has replaced the answer with ", Quoted(answer),
                       "; grade the export as it was downloaded, or import it as text"));
    }
    // One line is no table, but it may be the values of a fit that lacks one.
    const bool has_values =
        is_fit && (absl::StrContains(answer, '=') || absl::StrContains(answer, "±"));
    if (TakesTable(*part) && file.empty() && !has_values && !absl::StrContains(answer, '\n')) {
      std::swap(answer, file);
    }
    (file.empty() ? entry.text : entry.fitted_values) = std::string(answer);
    if (file.empty()) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(entry.path, FileWithin(folder_, file));
    return absl::OkStatus();
  }

  const ClassLayout& layout_;
  const Row& header_;
  const v1::Problem& problem_;
  const fs::path folder_;  // Canonical, or empty.
  ClassTable read_;
};

}  // namespace

absl::StatusOr<ClassTable> ReadClassTable(const GradeOptions& options, const v1::Problem& problem) {
  const std::string& path = *options.class_table;
  const auto fault = [&path](absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(Quoted(path), ": ", cause));
  };
  ATWOOD_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path, OneLine(path), kMaxTableBytes));
  if (bytes.size() > kMaxTableBytes) return fault("it has more than 256 MiB; split it");
  const absl::StatusOr<LaidOut> table = LayOut(bytes, problem, options);
  if (!table.ok()) return fault(table.status().message());

  std::error_code error;
  // A pipe such as /dev/stdin has no folder of its own.
  const bool has_folder = path != "-" && fs::is_regular_file(path, error);
  const fs::path folder = has_folder ? fs::canonical(path, error).parent_path() : fs::path();
  ClassTable read = Reader(*table, problem, folder).Take();
  if (read.entries.empty()) return fault("it has no answers under its header");
  return read;
}

}  // namespace atwood::cli
