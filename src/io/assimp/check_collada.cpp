#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "io/assimp/check_file.h"
#include "io/assimp/node_graph.h"
#include "io/limits.h"

namespace twinlight::assimp {
namespace {

constexpr std::string_view kXmlSpace = " \t\r\n";
constexpr std::string_view kPrimitives[] = {"lines",     "linestrips", "polygons", "polylist",
                                            "triangles", "trifans",    "tristrips"};

class ColladaCheck {
 public:
  explicit ColladaCheck(std::string_view text) : text_(text), rest_(text) {}

  void run() {
    while (take_through("<"), !rest_.empty()) {
      if (rest_.starts_with("!--"))
        take_through("-->");
      else if (rest_.starts_with("![CDATA["))
        take_through("]]>");
      else if (rest_.starts_with('/'))
        open_.resize(std::max<size_t>(open_.size(), 2) - 1);
      else if (!rest_.starts_with('?') && !rest_.starts_with('!'))
        read_tag();
    }
    // assimp takes an id before a name.
    ids_.merge(names_);
    for (const auto& [parent, name] : instances_)
      if (const auto found = ids_.find(name); found != ids_.end()) graph_[parent].push_back(found->second);
    check_node_graph(graph_);
  }

 private:
  [[noreturn]] void fail(std::string_view message) const {
    const std::string_view before = text_.substr(0, text_.size() - rest_.size());
    throw FileError(fmt::format("line {}: {}", 1 + std::ranges::count(before, '\n'), message));
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Gives what comes before the end.
  std::string_view take_through(std::string_view end) {
    const std::string_view taken = take(rest_.find(end));
    take(end.size());
    return taken;
  }

  std::string_view take_name() {
    take(rest_.find_first_not_of(kXmlSpace));
    return take(rest_.find_first_of(" \t\r\n=/>"));
  }

  void read_tag() {
    const std::string_view tag = take_name();
    std::map<std::string_view, std::string_view> attributes;
    for (std::string_view key; !(key = take_name()).empty();) {
      take(rest_.find_first_of("\"'"));
      attributes.emplace(key, take_through(take(1)));
    }
    const bool is_empty = take_through(">").ends_with('/');

    u32 node = open_.back();
    if (tag == "node" || tag == "visual_scene") node = add_node(attributes["id"], attributes["name"]);
    if (const std::string_view url = attributes["url"];
        tag == "instance_node" && node != kNone && !url.empty())
      instances_.emplace_back(node, url.substr(1));
    // Outside a primitive, a <p> may be a paragraph of an exporter's notes.
    if (open_.size() <= primitive_depth_)
      primitive_depth_ = std::ranges::count(kPrimitives, tag) ? open_.size() : kNone;
    if (tag == "p" && primitive_depth_ != kNone && !is_empty) check_corners();
    check_promise(attributes["count"]);
    if (!is_empty) open_.push_back(node);
    check_count(double(open_.size() - 1), kDeepestNesting, "levels of nesting or more");
  }

  u32 add_node(std::string_view id, std::string_view name) {
    const auto node = u32(graph_.size());
    graph_.emplace_back();
    ids_.emplace(id, node);
    names_.emplace(name, node);
    if (open_.back() != kNone) graph_[open_.back()].push_back(node);
    return node;
  }

  // assimp reserves room for a count. A negative one becomes vast.
  void check_promise(std::string_view count) const {
    double number = 0;
    std::from_chars(count.begin() + min_of(count.find_first_not_of(" +"), count.size()), count.end(), number);
    if (number < 0 || number > double(text_.size()))
      fail(fmt::format("a count of {} is more than the file holds", in_quotes(count)));
  }

  // At anything but a whole number in a list of corners, assimp reads zeros until memory runs out.
  void check_corners() {
    constexpr std::string_view kSpaces[] = {"&#9;",  "&#10;", "&#13;", "&#32;", "&#x9;",
                                            "&#xA;", "&#xD;", "&#xa;", "&#xd;"};
    do {
      take(rest_.find_first_not_of("0123456789- \t\r\n"));
    } while (std::ranges::any_of(
        kSpaces, [&](auto space) { return rest_.starts_with(space) && !take(space.size()).empty(); }));
    if (!rest_.empty() && !rest_.starts_with('<')) fail("a <p> must hold whole numbers");
  }

  std::string_view text_, rest_;
  std::vector<u32> open_ = {kNone};  // for each open element, the node that it lies in
  NodeGraph graph_;
  std::map<std::string_view, u32> ids_, names_;
  std::vector<std::pair<u32, std::string_view>> instances_;
  size_t primitive_depth_ = kNone;  // of the one that is open
};

}  // namespace

void check_collada(ByteSpan bytes) { ColladaCheck(as_text(bytes)).run(); }

}  // namespace twinlight::assimp
