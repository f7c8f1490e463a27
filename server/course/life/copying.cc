#include "server/course/life/copying.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/links.h"
#include "server/jwt/jose.h"

namespace atwood::server::life_internal {
namespace {

// What is published within this of a course's first assignment was there from the start.
constexpr absl::Duration kSettingUp = absl::Hours(24);

absl::Status CheckYears(const Published& copy) {
  for (const absl::Time time : {copy.opens, copy.due}) {
    if (time == absl::InfinitePast() || time == absl::InfiniteFuture()) continue;
    if (ToTime(ToTimestamp(time), "").ok()) continue;
    return BadInput({}, absl::StrCat("that would move a time of ", Quoted(copy.id),
                                     " out of the years 1970 to 9999"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> HasId(Session& session, const std::string& course, const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT 1 FROM assignments WHERE course = $1 AND id = $2", {course, id}));
  return !rows.empty();
}

absl::StatusOr<Copying> Copying::Begin(Session& session, const std::string& from,
                                       const std::string& to) {
  ATWOOD_RETURN_IF_ERROR(session.Lock(absl::StrCat("copying\n", to)));
  Copying copying(session, to);
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT id, MIN(published_at) FROM assignments a JOIN versions v"
                    " ON v.course = a.course AND v.assignment = id"
                    " WHERE a.course = $1 AND deleted_at IS NULL GROUP BY id ORDER BY id",
                    {from}));
  absl::Time begun = absl::InfiniteFuture();
  for (const Row& row : rows) begun = std::min(begun, row.time(1));
  for (const Row& row : rows) {
    Original& original = copying.originals_.emplace_back();
    ATWOOD_ASSIGN_OR_RETURN(original.published, ReadEvenIfDeleted(session, from, row.text(0)));
    if (absl::StartsWith(to, kLtiPrefix)) {
      ATWOOD_ASSIGN_OR_RETURN(original.has_link, HasLink(session, from, row.text(0)));
    }
    const absl::Time published_at = row.time(1);
    if (!original.has_link && original.published.opens == absl::InfinitePast() &&
        published_at > begun + kSettingUp && published_at < original.published.due) {
      original.appeared = published_at;
    }
  }
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows last,
      session.Query("SELECT shift, time_zone FROM copies WHERE course = $1 AND source = $2",
                    {to, from}));
  if (last.empty()) return copying;
  copying.last_shift_ = Shift{absl::Milliseconds(last[0].integer(0)),
                              ZoneNamed(last[0].text(1)).value_or(absl::UTCTimeZone())};
  return copying;
}

absl::Time Copying::EarliestDue() const {
  absl::Time earliest = absl::InfiniteFuture();
  for (const Original& each : originals_) earliest = std::min(earliest, each.published.due);
  return earliest;
}

absl::Time Copying::EarliestTime() const {
  absl::Time stated = EarliestDue(), implied = absl::InfiniteFuture();
  for (const Original& each : originals_) {
    const absl::Time opens = each.published.opens;
    if (opens != absl::InfinitePast()) stated = std::min(stated, opens);
    if (each.appeared != absl::InfinitePast()) implied = std::min(implied, each.appeared);
  }
  return stated != absl::InfiniteFuture() ? stated : implied;
}

// The last version becomes the first. No version ever changes, so the original needs no lock.
absl::Status Copying::CopyContent(const Published& published, absl::Time now) const {
  const std::string &from = published.course, &id = published.id;
  ATWOOD_RETURN_IF_ERROR(
      session_->Run("INSERT INTO versions (course, assignment, number, published_at, title, source)"
                    " SELECT $4, assignment, 1, $5, title, source FROM versions"
                    " WHERE course = $1 AND assignment = $2 AND number = $3",
                    {from, id, published.version, to_, now}));
  ATWOOD_RETURN_IF_ERROR(
      session_->Run("INSERT INTO figures (course, assignment, number, name, content)"
                    " SELECT $4, assignment, 1, name, content FROM figures"
                    " WHERE course = $1 AND assignment = $2 AND number = $3",
                    {from, id, published.version, to_}));
  int64_t place = 0;
  for (const Published::Part& part : published.parts) {
    ATWOOD_RETURN_IF_ERROR(
        session_->Run("INSERT INTO parts (course, assignment, place, name, points, attempts)"
                      " VALUES ($1, $2, $3, $4, $5, $6)",
                      {to_, id, place++, part.name, part.points, part.attempts}));
  }
  return session_->Run(
      "INSERT INTO assignments (course, id, version, attempt_limit, draw_secret, is_copy)"
      " VALUES ($1, $2, 1, 0, $3, 1)",
      {to_, id, RandomName()});
}

absl::StatusOr<bool> Copying::Copy(const Original& original, const Shift& shift,
                                   absl::Time now) const {
  Published copy = original.published;
  ATWOOD_RETURN_IF_ERROR(session_->Lock(AssignmentLock(to_, copy.id)));
  ATWOOD_ASSIGN_OR_RETURN(const bool is_taken, HasId(*session_, to_, copy.id));
  if (is_taken) return false;
  copy.course = to_;
  copy.opens = shift.Of(std::max(copy.opens, original.appeared));
  copy.due = shift.Of(copy.due);
  ATWOOD_RETURN_IF_ERROR(CheckYears(copy));
  ATWOOD_RETURN_IF_ERROR(CopyContent(original.published, now));
  ATWOOD_RETURN_IF_ERROR(WriteTerms(*session_, copy, copy));
  if (original.has_link) ATWOOD_RETURN_IF_ERROR(MarkAsLinked(*session_, to_, copy.id));
  ATWOOD_RETURN_IF_ERROR(session_->Run(
      "INSERT INTO copies (course, source, shift, time_zone) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (course, source) DO UPDATE SET shift = $3, time_zone = $4",
      {to_, original.published.course, absl::ToInt64Milliseconds(shift.by), shift.zone.name()}));
  return true;
}

}  // namespace atwood::server::life_internal
