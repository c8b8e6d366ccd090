#include "viewer/window/widgets.h"

#include <imgui.h>

namespace twinlight::viewer {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
const void* at_byte(size_t offset) { return reinterpret_cast<const void*>(offset); }

}  // namespace

Widgets::Widgets()
    : program_(link_program(
#include <shaders/widgets.vert.h>
          ,
#include <shaders/widgets.frag.h>
          )) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  glGenTextures(1, &font_);
  glGenBuffers(2, buffers_);
  glGenVertexArrays(1, &vertices_);
  glBindVertexArray(vertices_);
  glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[1]);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), at_byte(offsetof(ImDrawVert, pos)));
  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(ImDrawVert), at_byte(offsetof(ImDrawVert, uv)));
  glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(ImDrawVert),
                        at_byte(offsetof(ImDrawVert, col)));
  for (const GLuint attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
}

Widgets::~Widgets() { ImGui::DestroyContext(); }

void Widgets::set_scale(float scale) {
  scale_ = scale;
  ImGuiStyle& style = ImGui::GetStyle() = {};
  style.WindowRounding = 5;
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg].w = 0.85f;
  style.ScaleAllSizes(scale);

  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = std::round(13 * scale);
  config.OversampleH = 1;
  config.PixelSnapH = true;
  fonts.Clear();
  fonts.AddFontDefault(&config);
  u8* texels = nullptr;
  int width = 0, height = 0;
  fonts.GetTexDataAsRGBA32(&texels, &width, &height);
  glBindTexture(GL_TEXTURE_2D, font_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

void Widgets::begin(Size size, float scale, double seconds_passed) {
  if (scale != scale_) set_scale(scale);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {float(size.width), float(size.height)};
  io.DeltaTime = float(max_of(seconds_passed, 1e-4));
  ImGui::NewFrame();
}

void Widgets::draw() const {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  glViewport(0, 0, int(data.DisplaySize.x), int(data.DisplaySize.y));
  glUseProgram(program_);
  glUniform2f(glGetUniformLocation(program_, "size"), data.DisplaySize.x, data.DisplaySize.y);
  glBindTexture(GL_TEXTURE_2D, font_);
  glBindVertexArray(vertices_);
  glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data,
                 GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      glScissor(int(clip.x), int(data.DisplaySize.y - clip.w), max_of(int(clip.z - clip.x), 0),
                max_of(int(clip.w - clip.y), 0));
      glDrawElements(GL_TRIANGLES, int(command.ElemCount),
                     sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                     at_byte(command.IdxOffset * sizeof(ImDrawIdx)));
    }
  }
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
}

}  // namespace twinlight::viewer
