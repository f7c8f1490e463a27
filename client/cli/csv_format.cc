#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/format.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

std::string Field(const std::string& name) {
  std::string field = OneLine(name);
  if (field.find_first_of(",\"") == std::string::npos) return field;
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

class CsvFormat final : public Format {
 public:
  void AppendHeader(const v1::Header& header, std::string& out) override {
    for (const v1::Column& column : header.columns()) out += Field(column.name()) + ',';
    out.back() = '\n';
  }

  void AppendBatch(const v1::Batch& batch, std::string& out) override {
    for (int frame = 0; frame < FrameCount(batch); ++frame) {
      for (const v1::Series& column : batch.columns()) {
        AppendExact(out, column.values(frame));
        out += ',';
      }
      out.back() = '\n';
    }
  }
};

}  // namespace

std::unique_ptr<Format> NewCsvFormat() { return std::make_unique<CsvFormat>(); }

}  // namespace atwood::cli
