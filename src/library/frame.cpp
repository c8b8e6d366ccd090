// The arrays of a frame, and their files.
#include <fmt/core.h>
#include <twinlight/twinlight.h>

#include <cstring>
#include <numeric>

#include "compute/lender.h"
#include "library/fork_guard.h"
#include "render/outputs.h"

namespace twinlight {
namespace {

struct FetchedPicture {
  FetchedPicture(const Frame& frame, const std::filesystem::path& path, const std::string& name,
                 size_t view) {
    const bool is_display = name == format_of(Pass::display).name;
    const std::optional<Pass> pass =
        is_display ? Pass::display : parse_output(fmt::format("{}={}", name, path.string())).pass;
    const auto found = pass ? frame.passes.find(std::string(format_of(*pass).name)) : frame.passes.end();
    if (!pass || found == frame.passes.end())
      throw UsageError(fmt::format("the frame has no pass '{}'", name));
    check_writable(path, encoding_of(*pass));

    const PassFormat& format = format_of(*pass);
    const auto sides = found->second.shape.rbegin() + (format.channels > 1);
    file = {path, encoding_of(*pass), {int(sides[0]), int(sides[1]), format.channels, format.type}};
    const size_t size = file.pixels.byte_count(), views = found->second.byte_count() / size;
    if (view >= views)
      throw UsageError(fmt::format("the frame has no view {}; its last is {}", view, views - 1));
    bytes.resize(size);
    file.pixels.data = bytes.data();
    found->second.loan->copy_to_host(bytes.data(), view * size, size);
  }

  PictureFile file;
  std::vector<u8> bytes;
};

}  // namespace

Array Array::of(Type type, std::vector<size_t> shape, const void* values) {
  Array array = {type, std::move(shape)};
  array.loan = make_host_lender()->lend(array.byte_count());
  std::memcpy(array.loan->data(), values, array.byte_count());
  return array;
}

size_t Array::byte_count() const {
  return std::reduce(shape.begin(), shape.end(), size_t(type == Type::uint8 ? 1 : 4), std::multiplies());
}

void* Array::data(CudaStream stream) const {
  loan->share_with(stream);
  return loan->data();
}

void Array::copy_to_host(void* to) const {
  if (byte_count() > 0) loan->copy_to_host(to, 0, byte_count());
}

void Frame::save(const std::filesystem::path& file, const std::string& pass, size_t view) const {
  const ForkGuard guard;
  const FetchedPicture picture(*this, file, pass, view);
  write_pictures({&picture.file, 1}, {depth_scale});
}

std::string Frame::encode(const std::filesystem::path& file, const std::string& pass, size_t view) const {
  const ForkGuard guard;
  MemoryFile encoded(file);
  encode_picture(encoded, FetchedPicture(*this, file, pass, view).file, {depth_scale});
  return std::string(as_text(encoded.bytes()));
}

}  // namespace twinlight
