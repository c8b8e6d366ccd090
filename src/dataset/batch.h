// Many views of many assets, in a folder that a later run can complete.
#pragma once

#include "dataset/cluster/cluster.h"
#include "dataset/station.h"
#include "dataset/store/record.h"
#include "dataset/store/report.h"
#include "dataset/store/store.h"

namespace twinlight::dataset {

class Batch {
 public:
  struct Listener {
    Warn warn;
    /// Hears how many assets there are to render, if any, once the devices are chosen.
    std::function<void(size_t planned, const std::string& devices)> starting;
    std::function<void(const Outcome&)> asset_ended;
    /// Hears how many assets' worth this run has rendered, of those that have not failed. Answers whether to
    /// go on.
    std::function<bool(double done, size_t planned)> progress;
  };

  /// Plans, and writes nothing. Throws UsageError, FileError or DeviceError, as does run(). With a
  /// cluster, this machine renders nothing.
  Batch(std::span<const std::string> inputs, const std::filesystem::path& folder, const BatchOptions& options,
        const Settings& settings, Listener listener, Cluster* cluster = nullptr);

  /// Tells whether it came to the end.
  bool run(const WorkerCommand& command);
  /// Gives its first page.
  std::filesystem::path write_contact_sheet() const;

  const Recipe& recipe() const { return recipe_; }
  /// Of this machine.
  const std::vector<DeviceInfo>& devices() const { return devices_; }
  int threads_per_worker() const { return threads_per_worker_; }
  const Tally& tally() const { return tally_; }
  const std::filesystem::path& report_path() const { return report_.path(); }

 private:
  struct Stock {
    std::vector<size_t> work;        // in order
    std::set<size_t> groups;         // of that work
    std::set<std::string> outdated;  // the names whose lines must go
    std::vector<Outcome> new_lines;
  };

  size_t group_of(size_t asset) const { return asset / max_of(recipe_.assets_per_tar, 1u); }
  bool is_mine(size_t asset) const { return group_of(asset) % options_.shard.count == options_.shard.index; }
  void check_places(bool has_record) const;
  Stock take_stock();
  DeviceKind kind_for_auto(const std::optional<Record>& stored) const;
  void choose_devices();
  Station::Plan plan_for(const WorkerCommand& command, size_t work) const;
  bool hand_out(const Stock& stock, Workforce& workforce);
  std::vector<std::string> names_in_tar(size_t group) const;
  void count_reported(std::span<const size_t> work);

  BatchOptions options_;
  Recipe recipe_;
  Listener listener_;
  Cluster* cluster_;
  Store store_;
  Report report_;
  Outcomes reported_;
  std::vector<Asset> assets_;  // of all shards
  std::vector<DeviceInfo> devices_;
  int threads_per_worker_ = 1;
  DeviceChoice device_choice_;
  Record record_;
  u64 recipe_checksum_;
  bool is_new_;  // the folder has no record, or nothing was made with it
  Tally tally_;
};

}  // namespace twinlight::dataset
