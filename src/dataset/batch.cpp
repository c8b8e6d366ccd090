#include "dataset/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "dataset/assets/find_assets.h"
#include "dataset/assets/names.h"
#include "dataset/checksum.h"
#include "dataset/store/contact_sheet.h"
#include "render/device_choice.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultShareOfMemory = 0.8;

// A dataset that has begun keeps its kind of device.
std::vector<DeviceInfo> devices_for(DeviceChoice choice, const std::optional<Record>& stored) {
  if (!choice.kind && stored && stored->contains("device"))
    choice.kind = stored->at("device") == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
  if (choice.kind == DeviceKind::cpu || choice.is_numbered) return {choose_device(choice)};
  std::vector<DeviceInfo> devices = usable_devices();
  if (devices.size() == 1) return {choose_device(choice)};
  devices.erase(devices.begin());
  return devices;
}

// Which tar an asset is in depends on all the others.
std::string summary_of(std::span<const Asset> assets) {
  u64 sum = 0;
  for (const Asset& asset : assets) sum = checksum_of(as_bytes(asset.name + "/"), sum);
  return fmt::format("{} with the checksum {:016x}", assets.size(), sum);
}

}  // namespace

Batch::Batch(std::span<const std::string> inputs, const fs::path& folder, const BatchOptions& options,
             const Settings& settings, Listener listener)
    : options_(options),
      recipe_(options, settings),
      listener_(std::move(listener)),
      store_(folder, recipe_),
      report_(folder, options.shard) {
  if (const std::string& ending = recipe_.passes.front().ending;
      options.contact_sheet && (options.assets_per_tar > 0 || (ending != ".png" && ending != ".jpg")))
    throw UsageError("--contact-sheet needs .png or .jpg pictures, and no --tar");
  for (const std::string& input : inputs)
    if (std::error_code ignored; fs::equivalent(input, folder, ignored))
      throw UsageError(input + ": the output must be a folder of its own, and not an input");

  read_reports(folder, [&](Outcome outcome) {
    if (outcome.is_ok()) rendered_[outcome.name] = std::move(outcome.source);
  });
  assets_ = name_assets(find_assets(inputs, listener_.warn), rendered_, options.assets_per_tar > 0);
  const std::optional<Record> stored = read_record(folder);
  check_places(stored.has_value());

  devices_ = devices_for(settings.device.value_or(DeviceChoice()), stored);
  const int available = query_cpu().processors,
            threads = settings.threads > 0 ? min_of(settings.threads, available) : available;
  threads_per_worker_ = divide_up(threads, int(devices_.size()));

  record_ = recipe_.summary();
  record_["device"] = devices_.front().kind == DeviceKind::cpu ? "cpu" : "cuda";
  if (options.assets_per_tar > 0) record_["assets"] = summary_of(assets_);
  for (auto& [name, value] : record_) value = as_utf8(value);
  if (stored) check_record(folder, *stored, record_);
}

// Only what a batch has made may be added to.
void Batch::check_places(bool has_record) const {
  const fs::path folder = fs::weakly_canonical(fs::absolute(store_.folder()));
  if (!fs::exists(folder)) return;
  std::unordered_set<std::string> with_inputs;
  for (const Asset& asset : assets_)
    if (const fs::path within = fs::absolute(asset.input).lexically_normal().lexically_relative(folder);
        !within.empty())
      with_inputs.insert(*within.begin());
  for (size_t i = 0; i < assets_.size(); ++i) {
    const fs::path place = store_.place_of(assets_[i].name, group_of(i));
    if (with_inputs.contains(place.filename()))
      throw UsageError(fmt::format("{} holds an input, and cannot also take the output of {}", place.string(),
                                   assets_[i].input.string()));
    // Another shard may have begun meanwhile.
    if (!has_record && fs::exists(place) && !(has_record = is_dataset(folder)))
      throw UsageError(fmt::format("{} exists, and no {} says what it was made with; choose another folder",
                                   place.string(), kRecordName));
  }
}

// Gives the assets that are still to be rendered.
std::vector<size_t> Batch::take_stock() {
  std::vector<size_t> work;
  for (size_t i = 0; i < assets_.size(); ++i) {
    if (!is_mine(i)) continue;
    ++tally_.assets;
    const auto& [input, name, origin] = assets_[i];
    const auto before = rendered_.find(name);
    const bool is_packed = store_.is_packed(group_of(i)), is_reported = before != rendered_.end();
    if (!is_packed && !store_.has(name, group_of(i))) {
      work.push_back(i);
      ++left_in_group_[group_of(i)];
    } else if (is_reported ? before->second.has_changed_to(input) : is_packed && fs::exists(report_.path())) {
      ++tally_.failed;
      listener_.asset_ended({input, name,
                             fmt::format("{}: {} {}; delete that to render it anew", input.string(),
                                         is_reported ? "another file, or an older one, was rendered into"
                                                     : "it failed before, and is missing from",
                                         store_.place_of(name, group_of(i)).string())});
    } else {
      ++tally_.done_before;
    }
  }
  return work;
}

