// Checks an image that an author gives as a figure.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_IMAGE_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_IMAGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace atwood {

inline constexpr int kMaxImageBytes = 1024 * 1024;
inline constexpr int kMaxImageSide = 4096;  // Of a PNG, in pixels.
inline constexpr absl::string_view kSvgType = "image/svg+xml", kPngType = "image/png";

struct Image {
  std::string media_type, content;
};

// `bytes` must be a PNG or an SVG. An SVG is written out afresh from a list of harmless elements,
// without its comments and its editor's notes. One with script, animation, entities or a reference
// to anything outside itself is refused. A fault gives INVALID_ARGUMENT with a Diagnostic that has
// no place.
absl::StatusOr<Image> ReadImage(absl::string_view bytes);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_MARKUP_IMAGE_H_
