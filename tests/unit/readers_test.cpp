#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <format>
#include <map>
#include <numeric>
#include <random>

#include "data/dataset.hpp"
#include "data/number_text.hpp"
#include "data/polygons.hpp"
#include "support/errors.hpp"
#include "support/sample_files.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

using namespace samples;
using namespace std::string_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::ThrowsMessage;

std::vector<double> values_of(const Array& array) {
  std::vector<double> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i);
  return values;
}

class Readers : public testing::Test {
 protected:
  std::vector<Dataset> read_all(const std::string& file,
                                const std::optional<std::string>& part = {}) {
    // Some file systems flush a file that is overwritten, which is slow.
    remove(folder / "data");
    return read_datasets(folder.write("data", file), {}, part);
  }
  Dataset read(const std::string& file) { return read_all(file).front(); }
  std::vector<double> values(const std::string& file) { return values_of(read(file).values); }

  void expect_refusal(const std::string& file, const std::string& cause) {
    EXPECT_THAT([&] { read(file); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("data'"), HasSubstr(cause))))
        << file;
  }

  ScratchFolder folder;
  const std::string floats = npy("'<f4'", "False", "(2,)", bytes_of({1.5F, -2.0F}));
  const std::string records =
      npy("[('id', '>i2'), ('', '|V2'), (('Place', 'pos'), '<f4', (2,)), ('tag', '<U1')]", "False",
          "(1,)", bytes_of<short>({7, 0}, true) + bytes_of({1.5F, 2.5F}) + "a\0\0\0"s);
};

TEST_F(Readers, EveryNumberTypeKeepsItsValues) {
  const auto expect = [&](const std::string& type, auto value) {
    EXPECT_THAT(values(npy(type, "False", "(1,)", bytes_of({value}, type[1] == '>'))),
                ElementsAre(static_cast<double>(value)))
        << type;
  };
  expect("'|b1'", true);
  expect("'|i1'", std::int8_t{-128});
  expect("'>i2'", std::int16_t{-32767});
  expect("'<u2'", std::uint16_t{65535});
  expect("'>u4'", 4294967295U);
  expect("'<i8'", -(std::int64_t{1} << 52) - 1);
  expect("'<M8[s]'", std::int64_t{1700000001});
  expect("'>f8'", 1e300);
  const Dataset complex = read(npy("'<c8'", "False", "(1,)", bytes_of({3.0F, -4.0F})));
  EXPECT_TRUE(complex.is_complex);
  EXPECT_THAT(values_of(complex.values), ElementsAre(3, -4));
}

TEST_F(Readers, FortranOrderIsUndoneForAnyShape) {
  for (const ArrayShape& shape : {ArrayShape{70, 67}, {3, 5, 66}, {2, 3, 4, 5}, {1, 4, 1}}) {
    std::vector<int> stored(element_count(shape));
    std::iota(stored.begin(), stored.end(), 0);
    const std::vector<double> got =
        values(npy("'<i4'", "True", to_string(shape), bytes_of(stored)));
    for (const int index : stored) {
      std::size_t place = 0;
      for (std::size_t rest = index; const std::size_t extent : shape) {
        place = place * extent + rest % extent;
        rest /= extent;
      }
      ASSERT_EQ(got.at(place), index) << to_string(shape);
    }
  }
}

TEST_F(Readers, AStructuredArrayIsATable) {
  const Dataset table = read(records);
  EXPECT_THAT(table.columns, ElementsAre("id", "pos[0]", "pos[1]"));
  EXPECT_THAT(values_of(table.values), ElementsAre(7, 1.5, 2.5));
  EXPECT_THAT(table.notes, ElementsAre(HasSubstr("left out: tag")));
}

