#pragma once

#include <gmock/gmock.h>
#include <tandem/error.hpp>

#include "devices/devices.hpp"
#include "support/require_cuda.hpp"

namespace tandem::test {

/// Opened once for all tests, with validation on.
app::Devices& devices();

/// Why there is no CUDA device, or nothing if there is one.
std::string why_no_cuda();

#define SKIP_WITHOUT_CUDA()                                                      \
  if (const std::string reason = ::tandem::test::why_no_cuda(); !reason.empty()) \
  GTEST_SKIP() << "needs CUDA: " << reason

/// Matches a function that throws an Error with this code and these words.
inline auto refuses(ErrorCode code, const std::string& words) {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, code),
                     testing::ResultOf([](const Error& error) { return std::string(error.what()); },
                                       testing::HasSubstr(words))));
}

#define EXPECT_REFUSED(statement, code, words)       \
  EXPECT_THAT([&] { static_cast<void>(statement); }, \
              ::tandem::test::refuses(::tandem::ErrorCode::code, words))

/// How often this thread has called operator new.
std::size_t allocation_count();

}  // namespace tandem::test
