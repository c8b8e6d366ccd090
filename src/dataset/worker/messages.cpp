#include "dataset/worker/messages.h"

#include <sys/socket.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/files.h"

namespace twinlight::dataset {
namespace {

// As CBOR, which unlike JSON carries any bytes in a text.
using Json = nlohmann::ordered_json;

constexpr size_t kLargestPacket = 64 << 10, kLongestText = 4096, kMostWarnings = 10;

void send_packet(int socket, const Json& message) {
  const std::vector<u8> bytes = Json::to_cbor(message);
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::optional<Json> receive_packet(int socket) {
  Bytes bytes(kLargestPacket);
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), 0);
  if (size <= 0) return std::nullopt;
  return Json::from_cbor(bytes.data(), bytes.data() + size);
}

}  // namespace

// No path that is cut short here could have been opened.
void send_order(int socket, const Order& order) {
  send_packet(socket,
              {order.asset, order.input.native().substr(0, kLongestText), order.name, order.draft.native()});
}

std::optional<Order> receive_order(int socket) {
  const std::optional<Json> packet = receive_packet(socket);
  if (!packet) return std::nullopt;
  const Json& m = *packet;
  return Order{m[0], m[1].get<std::string>(), m[2], m[3].get<std::string>()};
}

void send_notice(int socket, const Notice& notice) {
  std::vector<std::string> warnings;
  for (size_t i = 0; i < std::min(notice.warnings.size(), kMostWarnings); ++i)
    warnings.push_back(notice.warnings[i].substr(0, kLongestText));
  if (notice.warnings.size() > kMostWarnings)
    warnings.push_back("and " + std::to_string(notice.warnings.size() - kMostWarnings) + " more");
  const auto& [path, bytes, modified_ns, checksum] = notice.source;
  const auto& [loading, rendering, writing] = notice.seconds;
  send_packet(socket, {notice.kind, notice.asset, notice.share_done, notice.reason.substr(0, kLongestText),
                       warnings, path, bytes, modified_ns, checksum, loading, rendering, writing});
}

std::optional<Notice> receive_notice(int socket) {
  const std::optional<Json> packet = receive_packet(socket);
  if (!packet) return std::nullopt;
  const Json& m = *packet;
  return Notice{m[0], m[1], m[2], m[3], m[4], {m[5], m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

int assets_at_once(int threads) { return 2 + std::clamp(threads / 3, 1, 6); }

}  // namespace twinlight::dataset
