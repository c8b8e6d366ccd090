#include "dataset/worker/messages.h"

#include <sys/socket.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/files.h"

namespace twinlight::dataset {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, path, bytes, modified_ns, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageSeconds, loading, rendering, writing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Notice, kind, asset, share_done, reason, warnings, source, seconds,
                                   recipe_checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, asset, input, name, draft)

namespace {

// As CBOR, which unlike JSON carries any bytes in a text.
using Json = nlohmann::json;

constexpr size_t kLargestPacket = 64 << 10, kLongestText = 4096, kMostWarnings = 10;

void send_packet(int socket, const Json& message) {
  const std::vector<u8> bytes = Json::to_cbor(message);
  send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

template <class Message>
std::optional<Message> receive_packet(int socket) {
  Bytes bytes(kLargestPacket);
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), 0);
  if (size <= 0) return std::nullopt;
  return Json::from_cbor(bytes.data(), bytes.data() + size).get<Message>();
}

}  // namespace

void send_order(int socket, Order order) {
  order.input = order.input.native().substr(0, kLongestText);  // no longer one could be opened
  send_packet(socket, order);
}

void send_notice(int socket, Notice notice) {
  notice.reason = notice.reason.substr(0, kLongestText);
  if (const size_t count = notice.warnings.size(); count > kMostWarnings) {
    notice.warnings.resize(kMostWarnings);
    notice.warnings.push_back("and " + std::to_string(count - kMostWarnings) + " more");
  }
  for (std::string& warning : notice.warnings) warning = warning.substr(0, kLongestText);
  send_packet(socket, notice);
}

std::optional<Order> receive_order(int socket) { return receive_packet<Order>(socket); }
std::optional<Notice> receive_notice(int socket) { return receive_packet<Notice>(socket); }

int assets_at_once(int threads) { return 2 + std::clamp(threads / 3, 1, 6); }

}  // namespace twinlight::dataset
