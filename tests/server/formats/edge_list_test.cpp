#include "server/tables/edge_list.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <map>
#include <string>

#include "server/formats/reading_advice.h"
#include "tests/server/formats/packed_fixture.h"

namespace throng::formats {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class EdgeListTest : public ::testing::Test {
 protected:
  using Cases = std::map<std::string, std::string>;

  CsvTable Table(const std::string& bytes) const {
    return ReadEdgeList(
        bytes, "f",
        {{.name = "weight"}, {.name = "open", .integer = true, .integer_type = v1::DATA_TYPE_BOOL}},
        reading_, 1 << 20);
  }

  // Each column with its values, then each warning after "| ". Or else the refusal.
  std::string Read(const std::string& bytes) const {
    try {
      const CsvTable table = Table(bytes);
      std::string text;
      for (const CsvTable::Column& column : table.columns) {
        text += column.spec.name;
        for (const std::uint32_t bits : column.values) {
          text += column.spec.integer ? fmt::format(" {}", bits)
                                      : fmt::format(" {:g}", std::bit_cast<float>(bits));
        }
        text += "; ";
      }
      for (const std::string& warning : table.warnings) text += "| " + warning;
      return text;
    } catch (const AdvisedError& error) {
      return error.InSceneTerms("links").what();
    } catch (const Error& error) {
      return error.what();
    }
  }

