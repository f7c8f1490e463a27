// The custom parameters that a registration asks a platform to fill in at each launch. One that the
// platform cannot fill comes back empty, null, or as the "$…" that was asked for.

#ifndef ATWOOD_SERVER_LTI_PLATFORM_VARIABLES_H_
#define ATWOOD_SERVER_LTI_PLATFORM_VARIABLES_H_

namespace atwood::server {

struct CustomVariable {
  const char* name;  // In the launch's `custom` claim.
  const char* expression;
};

inline constexpr CustomVariable kContextHistory = {"context_history", "$Context.id.history"};
inline constexpr CustomVariable kOpenTime = {"opens", "$ResourceLink.available.startDateTime"};
inline constexpr CustomVariable kDueTime = {"due", "$ResourceLink.submission.endDateTime"};
inline constexpr CustomVariable kCloseTime = {"closes", "$ResourceLink.available.endDateTime"};
// Canvas's own. The first is a student's own due time, and for an instructor the class's earliest.
inline constexpr CustomVariable kEarliestDueTime = {
    "earliest_due", "$Canvas.assignment.earliestEnrollmentDueAt.iso8601"};
inline constexpr CustomVariable kAllDueTimes = {"all_dues", "$Canvas.assignment.allDueAts.iso8601"};

inline constexpr CustomVariable kCustomVariables[] = {
    kContextHistory, kOpenTime, kDueTime, kCloseTime, kEarliestDueTime, kAllDueTimes};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_PLATFORM_VARIABLES_H_
