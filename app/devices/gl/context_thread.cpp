#include "devices/gl/context_thread.hpp"

#include <stdexcept>

namespace app::gl {

ContextThread::ContextThread(std::unique_ptr<Context> context)
    : context_(std::move(context)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

std::future<void> ContextThread::add(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  added_.notify_one();
  return waiting_
      .emplace_back([this, work = std::move(work)] {
        if (!context_->make_current()) throw std::runtime_error("the second context is unusable");
        work();
      })
      .get_future();
}

void ContextThread::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    std::packaged_task<void()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
  context_->release();
}

}  // namespace app::gl
