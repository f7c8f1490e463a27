find_package(nlohmann_json REQUIRED)

atwood_test(server
  SOURCES access_test.cc api_test.cc checkpoint_test.cc endurance_test.cc fan_out_test.cc
          flow_test.cc grading_streams_test.cc grading_test.cc heavy_work_test.cc
          instruments_test.cc json_writer_test.cc large_model_test.cc ledger_test.cc
          lifecycle_test.cc pacing_test.cc
          quota_test.cc scheduler_test.cc token_end_test.cc upload_test.cc wire_test.cc
  LIBRARIES atwood::harness atwood::server_commands
            nlohmann_json::nlohmann_json
  SLOW Endurance Flow FullTransport KeyChange LargeModel LongSaturated Pacing Quotas
       ServerShutdown TokenEnd)

atwood_test(fit_calls SOURCES fit_calls_test.cc LIBRARIES atwood::harness)

atwood_test(resizing SOURCES resizing_test.cc LIBRARIES atwood::harness)

atwood_test(store
  SOURCES store_test.cc
  LIBRARIES atwood::harness atwood::server_store)

atwood_test(commands
  SOURCES first_start_test.cc key_commands_test.cc key_ring_test.cc logging_test.cc ports_test.cc
          roster_test.cc settings_test.cc token_test.cc
  LIBRARIES atwood::harness atwood::server_commands nlohmann_json::nlohmann_json)
