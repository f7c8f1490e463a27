#include "client/cli/terminal/plain_maths.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"

namespace atwood::cli {
namespace {

// Text that is nested deeper is left as it is.
constexpr int kMaxDepth = 32;

// Each command, and what it gives. `~` stands for a space.
constexpr absl::string_view kSymbols =
    "alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ eta=η theta=θ vartheta=θ iota=ι "
    "kappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ varphi=φ chi=χ psi=ψ "
    "omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω ell=ℓ hbar=ħ "
    "cdot=· times=× pm=± mp=∓ le=≤ leq=≤ ge=≥ geq=≥ ne=≠ neq=≠ ll=≪ gg=≫ approx=≈ sim=∼ equiv=≡ "
    "propto=∝ infty=∞ partial=∂ nabla=∇ sum=Σ int=∫ oint=∮ to=→ rightarrow=→ Rightarrow=⇒ circ=° "
    "perp=⊥ parallel=∥ ldots=… dots=… cdots=… prime=' langle=⟨ rangle=⟩ lvert=| rvert=| vert=| "
    "lt=< gt=> quad=~ qquad=~ ,=~ ;=~ :=~ != \\=;~ left= right= big= Big= bigl= bigr= Bigl= Bigr= "
    "displaystyle= mathrm= mathbf= mathit= mathsf= mathcal= boldsymbol= text= textrm= "
    "operatorname=";

std::optional<std::string> SymbolFor(absl::string_view command) {
  static const auto* const symbols = [] {
    auto* table = new std::map<absl::string_view, absl::string_view>;
    for (const absl::string_view entry : absl::StrSplit(kSymbols, ' ')) {
      const size_t mark = entry.find('=');
      table->emplace(entry.substr(0, mark), entry.substr(mark + 1));
    }
    return table;
  }();
  const auto found = symbols->find(command);
  if (found == symbols->end()) return std::nullopt;
  std::string symbol(found->second);
  std::ranges::replace(symbol, '~', ' ');
  return symbol;
}

// In brackets, unless it is one number, one letter, or one name with primes.
std::string AsOperand(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const absl::string_view stem = text.substr(0, text.find_first_of("_'"));
  const bool is_number = text.find_first_not_of("0123456789.") == absl::string_view::npos;
  const bool is_name =
      utf8::Length(stem) == 1 && text.find_first_of(" +-/^(") == absl::string_view::npos;
  return is_number || is_name ? std::string(text) : absl::StrCat("(", text, ")");
}

class Writer {
 public:
  explicit Writer(absl::string_view latex) : rest_(latex) {}

  // Up to the end of the text, or of the group that has been opened.
  std::string Group(int depth) {
    std::string text;
    bool after_quotient = false;
    while (!rest_.empty() && !(depth > 0 && absl::ConsumePrefix(&rest_, "}"))) {
      const bool is_quotient = absl::StartsWith(rest_, "\\frac") ||
                               absl::StartsWith(rest_, "\\tfrac") ||
                               absl::StartsWith(rest_, "\\dfrac");
      const std::string item = Item(depth);
      // 1/2 followed by m must not read as 1/(2m).
      if (after_quotient && !item.empty() && item != " " && item.find_first_of("+-=<>),;.") != 0) {
        text += absl::EndsWith(text, " ") ? "· " : " · ";
      }
      if (!item.empty() && item != " ") after_quotient = is_quotient;
      text += item;
    }
    return text;
  }

 private:
  std::string Argument(int depth) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return rest_.empty() ? "" : Item(depth + 1);
  }

  std::string Item(int depth) {
    if (depth > kMaxDepth) return std::string(std::exchange(rest_, ""));
    if (absl::ConsumePrefix(&rest_, "{")) return Group(depth + 1);
    if (absl::ConsumePrefix(&rest_, "\\")) return Command(depth);
    if (absl::ConsumePrefix(&rest_, "_")) return "_" + Argument(depth);
    if (absl::ConsumePrefix(&rest_, "^")) {
      const std::string power = Argument(depth);
      return power == "°" || power == "'" ? power : "^" + AsOperand(power);
    }
    const absl::string_view before = rest_;
    const char32_t c = TakeCharacter(rest_);
    if (c == '~' || c == '&' || c == '\n') return " ";
    return std::string(before.substr(0, before.size() - rest_.size()));
  }

  std::string Command(int depth) {
    const size_t letters = std::ranges::find_if_not(rest_, absl::ascii_isalpha) - rest_.begin();
    const bool is_sign = letters == 0 && !rest_.empty() && absl::ascii_isascii(rest_.front());
    const absl::string_view name = rest_.substr(0, is_sign ? 1 : letters);
    rest_.remove_prefix(name.size());
    if (name == "frac" || name == "tfrac" || name == "dfrac") {
      const std::string above = AsOperand(Argument(depth));
      return above + "/" + AsOperand(Argument(depth));
    }
    if (name == "sqrt") {
      const size_t end = absl::StartsWith(rest_, "[") ? rest_.substr(0, 8).find(']') + 1 : 0;
      const std::string root(end > 0 ? rest_.substr(1, end - 2) : "");
      rest_.remove_prefix(end);
      const std::string radicand = "(" + Argument(depth) + ")";
      return root.empty() ? "√" + radicand : absl::StrCat(radicand, "^(1/", root, ")");
    }
    if (name == "dot" || name == "ddot") return Argument(depth) + (name == "dot" ? "'" : "''");
    if (name == "hat") return Argument(depth) + "\u0302";
    if (name == "bar") return Argument(depth) + "\u0304";
    if (name == "vec") return Argument(depth) + "\u20d7";
    if (name == "begin" || name == "end") {
      Argument(depth);
      return " ";
    }
    if (std::optional<std::string> symbol = SymbolFor(name)) return *std::move(symbol);
    if (letters == 0) return std::string(name);
    const bool has_bracket = absl::StartsWith(rest_, "(") || absl::StartsWith(rest_, "\\left") ||
                             absl::StartsWith(rest_, "^");
    return absl::StrCat(" ", name, has_bracket ? "" : " ");
  }

  absl::string_view rest_;
};

}  // namespace

std::string PlainMaths(absl::string_view latex) {
  return absl::StrJoin(absl::StrSplit(Writer(latex).Group(0), ' ', absl::SkipEmpty()), " ");
}

std::string WithPlainMaths(absl::string_view markdown) {
  std::string text;
  while (!markdown.empty()) {
    if (absl::ConsumePrefix(&markdown, "\\$")) {
      text += '$';
      continue;
    }
    const absl::string_view mark = absl::StartsWith(markdown, "$$") ? "$$" : "$";
    const size_t end = absl::StartsWith(markdown, mark) ? markdown.find(mark, mark.size())
                                                        : absl::string_view::npos;
    // In "$5 or $6" they are dollars.
    if (end == absl::string_view::npos ||
        (mark == "$" && end + 1 < markdown.size() && absl::ascii_isdigit(markdown[end + 1]))) {
      text += markdown.front();
      markdown.remove_prefix(1);
      continue;
    }
    text += PlainMaths(markdown.substr(mark.size(), end - mark.size()));
    markdown.remove_prefix(end + mark.size());
  }
  return text;
}

}  // namespace atwood::cli
