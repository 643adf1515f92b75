AC_INIT([gst-vc2], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects dist-xz no-dist-gzip tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
: ${CFLAGS="-g -O3"}
AC_PROG_CC([gcc-16 gcc])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert (__GNUC__ >= 16, "");]])], [],
  [AC_MSG_ERROR([$CC is not GCC 16 or later; name one in CC])])
AM_PROG_AR
LT_INIT([disable-static])

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_ARG_ENABLE([sanitizer],
  [AS_HELP_STRING([--enable-sanitizer=KIND],
    [build with a sanitizer: address (with undefined and leak) or thread])])
AS_CASE([${enable_sanitizer:-no}],
  [address], [SANITIZER_FLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"],
  [thread], [SANITIZER_FLAGS="-fsanitize=thread"],
  [no], [],
  [AC_MSG_ERROR([--enable-sanitizer takes address or thread])])
AC_SUBST([SANITIZER_FLAGS])
LDFLAGS="$LDFLAGS $SANITIZER_FLAGS"
AM_CONDITIONAL([SANITIZER], [test "${enable_sanitizer:-no}" != no])
AM_CONDITIONAL([THREAD_SANITIZER], [test "$enable_sanitizer" = thread])

gst_modules="gstreamer-1.0 >= 1.22 gstreamer-base-1.0 gstreamer-video-1.0"
VC2_CHECK_CUDA
AS_IF([test "$have_cuda" = yes], [gst_modules="$gst_modules gstreamer-cuda-1.0"])
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([GST], [$gst_modules])
PKG_CHECK_MODULES([GST_TEST],
  [$gst_modules gstreamer-check-1.0 gstreamer-app-1.0 gstreamer-controller-1.0])
PKG_CHECK_VAR([GST_SYSTEM_PLUGIN_DIR], [gstreamer-1.0], [pluginsdir])
PKG_CHECK_VAR([GST_TOOLS_DIR], [gstreamer-1.0], [toolsdir])

dnl Other people's headers get no warnings.
for flags in GLIB_CFLAGS GST_CFLAGS GST_TEST_CFLAGS; do
  eval "$flags=\$(echo \" \$$flags\" | sed 's/ -I/ -isystem /g; s/ -pthread//g')"
done

AC_ARG_WITH([plugindir],
  [AS_HELP_STRING([--with-plugindir=DIR],
    [where to install the plugin @<:@LIBDIR/gstreamer-1.0@:>@])],
  [plugindir=$withval], [plugindir='${libdir}/gstreamer-1.0'])
AC_SUBST([plugindir])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test "$have_cuda" = yes],
  [AC_MSG_NOTICE([building the CPU and CUDA back ends, with $NVCC])],
  [AC_MSG_NOTICE([building a CPU-only plugin: $no_cuda_reason])])
