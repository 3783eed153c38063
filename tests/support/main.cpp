#include <gmock/gmock.h>

#include "support/require_cuda.hpp"

namespace {

class FailOnSkip : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    if (!result.Skipped()) return;
    for (int i = 0; i < result.total_part_count(); ++i) {
      const std::string_view message = result.GetTestPartResult(i).message();
      if (message.find(app::inapplicable_prefix) != std::string_view::npos) return;
    }
    ADD_FAILURE() << "The test was skipped, but CUDA is required.";
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  // The last listener is the first to hear of a test's end, so the printer reports the failure.
  if (app::cuda_required()) testing::UnitTest::GetInstance()->listeners().Append(new FailOnSkip);
  return RUN_ALL_TESTS();
}
