// Tables that are made by running a model and adding noise, for tests of the search for fits.

#ifndef ATWOOD_TESTS_CORE_ANALYSIS_EXPERIMENT_H_
#define ATWOOD_TESTS_CORE_ANALYSIS_EXPERIMENT_H_

#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/integrate/run.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"

namespace atwood {

struct Experiment {
  std::string model;
  // What makes each table. The fit starts from the model's own values, as `guesses` change them.
  std::vector<std::vector<Setting>> truths;
  std::vector<Setting> guesses;
  std::vector<std::string> free, columns;
  double end = 10, interval = 1.0 / 30;
  double noise = 1e-3;
  double gap_begin = 0, gap_end = 0;  // Rows from the one until the other are left out.
  int stray_every = 0;                // Such rows are off by `stray_size`.
  double stray_size = 0;
  unsigned seed = 1;

  std::string Table(const std::shared_ptr<const System>& system, int index) const {
    const Values values = ResolveValues(system->model(), "", truths[index]).value();
    Run run = Run::Start(system, values, {.end_time = end, .frame_interval = interval}).value();
    std::mt19937 random(100 * seed + index);
    std::normal_distribution<double> normal;
    std::string text = absl::StrCat("t,", absl::StrJoin(columns, ","));
    Batch batch = run.NewBatch(256);
    for (int count = 0; !run.finished(); batch.Clear()) {
      run.Advance(kWorkPerMillisecond, batch);
      for (int i = 0; i < batch.frames.rows(); ++i, ++count) {
        const auto row = batch.frames.row(i);
        if (row[0] >= gap_begin && row[0] < gap_end) continue;
        absl::StrAppendFormat(&text, "\n%.17g", row[0]);
        const double stray = stray_every > 0 && count % stray_every == 2 ? stray_size : 0;
        for (const std::string& name : columns) {
          const auto column = std::ranges::find(run.columns(), name, &Column::name);
          const double value = row[column - run.columns().begin()];
          absl::StrAppendFormat(&text, ",%.17g", value + noise * normal(random) + stray);
        }
      }
    }
    return text;
  }

  FitProblem Problem() const {
    const auto system =
        System::Compile(ReadModel(CatalogText(model).value_or(model), "m").value()).value();
    std::vector<std::string> texts(truths.size());
    FitOptions options = {.settings = guesses, .free = free};
    for (int i = 0; i < texts.size(); ++i) {
      texts[i] = Table(system, i);
      options.tables.push_back({absl::StrCat("table ", i), texts[i]});
    }
    return MakeFitProblem(system, options).value();
  }

  double Truth(const FitProblem& problem, int index) const {
    const FitUnknown& unknown = problem.unknowns[index];
    const Values values =
        ResolveValues(problem.system->model(), "", truths[unknown.table.value_or(0)]).value();
    const int count = values.parameters.size();
    return (unknown.table ? values.initial[unknown.rule - count] : values.parameters[unknown.rule])
        .value;
  }
};

}  // namespace atwood

#endif  // ATWOOD_TESTS_CORE_ANALYSIS_EXPERIMENT_H_
