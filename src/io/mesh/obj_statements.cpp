#include "io/mesh/obj_statements.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "io/allocate.h"
#include "io/in_parallel.h"
#include "io/mesh/obj_piece.h"

namespace twinlight::obj {
namespace {

constexpr size_t kPieceBytes = 1 << 20;

// All pieces need the same one, which the first finite vertex decides.
LocalOrigin find_origin(std::string_view text) {
  LocalOrigin origin;
  WordReader words(text);
  for (auto word = words.next(); !word.empty() && !origin.is_chosen(); words.skip_line(), word = words.next())
    if (DVec3 point(0); word == "v" && words.numbers_in_line({&point.x, 3}) == 3) origin.relative(point);
  return origin;
}

std::vector<Piece> cut_into_pieces(std::string_view text, const LocalOrigin& origin) {
  std::vector<Piece> pieces;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    end = min_of(text.find('\n', start + kPieceBytes), text.size());
    pieces.push_back({WordReader(text.substr(0, end), start), {.origin = origin}});
  }
  return pieces;
}

void add_vertices(Piece& piece, Statements& all) {
  if (!piece.own.colors.empty()) all.colors.resize(all.positions.size(), Vec4(0));
  move_to_end(piece.own.colors, all.colors);
  move_to_end(piece.brush_colors, all.colors);
  move_to_end(piece.own.positions, all.positions);
  move_to_end(piece.own.uvs, all.uvs);
  move_to_end(piece.own.normals, all.normals);
  move_to_end(piece.own.libraries, all.libraries);
  all.has_curves |= piece.own.has_curves;
}

// Names are numbered in the order of their first use.
void join_parts(std::vector<Piece>& pieces, Statements& all) {
  using Numbers = std::map<std::string, u32>;
  Numbers objects, materials;
  const auto number_of = [](const std::string& name, std::vector<std::string>& names, Numbers& numbers) {
    const auto [entry, is_new] = numbers.emplace(name, names.size());
    if (is_new) names.push_back(name);
    return entry->second;
  };
  std::map<std::tuple<u32, u32, Topology>, size_t> numbers;
  std::vector<std::vector<Part*>> shares;
  for (Piece& piece : pieces) {
    std::vector<u32> joined;
    for (Part& part : piece.own.parts) {
      const u32 object = number_of(piece.own.objects[part.object], all.objects, objects);
      const u32 material = number_of(piece.own.materials[part.material], all.materials, materials);
      const auto [entry, is_new] = numbers.try_emplace({object, material, part.topology}, all.parts.size());
      if (is_new) {
        all.parts.push_back({object, material, part.topology});
        shares.emplace_back();
      }
      shares[entry->second].push_back(&part);
      joined.push_back(u32(entry->second));
    }
    for (const auto [part, count] : piece.own.stretches) all.stretches.push_back({joined[part], count});
  }
  tbb::parallel_for(size_t(0), shares.size(), [&](size_t i) {
    size_t corners = 0;
    for (const Part* share : shares[i]) corners += share->corners.size();
    reserve_pages(all.parts[i].corners, corners);
    for (Part* share : shares[i]) {
      move_to_end(share->corners, all.parts[i].corners);
      move_to_end(share->smoothing_groups, all.parts[i].smoothing_groups);
    }
  });
}

void check_attribute(std::string_view word, size_t needed, size_t count, u32 Corner::* number,
                     Statements& all) {
  if (needed <= count) return;
  if (count > 0) throw FileError(fmt::format("its faces need {} {}, but it has {}", needed, word, count));
  // Some exporters number what they never write.
  for (Part& part : all.parts)
    for (Corner& corner : part.corners) corner.*number = kNone;
}

}  // namespace

Statements read_statements(std::string_view text) {
  Statements all = {.origin = find_origin(text)};
  std::vector<Piece> pieces = cut_into_pieces(text, all.origin);
  for_each_piece(pieces.size(), [&](size_t i) { pieces[i].read_vertices(); });

  std::vector<std::pair<Counts, State>> starts;
  State state;
  for (Piece& piece : pieces) {
    starts.emplace_back(Counts{all.positions.size(), all.uvs.size(), all.normals.size()}, state);
    add_vertices(piece, all);
    for (const auto& [word, rest] : piece.last_state) state[word] = rest;
  }
  for_each_piece(pieces.size(), [&](size_t i) {
    pieces[i].read_elements(all, starts[i].first, starts[i].second, state.contains("o"));
  });

  join_parts(pieces, all);
  Counts needed;
  for (const Piece& piece : pieces)
    needed = {0, max_of(needed.uvs, piece.needed.uvs), max_of(needed.normals, piece.needed.normals)};
  check_attribute("vt", needed.uvs, all.uvs.size(), &Corner::uv, all);
  check_attribute("vn", needed.normals, all.normals.size(), &Corner::normal, all);
  return all;
}

}  // namespace twinlight::obj
