// The parameters that decide how many members a model's families have.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_SIZES_H_
#define ATWOOD_CORE_MODEL_FAMILIES_SIZES_H_

#include <map>
#include <string>

namespace atwood {

// The value of each size, by name. A size is a parameter that a range or a subscript uses, directly
// or through another parameter.
using Sizes = std::map<std::string, double>;

// What replaces the sizes in a file: first those that a preset gives, and then settings.
struct SizeChoice {
  std::string preset;
  std::map<std::string, std::string> settings;

  bool empty() const { return preset.empty() && settings.empty(); }
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_FAMILIES_SIZES_H_
