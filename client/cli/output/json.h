// The pieces that the records of `--format jsonl` are made of.

#ifndef ATWOOD_CLIENT_CLI_OUTPUT_JSON_H_
#define ATWOOD_CLIENT_CLI_OUTPUT_JSON_H_

#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "atwood/v1/run.pb.h"
#include "atwood/v1/sweep.pb.h"
#include "client/cli/terminal/text.h"
#include "nlohmann/json.hpp"

namespace atwood::cli {

using Json = nlohmann::ordered_json;

// One line of ASCII, in which every control character is escaped.
std::string Dump(const Json& json);

// Appends the line {"type": type, ...}, with the members of `object`.
void AppendRecord(const char* type, const Json& object, std::string& out);

// With the field names of the .proto file, and with the fields that are zero or empty.
Json MessageJson(const google::protobuf::Message& message);

Json ColumnJson(const v1::Column& column);
Json QuantityJson(const v1::Quantity& quantity);
Json DriftJson(const v1::Drift& drift);
Json EventJson(const v1::Event& event);
Json AxisJson(const v1::GridAxis& axis);
Json OutcomeCountJson(const v1::OutcomeCount& count);
Json IntegratorJson(const v1::Integrator& integrator);
// Without the compute time, so that the same request always gives the same bytes.
Json SummaryJson(const v1::Summary& summary);

inline Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }
inline Json NumberOrNull(std::optional<double> number) { return number ? Json(*number) : Json(); }

// `figures`, and then what the summaries of all commands of many runs have in common.
template <typename Summary>
Json SummaryOfRunsJson(Json figures, const Summary& summary) {
  figures["notices"] = summary.notices();
  figures["budget_spent"] = TextOrNull(summary.budget_spent());
  return figures;
}

// One object with the members of all these, in order.
Json Merged(std::initializer_list<Json> objects);

template <typename List, typename Convert>
Json ArrayOf(const List& list, const Convert& convert) {
  Json array = Json::array();
  for (const auto& element : list) array.push_back(convert(element));
  return array;
}

// Each value under the name() of the element of `named` at its index. Null if there are none.
template <typename Named>
Json ByName(const Named& named, const google::protobuf::RepeatedField<double>& values) {
  Json object;
  for (int i = 0; i < values.size(); ++i) object[named[i].name()] = values[i];
  return object;
}

// Appends {"name":value,...}, given each `"name":` and a function from its index to its value. It
// is for rows of which there can be millions a second.
template <typename Value>
void AppendObject(const std::vector<std::string>& keys, const Value& value, std::string& out) {
  out += '{';
  for (int i = 0; i < std::ssize(keys); ++i) {
    if (i > 0) out += ',';
    out += keys[i];
    AppendExact(out, value(i));
  }
  out += '}';
}

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OUTPUT_JSON_H_
