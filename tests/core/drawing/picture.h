// The numbers of a model's drawing, for tests.

#ifndef ATWOOD_TESTS_CORE_DRAWING_PICTURE_H_
#define ATWOOD_TESTS_CORE_DRAWING_PICTURE_H_

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/drawing/sketch.h"
#include "tests/core/harness.h"

namespace atwood {

// A model's picture at the last frame of a short run.
class Picture {
 public:
  explicit Picture(const std::string& text, double end_time = 0)
      : system_(OrFail(CompileModel(text))),
        sketch_(OrFail(Sketch::Make(system_->model(), OrFail(ResolveValues(system_->model()))))),
        series_(sketch_.Trace(Simulate(text, {.end_time = end_time}).frames.back())) {}

  const Sketch& sketch() const { return sketch_; }
  double ValueOf(Expr formula) const {
    const Sketch::Number number = sketch_.NumberFor(formula);
    return number.series ? series_[*number.series] : number.constant;
  }
  const Shape& Named(const std::string& name) const {
    const auto found = std::ranges::find(sketch_.shapes(), name, &Shape::name);
    if (found == sketch_.shapes().end()) throw std::runtime_error("no shape " + name);
    return *found;
  }
  std::vector<double> Of(const Components& pair) const {
    return {ValueOf(pair[0]), ValueOf(pair[1])};
  }
  std::vector<double> At(const std::string& name, int point = 0) const {
    return Of(Named(name).points.at(point).position);
  }
  // In the model's own axes, for a drawing in three dimensions.
  std::vector<double> InSpace(const Components& vector) const {
    std::vector<double> components;
    for (const ViewVector& axis : sketch_.space().value().axes) {
      components.push_back(axis[0] * ValueOf(vector[0]) + axis[1] * ValueOf(vector[1]) +
                           axis[2] * ValueOf(vector[2]));
    }
    return components;
  }
  int Count(ShapeKind kind) const {
    return std::ranges::count(sketch_.shapes(), kind, &Shape::kind);
  }

 private:
  std::shared_ptr<const System> system_;
  Sketch sketch_;
  std::vector<double> series_;
};

inline auto Near(double x, double y, double margin = 1e-12) {
  return testing::Pointwise(testing::DoubleNear(margin), std::vector{x, y});
}

}  // namespace atwood

#endif  // ATWOOD_TESTS_CORE_DRAWING_PICTURE_H_
