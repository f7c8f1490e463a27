// What --help says below the options of each command.

#ifndef ATWOOD_CLIENT_CLI_COMMANDS_EXAMPLES_H_
#define ATWOOD_CLIENT_CLI_COMMANDS_EXAMPLES_H_

namespace atwood::cli::commands_internal {

inline constexpr char kExamples[] = R"(Examples:
  atwood models                        list the catalogue
  atwood run swinging-atwood           stream one of its models
  atwood watch double-pendulum         see one move
  atwood sweep swinging-atwood --vary M=2:10:9 --until 1000 --lyapunov
  atwood models pendulum --yaml > my.yaml
  atwood derive my.yaml                check your own model, and show its equations
  atwood grade week3.yaml --class answers.csv > scores.csv

`atwood COMMAND --help` says more.)";

inline constexpr char kRunExamples[] =
    R"(Times are in seconds, or end in us, ms, s, min or h. Frames go to standard output, and
the summary to standard error. The exit status is 0 if the run reached its end time or
a stop, 2 for bad input, and 1 for any other failure.

Examples:
  atwood run swinging-atwood --set M=4.5 --set "theta=60 deg" --until 1min
  atwood run pendulum --method rk4 --step 10ms
  atwood run my.yaml --every 0.01 --format csv > motion.csv
  atwood run double-pendulum --until 60 --trust 1e-3)";

inline constexpr char kWatchExamples[] =
    R"(It shows the model's drawing, as the lab does. With neither a drawing nor particles, it
plots the first two coordinates, or the phase plane of the only one. Space pauses, + and -
change the speed, and q or Ctrl-C quits.

Examples:
  atwood watch double-pendulum --until 1min
  atwood watch swinging-atwood --set M=4.5 --until 1min --speed 2
  atwood watch kepler --method euler --step 1ms)";

inline constexpr char kSweepExamples[] =
    R"(Each point gets a row: how and when its run ended, its largest drifts, and its final
values. Values are written as in a model file, and both ends of a range are included. A
point that is singular or cannot start is a row like any other, and not a failure.
Final values that round-off has decided, as in long chaotic runs, are marked.

Examples:
  atwood sweep swinging-atwood --vary M=2:10:9 --until 1000 --lyapunov
  atwood sweep pendulum --vary "theta=10 deg,45 deg,90 deg"
  atwood sweep swinging-atwood --vary M=1:20:64:log --vary "theta=5 deg:175 deg:64" \
      --format csv > map.csv)";

inline constexpr char kPoincareExamples[] =
    R"(Each crossing gets a row, with the number of its start. All starts have one energy.
Regular motion draws curves, and chaos fills areas. With --angles wrapped, a surface such as
theta = 0 is met at every turn. A driven model is sampled once a period by default.

Examples:
  atwood poincare swinging-atwood --crossings 20
  atwood poincare damped-driven-pendulum --crossings 20
  atwood poincare double-pendulum --section "theta1 = 0" --preset small_swing \
      --energy "-10 J" --starts 24 --crossings 500 --format csv > section.csv
  atwood poincare swinging-atwood --section "theta = 0" --energy "30 J" \
      --vary r=0.4:1:4 --adjust "theta'" --crossings 5)";

inline constexpr char kLyapunovExamples[] =
    R"(The exponent is the rate at which nearby motions part. For chaos the running estimate
settles above zero; for regular motion it keeps falling. Either takes a long run to see.

Examples:
  atwood lyapunov swinging-atwood-chaotic --until 1000 --every 100
  atwood lyapunov swinging-atwood --until 1000 --format csv > estimates.csv)";

inline constexpr char kModesExamples[] =
    R"(The search for an equilibrium begins at the model's start; move that with --set to find
another. If there is none nearby, the exit status is 2.

Examples:
  atwood modes double-pendulum --preset small_swing
  atwood modes pendulum --set "theta=175 deg"
  atwood modes atwood-massive-string --format jsonl)";

inline constexpr char kCompareExamples[] =
    R"(The methods are auto, glrk4, gauss1 to gauss8, euler, symplectic-euler, verlet and rk4.
`distance` is the largest difference of a final coordinate or rate from that of auto.

Examples:
  atwood compare swinging-atwood
  atwood compare kepler --methods auto,glrk4,rk4,verlet --step 0.01 --until 1000
  atwood compare pendulum --methods auto,glrk4:0.02,glrk4:0.01,glrk4:5ms)";

inline constexpr char kFitExamples[] =
    R"(The search starts from the model's own values, which may be rough. Several tables share
the parameters, and each has its own initial values. Give --from, --to and --zero once, or
once for each table. If the search fails, no values are printed and the exit status is 1.

Examples:
  atwood fit pendulum swing.txt --set "l=80 cm" --set "theta=20 deg" --free "g,theta,theta'"
  atwood fit my.yaml run1.csv run2.csv --free k,b,x --sigma "x=0.5 mm" --format csv
  atwood fit my.yaml export.xlsx --free k,x --column x=Position --unit x=cm \
      --from 2.4 --zero 2.4 --residuals residuals.csv)";

inline constexpr char kModelsExamples[] = R"(Examples:
  atwood models
  atwood models swinging-atwood
  atwood models swinging-atwood --yaml > my.yaml)";

inline constexpr char kDeriveExamples[] = R"(Examples:
  atwood derive double-pendulum
  atwood derive my.yaml --format latex > equations.tex)";

inline constexpr char kGradeExamples[] =
    R"(The verdicts are CORRECT, PARTIAL, INCORRECT, and INVALID for an answer that could not be
read. The exit status is 0 for any verdict, 2 for a bad assignment or call, and 1 for any
other failure.

Examples:
  atwood grade week3.yaml --part reach --answer "81 cm" --student ada
  atwood grade week3.yaml --part computed --file motion.csv --format json
  atwood grade week3.yaml --class answers.csv --format gradebook > scores.csv)";

inline constexpr char kProblemExamples[] = R"(Examples:
  atwood problem week3.yaml --student ada
  atwood problem week3.yaml --student ada --student emmy --format json
  atwood problem week3.yaml --student ada --format html > ada.html)";

inline constexpr char kCheckExamples[] =
    R"(The exit status is 0 if no error was found, even with warnings; 2 if one was; and 1 for
any other failure.

Examples:
  atwood check week3.yaml
  atwood check week3.yaml --variants 500)";

}  // namespace atwood::cli::commands_internal

#endif  // ATWOOD_CLIENT_CLI_COMMANDS_EXAMPLES_H_
