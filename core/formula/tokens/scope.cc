#include "core/formula/tokens/scope.h"

#include <utility>

#include "core/formula/tokens/lexer.h"

namespace atwood {

void Scope::Define(const std::string& name, Expr meaning) {
  if (meanings_.insert_or_assign(name, meaning).second) {
    names_.push_back(name);
    spellings_.clear();
  }
}

void Scope::Forbid(const std::string& name, std::string reason) {
  forbidden_[name] = std::move(reason);
}

void Scope::SetRate(Expr symbol, Expr rate) {
  rates_[symbol] = rate;
  known_derivatives_.clear();
}

const Expr* Scope::Find(absl::string_view name) const {
  const auto entry = meanings_.find(name);
  return entry == meanings_.end() ? nullptr : &entry->second;
}

const std::string* Scope::WhyForbidden(absl::string_view name) const {
  const auto entry = forbidden_.find(name);
  return entry == forbidden_.end() ? nullptr : &entry->second;
}

const std::string& Scope::Respelled(const std::string& name) {
  const auto [entry, added] = spellings_.try_emplace(name);
  if (added) entry->second = Find(name) != nullptr ? name : Respell(name, names_).value_or("");
  return entry->second;
}

Expr Scope::TimeDerivative(Graph& graph, Expr formula) {
  const auto [entry, added] = known_derivatives_.try_emplace(formula);
  if (added) entry->second = DerivativeAlong(graph, formula, rates_);
  return entry->second;
}

}  // namespace atwood
