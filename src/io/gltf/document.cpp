#include "io/gltf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/gltf/uri.h"

namespace twinlight::gltf {
namespace {

Json meshopt_extension(Json owner) {
  const Json khronos = owner.extension("KHR_meshopt_compression");
  return khronos ? khronos : owner.extension("EXT_meshopt_compression");
}

}  // namespace

ByteSpan BufferView::bytes() const {
  if (!packed_) return bytes_;
  const std::scoped_lock lock(mutex_);
  if (!decoded_) {
    Bytes decoded(size());
    packed_->decode(decoded.data());
    decoded_ = std::move(decoded);
  }
  return decoded_->span();
}

void BufferView::copy_to(u8* out) const {
  if (packed_)
    packed_->decode(out);
  else
    std::ranges::copy(bytes_, out);
}

Document::Document(const std::filesystem::path& path)
    : folder_(path.parent_path()),
      reach_(path),
      file_(read_file(path)),
      chunks_(split(file_.span())),
      json_(as_text(chunks_.json)) {
  const Json version = (*this)["asset"]["version"];
  if (!version.text().starts_with("2"))
    version.fail(fmt::format("is {}, but only glTF 2 is supported", in_quotes(version.text())));
}

Document::Chunks Document::split(ByteSpan file) {
  if (as_text(file).starts_with("version https://git-lfs"))
    throw FileError("is a Git LFS pointer, not the model; run `git lfs pull`");
  if (!as_text(file).starts_with("glTF")) return {file, {}};
  constexpr size_t kHeader = 12, kChunkHeader = 8;
  if (file.size() < kHeader) throw FileError("the GLB is cut short in its header");
  if (const u32 version = load_unaligned<u32>(&file[4]); version != 2)
    throw FileError(fmt::format("is a GLB of version {}, but only glTF 2 is supported", version));
  const size_t length = load_unaligned<u32>(&file[8]);
  if (length > file.size())
    throw FileError(fmt::format("the GLB is cut short: it has {} of its {} bytes", file.size(), length));

  Chunks chunks;
  for (size_t at = kHeader; at + kChunkHeader <= length;) {
    const size_t size = load_unaligned<u32>(&file[at]);
    if (size > file.size() - at - kChunkHeader)
      throw FileError(fmt::format("the GLB's chunk at byte {} runs past the end of the file", at));
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    const ByteSpan data = file.subspan(at + kChunkHeader, size);
    if (type == "JSON" && chunks.json.empty()) chunks.json = data;
    if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = data;
    at += kChunkHeader + size;
  }
  if (chunks.json.empty()) throw FileError("the GLB has no JSON chunk");
  return chunks;
}

ByteSpan Document::read_buffer(Json buffer, bool is_first) {
  if (meshopt_extension(buffer)["fallback"].is_true()) return {};
  const Json uri = buffer["uri"];
  // Without data, a buffer is only a placeholder, and a view of it is an error.
  if (!uri) return is_first ? chunks_.binary : ByteSpan();
  const std::string_view text = uri.text();
  try {
    if (is_data_uri(text)) return data_uris_.emplace_back(read_data_uri(text)).span();
    const auto [entry, is_new] = other_files_.try_emplace(identity_of(file_of_uri(text, folder_, reach_)));
    if (is_new) entry->second = read_file(entry->first);
    return entry->second.span();
  } catch (const FileError& error) {
    uri.fail(describe_uri(text) + ": " + error.what());
  }
}

double Document::stored_bytes() const {
  size_t size = file_.size();
  for (const auto& [path, bytes] : other_files_) size += bytes.size();
  return double(size);
}

u32 Document::material_of(Json primitive) const {
  Json material = primitive["material"];
  if (variant_)
    for (const Json mapping : primitive.extension("KHR_materials_variants")["mappings"].items())
      for (const Json variant : mapping["variants"].items())
        if (variant.integer() == *variant_) material = mapping["material"];
  return material ? material.index_into((*this)["materials"]) : kNone;
}

void Document::read_buffers() {
  const Json buffer_list = (*this)["buffers"];
  std::vector<ByteSpan> buffers;
  for (const Json buffer : buffer_list.items()) buffers.push_back(read_buffer(buffer, buffers.empty()));

  const auto slice = [&](Json range) {
    const u32 index = range["buffer"].index_into(buffer_list);
    const u64 offset = range["byteOffset"].integer_or(0), length = range["byteLength"].integer();
    if (offset + length > buffers[index].size())
      range.fail(fmt::format("ends at byte {}, but buffer {} has {}", offset + length, index,
                             buffers[index].size()));
    return buffers[index].subspan(offset, length);
  };
  for (const Json view : (*this)["bufferViews"].items()) {
    const size_t stride = view["byteStride"].integer_or(0);
    if (stride > 256) view["byteStride"].fail("must be at most 256");
    if (const Json packed = meshopt_extension(view))
      unpacked_bytes_ += double(views_.emplace_back(MeshoptStream(packed, slice(packed)), stride).size());
    else
      views_.emplace_back(slice(view), stride);
  }
}

}  // namespace twinlight::gltf
