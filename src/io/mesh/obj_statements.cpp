#include "io/mesh/obj_statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "io/files.h"
#include "io/mesh/triangulate.h"
#include "io/mesh/words.h"

namespace twinlight::obj {
namespace {

class Reader {
 public:
  explicit Reader(std::string_view text)
      : words_(text),
        object_word_(text.starts_with("o ") || text.find("\no ") != std::string_view::npos ? "o" : "g") {}

  Contents read() {
    for (std::string_view word = words_.next(); !word.empty(); word = words_.next()) {
      if (word == "v") {
        read_position();
      } else if (word == "vt") {
        read_uv();
      } else if (word == "vn") {
        if (words_.numbers_in_line(numbers_) < 3) words_.fail("a normal needs three numbers");
        contents_.normals.emplace_back(numbers_[0], numbers_[1], numbers_[2]);
      } else if (word == "f" || word == "l" || word == "p") {
        read_element(word == "f" ? Topology::triangles : word == "l" ? Topology::lines : Topology::points);
      } else {
        read_rare(word);
        continue;
      }
      words_.rest_of_line();
    }
    // Some exporters number what they never write.
    if (contents_.uvs.empty()) forget(&Corner::uv, uvs_needed_);
    if (contents_.normals.empty()) forget(&Corner::normal, normals_needed_);
    if (uvs_needed_ > contents_.uvs.size() || normals_needed_ > contents_.normals.size())
      throw FileError(fmt::format("its faces need {} vt and {} vn, but it has {} and {}", uvs_needed_,
                                  normals_needed_, contents_.uvs.size(), contents_.normals.size()));
    return std::move(contents_);
  }

 private:
  void forget(u32 Corner::* number, u32& needed) {
    if (std::exchange(needed, 0) == 0) return;
    for (Part& part : contents_.parts)
      for (Corner& corner : part.corners) corner.*number = kNone;
  }

  void read_position() {
    const size_t count = words_.numbers_in_line(numbers_);
    if (count < 3) words_.fail("a vertex needs three numbers");
    if (count >= 6) {
      contents_.colors.resize(contents_.positions.size(), Vec4(0));
      contents_.colors.emplace_back(numbers_[3], numbers_[4], numbers_[5], 1);
    }
    contents_.positions.push_back(contents_.origin.relative({numbers_[0], numbers_[1], numbers_[2]}));
  }

  void read_uv() {
    numbers_[1] = 0;
    if (words_.numbers_in_line(numbers_) == 0) words_.fail("vt needs a number");
    contents_.uvs.emplace_back(numbers_[0], 1 - numbers_[1]);
  }

  // Unknown statements are skipped, but what cannot be one would take a vertex or a face with it.
  void read_rare(std::string_view word) {
    if (word[0] != '#' && !std::ranges::all_of(word, [](u8 c) { return c < 128; }))
      words_.fail(fmt::format("{} is no statement of OBJ", in_quotes(word)));
    const std::string_view rest = words_.rest_of_line();
    if (word == object_word_) object_ = number_of(rest, contents_.objects, object_numbers_);
    if (word == "usemtl") material_ = number_of(rest, contents_.materials, material_numbers_);
    if (word == "mtllib") contents_.libraries.emplace_back(rest);
    if (word == "s")
      smoothing_group_ = rest == "on", std::from_chars(rest.begin(), rest.end(), smoothing_group_);
    if (word == "curv" || word == "surf") contents_.has_curves = true;
    // ZBrush's colours: a mask, red, green and blue for each vertex in turn.
    for (size_t at = 0; word == "#MRGB" && at + 8 <= rest.size(); at += 8) {
      u32 bytes = 0;
      std::from_chars(rest.begin() + at, rest.begin() + at + 8, bytes, 16);
      contents_.colors.push_back(Vec4(bytes >> 16 & 255, bytes >> 8 & 255, bytes & 255, 255) / 255.0f);
    }
  }

  using Numbers = std::map<std::string, u32, std::less<>>;
  static u32 number_of(std::string_view name, std::vector<std::string>& names, Numbers& numbers) {
    const auto [entry, is_new] = numbers.emplace(name, names.size());
    if (is_new) names.emplace_back(name);
    return entry->second;
  }

  // As in 7, 7/2, 7//5 or -1/-1/-1.
  Corner corner_from(std::string_view word) {
    const char* at = word.begin();
    const auto next = [&](size_t so_far) {
      long long number = 0;
      at = std::from_chars(at, word.end(), number).ptr;
      if (at != word.end() && *at++ != '/')
        words_.fail(fmt::format("{} is no corner of a face", in_quotes(word)));
      if (number < -std::ptrdiff_t(so_far) || number >= kNone)
        words_.fail(fmt::format("{} is out of range", number));
      return number < 0 ? u32(so_far + number) : u32(number - 1);
    };
    const Corner corner = {next(contents_.positions.size()), next(contents_.uvs.size()),
                           next(contents_.normals.size())};
    if (corner.position >= contents_.positions.size())
      words_.fail(fmt::format("there is no vertex {}: {} come before this line", corner.position + 1,
                              contents_.positions.size()));
    uvs_needed_ = max_of(uvs_needed_, corner.uv + 1),
    normals_needed_ = max_of(normals_needed_, corner.normal + 1);
    return corner;
  }

  Part& part_for(Topology topology) {
    std::vector<Part>& parts = contents_.parts;
    const auto [entry, is_new] = part_numbers_.try_emplace({object_, material_, topology}, parts.size());
    if (is_new) parts.push_back({object_, material_, topology});
    return parts[entry->second];
  }

  void read_element(Topology topology) {
    corners_.clear(), outline_.clear(), places_.clear();
    for (auto word = words_.next_in_line(); !word.empty() && word[0] != '#'; word = words_.next_in_line())
      corners_.push_back(corner_from(word));
    if (topology != Topology::triangles) {
      for (u32 i = 0; i < corners_.size(); ++i) {
        if (topology == Topology::lines && i > 1) places_.push_back(i - 1);
        if (corners_.size() >= size_t(topology)) places_.push_back(i);
      }
    } else if (corners_.size() == 3) {
      places_ = {0, 1, 2};
    } else {
      for (const Corner& corner : corners_) outline_.push_back(contents_.positions[corner.position]);
      triangulate(outline_, places_);
    }
    Part& part = part_for(topology);
    for (const u32 place : places_) part.corners.push_back(corners_[place]);
    if (topology == Topology::triangles)
      part.smoothing_groups.resize(part.corners.size() / 3, smoothing_group_);
  }

  Words words_;
  std::string_view object_word_;  // groups stand in for objects where there are none
  Contents contents_;
  Numbers object_numbers_, material_numbers_;
  std::map<std::tuple<u32, u32, Topology>, size_t> part_numbers_;
  u32 object_ = 0, material_ = 0, smoothing_group_ = 0;
  u32 uvs_needed_ = 0, normals_needed_ = 0;  // these may follow the faces that use them

  // For one statement.
  double numbers_[6] = {};
  std::vector<Corner> corners_;
  std::vector<Vec3> outline_;
  std::vector<u32> places_;
};

}  // namespace

Contents read_statements(std::string_view text) { return Reader(text).read(); }

}  // namespace twinlight::obj
