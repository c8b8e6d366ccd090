#include "dataset/station.h"

#include <fmt/format.h>

namespace twinlight::dataset {
namespace {

constexpr double kDefaultShareOfMemory = 0.8;

Crew::Rules rules_for(const Station::Plan& plan, const BatchOptions& options) {
  const double bytes = options.memory_gigabytes ? *options.memory_gigabytes * 1e9
                                                : kDefaultShareOfMemory * double(usable_memory_bytes());
  Crew::Rules rules = {{},
                       plan.recipe_checksum,
                       size_t(assets_at_once(plan.threads_per_worker)),
                       options.timeout_seconds,
                       u64(min_of(bytes / plan.stations_on_machine, 1e18))};
  for (const DeviceInfo& device : plan.devices)
    rules.commands[device.id()] = plan.command(device, plan.threads_per_worker);
  return rules;
}

}  // namespace

Station::Station(Plan plan, const BatchOptions& options, const Store& store, const Report& report,
                 Listener listener)
    : plan_(std::move(plan)),
      store_(store),
      report_(report),
      listener_(std::move(listener)),
      crew_(rules_for(plan_, options), crew_client()) {}

Crew::Client Station::crew_client() {
  return {
      [this](size_t number) -> const Asset& { return tasks_.at(number).asset; },
      [this](size_t number) { return store_.begin(tasks_.at(number).asset.name, tasks_.at(number).group); },
      [this](size_t number, Draft& draft, const Notice& notice) { end_task(number, draft, notice); },
      listener_.warn};
}

std::string Station::description() const {
  std::vector<std::string> ids;
  std::string name;
  for (const DeviceInfo& device : plan_.devices) {
    if (!crew_.has_worker_on(device.id())) continue;
    if (ids.empty()) name = device.name;
    ids.push_back(device.id());
  }
  return fmt::format("{} ({})", fmt::join(ids, ", "), name);
}

void Station::add(Lot lot) {
  lots_[lot.group] = {lot.assets.size(), std::move(lot.names_in_tar)};
  for (Asset& asset : lot.assets) {
    tasks_[tasks_given_] = {std::move(asset), lot.group};
    crew_.add(tasks_given_++);
  }
  end_lot_if_done(lot.group);
}

// The line comes first. After a kill, a line without its asset is dropped, but the reverse could not be
// mended.
void Station::end_task(size_t number, Draft& draft, const Notice& notice) {
  const auto [asset, group] = std::move(tasks_.extract(number).mapped());
  const auto [loading, rendering, writing] = notice.seconds;
  const bool is_ok = notice.kind == Notice::Kind::done;
  const Outcome outcome = {asset.input,
                           asset.name,
                           notice.reason,
                           notice.warnings,
                           loading + rendering + writing / plan_.threads_per_worker,
                           is_ok ? notice.source : Source(),
                           is_ok ? store_.tar_name(group) : ""};
  report_.add(outcome);
  if (is_ok) store_.finish(draft);
  listener_.asset_ended(outcome, notice.seconds);
  --lots_.at(group).assets_left;
  end_lot_if_done(group);
}

void Station::end_lot_if_done(size_t group) {
  if (lots_.at(group).assets_left > 0) return;
  store_.pack(group, lots_.at(group).names_in_tar);
  lots_.erase(group);
  listener_.lot_ended(group);
}

}  // namespace twinlight::dataset
