# What the tests of the server and the clients share: the real programs, run as a user runs them.

find_package(nlohmann_json REQUIRED)

atwood_library(harness
  SOURCES assignments.cc credentials.cc files.cc five_problems.cc footprint.cc process.cc
          raw_call.cc test_server.cc
  PUBLIC atwood::client
  PRIVATE absl::str_format gRPC::grpc++ nlohmann_json::nlohmann_json)
target_compile_definitions(atwood_harness
  PUBLIC ATWOOD_CLI="$<TARGET_FILE:atwood>" ATWOOD_SERVER="$<TARGET_FILE:atwood-server>"
  PRIVATE ATWOOD_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
add_dependencies(atwood_harness atwood atwood-server)
