#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/data/archives/table_file.h"
#include "core/data/measurements.h"
#include "core/data/table_reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/data/packed_files.h"

namespace atwood {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kCsv[] = "t,x\n0,1\n0.5,1.25\n1,-2\n";
constexpr char kMotion[] = "0:1 0.5:1.25 1:-2 ";

// The times and values of x, or else the refusal.
std::string Motion(absl::string_view file) {
  const WantedColumn wanted[] = {{"x", "`x`", Dimension{{0, 1}}, 0}};
  std::string motion;
  const auto report = ReadMotionTable(file, wanted, [&](const TableEntry& entry) {
    absl::StrAppend(&motion, entry.time, ":", entry.value, " ");
  });
  return report.ok() ? motion : std::string(report.status().message());
}

std::vector<std::string> Names(absl::string_view file) {
  const auto tables = UnpackTables(file);
  if (!tables.ok()) return {std::string(tables.status().message())};
  std::vector<std::string> names;
  names.reserve(tables->size());
  for (const TableText& table : *tables) names.push_back(table.name);
  return names;
}

std::string Saved(const char* name) {
  std::ifstream file(absl::StrCat(ATWOOD_SOURCE_DIR "/tests/data/archives/", name));
  return {std::istreambuf_iterator<char>(file), {}};
}

// As phyphox writes them: inline texts, and no references. "|" parts the cells, and a cell that
// begins with "<" is XML.
std::string Rows(absl::string_view table) {
  std::string xml;
  for (const absl::string_view line : absl::StrSplit(table, '\n')) {
    xml += "<row>";
    for (const absl::string_view cell : absl::StrSplit(line, '|')) {
      if (double number = 0; cell.empty() || absl::SimpleAtod(cell, &number)) {
        absl::StrAppend(&xml, "<c><v>", cell, "</v></c>");
      } else if (cell[0] == '<') {
        absl::StrAppend(&xml, cell);
      } else {
        absl::StrAppend(&xml, "<c t='inlineStr'><is><t>", cell, "</t></is></c>");
      }
    }
    xml += "</row>";
  }
  return xml;
}

std::string GoodRows() { return Rows("t|x\n0|1\n0.5|1.25\n1|-2"); }

std::string Workbook(absl::string_view table, absl::string_view strings = "",
                     absl::string_view styles = "") {
  return Zipped(WorkbookParts({{Rows(table)}}, strings, styles));
}

std::string WithSheetPart(std::string xml) {
  PackedFiles parts = WorkbookParts({{""}});
  parts.back().second = std::move(xml);
  return Zipped(parts);
}

std::string Repeated(absl::string_view text, int times) {
  std::string all;
  for (int k = 0; k < times; ++k) absl::StrAppend(&all, text);
  return all;
}

TEST(Xlsx, ReadsWhatOtherLibrariesWrite) {
  for (const char* name :
       {"openpyxl.xlsx", "openpyxl-instants.xlsx", "xlsxwriter.xlsx", "phyphox.zip"}) {
    EXPECT_EQ(Motion(Saved(name)), kMotion) << name;
  }
  for (const char* name : {"openpyxl-no-values.xlsx", "xlsxwriter-no-values.xlsx"}) {
    EXPECT_THAT(Motion(Saved(name)), HasSubstr("formulas were saved with no values")) << name;
  }
}

TEST(Xlsx, FindsTheTableHoweverItIsLaidOut) {
  for (const char* table : {
           "Run 1 2 3 of 4\n\nt|x\n0|1\n0.5|1.25\n1|-2",
           "\n||t|x\n||0|1\n||0.5|1.25\n||1|-2",
           "\n|0|1\n|0.5|1.25\n|1|-2",
           "t|x\n0|1||mass, in g|20\n0.5|1.25\n1|-2",
           "t|x\ns|cm\n0|100\n0.5|125\n1|-200",
           "t|x&#10;(cm)\n0|100\n0.5|125\n# 2 left out\n1|-200",
           "t|0|0.5|1\nx|1|1.25|-2",
           "t|x\n0|1,000\n0,5|1.25\n1|-2,0E0",
           "\"t\",\"x\"\n0,1\n0.5,1.25\n1,-2",
           "t;x\n0;1\n0,5;1,25\n1;-2",
       }) {
    EXPECT_EQ(Motion(Workbook(table)), kMotion) << table;
  }
  EXPECT_THAT(Motion(Workbook("t|x\n0|1,250\n1|2")), HasSubstr("decimals or thousands"));
}

TEST(Xlsx, ReadsEachTypeOfCell) {
  EXPECT_EQ(Motion(Workbook("<c t='s'><v>1</v></c>|<c t='s'><v>2</v></c>\n"
                            "0|<c><f>50*2</f><v>100</v></c>\n"
                            "1|<c t='e'><v>#NAME?</v></c>\n"
                            "2|<c t='str'><f>A1</f><v></v></c>\n"
                            "3|<c t='str'><f>A1</f><v>50</v></c>",
                            "<si/><si><t>t</t><rPh><t>tee</t></rPh></si>"
                            "<si><r><t>x_x000D_</t></r> <r><t> (cm)</t></r></si>")),
            "0:1 1:nan 3:0.5 ");
  EXPECT_THAT(Motion(Workbook("t|x\n0|1\n1|<c t='b'><v>1</v></c>")), HasSubstr("`TRUE` is not"));
}

TEST(Xlsx, ReadsTimesAsSecondsAndRefusesDates) {
  const auto with_format = [](absl::string_view code, absl::string_view table) {
    return Motion(
        Workbook(table, "",
                 absl::StrCat("<numFmts><numFmt numFmtId='164' formatCode='", code,
                              "'/></numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                              "<cellXfs><xf/><xf numFmtId='164'/></cellXfs>")));
  };
  constexpr char kQuarter[] = "t (min)|x\n0|1\n<c s='1'><v>0.25</v></c>|2";
  for (const char* code : {"[h]:mm", "mm:ss.00", "[$-F400]h:mm:ss\\ AM/PM", "[mm]"}) {
    EXPECT_EQ(with_format(code, kQuarter), "0:1 21600:2 ") << code;
  }
  for (const char* code : {"General", "0.00 \"s\"", "[Red]0.0\\s", "0.00E+00", "\"h = \"0.0"}) {
    EXPECT_EQ(with_format(code, kQuarter), "0:1 15:2 ") << code;
  }
  EXPECT_THAT(with_format("dd/mmm", "t|x\n0|1\n1|<c s='1'><v>45413</v></c>"),
              HasSubstr("`a date` is not a number"));
  EXPECT_EQ(Motion(Workbook("t|x\n<c t='d'><v>00:00:00</v></c>|1\n<c t='d'><v>PT0.5S</v></c>|1.25\n"
                            "<c t='d'><v>1899-12-31T00:00:01.000Z</v></c>|-2")),
            kMotion);
}

TEST(Xlsx, IgnoresPrefixesAndFarCells) {
  EXPECT_EQ(Motion(WithSheetPart(absl::StrReplaceAll(
                absl::StrCat("<worksheet xmlns:x='urn:x'><sheetData>", GoodRows(),
                             "<row r='1048576'><c r='XFD1048576'><v>7</v></c></row>"
                             "</sheetData></worksheet>"),
                {{"</", "</x:"}, {"<", "<x:"}}))),
            kMotion);
}

TEST(Xlsx, NamesTheSheetRowAndColumnOfAFault) {
  const std::string rows = absl::StrCat(
      GoodRows(),
      "<row r='17'><c r='A17'><v>2.125</v></c><c r='B17' t='str'><v>lost</v></c></row>");
  EXPECT_THAT(Motion(Zipped(WorkbookParts({{rows}}))),
              HasSubstr("17:2: in the sheet `Data`, `lost` is not a number"));
}

TEST(Xlsx, ChoosesAmongSheets) {
  const PackedSheet good = {GoodRows(), "Good"}, hidden = {GoodRows(), "Old", "hidden"};
  const std::string many = Zipped(WorkbookParts(
      {{"", "Empty"}, hidden, {Rows("0|5\n1|6"), "Bare"}, good, {GoodRows(), "Metadata Time"}}));
  EXPECT_THAT(Names(many), ElementsAre("Bare", "Good"));
  EXPECT_EQ(Motion(many), kMotion);
  EXPECT_EQ(Motion(Zipped(WorkbookParts({{""}, hidden}))), kMotion);
  EXPECT_THAT(Motion(Zipped(WorkbookParts({good, good}))),
              HasSubstr("`Good` and `Good (2)` could each be the table"));
  EXPECT_THAT(Motion(Zipped(WorkbookParts({{""}}))), HasSubstr("is empty"));
}

TEST(Zip, FindsTheTableAmongOtherFiles) {
  const std::string workbook = Zipped(WorkbookParts({{GoodRows()}}));
  const PackedFiles archives[] = {
      {{"lab/run.csv", kCsv}, {"__MACOSX/lab/._run.csv", kCsv}, {"lab/.DS_Store", "\1"}},
      {{"lab\\RUN.CSV", kCsv}, {"lab\\meta\\time.csv", kCsv}, {"lab\\plot.png", "\x89PNG"}},
      {{"README.txt", "Our second try."}, {"run.xlsx", workbook}, {"~$run.xlsx", "\1"}},
      {{"output", kCsv}},
      {{"inner.zip", Zipped({{"run.xlsx", workbook}})}}};
  for (const PackedFiles& files : archives) {
    EXPECT_EQ(Motion(Zipped(files)), kMotion) << files[0].first;
    EXPECT_EQ(Motion(Zipped(files, ZIP_CM_STORE)), kMotion) << files[0].first;
  }
  EXPECT_THAT(Names(Saved("phyphox.zip")), ElementsAre("Light", "Raw Data"));
  EXPECT_THAT(Names(Zipped({{"lab/a/run.csv", kCsv}, {"lab/b.xlsx", workbook}})),
              ElementsAre("a/run", "b/Data"));
}

TEST(Archives, OfferTheirTablesAsRunsOfAFit) {
  const WantedColumn wanted[] = {{"x", "`x`", Dimension{{0, 1}}, 0}};
  MeasuredTable table;
  const auto read = [&](const std::string& file, const char* run) {
    const absl::Status status = ReadMeasurements(file, wanted, {}, {.run = run}, table);
    if (!status.ok()) return std::string(status.message());
    return absl::StrCat(table.series[0].values[0], " on line ", table.series[0].lines[0]);
  };
  EXPECT_EQ(read(Saved("phyphox.zip"), ""), "1 on line 2");
  EXPECT_THAT(table.runs, ElementsAre("Light", "Raw Data"));
  EXPECT_THAT(read(Saved("phyphox.zip"), "Light"), HasSubstr("in `Light`, "));
  EXPECT_THAT(table.headings, ElementsAre("Time (s)", "Illuminance (lx)"));
  EXPECT_EQ(read(Saved("openpyxl.xlsx"), "Run 1"), "1 on line 4");
  EXPECT_TRUE(table.runs.empty());

  const std::string book = Zipped(WorkbookParts(
      {{GoodRows(), "Short"}, {Rows("A:t|A:x|B:t|B:x\n\n0|3|0|4\n1|5|1|6"), "Long"}}));
  EXPECT_THAT(read(book, ""), HasSubstr("2 runs: `Short` and `Long`"));
  EXPECT_EQ(read(book, "1"), "1 on line 2");
  EXPECT_THAT(read(book, "long"), HasSubstr("in the sheet `Long`, the file has 2 runs"));
  EXPECT_THAT(table.runs, ElementsAre("Short", "Long", "Long: A", "Long: B"));
  EXPECT_EQ(read(book, "Long: B"), "4 on line 3");
  EXPECT_THAT(read(book, "Other"), HasSubstr("no run `Other`"));
}

TEST(Archives, SayWhatTheyCannotRead) {
  const std::string good = Zipped({{"a.csv", kCsv}}, ZIP_CM_STORE);
  const std::pair<std::string, const char*> cases[] = {
      {good.substr(0, good.size() - 30), "cut short"},
      {absl::StrReplaceAll(good, {{"1.25", "1.75"}}), "`a.csv` cannot be unpacked"},
      {Zipped({{"a.csv", kCsv}}, ZIP_CM_STORE, "secret"), "the archive is encrypted"},
      {Zipped({{"a.csv", Repeated(kCsv, 99)}}, ZIP_CM_BZIP2), "other than Deflate"},
      {Zipped({{"a.png", ""}, {"b.mp4", ""}}), "no table, only `a.png` and `b.mp4`"},
      {Zipped({{"a.xls", "\xD0\xCF\x11\xE0"}}), "in `a.xls`, the file is an old xls workbook"},
      {std::string("\xD0\xCF\x11\xE0 E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0", 37),
       "the workbook is encrypted"},
      {Zipped({{"content.xml", ""}, {"META-INF/manifest.xml", ""}}), "ods"},
      {Zipped({{"Index/Document.iwa", ""}}), "Numbers"},
      {Workbook("<c t='s'><v>0</v></c>"), "a text that is missing"},
      {Workbook("<c r='B1'/>|<c r='A1'/>"), "out of order"},
      {Workbook("<c r='ZZZZZZZZZZZZZZ1'/>"), "out of range"},
      {WithSheetPart("<worksheet>"), "not well-formed"}};
  for (const auto& [file, message] : cases) EXPECT_THAT(Motion(file), HasSubstr(message));
}

// Rewrites the unpacked size of the one entry, in the list of contents.
std::string WithStatedSize(std::string archive, uint32_t size) {
  const size_t at = archive.rfind("PK\1\2") + 24;
  for (int k = 0; k < 4; ++k) archive[at + k] = static_cast<char>(size >> (8 * k));
  return archive;
}

TEST(Archives, KeepToTheirLimits) {
  const auto files = [](int count) {
    PackedFiles all(count);
    for (int k = 0; k < count; ++k) all[k] = {absl::StrCat(k, ".csv"), kCsv};
    return Zipped(all, ZIP_CM_STORE);
  };
  std::string nested = kCsv;
  for (int k = 0; k < 4; ++k) nested = Zipped({{"a.zip", nested}});
  const std::string csv = Zipped({{"a.csv", Repeated(kCsv, 100)}});
  const std::pair<std::string, const char*> cases[] = {
      {files(kMaxArchiveEntries + 1), "more than 1000 entries"},
      {files(kMaxTablesInFile + 1), "more than 64 sheets or tables"},
      {nested, "too deep"},
      {WithStatedSize(csv, kMaxTableBytes + 1), "more than 20 MB"},
      {WithStatedSize(csv, 10), "cannot be unpacked"},
      {WithStatedSize(Workbook("1"), kMaxUnpackedBytes), "unpacks to more than 64 MB"},
      {Zipped(
           WorkbookParts(std::vector<PackedSheet>(21, {"<row r='1048576'><c><v>1</v></c></row>"}))),
       "more than 20 MB of text"},
      {WithSheetPart("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"), "declares a document type"},
      {WithSheetPart(Repeated("<a>", 100'000)), "too deep or intricate"},
      {WithSheetPart(absl::StrCat("<a b='", std::string(2 << 20, 'c'))), "too deep or intricate"}};
  for (const auto& [file, message] : cases) EXPECT_THAT(Motion(file), HasSubstr(message));
  EXPECT_EQ(Names(files(kMaxTablesInFile)).size(), kMaxTablesInFile);
}

}  // namespace
}  // namespace atwood
