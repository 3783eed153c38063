#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <thread>

#include "scenes/builtin/scenes.hpp"
#include "scenes/loading.hpp"
#include "scenes/view/loader.hpp"
#include "support/sample_files.hpp"
#include "support/scratch_folder.hpp"

namespace app::view {
namespace {

using namespace samples;
using namespace std::chrono_literals;
using enum ViewKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ViewShapes, AreReadByTheirUsualMeaningOrAsAsked) {
  const auto expect = [](const ArrayShape& shape, const char* description,
                         std::optional<ViewKind> kind = {}) {
    const Reading reading = read_shape(shape, kind);
    EXPECT_EQ(reading.description(), description) << to_string(shape);
    EXPECT_EQ(element_count(reading.shape) * reading.channels, element_count(shape));
    return reading;
  };
  expect({9}, "a plot");
  expect({9, 8}, "a field");
  expect({4, 3}, "a field");
  expect({5, 3}, "points");
  expect({5, 2}, "2D points");
  expect({9, 8, 1}, "a field");
  EXPECT_FALSE(expect({9, 8, 3}, "an RGB image").planar);
  EXPECT_TRUE(expect({4, 9, 8}, "an RGBA image").planar);
  EXPECT_TRUE(expect({6, 3, 9, 8}, "a grid of 6 RGB images").planar);
  expect({6, 9, 8, 3}, "a grid of 6 RGB images");
  expect({2, 9, 8}, "a volume");
  expect({1, 1, 7, 9, 8}, "a volume");
  expect({3, 9, 8}, "a volume", volume);
  expect({7, 9, 8}, "a grid of 7 fields", image);
  expect({5, 3}, "a field", image);
  EXPECT_TRUE(expect({3, 9}, "points", points).planar);
  expect({9, 3}, "a plot of 3 lines", plot);
  EXPECT_THAT([] { read_shape({9, 8}, volume); },
              ThrowsMessage<InputError>(HasSubstr("(D, H, W)")));
  EXPECT_THAT([] { read_shape({2, 2, 2, 2}); },
              ThrowsMessage<InputError>(HasSubstr("(2, 2, 2, 2)")));
  EXPECT_THAT([] { read_shape({0, 3}); }, ThrowsMessage<InputError>(HasSubstr("empty")));
}

class ViewedFiles : public testing::Test {
 protected:
  OpenedFiles open(const std::string& file, std::optional<ViewKind> kind = {}) {
    return open_files({{folder.write("a", file)}, kind});
  }

  static std::vector<float> floats(const OpenedFiles& opened, const std::string& buffer) {
    const Array array =
        convert(*opened.scene.default_files.at(buffer).array, Scalar::f32, Bytes::numbers);
    return {array.as<float>().begin(), array.as<float>().end()};
  }

