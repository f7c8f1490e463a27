// The server's JSON against protobuf's own.

#include "server/http/json_writer.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "atwood/v1/run.pb.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "server/call/routes.h"

namespace atwood::server::http_internal {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

void ExpectAsProtobufWritesIt(const Message& message) {
  std::string expected;
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(message, &expected).ok());
  ASSERT_EQ(JsonOf(message).value(), expected);
}

// Gives most fields a value, which is often zero.
void FillAtRandom(Message& message, std::mt19937_64& random, int depth = 0) {
  constexpr int kDeepest = 8;  // A Problem holds others.
  if (auto* time = dynamic_cast<google::protobuf::Timestamp*>(&message)) {
    return time->set_seconds(static_cast<int64_t>(random() % 2'000'000'000));
  }
  if (auto* span = dynamic_cast<google::protobuf::Duration*>(&message)) {
    return span->set_seconds(static_cast<int64_t>(random() % 2'000'000'000));
  }
  const Reflection& fields = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count() && depth < kDeepest; ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const auto put = [&](auto single, auto repeated, const auto& value) {
      (fields.*(field->is_repeated() ? repeated : single))(&message, field, value);
    };
    for (uint64_t count = random() % 3; count > 0; --count) {
      const int small = static_cast<int>(random() % 12) - 2;
      const std::string texts[] = {"", "θ' \u2028", {'a', static_cast<char>(random() % 128)}};
      switch (field->cpp_type()) {
        case FieldDescriptor::CPPTYPE_DOUBLE:
          put(&Reflection::SetDouble, &Reflection::AddDouble, small / -7.0);
          break;
        case FieldDescriptor::CPPTYPE_INT32:
          put(&Reflection::SetInt32, &Reflection::AddInt32, small);
          break;
        case FieldDescriptor::CPPTYPE_UINT32:
          put(&Reflection::SetUInt32, &Reflection::AddUInt32, small);
          break;
        case FieldDescriptor::CPPTYPE_INT64:
          put(&Reflection::SetInt64, &Reflection::AddInt64, small);
          break;
        case FieldDescriptor::CPPTYPE_UINT64:
          put(&Reflection::SetUInt64, &Reflection::AddUInt64, small);
          break;
        case FieldDescriptor::CPPTYPE_FLOAT:
          put(&Reflection::SetFloat, &Reflection::AddFloat, static_cast<float>(small) / 7);
          break;
        case FieldDescriptor::CPPTYPE_BOOL:
          put(&Reflection::SetBool, &Reflection::AddBool, small > 3);
          break;
        case FieldDescriptor::CPPTYPE_ENUM:
          put(&Reflection::SetEnumValue, &Reflection::AddEnumValue, small);
          break;
        case FieldDescriptor::CPPTYPE_STRING:
          put(&Reflection::SetString, &Reflection::AddString, texts[random() % 3]);
          break;
        case FieldDescriptor::CPPTYPE_MESSAGE:
          FillAtRandom(field->is_repeated() ? *fields.AddMessage(&message, field)
                                            : *fields.MutableMessage(&message, field),
                       random, depth + 1);
      }
    }
  }
}

TEST(JsonWriter, WritesEveryResponseAsProtobufDoes) {
  std::mt19937_64 random(1);
  for (const Route& route : Routes()) {
    const Message& type = *google::protobuf::MessageFactory::generated_factory()->GetPrototype(
        route.method->output_type());
    for (int trial = 0; trial < 50 && !HasFailure(); ++trial) {
      const std::unique_ptr<Message> message(type.New());
      FillAtRandom(*message, random);
      ExpectAsProtobufWritesIt(*message);
    }
  }
}

TEST(JsonWriter, WritesEveryNumberAsProtobufDoes) {
  const auto expect = [](double value) {
    v1::Series series;
    for (const double each :
         {value, -value, std::nextafter(value, 0), std::nextafter(value, HUGE_VAL)}) {
      series.add_values(each);
    }
    ExpectAsProtobufWritesIt(series);
  };
  for (const double special : {0.0, HUGE_VAL, std::numeric_limits<double>::quiet_NaN()})
    expect(special);
  for (int power = -1074; power < 1024; ++power) expect(std::ldexp(1, power));
  for (int power = -307; power < 308; ++power) {
    for (const char* digits : {"1", "1.5", "9.99999999999999", "1.000000000000001"}) {
      expect(std::stod(absl::StrCat(digits, "e", power)));
    }
  }
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 20'000 && !HasFailure(); ++trial) {
    expect(std::bit_cast<double>(random() >> (trial % 10 == 0 ? trial % 64 : 0)));
  }
}

}  // namespace
}  // namespace atwood::server::http_internal
