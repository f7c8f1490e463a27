// A week's sheet, and a student who gets all of it right.

#ifndef ATWOOD_TESTS_HARNESS_FIVE_PROBLEMS_H_
#define ATWOOD_TESTS_HARNESS_FIVE_PROBLEMS_H_

#include <string>

#include "atwood/client/client.h"

namespace atwood::harness {

inline constexpr char kFiveProblems[] = R"yaml(title: Week 5
seed: autumn
problems:
  spring:
    model:
      parameters: {m: 2 kg, k: 18 N/m}
      coordinates: [x]
      lagrangian: m*x'^2/2 - k*x^2/2
      initial: {x: 0.5 m}
    vary: {k: {from: 30 N/m, to: 90 N/m, step: 0.01 N/m}}
    parts:
      L: {kind: lagrangian}
      motion: {kind: equations, follow_through: L}
      path: {kind: trajectory, columns: [x], until: 2 s}
  cylinder:
    model:
      parameters: {m: 2 kg, a: 10 cm, alpha: 30 deg, h: 1 m, g: 9.81 m/s^2}
      coordinates: [x, phi]
      lagrangian: m*x'^2/2 + m*a^2*phi'^2/4 + m*g*x*sin(alpha)
      constraints: {roll: x' = a*phi'}
      initial: {x: 0 m, phi: 0 rad}
      stop: {foot: x*sin(alpha) > h}
      duration: 5 s
    vary: {h: {from: 0.5 m, to: 2 m, step: 0.001 m}}
    assume: [alpha > 0, alpha < pi/2]
    hide: [roll]
    parts:
      link: {kind: condition, answer: x' = a*phi'}
      speed: {kind: formula, answer: x', at: foot, using: []}
      time: {kind: number, answer: t, at: foot, unit: s}
  table:
    model:
      parameters: {m: 1.3 kg, M: 0.7 kg, r0: 0.4 m, g: 9.81 m/s^2}
      coordinates: [r, phi]
      lagrangian: (m + M)*r'^2/2 + m*r^2*phi'^2/2 - M*g*r
      initial: {r: r0, phi: 0 rad, phi': 3 rad/s}
    assume: [r > 0]
    parts:
      H: {kind: hamiltonian}
      hamilton: {kind: equations, form: hamilton}
      kept: {kind: invariant, besides: [energy]}
  double:
    model:
      parameters: {m: 0.4 kg, l: 0.6 m, g: 9.81 m/s^2}
      coordinates: [a, b]
      particles:
        upper: {mass: m, position: [l*sin(a), -l*cos(a)]}
        lower: {mass: m, position: [l*sin(a) + l*sin(b), -l*cos(a) - l*cos(b)]}
      gravity: [0, -g]
      initial: {a: 0.1 rad, b: 0 rad}
    vary: {l: {from: 0.3 m, to: 0.9 m, step: 0.001 m}}
    parts:
      shape: {kind: mode, about: {a: 0, b: 0}, mode: 1}
      slow: {kind: number, about: {a: 0, b: 0}, answer: omega_1, unit: rad/s}
  loop:
    parameters: {h: 1 m, R: 0.5 m, mu: 0.3, g: 9.81 m/s^2}
    vary: {h: {from: 1.002 m, to: 1.5 m, step: 0.002 m}}
    parts:
      speed: {kind: formula, answer: sqrt(2*g*h)}
      stays: {kind: condition, answer: h >= 5*R/2}
      top:
        kind: choice
        options: {stays: {text: It stays on, when: h >= 5*R/2}, falls: {text: It falls, when: h < 5*R/2}}
)yaml";

// Adds the student's fourteen answers to `request`, from closed forms and the values that they see.
void SolveFiveProblems(const client::Client& client, const std::string& student,
                       v1::GradeClassRequest& request);

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_FIVE_PROBLEMS_H_
