# Each folder is a library that links only those before it.
add_subdirectory(formula)
add_subdirectory(kernel)
add_subdirectory(model)
add_subdirectory(mechanics)
add_subdirectory(integrate)
add_subdirectory(analysis)

add_library(atwood_core INTERFACE)
add_library(atwood::core ALIAS atwood_core)
target_link_libraries(atwood_core INTERFACE atwood::analysis)
