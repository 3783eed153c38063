#pragma once

#include "engine/simulation.hpp"

namespace app::ui {

/// The sidebar's rows that name the galaxy's method and its error. Other scenes get no rows.
class GravityRows {
 public:
  /// The simulation must outlive it.
  explicit GravityRows(Simulation& simulation) : simulation_(&simulation) {}

  void operator()();

 private:
  void update_error();

  Simulation* simulation_;
  std::optional<double> error_;
  std::uint64_t read_at_build_ = 0;
  std::uint64_t read_at_step_ = 0;
  double next_read_ = 0;
};

}  // namespace app::ui
