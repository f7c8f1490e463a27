#include "server/auth/roster/roster.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/csv.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/auth/token.h"

namespace atwood::server {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "ada|bob:instructor", or the error.
std::string Read(absl::string_view bytes, absl::string_view column = "") {
  const absl::StatusOr<Roster> roster = ReadRoster(bytes, column);
  if (!roster.ok()) return roster.status().ToString();
  return absl::StrJoin(roster->members, "|", [](std::string* text, const auto& member) {
    *text += member.subject;
    if (member.role) absl::StrAppend(text, ":", NameOf(*member.role));
  });
}

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + text) {
    for (const bool high : {big_endian, !big_endian}) bytes += static_cast<char>(unit >> 8 * high);
  }
  return bytes;
}

TEST(Roster, ACanvasGradebook) {
  const std::string gradebook = R"csv(Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (101)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Lovelace, Ada",11,A001,ada,PHYS 301,9.50
"Noether, Emmy ""E.""",12,A002,emmy,PHYS 301,
"Student, Test",13,,0a1b2c3d4e,PHYS 301,
)csv";
  EXPECT_EQ(Read(gradebook), "ada|emmy");
  EXPECT_EQ(Read(gradebook, "sis_user_id"), "A001|A002");
  EXPECT_THAT(ReadRoster(gradebook, "").value().notes,
              ElementsAre(HasSubstr("`SIS Login ID`"), HasSubstr("line 2"), HasSubstr("line 3"),
                          HasSubstr("line 6")));
}

TEST(Roster, AnEditedGradebook) {
  EXPECT_EQ(Read(",LOGIN ID,STUDENT\n,,Points Possible\n,ada,A\n"), "ada");
  EXPECT_THAT(Read("```\nemail,name\nada,A\n```\n"), HasSubstr("line 4: the subject"));
  EXPECT_THAT(ReadRoster("email,name\nada,A\n1 student\n", "").value().notes.back(),
              HasSubstr("Line 3 has only one cell"));
}

TEST(Roster, AMoodleExport) {
  EXPECT_EQ(Read("\uFEFF\"First name\",Surname,\"ID number\",\"Email address\",Groups\n"
                 "Ada,Lovelace,,ada@example.edu,\"A, B\"\nEmmy,Noether,7,emmy@example.edu,\n"),
            "ada@example.edu|emmy@example.edu");
}

TEST(Roster, WhatSpreadsheetsSave) {
  for (const char* bytes :
       {"name;E-Mail;mark\r\nLovelace, Ada;ada;1,5\r\n;;\r\nNoether, Emmy;emmy;2,5\r\n",
        "name\temail\rAda\t ada\u00A0\r\rEmmy\t\"emmy\"", "sep=|\nname|email\nA|ada\nE|emmy\n",
        "Physics 301, spring\n\nname;email\nA;ada\nE;emmy\n", "email,\nada,\nemail,\nemmy,,\n",
        "name, email\n\"Ada\nLovelace\", \"ada\"\nN\xF6ther, =\"emmy\"\n"}) {
    EXPECT_EQ(Read(bytes), "ada|emmy") << bytes;
  }
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(Read(Utf16(u"name\tlogin\r\nZ\tzoë\r\nY\t𠮷田\r\n", big_endian)), "zoë|𠮷田");
  }
}

TEST(Roster, AListMayHaveNoHeader) {
  EXPECT_EQ(Read("ada\n\n007\r\nmail\nauth0|17"), "ada|007|mail|auth0|17");
  EXPECT_EQ(Read("Students\nAda Lovelace\n"), "Ada Lovelace");
  EXPECT_EQ(Read("Matrikelnummer\n17\n", "Matrikelnummer"), "17");
}

TEST(Roster, ARegistrarsRowsAreMergedOrSkipped) {
  EXPECT_EQ(Read("login,name,status\nada,A,Dropped\nada,A,Enrolled\nADA,A,\nbo,B,Wait listed\n"),
            "ada");
  EXPECT_EQ(Read("login,role\na,TA\nb,Teacher\nc,Observer\nd,Learner\n"),
            "a:assistant|b:instructor|d:student");
  EXPECT_EQ(Read("Name|Matrikelnummer\nA|007\n"), "007");
  EXPECT_EQ(Read("login\nzo\xEB\n"), "zoë");
  EXPECT_EQ(Read("Student,ID,SIS User ID,SIS Login ID,Lab\n,,,,Manuell\nA,1,2,ada\n"), "ada");
}

TEST(Roster, ANameHasTheGivenNameFirst) {
  for (const char* bytes :
       {"login;name\nm;King, Martin\n", "login;Surname;First name\nm;King;Martin\n",
        "login;Name;Vorname\nm;King;Martin\n"}) {
    EXPECT_EQ(ReadRoster(bytes, "").value().members[0].person.name, "Martin King") << bytes;
  }
  EXPECT_EQ(ReadRoster("login;name\nm;Martin King, Jr.\n", "").value().members[0].person.name,
            "Martin King, Jr.");
}

TEST(Roster, RolesAreOptional) {
  EXPECT_EQ(Read("Username,Role\nada,Instructor\nemmy,\nsofia\n"), "ada:instructor|emmy|sofia");
}

TEST(Roster, EveryFaultyRowIsReportedByItsLine) {
  EXPECT_THAT(
      Read("login,role,note\nada,,\"two\nlines\"\n\nADA\n,student\nbob,dean\n"
           "a\x1b[2J\nzo\uFFFD\n1.23457E+11\nx,,,y\n"),
      AllOf(HasSubstr("line 5: `ADA` is also on line 2"), HasSubstr("line 6: the subject is empty"),
            HasSubstr("line 7: the role `dean`"), HasSubstr("line 8: the subject has a control"),
            HasSubstr("line 9: the subject has lost a letter"), HasSubstr("line 10: a spreadsheet"),
            HasSubstr("line 11: it has more cells")));
}

TEST(Roster, WhatCannotBeToldIsAnError) {
  EXPECT_THAT(Read(" \n,,\n"), HasSubstr("empty"));
  EXPECT_THAT(Read("email\n"), HasSubstr("no members"));
  EXPECT_THAT(Read("ada,student\nemmy,student\n"), HasSubstr("--column"));
  EXPECT_THAT(Read("ada\nNoether, Emmy\nsofia\n"), HasSubstr("line 2"));
  EXPECT_THAT(Read("a,b\n1,2\n", "c"), HasSubstr("line 1 has `a` and `b`"));
  EXPECT_THAT(Read("email,Email\na,b\n"), HasSubstr("two columns"));
  EXPECT_THAT(Read("name,email\nA,ada\nE,\"emmy\nS,sofia\n"),
              HasSubstr("line 3: a quote is never"));
  EXPECT_THAT(Read("name,email\n\"A\"x,ada\n"), HasSubstr("line 2: a quoted cell goes on"));
  EXPECT_THAT(Read(std::string("PK\3\4\0\0", 6)), HasSubstr("damaged"));
  EXPECT_THAT(Read(Utf16(u"ada", false) + "x"), HasSubstr("UTF-16 is broken"));
}

TEST(CsvLine, NoCellBecomesAFormula) {
  EXPECT_EQ(text::CsvLine({"=1+1", "+1", "-1", "@A1", " =1", "＝1", "a;=1", "a-b", "\"x\",y"}),
            "'=1+1,'+1,'-1,'@A1,\"' =1\",'＝1,\"a;=1\",a-b,\"\"\"x\"\",y\"\n");
}

}  // namespace
}  // namespace atwood::server
