#include "server/tables/points_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "server/formats/reading_advice.h"

namespace throng::formats {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

PointList Read(const std::string& bytes) { return ReadPoints(bytes, "food", {}); }

std::string Refusal(const std::string& bytes) {
  try {
    Read(bytes);
  } catch (const AdvisedError& error) {
    return error.InSceneTerms("food").what();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PointsFile, EveryWayOfWritingATownReadsTheSame) {
  for (const char* bytes : {
           "name,latitude,longitude\n\"Le \"\"Cap\"\"\",-33.925,18.41\n",
           "My towns\r\n\r\nLNG;City;Lat\r\n18,41;Le \"Cap\";-33,925\r\n",
           "Place\tLat (°)\tLon (°)\nLe \"Cap\"\t33°55′30″S\t18°24'36\" E\n",
           "\"lat\" \"long\"\n\"Le \"\"Cap\"\"\" -33.925 18.41\n",
           "name,Latitude (°S),Longitude (°W)\nLe \"Cap\",33.925,-18.41\n",
       }) {
    SCOPED_TRACE(bytes);
    const PointList list = Read(bytes);
    EXPECT_TRUE(list.in_degrees);
    ASSERT_EQ(list.entries.size(), 1);
    EXPECT_THAT(list.entries[0].place,
                ElementsAre(DoubleNear(18.41, 1e-12), DoubleNear(-33.925, 1e-12)));
    EXPECT_EQ(list.entries[0].name, "Le \"Cap\"");
    EXPECT_TRUE(list.warnings.empty());
  }
}

TEST(PointsFile, XAndYWinOverDegreesAndDatesMakeNoTrajectory) {
  const PointList list = Read("date,lat,lon,x,y\n1900,50,4,1,2\n1950,51,5,3,4\n");
  EXPECT_FALSE(list.in_degrees);
  ASSERT_EQ(list.entries.size(), 2);
  EXPECT_THAT(list.entries[1].place, ElementsAre(3, 4));
}

TEST(PointsFile, TsplibIsReadInItsUsualSpellings) {
  for (const char* bytes : {
           "NAME : two\nDIMENSION : 2\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n"
           "1 5 6\n2 1250 8.5\nEOF\n",
           "COMMENT: x y, \"z\r\nDIMENSION: 2\r\n\r\nedge_weight_type:euc_2d\r\n"
           "NODE_COORD_SECTION :\r\n 0001\t5.0  6\r\n\r\n 0002 1.25000e+03 8.500\r\n",
           "EDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 5 6\n2 1250 8.5\nDEMAND_SECTION\n1 "
           "0\n",
       }) {
    SCOPED_TRACE(bytes);
    const PointList list = Read(bytes);
    ASSERT_EQ(list.entries.size(), 2);
    EXPECT_THAT(list.entries[0].place, ElementsAre(5, 6));
    EXPECT_THAT(list.entries[1].place, ElementsAre(1250, 8.5));
  }
}

TEST(PointsFile, RefusalsSayWhereAndWhy) {
  const std::string tsp = "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 5 6\n";
  const std::map<std::string, std::string> cases = {
      {"lat,lon\n120,30\n", "line 2, column 1 (latitude): '120' is not a latitude"},
      {"lat,lon\n12E,30\n", "'12E' is not a latitude"},
      {"lat,lon\n12,nan\n", "'nan' is not a longitude"},
      {"lat,lon\n12,east\n", "'east' is not a number of degrees"},
      {"lat,lon\n,3\n", "the value is missing"},
      {"gps_lat,gps_lon\n1,2\n", R"({ latitude = "gps_lat", longitude = "gps_lon" })"},
      {"LatD,CityLongitude\n1,2\n", R"({ latitude = "LatD", longitude = "CityLongitude" })"},
      {"Breite;Länge\n1;2\n", "choose latitude and longitude"},
      {"name,easting,northing\na,1,2\n", R"({ x = "easting", y = "northing" })"},
      {tsp, "1 nodes, but its DIMENSION is 2"},
      {tsp + "2 7\n", "line 5: a node needs its number, x and y"},
      {tsp + "two 7 8\n", "line 5: 'two' is not the number of a node"},
      {"EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 5 6\n", "'GEO', and only EUC_2D"},
  };
  for (const auto& [bytes, message] : cases) EXPECT_THAT(Refusal(bytes), HasSubstr(message));
}

}  // namespace
}  // namespace throng::formats