TEST_F(Readers, ArchivesGiveTheirArraysAndNoticeDamage) {
  std::vector<double> many(20000);
  std::iota(many.begin(), many.end(), 0);
  const Members members{{"a.npy", floats},
                        {"words.npy", npy("'|O'", "False", "()", "pickled")},
                        {"b.npy", npy("'<f8'", "False", "(20000,)", bytes_of(many))}};
  for (const auto& [deflated, zip64] :
       {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
    std::string file = zip(members, deflated, zip64);
    const std::vector<Dataset> arrays = read_all(file);
    ASSERT_EQ(arrays.size(), 2);
    EXPECT_EQ(arrays[1].name, "b");
    EXPECT_THAT(values_of(arrays[0].values), ElementsAre(1.5, -2));
    EXPECT_EQ(values_of(arrays[1].values), many);
    EXPECT_THAT(arrays[0].notes, ElementsAre(HasSubstr("'words' is left out")));
    EXPECT_EQ(read_all(file, "b").size(), 1);
    EXPECT_THAT([&] { read_all(file, "c"); }, ThrowsMessage<InputError>(HasSubstr("a, words, b")));
    expect_refusal(file.substr(0, file.size() - 30), "truncated");
    file[file.size() / 2] ^= 1;
    expect_refusal(file, "array 'b'");
  }
  expect_refusal(zip({{"xl/workbook.xml", "text"}}), "save a spreadsheet as CSV");
}

TEST_F(Readers, AnArrayThatNoMemoryHoldsIsRefusedFromItsHeader) {
  const auto path = folder.write("huge.npy", npy("'|i1'", "False", "(2000000000000,)", ""));
  // The file is sparse, so it takes no room.
  std::error_code unsupported;
  resize_file(path, 2'000'000'000'200, unsupported);
  EXPECT_THAT(
      [&] { read_datasets(path); },
      ThrowsMessage<InputError>(HasSubstr(unsupported ? "truncated" : "this machine's memory")));
}

TEST_F(Readers, ExrLayersArePicturesAndOtherChannelsAreArrays) {
  const std::string file = exr({{"B", {3, 30}}, {"G", {2, 20}}, {"R", {1, 1e6}}, {"Z", {5, 6}}});
  const std::vector<Dataset> layers = read_all(file);
  ASSERT_EQ(layers.size(), 2);
  EXPECT_EQ(layers[0].values.shape, (ArrayShape{1, 2, 4}));
  EXPECT_THAT(values_of(layers[0].values), ElementsAre(1, 2, 3, 1, 1e6, 20, 30, 1));
  EXPECT_EQ(layers[1].name, "Z");
  EXPECT_THAT(values_of(layers[1].values), ElementsAre(5, 6));
  expect_refusal(file.substr(0, file.size() - 3), "truncated");
}

constexpr std::array ply_formats{"ascii", "binary_little_endian", "binary_big_endian"};

TEST_F(Readers, EveryEncodingOfAPlyFileReadsTheSame) {
  for (const std::string format : ply_formats) {
    const Dataset mesh = read(ply(format, {{0, 1, 2}, {2, 3, 0}}));
    EXPECT_THAT(values_of(mesh.values), ElementsAre(0, 0, 2, 1, 0, 2, 1, 1, 2, 0, 1, 2));
    EXPECT_EQ(mesh.colors.scalar, Scalar::u8);
    EXPECT_THAT(values_of(mesh.colors),
                ElementsAre(255, 10, 0, 255, 10, 1, 255, 10, 2, 255, 10, 3));
    EXPECT_EQ(mesh.normals.at(11), 1);
    EXPECT_THAT(values_of(mesh.indices), ElementsAre(0, 1, 2, 2, 3, 0));
    EXPECT_THAT(values_of(read(ply(format, {{0, 1, 2, 3}})).indices),
                ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_EQ(read(ply(format, {{0, 1, 2}, {0, 1, 2, 3}, {1, 2}})).indices.shape,
              (ArrayShape{3, 3}));
    EXPECT_TRUE(read(ply(format, {})).indices.bytes.empty());
    expect_refusal(ply(format, {{0, 1, 4}}), "index 4, but there are 4 vertices");
    expect_refusal(ply(format, {{0, 1, -1}}), "index -1");
    const std::string whole = ply(format, {{0, 1, 2}});
    for (std::size_t size = 4; size < whole.size() - 2; size += size < whole.size() - 60 ? 7 : 1)
      expect_refusal(whole.substr(0, size), "truncated");
    expect_refusal(whole + "1 2 3", "follow the elements");
  }
}

TEST_F(Readers, PlyFilesOfOtherWritersAreRead) {
  const std::string header =
      "ply\r\nformat ascii 1.0\r\nelement vertex 4\r\nproperty float x\r\nproperty float "
      "y\r\nproperty float intensity\r\n";
  const std::string vertices =
      "end_header\r\n500000.125 0 1\r\n1,5 0 2\r\n\r\n0 1 3\r\n1 1 nan\r\n";
  const Dataset points = read(header + vertices);
  EXPECT_THAT(values_of(points.values), ElementsAre(500000.125, 0, 1.5, 0, 0, 1, 1, 1));
  EXPECT_EQ(points.color_name, "intensity");
  const std::string strips = "element tristrips 1\r\nproperty list int int vertex_indices\r\n";
  EXPECT_THAT(values_of(read(header + strips + vertices + "5 0 1 2 3 -1").indices),
              testing::SizeIs(6));
  const std::string edges = "element edge 1\r\nproperty int vertex1\r\nproperty int vertex2\r\n";
  EXPECT_THAT(values_of(read(header + edges + vertices + "3 1").indices), ElementsAre(3, 1));
  expect_refusal(
      "ply\nformat ascii 1.0\nelement vertex 999999999999\nproperty float x\nend_header\n1",
      "999999999999 'vertex'");
  expect_refusal("ply\nformat ascii 1.0\nelement vertex 1\nproperty real x\nend_header\n1",
                 "line 4 of its header");
}

TEST(Polygons, TrianglesCoverAConcavePolygonExactly) {
  std::mt19937 random(1);
  for (std::size_t corners = 4; corners < 40; ++corners) {
    Array positions(Scalar::f64, {corners, 2});
    Array indices(Scalar::i32, {1, corners});
    for (std::size_t i = 0; i < corners; ++i) {
      const double radius = 1 + static_cast<double>(random() % 9);
      const double angle = 6.283 * static_cast<double>(i) / static_cast<double>(corners);
      positions.set(2 * i, radius * std::cos(angle));
      positions.set(2 * i + 1, radius * std::sin(angle));
      indices.set(i, static_cast<double>(i));
    }
    const auto cross = [&](std::size_t a, std::size_t b) {
      return positions.at(2 * a) * positions.at(2 * b + 1) -
             positions.at(2 * a + 1) * positions.at(2 * b);
    };
    double area = 0;
    for (std::size_t i = 0; i < corners; ++i) area += cross(i, (i + 1) % corners);
    const Array triangles = triangulate({indices}, positions);
    for (auto rest = triangles.as<std::uint32_t>(); !rest.empty(); rest = rest.subspan(3))
      area -= std::abs(cross(rest[0], rest[1]) + cross(rest[1], rest[2]) + cross(rest[2], rest[0]));
    EXPECT_NEAR(area, 0, 1e-9) << corners;
  }
}

TEST(NumberText, ReadsWhatProgramsAndSpreadsheetsWrite) {
  const std::map<std::string, double> numbers{{"+1.5", 1.5},
                                              {"1.5D+02", 150},
                                              {"-.5d-1", -0.05},
                                              {"2.5-100", 2.5e-100},
                                              {"1,234,567.5", 1234567.5},
                                              {"1'000", 1000},
                                              {"\u22122", -2},
                                              {"1e999", INFINITY},
                                              {"1e-999", 0},
                                              {"5.", 5}};
  for (const auto& [text, value] : numbers) EXPECT_EQ(parse_number(text), value) << text;
  EXPECT_EQ(parse_number("-1.234,5E1", ','), -12345);
  EXPECT_EQ(parse_number("1\u00a0234,5", ','), 1234.5);
  for (const char* text :
       {"", "-", "1,5", "0,123", "1.2.3", "1e", "2024-01-02", "1-100", "0x10", "+-1", "1 2"})
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

TEST_F(Readers, EveryWayToSaveOneTableReadsTheSame) {
  const auto utf16 = [](const std::string& text, bool big_endian) {
    std::string wide = bytes_of<std::uint16_t>({0xfeff}, big_endian);
    for (const char letter : text)
      wide += bytes_of({static_cast<std::uint16_t>(letter)}, big_endian);
    return wide;
  };
  const char* const with_text =
      "name,a,when,b\n\"Smith, \"\"J\"\"\nJr\",1.5,2024-01-02 10:00,-2\nitem 2,3,2024-01-03 "
      "10:00,4000.25\nTotal,4.5,,3998.25\n";
  for (const std::string& file : std::vector<std::string>{
           "a,b\n1.5,-2\n3,4000.25\n", "a;b\r\n1,5;-2\r\n3;4000,25", "a\tb\r1.5\t-2\r3\t4000.25\r",
           "  a    b\n  1.5 \t -2\n  3   4000.25 # last\n", "a b\n1,5 -2\n3 4000,25\n",
           "| a | b |\n|---|---|\n| 1.5 | -2 |\n| 3 | 4000.25 |\n",
           "a, b,\n1.5, -2,\n3, 4000.25,\n",
           "\xef\xbb\xbf\"a\",\"b\"\n\"1,5\",\"-2\"\n\"3\",\"4.000,25\"\n",
           "a,b\n1.5,-2\n3,\"4,000.25\"\n", "Run 7, Z\xfcrich\n\na,b\n\n1.5,-2\n,\n3,4000.25\n\n",
           "sep=;\n2024;\na;b\n1.5;-2\n3;4000.25\n",
           "# made today\n# a b\n0.15D+01 -2.0D0\n% note\n+3 4.00025e3\n",
           "a,b\nm,s\n1.5,-2\n3,4000.25\n", with_text, ",a,b\n0,1.5,-2\n1,3,4000.25\n",
           "\"a\" \"b\"\n\"1\" 1.5 -2\n\"2\" 3 4000.25\n",
           "a,b\n1.5,-2\na,b\n3,4000.25\n(2 rows)\n", utf16("a\tb\r\n1.5\t-2\r\n3\t4000.25", false),
           utf16("a,b\n1.5,-2\n3,4000.25", true)}) {
    SCOPED_TRACE(file);
    const Dataset table = read(file);
    EXPECT_THAT(values_of(table.values), ElementsAre(1.5, -2, 3, 4000.25));
    EXPECT_THAT(table.columns, ElementsAre("a", "b"));
  }
}

TEST_F(Readers, TablesSayWhatTheyAssumeOrRefuse) {
  EXPECT_THAT(values("1,,3\nNA,5,#N/A\n7,8\n"),
              ElementsAre(1, IsNan(), 3, IsNan(), 5, IsNan(), 7, 8, IsNan()));
  EXPECT_THAT(values("2\n1 2 3\n4 5 6\n"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(values("level\n1,5\n2,25\n"), ElementsAre(1.5, 2.25));
  EXPECT_THAT(values("1,5\n2,05\n"), ElementsAre(1.5, 2.05));
  EXPECT_THAT(values("1,5\n-2\n3,5\n"), ElementsAre(1.5, -2, 3.5));
  EXPECT_THAT(read("x,y\n1,5\n2,25\n").notes, IsEmpty());
  EXPECT_THAT(values("1,5\n2,25\n"), ElementsAre(1, 5, 2, 25));
  EXPECT_THAT(read("1,5\n2,25\n").notes, Contains(HasSubstr("read as separators")));
  EXPECT_THAT(values("1,234;5\n"), ElementsAre(1.234, 5));
  expect_refusal("1,234\t5\n2,345\t6\n", "may mean 1.234 or 1234");
  expect_refusal("a,b\n1.5,2\n1.o,3\n4.5,5\n", "line 3, column 1 holds '1.o'");
  expect_refusal("1 2 3\n4 5\n6 7 8\n", "line 2 has 2 cells");
  expect_refusal("1,2,3\n4,5,6\n7,8,9,10\n", "line 3 has 4 cells");
  expect_refusal("1.5,2,3\n4.5,5,6\n7.5,8", "line 3 has 2 cells");
  expect_refusal("only words\nand more\n", "no rows of numbers");
  expect_refusal("Run 12\n\nepoch;loss\n", "no rows of numbers");
  expect_refusal("a,b,c\nabout 1,2,3\n4,5,6\n7,8,9\n", "line 2, column 1");
  expect_refusal("about 1,2,3\n4,5,6\n7,8,9\n", "line 1, column 1");
  EXPECT_THAT(values("My data\n7 2 3\n4 5 6\n"), ElementsAre(7, 2, 3, 4, 5, 6));
  EXPECT_THAT(values("2024 results\n7\n4\n"), ElementsAre(7, 4));
  EXPECT_THAT(values("Table 1. Data for 2023\na 3.363\nb 17.174\n"), ElementsAre(3.363, 17.174));
  expect_refusal("a,b\n\"1,200\",\"6,763\"\n\"8,458\",\"9,066\"\n", "may mean");
  EXPECT_THAT(values("name,count\nitem 3,25\nitem 4,5\n"), ElementsAre(25, 5));
  EXPECT_THAT(values("\"a\" 0,25\n\"b\" 1,5\n"), ElementsAre(0.25, 1.5));
  EXPECT_THAT(values("nm,400,500\n1,2,3\n4,5,6\n"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(values("1.5;2,25\n3.5;4,75\n"), ElementsAre(1.5, 2.25, 3.5, 4.75));
  expect_refusal("\x1f\x8b\x08\0"s, "gzip");
}

TEST_F(Readers, ATitleThatLooksLikeDataIsNotReadAsData) {
  EXPECT_THAT(values("Run,7\n2024-01-01,5\n2024-01-02,6\n"), ElementsAre(5, 6));
  EXPECT_THAT(values("Temperature: 25\na 5\nb 6\n"), ElementsAre(5, 6));
  EXPECT_THAT(values("Run;7\na;1;2\nb;3;4\nc;5;6\n"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(values("Country,2020,2021\nPeru,1,2\nChad,3,4\n"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(values("Experiment 3, 2021\n1,25e+03\n2,50e+01\n"), ElementsAre(1250, 25));
  EXPECT_THAT(values("# by a script, today\n1,5,6\n2,7,8\n3,9,0\n"), testing::SizeIs(9));
  expect_refusal("Run 7\na 1.50\nb 2.25\nc 3.75\n", "line 1, 'Run 7', may be a title");
  EXPECT_THAT(values("name n\nRun 7\na 1.50\nb 2.25\nc 3.75\n"), ElementsAre(7, 1.5, 2.25, 3.75));
  EXPECT_THAT(read("Run 7\na 1\nb 2\n").notes, Contains(HasSubstr("'Run 7', is read as data")));
}

TEST_F(Readers, ALongTableKeepsItsOrder) {
  std::mt19937 random(2);
  std::vector<double> expected;
  std::string file = "t;v\n";
  for (int row = 0; row < 5000; ++row) {
    expected.insert(expected.end(), {1.0 * row, std::uniform_real_distribution(-1e6, 1e6)(random)});
    file += std::format("{};{}\n", row, expected.back());
  }
  std::ranges::replace(file, '.', ',');
  EXPECT_EQ(values(file), expected);
}

/// TANDEM_FUZZ_TRIALS asks for a longer run, as under a sanitizer.
TEST_F(Readers, AMutatedFileIsReadWholeOrRefused) {
  const std::vector<std::string> seeds{
      records,
      npy("'>c8'", "True", "(1, 2)", bytes_of({1.0, 2.0})),
      zip({{"a.npy", floats}, {"b.npy", records}}),
      zip({{"a.npy", floats}}, true, true),
      exr({{"B", {3}}, {"G", {2}}, {"R", {1}}, {"a.Z", {4}}}),
      ply(ply_formats[0], {{0, 1, 2, 3}}),
      ply(ply_formats[1], {{0, 1, 2}, {2, 3, 0}}),
      ply(ply_formats[2], {{0, 1, 2}, {0, 1, 2, 3}}),
      "Title\n# c\n;x;\"y\n\";n\n0;1,5;2.000,1;a\n1;;4D1;b\nTotal;1;2;\n",
      "1.5 2 3\r4 nan 6\r",
      "\xff\xfe"
      "1\0,\0"
      "2\0\n\0"s};
  const std::vector<std::string> insertions{
      "0", "9999999999", "-1", "\"", "\n",  ",",     ";",
      " ", "(",          "[",  "e",  "nan", "list ", "\xff\xff\xff\x7f"};
  const char* asked = std::getenv("TANDEM_FUZZ_TRIALS");
  const std::size_t trials = asked != nullptr ? std::stoul(asked) : 1500;
  std::mt19937 random(3);
  std::size_t accepted = 0;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    std::string file = seeds[trial % seeds.size()];
    for (auto edits = 1 + random() % 3; edits != 0 && !file.empty(); --edits) {
      const std::size_t at = random() % file.size();
      const std::string& insertion = insertions[random() % insertions.size()];
      switch (random() % 5) {
        case 0: file[at] = static_cast<char>(random()); break;
        case 1: file.erase(at, 1 + random() % 8); break;
        case 2: file.insert(at, insertion); break;
        case 3: file.replace(at, insertion.size(), insertion); break;
        default: file.insert(at, file.substr(random() % file.size(), random() % 40));
      }
    }
    try {
      for (const Dataset& dataset : read_all(file)) {
        ASSERT_EQ(dataset.values.size(), element_count(dataset.values.shape)) << trial;
        for (const double index : values_of(dataset.indices))
          ASSERT_LT(index, dataset.values.shape.at(0)) << trial;
      }
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), HasSubstr("data'")) << trial;
    }
  }
  EXPECT_GT(accepted, trials / 20);
}

}  // namespace
}  // namespace app
