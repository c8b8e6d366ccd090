// A cluster, as the process that leads its batch sees it.
#pragma once

#include "compute/device_info.h"
#include "dataset/cluster/link.h"
#include "dataset/tally.h"

namespace twinlight::dataset {

class Cluster : public Workforce {
 public:
  struct Needs {
    DeviceKind kind;
    int threads;  // of each post; 0 leaves it to the cluster
    u64 recipe_checksum;
    size_t lots;
  };

  explicit Cluster(int socket) : link_(socket) {}

  DeviceKind kind_for_auto();
  /// Returns when a post is ready. Then it must be given just that many lots.
  void hire(const Needs& needs, AssetEnded asset_ended);
  void send_tally(const Tally& tally) const;

  std::string description() const override { return description_; }
  bool wants_more() const override { return true; }
  void add(Lot lot) override;
  bool has_work() const override { return open_lots_ > 0; }
  double shares_in_progress() const override { return 0; }
  void step() override;

 private:
  Link link_;
  AssetEnded asset_ended_;
  std::string description_;
  std::set<std::string> failed_;  // these come again if their lot is handed out anew
  size_t open_lots_ = 0;
};

}  // namespace twinlight::dataset
