// The values from which a search sets out, and the choice among values that give the same motion.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STARTS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STARTS_H_

#include <random>
#include <vector>

#include "core/analysis/fit/motion.h"

namespace atwood::fit_internal {

// The same numbers with every compiler, which the standard's distributions do not give.
class Random {
 public:
  // From -1 to 1.
  double Uniform() { return 2.0 * (engine_() - 1) / (std::minstd_rand::max() - 1) - 1; }
  // Bell-shaped, with a variance of 1.
  double Bell() { return Uniform() + Uniform() + Uniform(); }

 private:
  std::minstd_rand engine_;
};

// For each unknown, a change that would be large where it has the value in `numbers`.
std::vector<double> Scales(const Flights& flights, const std::vector<double>& numbers);

// The user's guesses, but with the initial values that the first rows show.
std::vector<double> FirstStart(const Flights& flights);
// Values scattered about `centre`, most of them within a factor of e^`width`.
std::vector<double> DrawStart(const Flights& flights, const std::vector<double>& centre,
                              double width, Random& random);

// The state at the table's first row, as far as the rows show it, and otherwise as at t = 0.
// Empty if the model cannot start.
std::vector<double> StateAtFirstRow(const Flights& flights, const std::vector<double>& numbers,
                                    int table);
// Sets the table's free initial values to those that lead to the state from which `segment` starts.
// It changes nothing if the motion cannot be followed backwards.
void Rewind(const Segment& segment, Flights& flights, std::vector<double>& numbers);

// How many parameters plainly have the opposite sign to their guesses.
int ReversedParameters(const FitProblem& problem, const std::vector<double>& numbers);

// Gives unknowns the signs of their guesses, and takes whole turns off angles, wherever that leaves
// the predictions as they are. The motion must have one segment to a table.
void PreferGuessedSigns(Flights& flights, Motion& motion);

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STARTS_H_
