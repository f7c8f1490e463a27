#include "server/lti/gradebook_cell.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/jwt/jose.h"
#include "server/lti/platform/platforms.h"

namespace atwood::server::lti_internal {
namespace {

// Far more than rounding, and far less than any change that a teacher would make.
bool IsSameFraction(double a, double b) { return std::abs(a - b) < 1e-6; }

std::string Written(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3S+00:00", time, absl::UTCTimeZone());
}

// Moodle's line items have a query.
std::string ServiceUrl(absl::string_view line_item, absl::string_view service) {
  const size_t query = std::min(line_item.find('?'), line_item.size());
  return absl::StrCat(absl::StripSuffix(line_item.substr(0, query), "/"), "/", service,
                      line_item.substr(query));
}

// `extensions` are further members of the score.
absl::Status Post(const v1::Platform& platform, const GradebookAccess& access, ScoreUpdate& update,
                  const Json& extensions) {
  // Anything short of FullyGraded clears the grade.
  Json score = {
      {"userId", update.platform_user},
      {"scoreGiven", std::min(update.points, update.max_points)},
      {"scoreMaximum", update.max_points},
      {"timestamp", Written(update.stamp)},
      {"activityProgress", "Submitted"},
      {"gradingProgress", "FullyGraded"},
      {"submission", {{"submittedAt", Written(std::min(update.submitted, update.stamp))}}}};
  score.update(extensions);
  absl::Status status =
      Ask(platform, "the gradebook", ServiceUrl(update.cell.line_item, "scores"),
          {access.authorization, "Content-Type: application/vnd.ims.lis.v1.score+json"},
          score.dump())
          .status();
  if (status.ok()) update.posted.clear();
  // Without a refusal, the score may have arrived.
  if (status.ok() || absl::IsUnavailable(status)) update.posted.insert(update.fraction());
  return status;
}

struct Result {
  double points = 0, max_points = 0;
};

// Nothing if the student has no grade in the column.
absl::StatusOr<std::optional<Result>> ReadResult(const v1::Platform& platform,
                                                 const GradebookAccess& access,
                                                 const ScoreUpdate& update) {
  std::string url = ServiceUrl(update.cell.line_item, "results");
  absl::StrAppend(&url, absl::StrContains(url, '?') ? "&" : "?",
                  EncodeForm({{"user_id", update.platform_user}}));
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string text,
      Ask(platform, "the gradebook", url,
          {access.authorization, "Accept: application/vnd.ims.lis.v2.resultcontainer+json"}));
  // The answer is a list, and our parser, which limits nesting, takes only objects.
  Json answer = ParseJsonObject(absl::StrCat(R"({"list":)", text, "}")).value_or(Json::object());
  Json& list = answer["list"];
  if (list.is_array() && list.empty()) return std::nullopt;
  if (list.is_array() && list.size() == 1 && list[0].is_object()) {
    const Json points = list[0]["resultScore"];
    const Json max_points = list[0].value("resultMaximum", Json(1));
    if (points.is_null()) return std::nullopt;
    if (points.is_number() && max_points.is_number()) {
      return Result{points.get<double>(), max_points.get<double>()};
    }
  }
  return absl::FailedPreconditionError("the gradebook's answer is not one student's result");
}

// What a score may be written to.
enum class Cell { kEmptyOnly, kHoldingOurs };

// Canvas shows a student as having submitted only after a score with `new_submission`. Each such
// score uses one of Canvas's own attempts, and is refused with status 422 when those are used up.
absl::Status Submit(const v1::Platform& platform, const GradebookAccess& access,
                    ScoreUpdate& update, Cell cell) {
  const auto post = [&](bool is_new) {
    // Despite its name, this flag protects any grade, our own included.
    const Json flags = {{"new_submission", is_new},
                        {"prioritize_non_tool_grade", cell == Cell::kEmptyOnly}};
    return Post(platform, access, update,
                {{"https://canvas.instructure.com/lti/submission", flags}});
  };
  absl::Status status = post(update.is_new_submission);
  return update.is_new_submission && absl::IsInvalidArgument(status) ? post(false) : status;
}

}  // namespace

bool IsCanvas(const v1::Platform& platform, const std::string& line_item) {
  return absl::EndsWith(platform.issuer(), ".instructure.com") ||
         absl::StrContains(line_item, "/api/lti/courses/");
}

absl::Status PostScore(const v1::Platform& platform, const GradebookAccess& access,
                       ScoreUpdate& update) {
  return Post(platform, access, update, Json::object());
}

absl::Status PostToCanvas(const v1::Platform& platform, const GradebookAccess& access,
                          ScoreUpdate& update) {
  const auto is_current = [&](double other) { return IsSameFraction(other, update.fraction()); };
  if (!access.may_read) {
    if (std::ranges::all_of(update.posted, is_current)) {
      return Submit(platform, access, update, Cell::kEmptyOnly);
    }
    return absl::FailedPreconditionError(
        "Canvas does not let this tool see whether the earlier score was changed by hand; its "
        "administrator can allow `Can view submission data` in the developer key");
  }
  ATWOOD_ASSIGN_OR_RETURN(const std::optional<Result> held, ReadResult(platform, access, update));
  if (!held) return Submit(platform, access, update, Cell::kEmptyOnly);
  const double fraction = held->points / held->max_points;
  const auto is_held = [&](double other) { return IsSameFraction(other, fraction); };
  if (std::ranges::any_of(update.posted, is_held)) {
    return Submit(platform, access, update, Cell::kHoldingOurs);
  }

  // Even a score that Canvas did not apply would become the result, and hide whose the grade is.
  update.posted.clear();
  if (is_current(fraction)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("Canvas has ", held->points, " of ", held->max_points,
                   ", which was set by hand and is kept; for ", update.points, " of ",
                   update.max_points, " instead, clear that grade and send this again"));
}

}  // namespace atwood::server::lti_internal
