#include "viewer/window/boxes.h"
#include "viewer/window/controls.h"
#include "viewer/window/panels.h"

namespace twinlight::viewer {
namespace {

constexpr size_t kMostWarnings = 4;

void show_in(ImVec4 color, const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  show_text("{}", text);
  ImGui::PopStyleColor();
}

void show_help() {
  begin_box("help", {0.5f, 0.5f});
  for (const auto& [keys, meaning] : Controls::help()) show_text("{:<22}{}", keys, meaning);
  ImGui::End();
}

}  // namespace

void show_messages(const Viewer& viewer) {
  if (viewer.shows_help) show_help();
  const Session& session = viewer.session;
  const std::optional<SceneFileFault>& fault = session.fault();
  if (session.document() && !fault && session.warnings().empty() && viewer.message.empty()) return;
  begin_box("messages", {0, 1});
  ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x - 2 * ImGui::GetFontSize());
  for (const std::string& warning :
       std::span(session.warnings()).first(min_of(session.warnings().size(), kMostWarnings)))
    show_in({1, 0.8f, 0.3f, 1}, warning);
  if (fault) show_in({1, 0.4f, 0.4f, 1}, fault->message);
  if (fault && !fault->line.empty()) show_text("{}\n{:>{}}", fault->line, '^', fault->column + 1);
  if (!session.document() && !fault) show_text("reading {}", session.input().string());
  if (!viewer.message.empty()) show_text("{}", viewer.message);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace twinlight::viewer
