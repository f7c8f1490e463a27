#include <random>
#include <regex>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/presentation/markup/blanks.h"
#include "core/grading/presentation/markup/image.h"
#include "core/grading/presentation/markup/markdown.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/safe_html.h"

namespace atwood {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// What a reader sees.
std::string Visible(const std::string& html) {
  return absl::StrReplaceAll(std::regex_replace(html, std::regex("<[^>]*>"), ""),
                             {{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}});
}

TEST(Markdown, PlainTextLosesNoCharacter) {
  for (const std::string text : {"m*g*h",
                                 "x_1 and x_2",
                                 "a < b",
                                 "<x>",
                                 "It costs $5.",
                                 "$5 or $6",
                                 "$5-$6",
                                 "(a)*b*(c)",
                                 "x**2 + y**2",
                                 "2 * x * y",
                                 "f[x](t)",
                                 "[a]: b",
                                 "a &amp; b",
                                 "\\(x\\) and \\\\",
                                 "<b>bold</b>",
                                 "<!-- note -->",
                                 "<div>\nx\n</div>",
                                 "first\nsecond",
                                 "T = a\n- b\n+ c\n> 0",
                                 "~~~",
                                 "x_ and y_",
                                 "![x](y.png)",
                                 "1990. A year",
                                 "\uE0000\uE000",
                                 "z* and w*",
                                 "a `b",
                                 "$$",
                                 "ends with \\"}) {
    EXPECT_EQ(Visible(MarkdownToHtml(text)), text + "\n");
  }
}

TEST(Markdown, MarksUpWordsListsAndMaths) {
  EXPECT_EQ(MarkdownToHtml("*Two* **big** `a*b<c $x$` \\$5"),
            "<p><em>Two</em> <strong>big</strong> <code>a*b&lt;c $x$</code> $5</p>\n");
  EXPECT_EQ(MarkdownToHtml("Find:\n- $a_1 < *b*$\n- [it](https://example.org/a_(b))"),
            "<p>Find:</p>\n<ul>\n<li><span class=\"math inline\">a_1 &lt; *b*</span></li>\n"
            "<li><a href=\"https://example.org/a_(b)\">it</a></li>\n</ul>\n");
  EXPECT_EQ(MarkdownToHtml("So\n$$\na \\\\\n- b\n$$\nholds"),
            "<p>So\n<span class=\"math display\">\na \\\\\n- b\n</span>\nholds</p>\n");
  EXPECT_THAT(MarkdownToHtml("1. one\n2. two"), HasSubstr("<ol>\n<li>one</li>\n<li>two</li>"));
}

TEST(Markdown, KeepsALineBreakUnlessItWrapsASentence) {
  const std::string line(70, 'x');
  EXPECT_THAT(MarkdownToHtml("a\nb"), HasSubstr("<br />"));
  EXPECT_THAT(MarkdownToHtml(line + ".\nNext"), HasSubstr("<br />"));
  EXPECT_THAT(MarkdownToHtml(line + "\nand on"), Not(HasSubstr("<br />")));
}

TEST(Markdown, NoMixtureOfPiecesGivesScriptOrAnImage) {
  const std::vector<std::string> pieces = {"<script>",
                                           "<img src=x onerror=f()>",
                                           "[",
                                           "]",
                                           "](",
                                           "![",
                                           "(",
                                           ")",
                                           "javascript:f()",
                                           "data:text/html,",
                                           "https://a.b/",
                                           "](https://a.b)",
                                           "$",
                                           "$$",
                                           "`",
                                           "```",
                                           "\n",
                                           "\n\n",
                                           "    ",
                                           "\"",
                                           "\\",
                                           "*",
                                           "_",
                                           "&#xE000;",
                                           "\uE000",
                                           "0",
                                           ": ",
                                           "- ",
                                           "> ",
                                           "<",
                                           ">",
                                           "a",
                                           " ",
                                           "\r"};
  std::mt19937 random(20);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text;
    for (int k = 0; k < 12; ++k) text += pieces[random() % pieces.size()];
    const std::string html = MarkdownToHtml(text);
    ASSERT_TRUE(IsSafeHtml(html)) << text << "\n" << html;
  }
  EXPECT_FALSE(IsSafeHtml("<a href=\"javascript:f()\">"));
  EXPECT_FALSE(IsSafeHtml("<p onclick=\"f()\">"));
}

