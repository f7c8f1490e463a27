// An assignment as one student sees it. It holds no key and no hidden value.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_PROBLEM_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_PROBLEM_H_

#include <optional>
#include <string>
#include <vector>

#include "core/formula/print/print.h"
#include "core/grading/assignment/assignment.h"
#include "core/model/values.h"

namespace atwood {

// A Quantity here has its text only if a part's `given` ties it to other parameters.
struct Problem {
  struct ShownConstraint {
    std::string force;
    ConstraintKind kind = ConstraintKind::kPosition;
    Printed function;  // f.
  };

  // One column of a friction. Its law is for the question to give.
  struct ShownFriction {
    std::string force;
    Printed slip;
  };

  // Markdown with the student's values filled in, and the same as safe HTML.
  struct Prose {
    std::string text, html;
  };

  struct Option {
    std::string label;
    Prose prose;
  };

  struct Figure {
    std::string media_type, content, alt;
  };

  struct Question {
    std::string name;
    PartKind kind = PartKind::kFormula;
    std::string title;
    std::string ask;
    double points = 0;
    std::vector<std::string> names;  // That a symbolic answer may use.
    std::vector<Quantity> given;     // The values that are not the same in every part.
    std::string unit;                // Of a bare number.
    std::vector<std::string> columns;
    std::string follow_through;
    std::string ask_html;
    std::vector<Option> options;  // In this student's order.
    bool several = false;
    std::string instructions;
  };

  std::string title, description;
  std::string model_title, model_description;
  std::vector<std::string> coordinates;
  std::vector<Quantity> parameters, initial;
  std::vector<ShownConstraint> constraints;
  std::vector<ShownFriction> frictions;
  std::vector<Question> parts;
  bool varies = false;  // Each student has values of their own.
  std::string name;     // Within a sheet.
  std::string description_html;
  std::optional<Figure> figure;
  Prose solution;
  // Of a file with `problems`. This one then has only the sheet's title and description, `varies`,
  // and the parts of them all.
  std::vector<Problem> problems;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_PROBLEM_H_
