// The only Mesa here that can present to Wayland is the system's, and Tandem refuses an old one for
// cutting loops short. The window's tests need no long loop, so their copy of the program links
// this in the place of that check.

namespace app {

struct BackendInfo;
class Devices;

// NOLINTNEXTLINE(misc-use-internal-linkage)
void require_whole_loops(const BackendInfo& /*backend_info*/, Devices& /*devices*/) {}

}  // namespace app
