// The work on one machine: its crew renders lots, and what they make goes into the store and the report.
#pragma once

#include "compute/device_info.h"
#include "dataset/crew.h"
#include "dataset/store/store.h"
#include "dataset/workforce.h"

namespace twinlight::dataset {

/// Gives the command that calls work_for_batch() with the batch's options, on that device and that many
/// threads.
using WorkerCommand = std::function<std::vector<std::string>(const DeviceInfo& device, int threads)>;

class Station : public Workforce {
 public:
  struct Plan {
    std::vector<DeviceInfo> devices;
    int threads_per_worker;
    WorkerCommand command;
    u64 recipe_checksum;
    int stations_on_machine = 1;  // they share its memory
    int also_watched = -1;        // a socket whose input ends the wait of step()
  };

  struct Listener {
    Warn warn;
    AssetEnded asset_ended;
    std::function<void(size_t group)> lot_ended = [](size_t) {};
  };

  /// Returns when the workers are ready, and has written nothing by then. Throws DeviceError or FileError.
  Station(Plan plan, const BatchOptions& options, const Store& store, const Report& report,
          Listener listener);

  std::string description() const override;
  bool wants_more() const override { return tasks_.size() < crew_.capacity(); }
  void add(Lot lot) override;
  bool has_work() const override { return crew_.has_work(); }
  double shares_in_progress() const override { return crew_.shares_in_progress(); }
  void step() override { crew_.step(plan_.also_watched); }

 private:
  struct Task {
    Asset asset;
    size_t group;
  };

  struct OpenLot {
    size_t assets_left;
    std::vector<std::string> names_in_tar;
  };

  Crew::Client crew_client();
  void end_task(size_t number, Draft& draft, const Notice& notice);
  void end_lot_if_done(size_t group);

  Plan plan_;
  const Store& store_;
  const Report& report_;
  Listener listener_;
  std::map<size_t, Task> tasks_;    // by the numbers that the crew knows them by
  std::map<size_t, OpenLot> lots_;  // by group
  size_t tasks_given_ = 0;
  Crew crew_;
};

}  // namespace twinlight::dataset
