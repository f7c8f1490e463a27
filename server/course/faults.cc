#include "server/course/faults.h"

#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "server/work/caches.h"
#include "server/work/pace.h"

namespace atwood::server::course_internal {

absl::StatusOr<std::vector<Finding>> RunCheck(const CourseContext& context,
                                              const std::shared_ptr<const Grader>& grader) {
  std::optional<AssignmentCheck> check;
  do {
    if (const std::optional<std::string> quota = context.call.meter.Exhausted()) {
      return absl::ResourceExhaustedError("the check was cut short: " + *quota);
    }
    ATWOOD_RETURN_IF_ERROR(context.compute([&] {
      if (!check) check.emplace(grader, kDefaultCheckedVariants);
      for (const Stopwatch slice; !check->done() && slice.elapsed() < kSliceTime;) check->Step();
      return absl::OkStatus();
    }));
  } while (!check->done());
  return check->findings();
}

absl::StatusOr<std::vector<Finding>> FaultsOf(const CourseContext& context,
                                              const v1::AssignmentSource& source) {
  // The digests of the stored texts that have passed. The check depends on only the text and
  // its figures.
  constexpr size_t kMostKept = 10'000;
  static std::mutex mutex;
  static auto& passed = *new std::set<std::string>;
  const std::string digest = DigestOfSheet(source);
  if (const std::lock_guard lock(mutex); passed.contains(digest)) return std::vector<Finding>();
  const GraderOr grader = context.grader_of(source);
  if (!grader.ok()) {
    const std::optional<Diagnostic> fault = DiagnosticOf(grader.status());
    if (!fault) return grader.status();
    return std::vector<Finding>{{.diagnostic = *fault}};
  }
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Finding> faults, RunCheck(context, *grader));
  std::erase_if(faults, [](const Finding& each) { return each.severity != Severity::kError; });
  const std::lock_guard lock(mutex);
  if (passed.size() == kMostKept) passed.clear();
  if (faults.empty()) passed.insert(digest);
  return faults;
}

}  // namespace atwood::server::course_internal
