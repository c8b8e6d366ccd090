#include "render/device_choice.h"
#include "render/options.h"
#include "viewer/window/boxes.h"
#include "viewer/window/controls.h"
#include "viewer/window/panels.h"

namespace twinlight::viewer {
namespace {

using Names = std::vector<std::string>;

// Gives the one that was clicked. The names are asked for only while it is open.
std::optional<size_t> choose(const char* label, std::string_view current,
                             const std::function<Names()>& names) {
  if (!ImGui::BeginCombo(label, std::string(current).c_str())) return std::nullopt;
  std::optional<size_t> chosen;
  for (int i = 0; const std::string& name : names()) {
    ImGui::PushID(i++);
    if (ImGui::Selectable((name.empty() ? std::to_string(i) : name).c_str(), name == current)) chosen = i - 1;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen;
}

template <class Enum>
bool choose_among(const char* label, Enum& value, std::span<const Enum> all) {
  const std::optional<size_t> chosen = choose(label, name_of(value), [&] {
    Names names;
    for (const Enum one : all) names.emplace_back(name_of(one));
    return names;
  });
  if (chosen) value = all[*chosen];
  return chosen.has_value();
}

void show_rendering(Viewer& viewer) {
  constexpr Mode kModes[] = {Mode::raster, Mode::hybrid, Mode::path};
  Session::Choices& choices = viewer.session.choices();
  if (choose_among<Mode>("mode", choices.request.mode, kModes)) viewer.session.note_change();
  if (choose_among<Pass>("pass", choices.pass, kShownPasses)) viewer.session.note_change();
  const FrameSlots::Shown* shown = viewer.sides().back()->slots.shown();
  std::vector<DeviceInfo> devices;
  const auto names = [&] {
    Names all;
    for (const DeviceInfo& device : devices = usable_devices()) all.push_back(device.id());
    return all;
  };
  if (const auto chosen = choose("device", shown ? shown->frame.device.id() : "", names))
    viewer.choose_device({devices[*chosen].kind, devices[*chosen].index});
  if (bool is_split = choices.is_split; ImGui::Checkbox("CPU beside GPU", &is_split)) viewer.toggle_split();
}

std::string label_of(const std::optional<EnvironmentChoice>& choice) {
  if (!choice) return "default";
  if (const auto* file = std::get_if<std::filesystem::path>(&*choice)) return file->filename();
  if (std::holds_alternative<Vec3>(*choice)) return "even";
  return std::get<BuiltInEnvironment>(*choice) == BuiltInEnvironment::studio ? "studio" : "none";
}

void show_light(Session& session) {
  constexpr ToneMap kToneMaps[] = {ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::filmic,
                                   ToneMap::none};
  FrameRequest& request = session.choices().request;
  if (ImGui::SliderFloat("exposure", &request.exposure_stops, -8, 8, "%+.1f")) session.note_new_look();
  if (choose_among<ToneMap>("tone map", request.tone_map, kToneMaps)) session.note_new_look();
  const std::optional<EnvironmentChoice> environments[] = {
      {}, BuiltInEnvironment::studio, Vec3(1), BuiltInEnvironment::none};
  const auto names = [&] {
    Names all;
    for (const auto& one : environments) all.push_back(label_of(one));
    return all;
  };
  if (const auto chosen = choose("environment", label_of(session.settings().environment), names))
    session.change_settings([&](Settings& settings) { settings.environment = environments[*chosen]; });
}

// The first entry takes the wish back.
void show_wish(const char* label, Session& session, std::vector<std::string> Selection::* wishes,
               Names names) {
  if (names.empty()) return;
  const Names& current = session.settings().selection.*wishes;
  for (size_t i = 0; i < names.size(); ++i)
    if (names[i].empty()) names[i] = std::to_string(i + 1);
  names.insert(names.begin(), "default");
  if (wishes == &Selection::animations && names.size() > 2) names.emplace_back("all");
  if (const auto chosen = choose(label, current.empty() ? names[0] : current[0], [&] { return names; }))
    session.change_settings(
        [&](Settings& settings) { settings.selection.*wishes = Names(*chosen > 0, names[*chosen]); });
}

void show_scene(Session& session, const Scene& scene) {
  Names cameras;
  for (const Camera& camera : scene.cameras) cameras.push_back(camera.name);
  if (!cameras.empty())
    if (const auto chosen =
            choose("camera", session.is_riding() ? session.navigator().view().camera.name : "free",
                   [&] { return cameras; }))
      session.ride(*chosen);
  show_wish("variant", session, &Selection::variants, scene.variant_names);
  show_wish("animation", session, &Selection::animations, scene.clip_names);
  if (!session.has_animation()) return;
  bool& is_playing = session.choices().is_playing;
  const float end = float(session.duration() > 0 ? session.duration() : 1);
  if (float time = float(session.choices().time); ImGui::SliderFloat("##time", &time, 0, end, "%.2f s")) {
    session.set_time(time);
    is_playing = false;
  }
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  if (ImGui::Button(is_playing ? "pause###play" : "play###play")) is_playing ^= true;
}

}  // namespace

void show_panel(Viewer& viewer) {
  begin_box("panel", {0, 0}, true);
  ImGui::PushItemWidth(10 * ImGui::GetFontSize());
  show_rendering(viewer);
  ImGui::Separator();
  show_light(viewer.session);
  ImGui::Separator();
  if (const Document* document = viewer.session.document()) show_scene(viewer.session, *document->shot.scene);
  ImGui::TextDisabled("H lists the keys");
  ImGui::PopItemWidth();
  ImGui::End();
}

}  // namespace twinlight::viewer
