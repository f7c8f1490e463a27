// A rigid body's solid as a few lines.

#ifndef ATWOOD_CLIENT_CLI_WATCH_WIREFRAME_H_
#define ATWOOD_CLIENT_CLI_WATCH_WIREFRAME_H_

#include <vector>

#include "client/cli/watch/figure.h"

namespace atwood::cli::watch_internal {

// The edges of a shape's solid, and a spoke on a round one to show its spin. Each list of points is
// joined up in order, and is in the drawing's metres. Empty if the shape has no solid.
std::vector<std::vector<Point>> WireframeOf(const v1::Shape& shape, const FrameValues& values);

}  // namespace atwood::cli::watch_internal

#endif  // ATWOOD_CLIENT_CLI_WATCH_WIREFRAME_H_
