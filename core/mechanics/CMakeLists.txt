find_package(Eigen3 REQUIRED NO_MODULE)
atwood_library(mechanics
  SOURCES derivation.cc dynamics.cc equations.cc linear_algebra.cc program.cc start.cc
          symmetric_matrix.cc system.cc
  PUBLIC atwood::kernel atwood::model
  PRIVATE Eigen3::Eigen)
