#include "dataset/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "dataset/assets/find_assets.h"
#include "dataset/assets/names.h"
#include "dataset/checksum.h"
#include "dataset/store/contact_sheet.h"
#include "dataset/store/standing.h"
#include "render/device_choice.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

constexpr double kDefaultShareOfMemory = 0.8;

DeviceKind kind_for_auto(const std::optional<Record>& stored) {
  if (stored && stored->contains("device"))
    return stored->at("device") == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
  return choose_device({}).kind;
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
      report_(folder, options.shard),
      reported_(read_reports(folder)),
      device_choice_(settings.device.value_or(DeviceChoice())) {
  if (options.contact_sheet) check_contact_sheet(folder, options.shard, recipe_);
  for (const std::string& input : inputs)
    if (std::error_code ignored; fs::equivalent(input, folder, ignored))
      throw UsageError(input + ": the output must be a folder of its own, and not an input");
  assets_ = name_assets(find_assets(inputs, listener_.warn), reported_, options.assets_per_tar > 0);
  std::optional<Record> stored = read_record(folder);
  check_places(stored.has_value());
  // Another shard's record may be only a moment old.
  if (stored && options.shard.count == 1 && store_.is_unused()) stored.reset();
  is_new_ = !stored;

  if (!device_choice_.kind) device_choice_.kind = kind_for_auto(stored);
  record_ = recipe_.summary();
  recipe_checksum_ = checksum_of(record_);
  record_["device"] = device_choice_.kind == DeviceKind::cpu ? "cpu" : "cuda";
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
    if (has_record || !fs::exists(place)) continue;
    has_record = is_dataset(folder);  // another shard may have begun meanwhile
    if (!has_record)
      throw UsageError(fmt::format("{} exists, and no {} says what it was made with; choose another folder",
                                   place.string(), kRecordName));
  }
}

Batch::Stock Batch::take_stock() {
  Stock stock;
  for (size_t i = 0; i < assets_.size(); ++i) {
    if (!is_mine(i)) continue;
    ++tally_.assets;
    const auto found = reported_.find(assets_[i].name);
    const Outcome* line = found == reported_.end() ? nullptr : &found->second;
    const std::optional<Outcome> now = standing_of(assets_[i], group_of(i), store_, line);
    if (!now) {
      stock.work.push_back(i), stock.outdated.insert(assets_[i].name), ++left_in_group_[group_of(i)];
      continue;
    }
    if (!line || now->reason != line->reason || now->source != line->source)
      stock.outdated.insert(now->name), stock.new_lines.push_back(*now);
    ++(now->is_ok() ? tally_.done_before : tally_.failed);
    if (!now->is_ok()) listener_.asset_ended(*now);
  }
  reported_ = {};
  return stock;
}

void Batch::choose_devices() {
  if (device_choice_.kind == DeviceKind::cuda && !device_choice_.is_numbered) {
    devices_ = usable_devices();
    devices_.erase(devices_.begin());  // the CPU
  }
  if (devices_.empty()) devices_ = {choose_device(device_choice_)};
  const int available = query_cpu().processors, wanted = recipe_.settings.threads;
  threads_per_worker_ = divide_up(wanted > 0 ? min_of(wanted, available) : available, int(devices_.size()));
}

Crew::Rules Batch::rules_for(const WorkerCommand& command, size_t work) const {
  const double bytes = options_.memory_gigabytes ? *options_.memory_gigabytes * 1e9
                                                 : kDefaultShareOfMemory * double(usable_memory_bytes());
  Crew::Rules rules = {{},
                       recipe_checksum_,
                       size_t(assets_at_once(threads_per_worker_)),
                       options_.timeout_seconds,
                       u64(min_of(bytes, 1e18))};
  for (size_t i = 0; i < min_of(devices_.size(), work); ++i)
    rules.commands[devices_[i].id()] = command(devices_[i], threads_per_worker_);
  return rules;
}

bool Batch::run(const WorkerCommand& command) {
  const auto [work, outdated, new_lines] = take_stock();
  if (!work.empty()) choose_devices();
  // Once it is in the record, a broken map could not be replaced.
  if (is_new_ && recipe_.environments.size() > 1)
    for (const EnvironmentChoice& choice : recipe_.environments) make_environment(choice);
  // A device or an environment that does not work must leave no record behind.
  Crew crew(rules_for(command, work.size()), assets_,
            {[&](size_t asset) { return store_.begin(assets_[asset].name, group_of(asset)); },
             [&](size_t asset, Draft& draft, const Notice& notice) { end_asset(asset, draft, notice); }});
  if (is_new_ && options_.shard.count == 1 && is_dataset(store_.folder()) && store_.is_unused())
    remove_record(store_.folder());
  const Descriptor lock = settle_record(store_.folder(), record_, options_.shard);
  report_.rewrite(outdated, new_lines);
  for (const size_t asset : work) crew.add(asset);
  if (!work.empty()) listener_.starting(work.size(), devices_);
  for (size_t i = 0; i < assets_.size() && recipe_.assets_per_tar > 0; i += recipe_.assets_per_tar)
    if (is_mine(i) && !left_in_group_.contains(group_of(i))) pack(group_of(i));

  const size_t failed_before = tally_.failed;
  while (crew.has_work()) {
    crew.step();
    const size_t planned = work.size() - (tally_.failed - failed_before);
    if (!listener_.progress(double(tally_.rendered) + crew.shares_in_progress(), planned)) return false;
  }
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
                           is_ok ? notice.source : Source(),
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
  const Outcomes reported = read_reports(store_.folder());
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < assets_.size(); ++i)
    if (const auto line = reported.find(assets_[i].name); is_mine(i) && line != reported.end())
      outcomes.push_back(line->second);
  return dataset::write_contact_sheet(store_.folder(), options_.shard, recipe_, std::move(outcomes));
}

}  // namespace twinlight::dataset
