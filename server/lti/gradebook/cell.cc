#include "server/lti/gradebook/cell.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/jwt/jose.h"
#include "server/lti/gradebook/line_items.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/services.h"

namespace atwood::server::gradebook_internal {
namespace {

// More than Moodle's rounding to five decimals, and far less than a teacher's change.
bool IsSameFraction(double a, double b) { return std::abs(a - b) < 2e-5; }

std::string Written(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3S+00:00", time, absl::UTCTimeZone());
}

// Moodle's line items have a query.
std::string ServiceUrl(absl::string_view line_item, absl::string_view service) {
  const size_t query = std::min(line_item.find('?'), line_item.size());
  return absl::StrCat(absl::StripSuffix(line_item.substr(0, query), "/"), "/", service,
                      line_item.substr(query));
}

// Asks the service of the update's column.
absl::StatusOr<std::string> AskColumn(const v1::Platform& platform, const std::string& url,
                                      const std::vector<std::string>& headers,
                                      const std::string& body = "") {
  absl::StatusOr<std::string> answer = Ask(platform, "the gradebook", url, headers, body);
  const int status = HttpStatusOf(answer.status());
  const absl::string_view error = answer.status().message();
  if (status == 404 || status == 410) {
    return absl::NotFoundError(absl::StrCat("its column seems to have been deleted; ", error));
  }
  // Moodle gives the same status and words for any score that it will never take.
  const bool is_no_student = IsCanvas(platform, url)
                                 ? status == 422 && absl::StrContains(error, "not a student")
                                 : status == 400 && !body.empty();
  if (!is_no_student) return answer;
  return absl::PermissionDeniedError(
      absl::StrCat("the user seems not to be a student there, like a teacher who has switched role "
                   "or a student who has left; ",
                   error));
}

// `extensions` are further members of the score.
absl::Status Post(const v1::Platform& platform, const GradebookAccess& access, ScoreUpdate& update,
                  const Json& extensions) {
  const bool has_submitted = update.submitted > absl::UnixEpoch();
  // Anything short of FullyGraded clears the grade.
  Json score = {{"userId", update.platform_user},
                {"timestamp", Written(update.stamp)},
                {"activityProgress", has_submitted      ? "Submitted"
                                     : update.has_score ? "Completed"
                                                        : "Initialized"},
                {"gradingProgress", update.has_score ? "FullyGraded" : "NotReady"},
                {"scoreMaximum", update.max_points}};
  if (update.has_score) score["scoreGiven"] = std::min(update.points, update.max_points);
  if (has_submitted) {
    score["submission"] = {{"submittedAt", Written(std::min(update.submitted, update.stamp))}};
  }
  score.update(extensions);
  absl::Status status =
      AskColumn(platform, ServiceUrl(update.cell.line_item, "scores"),
                {access.authorization, "Content-Type: application/vnd.ims.lis.v1.score+json"},
                score.dump())
          .status();
  if (status.ok()) update.posted.clear();
  // Without a refusal, the score may have arrived.
  if (update.has_score && (status.ok() || absl::IsUnavailable(status))) {
    update.posted.insert(update.fraction());
  }
  return status;
}

struct Result {
  double points = 0, max_points = 0;
};

// Nothing if the student has no grade in the column.
absl::StatusOr<std::optional<Result>> ReadResult(const v1::Platform& platform,
                                                 const GradebookAccess& access,
                                                 const ScoreUpdate& update) {
  const std::string url =
      WithQuery(ServiceUrl(update.cell.line_item, "results"), {{"user_id", update.platform_user}});
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string text,
      AskColumn(platform, url,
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
  if (!IsCanvas(platform, update.cell.line_item)) return PostScore(platform, access, update);
  const auto post = [&](bool is_new) {
    // Despite its name, this flag protects any grade, our own included.
    Json flags = {{"new_submission", is_new},
                  {"prioritize_non_tool_grade", cell == Cell::kEmptyOnly}};
    // SpeedGrader shows a submission of this type by launching its address.
    if (is_new && !update.launch_url.empty()) {
      flags["submission_type"] = "basic_lti_launch";
      flags["submission_data"] =
          WithQuery(update.launch_url,
                    {{"review", update.platform_user}, {"assignment", update.cell.assignment}});
    }
    return Post(platform, access, update,
                {{"https://canvas.instructure.com/lti/submission", flags}});
  };
  absl::Status status = post(update.is_new_submission);
  return update.is_new_submission && absl::IsInvalidArgument(status) ? post(false) : status;
}

}  // namespace

absl::Status PostScore(const v1::Platform& platform, const GradebookAccess& access,
                       ScoreUpdate& update) {
  return Post(platform, access, update, Json::object());
}

absl::Status PostUnlessHandSet(const v1::Platform& platform, const GradebookAccess& access,
                               ScoreUpdate& update) {
  const bool is_canvas = IsCanvas(platform, update.cell.line_item);
  const auto is_current = [&](double other) {
    return update.has_score && IsSameFraction(other, update.fraction());
  };
  if (!access.may_read) {
    // Only Canvas can be told to leave a grade alone, and Moodle lets every tool read that may
    // write.
    if (!is_canvas || std::ranges::all_of(update.posted, is_current)) {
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
  if (!update.has_score || is_current(fraction)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(is_canvas ? "Canvas" : "the gradebook", " has ", held->points, " of ",
                   held->max_points, ", which was set by hand and is kept; for ", update.points,
                   " of ", update.max_points, " instead, clear that grade and send this again"));
}

}  // namespace atwood::server::gradebook_internal
