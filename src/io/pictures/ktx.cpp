#include "io/pictures/ktx.h"

#ifdef TWINLIGHT_HAS_KTX
#include <ktx.h>

#include "io/pictures/stored_picture.h"

twinlight::Image twinlight::read_ktx2(ByteSpan bytes) {
  const auto check = [](KTX_error_code code) {
    if (code != KTX_SUCCESS) throw FileError(fmt::format("the KTX2 is broken: {}", ktxErrorString(code)));
  };
  ktxTexture2* texture = nullptr;
  check(ktxTexture2_CreateFromMemory(bytes.data(), bytes.size(), KTX_TEXTURE_CREATE_NO_FLAGS, &texture));
  const auto destroy = [](ktxTexture* one) { ktxTexture_Destroy(one); };
  const std::unique_ptr<ktxTexture, decltype(destroy)> base(ktxTexture(texture), destroy);
  check_picture_size(texture->baseWidth, texture->baseHeight);
  if (!ktxTexture2_NeedsTranscoding(texture) ||
      texture->numLayers * texture->numFaces * texture->baseDepth != 1)
    throw FileError("a KTX2 must hold one picture, in ETC1S or UASTC");
  check(ktxTexture2_TranscodeBasis(texture, KTX_TTF_RGBA32, 0));
  ktx_size_t offset = 0;
  check(ktxTexture_GetImageOffset(base.get(), 0, 0, 0, &offset));
  return copy_image(int(texture->baseWidth), int(texture->baseHeight),
                    ktxTexture_GetData(base.get()) + offset);
}
#else
twinlight::Image twinlight::read_ktx2(ByteSpan /*bytes*/) { throw FileError(kLacksKtx2); }
#endif
