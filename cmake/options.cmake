# Which parts are built. By itself the project builds all. Within another it offers those of its two
# libraries whose own dependencies are at hand, and no programs.

include(CMakeDependentOption)

set(core_by_default ON)
set(client_by_default ON)
if(NOT PROJECT_IS_TOP_LEVEL)
  foreach(package IN ITEMS asmjit Boost Eigen3 hwy yaml-cpp)
    find_package(${package} CONFIG QUIET)
  endforeach()
  find_package(OpenSSL 3 QUIET)
  find_package(EXPAT QUIET)
  find_library(CMARK_LIBRARY cmark)
  find_library(SLEEF_LIBRARY sleef)
  find_library(ZIP_LIBRARY zip)
  if(NOT (asmjit_FOUND AND Boost_FOUND AND Eigen3_FOUND AND hwy_FOUND AND yaml-cpp_FOUND AND
          OpenSSL_FOUND AND EXPAT_FOUND AND CMARK_LIBRARY AND SLEEF_LIBRARY AND ZIP_LIBRARY))
    set(core_by_default OFF)
    message(STATUS "No atwood::core by default: "
                   "it needs AsmJit, Boost, cmark, Eigen, Expat, Highway, libzip, SLEEF, "
                   "yaml-cpp and OpenSSL")
  endif()
  # gRPC's own configuration is a fatal error where the plugin is missing.
  find_program(ATWOOD_GRPC_PLUGIN grpc_cpp_plugin)
  if(NOT ATWOOD_GRPC_PLUGIN)
    set(client_by_default OFF)
    message(STATUS "No atwood::client by default: it needs gRPC, protobuf and grpc_cpp_plugin")
  endif()
endif()

# Not cached unless given, so that a library which is installed later is noticed.
if(NOT DEFINED ATWOOD_BUILD_CORE AND NOT PROJECT_IS_TOP_LEVEL)
  set(ATWOOD_BUILD_CORE ${core_by_default})
endif()
if(NOT DEFINED ATWOOD_BUILD_CLIENT AND NOT PROJECT_IS_TOP_LEVEL)
  set(ATWOOD_BUILD_CLIENT ${client_by_default})
endif()

option(ATWOOD_BUILD_CORE "Build atwood::core, which needs AsmJit, Eigen, Highway and SLEEF" ON)
option(ATWOOD_BUILD_CLIENT "Build atwood::client, which needs gRPC" ON)
cmake_dependent_option(ATWOOD_BUILD_CLI "Build the command line" ${PROJECT_IS_TOP_LEVEL}
                       ATWOOD_BUILD_CLIENT OFF)
cmake_dependent_option(ATWOOD_BUILD_SERVER "Build the server" ${PROJECT_IS_TOP_LEVEL}
                       "ATWOOD_BUILD_CORE;ATWOOD_BUILD_CLIENT" OFF)
cmake_dependent_option(ATWOOD_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       ATWOOD_BUILD_CORE OFF)
option(ATWOOD_INSTALL "Make the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(ATWOOD_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(ATWOOD_SANITIZE "Check addresses and undefined behaviour as the programs run" OFF)
option(ATWOOD_FUZZ "The same, and link the fuzz targets with libFuzzer, which needs Clang" OFF)

# The tests of the service run both programs.
if(ATWOOD_BUILD_SERVER AND ATWOOD_BUILD_CLI)
  set(ATWOOD_BUILD_SERVICE ON)
else()
  set(ATWOOD_BUILD_SERVICE OFF)
endif()
