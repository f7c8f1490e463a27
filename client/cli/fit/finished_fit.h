// The first and last messages of a Fit stream, and the forms in which they are printed.

#ifndef ATWOOD_CLIENT_CLI_FIT_FINISHED_FIT_H_
#define ATWOOD_CLIENT_CLI_FIT_FINISHED_FIT_H_

#include <string>

#include "atwood/v1/fit.pb.h"

namespace atwood::cli::fit_internal {

struct FinishedFit {
  // The server is not trusted, and all else here needs its indices to be in range.
  bool IsConsistent() const;
  bool fitted() const { return result.outcome() == v1::FIT_OUTCOME_FITTED; }
  // "g", or for an initial value of one of several tables, "theta (left.csv)".
  std::string Label(int unknown) const;
  // That which residuals or a curve belong to.
  template <typename Part>
  const v1::MeasuredSeries& SeriesOf(const Part& part) const {
    return header.tables(part.table()).series(part.series());
  }

  v1::FitHeader header;
  v1::FitResult result;
};

// For people. The report has all that is in the two after it.
std::string ReportText(const FinishedFit& fit);
// How the tables were read: which column was taken for what, and the notes.
std::string ReadingText(const FinishedFit& fit);
// The warnings, and what is known of the names that have no value.
std::string DoubtsText(const FinishedFit& fit);

// For programs, with exact numbers in SI units. Only the first suits a search that failed.
std::string FitJson(const FinishedFit& fit);
std::string ValuesCsv(const FinishedFit& fit);
// These need a request `with_motion`.
std::string ResidualsCsv(const FinishedFit& fit);
std::string MotionCsv(const FinishedFit& fit);

}  // namespace atwood::cli::fit_internal

#endif  // ATWOOD_CLIENT_CLI_FIT_FINISHED_FIT_H_
