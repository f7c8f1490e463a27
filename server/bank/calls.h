// The handlers of BankService. bank.proto says what each does.

#ifndef ATWOOD_SERVER_BANK_CALLS_H_
#define ATWOOD_SERVER_BANK_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/bank.pb.h"
#include "server/work/call_context.h"

namespace atwood::server {

absl::StatusOr<v1::ListBankResponse> ListBank(const v1::ListBankRequest& request,
                                              const CallContext& context);
absl::StatusOr<v1::MakeSheetResponse> MakeSheet(const v1::MakeSheetRequest& request,
                                                const CallContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_BANK_CALLS_H_
