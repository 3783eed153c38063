#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <format>
#include <random>

#include "data/jpeg.hpp"
#include "data/png.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"
#include "ui/server/address.hpp"
#include "ui/server/link.hpp"
#include "ui/server/protocol.hpp"

namespace app::ui {
namespace {

using namespace std::chrono_literals;
using Clock = Link::Clock;

/// A sender of moving pictures, and a link with a queue of no bound, in simulated time.
class SimulatedLink {
 public:
  struct Result {
    double frames_per_second = 0;
    /// This runs from sending a frame until its acknowledgment.
    double worst_milliseconds = 0;
    double share_used = 0;
  };

  /// Returns the figures of the last half of ten seconds.
  Result run(double megabits, std::chrono::milliseconds round_trip) {
    Result result;
    const Clock::time_point middle = now_ + 5s;
    for (; now_ < middle + 5s; now_ += 1ms) {
      for (; !answers_.empty() && answers_.front().second <= now_; answers_.pop_front())
        EXPECT_TRUE(link_.acknowledge(answers_.front().first, 0s, now_));
      if (now_ < next_frame_ || link_.free_at(now_) != now_) continue;
      next_frame_ = now_ + 16ms - (now_.time_since_epoch() % 16ms);

      const auto send = [&](double bytes) {
        idle_at_ =
            std::max(idle_at_, now_) + std::chrono::microseconds(std::lround(8 * bytes / megabits));
        const auto jitter = std::chrono::microseconds(random_() % 3000);
        answers_.emplace_back(link_.send(static_cast<std::size_t>(bytes), now_),
                              idle_at_ + round_trip + jitter);
      };
      if (link_.needs_probe(now_)) send(0);
      const double bytes =
          280'000 * quality_.current().cost * std::uniform_real_distribution(0.95, 1.05)(random_);
      send(bytes);
      quality_.adjust(static_cast<std::size_t>(bytes), link_.frame_bytes(), now_);
      if (now_ < middle) continue;
      result.frames_per_second += 1.0 / 5;
      result.share_used += 8 * bytes / (5e6 * megabits);
      result.worst_milliseconds = std::max(
          result.worst_milliseconds, 1000 * Link::Seconds(answers_.back().second - now_).count());
    }
    return result;
  }