  const std::string ends_ = "source 3 1 1200; target 1 2 0; ";
  const std::string weighted_ = ends_ + "weight 0.5 1.25 -2; ";
  v1::Reading reading_;
};

TEST_F(EdgeListTest, EveryWayOfSavingReadsTheSame) {
  for (const auto& [form, bytes] :
       Cases{{"clean", "source,target\n3,1\n1,2\n1200,0\n"},
             {"reversed", "To;From\r\n1;3\r\n2;1\r\n0;1200"},
             {"pandas", ",u,v\n0,3,1\n1,1,2\n2,1200,0\n"},
             {"write.table", "\"node1\" \"node2\"\n\"1\" 3 1\n\"2\" 1 2\n\"3\" 1200 0\n"},
             {"no header", "3,1\n1,2\n1200,0\n"},
             {"title, joined", "Ties\n\nsource,target\n3,1\nsource,target\n1,2\n1200,0\n"},
             {"networkx", "3 1\n1 2\n1200 0\n"},
             {"networkx, with data", "3 1 {}\n1 2 {}\n1200 0 {}\n"},
             {"SNAP", "# Nodes: 5 Edges: 3\n# FromNodeId\tToNodeId\n3\t1\n1\t2\n1200\t0\n"},
             {"comments", "% sym unweighted\n% 3 5\n#my graph\n3 1\n1 2\n1200 0\n"},
             {"savetxt", "# target source\n1.0e+00 3.0e+00\n2.0e+00 1.0e+00\n0.0e+00 1.2e+03\n"},
             {"gzip", Fixture("links.txt.gz")},
             {"NumPy", Fixture("links.npy")}}) {
    EXPECT_EQ(Read(bytes), ends_) << form;
  }
}

TEST_F(EdgeListTest, ReadsValuesFromColumnsOrDicts) {
  for (const std::string& bytes : std::initializer_list<std::string>{
           "Weight,Source,Target\n0.5,3,1\n1.25,1,2\n-2,1200,0\n", "3 1 0.5\n1 2 1.25\n1200 0 -2\n",
           "3;1;0,5\n1;2;1,25\n1200;0;-2\n",
           "3 1 {'weight': 0.5}\n1 2 {'weight': np.float64(1.25)}\n1200 0 {'weight': -2}\n",
           Fixture("links.npz")}) {
    EXPECT_EQ(Read(bytes), weighted_) << bytes;
  }
  EXPECT_EQ(Read("5,6,{'open': True, 'weight': 2}\n6,7,{'weight': 3, 'open': np.False_}\n"),
            "source 5 6; target 6 7; weight 2 3; open 1 0; ");
}

TEST_F(EdgeListTest, AHeaderAloneIsNoLinks) {
  EXPECT_EQ(Read("source,target\n"), "source; target; ");
  EXPECT_EQ(Read("source target weight"), "source; target; weight; ");
}

TEST_F(EdgeListTest, SaysWhatItGuessedOrIgnored) {
  for (const auto& [bytes, outcome] : Cases{
           {"ego,alter\n5,6\n", "source 5; target 6; | f: 'ego' is read as source, and 'alter' as"},
           {"0,1\n5,6\n", "source 0 5; target 1 6; | f: line 1 is read as a link"},
           {",0,1\n0,5,6\n", "source 5; target 6; | f: '0' is read as source"},
           {"5 6 1 1700000000\n", "source 5; target 6; | f: ignoring the columns '3', '4'"},
           {"5 6 {'colour': 'red'}\n", "source 5; target 6; | f: ignoring some of"},
           {"Source,Target,Type,Label,Weight\n5,6,Undirected,,2\n",
            "source 5; target 6; weight 2; | f: ignoring the columns 'Type', 'Label'"}}) {
    EXPECT_THAT(Read(bytes), StartsWith(outcome));
  }
}

TEST_F(EdgeListTest, ColumnsAreChosenByHeaderOrNumber) {
  const std::string calls = "day,caller,called\n1,5,6\n";
  EXPECT_THAT(Read(calls), HasSubstr("has no column named source or target, but has 'day'"));
  reading_.mutable_columns()->insert({{"source", "caller"}, {"target", "called"}});
  EXPECT_THAT(Read(calls), StartsWith("source 5; target 6; | f: ignoring column 1"));
  reading_.clear_columns();
  reading_.mutable_columns()->insert({{"source", "2"}, {"target", "3"}, {"weight", "1"}});
  EXPECT_EQ(Read("1.5 5 6\n"), "source 5; target 6; weight 1.5; ");
  reading_.clear_columns();
  reading_.mutable_columns()->insert({"weight", "length"});
  EXPECT_EQ(Read("5 6 {'weight': 1, 'length': 2}\n").substr(0, 30),
            "source 5; target 6; weight 2; ");
}

TEST_F(EdgeListTest, NamesInPlaceOfIdsAreToldHowToBeNumbered) {
  for (const char* bytes :
       {"source,target\nann,bob\n", "ann bob\nbob cy\n", "ann bob {}\nbob cy {}\n",
        "ann bob {'weight': 2}\nbob cy {'weight': 3}\n", "ann,bob,2\n", "from,to\nann,bob\n1,2\n",
        "(0, 0) (0, 1) {}\n(0, 0) (1, 0) {}\n"}) {
    EXPECT_THAT(Read(bytes), HasSubstr("number the nodes from 0")) << bytes;
  }
}

TEST_F(EdgeListTest, RefusesBadRowsWithTheirPlace) {
  for (const auto& [bytes, message] :
       Cases{{"", "f is empty"},
             {"5\n6\n", "f has one column"},
             {"5 6\n7\n", "f, line 2, column 2 (target): the value is missing"},
             {"5 6\n7 8 9\n", "f, line 2: 3 values, but line 1 has 2"},
             {"source,target\n-1,2\n", "f, line 2, column 1 (source): '-1' is not a whole number"},
             {"5 6.5\n", "f, line 1, column 2 (target): '6.5' is not a whole number"},
             {"5 6 {}\n6 7 {'weight': 2}\n", "f, line 1, column 3 (weight): the value is missing"},
             {"%%MatrixMarket matrix\n3 3 1\n1 2 1\n", "is a Matrix Market file"},
             {Fixture("cube.npy"), "has the shape (2,3,4), and links need (n,2)"}}) {
    EXPECT_THAT(Read(bytes), HasSubstr(message));
  }
}

TEST_F(EdgeListTest, LocatesARowForItsCaller) {
  EXPECT_EQ(Table("to,from\n\n5,6\n").Locate(0, "source"), "f, line 3, column 2 (source)");
  EXPECT_EQ(Table(Fixture("links.npy")).Locate(2, "target"), "f, row 3, column 2 (target)");
}

}  // namespace
}  // namespace throng::formats
