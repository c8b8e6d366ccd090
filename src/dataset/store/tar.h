// The pax form of tar (POSIX.1-2001), with no owner and no time, so that its bytes are always the same.
#pragma once

#include "dataset/store/plain_file.h"

namespace twinlight::dataset {

void add_to_tar(PlainFile& tar, const std::string& name, ByteSpan bytes);
void end_tar(PlainFile& tar);

}  // namespace twinlight::dataset
