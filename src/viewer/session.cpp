#include "viewer/session.h"

#include <utility>

#include "io/files.h"
#include "render/camera_choice.h"
#include "render/framing.h"
#include "scene/pose.h"

namespace twinlight::viewer {
namespace {

// A window has the time for more than a file does.
constexpr u32 kPathSamples = 1024, kHybridSamples = 64, kAlbedoSamples = 4;

u32 samples_for(Mode mode, Pass pass, const Document& document) {
  if (pass != Pass::display) return pass == Pass::albedo ? kAlbedoSamples : 1;
  // A scene file's samples are meant for the mode in which `render` would take it.
  const Settings& own = document.shot.settings;
  const Mode own_mode = own.given.contains("mode") ? own.request.mode : Mode::path;
  if (own.samples && (document.given.samples || mode == own_mode)) return *own.samples;
  if (mode == Mode::raster) return default_samples(mode, *document.shot.scene);
  return mode == Mode::path ? kPathSamples : kHybridSamples;
}

}  // namespace

Session::Session(const std::filesystem::path& input, Settings settings, Size size, Console console,
                 std::function<void()> wake)
    : input_(input),
      settings_(std::move(settings)),
      console_(std::move(console)),
      live_input_(std::move(wake)) {
  choices_.device = settings_.device.value_or(DeviceChoice());
  choices_.request = settings_.request;
  navigator_.resize(size);
  read_again();
}

void Session::read_again() { live_input_.open(input_, settings_); }

// Or one wrong file would fail every later reading.
void Session::undo_opening() {
  if (input_ == document_->path && settings_.environment == document_->given.environment) return;
  input_ = document_->path;
  settings_ = document_->given;
  keeps_fault_ = true;
  read_again();
}

bool Session::poll() {
  bool has_any = false;
  while (std::optional<LiveInput::Reading> reading = live_input_.take()) {
    has_any = true;
    if (reading->failure) {
      report(reading->failure);
      continue;
    }
    if (reading->warnings != warnings_)
      for (const std::string& warning : reading->warnings) console_.warning(warning);
    warnings_ = std::move(reading->warnings);
    reading_ms_ = reading->milliseconds;
    if (!std::exchange(keeps_fault_, false)) fault_.reset();
    take(std::move(reading->document));
  }
  return has_any;
}

void Session::report(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const SceneFileFaults& faults) {
  console_.fault(*(fault_ = faults.all.front()));
} catch (const std::exception& error) {
  if (!document_ && !fault_) throw;
  console_.fault(*(fault_ = {error.what()}));
  if (document_) undo_opening();
}

// The file's settings count when it is opened, and then each one when it is edited.
void Session::take_settings(const Shot& shot, const Shot* before) {
  const FrameRequest chosen = std::exchange(choices_.request, shot.request);
  choices_.request.time_limit_seconds = kInfinity;
  const auto keep = [&](auto FrameRequest::* member) {
    if (before && before->request.*member == shot.request.*member) choices_.request.*member = chosen.*member;
  };
  keep(&FrameRequest::mode);
  keep(&FrameRequest::tone_map);
  keep(&FrameRequest::exposure_stops);
  keep(&FrameRequest::wireframe_width);
  if (!before || before->settings.time.start != shot.settings.time.start)
    choices_.time = shot.settings.time.start.value_or(0);
}

void Session::take(std::shared_ptr<const Document> document) {
  const std::shared_ptr<const Document> before = std::exchange(document_, std::move(document));
  const bool is_new = !before || before->path != document_->path;
  const Shot& shot = document_->shot;
  take_settings(shot, is_new ? nullptr : &before->shot);
  const CameraSettings& camera = shot.settings.camera;
  if (is_new) {
    set_view({shot.camera, shot.size()});
    riding_ = camera.eye || camera.target || camera.pose_file ? std::nullopt : std::optional(camera);
    choices_.is_playing = false;
    riding_since_ = order_number_ + 1;
  }
  std::vector<std::string> names;
  for (const Camera& own : shot.scene->cameras) names.push_back(own.name);
  if (riding_ && !find_named(names, riding_->name.value_or("1"))) riding_.reset();
  note_change();
}

void Session::open(const std::filesystem::path& path) {
  if (const std::string ending = ending_of(path); ending == ".hdr" || ending == ".exr")
    return change_settings([&](Settings& settings) { settings.environment = path; });
  input_ = path;
  // These belonged to the input before.
  change_settings([](Settings& settings) {
    settings.selection = {};
    settings.time = {};
    settings.camera = {.up = settings.camera.up};
    settings.given.erase("size");
  });
}

void Session::change_settings(const std::function<void(Settings&)>& change) {
  change(settings_);
  read_again();
}

double Session::duration() const { return document_ ? duration_of(document_->shot.scene->rig) : 0; }

bool Session::has_animation() const {
  return duration() > 0 || (document_ && !document_->shot.scene->clip_names.empty());
}

void Session::set_time(double seconds) {
  // Until now, models have kept their stored pose.
  if (!settings_.selection.plays)
    change_settings([](Settings& settings) { settings.selection.plays = true; });
  choices_.time = seconds;
  note_change(true);
}

void Session::advance(double seconds) {
  if (choices_.is_playing) set_time(duration() > 0 ? std::fmod(choices_.time + seconds, duration()) : 0);
}

Navigator& Session::steer() {
  riding_.reset();
  note_change(true);
  return navigator_;
}

void Session::resize(Size size) {
  if (size != navigator_.view().size) {
    navigator_.resize(size);
    note_change(true);
  }
}

void Session::set_view(const SizedCamera& view) {
  navigator_ = {resized(view, navigator_.view().size), document_->bounds,
                document_->shot.settings.camera.up.value_or(DVec3(0, 1, 0))};
}

void Session::reframe() {
  if (!document_) return;
  SizedCamera view = {{.projection = navigator_.view().camera.projection}, navigator_.view().size};
  if (std::holds_alternative<Orthographic>(view.camera.projection)) view.camera.projection = Perspective();
  view.camera.to_world =
      three_quarter_view(*document_->shot.scene, view.camera.projection, view.size, navigator_.up(), {});
  steer();
  set_view(view);
}

void Session::ride(size_t camera) {
  if (!document_ || camera >= document_->shot.scene->cameras.size()) return;
  riding_ = {.name = std::to_string(camera + 1)};
  note_change();
  riding_since_ = order_number_;
}

void Session::follow(const Frame& frame) {
  if (riding_ && frame.order >= riding_since_) set_view(frame.view);
}

Order Session::order() const {
  Order order = {order_number_, light_number_, document_,     choices_.device,  navigator_.view(),
                 riding_,       choices_.time, choices_.pass, choices_.request, is_moving_};
  if (document_) order.request.samples = samples_for(order.request.mode, order.pass, *document_);
  return order;
}

}  // namespace twinlight::viewer
