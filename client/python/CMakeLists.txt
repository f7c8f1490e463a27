# The wheel, in packages/, and a copy installed from it for the tests, in python/site/.

# Debian's packages are for Debian's own Python, which need not be the first on the path.
find_program(ATWOOD_PYTHON python3 HINTS /usr/bin)
if(NOT ATWOOD_PYTHON)
  set(ATWOOD_PYTHON python3)  # It may be installed by the time that the wheel is asked for.
endif()

file(GLOB sources CONFIGURE_DEPENDS atwood/*.py atwood/*.html
     ${PROJECT_SOURCE_DIR}/proto/atwood/v1/*.proto)
set(wheel ${PROJECT_BINARY_DIR}/packages/atwood-${PROJECT_VERSION}-py3-none-any.whl)
set(site ${PROJECT_BINARY_DIR}/python/site)
set(pip ${ATWOOD_PYTHON} -m pip --isolated --quiet --no-cache-dir --disable-pip-version-check)

add_custom_command(
  OUTPUT ${wheel}
  COMMAND ${pip} wheel --no-index --no-deps --no-build-isolation
          --wheel-dir ${PROJECT_BINARY_DIR}/packages .
  COMMAND ${CMAKE_COMMAND} -E rm -rf build atwood.egg-info ${site}
  COMMAND ${pip} install --no-index --no-deps --root-user-action ignore --target ${site} ${wheel}
  DEPENDS ${sources} pyproject.toml setup.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Making the Python package"
  VERBATIM)
add_custom_target(atwood_python DEPENDS ${wheel})
if(ATWOOD_BUILD_TESTS)
  set_target_properties(atwood_python PROPERTIES EXCLUDE_FROM_ALL FALSE)
endif()
