// A derivation as `atwood derive` prints it for people.

#ifndef ATWOOD_CLIENT_CLI_OUTPUT_DERIVATION_H_
#define ATWOOD_CLIENT_CLI_OUTPUT_DERIVATION_H_

#include <string>

#include "atwood/v1/model.pb.h"

namespace atwood::cli {

// Of a long run of lines that differ only in a rising index, just the first and last are shown.
std::string DerivationText(const std::string& title, const v1::Derivation& derivation);
// One environment of amsmath, ready to paste into a document.
std::string DerivationLatex(const v1::Derivation& derivation);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OUTPUT_DERIVATION_H_
