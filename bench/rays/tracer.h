// What twinlight and each of its rivals must do to be timed.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.h"

namespace twinlight::bench {

/// Primary rays are coherent, in tiles of 8 x 4. A shadow ray asks only whether it is blocked.
enum class RayKind : u8 { primary, diffuse, shadow };

/// Every triangle is opaque and two-sided, and its id is its place. Times are in milliseconds, from input in
/// the device's memory to output there.
class Tracer {
 public:
  explicit Tracer(std::string name) : name_(std::move(name)) {}
  virtual ~Tracer() = default;
  const std::string& name() const { return name_; }

  /// Replaces the tree, and returns the time.
  virtual double build(std::span<const Triangle> triangles) = 0;
  /// The rays stay alive and unchanged until the next load.
  virtual void load(std::span<const Ray> rays, RayKind kind) = 0;
  /// Traces the loaded rays, and returns the time.
  virtual double trace() = 0;
  /// Of the last trace. Those of shadow rays tell only whether the id is kNone.
  virtual std::vector<Hit> hits() = 0;

 private:
  std::string name_;
};

using Tracers = std::vector<std::unique_ptr<Tracer>>;

}  // namespace twinlight::bench
