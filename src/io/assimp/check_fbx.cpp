#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "io/assimp/check_file.h"
#include "io/assimp/node_graph.h"
#include "io/limits.h"

namespace twinlight::assimp {
namespace {

// What both encodings tell.
struct FbxOutline {
  std::map<i64, u32> models;  // by id
  std::vector<std::pair<i64, i64>> children_and_parents;
  double array_bytes = 0;

  void add(std::string_view record, std::span<const i64> ids, std::span<const std::string_view> texts) {
    if (record == "Model" && !ids.empty()) models.emplace(ids[0], models.size());
    // A link to a property, such as what a light looks at, makes no child.
    const bool is_to_property = texts.size() > 1 && texts[0] == "OP" && !texts[1].empty();
    if (record == "C" && ids.size() > 1 && !is_to_property) children_and_parents.emplace_back(ids[0], ids[1]);
  }

  // The root has id 0, and no record.
  NodeGraph graph() {
    models.emplace(0, models.size());
    NodeGraph graph(models.size());
    for (const auto& [child, parent] : children_and_parents)
      if (child != 0 && models.contains(child) && models.contains(parent))
        graph[models[parent]].push_back(models[child]);
    return graph;
  }
};

class BinaryFbx {
 public:
  explicit BinaryFbx(ByteSpan bytes) : bytes_(bytes) {}

  FbxOutline read() {
    constexpr size_t kMarkBytes = 23;
    take(kMarkBytes);
    const bool is_wide = next<u32>() >= 7500;
    const auto word = [&] { return is_wide ? next<u64>() : next<u32>(); };
    // A record is its end, its properties and its children. One of zeros ends a list.
    for (std::vector<u64> ends; at_ < bytes_.size();) {
      while (!ends.empty() && at_ >= ends.back()) ends.pop_back();
      const u64 end = word(), property_count = word();
      if (end == 0 && ends.empty()) break;
      word();
      const std::string_view name = as_text(take(next<u8>()));
      std::vector<i64> ids;
      std::vector<std::string_view> texts;
      for (u64 i = 0; i < property_count; ++i) read_property(ids, texts);
      outline_.add(name, ids, texts);
      ends.push_back(end);
      check_count(double(ends.size()), kDeepestNesting, "levels of nesting or more");
    }
    return std::move(outline_);
  }

 private:
  ByteSpan take(size_t count) {
    if (count > bytes_.size() - at_) throw FileError(fmt::format("byte {}: the FBX is cut short", at_));
    at_ += count;
    return bytes_.subspan(at_ - count, count);
  }

  template <class T>
  T next() {
    return load_unaligned<T>(take(sizeof(T)).data());
  }

  void read_property(std::vector<i64>& ids, std::vector<std::string_view>& texts) {
    constexpr std::string_view kTypes = "CYIFDcifld";
    constexpr size_t kSizes[] = {1, 2, 4, 4, 8, 1, 4, 4, 8, 8}, kFirstArray = 5, kBestDeflateRatio = 1032;
    const char type = next<char>();
    const size_t place = kTypes.find(type == 'b' ? 'c' : type);
    if (type == 'L') {
      ids.push_back(next<i64>());
    } else if (type == 'S' || type == 'R') {
      texts.push_back(as_text(take(next<u32>())));
    } else if (place == kTypes.npos) {
      throw FileError(fmt::format("byte {}: the FBX has a property of no known type", at_ - 1));
    } else if (place < kFirstArray) {
      take(kSizes[place]);
    } else {
      const size_t count = next<u32>(), best_ratio = next<u32>() == 0 ? 1 : kBestDeflateRatio;
      if (count * kSizes[place] > best_ratio * take(next<u32>()).size())
        throw FileError(fmt::format("byte {}: an array of {} is more than the file holds", at_, count));
      outline_.array_bytes += double(count * kSizes[place]);
    }
  }

  ByteSpan bytes_;
  size_t at_ = 0;
  FbxOutline outline_;
};

// Quotes, comments and braces are words too. A key keeps its colon.
std::string_view take_fbx_word(std::string_view& rest) {
  const auto is_gap = [](u8 c) { return c <= ' ' || c == ','; };
  while (!rest.empty() && is_gap(rest[0])) rest.remove_prefix(1);
  const auto ends_word = [&](char c) {
    return is_gap(c) || c == '{' || c == '}' || c == '"' || c == ';' || c == ':';
  };
  size_t size = std::ranges::find_if(rest, ends_word) - rest.begin();
  if (rest.starts_with('"')) size = min_of(rest.find('"', 1), rest.size()) + 1;
  if (rest.starts_with(';')) size = rest.find_first_of("\r\n");
  if (size == 0 || (size < rest.size() && rest[size] == ':')) ++size;
  const std::string_view word = rest.substr(0, size);
  rest.remove_prefix(word.size());
  return word;
}

FbxOutline read_text_fbx(std::string_view text) {
  FbxOutline outline;
  std::string_view record;
  std::vector<i64> ids;
  std::vector<std::string_view> texts;
  size_t depth = 0;
  for (std::string_view rest = text, word; !(word = take_fbx_word(rest)).empty();) {
    i64 number = 0;
    if (word.ends_with(':') && !word.starts_with(';')) {
      outline.add(record, ids, texts);
      record = word.substr(0, word.size() - 1);
      ids.clear();
      texts.clear();
    } else if (word == "{") {
      check_count(double(++depth), kDeepestNesting, "levels of nesting or more");
    } else if (word == "}") {
      depth -= depth > 0;
    } else if (word.starts_with('"')) {
      texts.push_back(word.substr(1, max_of<size_t>(word.size(), 2) - 2));
    } else if (word.starts_with('*')) {
      if (std::from_chars(word.begin() + 1, word.end(), number).ec != std::errc() ||
          u64(number) > text.size())
        throw FileError(fmt::format("an array of {} is more than the file holds", in_quotes(word)));
    } else if (ids.size() < 2 && std::from_chars(word.begin(), word.end(), number).ec == std::errc()) {
      ids.push_back(number);
    }
  }
  outline.add(record, ids, texts);
  return outline;
}

}  // namespace

void check_fbx(ByteSpan bytes) {
  const std::string_view text = as_text(bytes);
  FbxOutline outline = text.starts_with("Kaydara FBX Binary") ? BinaryFbx(bytes).read() : read_text_fbx(text);
  check_decoded_bytes(outline.array_bytes, double(bytes.size()), "arrays");
  check_node_graph(outline.graph());
}

}  // namespace twinlight::assimp
