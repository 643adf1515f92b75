dnl Prints the flags with which nvcc works, or fails. It refuses a GCC that is
dnl newer than itself, so its own host code may need an older one.
AC_DEFUN([VC2_TRY_NVCC], [(
  for host in "" g++-15 g++-14 g++-13 g++-12; do
    "$NVCC" -std=c++20 ${host:+-ccbin $host} $NVCCFLAGS -x cu -c /dev/null \
      -o conftest.o >&AS_MESSAGE_LOG_FD 2>&1 && echo "${host:+-ccbin $host}" && exit
  done
  exit 1)])

dnl Looks for the CUDA Toolkit. Sets have_cuda, and no_cuda_reason if that is no.
AC_DEFUN([VC2_CHECK_CUDA], [
  AC_REQUIRE([PKG_PROG_PKG_CONFIG])
  AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--without-cuda], [build a CPU-only plugin])])
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([NVCCFLAGS], [more flags for the CUDA compiler])
  AC_ARG_VAR([CUDA_ARCHS], [nvcc flags that choose the cards to build for])

  dnl Code for 8.0 also runs on 8.x, and later cards compile the PTX.
  : ${CUDA_ARCHS="-gencode arch=compute_75,code=sm_75 -gencode arch=compute_75,code=sm_80 -gencode arch=compute_90,code=sm_90 -gencode arch=compute_90,code=compute_90"}

  have_cuda=no
  no_cuda_reason="--without-cuda was given"
  AS_IF([test "$with_cuda" != no], [
    AC_PATH_PROG([NVCC], [nvcc], [],
      [$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:/opt/cuda/bin])
    AS_IF([test -z "$NVCC"], [no_cuda_reason="nvcc was not found"],
      [! NVCC_HOST=$( VC2_TRY_NVCC )],
      [no_cuda_reason="$NVCC is older than CUDA 12, or has no g++ that it supports"],
      [! $PKG_CONFIG --exists gstreamer-cuda-1.0],
      [no_cuda_reason="gstreamer-cuda-1.0 was not found"],
      [have_cuda=yes])
    AS_IF([test "$with_cuda$have_cuda" = yesno], [AC_MSG_ERROR([$no_cuda_reason])])
  ])

  AS_IF([test "$have_cuda" = yes], [
    AC_DEFINE([HAVE_CUDA], [1], [Whether the CUDA back end is built])
    cuda_home=$(dirname "$(dirname "$(readlink -f "$NVCC")")")
    AS_IF([test "$cuda_home" != /usr], [CUDA_CFLAGS="-isystem $cuda_home/include"])
    CUDA_LIBS="-L$cuda_home/lib64 -lcudart_static -ldl -lrt -lpthread"
  ])
  AC_SUBST([cuda_home])
  AC_SUBST([NVCC_HOST])
  AC_SUBST([CUDA_CFLAGS])
  AC_SUBST([CUDA_LIBS])
  AM_CONDITIONAL([HAVE_CUDA], [test "$have_cuda" = yes])
])
