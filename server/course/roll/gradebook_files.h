// Gradebooks in the forms that Canvas and Moodle import. They follow lib/gradebook_importer.rb of
// the one, and grade/import/csv of the other.

#ifndef ATWOOD_SERVER_COURSE_ROLL_GRADEBOOK_FILES_H_
#define ATWOOD_SERVER_COURSE_ROLL_GRADEBOOK_FILES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/course/records/assignments.h"
#include "server/course/roll/class_list.h"

namespace atwood::server {

class GradebookFile {
 public:
  // INVALID_ARGUMENT unless `layout` is a platform's.
  static absl::StatusOr<GradebookFile> For(v1::GradebookLayout layout, Session& session,
                                           const std::string& course,
                                           const std::vector<Published>& assignments);

  // The lines above the students'.
  const std::string& head() const { return head_; }
  // `points` has an entry for each assignment, which is empty if the student has no score in it.
  std::string LineOf(const Listed& student, const std::vector<std::optional<double>>& points) const;

  // A column that says who a student is.
  struct Identifier {
    const char* heading;
    std::string (*of)(const Listed&);
  };

 private:
  std::vector<Identifier> identifiers_;
  std::string head_, no_score_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_ROLL_GRADEBOOK_FILES_H_
