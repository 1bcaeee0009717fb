#include "server/formats/csv_table.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "server/base/error.h"

namespace throng::formats {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using namespace std::string_literals;

using Values = std::map<std::string, std::vector<double>>;

class CsvTableTest : public ::testing::Test {
 protected:
  CsvTable Read(const std::string& bytes) const {
    return ReadCsvTable(bytes, "agents.csv",
                        {{.name = "id", .integer = true}, {.name = "x"}, {.name = "y"}});
  }

  Values ReadValues(const std::string& bytes) const {
    Values values;
    for (const CsvTable::Column& column : Read(bytes).columns) {
      for (const std::uint32_t bits : column.values) {
        const double real = std::bit_cast<float>(bits);
        values[column.spec.name].push_back(column.spec.integer ? bits : real);
      }
    }
    return values;
  }

  std::string Refusal(const std::string& bytes) const {
    try {
      Read(bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }
};

std::string Utf16(const std::string& ascii, std::endian order) {
  std::string bytes;
  for (const char c : ascii) {
    bytes += order == std::endian::little ? std::string{c, '\0'} : std::string{'\0', c};
  }
  return bytes;
}

TEST_F(CsvTableTest, EveryWayOfSavingReadsTheSame) {
  const std::string clean = "id,x,y\n7,1.5,-2\n1200,1234.25,0.125\n";
  const std::map<std::string, std::string> forms = {
      {"clean", clean},
      {"byte order mark", "\xEF\xBB\xBF" + clean},
      {"UTF-16 LE", "\xFF\xFE" + Utf16(clean, std::endian::little)},
      {"UTF-16 BE", "\xFE\xFF" + Utf16(clean, std::endian::big)},
      {"UTF-16 without a mark", Utf16(clean, std::endian::little)},
      {"CRLF", "id,x,y\r\n7,1.5,-2\r\n1200,1234.25,0.125\r\n"},
      {"CR, no final line end", "id,x,y\r7,1.5,-2\r1200,1234.25,0.125"},
      {"semicolons", "sep=;\nid;x;y\n7;1,5;-2\n1200;1234,25;0,125\n"},
      {"tabs", "id\tx\ty\n7\t1.5\t-2\n1200\t1234.25\t0.125\n"},
      {"quotes", "\"id\",\"x\",\"y\"\n\"7\",\"1,5\",\"-2\"\n\"1200\",\"1234,25\",\"0,125\"\n"},
      {"case, order and padding", " Y , ID,X\n-2, 7 ,+1.5\n.125,1200,1234.25\u00A0\n"},
      {"index column", ",id,x,y\n0,7,1.5,-2\n1,1200,1234.25,0.125\n"},
      {"blank rows and cells", "\n,,\nid,x,y,\n\n7,1.5,-2,\n ,,,\n1200,1234.25,0.125,,\n\n"},
      {"title", "Birds by x, y\n\"unclosed\n2026\n\n" + clean},
      {"joined files", "id,x,y\n7,1.5,-2\n# part two\nid,x,y\n1200,1234.25,0.125\n"},
      {"NumPy", "# id x y\n7.0e+00 1.5e+00  -2.0e+00\n1.2e+03 1.23425e+03 1.25e-01\n"},
      {"thousands commas", "id,x,y\n7,1.5,\u22122\n\"1,200\",\"1,234.25\",0.125\n"},
      {"thousands points", "id;x;y\n7;1,5;-2\n1.200;1.234,25;0,125\n"},
      {"thousands spaces", "id;x;y\n7;1,5;-2\n1 200;1\u202F234,25;0,125\n"},
  };
  const Values expected = {{"id", {7, 1200}}, {"x", {1.5, 1234.25}}, {"y", {-2, 0.125}}};
  for (const auto& [name, bytes] : forms) {
    SCOPED_TRACE(name);
    EXPECT_EQ(ReadValues(bytes), expected);
    EXPECT_THAT(Read(bytes).warnings, IsEmpty());
  }
}

TEST_F(CsvTableTest, ThreeDecimalsFollowTheRestOfTheFile) {
  const Values expected = {{"x", {1.125, 2.5}}};
  EXPECT_EQ(ReadValues("x\n1.125\n2.500\n"), expected);
  EXPECT_EQ(ReadValues("x;note\n1,125;a\n2,500;b\n"), expected);
  EXPECT_EQ(ReadValues("x\tnote\n1,125\ta\n2,5\tb\n"), expected);
}

TEST_F(CsvTableTest, AnUnknownColumnIsNamedAndItsTextSkipped) {
  const CsvTable table = Read("x,Remark\n1,\"two\nlines, \"\"quoted\"\"\"\n2,5\" wing\n3\n");
  EXPECT_THAT(table.warnings, ElementsAre(HasSubstr("column 2 ('Remark')")));
  EXPECT_THAT(table.lines, ElementsAre(2, 4, 5));
}

TEST_F(CsvTableTest, RefusalsSayWhereAndWhy) {
  const std::map<std::string, std::string> cases = {
      {"Title\n\nx,y\n1,2\n\n3,abc\n", "line 6, column 2 (y): 'abc' is not a number"},
      {"x,y\r\n1,2\r\nNaN,2\r\n", "line 3, column 1 (x): 'NaN' is not finite"},
      {"x,y\n1,-inf\n", "'-inf' is not finite"},
      {"x,y\n1,1e39\n", "'1e39' is too large"},
      {"x,y\n#N/A,1\n", "'#N/A' is not a number"},
      {"x,y\n1.2.3,1\n", "'1.2.3' is not a number"},
      {"x,y\n1 2,1\n", "'1 2' is not a number"},
      {"x,y\n\"1,2\n3,4\n", "line 2, column 1 (x): '\"1' is not a number"},
      {"x,y\n,2\n", "column 1 (x): the value is missing"},
      {"x,y\n1\n", "column 2 (y): the value is missing"},
      {"x,y\n1,5,2,5\n", "line 2: 4 values, but the header has 2 columns"},
      {"x;y\n1,5;2.125\n", "'2.125' is ambiguous; write 2125 or 2,125"},
      {"x\ty\n1,125\t2\n", "'1,125' is ambiguous; write 1125 or 1.125"},
      {"id\n-1\n", "'-1' is not a whole number from 0 to 4294967295"},
      {"id\n1.5\n", "'1.5' is not a whole number"},
      {"id\nnan\n", "'nan' is not a whole number"},
      {"id\n4294967296\n", "'4294967296' is not a whole number"},
      {"x,y,X\n1,2,3\n", "columns 1 and 3 are both named x"},
      {"1,2\nx,y\n3,4\n", "line 1: a row of numbers above the header"},
      {"1,2\n3,4\n", "has no header; it needs a row that names some of: id, x, y"},
      {"x,y\n\n", "has no rows below its header"},
      {"", "is empty"},
      {"PK\3\4\0\0x,y"s, "is not a text file"},
      {"\xFF\xFEx\0\n"s, "is not a text file"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_THAT(Refusal(bytes), HasSubstr(message));
}

TEST_F(CsvTableTest, AValueTooSmallForAFloatIsZero) {
  EXPECT_EQ(ReadValues("x\n1e-60\n"), (Values{{"x", {0}}}));
}

TEST_F(CsvTableTest, ShortestDecimalsReadBackBitForBit) {
  std::mt19937 random(1);
  std::vector<std::uint32_t> written;
  std::string text = "x\n";
  while (written.size() < 50'000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (!std::isfinite(value)) continue;
    written.push_back(std::bit_cast<std::uint32_t>(value));
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), value);
    text.append(digits.data()).append("\n");
  }
  EXPECT_EQ(Read(text).columns.at(0).values, written);
}

}  // namespace
}  // namespace throng::formats
