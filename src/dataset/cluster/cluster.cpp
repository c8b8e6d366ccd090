#include "dataset/cluster/cluster.h"

#include <nlohmann/json.hpp>

namespace twinlight::dataset {
namespace {

constexpr int kListenMs = 50;

}  // namespace

DeviceKind Cluster::kind_for_auto() {
  link_.send({{"auto", true}});
  return link_.wait().at("kind") == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
}

void Cluster::hire(const Needs& needs, AssetEnded asset_ended) {
  asset_ended_ = std::move(asset_ended);
  link_.send({{"hire",
               {{"kind", needs.kind == DeviceKind::cpu ? "cpu" : "cuda"},
                {"threads", needs.threads},
                {"recipe", needs.recipe_checksum},
                {"lots", needs.lots}}}});
  description_ = link_.wait().at("hired");
}

void Cluster::send_tally(const Tally& tally) const {
  link_.send({{"tally",
               {{"assets", tally.assets},
                {"rendered", tally.rendered},
                {"done_before", tally.done_before},
                {"failed", tally.failed},
                {"warned", tally.warned}}}});
}

void Cluster::add(Lot lot) {
  link_.send({{"lot", json_of(lot)}});
  ++open_lots_;
}

void Cluster::step() {
  const nlohmann::json message = link_.receive(kListenMs);
  if (message.contains("lot_ended")) --open_lots_;
  if (!message.contains("asset")) return;
  const Outcome outcome = {.name = message.at("asset"), .reason = message.at("reason")};
  if (outcome.is_ok() || failed_.insert(outcome.name).second) asset_ended_(outcome, {});
}

}  // namespace twinlight::dataset
