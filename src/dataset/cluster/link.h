// A line of JSON at a time, to and from twinlight.ray.
//
// One process leads a batch on a cluster: it plans, keeps the record and counts. Each of the others serves at
// a post. twinlight.ray starts them all, and carries lots and their endings between them.
//
// The leader:
//   {"auto": true}                            is answered by {"kind": "cpu" or "cuda"}
//   {"hire": {kind, threads, recipe, lots}}   by {"hired": a description}, once a post is ready
//   {"lot": ...}, so many times               by what the posts say of them
//   {"tally": ...}                            comes last
// A post first hears {number, kind, threads, recipe, stations}. Then:
//   {"wants": true}                           is answered by {"lot": ..., "after": the posts that lost it}
//   {"asset": name, "reason": of a failure}   tells that an asset has ended
//   {"lot_ended": group}                      tells that a lot is stored
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "dataset/store/plain_file.h"
#include "dataset/workforce.h"

namespace twinlight::dataset {

/// Every call throws FileError once the other end has closed.
class Link {
 public:
  explicit Link(int socket);

  int socket() const { return socket_.get(); }
  void send(const nlohmann::json& message) const;
  /// Null if none has come in that time.
  nlohmann::json receive(int milliseconds);
  nlohmann::json wait();

 private:
  Descriptor socket_;
  std::string unread_;
};

nlohmann::json json_of(const Lot& lot);
Lot lot_from(const nlohmann::json& json);

}  // namespace twinlight::dataset
