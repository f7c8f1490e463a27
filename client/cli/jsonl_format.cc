#include <optional>
#include <vector>

#include "client/cli/format.h"
#include "client/cli/json.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

// Frames and their values are written by hand, because there can be millions of them a second.
class JsonlFormat final : public Format {
 public:
  void AppendHeader(const v1::Header& header, const std::optional<std::string>& error_column,
                    std::string& out) override {
    for (const v1::Column& column : header.columns()) {
      column_keys_.push_back(Dump(column.name()) + ':');
      if (column.kind() == v1::COLUMN_KIND_INVARIANT)
        invariant_keys_.push_back(column_keys_.back());
    }
    Json record = {{"title", header.title()},
                   {"columns", ArrayOf(header.columns(), ColumnJson)},
                   {"parameters", ArrayOf(header.parameters(), QuantityJson)}};
    record.update(IntegratorJson(header.integrator()));
    record.update({{"end_time", header.end_time()},
                   {"frame_interval", header.frame_interval()},
                   {"drifts", ArrayOf(header.drifts(), DriftJson)},
                   {"notices", header.notices()}});
    frame_keys_ = column_keys_;
    if (error_column) {
      frame_keys_.push_back(Dump(*error_column) + ':');
      record["columns"].push_back(
          {{"name", *error_column}, {"kind", "error_estimate"}, {"unit", ""}});
    }
    AppendRecord("header", record, out);
  }

  void AppendBatch(const v1::Batch& batch, std::string& out) override {
    auto event = batch.events().begin();
    for (int frame = 0; frame < FrameCount(batch); ++frame) {
      const double time = batch.columns(0).values(frame);
      for (; event != batch.events().end() && event->time() <= time; ++event) {
        AppendEvent(*event, out);
      }
      AppendFrame(batch, frame, out);
    }
    for (; event != batch.events().end(); ++event) AppendEvent(*event, out);
  }

  void AppendSummary(const v1::Summary& summary, std::string& out) override {
    AppendRecord("summary", SummaryJson(summary), out);
  }

 private:
  void AppendFrame(const v1::Batch& batch, int frame, std::string& out) const {
    out += R"({"type":"frame","t":)";
    AppendExact(out, batch.columns(0).values(frame));
    out += R"(,"values":)";
    const auto value = [&](int i) {
      return i < batch.columns_size() ? batch.columns(i).values(frame) : batch.errors(frame);
    };
    AppendObject(frame_keys_, value, out);
    out += R"(,"invariant_drifts":)";
    AppendObject(
        invariant_keys_, [&](int i) { return batch.invariant_drifts(i).values(frame); }, out);
    out += "}\n";
  }

  void AppendEvent(const v1::Event& event, std::string& out) const {
    Json record = {{"type", "event"}};
    record.update(EventJson(event));
    out += Dump(record);
    out.back() = ',';
    out += R"("values":)";
    AppendObject(column_keys_, [&](int i) { return event.values(i); }, out);
    if (!event.values_before().empty()) {
      out += R"(,"values_before":)";
      AppendObject(column_keys_, [&](int i) { return event.values_before(i); }, out);
    }
    out += "}\n";
  }

  std::vector<std::string> column_keys_;
  std::vector<std::string> frame_keys_;  // The same, and the error if it is estimated.
  std::vector<std::string> invariant_keys_;
};

}  // namespace

std::unique_ptr<Format> NewJsonlFormat() { return std::make_unique<JsonlFormat>(); }

}  // namespace atwood::cli
