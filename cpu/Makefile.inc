noinst_LTLIBRARIES += libcpu.la libportable.la
libcpu_la_LIBADD = libportable.la
libcpu_la_SOURCES = \
	cpu/analyse.c \
	cpu/backend.c \
	cpu/backend.h \
	cpu/blur.c \
	cpu/code-table.c \
	cpu/code-table.h \
	cpu/kernels.h \
	cpu/lane.c \
	cpu/lane.h \
	cpu/lifter.c \
	cpu/lifter.h \
	cpu/pack.c \
	cpu/predict.c \
	cpu/reduce.c \
	cpu/resample.c \
	cpu/slice-cache.c \
	cpu/slice-cache.h \
	cpu/synthesise.c \
	cpu/synthesiser.c \
	cpu/synthesiser.h \
	cpu/unpack.c \
	cpu/unpack.h \
	cpu/upsample.c

# The kernels are built once for each instruction set. They need -O3.
kernel_flags = $(AM_CFLAGS) -fopenmp-simd 
kernel_sources = \
	cpu/kernels/blur.c \
	cpu/kernels/pack.c \
	cpu/kernels/predict.c \
	cpu/kernels/reduce.c \
	cpu/kernels/remap.c \
	cpu/kernels/tier.c \
	cpu/kernels/tier.h \
	cpu/kernels/unpack.c \
	cpu/kernels/wavelet.c \
	cpu/kernels/weave.c

libportable_la_SOURCES = $(kernel_sources)
libportable_la_CFLAGS = $(kernel_flags)

if X86_64
noinst_LTLIBRARIES += libavx2.la libavx512.la
libcpu_la_LIBADD += libavx2.la libavx512.la
avx2_flags = -mavx2 -mbmi -mbmi2 -mlzcnt -mmovbe -mtune=haswell

libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(kernel_flags) $(avx2_flags) -DVC2_BUILD_AVX2

libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(kernel_flags) $(avx2_flags) -DVC2_BUILD_AVX512 \
	-mavx512bw -mavx512cd -mavx512dq -mavx512vl -mtune=icelake-server \
	-mprefer-vector-width=512
endif
