// Whoever renders a batch's assets and stores them: this machine, or a cluster.
#pragma once

#include "dataset/store/report.h"
#include "dataset/worker/messages.h"

namespace twinlight::dataset {

/// What is handed out at once: an asset, or what a tar still lacks.
struct Lot {
  size_t group;
  std::vector<Asset> assets;
  std::vector<std::string> names_in_tar;  // also of those that were rendered before
};

class Workforce {
 public:
  using AssetEnded = std::function<void(const Outcome&, const StageSeconds&)>;

  Workforce() = default;
  Workforce(const Workforce&) = delete;
  Workforce& operator=(const Workforce&) = delete;
  virtual ~Workforce() = default;

  /// Names the devices, for the user.
  virtual std::string description() const = 0;

  virtual bool wants_more() const = 0;
  virtual void add(Lot lot) = 0;
  virtual bool has_work() const = 0;
  /// The sum of the rendered shares of unfinished assets.
  virtual double shares_in_progress() const = 0;

  /// Waits a twentieth of a second at most. Throws DeviceError or FileError.
  virtual void step() = 0;
};

}  // namespace twinlight::dataset
