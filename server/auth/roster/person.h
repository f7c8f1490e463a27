// What a class list tells of somebody, besides their subject.

#ifndef ATWOOD_SERVER_AUTH_ROSTER_PERSON_H_
#define ATWOOD_SERVER_AUTH_ROSTER_PERSON_H_

#include <string>

#include "absl/strings/string_view.h"

namespace atwood::server {

// Each is empty if it is not known.
struct Person {
  bool operator==(const Person&) const = default;
  // Takes all that `newer` knows.
  void Update(const Person& newer);

  std::string name;  // The given name comes first.
  std::string email;
  std::string number;  // The registrar's.
  std::string login;
  std::string section;
  std::string canvas_id;  // From Canvas's own gradebook, which trusts it above all the rest.
};

// `text` as a field of a Person: one short line of UTF-8.
std::string PersonField(absl::string_view text);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_AUTH_ROSTER_PERSON_H_
