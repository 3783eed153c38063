#include <tandem/viewer.hpp>

#include <algorithm>
#include <deque>
#include <mutex>
#include <ranges>

#include "controls.hpp"
#include "core/cuda_driver.hpp"
#include "view_writer.hpp"

namespace tandem {
namespace {

namespace protocol = detail::protocol;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using detail::fail;
using Lock = std::unique_lock<std::mutex>;

/// A viewer that takes longer than this to answer is taken to be stopped.
constexpr auto longest_answer = 120s;

}  // namespace

class Viewer::Implementation {
 public:
  Implementation(const std::string& program, const std::string& title, const ViewerOptions& options)
      : connection(program, title, options),
        paced_(options.vsync),
        while_waiting_(options.while_waiting) {
    Lock lock(mutex);
    const std::string text = await_answer(lock, 0, [] {}).text;
    for (const auto line : std::views::split(text, '\n'))
      color_maps.emplace_back(line.begin(), line.end());
    if (color_maps.empty()) return;
    url = color_maps.front();
    std::erase_if(color_maps, [&](const std::string& line) { return line.empty() || line == url; });
  }

  /// Returns false in a forked child, where the mutex may be locked for good.
  bool is_open() {
    if (connection.in_forked_child()) return false;
    // Owners are released after the mutex, since their deleters may take locks of their own.
    std::list<viewer::PendingRelease> finished;
    const Lock lock(mutex);
    while (!pending_.empty() && pending_.front().mark.is_finished())
      finished.splice(finished.end(), pending_, pending_.begin());
    if (connection.exchange()) return true;
    if (std::ranges::all_of(views_, &viewer::ViewWriter::is_idle)) views_.clear();
    return false;
  }

  bool show(const viewer::Request& request) {
    Lock lock(mutex);
    if (paced_) keep_pace(lock, request.name);
    if (!connection.is_open()) return false;
    protocol::SharedState& shared = connection.shared();
    const std::uint32_t index = find_view(request.name);
    if (index == views_.size()) {
      views_.emplace_back(connection, index, pending_);
      shared.views[index].name = request.name;
      ++shared.view_count;
    }
    for (const std::optional<viewer::Source>& source : request.sources) {
      if (registration_ || !source || !source->device) continue;
      const detail::ContextScope scope(*source->device);
      registration_.emplace(&shared, sizeof shared.views);
    }
    through_host = views_[index].write(request) != protocol::Location::device;
    last_name_ = request.name;
    return true;
  }

  Snapshot snapshot(const std::string& name) {
    if (!is_open()) fail(ErrorCode::no_window, "the viewer is closed, so it has no snapshot");
    Lock lock(mutex);
    const std::uint32_t index = find_view(name.empty() ? last_name_ : viewer::to_name(name));
    if (index >= views_.size() || views_[index].sequence() == 0) {
      fail(ErrorCode::invalid_argument, "call show(){} before snapshot()",
           name.empty() ? "" : " with the name '" + name + "'");
    }
    const protocol::SnapshotInfo asked{++requests_, index, views_[index].sequence()};
    bool sent = false;
    const detail::Message answer = await_answer(
        lock, asked.request, [&] { sent = sent || connection.request_snapshot(asked); });
    Snapshot result{answer.header.snapshot.width, answer.header.snapshot.height};
    const auto count =
        static_cast<std::size_t>(result.width) * static_cast<std::size_t>(result.height);
    const detail::Mapping pixels(answer.descriptor, count * sizeof(uchar4));
    const auto* first = reinterpret_cast<const uchar4*>(pixels.data());
    result.pixels.assign(first, first + count);
    return result;
  }

  void wait() {
    if (!is_open()) return;
    Lock lock(mutex);
    const protocol::SharedState& shared = connection.shared();
    if (shared.view_count == 0 && shared.plot_count == 0 && shared.control_count == 0)
      fail(ErrorCode::invalid_argument, "call show() before wait()");
    wait_until(lock, Clock::time_point::max(), [] { return false; });
  }

  /// Disconnects, and frees all memory once the queued copies have finished.
  void end(bool detach) {
    if (connection.in_forked_child()) return;
    std::list<viewer::PendingRelease> pending;
    const Lock lock(mutex);
    // A viewer that stays must find the last arrays complete.
    views_.clear();
    pending.swap(pending_);
    registration_.reset();
    if (detach) return connection.detach();
    connection.close();
  }

  std::mutex mutex;
  viewer::Connection connection;
  viewer::Controls controls{connection};
  std::string url;
  std::vector<std::string> color_maps;
  std::atomic<bool> through_host = false;

 private:
  [[nodiscard]] std::uint32_t find_view(const protocol::Name& name) const {
    const protocol::SharedState& shared = connection.shared();
    return viewer::find_entry(shared.views, shared.view_count, name, "views");
  }

  /// Returns false at the deadline, or once the viewer has ended. Other threads run meanwhile.
  bool wait_until(Lock& lock, Clock::time_point deadline, const std::function<bool()>& done) {
    for (;;) {
      const bool open = connection.exchange();
      if (done()) return true;
      const Clock::time_point now = Clock::now();
      if (!open || now >= deadline) return false;
      lock.unlock();
      connection.sleep(std::chrono::ceil<std::chrono::milliseconds>(
          std::min<Clock::duration>(deadline - now, 100ms)));
      if (while_waiting_) while_waiting_();
      lock.lock();
    }
  }

