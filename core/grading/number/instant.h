// The instant that a part's `at` names, and the state there.

#ifndef ATWOOD_CORE_GRADING_NUMBER_INSTANT_H_
#define ATWOOD_CORE_GRADING_NUMBER_INSTANT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/true_motion.h"

namespace atwood {

struct AskedInstant {
  enum class Kind {
    kTime,
    kStop,
    kCrossing,
    kContact,  // An impact or a release, whichever comes first.
    kRelease,
    kImpact,    // Just before it.
    kRebound,   // Just after an impact.
    kFriction,  // It sticks or slips, whichever comes first. These three are just after the change.
    kStick,
    kSlip,
  };

  Kind kind = Kind::kTime;
  Expr time;
  std::string
      name;  // Of the stop, event, constraint or friction. Empty for whichever stop comes first.
  SourceText source;
  std::optional<double> seconds;  // If it is set, it stands in for `time`.
};

// Reads part.at, which is t = 0 if it is left out.
absl::StatusOr<AskedInstant> ReadInstant(const Part& part, Setup& setup);

struct MotionToInstant {
  std::vector<double> frame;
  std::vector<std::vector<double>> path;  // A hundred frames or so, from the start up to then.
  std::vector<double> largest;            // The size of each column in those.
  // The first event of each name and kind up to then, but for crossings, which change nothing.
  std::vector<Event> changes;
  std::string stop;  // The name of the one that ended the run, if the instant is a stop.
};

// The first time that `instant` comes. One that is not a time is looked for within the model's
// duration. It is a fault of the assignment if it does not come, or not within kWorkForKey, or if
// the drift shows that the motion is wrong by then.
absl::StatusOr<MotionToInstant> Reach(const TrueMotion& motion, const Values& values,
                                      const AskedInstant& instant);
// The same within `work`, from which it takes what it spends.
absl::StatusOr<MotionToInstant> Reach(const TrueMotion& motion, const Values& values,
                                      const AskedInstant& instant, int64_t& work);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_NUMBER_INSTANT_H_