std::vector<std::string> BlankNames(absl::string_view text) {
  std::vector<std::string> names;
  for (const Blank& blank : FindBlanks(text)) names.push_back(blank.name);
  return names;
}

TEST(Blanks, AreFoundInWordsAndMathsButNotInLatexArguments) {
  EXPECT_THAT(BlankNames("{{M}}, {{ x' }} and $v = {{v}} \\times{{θ}}{{g}}$"),
              ElementsAre("M", "x'", "v", "θ", "g"));
  EXPECT_THAT(
      BlankNames("$\\frac{{a}}{b} \\frac{a}{{b}} \\frac{{a}} {{b}} x^{{n}} \\sqrt{{g}} {{2}}$"),
      IsEmpty());
  EXPECT_THAT(BlankNames("$\\frac{{{a}}}{2 {{b}}} {{c}} x^2{{d}}$"),
              ElementsAre("a", "b", "c", "d"));
}

std::string Svg(absl::string_view inside) {
  return absl::StrCat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">)", inside,
      "</svg>");
}

TEST(Image, AnSvgKeepsItsPictureAndLosesItsEditorsNotes) {
  const absl::StatusOr<Image> image = ReadImage(
      R"(<?xml version="1.0"?><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">)"
      R"(<?xml-stylesheet href="secret.css"?><!-- secret -->)" +
      Svg(R"svg(<metadata>secret</metadata><h:script xmlns:h="http://www.w3.org/1999/xhtml">secret</h:script>)svg"
          R"svg(<path id="p" d="M0 0" fill="url(#f)"/><use x:href="#p"/><text><![CDATA[<a>]]></text>)svg"));
  ASSERT_TRUE(image.ok()) << image.status();
  EXPECT_EQ(image->media_type, "image/svg+xml");
  EXPECT_THAT(image->content, Not(HasSubstr("secret")));
  EXPECT_THAT(image->content, HasSubstr(R"(<use xlink:href="#p"></use><text>&lt;a&gt;</text>)"));
  EXPECT_EQ(ReadImage(image->content)->content, image->content);
}

TEST(Image, RefusesWhatCouldRunOrFetch) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Svg("<script>f()</script>"), "`script`"},
      {Svg("<g onload='f()'/>"), "`onload`"},
      {Svg("<foreignObject/>"), "`foreignObject`"},
      {Svg("<a x:href='javascript:f()'/>"), "`a`"},
      {Svg("<set attributeName='href' to='javascript:f()'/>"), "`set`"},
      {Svg("<use x:href='other.svg#a'/>"), "refers to"},
      {Svg("<image href='data:image/svg+xml,a'/>"), "refers to"},
      {Svg("<g style='fill: URL( &quot;a.svg&quot;)'/>"), "another file"},
      {Svg("<g fill='u\\72l(a.svg)'/>"), "another file"},
      {Svg("<style>@im<!-- -->port 'a.css';</style>"), "another file"},
      {Svg("<g id='a'><use href='#a'/></g>"), "written out"},
      {"<!DOCTYPE svg [<!ENTITY a 'b'>]>" + Svg("&a;"), "entities"},
      {"<html/>", "does not begin"},
      {"GIF89a", "neither a PNG nor"},
      {Svg(std::string(kMaxImageBytes, ' ')), "too large"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(std::string(ReadImage(text).status().message()), HasSubstr(cause))
        << text.substr(0, 200);
  }
}

TEST(Image, APngMustHaveAHeaderAndAModestSize) {
  using std::string_literals::operator""s;
  std::string png =
      "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\1\0"s + std::string(17, '\0') + "IEND1234";
  EXPECT_EQ(ReadImage(png).value_or(Image()).media_type, "image/png");
  EXPECT_THAT(std::string(ReadImage(png.substr(0, 30)).status().message()), HasSubstr("cut short"));
  png[17] = 1;
  EXPECT_THAT(std::string(ReadImage(png).status().message()), HasSubstr("65792 pixels"));
}

}  // namespace
}  // namespace atwood
