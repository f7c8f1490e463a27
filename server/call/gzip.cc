#include "server/call/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::server {

absl::StatusOr<std::string> Gunzip(absl::string_view packed, size_t limit) {
  constexpr int kEitherHeader = 32;
  z_stream stream = {};
  if (inflateInit2(&stream, MAX_WBITS + kEitherHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());

  std::string plain;
  std::array<char, 16 << 10> piece = {};
  // A file of gzip may have several members, one after another.
  for (int result = Z_STREAM_END; result != Z_STREAM_END || stream.avail_in > 0;) {
    if (result == Z_STREAM_END) inflateReset(&stream);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) {
      return BadInput({}, absl::StrCat("the request is not valid gzip: ",
                                       stream.msg != nullptr ? stream.msg : "it ends too soon"));
    }
    const size_t size = piece.size() - stream.avail_out;
    if (plain.size() + size > limit) return absl::OutOfRangeError("too large");
    plain.append(piece.data(), size);
  }
  return plain;
}

}  // namespace atwood::server
