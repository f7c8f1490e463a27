atwood_library(core_harness SOURCES harness.cc random_formula.cc random_routine.cc relay.cc
  PUBLIC atwood::core)
target_compile_definitions(atwood_core_harness PRIVATE ATWOOD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_package(hwy REQUIRED)
atwood_test(core
  SOURCES formula/algebra_test.cc formula/notation_test.cc
          integrate/convergence_test.cc kernel/regrouping_test.cc kernel/tape_test.cc
          model/meaning_test.cc model/model_test.cc
          model/values_test.cc mechanics/system_test.cc
          mechanics/constraint_test.cc mechanics/contact_test.cc
          integrate/event_test.cc integrate/follower_test.cc integrate/iteration_test.cc
          integrate/method_test.cc integrate/run_test.cc
          integrate/horizon_test.cc numeric/elimination_test.cc
  LIBRARIES atwood::core_harness hwy::hwy)
atwood_test(bank_problems SOURCES grading/bank_test.cc LIBRARIES atwood::core_harness)
atwood_test(bodies SOURCES grading/body_test.cc mechanics/body_test.cc mechanics/hamiltonian_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(compiler SOURCES kernel/compiler_test.cc kernel/step_savings_test.cc
  LIBRARIES atwood::core_harness hwy::hwy)
atwood_test(expansion SOURCES model/expansion_test.cc LIBRARIES atwood::core_model_families)
atwood_test(slips SOURCES model/slips_test.cc LIBRARIES atwood::core_harness)
atwood_test(family SOURCES model/family_test.cc LIBRARIES atwood::core_harness)
atwood_test(derivation
  SOURCES derivation/derivation_test.cc derivation/hamilton_test.cc integrate/momentum_test.cc
          mechanics/symmetry_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(nonsmooth
  SOURCES mechanics/closed_form_test.cc mechanics/switch_property_test.cc mechanics/switch_test.cc
          integrate/stiff_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(analysis
  SOURCES analysis/equilibrium_test.cc analysis/grid_test.cc analysis/lyapunov_test.cc
          analysis/modes_test.cc analysis/scheduling_test.cc analysis/section_test.cc
          analysis/sweep_test.cc analysis/trust_test.cc
  LIBRARIES atwood::core_harness hwy::hwy)
atwood_test(body_analysis
  SOURCES analysis/body_modes_test.cc analysis/canonical_modes_test.cc
          analysis/compared_methods_test.cc analysis/section_starts_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(chaos SOURCES analysis/chaos_test.cc LIBRARIES atwood::core_harness)
atwood_test(shot SOURCES analysis/shot_test.cc LIBRARIES atwood::core_analysis_fit_shots)
atwood_test(drawing SOURCES drawing/adjustment_test.cc drawing/drawing_test.cc
  drawing/solid_test.cc LIBRARIES atwood::core_harness)
atwood_test(fit_search SOURCES analysis/fit_search_test.cc LIBRARIES atwood::core_analysis_fit)
atwood_test(catalog SOURCES model/textbook_test.cc LIBRARIES atwood::core_harness)
atwood_test(snapshot SOURCES analysis/resume_test.cc integrate/snapshot_test.cc
  LIBRARIES atwood::core_harness hwy::hwy)
# A program of its own, since they replace the allocator.
atwood_test(allocation SOURCES integrate/allocation_test.cc mechanics/footprint_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(sheets SOURCES grading/choice_test.cc grading/sheet_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(fit_parts SOURCES grading/fit_part_test.cc LIBRARIES atwood::core_harness)
atwood_test(formula_keys
  SOURCES grading/formula_at_test.cc grading/phase_space_test.cc grading/series_test.cc
          grading/textbook_keys_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(fit_assessment SOURCES analysis/fit_assessment_test.cc
  LIBRARIES atwood::core_analysis_fit_statistics atwood::core_harness)
atwood_test(fit_honesty SOURCES analysis/fit_honesty_test.cc
  LIBRARIES atwood::core_analysis_fit atwood::core_harness)
atwood_test(presentation
  SOURCES grading/figure_test.cc grading/markup_test.cc grading/presentation_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(conditions SOURCES grading/condition_test.cc grading/mode_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(measurements SOURCES analysis/fit_problem_test.cc data/measurements_test.cc
  LIBRARIES atwood::core_analysis_fit_problem)
atwood_test(archives SOURCES data/archives_test.cc LIBRARIES atwood::core_data)
atwood_test(numeric_grading
  SOURCES grading/number_test.cc grading/table_reader_test.cc grading/trajectory_test.cc
          grading/variant_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(answer_forms
  SOURCES grading/own_names_test.cc grading/precision_test.cc grading/vector_test.cc
  LIBRARIES atwood::core_harness)
atwood_test(symbolic_grading
  SOURCES grading/check_test.cc grading/costly_answer_test.cc grading/credit_test.cc
          grading/equations_test.cc
          grading/formula_test.cc grading/friction_test.cc
          grading/lagrangian_test.cc grading/notation_test.cc
          grading/property_test.cc grading/tool_notation_test.cc grading/two_readings_test.cc
  LIBRARIES atwood::core_harness)
