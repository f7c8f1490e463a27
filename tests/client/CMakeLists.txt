find_package(nlohmann_json REQUIRED)

atwood_test(client
  SOURCES drawing_test.cc failover_test.cc input_test.cc instrument_input_test.cc
          instrument_output_test.cc library_test.cc order_test.cc output_test.cc process_test.cc
          reference_test.cc resume_test.cc shared_server_test.cc sheet_test.cc text_test.cc
          watch_test.cc
  LIBRARIES atwood::client_cli_commands atwood::grpc atwood::harness nlohmann_json::nlohmann_json
  SLOW CliSpeed Failover Resume Watch)

atwood_test(grade
  SOURCES autograder_test.cc class_test.cc grade_test.cc
  LIBRARIES atwood::harness atwood::base nlohmann_json::nlohmann_json)

atwood_test(sheet_commands
  SOURCES sheet_commands_test.cc
  LIBRARIES atwood::harness atwood::client_cli_terminal nlohmann_json::nlohmann_json)

atwood_test(fit_command
  SOURCES fit_command_test.cc
  LIBRARIES atwood::harness atwood::client_cli_fit nlohmann_json::nlohmann_json)
target_compile_definitions(fit_command_test
  PRIVATE ATWOOD_FITS="${PROJECT_SOURCE_DIR}/tests/data/fits")
