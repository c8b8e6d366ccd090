twinlight_kernels(
  EXACT build.cpp presplit.cpp order.cpp copies.cpp hploc.cpp reinsert.cpp binary_tree.cpp collapse.cpp
        compressed/write.cpp remove.cpp
  CPU cpu/write.cpp cpu/walk.cpp cpu/bundle.cpp)
