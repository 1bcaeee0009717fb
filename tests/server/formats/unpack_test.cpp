#include "server/formats/unpack.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <zlib.h>

#include <string>

#include "server/base/error.h"
#include "tests/server/formats/packed_fixture.h"

namespace throng::formats {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using namespace std::string_literals;

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kDefaultLimit = 16384 * kMiB;
constexpr const char* kTable = "x,y\n1.5,2.5\n3.5,4.5\n";
constexpr const char* kQuotedTable = "\"x\",\"y\"\n1.5,2.5\n3.5,4.5\n";

// The contents, or the kind of refusal and its message.
std::string Outcome(const std::string& bytes, std::uint64_t most_bytes = kDefaultLimit) {
  try {
    return Unpack(bytes, "f", most_bytes);
  } catch (const Error& error) {
    return (error.code() == Error::Code::kTooLarge ? "too large: "s : "invalid: "s) + error.what();
  }
}

std::string Gzip(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// Changes the size that a zip file's directory states for its first entry.
std::string Stating(std::string zip, std::uint32_t size) {
  const std::size_t place = zip.find("PK\1\2") + 24;
  for (int i = 0; i < 4; ++i) zip[place + i] = static_cast<char>(size >> (8 * i));
  return zip;
}

long PeakKiB() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Unpack, LeavesOtherFilesAsTheyAre) {
  for (const char* bytes : {"", kTable, "PK,x\n1,2\n", "PAR1,PAR2\n1,2\n", "BZh9\n", "\x89PNG"}) {
    EXPECT_EQ(Outcome(bytes, 1), bytes);
  }
}

TEST(Unpack, InflatesGzipOfOneMemberOrSeveral) {
  EXPECT_EQ(Outcome(Fixture("table.csv.gz")), kTable);
  EXPECT_EQ(Outcome(Fixture("members.csv.gz")), kTable);
  EXPECT_EQ(Outcome(Gzip("")), "");
  std::string long_text;
  for (std::uint32_t i = 0; i < 200'000; ++i) long_text += std::to_string(i * 2654435761U) + '\n';
  EXPECT_TRUE(Outcome(Gzip(long_text)) == long_text);
}

TEST(Unpack, RefusesDamagedGzip) {
  std::string file = Fixture("table.csv.gz");
  for (std::size_t size = 2; size < file.size(); ++size) {
    EXPECT_THAT(Outcome(file.substr(0, size)), StartsWith("invalid: f is cut short")) << size;
  }
  EXPECT_THAT(Outcome(file + "5,6\n"), HasSubstr("4 other bytes follow"));
  file[file.size() - 8] ^= 1;
  EXPECT_THAT(Outcome(file), StartsWith("invalid: f is damaged"));
}

TEST(Unpack, KeepsToTheLimitExactly) {
  const std::string file = Gzip(std::string(kMiB, '1'));
  EXPECT_EQ(Outcome(file, kMiB).size(), kMiB);
  EXPECT_EQ(Outcome(file + Gzip("1"), kMiB),
            "too large: f unpacks to more than this server's limit of 1 MiB");
}

TEST(Unpack, RefusesAHugeRatioWithoutTakingTheMemory) {
  const std::string member = Gzip(std::string(kMiB, '0'));
  std::string file;
  for (int i = 0; i < 1000; ++i) file += member;
  const long before = PeakKiB();
  // It never comes as far as the damage at the end.
  EXPECT_THAT(Outcome(file + "junk"),
              StartsWith("too large: f unpacks to more than 256 MiB and over 100 times its size"));
  EXPECT_LT(PeakKiB() - before, 64 * 1024);
}

TEST(Unpack, TurnsNpzIntoCsv) {
  EXPECT_EQ(Outcome(Fixture("table.npz")), kQuotedTable);
  EXPECT_EQ(Outcome(Fixture("compressed.npz")), kQuotedTable);
  EXPECT_THAT(Outcome(Fixture("names.npz")), StartsWith("\"a,\"\"b\"\"\",\"größe\"\n1.5,"));
}

TEST(Unpack, ReadsIntegersOfEveryWidthAndByteOrder) {
  EXPECT_THAT(Outcome(Fixture("integers.npz")),
              testing::EndsWith("\n-128,-128,-32768,-32768,-2147483648,-2147483648,"
                                "-9223372036854775808,-9223372036854775808,0,0,0,0,0,0,0,0\n"
                                "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1\n"
                                "127,127,32767,32767,2147483647,2147483647,9223372036854775807,"
                                "9223372036854775807,255,255,65535,65535,4294967295,4294967295,"
                                "18446744073709551615,18446744073709551615\n"));
}

TEST(Unpack, WritesFloatsThatReadBackExactly) {
  EXPECT_EQ(Outcome(Fixture("floats.npz")),
            "\"half\",\"single\",\"double\",\"flag\"\n"
            "-0.375,0.1,0.1,1\n"
            "5.9604645e-08,1.0000001,1.0000000000000002,0\n"
            "65504,-1e-45,-1e+300,1\n"
            "inf,nan,-inf,0\n");
}

TEST(Unpack, ADamagedNpzIsRefusedOrReadRightly) {
  for (const char* name : {"table.npz", "compressed.npz"}) {
    const std::string file = Fixture(name);
    for (std::size_t place = 4; place < file.size(); ++place) {
      EXPECT_THAT(Outcome(file.substr(0, place)), StartsWith("invalid: f is damaged or cut short"));
    }
    // The directory at the end has no checksum, so a name could change there.
    for (std::size_t place = 4; place < file.find("PK\1\2"); ++place) {
      std::string damaged = file;
      damaged[place] ^= 4;
      EXPECT_THAT(Outcome(damaged), testing::AnyOf(kQuotedTable, StartsWith("invalid: f")))
          << name << " at " << place;
    }
  }
}

TEST(Unpack, JudgesAnNpzByItsStatedSizesAndHoldsItToThem) {
  const std::string file = Fixture("compressed.npz");
  EXPECT_THAT(Outcome(Stating(file, 2 * kMiB), kMiB), StartsWith("too large: f unpacks"));
  EXPECT_THAT(Outcome(Stating(file, 300 * kMiB)), HasSubstr("over 100 times its size"));
  EXPECT_THAT(Outcome(Stating(file, 10)), StartsWith("invalid: f is damaged"));
}

TEST(Unpack, HoldsTheTextOfAnNpzToTheLimitToo) {
  // A header of 4 bytes, and 1000 rows of "-100".
  EXPECT_EQ(Outcome(Fixture("bytes.npz"), 5004).size(), 5004);
  EXPECT_THAT(Outcome(Fixture("bytes.npz"), 5003), StartsWith("too large: f is, as text, past"));
}

TEST(Unpack, NamesWhatItCannotReadAndTheWayOut) {
  for (const auto& [name, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"pickle.npz", "f: the array 'x' holds pickled Python objects; leave it out"},
           {"text.npz", "'name' holds text"},
           {"records.npz", "'agents' holds records; save each of their fields"},
           {"matrix.npz", "'position' has the shape (3,2); save one flat array for each column"},
           {"scalar.npz", "'dt' has the shape ()"},
           {"unequal.npz", "'y' has 3 values, and 'x' has 2"},
           {"nothing.npz", "holds no arrays"},
           {"bare.npy", "numpy.savez"},
           {"table.csv.bz2", "packed with bzip2; unpack it"},
           {"table.csv.xz", "packed with xz; unpack it"},
           {"table.tar.gz", "a tar archive; unpack it"},
           {"table.zip", "a zip archive; unpack it"},
           {"table.xlsx", "save the table as CSV"},
           {"table.ods", "save the table as CSV"}}) {
    EXPECT_THAT(Outcome(Fixture(name)), testing::AllOf(StartsWith("invalid"), HasSubstr(message)));
  }
  EXPECT_THAT(Outcome("\x28\xb5\x2f\xfd\x24"), HasSubstr("packed with zstd"));
  EXPECT_THAT(Outcome("PAR1\x15\x04"), HasSubstr("a Parquet file; save the table as CSV"));
  EXPECT_THAT(Outcome("\x89HDF\r\n\x1a\n"), HasSubstr("an HDF5 file; save the table as CSV"));
  EXPECT_THAT(Outcome(Gzip(Gzip(kTable))), HasSubstr("packed twice"));
  EXPECT_THAT(Outcome(Gzip(Fixture("table.npz"))), HasSubstr("packed twice"));
}

}  // namespace
}  // namespace throng::formats
