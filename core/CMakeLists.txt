find_package(asmjit REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/sleef.cmake)
find_library(CMARK_LIBRARY cmark REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/cmark.cmake)
# No public header includes Eigen, so the installed library does not need it.
set(eigen $<BUILD_INTERFACE:Eigen3::Eigen>)

atwood_module(core/numeric USES base LIBRARIES ${eigen})
atwood_module(core/formula/graph USES core/numeric)
atwood_module(core/formula/print USES core/formula/graph)
atwood_module(core/formula/tokens USES core/formula/print)
atwood_module(core/formula/parse USES core/formula/tokens)
atwood_module(core/formula/units USES core/formula/tokens)
atwood_module(core/kernel/tape USES core/formula/graph LIBRARIES asmjit::asmjit hwy::hwy)
atwood_module(core/kernel/compiler USES core/kernel/tape)
atwood_module(core/kernel USES core/kernel/compiler LIBRARIES atwood::sleef)
atwood_module(core/yaml USES base LIBRARIES yaml-cpp)
atwood_module(core/model/families USES core/formula/parse core/yaml)
atwood_module(core/model USES core/formula/units core/model/families)
atwood_module(core/model/reader USES core/model)
atwood_module(core/mechanics/equations USES core/kernel core/model/reader)
atwood_module(core/mechanics/dynamics USES core/mechanics/equations)
atwood_module(core/mechanics/symmetry USES core/mechanics/equations)
atwood_module(core/mechanics USES core/mechanics/dynamics core/mechanics/symmetry)
atwood_module(core/derivation USES core/mechanics/symmetry)
atwood_module(core/integrate/state USES core/mechanics)
atwood_module(core/integrate/snapshot USES core/integrate/state)
atwood_module(core/integrate/gauss USES core/integrate/snapshot)
atwood_module(core/integrate/steppers USES core/integrate/gauss)
atwood_module(core/integrate/events USES core/integrate/steppers)
atwood_module(core/integrate USES core/integrate/events)
atwood_module(core/integrate/ensemble USES core/integrate/gauss)
atwood_module(core/data/headings USES core/formula/units)
atwood_module(core/data USES core/data/headings)
atwood_module(core/drawing USES core/mechanics LIBRARIES ${eigen})
atwood_module(core/analysis/modes/vibration USES core/numeric LIBRARIES ${eigen})
atwood_module(core/analysis/modes USES core/mechanics core/analysis/modes/vibration
  LIBRARIES ${eigen})
atwood_module(core/analysis/trust USES core/integrate)
atwood_module(core/analysis/lyapunov USES core/integrate)
atwood_module(core/analysis/sweep USES core/integrate/ensemble core/analysis/lyapunov)
atwood_module(core/analysis/section USES core/analysis/sweep)
atwood_module(core/grading/presentation/markup USES base LIBRARIES atwood::cmark EXPAT::EXPAT)
atwood_module(core/grading/presentation/figure USES core/drawing core/grading/presentation/markup)
atwood_module(core/grading/exact USES core/mechanics)
atwood_module(core/grading/assignment USES core/data/headings core/analysis/trust core/grading/exact
  core/grading/presentation/markup LIBRARIES OpenSSL::Crypto)
atwood_module(core/grading/presentation
  USES core/grading/assignment core/grading/presentation/figure)
atwood_module(core/grading/number USES core/grading/assignment)
atwood_module(core/grading/choice USES core/grading/number)
atwood_module(core/grading/trajectory USES core/data core/grading/number)
atwood_module(core/grading/symbolic/samples USES core/grading/number)
atwood_module(core/grading/symbolic/keys USES core/grading/symbolic/samples)
atwood_module(core/grading/symbolic/reading USES core/grading/assignment)
atwood_module(core/grading/symbolic
  USES core/grading/symbolic/keys core/grading/symbolic/reading)
atwood_module(core/grading/condition
  USES core/grading/symbolic/samples core/grading/symbolic/reading)
atwood_module(core/grading/vector USES core/grading/number core/grading/symbolic)
atwood_module(core/grading/mode USES core/grading/symbolic/samples core/grading/symbolic/reading)
atwood_module(core/grading USES core/grading/choice core/grading/condition core/grading/mode
  core/grading/trajectory core/grading/vector core/grading/presentation)

add_library(atwood_core INTERFACE)
add_library(atwood::core ALIAS atwood_core)
target_link_libraries(atwood_core INTERFACE atwood::core_analysis_modes
  atwood::core_analysis_section atwood::core_derivation atwood::core_drawing atwood::core_grading)
target_include_directories(atwood_core INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

atwood_embed_yaml(${CMAKE_CURRENT_SOURCE_DIR}/model/catalog catalog_files.inc)
target_include_directories(atwood_core_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Highway compiles this once for each instruction set. It keeps arrays of vectors, which sets of
# scalable size do not allow.
set_source_files_properties(kernel/simd.cc PROPERTIES
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
