find_package(hwy REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/sleef.cmake)
atwood_library(kernel
  SOURCES chaining.cc elementary.cc lowering.cc machine.cc regrouping.cc relaxation_order.cc
          simd.cc tape_builder.cc
  PUBLIC atwood::formula
  PRIVATE hwy::hwy atwood::sleef)
atwood_vector_code(simd.cc)
