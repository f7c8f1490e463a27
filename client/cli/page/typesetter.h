// KaTeX, as the build has embedded it, for a page to carry with it.

#ifndef ATWOOD_CLIENT_CLI_PAGE_TYPESETTER_H_
#define ATWOOD_CLIENT_CLI_PAGE_TYPESETTER_H_

#include <string>

namespace atwood::cli::page_internal {

struct Typesetter {
  std::string style;   // With its fonts inside it.
  std::string script;  // Typesets each element of the class `math` that comes before it.
  std::string digest;  // Of the script, as a Content-Security-Policy names it.
};

Typesetter EmbeddedTypesetter();

}  // namespace atwood::cli::page_internal

#endif  // ATWOOD_CLIENT_CLI_PAGE_TYPESETTER_H_
