#include "server/auth/roster/person.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/utf8.h"

namespace atwood::server {

void Person::Update(const Person& newer) {
  for (const auto field : {&Person::name, &Person::email, &Person::number, &Person::login,
                           &Person::section, &Person::canvas_id}) {
    if (!(newer.*field).empty()) this->*field = newer.*field;
  }
}

std::string PersonField(absl::string_view text) {
  constexpr size_t kMaxBytes = 200;
  std::string line(text);
  std::ranges::replace_if(line, absl::ascii_iscntrl, ' ');
  absl::RemoveExtraAsciiWhitespace(&line);
  return utf8::Clipped(line, kMaxBytes);
}

}  // namespace atwood::server
