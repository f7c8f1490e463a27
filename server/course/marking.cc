#include "server/course/marking.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/course/records/attempts.h"
#include "server/grading/grading.h"

namespace atwood::server::course_internal {
namespace {

// All the numbers that a student was shown for a part, and for a choice each label with its key.
// None if there is no such part.
absl::StatusOr<std::map<std::string, double>> ValuesShown(const Grader& grader,
                                                          const std::string& student,
                                                          const std::string& name) {
  std::map<std::string, double> values;
  const absl::StatusOr<int> index = grader.FindPart(name);
  if (!index.ok()) return values;
  ATWOOD_ASSIGN_OR_RETURN(const auto labels, grader.LabelsByKey(*index, student));
  for (const auto& [key, label] : labels) values[absl::StrCat(label, ": ", key)] = 0;
  const Grader::PartPlace place = grader.place_of(*index);
  ATWOOD_ASSIGN_OR_RETURN(const Problem problem, grader.PoseValues(place.problem, student));
  for (const auto* list :
       {&problem.parameters, &problem.initial, &problem.parts[place.part].given}) {
    for (const Quantity& quantity : *list) values[quantity.name] = quantity.value;
  }
  return values;
}

GraderOr GraderOfVersion(const CourseContext& context, const Published& published,
                         int64_t version) {
  const auto read = [&](Session& session) { return ReadSource(session, published, version); };
  ATWOOD_ASSIGN_OR_RETURN(const auto source, context.database.Get(Access::kRead, read));
  return context.grader_of(source);
}

}  // namespace

absl::StatusOr<v1::Grade> Mark(const CourseContext& context, const Published& published,
                               const Grader& grader, const std::string& student,
                               const std::string& part, const v1::Answer& answer, int64_t before) {
  ATWOOD_ASSIGN_OR_RETURN(const int index, grader.FindPart(part));
  std::vector<v1::Answer> lagrangians;
  if (const std::string& first = grader.part(index).follow_through; !first.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(lagrangians, context.database.Get(Access::kRead, [&](Session& session) {
      return ReadBestAnswers(session, published, student, first, before);
    }));
  }
  // Sending a Lagrangian again leaves no trace, so any of the best may be the one that is meant.
  v1::Grade best;
  for (size_t i = 0; i == 0 || (i < lagrangians.size() && best.score() < 1); ++i) {
    ATWOOD_RETURN_IF_ERROR(context.compute([&] {
      ATWOOD_ASSIGN_OR_RETURN(
          v1::Grade grade,
          GradeOne(student, part, answer, lagrangians.empty() ? nullptr : &lagrangians[i], grader,
                   context.call.metrics));
      if (i == 0 || grade.score() > best.score()) best = std::move(grade);
      return absl::OkStatus();
    }));
  }
  return best;
}

absl::StatusOr<std::optional<v1::Answer>> AsMeant(const CourseContext& context,
                                                  const Published& published, const Grader& grader,
                                                  int64_t earlier, const std::string& student,
                                                  const std::string& part, v1::Answer answer) {
  ATWOOD_ASSIGN_OR_RETURN(const int index, grader.FindPart(part));
  if (grader.part(index).kind != PartKind::kChoice || earlier == published.version) return answer;
  const GraderOr old = GraderOfVersion(context, published, earlier);
  if (!old.ok() && !DiagnosticOf(old.status())) return old.status();
  std::optional<v1::Answer> meant;
  ATWOOD_RETURN_IF_ERROR(context.compute([&] {
    if (old.ok()) meant = Relabelled(**old, grader, student, part, answer);
    return absl::OkStatus();
  }));
  return meant;
}

absl::StatusOr<bool> HadOtherValues(const CourseContext& context, const Published& published,
                                    const Grader& grader, int64_t earlier,
                                    const std::string& student, const std::string& part) {
  ATWOOD_ASSIGN_OR_RETURN(const int index, grader.FindPart(part));
  if (!DependsOnVariant(grader.part(index).kind)) return false;
  const GraderOr old = GraderOfVersion(context, published, earlier);
  // Nobody can tell what a version with a fault has shown, so it is given the benefit of the doubt.
  if (!old.ok()) return DiagnosticOf(old.status()) ? absl::StatusOr<bool>(true) : old.status();
  bool differ = false;
  ATWOOD_RETURN_IF_ERROR(context.compute([&] {
    ATWOOD_ASSIGN_OR_RETURN(const auto now, ValuesShown(grader, student, part));
    const auto then = ValuesShown(**old, student, part);
    differ = !then.ok() || !std::ranges::includes(now, *then);
    return absl::OkStatus();
  }));
  return differ;
}

}  // namespace atwood::server::course_internal