Crew::Rules Batch::rules_for(const WorkerCommand& command, size_t work) const {
  const double bytes = options_.memory_gigabytes ? *options_.memory_gigabytes * 1e9
                                                 : kDefaultShareOfMemory * double(usable_memory_bytes());
  Crew::Rules rules = {
      {}, size_t(assets_at_once(threads_per_worker_)), options_.timeout_seconds, u64(min_of(bytes, 1e18))};
  for (size_t i = 0; i < min_of(devices_.size(), work); ++i)
    rules.commands.push_back(command(devices_[i], threads_per_worker_));
  return rules;
}

bool Batch::run(const WorkerCommand& command) {
  const std::vector<size_t> work = take_stock();
  // A device or an environment that does not work must leave no record behind.
  Crew crew(rules_for(command, work.size()), assets_,
            {[&](size_t asset) { return store_.begin(assets_[asset].name, group_of(asset)); },
             [&](size_t asset, Draft& draft, const Notice& notice) { end_asset(asset, draft, notice); }});
  settle_record(store_.folder(), record_);
  std::unordered_set<std::string_view> redone;
  for (const size_t asset : work) redone.insert(assets_[asset].name), crew.add(asset);
  report_.keep_only([&](const Outcome& outcome) { return !redone.contains(outcome.name); });
  for (size_t i = 0; i < assets_.size() && recipe_.assets_per_tar > 0; i += recipe_.assets_per_tar)
    if (is_mine(i) && !left_in_group_.contains(group_of(i))) pack(group_of(i));

  const size_t failed_before = tally_.failed;
  while (crew.has_work()) {
    crew.step();
    if (!listener_.progress(
            double(tally_.rendered + tally_.failed - failed_before) + crew.shares_in_progress(), work.size()))
      return false;
  }
  // With nothing to match, the next try may have other options.
  if (options_.shard.count == 1 && rendered_.empty() && tally_.failed == work.size() &&
      tally_.rendered + tally_.done_before == 0)
    fs::remove(store_.folder() / kRecordName);
  return true;
}

// The line comes first. After a kill, a line without its asset is dropped, but the reverse could not be
// mended.
void Batch::end_asset(size_t asset, Draft& draft, const Notice& notice) {
  const size_t group = group_of(asset);
  const auto [loading, rendering, writing] = notice.seconds;
  const bool is_ok = notice.kind == Notice::Kind::done;
  const Outcome outcome = {assets_[asset].input,
                           assets_[asset].name,
                           notice.reason,
                           notice.warnings,
                           loading + rendering + writing / threads_per_worker_,
                           notice.source,
                           is_ok ? store_.tar_name(group) : ""};
  report_.add(outcome);
  if (is_ok) store_.finish(draft);
  ++(is_ok ? tally_.rendered : tally_.failed);
  tally_.warned += is_ok && !outcome.warnings.empty();
  tally_.seconds.loading += loading, tally_.seconds.rendering += rendering, tally_.seconds.writing += writing;
  if (--left_in_group_[group] == 0) pack(group);
  listener_.asset_ended(outcome);
}

void Batch::pack(size_t group) const {
  std::vector<std::string> names;
  for (size_t i = group * recipe_.assets_per_tar;
       i < min_of((group + 1) * recipe_.assets_per_tar, assets_.size()); ++i)
    names.push_back(assets_[i].name);
  store_.pack(group, names);
}

fs::path Batch::write_contact_sheet() const {
  std::map<std::string, Outcome> reported;
  read_reports(store_.folder(), [&](Outcome outcome) {
    if (const std::string name = outcome.name; outcome.is_ok() || !reported.contains(name))
      reported[name] = std::move(outcome);
  });
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < assets_.size(); ++i)
    if (is_mine(i))
      outcomes.push_back(
          reported.try_emplace(assets_[i].name, Outcome{assets_[i].input, assets_[i].name}).first->second);
  return dataset::write_contact_sheet(store_.folder(), options_.shard, recipe_, std::move(outcomes));
}

}  // namespace twinlight::dataset
