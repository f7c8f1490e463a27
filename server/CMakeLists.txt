find_package(Threads REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(ZLIB REQUIRED)

atwood_module(server/os USES base LIBRARIES absl::time)
atwood_module(server/log USES base LIBRARIES Threads::Threads)
atwood_module(server/net USES base
  LIBRARIES Boost::boost CURL::libcurl OpenSSL::Crypto OpenSSL::SSL Threads::Threads)
atwood_module(server/scheduler USES server/os LIBRARIES Threads::Threads)
atwood_module(server/quota USES server/scheduler)
atwood_module(server/jwt USES base LIBRARIES OpenSSL::Crypto nlohmann_json::nlohmann_json)
atwood_module(server/auth USES server/jwt server/log server/quota)
atwood_module(server/auth/roster USES core/data/archives server/auth)
atwood_module(server/metrics USES server/net LIBRARIES prometheus-cpp::core)
atwood_module(server/store USES base LIBRARIES PostgreSQL::PostgreSQL SQLite::SQLite3)
atwood_module(server/revocation USES server/auth server/os server/store
  LIBRARIES absl::synchronization nlohmann_json::nlohmann_json)
atwood_module(server/health USES server/metrics server/quota server/store
  LIBRARIES absl::synchronization)
atwood_module(server/config USES server/log server/net server/quota server/store)
atwood_module(server/resume USES core/integrate/snapshot server/auth
  LIBRARIES protobuf::libprotobuf)
atwood_module(server/work
  USES core/analysis/sweep core/derivation core/grading server/metrics server/resume
  LIBRARIES atwood::proto)
atwood_module(server/simulation
  USES core/drawing core/analysis/modes core/analysis/section server/work)
atwood_module(server/fit USES core/analysis/fit server/simulation)
atwood_module(server/grading USES server/work)
atwood_module(server/bank USES server/work LIBRARIES nlohmann_json::nlohmann_json)
atwood_module(server/course/records USES server/revocation LIBRARIES atwood::proto)
atwood_module(server/course/roll USES server/auth/roster server/course/records)
atwood_module(server/course USES server/grading server/course/roll)
atwood_module(server/admin USES server/course/records)
atwood_module(server/course/marks USES server/course)
atwood_module(server/course/life USES server/course)
atwood_module(server/lti/platform USES server/net server/auth server/store
  LIBRARIES atwood::proto)
atwood_module(server/lti/context USES server/course/life server/lti/platform
  LIBRARIES nlohmann_json::nlohmann_json)
atwood_module(server/lti/gradebook
  USES server/course/records server/lti/platform server/metrics server/os
  LIBRARIES absl::synchronization)
atwood_module(server/lti USES server/lti/context server/course server/lti/gradebook
  LIBRARIES nlohmann_json::nlohmann_json)
atwood_module(server/lti/members USES server/course server/lti/platform
  LIBRARIES nlohmann_json::nlohmann_json)
atwood_module(server/call USES server/lti/members server/config server/fit server/bank server/lti
  server/course/marks server/health LIBRARIES ZLIB::ZLIB)
atwood_module(server/grpc USES server/call LIBRARIES gRPC::grpc++ gRPC::grpc++_reflection)
atwood_module(server/http USES server/call LIBRARIES nlohmann_json::nlohmann_json)
atwood_module(server/commands USES server/admin server/grpc server/http
  LIBRARIES CLI11::CLI11 CURL::libcurl absl::synchronization)

add_executable(atwood-server main.cc)
target_link_libraries(atwood-server PRIVATE atwood::server_commands)
atwood_conventions(atwood-server)
target_compile_definitions(atwood_server_commands PRIVATE ATWOOD_VERSION="${PROJECT_VERSION}")

# The kernel's tcp.h, which this file needs, cannot be included beside the C library's.
set_source_files_properties(net/peer_sockets.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(checkpoint_files ${generated}/server/resume/checkpoint.pb.cc
                     ${generated}/server/resume/checkpoint.pb.h)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${checkpoint_files}
  COMMAND protobuf::protoc -I . --cpp_out=${generated} server/resume/checkpoint.proto
  DEPENDS resume/checkpoint.proto
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating the messages of a checkpoint"
  VERBATIM)
add_custom_target(atwood_checkpoint_header DEPENDS ${checkpoint_files})
add_dependencies(atwood_generated_headers atwood_checkpoint_header)

target_sources(atwood_server_resume PRIVATE ${checkpoint_files})
set_source_files_properties(${checkpoint_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(atwood_server_resume SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
add_dependencies(atwood_server_resume atwood_checkpoint_header)
# Checkpoints tell one build from another by this.
target_link_options(atwood_server_resume INTERFACE LINKER:--build-id)

atwood_embed_yaml(${PROJECT_SOURCE_DIR}/deploy/assignments ${generated}/example_files.inc)
atwood_embed_yaml(${PROJECT_SOURCE_DIR}/deploy/bank ${generated}/bank_files.inc)

include(${PROJECT_SOURCE_DIR}/cmake/lab.cmake)
target_include_directories(atwood_server_http SYSTEM PRIVATE ${lab_directory})
add_dependencies(atwood_server_http atwood_lab)
