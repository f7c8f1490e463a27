// The bank of problems. Their texts hold their keys, so they are not among the lab's own files.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "core/model/catalog.h"
#include "core/yaml/yaml_tree.h"
#include "nlohmann/json.hpp"
#include "server/bank/calls.h"
#include "server/jwt/jose.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace {

using Problems = std::vector<const v1::BankProblem*>;

constexpr size_t kMaxTitleBytes = 200;

// A file is called NUMBER-NAME, and its first line is a comment that gives its topic.
absl::StatusOr<v1::BankProblem> ReadProblem(const CatalogFile& file) {
  const std::pair<absl::string_view, absl::string_view> words =
      absl::StrSplit(file.name, absl::MaxSplits('-', 1));
  absl::string_view topic = file.text.substr(0, file.text.find('\n'));
  const absl::StatusOr<YamlNode> root = ReadYaml(file.text, file.name);
  const YamlNode* title = root.ok() ? root->Find("title") : nullptr;
  int number = 0;
  if (!absl::SimpleAtoi(words.first, &number) || !absl::ConsumePrefix(&topic, "# topic: ") ||
      title == nullptr) {
    return absl::InternalError(
        absl::StrCat("the bank's ", Quoted(file.name), " lacks its number, topic or title"));
  }
  v1::BankProblem problem;
  problem.set_number(number);
  problem.set_name(std::string(words.second));
  problem.set_topic(std::string(topic));
  problem.set_title(title->source.text);
  problem.set_text(std::string(file.text));
  return problem;
}

absl::StatusOr<v1::ListBankResponse> ReadBank() {
  // The build writes one {name, text} for each file of deploy/bank.
  const std::vector<CatalogFile> files = {
#include "bank_files.inc"
  };
  v1::ListBankResponse bank;
  for (const CatalogFile& file : files) {
    ATWOOD_ASSIGN_OR_RETURN(*bank.add_problems(), ReadProblem(file));
  }
  return bank;
}

absl::StatusOr<Problems> AllProblems() {
  static const auto& bank = *new absl::StatusOr<v1::ListBankResponse>(ReadBank());
  if (!bank.ok()) return bank.status();
  return Problems(bank->problems().pointer_begin(), bank->problems().pointer_end());
}

std::vector<std::string> TopicsOf(const Problems& problems) {
  std::vector<std::string> topics;
  for (const v1::BankProblem* problem : problems) {
    if (std::ranges::count(topics, problem->topic()) == 0) topics.push_back(problem->topic());
  }
  return topics;
}

// `name` is a problem's name or number, or both as in the name of its file.
absl::StatusOr<const v1::BankProblem*> FindProblem(const Problems& problems,
                                                   const std::string& name) {
  int number = 0;
  const bool is_number = absl::SimpleAtoi(name, &number);
  std::vector<std::string> known;
  for (const v1::BankProblem* problem : problems) {
    if ((is_number && number == problem->number()) || name == problem->name() ||
        name == absl::StrCat(absl::Dec(problem->number(), absl::kZeroPad2), "-", problem->name())) {
      return problem;
    }
    known.push_back(problem->name());
  }
  const std::string nearest = DidYouMean(name, known);
  return BadInput({}, "the bank has no problem " + Quoted(name),
                  nearest.empty() ? "`atwood bank` lists them" : nearest);
}

// The problem as an item of `problems`. It loses its own seed, so that the sheet's counts.
std::string SheetEntry(const v1::BankProblem& problem) {
  std::string entry = absl::StrCat("  ", absl::StrReplaceAll(problem.name(), {{"-", "_"}}), ":\n");
  for (const absl::string_view line :
       absl::StrSplit(absl::StripTrailingAsciiWhitespace(problem.text()), '\n')) {
    if (absl::StartsWith(line, "seed:")) continue;
    absl::StrAppend(&entry, line.empty() ? "" : "    ", line, "\n");
  }
  return entry;
}

// A string of JSON is one of YAML too.
std::string YamlString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

absl::StatusOr<v1::ListBankResponse> ListBank(const v1::ListBankRequest& request,
                                              const CallContext& /*context*/) {
  ATWOOD_ASSIGN_OR_RETURN(Problems problems, AllProblems());
  if (!request.name().empty()) {
    ATWOOD_ASSIGN_OR_RETURN(const v1::BankProblem* named, FindProblem(problems, request.name()));
    problems = {named};
  }
  const std::string topic = absl::AsciiStrToLower(request.topic());
  v1::ListBankResponse response;
  for (const v1::BankProblem* problem : problems) {
    if (absl::StrContains(absl::AsciiStrToLower(problem->topic()), topic)) {
      *response.add_problems() = *problem;
    }
  }
  if (response.problems().empty() && !topic.empty()) {
    return BadInput({}, "no problem has the topic " + Quoted(request.topic()),
                    "the topics are " + absl::StrJoin(TopicsOf(problems), "; "));
  }
  return response;
}

absl::StatusOr<v1::MakeSheetResponse> MakeSheet(const v1::MakeSheetRequest& request,
                                                const CallContext& /*context*/) {
  ATWOOD_RETURN_IF_ERROR(CheckBytes("the title has", request.title().size(), kMaxTitleBytes));
  if (request.names().empty()) return BadInput({}, "a sheet needs at least one problem");
  ATWOOD_ASSIGN_OR_RETURN(const Problems all, AllProblems());
  Problems chosen;
  for (const std::string& name : request.names()) {
    ATWOOD_ASSIGN_OR_RETURN(const v1::BankProblem* problem, FindProblem(all, name));
    if (std::ranges::count(chosen, problem) > 0) {
      return BadInput({}, absl::StrCat("the problem ", Quoted(problem->name()), " is named twice"));
    }
    chosen.push_back(problem);
  }
  const std::string title =
      request.title().empty() ? absl::StrJoin(TopicsOf(chosen), "; ") : request.title();
  v1::MakeSheetResponse response;
  std::string& text = *response.mutable_text();
  text = absl::StrCat("title: ", YamlString(title), "\nseed: ", YamlString(RandomName()),
                      "\nproblems:");
  for (const v1::BankProblem* problem : chosen) absl::StrAppend(&text, "\n", SheetEntry(*problem));
  return response;
}

}  // namespace atwood::server
