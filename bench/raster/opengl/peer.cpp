// Times OpenGL's passes by the same clocks as twinlight's.
#include "peer.h"

#include <fmt/core.h>

#include "opengl/context.h"
#include "opengl/id_pass.h"
#include "opengl/shaded_pass.h"

namespace twinlight::bench {
namespace {

template <class Draw>
double host_ms(Draw draw) {
  const Stopwatch clock;
  draw();
  glFinish();
  return clock.milliseconds();
}

template <class Draw>
double gpu_ms(GLuint timer, Draw draw) {
  glBeginQuery(GL_TIME_ELAPSED, timer);
  draw();
  glEndQuery(GL_TIME_ELAPSED);
  GLuint64 nanoseconds = 0;
  glGetQueryObjectui64v(timer, GL_QUERY_RESULT, &nanoseconds);
  return double(nanoseconds) * 1e-6;
}

PeerFrame fastest_frame(const ShadedPass& pass, const CameraPath& path, int frames) {
  PeerFrame best = {kInfinity};
  for (const bool with_pre_pass : {false, true}) {
    const double ms = median_over_lap(path, frames, [&](const Views& views) {
      return host_ms([&] { pass.draw(views.front(), with_pre_pass); });
    });
    if (ms < best.milliseconds) best = {ms, pass.picture()};
  }
  check_errors("shading");
  return best;
}

class OpenGlPeer final : public Peer {
 public:
  OpenGlPeer(const DeviceInfo& device, int threads)
      : context_(device, threads), is_gpu_(device.kind == DeviceKind::cuda) {
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);  // the top row first, and full precision for reversed depth
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    check_errors("starting");
  }

  std::string name() const override {
    const auto text = [](GLenum what) { return reinterpret_cast<const char*>(glGetString(what)); };
    return fmt::format("{}, {}", text(GL_RENDERER), text(GL_VERSION));
  }

  PeerFrame draw_ids(const Workload& workload, int frames) override {
    Objects objects;
    const GLuint timer = objects.timer();
    const IdPass pass(workload);
    PeerFrame frame;
    frame.milliseconds = median_over_lap(workload.path, frames, [&](const Views& views) {
      const auto draw = [&] { pass.draw(views); };
      return is_gpu_ ? gpu_ms(timer, draw) : host_ms(draw);
    });
    frame.pixels = pass.first_view();
    check_errors("drawing ids");
    return frame;
  }

  ShadedPeerFrames draw_shaded(const Workload& workload, int frames) override {
    const ShadedPass pass(workload);
    const PeerFrame trilinear = fastest_frame(pass, workload.path, frames);
    if (!pass.has_textures()) return {trilinear, trilinear};
    pass.set_anisotropy(16);
    return {trilinear, fastest_frame(pass, workload.path, frames)};
  }

 private:
  Context context_;
  bool is_gpu_;
};

}  // namespace

std::unique_ptr<Peer> open_peer(const DeviceInfo& device, int threads) {
  return std::make_unique<OpenGlPeer>(device, threads);
}

}  // namespace twinlight::bench
