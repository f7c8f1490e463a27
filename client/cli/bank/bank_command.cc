#include "client/cli/bank/bank_command.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/diagnostic.h"
#include "client/cli/connection/model_argument.h"
#include "client/cli/connection/session.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

constexpr char kBankExamples[] =
    R"(A problem is given by its name or its number. The bank is public, keys and solutions included.

Examples:
  atwood bank --topic oscillations
  atwood bank show 7 | atwood problem -
  atwood bank sheet 1 2 7 --title "Week 1" > week1.yaml)";

struct BankOptions : ServerOptions {
  std::string topic, name, title;
  std::vector<std::string> names;
};

absl::StatusOr<v1::ListBankResponse> FetchProblems(const BankOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSession(options));
  v1::ListBankRequest request;
  request.set_topic(options.topic);
  request.set_name(options.name);
  absl::StatusOr<v1::ListBankResponse> response = session.client.ListBank(request, session.call);
  if (!response.ok()) return Explained(response.status(), {});
  return response;
}

absl::Status ListProblems(const BankOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::ListBankResponse bank, FetchProblems(options));
  using Topic = std::pair<std::string, Rows>;
  std::vector<Topic> topics;
  for (const v1::BankProblem& problem : bank.problems()) {
    auto topic = std::ranges::find(topics, problem.topic(), &Topic::first);
    if (topic == topics.end()) topic = topics.insert(topic, {problem.topic(), {}});
    topic->second.push_back({absl::StrCat(absl::Dec(problem.number(), absl::kSpacePad2)),
                             OneLine(problem.name()), OneLine(problem.title())});
  }
  return Print(absl::StrJoin(topics, "\n", [](std::string* text, const Topic& topic) {
    absl::StrAppend(text, OneLine(topic.first), "\n", Aligned(topic.second, "  "));
  }));
}

absl::Status ShowProblem(const BankOptions& options) {
  if (options.name.empty()) return absl::InvalidArgumentError("the problem's name is empty");
  ATWOOD_ASSIGN_OR_RETURN(const v1::ListBankResponse bank, FetchProblems(options));
  for (const v1::BankProblem& problem : bank.problems()) {
    ATWOOD_RETURN_IF_ERROR(Print(Printable(problem.text())));
  }
  return absl::OkStatus();
}

absl::Status PrintSheet(const BankOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSession(options));
  v1::MakeSheetRequest request;
  request.mutable_names()->Add(options.names.begin(), options.names.end());
  request.set_title(options.title);
  const auto response = session.client.MakeSheet(request, session.call);
  if (!response.ok()) return Explained(response.status(), {});
  return Print(Printable(response->text()));
}

}  // namespace

void AddBankCommand(CLI::App& app, absl::Status& status) {
  const auto options = std::make_shared<BankOptions>();
  CLI::App& bank = *app.add_subcommand("bank", "List ready problems, and make a sheet of them");
  bank.footer(kBankExamples)->require_subcommand(0, 1);
  CLI::Option* topic = AddOption(bank, "--topic", "WORDS", options->topic,
                                 "List only the topics that have these words");

  CLI::App& show = *bank.add_subcommand("show", "Print a problem's file");
  AddOption(show, "NAME", " ", options->name, "The problem")->required();

  CLI::App& sheet = *bank.add_subcommand("sheet", "Print a sheet of problems, with a new seed");
  AddRepeated(sheet, "NAME", "...", options->names, "The problems, in the sheet's order")
      ->allow_extra_args()
      ->required();
  AddOption(sheet, "--title", "TEXT", options->title, "(default: the problems' topics)");

  for (CLI::App* command : {&bank, &show, &sheet}) AddServer(*command, *options);
  bank.callback([&status, &show, &sheet, topic, options] {
    if (!show.parsed() && !sheet.parsed()) {
      status = ListProblems(*options);
    } else if (topic->count() > 0) {
      status = absl::InvalidArgumentError("--topic is for the list; see `atwood bank --help`");
    } else {
      status = show.parsed() ? ShowProblem(*options) : PrintSheet(*options);
    }
  });
}

}  // namespace atwood::cli
