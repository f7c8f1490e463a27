find_package(Boost REQUIRED)
atwood_library(contest SOURCES contest.cc scoreboard.cc PUBLIC absl::str_format absl::strings)
atwood_test(contest SOURCES contest_test.cc LIBRARIES atwood::contest)

add_executable(atwood-bench main.cc contact_rows.cc cvode_peer.cc fit_rows.cc odeint_peer.cc
                            plain_glrk4.cc python_peer.cc run_rows.cc scaling_row.cc stiff_rows.cc
                            sweep_row.cc wide_row.cc workloads.cc)
target_link_libraries(atwood-bench PRIVATE atwood::contest atwood::core_harness Boost::boost)
# Debian's SUNDIALS brings MPI and much else, so only `./dev bench` installs it.
find_library(CVODE_LIBRARY sundials_cvode)
if(CVODE_LIBRARY)
  target_link_libraries(atwood-bench PRIVATE ${CVODE_LIBRARY})
  set_source_files_properties(cvode_peer.cc PROPERTIES COMPILE_DEFINITIONS ATWOOD_HAS_CVODE)
endif()
atwood_conventions(atwood-bench)
set_source_files_properties(python_peer.cc PROPERTIES
  COMPILE_DEFINITIONS ATWOOD_PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers/serve.py")
# Odeint copies its steppers before they have a state, which GCC reports from inside Boost.
set_source_files_properties(odeint_peer.cc PROPERTIES COMPILE_OPTIONS -Wno-uninitialized)

if(ATWOOD_BUILD_SERVICE)
  find_package(OpenSSL 3 REQUIRED)
  target_sources(atwood-bench PRIVATE audience.cc classroom_rows.cc costly_answers.cc
                                      grading_rows.cc http_audience.cc service_rows.cc
                                      user_rows.cc)
  target_compile_definitions(atwood-bench PRIVATE ATWOOD_BENCH_SERVICE
    ATWOOD_PYTHON="${ATWOOD_PYTHON}" ATWOOD_PYTHON_SITE="${PROJECT_BINARY_DIR}/python/site")
  add_dependencies(atwood-bench atwood_python)
  target_link_libraries(atwood-bench PRIVATE atwood::grpc atwood::harness atwood::server_auth
                                             OpenSSL::SSL)

  add_executable(atwood-server-costs server_costs.cc)
  target_link_libraries(atwood-server-costs PRIVATE atwood::harness GTest::gtest_main)
  target_compile_options(atwood-server-costs PRIVATE -O0)
  atwood_conventions(atwood-server-costs)
endif()
