find_package(nlohmann_json REQUIRED)

atwood_test(client
  SOURCES input_test.cc instrument_input_test.cc instrument_output_test.cc library_test.cc
          output_test.cc process_test.cc reference_test.cc sheet_test.cc text_test.cc
  LIBRARIES atwood::cli atwood::harness nlohmann_json::nlohmann_json)
