// Reads `outputs` and `invariants`, and adds the columns that free bodies have.

#ifndef ATWOOD_CORE_MODEL_READER_COLUMN_READER_H_
#define ATWOOD_CORE_MODEL_READER_COLUMN_READER_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/model/reader/reading.h"

namespace atwood::reader_internal {

class ColumnReader {
 public:
  // `reading` must outlive this.
  explicit ColumnReader(Reading& reading) : r_(reading) {}

  // Claims their names, which the laws of motion may not use. The bodies must be declared.
  absl::Status Declare();
  // After the laws of motion are read.
  absl::Status Read();

 private:
  absl::Status DeclareSection(absl::string_view key, absl::string_view kind,
                              absl::string_view example);
  // Whether an entry such as `end_x: end_x` only makes a column of a name that the model gives.
  bool ShowsGivenName(const YamlNode& item) const;
  bool IsColumn(const std::string& name) const;

  Reading& r_;
  std::vector<Definition> columns_;  // The outputs, then the invariants.
  size_t output_count_ = 0;
  Declarations shown_names_;
};

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_COLUMN_READER_H_
