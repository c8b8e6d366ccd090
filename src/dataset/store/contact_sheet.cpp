#include "dataset/store/contact_sheet.h"

#include <fmt/core.h>

#include <algorithm>

#include "dataset/recipe/file_names.h"
#include "dataset/store/draft.h"

namespace twinlight::dataset {
namespace {

constexpr size_t kAssetsPerPage = 200;
constexpr u32 kViewsShown = 6;

constexpr const char* kHead = R"(<!doctype html>
<meta charset="utf-8">
<title>twinlight batch</title>
<style>
  body { font: 14px system-ui, sans-serif; margin: 2em; color: #222 }
  h2 { font-size: 1em; margin: 1.2em 0 0.3em } h2 small { font-weight: normal; color: #777 }
  p { margin: 0.2em 0 } .failed { color: #b00 } .warning { color: #960 }
  img { height: 160px; margin-right: 4px; background: repeating-conic-gradient(#ddd 0 25%, #fff 0 50%) 0 0 / 16px 16px }
</style>
)";

std::string escaped(const std::string& text) {
  std::string result;
  for (const char c : as_utf8(text))
    result += c == '<' || c == '&' || c == '>' ? fmt::format("&#{};", int(c)) : std::string(1, c);
  return result;
}

// RFC 3986, section 2.
std::string url_of(std::string_view path) {
  std::string result;
  for (const char c : path)
    result += std::isalnum(u8(c)) || std::string_view("/-._").find(c) != std::string_view::npos
                  ? std::string(1, c)
                  : fmt::format("%{:02X}", u8(c));
  return result;
}

std::string section_of(const Outcome& outcome, const Recipe& recipe) {
  std::string html =
      fmt::format("<h2>{} <small>{}</small></h2>\n", escaped(outcome.name), escaped(outcome.input));
  if (!outcome.is_ok()) return html + fmt::format("<p class=failed>{}</p>\n", escaped(outcome.reason));
  for (const std::string& warning : outcome.warnings)
    html += fmt::format("<p class=warning>{}</p>\n", escaped(warning));
  const u32 count = min_of(recipe.view_count, kViewsShown);
  for (u32 i = 0; i < count; ++i) {
    const u32 view = (2 * i + 1) * recipe.view_count / (2 * count);
    html += fmt::format("<a href=\"{0}\"><img src=\"{0}\" alt=\"view {1}\" loading=lazy></a>",
                        url_of(outcome.name + "/" + picture_name(recipe, view, recipe.passes.front())), view);
  }
  return html + "\n";
}

std::string name_of_page(Shard shard, size_t page) {
  return fmt::format("index{}{}.html", suffix_of(shard), page ? fmt::format("-{}", page + 1) : "");
}

}  // namespace

void check_contact_sheet(const std::filesystem::path& folder, Shard shard, const Recipe& recipe) {
  if (const std::string& ending = recipe.passes.front().ending;
      recipe.assets_per_tar > 0 || (ending != ".png" && ending != ".jpg"))
    throw UsageError("--contact-sheet needs .png or .jpg pictures, and no --tar");
  const std::filesystem::path page = folder / name_of_page(shard, 0);
  if (exists(page) &&
      as_text(naming_file(page, [&] { return read_file(page); }).span()).find("<title>twinlight batch") ==
          std::string::npos)
    throw UsageError(page.string() + " is no contact sheet, and would be replaced by one");
}

std::filesystem::path write_contact_sheet(const std::filesystem::path& folder, Shard shard,
                                          const Recipe& recipe, std::vector<Outcome> outcomes) {
  const auto failures =
      std::ranges::stable_partition(outcomes, std::not_fn(&Outcome::is_ok)).begin() - outcomes.begin();
  const size_t pages = max_of<size_t>(divide_up(outcomes.size(), kAssetsPerPage), 1);
  for (size_t page = 0; page < pages; ++page) {
    std::string bar =
        fmt::format("<p>Assets: {}. Failed: {}. Page {} of {}.", outcomes.size(), failures, page + 1, pages);
    if (page > 0) bar += fmt::format(" <a href=\"{}\">Previous</a>", name_of_page(shard, page - 1));
    if (page + 1 < pages) bar += fmt::format(" <a href=\"{}\">Next</a>", name_of_page(shard, page + 1));
    bar += "</p>\n";
    std::string html = kHead + bar;
    for (size_t i = page * kAssetsPerPage; i < min_of((page + 1) * kAssetsPerPage, outcomes.size()); ++i)
      html += section_of(outcomes[i], recipe);
    publish_text(folder / name_of_page(shard, page), pages > 1 ? html + bar : html);
  }
  return folder / name_of_page(shard, 0);
}

}  // namespace twinlight::dataset
