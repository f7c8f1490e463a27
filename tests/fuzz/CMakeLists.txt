# Each NAME_fuzzer.cc defines LLVMFuzzerTestOneInput, and has a line at the end of this file.
# With ATWOOD_FUZZ it is linked with libFuzzer; otherwise with a main that replays files. Either
# way a test runs it on its seeds.

# atwood_fuzzer(NAME LIBRARIES ... [SEEDS ...] [DICTIONARIES ...]) makes the program NAME_fuzzer.
# SEEDS are patterns of files, from the top of the project. The files in seeds/NAME are always
# seeds. ./dev fuzz finds them all, and the words of the dictionaries, in the build's fuzzing/NAME.
function(atwood_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SEEDS;DICTIONARIES")
  add_executable(${name}_fuzzer ${name}_fuzzer.cc)
  target_link_libraries(${name}_fuzzer PRIVATE ${arg_LIBRARIES})
  if(ATWOOD_FUZZ)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${name}_fuzzer PRIVATE atwood::fuzz_replay)
  endif()
  set_target_properties(${name}_fuzzer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  atwood_conventions(${name}_fuzzer)

  set(folder ${PROJECT_BINARY_DIR}/fuzzing/${name})
  file(REMOVE_RECURSE ${folder}/seeds)
  file(WRITE ${folder}/seeds/empty "")
  list(TRANSFORM arg_SEEDS PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]")
  file(GLOB seeds CONFIGURE_DEPENDS ${arg_SEEDS} seeds/${name}/*)
  foreach(seed IN LISTS seeds)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${seed})
    string(MAKE_C_IDENTIFIER ${path} flat_name)
    configure_file(${seed} ${folder}/seeds/${flat_name} COPYONLY)
  endforeach()

  set(words "")
  foreach(dictionary IN LISTS arg_DICTIONARIES)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dictionary})
    file(READ ${dictionary} text)
    string(REGEX REPLACE "#[^\n]*\n" "" text "${text}")
    string(APPEND words "${text}")
  endforeach()
  # libFuzzer wants one quoted word on each line, in ASCII.
  string(HEX "${words}" words)
  string(REGEX REPLACE "(..)" "\\\\x\\1" words "${words}")
  string(REGEX REPLACE "\\\\x(20|0a)" " " words "${words}")
  string(REGEX REPLACE " *([^ ]+) *" "\"\\1\"\n" words "${words}")
  file(WRITE ${folder}/dictionary "${words}")

  add_test(NAME Fuzz.${name} COMMAND ${name}_fuzzer -runs=0 ${folder}/seeds)
  set_tests_properties(Fuzz.${name} PROPERTIES TIMEOUT ${test_timeout})
endfunction()

atwood_library(fuzz_replay SOURCES replay.cc)

set(models core/model/catalog/*.yaml tests/data/*/*.yaml)

# Each formula that has a line to itself in one of those models becomes a file.
set(formulas ${CMAKE_CURRENT_BINARY_DIR}/formulas)
list(TRANSFORM models PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB model_files ${models})
foreach(model IN LISTS model_files)
  file(STRINGS ${model} lines REGEX "^ *[A-Za-z0-9_]+: [^][{};#]*[*/^][^][{};#]*$")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^:]*: " "" formula "${line}")
    string(MD5 digest "${formula}")
    file(CONFIGURE OUTPUT ${formulas}/${digest} CONTENT "@formula@" @ONLY)
  endforeach()
endforeach()

atwood_fuzzer(formula LIBRARIES atwood::core SEEDS ${formulas}/* DICTIONARIES formula.words)
atwood_fuzzer(model LIBRARIES atwood::core SEEDS ${models} DICTIONARIES formula.words model.words)
target_sources(model_fuzzer PRIVATE model_mutator.cc)
atwood_fuzzer(family LIBRARIES atwood::core_model_families DICTIONARIES family.words)
atwood_fuzzer(compiler LIBRARIES atwood::core_harness SEEDS core/model/catalog/*pendulum*.yaml)
atwood_fuzzer(markup LIBRARIES atwood::core_grading_presentation_markup)
atwood_fuzzer(snapshot LIBRARIES atwood::core)
atwood_fuzzer(table LIBRARIES atwood::core SEEDS tests/data/grading/files/swinging-*
  DICTIONARIES table.words)
atwood_fuzzer(zip LIBRARIES atwood::core_data SEEDS tests/data/archives/*.xlsx
  tests/data/archives/*.zip)
atwood_fuzzer(xlsx LIBRARIES atwood::core_data DICTIONARIES xlsx.words)
atwood_fuzzer(answer LIBRARIES atwood::core DICTIONARIES formula.words answer.words)
atwood_fuzzer(stated_values LIBRARIES atwood::core DICTIONARIES answer.words)
if(ATWOOD_BUILD_CLI)
  atwood_fuzzer(plain_maths LIBRARIES atwood::client_cli_terminal DICTIONARIES answer.words)
endif()
if(ATWOOD_BUILD_SERVICE)
  atwood_fuzzer(checkpoint LIBRARIES atwood::server_simulation)
  atwood_fuzzer(roster LIBRARIES atwood::server_auth_roster SEEDS tests/data/rosters/*)
endif()