  detail::Message await_answer(Lock& lock, std::uint64_t request,
                               const std::function<void()>& ask) {
    std::optional<detail::Message> answer;
    try {
      wait_until(lock, Clock::now() + longest_answer, [&] {
        ask();
        answer = connection.take_answer(request);
        return answer.has_value();
      });
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      connection.abandon(request);
      throw;
    }
    connection.abandon(request);
    if (answer && answer->header.type != protocol::MessageType::error) return std::move(*answer);
    if (answer) fail(ErrorCode::no_window, "{}", answer->text);
    if (connection.is_open())
      fail(ErrorCode::timeout, "the viewer has not answered for {} s", longest_answer.count());
    const std::string failure = connection.failure();
    fail(ErrorCode::no_window, "{}", failure.empty() ? "the viewer is closed" : failure);
  }

  /// Waits until the view's last array is on screen. While the viewer presents nothing, because it
  /// is hidden or stopped, a common display's rate stands in.
  void keep_pace(Lock& lock, const protocol::Name& name) {
    const std::uint32_t index = find_view(name);
    if (index >= views_.size()) return;
    protocol::SharedState& shared = connection.shared();
    const std::atomic<std::uint64_t>& presented = shared.views[index].presented;
    const std::uint64_t sequence = views_[index].sequence();
    const bool is_stalled = stalled_at_[index] == presented.load();
    const bool in_time = wait_until(lock, Clock::now() + (is_stalled ? 16ms : 250ms), [&] {
      shared.client_sleeps = true;
      return presented >= sequence;
    });
    shared.client_sleeps = false;
    stalled_at_[index] = in_time ? std::nullopt : std::optional(presented.load());
  }

  bool paced_;
  std::function<void()> while_waiting_;
  /// This outlives the views, whose queued work writes the shared state.
  std::optional<viewer::HostRegistration> registration_;
  std::list<viewer::PendingRelease> pending_;
  std::deque<viewer::ViewWriter> views_;
  std::array<std::optional<std::uint64_t>, protocol::most_views> stalled_at_;
  protocol::Name last_name_{};
  std::uint64_t requests_ = 0;
};

Viewer::Viewer(const std::string& title, const ViewerOptions& options, const char* own_program)
    : implementation_(std::make_unique<Implementation>(
          viewer::find_program(options.program, own_program), title, options)) {}

Viewer::~Viewer() {
  // In a forked child, the process, the socket and the CUDA objects are the parent's.
  if (implementation_->connection.in_forked_child()) std::ignore = implementation_.release();
}

bool Viewer::show(const ArrayView& array, const ShowOptions& options) {
  return is_open() &&
         implementation_->show(viewer::make_request(array, options, implementation_->color_maps));
}

bool Viewer::show(const uchar4* pixels, const Picture& picture) {
  return is_open() &&
         implementation_->show(viewer::make_request(pixels, ElementType::uint8, 4, picture));
}

bool Viewer::show(const float4* pixels, const Picture& picture) {
  return is_open() &&
         implementation_->show(viewer::make_request(pixels, ElementType::float32, 4, picture));
}

bool Viewer::show(const float* pixels, const Picture& picture) {
  return is_open() &&
         implementation_->show(viewer::make_request(pixels, ElementType::float32, 1, picture));
}

double Viewer::slider(const std::string& name, double initial, double low, double high) {
  if (implementation_->connection.in_forked_child()) return initial;
  const Lock lock(implementation_->mutex);
  return implementation_->controls.slider(name, initial, low, high);
}

bool Viewer::button(const std::string& name) {
  if (implementation_->connection.in_forked_child()) return false;
  const Lock lock(implementation_->mutex);
  return implementation_->controls.button(name);
}

bool Viewer::plot(const std::string& name, double value) {
  if (!is_open()) return false;
  const Lock lock(implementation_->mutex);
  implementation_->controls.plot(name, value);
  return true;
}

Snapshot Viewer::snapshot(const std::string& name) { return implementation_->snapshot(name); }

void Viewer::wait() { implementation_->wait(); }

void Viewer::close() { implementation_->end(false); }

void Viewer::detach() { implementation_->end(true); }

bool Viewer::is_open() const { return implementation_->is_open(); }

const std::string& Viewer::url() const { return implementation_->url; }

int Viewer::process_id() const { return implementation_->connection.process_id(); }

std::string Viewer::failure() const {
  if (is_open() || implementation_->connection.in_forked_child()) return {};
  const Lock lock(implementation_->mutex);
  return implementation_->connection.failure();
}

std::optional<Probe> Viewer::probe() const {
  const protocol::ProbeState& state = implementation_->connection.shared().probe;
  // The tries are bounded, since the viewer may have been stopped as it wrote.
  for (int tries = 0; tries < 1000; ++tries) {
    const std::uint32_t revision = state.revision;
    Probe probe{state.x, state.y, state.channels};
    std::ranges::copy(state.value, probe.value.begin());
    if (revision % 2 == 0 && revision == state.revision)
      return probe.channels > 0 ? std::optional(probe) : std::nullopt;
  }
  return std::nullopt;
}

bool Viewer::copies_through_host() const { return implementation_->through_host; }

}  // namespace tandem
