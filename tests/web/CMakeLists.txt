# Tests of the HTTP port and the lab. They run in Node.js, against the real server and real browsers.

find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Installing the packages of the web tests"
  VERBATIM)
add_custom_target(atwood_web_tools ALL DEPENDS ${installed})

set(suites bank class_list connect course course_cli fit_part harness lti port printing rush scores sheet storage
  terms upgrade)
list(APPEND suites admin life revoke)
list(APPEND suites balancer gzip health pooler)
list(APPEND suites lti_setup lti_roles columns)
if(ATWOOD_BUILD_LAB)
  list(APPEND suites lab_editor schemas)
  list(APPEND suites lab_chaos)
  list(APPEND suites lab_stage)
  list(APPEND suites lab_axe lab_firefox)
  list(APPEND suites lab_run lab_space lab_views lab_access lab_course lab_sheet lab_keyboard lab_fit
    lab_term lab_platform_term)
endif()
math(EXPR suite_timeout "4 * ${test_timeout}")
# The milliseconds after which one wait in a suite counts as hung.
math(EXPR patience "750 * ${test_timeout}")
foreach(suite IN LISTS suites)
  add_test(NAME Web.${suite} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.mjs)
  set_tests_properties(Web.${suite} PROPERTIES
    TIMEOUT ${suite_timeout}
    LABELS slow
    ENVIRONMENT "ATWOOD_TEST_SERVER=$<TARGET_FILE:atwood-server>;ATWOOD_TEST_PATIENCE=${patience}")
endforeach()
