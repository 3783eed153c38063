#include "gil.hpp"

#include <unistd.h>

#include <utility>
#include <vector>

namespace tandem::python {
namespace {

/// Is null while this thread holds the GIL.
thread_local PyThreadState* suspended = nullptr;
thread_local std::vector<PyObject*> dropped;

void release_gil() { suspended = PyEval_SaveThread(); }

void acquire_gil() {
  try {
    PyEval_RestoreThread(std::exchange(suspended, nullptr));
  } catch (...) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding its stack. That would
    // abort the process in the first noexcept function, so the thread sleeps instead.
    for (;;) pause();
  }
}

}  // namespace

WithoutGil::WithoutGil() { release_gil(); }

WithoutGil::~WithoutGil() {
  acquire_gil();
  for (PyObject* object : std::exchange(dropped, {})) Py_DecRef(object);
}

void check_signals() {
  if (suspended == nullptr) return;
  struct WithGil {
    WithGil() { acquire_gil(); }
    ~WithGil() { release_gil(); }
  } const held;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

std::shared_ptr<const void> share(nanobind::object object) {
  return {object.release().ptr(), [](PyObject* pointer) { dropped.push_back(pointer); }};
}

}  // namespace tandem::python
