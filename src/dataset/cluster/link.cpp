#include "dataset/cluster/link.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <nlohmann/json.hpp>

namespace twinlight::dataset {
namespace {

[[noreturn]] void fail_as_cut_off() { throw FileError("the link to the cluster has closed"); }

// A path may hold any bytes, and JSON only text. So each byte becomes the character of its number.
std::string widened(std::string_view bytes) {
  std::string text;
  for (const char c : bytes)
    text += u8(c) < 0x80 ? std::string{c} : std::string{char(0xc0 | u8(c) >> 6), char(u8(c) & 0xbf)};
  return text;
}

std::string narrowed(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const u8 first = text[i];
    bytes += char(first < 0x80 ? first : first << 6 | (u8(text.at(++i)) & 0x3f));
  }
  return bytes;
}

}  // namespace

Link::Link(int socket) : socket_(socket) {
  // A worker that inherited it would hide this process's end from the other side.
  if (fcntl(socket, F_SETFD, FD_CLOEXEC) != 0) fail_as_cut_off();
}

void Link::send(const nlohmann::json& message) const {
  const std::string line = message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = ::send(socket(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) fail_as_cut_off();
    if (count > 0) rest.remove_prefix(count);
  }
}

nlohmann::json Link::receive(int milliseconds) {
  size_t end = unread_.find('\n');
  for (pollfd watched = {socket(), POLLIN}; end == std::string::npos;) {
    if (poll(&watched, 1, milliseconds) <= 0) return nullptr;
    char block[4096];
    const ssize_t count = recv(socket(), block, sizeof block, 0);
    if (count <= 0) fail_as_cut_off();
    unread_.append(block, count);
    end = unread_.find('\n', unread_.size() - count);
  }
  nlohmann::json message = nlohmann::json::parse(std::string_view(unread_).substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

nlohmann::json Link::wait() {
  for (;;)
    if (nlohmann::json message = receive(-1); !message.is_null()) return message;
}

nlohmann::json json_of(const Lot& lot) {
  nlohmann::json assets = nlohmann::json::array();
  for (const Asset& asset : lot.assets)
    assets.push_back({{"input", widened(asset.input.native())}, {"name", asset.name}});
  return {{"group", lot.group}, {"assets", assets}, {"names_in_tar", lot.names_in_tar}};
}

Lot lot_from(const nlohmann::json& json) {
  Lot lot = {json.at("group"), {}, json.at("names_in_tar")};
  for (const nlohmann::json& asset : json.at("assets"))
    lot.assets.push_back({narrowed(asset.at("input").get<std::string>()), asset.at("name")});
  return lot;
}

}  // namespace twinlight::dataset
