#include "server/tables/csv_table.h"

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

#include "server/formats/reading_advice.h"

namespace throng::formats {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Values = std::map<std::string, std::vector<double>>;

class CsvTableTest : public ::testing::Test {
 protected:
  CsvTable Read(const std::string& bytes) const {
    return ReadCsvTable(bytes, "agents.csv",
                        {{.name = "id", .integer = true},
                         {.name = "x", .axis = true},
                         {.name = "y", .axis = true},
                         {.name = "heading"}},
                        reading_);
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

  // With any advice, as a scene would spell it.
  std::string Refusal(const std::string& bytes) const {
    try {
      Read(bytes);
    } catch (const AdvisedError& error) {
      return error.InSceneTerms("agents").what();
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  void Choose(const std::string& field, const std::string& header) {
    (*reading_.mutable_columns())[field] = header;
  }
  void Pick(const std::string& time) { reading_.mutable_moment()->set_string_value(time); }

  v1::Reading reading_;
};

std::string Utf16(const std::string& ascii, std::endian order) {
  std::string bytes;
  for (const char c : ascii) {
    bytes += order == std::endian::little ? std::string{c, '\0'} : std::string{'\0', c};
  }
  return bytes;
}

TEST(CsvTableTypes, SignedAndTruthColumnsTakeWhatFitsThem) {
  const auto read = [](const std::string& rows) {
    return ReadCsvTable("debt,fed\n" + rows, "f",
                        {{.name = "debt", .integer = true, .integer_type = v1::DATA_TYPE_INT},
                         {.name = "fed", .integer = true, .integer_type = v1::DATA_TYPE_BOOL}});
  };
  const CsvTable table =
      read("-1,True\n-2147483648,FALSE\n2147483647,true\n-3.0e+00,0\n\u22124,1.0\n+5,False\n");
  EXPECT_THAT(table.columns[0].values, ElementsAre(-1U, 1U << 31, (1U << 31) - 1, -3U, -4U, 5));
  EXPECT_THAT(table.columns[1].values, ElementsAre(1, 0, 1, 0, 1, 0));
  for (const auto& [row, message] : std::map<std::string, std::string>{
           {"2147483648,1", "(debt): '2147483648' is not a whole number from -2147483648 to 21474"},
           {"-0.5,1", "(debt): '-0.5' is not a whole number"},
           {"true,1", "(debt): 'true' is not a whole number"},
           {"1,2", "line 2, column 2 (fed): '2' is not true, false, 1 or 0"},
           {"1,NA", "(fed): 'NA' is not true"},
           {"1,", "(fed): the value is missing"}}) {
    const std::string& cells = row;
    EXPECT_THAT([&] { read(cells); }, testing::ThrowsMessage<Error>(HasSubstr(message)));
  }
}

TEST(CsvTableTypes, ATableOfTruthsAloneHasAHeader) {
  const CsvTable table =
      ReadCsvTable("\"\",\"fed\"\n\"1\",TRUE\n\"2\",FALSE\n", "f",
                   {{.name = "fed", .integer = true, .integer_type = v1::DATA_TYPE_BOOL}});
  EXPECT_THAT(table.columns[0].values, ElementsAre(1, 0));
}

TEST_F(CsvTableTest, EveryWayOfSavingReadsTheSame) {
  const std::string clean = "id,x,y\n7,1.5,-2\n1200,1234.25,0.125\n";
  const std::map<std::string, std::string> forms = {
      {"clean", clean},
      {"byte order mark", "\xEF\xBB\xBF" + clean},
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
      {"units", "id,x (mm),Y [mm]\n7,1.5,-2\n1200,1234.25,0.125\n"},
      {"units after a slash", "#rate: 25\n# id x/m y/m\n7\t1.5\t-2\n1200\t1234.25\t0.125\n"},
      {"units between blanks", "id x (mm) y (mm)\n7 1.5 -2\n1200 1234.25 0.125\n"},
      {"a row of units", "id,x,y\n,(µm),(µm)\n7,1.5,-2\n1200,1234.25,0.125\n"},
      {"R", "\"id\" \"x\" \"y\"\n\"4\" 7 1.5 -2\n\"2\" 1200 1234.25 0.125\n"},
      {"plain units", "id,x,y\n-,mm,mm\n7,1.5,-2\n1200,1234.25,0.125\n"},
      {"a title with the names", "Birds, id, x, y\n" + clean},
      {"comments with the names",
       "# id x y in mm\n#X,Y: places\n# id x y\n# x in mm too\n7 1.5 -2\n1200 1234.25 0.125\n"},
      {"R without quotes", "id\tx\ty\n1\t7\t1.5\t-2\n2\t1200\t1234.25\t0.125\n"},
      {"R with names", "id;x;y\nAnn;7;1,5;-2\nBo;1200;1234,25;0,125\n"},
      {"a single moment", "Time (s),id,x,y\n3,7,1.5,-2\n3.0,1200,1234.25,0.125\n"},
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
  Choose("y", "");
  const Values expected = {{"x", {1.125, 2.5}}};
  EXPECT_EQ(ReadValues("x\n1.125\n2.500\n"), expected);
  EXPECT_EQ(ReadValues("x;note\n1,125;a\n2,500;b\n"), expected);
  EXPECT_EQ(ReadValues("x\tnote\n1,125\ta\n2,5\tb\n"), expected);
}

TEST_F(CsvTableTest, AnUnknownColumnIsNamedAndItsTextSkipped) {
  const CsvTable table =
      Read("x,y,Remark\n1,1,\"two\nlines, \"\"quoted\"\"\"\n2,2,5\" wing\n3,3\n");
  EXPECT_THAT(table.warnings, ElementsAre(HasSubstr("column 3 ('Remark')")));
  EXPECT_THAT(table.lines, ElementsAre(2, 4, 5));
}

TEST_F(CsvTableTest, APositionIsNeverMadeUpBesideAnUnknownColumn) {
  const std::map<std::string, std::string> advised = {
      {"who,xcor,ycor,heading\n0,1,2,3\n", R"({ x = "xcor", y = "ycor" })"},
      {"Cells, by x and y\nLABEL;POSITION_X;POSITION_Y\na;1;2\n",
       R"({ x = "POSITION_X", y = "POSITION_Y" })"},
      {"vel_x vel_y CenterX CenterY\n1 2 3 4\n", R"({ x = "CenterX", y = "CenterY" })"},
      {"id,Northing,Easting\n1,2,3\n", R"({ x = "Easting", y = "Northing" })"},
      {"note,a,b\nfirst,2,3\n", R"({ x = "a", y = "b" })"},
      {"x,y_m\n1,2\n", R"({ y = "y_m" })"},
      {"# x y in metres\n# id pos_x pos_y\n1 2 3\n", R"({ x = "pos_x", y = "pos_y" })"},
      {"# x y in metres\n# a b\n1 2\n", R"({ x = "a", y = "b" })"},
      {"Trial time,X center,Y center\ns,cm,cm\n0,1,2\n", R"({ x = "X center", y = "Y center" })"},
      {"row,col\n1,2\n", R"({ x = "col", y = "row" })"},
      {",y\n1.5,2\n", R"({ x = "HEADER" })"},
      {"x,mass\n1,2\n", R"({ y = "HEADER" })"},
      {"x (px),x (mm),y\n1,2,3\n", R"toml({ x = "x (px)" })toml"},
      {"t,a,b\n0,1,2\n1,3,4\n", R"({ x = "a", y = "b" }, moment = { t = 0 })"},
  };
  for (const auto& [bytes, columns] : advised) {
    EXPECT_THAT(Refusal(bytes), HasSubstr("agents = { columns = " + columns));
  }
  EXPECT_EQ(ReadValues("heading\n1\n"), (Values{{"heading", {1}}}));
  EXPECT_THAT(Read("x\n1\n").warnings, ElementsAre(HasSubstr("no column y")));
}

TEST_F(CsvTableTest, AChosenColumnTakesThePlaceOfItsNamesake) {
  EXPECT_EQ(ReadValues("x (smooth),x,y\n1,2,3\n"), (Values{{"x", {2}}, {"y", {3}}}));
  EXPECT_EQ(ReadValues("X,x,y\n1,2,3\n"), (Values{{"x", {2}}, {"y", {3}}}));
  Choose("x", "y");
  Choose("Y", "DEPTH");
  Choose("id", "");
  EXPECT_EQ(ReadValues("id,x,y,Depth (m)\nann,1,2,3\n"), (Values{{"x", {2}}, {"y", {3}}}));
  EXPECT_THAT(Refusal("id,x,y\n1,2,3\n"), HasSubstr("no column 'DEPTH'; it has 'id', 'x', 'y'"));
  Choose("z", "a");
  EXPECT_THAT(Refusal("a\n1\n"), HasSubstr("unknown field 'z'"));
}

TEST_F(CsvTableTest, DegreesBecomeRadians) {
  EXPECT_NEAR(ReadValues("x,y,heading (deg)\n1,2,90\n")["heading"].at(0), std::acos(0), 1e-7);
  EXPECT_NEAR(ReadValues("x,y,heading\nm,m,deg\n1,2,90\n")["heading"].at(0), std::acos(0), 1e-7);
  EXPECT_EQ(ReadValues("x,y,heading/rad\n1,2,3\n")["heading"].at(0), 3);
}

TEST_F(CsvTableTest, ATrajectoryNeedsOneMoment) {
  const auto tracks = [](const std::string& header) {
    return header + ",x,y\n10,1,0\n9.5,2,0\n2,3,0\n10.0,4,0\n";
  };
  for (const char* header : {"t", "Time (s)", "time_ms", "FRAME", "FrameID", "step", "[step]",
                             "ticks", "POSITION_T", "FR", "Trial time", "study-local-timestamp",
                             "ImageNumber", "Metadata_Frame", "DateTime_UTC", "coords"}) {
    EXPECT_THAT(Refusal(tracks(header)), HasSubstr("runs from '2' to '10'")) << header;
  }
  for (const char* header : {"lifetime", "reaction_time", "step_length", "frame_rate"}) {
    EXPECT_EQ(Refusal(tracks(header)), "accepted") << header;
  }

  const std::map<std::string, std::vector<double>> picks = {
      {"first", {3}}, {"Last", {1, 4}}, {"9.50", {2}}, {"9,5", {2}}, {"all", {1, 2, 3, 4}}};
  for (const auto& [time, xs] : picks) {
    Pick(time);
    EXPECT_EQ(ReadValues(tracks("t"))["x"], xs) << time;
  }
  Pick("9");
  EXPECT_THAT(Refusal(tracks("t")), HasSubstr("moment = { t = 9.5 }"));
  EXPECT_THAT(Refusal("x,y\n1,2\n"), HasSubstr("no column such as time"));
  EXPECT_THAT(Refusal("t,frame,x,y\n9,1,1,2\n18,9,1,2\n"), HasSubstr("say which"));
  (*reading_.mutable_moment()->mutable_struct_value()->mutable_fields())["run"].set_number_value(2);
  EXPECT_EQ(ReadValues(tracks("Run"))["x"], std::vector<double>{3});
}

TEST_F(CsvTableTest, SeveralColumnsMayMakeOneMoment) {
  const std::string days =
      "time,date,x,y\n09:00,2020-01-01,1,0\n10:00,2020-01-01,2,0\n08:00,2020-01-02,3,0\n"
      "09:00,2020-01-02,4,0\n";
  EXPECT_THAT(Refusal(days), HasSubstr(R"({ date = "2020-01-01", time = "09:00" })"));
  Pick("last");
  EXPECT_EQ(ReadValues(days)["x"], std::vector<double>{4});
  // As trackpy writes it, with the frame as its index too.
  Pick("1");
  EXPECT_EQ(ReadValues("frame,x,y,frame\n0,1,0,0\n1,2,0,1\n")["x"], std::vector<double>{2});

  auto& times = *reading_.mutable_moment()->mutable_struct_value()->mutable_fields();
  times["date"].set_string_value("2020-01-02");
  EXPECT_THAT(Refusal(days), HasSubstr(R"({ date = "2020-01-02", time = "08:00" })"));
  times["time"].set_string_value("first");
  EXPECT_EQ(ReadValues(days)["x"], std::vector<double>{3});
  times.clear();
  times["frame"].set_number_value(1);
  EXPECT_EQ(ReadValues("t,frame,x,y\n0,0,1,0\n1.01,1,2,0\n1.02,1,3,0\n")["x"].size(), 2);
}

TEST_F(CsvTableTest, OnlyDatesThatSortHaveALastOne) {
  Pick("last");
  const std::string sorted = "time,x,y\n2024-02-01 10:00,1,0\n2024-01-31 11:00,2,0\n";
  EXPECT_EQ(ReadValues(sorted)["x"], std::vector<double>{1});
  const std::string unsorted = "time,x,y\n01/02/2024,1,0\n31/01/2024,2,0\n";
  EXPECT_THAT(Refusal(unsorted), HasSubstr("no last value"));
  Pick("31/01/2024");
  EXPECT_EQ(ReadValues(unsorted)["x"], std::vector<double>{2});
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
      {"x,y,x\n1,2,3\n", "columns 1 and 3 are both named x"},
      {"1,2\nx,y\n3,4\n", "line 1: a row of numbers above the header"},
      {"x,y\n1,5,2\n2,5,4\n", "3 values, but the header has 2 columns"},
      {"x\ty\t\n1\t5\t7\n", "3 values, but the header has 2 columns"},
      {"name x y\nDen Haag 1 2\n", "4 values, but the header has 3 columns"},
      {"x,y" + std::string(70'000, ',') + "z\n1,2\n", "over 65536 columns"},
      {"x,y\n(m),(mm)\n1,2\n", "in both 'm' and 'mm'"},
      {"x y\n5 2 3\n", "3 values, but the header has 2 columns"},
      {"x,y\nNA,NA\n1,2\n", "line 2, column 1 (x): 'NA' is not a number"},
      {"x (m),y (mm)\n1,2\n", "in both 'm' and 'mm'"},
      {"1,2\n3,4\n", "has no header; it needs a first row that names some of: id, x, y"},
      {"x,y\n\n", "has no rows below its header"},
      {"", "is empty"},
      {"x,y,caf\xE9\n1,2,3\n", "save it as UTF-8"},
      {"\xFF\xFE" + Utf16("x,y\n1,2\n", std::endian::little), "save it as UTF-8"},
      {Utf16("x,y\n1,2\n", std::endian::big), "save it as UTF-8"},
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
