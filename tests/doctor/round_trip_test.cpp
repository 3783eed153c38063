#include <gmock/gmock.h>

#include "backends/registry.hpp"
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

  static BackendInfo backend_info() {
    return {.construct = [](Devices& devices, const RunSetup& setup) -> std::unique_ptr<Backend> {
      return std::make_unique<Forgetful>(gl_glsl_backend().construct(devices, setup));
    }};
  }

 private:
  std::unique_ptr<Backend> real_;
  int frames_ = 0;
};

TEST(RoundTrip, PassesCleanlyOnEveryBackendThatOpens) {
  Devices devices({.validate = true});
  int tried = 0;
  for (const BackendInfo& backend_info : known_backends()) {
    if (!runs_here(backend_info, devices)) continue;
    EXPECT_NO_THROW(prove_round_trip(backend_info, devices)) << backend_info.name;
    ++tried;
  }
  EXPECT_GT(tried, 0);
  EXPECT_EQ(devices.log().count(), 0U);
}

TEST(RoundTrip, NoticesAStaleDrawOrKernel) {
  Devices devices({});
  for (const BackendInfo& backend_info :
       {Forgetful<&Frame::before>::backend_info(), Forgetful<&Frame::dispatches>::backend_info(),
        Forgetful<&Frame::after>::backend_info()})
    EXPECT_THAT([&] { prove_round_trip(backend_info, devices); },
                testing::ThrowsMessage<Unavailable>(testing::HasSubstr("came back wrong")));
}

}  // namespace
}  // namespace app
