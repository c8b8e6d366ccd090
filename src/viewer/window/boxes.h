// Pieces that all panels use.
#pragma once

#include <fmt/core.h>
#include <imgui.h>

namespace twinlight::viewer {

/// A box that fits its content. `corner` is a share of the window's size, and also the box's own point that
/// lies there.
inline void begin_box(const char* name, ImVec2 corner, bool takes_input = false) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float margin = ImGui::GetFontSize() / 2;
  ImGui::SetNextWindowPos(
      {margin + corner.x * (window.x - 2 * margin), margin + corner.y * (window.y - 2 * margin)}, 0, corner);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   (takes_input ? 0 : ImGuiWindowFlags_NoInputs));
}

template <class... Arguments>
void show_text(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  ImGui::TextUnformatted(fmt::format(format, std::forward<Arguments>(arguments)...).c_str());
}

}  // namespace twinlight::viewer
