// Lays problems out as one HTML page for printing, which needs no other file and no network.

#ifndef ATWOOD_CLIENT_CLI_PAGE_PAGE_H_
#define ATWOOD_CLIENT_CLI_PAGE_PAGE_H_

#include <string>

#include "absl/types/span.h"
#include "atwood/v1/grading.pb.h"

namespace atwood::cli {

struct StudentSheet {
  std::string student;  // May be empty.
  v1::Problem problem;
};

// Each sheet begins a new side of paper. There must be one.
std::string PrintablePage(absl::Span<const StudentSheet> sheets);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_PAGE_PAGE_H_