 private:
  Link link_;
  QualityControl quality_;
  std::mt19937 random_{1};
  Clock::time_point now_{1h};
  Clock::time_point idle_at_;
  Clock::time_point next_frame_;
  std::deque<std::pair<std::uint64_t, Clock::time_point>> answers_;
};

TEST(ServedLink, IsFilledWithoutAQueueAsItChanges) {
  SimulatedLink link;
  const std::vector<std::pair<double, int>> stages{{20, 40},  {10'000, 0}, {20, 40}, {3, 40},
                                                   {50, 200}, {20, 10},    {100, 40}};
  for (const auto& [megabits, milliseconds] : stages) {
    SCOPED_TRACE(std::format("{} Mbit/s, {} ms", megabits, milliseconds));
    const auto result = link.run(megabits, std::chrono::milliseconds(milliseconds));
    EXPECT_GE(result.frames_per_second, megabits > 1000 ? 60 : megabits < 10 ? 10 : 30);
    EXPECT_LT(result.worst_milliseconds, milliseconds + (megabits < 10 ? 110 : 45));
    EXPECT_GT(result.share_used, megabits > 1000 ? 0.017 : 0.5);
  }
}

TEST(ServedLink, StopsSendingToAPageThatDoesNotAnswer) {
  Link link;
  Clock::time_point now{1h};
  ASSERT_TRUE(link.acknowledge(link.send(1000, now), 0s, now + 1ms));
  EXPECT_FALSE(link.gives_up_at());
  int sent = 0;
  for (const auto end = now + 10s; now < end; now += 16ms) {
    if (link.free_at(now) != now) continue;
    link.send(1000, now);
    ++sent;
  }
  EXPECT_LE(sent, 5);
  EXPECT_LT(link.gives_up_at(), now + 10s);
  EXPECT_FALSE(link.acknowledge(3, 0s, now));
}

class ServedFrames : public testing::Test {
 protected:
  /// Draws the patches as the page does, and returns how many were JPEG.
  std::size_t draw(const std::vector<Patch>& patches) {
    std::size_t lossy = 0;
    const ArrayShape& shape = encoder.frame()->pixels.shape;
    if (page.shape != shape) page = Array(Scalar::u8, shape);
    for (const auto& [region, file] : patches) {
      const auto path = folder / "patch";
      std::ofstream(path) << file;
      const bool png = file.starts_with("\x89PNG");
      lossy += png ? 0 : 1;
      const Array patch = png ? read_png(path) : read_jpeg(path);
      for (std::size_t y = 0; y < region.height; ++y) {
        for (std::size_t x = 0; x < region.width; ++x) {
          const std::size_t from = y * patch.shape[0] / region.height * patch.shape[1] +
                                   x * patch.shape[1] / region.width;
          page.as<std::uint32_t>()[(region.y + y) * page.shape[1] + region.x + x] =
              patch.as<std::uint32_t>()[from];
        }
      }
    }
    return lossy;
  }

  ScratchFolder folder;
  FrameEncoder encoder;
  Array page;
  Clock::time_point now{1h};
};

TEST_F(ServedFrames, EndExactWhateverChangedAndThenCostNothing) {
  std::mt19937 random(2);
  WindowFrame frame;
  std::size_t lossy = 0;
  for (int round = 0; round < 120; ++round) {
    if (round % 20 == 0) {
      frame.pixels = Array(Scalar::u8, {1 + random() % 300, 1 + random() % 300, 4});
      std::ranges::fill(frame.pixels.as<std::uint32_t>(), 0xff102030);
    }
    if (round % 10 == 0) {
      const std::size_t width = random() % (frame.width() + 1);
      const std::size_t height = random() % (frame.height() + 1);
      frame.picture = {random() % (frame.width() - width + 1),
                       random() % (frame.height() - height + 1), width, height};
    }
    const auto pixels = frame.pixels.as<std::uint32_t>();
    for (std::size_t dots = random() % 12; dots > 0; --dots)
      pixels[random() % pixels.size()] = random() | 0xff000000;
    const std::size_t allowed = std::size_t{1} << (random() % 20);
    const SharedFrame shared = std::make_shared<WindowFrame>(frame);
    now += std::chrono::milliseconds(random() % 200);
    lossy += draw(encoder.encode(shared, allowed, now));
    if (round % 3 != 2) continue;
    while (const auto due = encoder.due(shared))
      EXPECT_EQ(draw(encoder.encode(shared, allowed, now = std::max(now, *due))), 0);
    ASSERT_TRUE(page == frame.pixels) << round;
    EXPECT_TRUE(encoder.encode(std::make_shared<WindowFrame>(frame), allowed, now).empty());
  }
  EXPECT_GT(lossy, 20);
}

TEST_F(ServedFrames, KeepThePanelsExactAndCurrentOnASlowLink) {
  std::mt19937 random(4);
  WindowFrame frame{Array(Scalar::u8, {100, 200, 4}), {0, 0, 200, 90}};
  const auto pixels = frame.pixels.as<std::uint32_t>();
  int age = 0;
  for (int round = 0; round < 30; ++round) {
    std::ranges::generate(pixels, [&] { return random() | 0xff000000; });
    EXPECT_GT(draw(encoder.encode(std::make_shared<WindowFrame>(frame), 2000, now)), 0);
    age = std::ranges::equal(page.as<std::uint32_t>().last(2000), pixels.last(2000)) ? 0 : age + 1;
    EXPECT_LT(age, 10);
  }
}

TEST_F(ServedFrames, KeepTheirColorsAtEverySize) {
  std::set<unsigned> divisors;
  for (std::size_t allowed = 100'000, round = 0; allowed > 100; allowed = allowed * 3 / 4) {
    Array frame(Scalar::u8, {101, 203, 4});
    ++round;
    for (std::size_t pixel = 0; pixel < frame.size() / 4; ++pixel) {
      frame.as<std::uint32_t>()[pixel] = static_cast<std::uint32_t>(
          0xff000000 | (250 - round) << 16 | pixel / 203 << 8 | pixel % 203);
    }
    divisors.insert(encoder.quality().divisor);
    draw(encoder.encode(std::make_shared<WindowFrame>(WindowFrame{frame, {0, 0, 203, 101}}),
                        allowed, now));
    double error = 0;
    for (std::size_t i = 0; i < frame.size(); ++i) error += std::abs(frame.at(i) - page.at(i));
    EXPECT_LT(error / static_cast<double>(frame.size()), 5) << allowed;
  }
  EXPECT_GE(divisors.size(), 3);
}

TEST(ServedProtocol, BoundsThePictureAndKeepsItsShape) {
  const auto layout = [](double width, double height, double ratio) {
    return std::get<protocol::Layout>(protocol::parse(std::format(
        R"({{"type": "layout", "width": {}, "height": {}, "pixelRatio": {}, "visible": true}})",
        width, height, ratio)));
  };
  EXPECT_EQ(layout(3840, 2160, 2), (protocol::Layout{{3840, 2160}, 2}));
  EXPECT_EQ(layout(7680, 4800, 4), (protocol::Layout{{3840, 2400}, 2}));
  for (const double width : {-1e300, 0.0, 1.5, 9000.0, 1e300}) {
    for (const double other : {-1.0, 0.0, 5000.0, 1e300}) {
      const protocol::Layout result = layout(width, other, other);
      EXPECT_THAT((std::array{result.size.width, result.size.height}),
                  testing::Each(testing::AllOf(testing::Ge(64), testing::Le(8192))));
      EXPECT_LE(result.size.width * result.size.height, 3840 * 2400);
      EXPECT_THAT(result.pixel_ratio, testing::AllOf(testing::Ge(0.5), testing::Le(4)));
    }
  }
}

TEST(ServedProtocol, RefusesOrBoundsDamagedMessages) {
  std::mt19937 random(3);
  const std::string good =
      R"({"type":"pointer","x":0.5,"y":1e1,"buttons":1,"wheelX":0,"wheelY":2})";
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = good;
    for (int i = 0; i < 2; ++i) text[random() % text.size()] = "0159e-.\",:{}[]\xff"[random() % 15];
    try {
      const auto pointer =
          std::get<protocol::PointerState>(std::get<protocol::Input>(protocol::parse(text)));
      EXPECT_LE(std::abs(pointer.x) + std::abs(pointer.y) + std::abs(pointer.wheel_y), 60) << text;
      ++accepted;
    } catch (const InputError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 0);
}

TEST(ServedAddress, SurvivesARestartAndIsNeverTheSame) {
  const Address address{4242, random_token()};
  EXPECT_EQ(Address::parse(address.url()).url(), address.url());
  EXPECT_FALSE(is_same_token(random_token(), address.token));
  EXPECT_TRUE(is_same_origin("https://gpu.test:8443", "gpu.test:8443"));
  EXPECT_FALSE(is_same_origin("http://localhost:87650", "localhost:8765"));
  EXPECT_FALSE(is_same_origin("http://", ""));
}

}  // namespace
}  // namespace app::ui
