#include "server/tables/number_array.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <map>
#include <string>
#include <vector>

#include "server/base/error.h"
#include "tests/server/formats/packed_fixture.h"

namespace throng::formats {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class NumberArrayTest : public ::testing::Test {
 protected:
  using Cases = std::map<std::string, std::string>;

  // Such as "2x1: 3 4", then each warning after " | ". Or else the refusal.
  std::string Read(const std::string& bytes, v1::DataType scalar = v1::DATA_TYPE_FLOAT) const {
    try {
      const NumberArray numbers = ReadNumberArray(bytes, "f", scalar, reading_, most_bytes_);
      std::string text = fmt::format("{}:", fmt::join(numbers.shape, "x"));
      for (const std::uint32_t bits : numbers.values) {
        text += scalar == v1::DATA_TYPE_FLOAT ? fmt::format(" {:g}", std::bit_cast<float>(bits))
                                              : fmt::format(" {}", bits);
      }
      for (const std::string& warning : numbers.warnings) text += " | " + warning;
      return text;
    } catch (const Error& error) {
      return error.what();
    }
  }

  void Choose(const Cases& columns) {
    reading_.clear_columns();
    reading_.mutable_columns()->insert(columns.begin(), columns.end());
  }

  v1::Reading reading_;
  std::uint64_t most_bytes_ = 1 << 20;
};

TEST_F(NumberArrayTest, EveryWayOfSavingAGridReadsTheSame) {
  for (const auto& [form, bytes] :
       Cases{{"bare", "1.5,2,-3\n4,5,600\n"},
             {"Excel",
              "\xEF\xBB\xBF"
              "1.5,2,-3,\r\n4,5,600,\r\n,,,\r\n"},
             {"Excel, German", "1,5;2;-3\n4;5;600\n"},
             {"tabs, decimal commas", "1,5\t2\t-3\n4\t5\t600\n"},
             {"aligned", "  1.5  2   -3\n  4    5  600"},
             {"typed", "1.5, 2, -3\n4, 5, 600\n"},
             {"all quoted", "\"1.5\",\"2\",\"-3\"\n\"4\",\"5\",\"600\"\n"},
             {"header", "a,b,c\n1.5,2,-3\n4,5,600\n"},
             {"title", "My rates\n\n1.5,2,-3\n4,5,600\n"},
             {"title, header and units", "Run 3\na,b,c\nm,m,m\n1.5,2,-3\n4,5,600\n"},
             {"savetxt", "# run 3\n# a b c\n1.5e+00 2.0e+00 -3.0e+00\n4.0e+00 5.0e+00 6.0e+02\n"},
             {"pandas", ",0,1,2\n0,1.5,2,-3\n1,4.0,5,600\n"},
             {"pandas, saved twice", "Unnamed: 0,a,b,c\n7,1.5,2,-3\n9,4.0,5,600\n"},
             {"write.csv", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,-3\n\"2\",4,5,600\n"},
             {"write.table", "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 2 -3\n\"2\" 4 5 600\n"},
             {"age bands", ",0-4,5-9,10+\n0-4,1.5,2,-3\n5-9,4,5,600\n"},
             {"components out of order", "Z,x,y\n-3,1.5,2\n600,4,5\n"}}) {
    EXPECT_EQ(Read(bytes), "2x3: 1.5 2 -3 4 5 600") << form;
  }
}

TEST_F(NumberArrayTest, AVectorIsAColumnOrARow) {
  for (const char* bytes : {"1.5\n2\n3\n", "growth rate\n1.5\n2\n3\n\n", "# rate\n1.5\n2\n3",
                            ",0\n0,1.5\n1,2.0\n2,3.0\n", "\"x\"\n\"1\" 1.5\n\"2\" 2\n\"3\" 3\n",
                            "sep=,\nrate\n1.5\n2\n3\n", "1.5\r\r\n2\r\r\n3\r\r\n"}) {
    EXPECT_EQ(Read(bytes), "3x1: 1.5 2 3") << bytes;
  }
  EXPECT_EQ(Read("0,1,2\n"), "1x3: 0 1 2");
  EXPECT_EQ(Read("100 200\n"), "1x2: 100 200");
  EXPECT_EQ(Read("7"), "1x1: 7");
}

TEST_F(NumberArrayTest, SaysWhatItDidWhereTheFileLeavesDoubt) {
  for (const auto& [bytes, outcome] : Cases{
           {"0,1,2\n1.5,2.0,3.0\n", "1x3: 1.5 2 3 | f: line 1 is left out"},
           {"0,1,2\n3,4,5\n", "2x3: 0 1 2 3 4 5 | f: line 1 is read as values"},
           {"0\n0.5\n", "2x1: 0 0.5 | f: line 1 is read as values"},
           {"\"1\",\"2\"\n1,2\n", "1x2: 1 2 | f: line 1 is left out"},
           {"0,7\n1,8\n2,9\n", "3x2: 0 7 1 8 2 9 | f: column 1 counts the rows"},
           {"id,rate\n1,7\n2,8\n", "2x1: 7 8 | f: column 1 is left out"},
           {"day,rate\n2026-01-01,7\n2026-01-02,8\n", "2x1: 7 8 | f: column 1 is left out"},
           {"age,2020,2021,2022\n5,1,2,3\n",
            "1x3: 1 2 3 | f: column 1 is left out, as the names of the rows | f: line 1 is left"},
           {"a,7\nb,8\n",
            "2x1: 7 8 | f: column 1 is left out, since it holds no numbers | f: line 1 is read as"},
           {"rate,note\n7,\n8,checked\n", "2x1: 7 8 | f: column 2 is left out"},
           {"rate\n1,5\n2,5\n", "2x1: 1.5 2.5 | f: it is read as one column, with decimal commas"},
           {"5,6\n,\n7,8\n", "2x2: 5 6 7 8 | f: blank rows, as on line 2, are left out"}}) {
    EXPECT_THAT(Read(bytes), StartsWith(outcome));
  }
}

TEST_F(NumberArrayTest, RefusesGapsAndBadValuesWithTheirPlace) {
  for (const auto& [bytes, message] :
       Cases{{"", "f is empty"},
             {"a,b\n", "f has no rows"},
             {"5,6\n7\n", "f, line 2, column 2: the value is missing"},
             {"5,6\n7,8,9\n", "f, line 2: 3 values, but line 1 has 2"},
             {",5,6\n7,8,9\n", "f, line 1, column 1: the value is missing"},
             {"a,b,c\n5,6\n", "f, line 2, column 3 ('c'): the value is missing"},
             {"5,oops\n7,8\n", "f, line 1, column 2: 'oops' is not a number"},
             {"oops,6\n7,8\n", "f, line 1, column 1: 'oops' is not a number"},
             {"nan,5\nnan,6\n", "f, line 1, column 1: 'nan' is not finite"},
             {"NA,NA\n5,6\n", "f, line 1, column 1: 'NA' is not a number"},
             {"inf\n5\n", "f, line 1, column 1: 'inf' is not finite"},
             {"#N/A\n5\n", "f, line 1, column 1: '#N/A' is not a number"},
             {"rate\noops\n5\n", "f, line 2, column 1 ('rate'): 'oops' is not a number"},
             {"5\n6\n\n7\n", "f, line 3: the value is missing"},
             {"rate\n\"\"\n5\n", "f, line 2: the value is missing"},
             {"\"\"\n5\n", "f, line 1: the value is missing"},
             {"5\n6\n\"\"\n", "f, line 3: the value is missing"},
             {"1e39\n", "'1e39' is too large for a 32-bit float"}}) {
    EXPECT_THAT(Read(bytes), HasSubstr(message)) << bytes;
  }
}

TEST_F(NumberArrayTest, ValuesMustFitTheType) {
  EXPECT_EQ(Read("4294967295,3.0e+00\n", v1::DATA_TYPE_UINT), "1x2: 4294967295 3");
  EXPECT_EQ(Read("-2\n", v1::DATA_TYPE_INT), "1x1: 4294967294");
  EXPECT_EQ(Read("True,FALSE\n1,false\n", v1::DATA_TYPE_BOOL), "2x2: 1 0 1 0");
  EXPECT_THAT(Read("-2\n", v1::DATA_TYPE_UINT), HasSubstr("'-2' is not a whole number from 0"));
  EXPECT_THAT(Read("2\n", v1::DATA_TYPE_BOOL), HasSubstr("'2' is not true, false, 1 or 0"));
  EXPECT_THAT(Read(Fixture("bare.npy"), v1::DATA_TYPE_INT), StartsWith("f, at [0]: '1.5' is not"));
  EXPECT_THAT(Read(Fixture("gap.npy"), v1::DATA_TYPE_UINT), StartsWith("f, at [0, 1]: '-2"));
  EXPECT_EQ(Read(Fixture("gap.npy")), "f, at [1, 0]: 'nan' is not finite");
}

TEST_F(NumberArrayTest, ColumnsAreChosenByHeaderOrNumber) {
  const std::string towns = "town,east,north,note\nUlm,1,2,\nRom,3,4,old\n";
  Choose({{"value", "North"}});
  EXPECT_EQ(Read(towns), "2x1: 2 4");
  EXPECT_THAT(Read(Fixture("bare.npy")), HasSubstr("whose columns have no names"));
  Choose({{"x", "north"}, {"y", "east"}});
  EXPECT_EQ(Read(towns), "2x2: 2 1 4 3");
  Choose({{"value", "2"}});
  EXPECT_EQ(Read("5,6\n7,8\n"), "2x1: 6 8");
  EXPECT_THAT(Read(towns), HasSubstr("has no column '2'"));
  Choose({{"x", "east"}, {"z", "north"}});
  EXPECT_THAT(Read(towns), HasSubstr("each of x, y, z and w in turn"));
  Choose({{"rate", "east"}});
  EXPECT_THAT(Read(towns), HasSubstr("unknown field 'rate'"));
}

TEST_F(NumberArrayTest, NumPyArraysComeInRowMajorOrder) {
  std::string cube = "2x3x4:";
  for (int i = 0; i < 24; ++i) cube += fmt::format(" {}", i);
  for (const char* name : {"cube.npy", "cube_fortran.npy", "cube.npz", "cube.npy.gz"}) {
    EXPECT_EQ(Read(Fixture(name)), cube) << name;
    EXPECT_EQ(Read(Fixture(name), v1::DATA_TYPE_INT), cube) << name;
  }
  EXPECT_EQ(Read(Fixture("flags.npy"), v1::DATA_TYPE_BOOL), "2: 1 0");
  EXPECT_EQ(Read(Fixture("table.npz")), "2x2: 1.5 2.5 3.5 4.5");
  EXPECT_THAT(Read(Fixture("text.npz")), HasSubstr("holds text"));
  const std::string file = Fixture("cube.npy");
  for (std::size_t size = 6; size < file.size(); ++size) {
    EXPECT_EQ(Read(file.substr(0, size)), "f is damaged or cut short") << size;
  }
}

TEST_F(NumberArrayTest, KeepsToTheLimitOnBytes) {
  most_bytes_ = 8;
  EXPECT_EQ(Read("5,6"), "1x2: 5 6");
  EXPECT_THAT(Read("5,6,7"), HasSubstr("more numbers than fit"));
  EXPECT_THAT(Read(Fixture("cube.npy")), HasSubstr("more numbers than fit"));
}

}  // namespace
}  // namespace throng::formats
