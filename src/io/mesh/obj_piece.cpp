#include "io/mesh/obj_piece.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "io/files.h"
#include "io/limits.h"
#include "io/mesh/triangulate.h"

namespace twinlight::obj {
namespace {

bool sets_state(std::string_view word) {
  return word == "o" || word == "g" || word == "usemtl" || word == "s";
}
bool is_element(std::string_view word) { return word == "f" || word == "l" || word == "p"; }

// Unknown statements are skipped, but what cannot be one would take a vertex or a face with it.
void read_rare(std::string_view word, Piece& piece) {
  if (word[0] != '#' && !std::ranges::all_of(word, [](u8 c) { return c < 128; }))
    piece.words.fail(fmt::format("{} is no statement of OBJ", in_quotes(word)));
  const std::string_view rest = piece.words.name_in_line();
  if (sets_state(word)) piece.last_state[word] = rest.substr(0, kLongestName);
  if (word == "mtllib") piece.own.libraries.emplace_back(rest);
  if (word == "curv" || word == "surf") piece.own.has_curves = true;
  // ZBrush's colours: a mask, red, green and blue.
  for (size_t at = 0; word == "#MRGB" && at + 8 <= rest.size(); at += 8) {
    u32 bytes = 0;
    std::from_chars(rest.begin() + at, rest.begin() + at + 8, bytes, 16);
    piece.brush_colors.push_back(Vec4(bytes >> 16 & 255, bytes >> 8 & 255, bytes & 255, 255) / 255.0f);
  }
}

class ElementReader {
 public:
  ElementReader(Piece& piece, std::span<const Vec3> positions, Counts before)
      : piece_(piece), words_(piece.words), positions_(positions), so_far_(before) {}

  void read(State state, std::string_view object_word) {
    for (std::string_view word = words_.next(); !word.empty(); words_.skip_line(), word = words_.next()) {
      so_far_.positions += word == "v";
      so_far_.uvs += word == "vt";
      so_far_.normals += word == "vn";
      if (sets_state(word)) {
        state[word] = words_.name_in_line().substr(0, kLongestName);
        part_ = nullptr;
      }
      if (!is_element(word)) continue;
      const Topology topology = word == "f"   ? Topology::triangles
                                : word == "l" ? Topology::lines
                                              : Topology::points;
      if (!part_ || part_->topology != topology)
        begin_part(state[object_word], state["usemtl"], state["s"], topology);
      read_element();
    }
  }

 private:
  void begin_part(std::string_view object, std::string_view material, std::string_view smoothing,
                  Topology topology) {
    Statements& own = piece_.own;
    const auto [entry, is_new] = part_numbers_.try_emplace({object, material, topology}, own.parts.size());
    if (is_new) {
      own.parts.push_back({entry->second, entry->second, topology});
      own.objects.emplace_back(object);
      own.materials.emplace_back(material);
    }
    part_ = &own.parts[entry->second];
    own.stretches.push_back({entry->second});
    smoothing_group_ = smoothing == "on";
    std::from_chars(smoothing.begin(), smoothing.end(), smoothing_group_);
  }

  // As in 7, 7/2, 7//5 or -1/-1/-1.
  Corner corner_from(std::string_view word) {
    const char* at = word.begin();
    const auto next = [&](size_t so_far) {
      long long number = 0;
      at = std::from_chars(at, word.end(), number).ptr;
      if (at != word.end() && *at != '/')
        words_.fail(fmt::format("{} is no corner of a face", in_quotes(word)));
      at += at != word.end();
      if (number < -std::ptrdiff_t(so_far) || number >= kNone)
        words_.fail(fmt::format("{} is out of range", number));
      return number < 0 ? u32(so_far + number) : u32(number - 1);
    };
    const Corner corner = {next(so_far_.positions), next(so_far_.uvs), next(so_far_.normals)};
    if (corner.position >= positions_.size())
      words_.fail(
          fmt::format("there is no vertex {}: the file has {}", corner.position + 1, positions_.size()));
    Counts& needed = piece_.needed;
    needed.uvs = max_of<size_t>(needed.uvs, u32(corner.uv + 1));
    needed.normals = max_of<size_t>(needed.normals, u32(corner.normal + 1));
    return corner;
  }

  void read_element() {
    const Topology topology = part_->topology;
    corners_.clear();
    outline_.clear();
    places_.clear();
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
      for (const Corner& corner : corners_) outline_.push_back(positions_[corner.position]);
      triangulate(outline_, places_);
    }
    for (const u32 place : places_) part_->corners.push_back(corners_[place]);
    piece_.own.stretches.back().count += u32(places_.size()) / u32(topology);
    if (topology == Topology::triangles)
      part_->smoothing_groups.resize(part_->corners.size() / 3, smoothing_group_);
  }

  Piece& piece_;
  WordReader words_;
  std::span<const Vec3> positions_;
  Counts so_far_;
  std::map<std::tuple<std::string_view, std::string_view, Topology>, u32> part_numbers_;
  Part* part_ = nullptr;
  u32 smoothing_group_ = 0;

  // For one statement.
  std::vector<Corner> corners_;
  std::vector<Vec3> outline_;
  std::vector<u32> places_;
};

}  // namespace

void Piece::read_vertices() {
  const WordReader start = words;
  for (std::string_view word = words.next(); !word.empty(); words.skip_line(), word = words.next()) {
    double numbers[6] = {};
    if (word == "v") {
      const size_t count = words.numbers_in_line(numbers);
      if (count < 3) words.fail("a vertex needs three numbers");
      if (count == 6) {
        own.colors.resize(own.positions.size(), Vec4(0));
        own.colors.emplace_back(numbers[3], numbers[4], numbers[5], 1);
      }
      own.positions.push_back(own.origin.relative({numbers[0], numbers[1], numbers[2]}));
    } else if (word == "vt") {
      if (words.numbers_in_line(numbers) == 0) words.fail("vt needs a number");
      own.uvs.emplace_back(numbers[0], 1 - numbers[1]);
    } else if (word == "vn") {
      if (words.numbers_in_line(numbers) < 3) words.fail("a normal needs three numbers");
      own.normals.emplace_back(numbers[0], numbers[1], numbers[2]);
    } else if (!is_element(word)) {
      read_rare(word, *this);
    }
  }
  words = start;
}

void Piece::read_elements(const Statements& all, Counts before, State state, bool has_objects) {
  ElementReader(*this, all.positions, before).read(std::move(state), has_objects ? "o" : "g");
}

}  // namespace twinlight::obj
