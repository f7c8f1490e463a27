find_package(Boost REQUIRED)
add_executable(atwood-bench main.cc odeint_peer.cc contest.cc)
target_link_libraries(atwood-bench PRIVATE atwood::core_harness absl::str_format Boost::boost)
atwood_conventions(atwood-bench)
# Odeint copies its steppers before they have a state, which GCC reports from inside Boost.
set_source_files_properties(odeint_peer.cc PROPERTIES COMPILE_OPTIONS -Wno-uninitialized)
