# The API as C++: atwood::proto has the messages, and atwood::grpc adds the services.

find_package(Protobuf MODULE REQUIRED GLOBAL)
find_package(gRPC CONFIG REQUIRED GLOBAL)

set(service_protos atwood/v1/analysis.proto atwood/v1/bank.proto atwood/v1/course.proto
                   atwood/v1/grading.proto atwood/v1/lti.proto atwood/v1/simulation.proto)
set(protos ${service_protos} atwood/v1/class_list.proto atwood/v1/course_life.proto
           atwood/v1/drawing.proto atwood/v1/fit.proto atwood/v1/model.proto atwood/v1/modes.proto
           atwood/v1/run.proto atwood/v1/section.proto atwood/v1/sweep.proto atwood/v1/terms.proto)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Sets `result` to the paths of the source and header that protoc makes of each file.
function(atwood_generated_files result suffix)
  list(TRANSFORM ARGN REPLACE "(.*)\\.proto" "${generated}/\\1${suffix}.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN REPLACE "(.*)\\.proto" "${generated}/\\1${suffix}.h" OUTPUT_VARIABLE headers)
  set(${result} ${sources} ${headers} PARENT_SCOPE)
endfunction()
atwood_generated_files(message_files .pb ${protos})
atwood_generated_files(service_files .grpc.pb ${service_protos})

add_custom_command(
  OUTPUT ${message_files} ${service_files}
  COMMAND protobuf::protoc -I . --cpp_out=${generated} ${protos}
  COMMAND protobuf::protoc -I . --grpc_out=${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service_protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the API's messages and services"
  VERBATIM)
add_custom_target(atwood_generated_headers DEPENDS ${message_files} ${service_files})

atwood_library(proto SOURCES ${message_files} PUBLIC protobuf::libprotobuf absl::strings)
# The files that protoc makes have some names in common.
set_source_files_properties(${message_files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(atwood_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
add_dependencies(atwood_proto atwood_generated_headers)

atwood_library(grpc SOURCES ${service_files} PUBLIC atwood::proto gRPC::grpc++)
