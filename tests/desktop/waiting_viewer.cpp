// Shows a white pixel until the window is closed.

#include <tandem/viewer.hpp>

int main() {
  tandem::Viewer viewer("waiting");
  const uchar4 white{255, 255, 255, 255};
  if (viewer.show(&white, {.width = 1, .height = 1})) viewer.wait();
}
