atwood_test(server
  SOURCES api_test.cc fan_out_test.cc flow_test.cc instruments_test.cc lifecycle_test.cc
          wire_test.cc worker_pool_test.cc
  LIBRARIES atwood::core atwood::harness atwood::server_rpc atwood::server_scheduler gRPC::grpc++)
