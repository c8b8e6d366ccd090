#include "dataset/store/package.h"

#include <algorithm>

#include "dataset/store/tar.h"

namespace twinlight::dataset {

Package::Package(std::filesystem::path draft, std::string tar_key)
    : draft_(std::move(draft)), tar_key_(std::move(tar_key)) {
  if (!tar_key_.empty()) tar_.emplace(draft_);
}

void Package::add(size_t place, std::string name, ByteSpan bytes) {
  if (!tar_) {
    if (const size_t slash = name.rfind('/'); slash != std::string::npos)
      create_folders(draft_ / name.substr(0, slash));
    return write_whole_file(draft_ / name, bytes);
  }
  std::ranges::replace(name, '/', '.');
  std::pair<std::string, std::string> file(tar_key_ + "." + name, as_text(bytes));
  const std::scoped_lock lock(mutex_);
  early_.emplace(place, std::move(file));
  for (; const auto next = early_.extract(next_place_); ++next_place_)
    add_to_tar(*tar_, next.mapped().first, as_bytes(next.mapped().second));
}

void Package::close() {
  if (tar_) tar_->close();
}

}  // namespace twinlight::dataset
