#include "core/data/archives/worksheet.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostic.h"
#include "core/data/archives/sheet_text.h"
#include "core/data/archives/xml_part.h"

namespace atwood::archives_internal {
namespace {

constexpr int kSheetRows = 1 << 20;
constexpr int kSheetColumns = 1 << 14;

// Joins the runs of a text in several fonts, without the guides to their pronunciation.
class RichText {
 public:
  void Start(absl::string_view name) { in_guide_ = in_guide_ || name == "rPh"; }

  void End(absl::string_view name, absl::string_view text) {
    if (name == "rPh") in_guide_ = false;
    if (name == "t" && !in_guide_) absl::StrAppend(&text_, text);
  }

  std::string Take() {
    std::string text = std::exchange(text_, {});
    // OOXML's own escapes, for the characters that XML would not keep.
    if (absl::StrContains(text, "_x00")) {
      absl::StrReplaceAll({{"_x000D_", ""}, {"_x000A_", " "}, {"_x0009_", " "}, {"_x005F_", "_"}},
                          &text);
    }
    absl::StripAsciiWhitespace(&text);
    return text;
  }

 private:
  std::string text_;
  bool in_guide_ = false;
};

// The column of a reference such as AB12, from 0. It is out of range if the reference is faulty.
int ColumnOfReference(absl::string_view reference) {
  int column = 0;
  for (const char c : reference) {
    if (!absl::ascii_isalpha(c) || column > kSheetColumns) break;
    column = 26 * column + (absl::ascii_toupper(c) - 'A' + 1);
  }
  return column - 1;
}

class WorksheetReader {
 public:
  WorksheetReader(const WorkbookContext& context, Allowance& allowance)
      : context_(context), sheet_(allowance) {}

  absl::Status Start(const XmlElement& element) {
    if (element.name == "sheetData") in_data_ = true;
    if (!in_data_) return absl::OkStatus();
    if (element.name == "c") return StartCell(element);
    if (element.name == "row") return StartRow(element);
    if (element.name == "f") cell_.is_formula = true;
    words_.Start(element.name);
    return absl::OkStatus();
  }

  absl::Status End(absl::string_view name, absl::string_view text) {
    if (name == "sheetData") in_data_ = false;
    if (!in_cell_) return absl::OkStatus();
    if (name == "c") return EndCell();
    if (name == "v") {
      value_ = std::string(absl::StripAsciiWhitespace(text));
    } else if (name == "is") {
      value_ = words_.Take();
    } else {
      words_.End(name, text);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<TableText> Finish() && {
    return std::move(sheet_).Finish(context_.values_may_be_stale);
  }

 private:
  struct Cell {
    std::string type;
    CellStyle style;
    bool is_formula = false;
  };

  absl::Status Fault(absl::string_view what) const {
    return Damaged(absl::StrCat(what, ", near row ", row_ + 1));
  }

  // A row or a cell that does not say where it is comes next after the last.
  absl::Status StartRow(const XmlElement& element) {
    int number = row_ + 2;
    const absl::string_view stated = element.Attribute("r");
    if (in_cell_ || (!stated.empty() && !absl::SimpleAtoi(stated, &number)) || number <= row_ + 1 ||
        number > kSheetRows) {
      return Fault("the rows are out of order or out of range");
    }
    row_ = number - 1;
    column_ = -1;
    return absl::OkStatus();
  }

  absl::Status StartCell(const XmlElement& element) {
    const absl::string_view reference = element.Attribute("r");
    const int column = reference.empty() ? column_ + 1 : ColumnOfReference(reference);
    if (in_cell_ || row_ < 0 || column <= column_ || column >= kSheetColumns) {
      return Fault("the cells are out of order or out of range");
    }
    column_ = column;
    in_cell_ = true;
    cell_ = {std::string(element.Attribute("t"))};
    value_.clear();
    size_t style = 0;
    if (!absl::SimpleAtoi(element.Attribute("s"), &style)) style = 0;
    if (style < context_.formats.size()) cell_.style = context_.formats[style];
    return absl::OkStatus();
  }

  absl::Status EndCell() {
    in_cell_ = false;
    absl::string_view value = value_;
    if (cell_.type == "s" && !value.empty()) {
      const auto& [text, bounds] = context_.strings;
      size_t index = 0;
      if (!absl::SimpleAtoi(value, &index) || index >= bounds.size() - 1) {
        return Fault("a cell refers to a text that is missing");
      }
      value = absl::string_view(text).substr(bounds[index], bounds[index + 1] - bounds[index]);
    }
    // A formula may well give an empty text.
    const bool lacks_value = value.empty() && cell_.is_formula && cell_.type != "str";
    if ((value.empty() && !lacks_value) || !sheet_.MoveTo(row_, column_)) return absl::OkStatus();
    if (lacks_value) {
      sheet_.PutFormulaWithoutValue();
    } else {
      Put(value);
      if (cell_.is_formula) sheet_.NoteFormula();
    }
    return sheet_.Charge();
  }

  void Put(absl::string_view value) {
    if (cell_.type == "e") return sheet_.PutNumber("NaN");
    if (cell_.type == "b") return sheet_.PutWords(value == "0" ? "FALSE" : "TRUE");
    if (!cell_.type.empty() && cell_.type != "n" && cell_.type != "d")
      return sheet_.PutWords(value);
    // A spreadsheet with decimal commas takes 1.5 for the first of May. Its count of days must not
    // pass for the measurement.
    if (cell_.style.format == CellFormat::kDate) return sheet_.PutWords("a date");
    if (cell_.type == "d") {
      const std::optional<double> days = DaysOfIsoTime(value);
      return days ? sheet_.PutTime(*days) : sheet_.PutWords(value);
    }
    double days = 0;
    if (cell_.style.format == CellFormat::kTime && absl::SimpleAtod(value, &days)) {
      return sheet_.PutTime(days);
    }
    if (const size_t digits = cell_.style.least_digits;
        value.size() < digits && std::ranges::all_of(value, absl::ascii_isdigit)) {
      return sheet_.PutNumber(absl::StrCat(std::string(digits - value.size(), '0'), value));
    }
    sheet_.PutNumber(value);
  }

  const WorkbookContext& context_;
  SheetText sheet_;
  bool in_data_ = false, in_cell_ = false;
  int row_ = -1, column_ = -1;
  Cell cell_;
  std::string value_;
  RichText words_;
};

}  // namespace

absl::StatusOr<SharedStrings> ReadSharedStrings(const ZipArchive& archive, absl::string_view path) {
  SharedStrings strings;
  RichText words;
  const auto on_start = [&](const XmlElement& element) {
    words.Start(element.name);
    return absl::OkStatus();
  };
  const auto on_end = [&](absl::string_view name, absl::string_view text) {
    words.End(name, text);
    if (name == "si") {
      strings.text += words.Take();
      strings.bounds.push_back(strings.text.size());
    }
    return absl::OkStatus();
  };
  ATWOOD_RETURN_IF_ERROR(ReadXmlPart(archive, path, on_start, on_end));
  return strings;
}

absl::StatusOr<TableText> ReadWorksheet(const ZipArchive& archive, absl::string_view path,
                                        const WorkbookContext& context, Allowance& allowance) {
  WorksheetReader reader(context, allowance);
  ATWOOD_RETURN_IF_ERROR(ReadXmlPart(
      archive, path, [&](const XmlElement& element) { return reader.Start(element); },
      [&](absl::string_view name, absl::string_view text) { return reader.End(name, text); }));
  return std::move(reader).Finish();
}

}  // namespace atwood::archives_internal