  ScratchFolder folder;
};

TEST_F(ViewedFiles, DoublesKeepTheirDetail) {
  const OpenedFiles survey = open(
      "x,y,z\n500000.001,4100000,7\n500000.002,4100000.004,7\n500000.003,4100000.008,7\n0,0,"
      "0\n500000.004,4100000.002,7\n");
  const std::vector<float> positions = floats(survey, "positions_1");
  EXPECT_NEAR(positions[3] - positions[0], 0.001, 1e-8);
  EXPECT_NEAR(positions[7] - positions[1], 0.008, 1e-8);
  EXPECT_THAT(survey.titles,
              ElementsAre(HasSubstr("5 points, minus (500000.002, 4100000.002, 7)")));

  const OpenedFiles times =
      open(npy("'<i8'", "False", "(2,)", bytes_of<long>({1700000001, 1700000003})));
  EXPECT_THAT(floats(times, "values_1"), ElementsAre(0, 2));
  EXPECT_THAT(times.titles, ElementsAre("a: a plot, (2,) int64, minus 1700000001"));
  const OpenedFiles tiny = open(npy("'<f8'", "False", "(2,)", bytes_of({-1e-60, 3e-60})));
  EXPECT_THAT(floats(tiny, "values_1"), ElementsAre(-1, 3));
  EXPECT_THAT(tiny.titles, ElementsAre(HasSubstr("in units of 1e-60")));
  EXPECT_THAT(floats(open(npy("'<c8'", "False", "(1,)", bytes_of({3.0F, -4.0F}))), "values_1"),
              ElementsAre(5));
}

TEST_F(ViewedFiles, TablesAreShownByTheirColumns) {
  const OpenedFiles points = open("id,mass,Z (m),Y (m),X (m)\n1,9,3,2,1\n2,8,6,5,4\n");
  EXPECT_THAT(points.titles, ElementsAre("a: 2 points, colored by mass"));
  EXPECT_THAT(floats(points, "positions_1"), ElementsAre(1, 2, 3, 4, 5, 6));
  const OpenedFiles series = open("epoch,loss,accuracy\n1,9,0.5\n2,7,0.75\n3,6,1\n");
  EXPECT_THAT(series.titles, ElementsAre(HasSubstr("a:loss: "), HasSubstr("a plot against epoch")));
  EXPECT_THAT(floats(series, "values_2"), ElementsAre(0.5, 0.75, 1));
  EXPECT_THAT(open("x y\n0 0.5\n100 0.1\n900 0.2\n").titles,
              ElementsAre(HasSubstr("by row, x 0 to 900")));
  EXPECT_THAT(open("1 2 3 4 5\n6 7 8 9 0\n").titles, ElementsAre(HasSubstr("a field")));
  EXPECT_THAT(open("1 2 3 4 5\n6 7 8 9 0\n", mesh).titles, ElementsAre(HasSubstr("8 triangles")));
}

TEST_F(ViewedFiles, AnArchivesArraysJoinOrSitSideBySide) {
  const std::string vertices =
      npy("'<f4'", "False", "(4, 2)", bytes_of<float>({0, 0, 1, 0, 1, 1, 0, 1}));
  const auto faces = [](long last) {
    return npy("'<i8'", "False", "(1, 4)", bytes_of({0L, 1L, 2L, last}));
  };
  const OpenedFiles opened =
      open(zip({{"faces.npy", faces(3)},
                {"step.npy", npy("'<i4'", "False", "()", bytes_of({7}))},
                {"none.npy", npy("'<f4'", "False", "(0, 5)", "")},
                {"vertices.npy", vertices},
                {"loss.npy", npy("'<f4'", "False", "(2,)", bytes_of({1.0F, 2.0F}))}}));
  EXPECT_THAT(opened.titles, ElementsAre("a:vertices: a mesh of 2 triangles", HasSubstr("a:loss")));
  EXPECT_THAT(opened.notes, ElementsAre("a:step is 7", HasSubstr("(0, 5) is empty")));
  EXPECT_THAT([&] { open(zip({{"v.npy", vertices}, {"f.npy", faces(4)}})); },
              ThrowsMessage<InputError>(HasSubstr("index 4")));
}

TEST_F(ViewedFiles, FacesKeepTheirOwnColors) {
  const OpenedFiles opened = open(R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
element face 2
property list uchar int vertex_index
property uchar red
property uchar green
property uchar blue
end_header
0 1
2 3
4 6
3 0 1 2 255 0 0
3 2 1 0 0 0 255
)");
  EXPECT_THAT(floats(opened, "positions_1"), ElementsAre(0, 1, 2, 3, 4, 6, 4, 6, 2, 3, 0, 1));
  EXPECT_THAT(floats(opened, "colors_1"),
              ElementsAre(1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1));
}

TEST_F(ViewedFiles, ExrIsShownInSrgb) {
  EXPECT_THAT(floats(open(exr({{"B", {1}}, {"G", {0.21404F}}, {"R", {0}}})), "values_1"),
              testing::Pointwise(testing::FloatNear(1e-4F), {0.0F, 0.5F, 1.0F, 1.0F}));
}

TEST_F(ViewedFiles, TheLoaderFollowsChangesAndOutlastsDamage) {
  const auto array = [](float value) { return npy("'<f4'", "False", "(1,)", bytes_of({value})); };
  Loader loader({{folder.write("a", array(1))}}, true);
  DeviceTraits device;
  const auto next = [&] {
    for (int look = 0; look < 6000; ++look) {
      if (const auto opened = loader.take(device)) return floats(*opened, "values_1").front();
      std::this_thread::sleep_for(10ms);
    }
    return NAN;
  };
  const auto replace = [&](const std::string& file) {
    rename(folder.write("new", file), folder / "a");
  };
  EXPECT_EQ(next(), 1);
  replace(array(2).substr(0, 20));
  EXPECT_THAT(next, ThrowsMessage<InputError>(HasSubstr("truncated")));
  replace(array(3));
  EXPECT_EQ(next(), 3);
  replace(npy("'<f4'", "False", "(2,)", bytes_of({1.0F, 2.0F})));
  device.max_buffer_bytes = 4;
  EXPECT_THAT(next, ThrowsMessage<InputError>(HasSubstr("the largest buffer")));
}

TEST_F(ViewedFiles, OnlyTheFileThatHasChangedIsReadAgain) {
  const auto array_of = [](const OpenedFiles& opened, const std::string& buffer) {
    return opened.scene.default_files.at(buffer).array;
  };
  ReadCache cache;
  const FileRequest request{
      {folder.write("a", "t,u\n1,5\n2,6\n3,7\n"), folder.write("b", "7\n8\n")}};
  const OpenedFiles before = open_files(request, nullptr, &cache);
  folder.write("a", "t,u,v\n1,5,3\n2,6,4\n3,7,5\n");
  const OpenedFiles after = open_files(request, nullptr, &cache);
  EXPECT_THAT(floats(after, "values_2"), ElementsAre(3, 4, 5));
  EXPECT_EQ(array_of(after, "values_3"), array_of(before, "values_2"));

  // Faces belong to the vertices in another file, so a change to them makes a new mesh.
  const FileRequest mesh{{folder.write("v", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n2 2 0\n"),
                          folder.write("faces", "0 1 2\n1 2 3\n")}};
  EXPECT_THAT(open_files(mesh, nullptr, &cache).titles, ElementsAre(HasSubstr("2 triangles")));
  folder.write("faces", "0 1 2\n1 2 3\n2 3 4\n");
  EXPECT_THAT(open_files(mesh, nullptr, &cache).titles, ElementsAre(HasSubstr("3 triangles")));
}

TEST_F(ViewedFiles, AVolumeAroundZeroOpensWithADivergingMap) {
  const auto color_map = [&](float most, float one, float another) {
    std::vector<float> voxels(125, most);
    voxels[30] = one;
    voxels[90] = another;
    const Scene scene = open(npy("'<f4'", "False", "(5, 5, 5)", bytes_of(voxels))).scene;
    return Parameters(scene.parameters, DeviceClass::discrete).spelled("color_map");
  };
  EXPECT_EQ(color_map(0, -1, 3), "coolwarm");
  EXPECT_EQ(color_map(0, 1, 3), "viridis");
  // Most of a CT scan is air, at the low end of its range.
  EXPECT_EQ(color_map(-1000, 40, 2000), "viridis");
}

TEST_F(ViewedFiles, APipeThatStallsDoesNotHoldUpItsLoader) {
  const auto pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const auto waits = [](Loader& loader) {
    loader.wait(150ms);
    return loader.progress().has_value();
  };
  {
    Loader without_writer({{pipe}}, true);
    EXPECT_TRUE(waits(without_writer));
  }
  std::ofstream writer;
  {
    Loader stalled({{pipe}}, true);
    writer.open(pipe);
    writer << "1\n2" << std::flush;
    EXPECT_TRUE(waits(stalled));
  }
  writer.close();

  Loader loader({{pipe}}, true);
  writer.open(pipe);
  writer << "1\n2" << std::flush;
  EXPECT_TRUE(waits(loader));
  writer << "5\n";
  writer.close();
  loader.wait(60s);
  EXPECT_THAT(floats(loader.take({}).value_or(OpenedFiles{}), "values_1"), ElementsAre(1, 25));
}

TEST_F(ViewedFiles, ScenesLoadThemByTheirNames) {
  const Scene galaxy = galaxy_scene();
  const auto loaded = [&](const std::string& name, const std::filesystem::path& path) {
    const Array array = load_resource(galaxy, name, path);
    return std::vector(array.as<float>().begin(), array.as<float>().end());
  };
  const auto table = folder.write("bodies.csv", "mass;vz;vy;vx;x;y;z\n0,5;6;5;4;1;2;3\n");
  EXPECT_THAT(loaded("position", table), ElementsAre(1, 2, 3, 0.5));
  EXPECT_THAT(loaded("velocity", table), ElementsAre(4, 5, 6, 0));
  EXPECT_THROW(load_any_resource(galaxy, table), NoResourceFits);
  EXPECT_THAT(loaded("position", folder.write("plain.txt", "1 2 3 4\n")), ElementsAre(1, 2, 3, 4));

  const auto row = [](float first) {
    return npy("'<f4'", "False", "(1, 4)", bytes_of({first, 0.0F, 0.0F, 1.0F}));
  };
  const auto archive =
      folder.write("state.npz", zip({{"old.npy", row(7)}, {"position.npy", row(8)}}));
  EXPECT_EQ(loaded("position", archive).front(), 8);
  EXPECT_EQ(loaded("position", archive.string() + ":old").front(), 7);
  EXPECT_THAT([&] { loaded("velocity", archive); },
              ThrowsMessage<InputError>(HasSubstr(":old, :position")));
}

}  // namespace
}  // namespace app::view
