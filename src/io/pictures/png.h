// Writes PNG on all cores, in bounded memory. The bytes do not depend on the number of threads.
#pragma once

#include "io/pictures/integer_rows.h"

namespace twinlight {

void write_png(ByteSink& file, const IntegerRows& rows);

}  // namespace twinlight
