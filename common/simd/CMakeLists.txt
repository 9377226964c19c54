find_package(hwy REQUIRED GLOBAL)
rigcast_library(simd PUBLIC hwy::hwy)

# Kernels are compiled for AVX-512, AVX2, NEON and plain C++. Two doubles without fused
# multiply-add gain too little to build and test, and scalable vectors cannot be kept in structs.
set(disabled HWY_SSSE3 HWY_SSE4 HWY_SVE HWY_SVE2 HWY_SVE_256 HWY_SVE2_128 HWY_RVV)
if(hwy_VERSION VERSION_GREATER_EQUAL 1.1)
  # The later kinds of AVX-512 add nothing for doubles.
  list(APPEND disabled HWY_SSE2 HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR)
endif()
list(JOIN disabled | disabled)
target_compile_definitions(rigcast-lib-simd PUBLIC "HWY_DISABLED_TARGETS=(${disabled})")
