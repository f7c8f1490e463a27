// A piece of a user's file, with what is needed to give the line and column of an error in it.

#ifndef ATWOOD_BASE_SOURCE_TEXT_H_
#define ATWOOD_BASE_SOURCE_TEXT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/diagnostic.h"
#include "base/utf8.h"  // IWYU pragma: export, for TakeCharacter.

namespace atwood {

struct SourceFile {
  std::string name;
  std::string text;  // Lines end in "\n".

  Place PlaceAt(size_t offset) const;
};

// How a text was made from what a file has in its place.
struct TextOrigin {
  std::string written;
  std::vector<uint32_t> offsets;  // In `written`, of what each byte of the text stands for.
};

struct SourceText {
  std::string text;
  // Where it was read from, if from a file. The file may hold `text` quoted or folded over lines.
  std::shared_ptr<const SourceFile> file;
  size_t file_offset = 0;
  // Null if `text` is as it was written.
  std::shared_ptr<const TextOrigin> origin;

  // The place in the file of byte `offset` of `text`; no place if there is no file.
  Place PlaceAt(size_t offset = 0) const;
};

}  // namespace atwood

#endif  // ATWOOD_BASE_SOURCE_TEXT_H_
