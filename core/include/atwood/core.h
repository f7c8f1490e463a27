// The physics with no server: read a model, compile it, and integrate it or fit it.
//
//   CatalogText → ReadModel → System::Compile → ResolveValues → Run::Start → Run::Advance
//                                             → MakeFitProblem → Fit::Advance → Fit::result
//
// Those functions and classes, their options and results, and DiagnosticOf keep working in later
// releases. All else that these headers bring in may change.

#ifndef ATWOOD_CORE_H_
#define ATWOOD_CORE_H_

#include "base/diagnostic.h"
#include "core/analysis/fit/fit.h"
#include "core/integrate/run.h"
#include "core/mechanics/system.h"
#include "core/model/catalog.h"
#include "core/model/model.h"
#include "core/model/reader/model_reader.h"
#include "core/model/values.h"

#endif  // ATWOOD_CORE_H_
