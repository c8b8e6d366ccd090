#include "io/pictures/exr.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <mutex>
#include <vector>

namespace twinlight {
namespace {

// OpenEXR has one pool of threads for the process. It lives only while in use, as it would not survive a
// fork.
class ThreadPoolUse {
 public:
  ThreadPoolUse() {
    const int threads =
        min_of(tbb::this_task_arena::max_concurrency(),
               int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)));
    const std::scoped_lock lock(mutex);
    if (users++ == 0 && threads > 1) Imf::setGlobalThreadCount(threads);
  }
  ThreadPoolUse(const ThreadPoolUse&) = delete;
  ThreadPoolUse& operator=(const ThreadPoolUse&) = delete;
  ~ThreadPoolUse() {
    const std::scoped_lock lock(mutex);
    if (--users == 0) Imf::setGlobalThreadCount(0);
  }

 private:
  static inline std::mutex mutex;
  static inline int users = 0;
};

class Sink : public Imf::OStream {
 public:
  explicit Sink(ByteSink& file) : Imf::OStream(file.path().c_str()), file_(file) {}
  void write(const char* bytes, int count) override { file_.write(std::string_view(bytes, count)); }
  u64 tellp() override { return file_.position(); }
  void seekp(u64 position) override { file_.seek(position); }

 private:
  ByteSink& file_;
};

class Source : public Imf::IStream {
 public:
  explicit Source(ByteSpan bytes) : Imf::IStream("EXR"), bytes_(bytes) {}
  bool read(char* out, int count) override {
    if (position_ > bytes_.size() || size_t(count) > bytes_.size() - position_)
      throw Iex::InputExc("The file is cut short.");
    std::memcpy(out, bytes_.data() + position_, count);
    position_ += count;
    return position_ < bytes_.size();
  }
  u64 tellg() override { return position_; }
  void seekg(u64 position) override { position_ = position; }

 private:
  ByteSpan bytes_;
  u64 position_ = 0;
};

Imf::PixelType type_of(const Pixels& pixels) {
  return pixels.type == ChannelType::uint32 ? Imf::UINT : Imf::FLOAT;
}

Imf::FrameBuffer frame_over(const Pixels& pixels, std::span<const char* const> names,
                            const Imath::Box2i& window) {
  Imf::FrameBuffer frame;
  const size_t pixel_bytes = size_t(4) * pixels.channels;
  for (int c = 0; c < pixels.channels; ++c)
    frame.insert(names[c], Imf::Slice::Make(type_of(pixels), &pixels.values<u32>()[c], window, pixel_bytes,
                                            pixel_bytes * pixels.width));
  return frame;
}

std::vector<const char*> channels_to_read(const Imf::ChannelList& channels) {
  std::vector<const char*> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.push_back(channel.name());
  if (names.size() == 1) return names;
  if (!channels.findChannel("R") || !channels.findChannel("G") || !channels.findChannel("B"))
    throw FileError("the EXR has several channels, but not R, G and B");
  names = {"R", "G", "B"};
  if (channels.findChannel("A")) names.push_back("A");
  return names;
}

// Each attribute is a name, a type, a size and a value. OpenEXR allocates that size before it reads.
void check_attribute_sizes(ByteSpan rest) {
  while (!rest.empty() && rest[0] != 0) {
    const size_t type_end = as_text(rest).find('\0', min_of(as_text(rest).find('\0'), rest.size()) + 1);
    const size_t value = min_of(type_end, rest.size()) + 1 + sizeof(u32);
    const size_t end = value > rest.size() ? value : value + load_unaligned<u32>(&rest[type_end + 1]);
    if (end > rest.size()) throw FileError("the EXR's header is broken or cut short");
    rest = rest.subspan(end);
  }
}

// Opening a file allocates by its size, so the header is looked at first.
Imath::V2i check_header(ByteSpan bytes) {
  if (bytes.size() < 8 || !Imf::isImfMagic(as_text(bytes).data())) throw FileError("is not an EXR file");
  check_attribute_sizes(bytes.subspan(8));
  int version = load_unaligned<int>(&bytes[4]);
  Source source(bytes.subspan(8));
  Imf::Header header;
  header.readFrom(source, version);
  const Imath::Box2i window = header.dataWindow();
  check_picture_size(i64(window.max.x) - window.min.x + 1, i64(window.max.y) - window.min.y + 1);
  const Imath::V2i size = window.size() + Imath::V2i(1);
  // Channels that are not wanted are unpacked too. DWA keeps one value of 64, and deflates those.
  constexpr double kMostValuesPerByte = 64 * 1032;
  double values = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    values += double(size.x) * size.y;
  if (values > kMostValuesPerByte * double(bytes.size()))
    throw FileError("the EXR is too short for its size");
  if (header.hasTileDescription())
    check_picture_size(header.tileDescription().xSize, header.tileDescription().ySize);
  return size;
}

}  // namespace

StoredPicture read_exr(ByteSpan bytes) try {
  check_header(bytes);
  const ThreadPoolUse threads;
  Source source(bytes);
  Imf::InputFile file(source);
  const Imath::Box2i window = file.header().dataWindow();
  const std::vector<const char*> names = channels_to_read(file.header().channels());
  const bool is_label = names.size() == 1 && file.header().channels()[names[0]].type == Imf::UINT;
  StoredPicture picture(window.size().x + 1, window.size().y + 1, int(names.size()),
                        is_label ? ChannelType::uint32 : ChannelType::float32);
  file.setFrameBuffer(frame_over(picture.pixels, names, window));
  file.readPixels(window.min.y, window.max.y);
  return picture;
} catch (const Iex::BaseExc& error) {
  throw FileError(error.what());
}

glm::ivec2 exr_size(ByteSpan bytes) try {
  const Imath::V2i size = check_header(bytes);
  return {size.x, size.y};
} catch (const Iex::BaseExc& error) {
  throw FileError(error.what());
}

void write_exr(ByteSink& file, const Pixels& pixels, const char* single_channel_name) try {
  const char* const names[] = {pixels.channels == 1 ? single_channel_name : "R", "G", "B", "A"};
  Imf::Header header(pixels.width, pixels.height);
  header.compression() = Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = 1;
  for (int c = 0; c < pixels.channels; ++c) header.channels().insert(names[c], Imf::Channel(type_of(pixels)));
  const ThreadPoolUse threads;
  Sink sink(file);
  Imf::OutputFile exr(sink, header);
  exr.setFrameBuffer(frame_over(pixels, names, header.dataWindow()));
  exr.writePixels(pixels.height);
} catch (const Iex::BaseExc& error) {
  throw FileError(file.path().string() + ": " + error.what());
}

}  // namespace twinlight
