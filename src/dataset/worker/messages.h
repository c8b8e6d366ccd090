// What a batch and its workers tell each other.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "dataset/assets/asset.h"

namespace twinlight::dataset {

/// The worker's end of the socket.
inline constexpr int kWorkerSocket = 3;

struct Order {
  u64 asset;
  std::filesystem::path input;
  std::string name;
  std::filesystem::path draft;
};

/// Writing is summed over its threads, and includes encoding.
struct StageSeconds {
  double loading = 0, rendering = 0, writing = 0;
};

struct Notice {
  enum class Kind : u8 {
    ready,
    working,  // a sign of life from an asset
    waiting,  // for its turn on the device, which may take any time
    done,
    failed,       // the asset is at fault
    broken,       // the device or the memory gave out; the worker is unfit for more
    cannot_go_on  // a write failed, or a file that all assets need
  };

  Kind kind;
  u64 asset = 0;
  double share_done = 0;
  std::string reason;
  std::vector<std::string> warnings;
  Source source;
  StageSeconds seconds;
  u64 recipe_checksum = 0;  // when ready
};

/// Each message is one packet, so threads may share a socket. Sending to an end that has closed does nothing,
/// and receiving from it gives nothing.
void send_order(int socket, Order order);
void send_notice(int socket, Notice notice);
std::optional<Order> receive_order(int socket);
std::optional<Notice> receive_notice(int socket);

/// How many assets a worker has at a time: one on the device, one being written, and the others loading.
int assets_at_once(int threads);

}  // namespace twinlight::dataset
