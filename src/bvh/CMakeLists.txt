twinlight_kernels(EXACT build.cpp presplit.cpp hploc.cpp reinsert.cpp binary_tree.cpp collapse.cpp)
