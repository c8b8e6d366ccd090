#include "shading/cuda/hardware_textures.cuh"

#include <map>

namespace twinlight {
namespace {

cudaTextureAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::repeat) return cudaAddressModeWrap;
  return wrap == Wrap::clamp ? cudaAddressModeClamp : cudaAddressModeMirror;
}

auto copy_levels(Device& device, const TextureLayout& layout, const u32* texels) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaMipmappedArray_t levels = nullptr;
  check(cudaMallocMipmappedArray(&levels, &format, make_cudaExtent(layout.width, layout.height, 0),
                                 layout.last_level + 1));
  Owned<cudaMipmappedArray_t, cudaFreeMipmappedArray> owner(levels);
  for (int level = 0; level <= layout.last_level; ++level) {
    cudaArray_t array = nullptr;
    check(cudaGetMipmappedArrayLevel(&array, levels, level));
    const size_t row_bytes = layout.width_at(level) * sizeof(u32);
    check(cudaMemcpy2DToArrayAsync(array, 0, 0, texels + layout.first_texel[level], row_bytes, row_bytes,
                                   layout.height_at(level), cudaMemcpyDeviceToDevice, device.stream()));
  }
  return owner;
}

TextureObject make_object(cudaMipmappedArray_t levels, const TextureLayout& layout) {
  cudaResourceDesc resource = {.resType = cudaResourceTypeMipmappedArray};
  resource.res.mipmap.mipmap = levels;
  const cudaTextureDesc filtering = {
      .addressMode = {address_mode(layout.wrap_u), address_mode(layout.wrap_v)},
      .filterMode = layout.nearest ? cudaFilterModePoint : cudaFilterModeLinear,
      .readMode = cudaReadModeNormalizedFloat,
      .sRGB = layout.is_srgb,
      .normalizedCoords = true,
      .maxAnisotropy = layout.nearest ? 1u : u32(kMaxAnisotropy),
      .mipmapFilterMode = cudaFilterModeLinear,
      .maxMipmapLevelClamp = float(layout.last_level),
      .disableTrilinearOptimization = true};
  return {resource, filtering};
}

}  // namespace

FilteredTextures::FilteredTextures(Device& device, const Textures& textures) {
  std::map<u32, cudaMipmappedArray_t> copies;  // by their first texel: textures may share an image
  std::vector<cudaTextureObject_t> handles;
  for (const TextureLayout& layout : textures.layouts()) {
    cudaMipmappedArray_t& levels = copies[layout.first_texel[0]];
    if (!levels) levels = arrays_.emplace_back(copy_levels(device, layout, textures.view().texels)).get();
    handles.push_back(objects_.emplace_back(make_object(levels, layout)).handle());
  }
  handles_ = Buffer<cudaTextureObject_t>(device, handles);
}

}  // namespace twinlight
