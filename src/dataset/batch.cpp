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

// Without a driver that works, CUDA does not even tell whether there is a GPU. Its device file does.
void warn_of_unusable_gpus(const Warn& warn) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string_view shown = visible ? visible : "all";
  std::error_code ignored;
  const bool has_gpu = !shown.empty() && shown != "-1" && fs::exists("/dev/nvidiactl", ignored);
  for (const DeviceInfo& gpu : query_gpus())
    if (!gpu.problem.empty() && (has_gpu || !gpu.name.empty()))
      warn(fmt::format("cannot use {}: {}", gpu.id(), gpu.problem));
}

// Which tar an asset is in depends on all the others.
std::string summary_of(std::span<const Asset> assets) {
  u64 sum = 0;
  for (const Asset& asset : assets) sum = checksum_of(as_bytes(asset.name + "/"), sum);
  return fmt::format("{} with the checksum {:016x}", assets.size(), sum);
}

}  // namespace

Batch::Batch(std::span<const std::string> inputs, const fs::path& folder, const BatchOptions& options,
             const Settings& settings, Listener listener, Cluster* cluster)
    : options_(options),
      recipe_(options, settings),
      listener_(std::move(listener)),
      cluster_(cluster),
      store_(folder, recipe_),
      report_(folder, options.shard),
      reported_(read_reports(folder)),
      device_choice_(settings.device.value_or(DeviceChoice())) {
  if (cluster && device_choice_.is_numbered)
    throw UsageError("--device: a cluster takes auto, cpu or cuda, and shares out its GPUs itself");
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

DeviceKind Batch::kind_for_auto(const std::optional<Record>& stored) const {
  if (stored && stored->contains("device"))
    return stored->at("device") == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
  if (cluster_) return cluster_->kind_for_auto();
  const DeviceKind kind = choose_device({}).kind;
  if (kind == DeviceKind::cpu) warn_of_unusable_gpus(listener_.warn);
  return kind;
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
      stock.work.push_back(i);
      stock.outdated.insert(assets_[i].name);
      stock.groups.insert(group_of(i));
      continue;
    }
    if (!line || now->reason != line->reason || now->source != line->source) {
      stock.outdated.insert(now->name);
      stock.new_lines.push_back(*now);
    }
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
    if (!devices_.empty()) warn_of_unusable_gpus(listener_.warn);
  }
  if (devices_.empty()) devices_ = {choose_device(device_choice_)};
  const int available = query_cpu().processors, wanted = recipe_.settings.threads;
  threads_per_worker_ = divide_up(wanted > 0 ? min_of(wanted, available) : available, int(devices_.size()));
}

Station::Plan Batch::plan_for(const WorkerCommand& command, size_t work) const {
  Station::Plan plan = {devices_, threads_per_worker_, command, recipe_checksum_};
  plan.devices.resize(min_of(devices_.size(), work));
  return plan;
}

bool Batch::run(const WorkerCommand& command) {
  const Stock stock = take_stock();
  if (!stock.work.empty() && !cluster_) choose_devices();
  // Once it is in the record, a broken map could not be replaced.
  if (is_new_ && recipe_.environments.size() > 1)
    for (const EnvironmentChoice& choice : recipe_.environments) make_environment(choice);

  // A device or an environment that does not work must leave no record behind.
  const auto asset_ended = [this](const Outcome& outcome, const StageSeconds& seconds) {
    tally_.count(outcome, seconds);
    listener_.asset_ended(outcome);
  };
  std::optional<Station> station;
  if (cluster_ && !stock.work.empty())
    cluster_->hire({*device_choice_.kind, recipe_.settings.threads, recipe_checksum_, stock.groups.size()},
                   asset_ended);
  else
    station.emplace(plan_for(command, stock.work.size()), options_, store_, report_,
                    Station::Listener{listener_.warn, asset_ended});

  if (is_new_ && options_.shard.count == 1 && is_dataset(store_.folder()) && store_.is_unused())
    remove_record(store_.folder());
  const Descriptor lock = settle_record(store_.folder(), record_, options_.shard);
  report_.gather_posts();
  report_.rewrite(stock.outdated, stock.new_lines);
  for (size_t i = 0; i < assets_.size() && recipe_.assets_per_tar > 0; i += recipe_.assets_per_tar)
    if (is_mine(i) && !stock.groups.contains(group_of(i)))
      store_.pack(group_of(i), names_in_tar(group_of(i)));
  if (station) return hand_out(stock, *station);

  const Tally before = tally_;
  if (!hand_out(stock, *cluster_)) return false;
  // A post that was lost may not have told all that it did.
  report_.gather_posts();
  tally_ = before;
  count_reported(stock.work);
  return true;
}

bool Batch::hand_out(const Stock& stock, Workforce& workforce) {
  const std::vector<size_t>& work = stock.work;
  if (!work.empty()) listener_.starting(work.size(), workforce.description());
  const size_t failed_before = tally_.failed;
  for (auto next = work.begin(); next != work.end() || workforce.has_work();) {
    while (next != work.end() && workforce.wants_more()) {
      Lot lot = {group_of(*next), {}, names_in_tar(group_of(*next))};
      while (next != work.end() && group_of(*next) == lot.group) lot.assets.push_back(assets_[*next++]);
      workforce.add(std::move(lot));
    }
    workforce.step();
    const size_t planned = work.size() - (tally_.failed - failed_before);
    if (!listener_.progress(double(tally_.rendered) + workforce.shares_in_progress(), planned)) return false;
  }
  return true;
}

std::vector<std::string> Batch::names_in_tar(size_t group) const {
  std::vector<std::string> names;
  for (size_t i = group * recipe_.assets_per_tar;
       i < min_of((group + 1) * recipe_.assets_per_tar, assets_.size()); ++i)
    names.push_back(assets_[i].name);
  return names;
}

void Batch::count_reported(std::span<const size_t> work) {
  const Outcomes reported = read_reports(store_.folder());
  for (const size_t asset : work) {
    const auto line = reported.find(assets_[asset].name);
    if (line == reported.end())
      throw FileError(fmt::format("{} lacks {}, though a worker has ended it; run the same command again",
                                  report_.path().string(), in_quotes(assets_[asset].name)));
    tally_.count(line->second);
  }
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
