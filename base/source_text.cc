#include "base/source_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace atwood {

Place SourceFile::PlaceAt(size_t offset) const {
  absl::string_view before = absl::string_view(text).substr(0, offset);
  Place place{name, 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n')), 1};
  before.remove_prefix(before.rfind('\n') + 1);
  for (; !before.empty(); TakeCharacter(before)) ++place.column;
  return place;
}

Place SourceText::PlaceAt(size_t offset) const {
  if (file == nullptr) return {};
  if (origin != nullptr) {
    return SourceText{origin->written, file, file_offset}.PlaceAt(
        offset < origin->offsets.size() ? origin->offsets[offset] : origin->written.size());
  }
  // Quoting and folding only add characters or change blanks, so the rest can be matched in order.
  const std::string& whole = file->text;
  size_t at = file_offset;
  size_t next = file_offset;
  for (size_t i = 0; i < text.size() && i <= offset; ++i) {
    if (absl::ascii_isspace(text[i])) continue;
    const size_t found = whole.find(text[i], next);
    if (found == std::string::npos) return file->PlaceAt(file_offset);
    at = found;
    next = found + 1;
  }
  const bool on_character = offset < text.size() && !absl::ascii_isspace(text[offset]);
  return file->PlaceAt(on_character ? at : next);
}

}  // namespace atwood
