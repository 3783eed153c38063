#include <gmock/gmock.h>

#include "backends/routes/routes.hpp"
#include "support/errors.hpp"
#include "support/require_cuda.hpp"

namespace app {
namespace {

/// gl-glsl, with one step of the second frame left out.
template <auto Step>
class Forgetful final : public Backend {
 public:
  explicit Forgetful(std::unique_ptr<Backend> real) : real_(std::move(real)) {}

  void run(const Frame& frame) override {
    Frame rest = frame;
    if (++frames_ == 2) (rest.*Step).clear();
    real_->run(rest);
  }
  Graphics graphics() override { return real_->graphics(); }

  static Route route() {
    return {.construct = [](Devices& devices, const RunSetup& setup) -> std::unique_ptr<Backend> {
      return std::make_unique<Forgetful>(gl_glsl_route().construct(devices, setup));
    }};
  }

 private:
  std::unique_ptr<Backend> real_;
  int frames_ = 0;
};

TEST(RoundTrip, PassesCleanlyOnEveryBackendThatOpens) {
  Devices devices({.validate = true});
  int tried = 0;
  for (const Route& route : routes()) {
    if (!runs_here(route, devices)) continue;
    EXPECT_NO_THROW(prove_round_trip(route, devices)) << route.name;
    ++tried;
  }
  EXPECT_GT(tried, 0);
  EXPECT_EQ(devices.log().count(), 0U);
}

TEST(RoundTrip, NoticesAStaleDrawOrKernel) {
  Devices devices({});
  for (const Route& route :
       {Forgetful<&Frame::before>::route(), Forgetful<&Frame::dispatches>::route(),
        Forgetful<&Frame::after>::route()})
    EXPECT_THAT([&] { prove_round_trip(route, devices); },
                testing::ThrowsMessage<Unavailable>(testing::HasSubstr("came back wrong")));
}

}  // namespace
}  // namespace app
