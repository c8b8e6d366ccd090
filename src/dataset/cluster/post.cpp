#include "dataset/cluster/post.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "dataset/cluster/link.h"
#include "dataset/store/record.h"
#include "render/device_choice.h"

namespace twinlight::dataset {
namespace {

// An NFS server frees the locks of a machine that has died after a lease of 90 s.
constexpr double kLongestHandoverMs = 150'000;

class Post {
 public:
  Post(Link& link, const nlohmann::json& terms, const Store& store, const BatchOptions& options,
       const WorkerCommand& command)
      : link_(link),
        store_(store),
        shard_(options.shard),
        report_(store.folder(), shard_, terms.at("number")),
        station_(plan_of(terms, command), options, store, report_, station_listener()) {}

  void step() {
    for (nlohmann::json order; !(order = link_.receive(0)).is_null(); has_asked_ = false) accept(order);
    std::erase_if(accepted_, [&](Order& order) { return begin_if_free(order); });
    if (!has_asked_ && station_.wants_more() && accepted_.empty()) {
      link_.send({{"wants", true}});
      has_asked_ = true;
    }
    station_.step();
  }

 private:
  struct Order {
    Lot lot;
    std::vector<u32> lost_posts;  // that had it before
    Stopwatch waiting;
  };

  Station::Plan plan_of(const nlohmann::json& terms, const WorkerCommand& command) const {
    const DeviceKind kind = terms.at("kind") == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
    return {{choose_device({kind})},
            std::clamp(terms.at("threads").get<int>(), 1, query_cpu().processors),
            command,
            terms.at("recipe"),
            terms.at("stations"),
            link_.socket()};
  }

  Station::Listener station_listener() const {
    return {.asset_ended =
                [this](const Outcome& outcome, const StageSeconds&) {
                  link_.send({{"asset", outcome.name}, {"reason", outcome.reason}});
                },
            .lot_ended = [this](size_t group) { link_.send({{"lot_ended", group}}); }};
  }

  void accept(const nlohmann::json& order) {
    if (presence_.get() < 0) {
      if (!is_dataset(store_.folder()))
        throw FileError(store_.folder().string() +
                        ": this machine does not see the dataset; all must share a file system");
      presence_ = report_.hold();
    }
    accepted_.push_back({lot_from(order.at("lot")), order.at("after")});
  }

  // A post that was given up may live on for a moment, and may have finished more than it could tell.
  bool begin_if_free(Order& order) {
    const auto lives_on = [&](u32 post) { return Report(store_.folder(), shard_, post).is_held(); };
    if (order.waiting.milliseconds() < kLongestHandoverMs && std::ranges::any_of(order.lost_posts, lives_on))
      return false;
    const size_t group = order.lot.group;
    if (!order.lost_posts.empty())
      std::erase_if(order.lot.assets, [&](const Asset& asset) {
        return store_.is_packed(group) || store_.has(asset.name, group);
      });
    station_.add(std::move(order.lot));
    return true;
  }

  Link& link_;
  const Store& store_;
  Shard shard_;
  Report report_;
  Descriptor presence_;  // outlives the station's drafts
  Station station_;
  std::list<Order> accepted_;
  bool has_asked_ = false;
};

}  // namespace

void serve_at_post(int socket, const std::filesystem::path& folder, const BatchOptions& options,
                   const Settings& settings, const WorkerCommand& command) {
  Link link(socket);
  const Store store(folder, Recipe(options, settings));
  Post post(link, link.wait(), store, options, command);
  for (;;) post.step();
}

}  // namespace twinlight::dataset
