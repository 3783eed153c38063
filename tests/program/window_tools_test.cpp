#include <algorithm>

#include "program/window.hpp"

namespace app {
namespace {

double share_above(const std::vector<int>& greens, int level) {
  const auto above = std::ranges::count_if(greens, [&](int green) { return green > level; });
  return static_cast<double>(above) / static_cast<double>(greens.size());
}

TEST_F(Window, InspectorColoursPointsZoomsAndRefuses) {
  constexpr std::array<Place, 2> maps{{{350, 110, 440, 270}, {815, 110, 440, 270}}};
  constexpr std::array<Place, 2> details{{{346, 400, 260, 150}, {812, 400, 260, 150}}};
  const auto changes = [&](const std::array<Place, 2>& sides, const std::function<void()>& act) {
    const std::array before{greens(sides[0]), greens(sides[1])};
    act();
    return eventually(
        [&] { return greens(sides[0]) != before[0] && greens(sides[1]) != before[1]; });
  };
  const auto filled = [&](const Place& map) { return share_above(greens(map), 70) > 0.5; };
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  press("t");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-glsl - Threads"));
  click("block");
  ASSERT_TRUE(eventually([&] { return std::ranges::all_of(maps, filled); }));

  EXPECT_TRUE(changes(details, [&] { point_at(700, 300); }));
  EXPECT_TRUE(changes(maps, [&] { xdotool({"click", "--repeat", "3", "4"}); })) << "zoom";
  EXPECT_TRUE(changes(maps, [&] { click("3D"); })) << "3D";
  EXPECT_TRUE(changes(maps, [&] { click("slice"); })) << "slice";
  EXPECT_TRUE(changes(maps, [&] { click("start order"); })) << "start order";
  click("Too large");
  EXPECT_TRUE(eventually([&] { return std::ranges::none_of(maps, filled); }));
  press("Escape");
  wait_for_title("galaxy on gl-glsl");
}

TEST_F(Window, SplitViewAgreesAndItsDividerMoves) {
  constexpr Place left{450, 100, 300, 400};
  constexpr Place right{860, 100, 300, 400};
  // Lens lights the whole picture, where a heat map of two pictures that agree is dark.
  const auto lit = [&](const Place& part) { return share_above(greens(part), 60) > 0.05; };
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  press("F3");
  for (const std::string backend : {"gl-glsl", "vk-glsl"}) {
    press("Escape");
    press(keys.at(backend));
    ASSERT_NO_FATAL_FAILURE(wait_for_title("lens on " + backend));
    press("c");
    ASSERT_NO_FATAL_FAILURE(wait_for_title("lens on " + backend + " - Split"));
    EXPECT_TRUE(eventually([&] { return lit(left) && lit(right); })) << backend;
    const std::vector<int> before = greens(right);
    press("n");
    EXPECT_TRUE(eventually([&] { return greens(right) != before; })) << backend;
    press("d");
    EXPECT_TRUE(eventually([&] { return lit(left) && !lit(right); })) << backend;
    press("d");
  }
  press("d");
  point_at("divider");
  xdotool({"mousedown", "1", "sleep", "0.5", "mousemove", "380", "300", "sleep", "0.5", "mouseup",
           "1"});
  EXPECT_TRUE(eventually([&] { return !lit(left) && !lit(right); }));
}

TEST_F(Window, OverlayComesAndGoesAndLeavesThePicture) {
  pause();
  ASSERT_NO_FATAL_FAILURE(enlarge());
  const Array picture = screenshot();
  constexpr Place docked{sidebar_pixels, 0, 950, 405};
  const auto coloured = [&] { return share_above(greens(docked), 20) > 0.7; };
  press("p");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-glsl - Passes"));
  // The picture takes the size of the room above the table, so that no bands are left beside it.
  Array above_table;
  ASSERT_TRUE(eventually([&] {
    above_table = screenshot();
    return above_table.shape == ArrayShape{docked.height, docked.width, 4};
  }));
  // A click is sometimes lost on a busy machine, so it is repeated.
  const auto choose = [&](const std::string& overlay, bool colours) {
    return eventually([&] {
      click(overlay);
      return eventually([&] { return coloured() == colours; }, std::chrono::seconds(10));
    });
  };
  EXPECT_TRUE(choose("blocks", true));
  EXPECT_EQ(screenshot(), above_table);
  EXPECT_TRUE(choose("off", false));
  press("Escape");
  EXPECT_TRUE(eventually([&] { return on_screen(picture); }));
}

}  // namespace
}  // namespace app
