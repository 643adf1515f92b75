test_cppflags = $(AM_CPPFLAGS) $(GST_TEST_CFLAGS) $(CUDA_CFLAGS)
test_libs = tests/libsupport.la
if HAVE_CUDA
test_libs += libcuda-host.la
endif
test_libs += libcpu.la libcodec.la $(GST_TEST_LIBS)

# Finds the plugin that was just built, and leaves the user's registry alone.
test_environment = \
	PATH='$(GST_TOOLS_DIR)':"$$PATH":'$(abs_builddir)/$(conformance_venv)/bin' \
	GST_PLUGIN_PATH='$(abs_builddir)/.libs' \
	GST_REGISTRY='$(abs_builddir)/tests/registry.bin' \
	VC2_SOURCE_DIR='$(abs_srcdir)'
CLEANFILES += tests/registry.bin

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_CPPFLAGS = $(test_cppflags)
tests_libsupport_la_SOURCES = \
	tests/support/bit-writer.c \
	tests/support/bit-writer.h \
	tests/support/dirac-coder.c \
	tests/support/dirac-coder.h \
	tests/support/dirac-motion.c \
	tests/support/dirac-motion.h \
	tests/support/dirac-prediction.c \
	tests/support/dirac-prediction.h \
	tests/support/dirac-subbands.c \
	tests/support/dirac-subbands.h \
	tests/support/dirac-writer.c \
	tests/support/dirac-writer.h \
	tests/support/damage.c \
	tests/support/damage.h \
	tests/support/engines.c \
	tests/support/engines.h \
	tests/support/ogg-writer.c \
	tests/support/ogg-writer.h \
	tests/support/random-streams.c \
	tests/support/random-streams.h \
	tests/support/reference.c \
	tests/support/reference.h \
	tests/support/slice-writer.c \
	tests/support/slice-writer.h \
	tests/support/spans.c \
	tests/support/spans.h \
	tests/support/transcript.c \
	tests/support/transcript.h \
	tests/support/stream-writer.c \
	tests/support/stream-writer.h

# -rpath makes libtool build a shared library, though it is never installed.
check_LTLIBRARIES += tests/check/libcuda.la
tests_check_libcuda_la_SOURCES = tests/check/mock-driver.c
tests_check_libcuda_la_LDFLAGS = -rpath /nowhere -version-info 1

check_PROGRAMS = tests/check/suites
tests_check_suites_CPPFLAGS = $(test_cppflags)
tests_check_suites_LDADD = $(test_libs)
tests_check_suites_SOURCES = \
	gst/gstvc2formats.c \
	tests/check/bad-buffers.c \
	tests/check/container.c \
	tests/check/cuda-memory.c \
	tests/check/cuda-neighbours.c \
	tests/check/damage.c \
	tests/check/decoder-caps.c \
	tests/check/decoder-errors.c \
	tests/check/decoder.c \
	tests/check/dirac-containers.c \
	tests/check/dirac-live.c \
	tests/check/dirac-streams.c \
	tests/check/dirac-streams.h \
	tests/check/dirac-timing.c \
	tests/check/dirac.c \
	tests/check/devices.c \
	tests/check/encoder-element.c \
	tests/check/encoder-flight.c \
	tests/check/encoder-peers.c \
	tests/check/encoder-rate.c \
	tests/check/encoder.c \
	tests/check/encoders.h \
	tests/check/examples.c \
	tests/check/feed.c \
	tests/check/feed.h \
	tests/check/harness.c \
	tests/check/harness.h \
	tests/check/helpers-bench.c \
	tests/check/helpers-bench.h \
	tests/check/helpers-element.c \
	tests/check/helpers-negotiation.c \
	tests/check/helpers-reference.c \
	tests/check/helpers-reference.h \
	tests/check/helpers.c \
	tests/check/in-flight.c \
	tests/check/isolation.c \
	tests/check/isolation.h \
	tests/check/life-cycle.c \
	tests/check/limits.c \
	tests/check/main.c \
	tests/check/manual.c \
	tests/check/parser.c \
	tests/check/playback.c \
	tests/check/player.c \
	tests/check/player.h \
	tests/check/plugin.c \
	tests/check/programs.c \
	tests/check/programs.h \
	tests/check/seeking.c \
	tests/check/stage-runner.c \
	tests/check/stage-runner.h \
	tests/check/stages.c \
	tests/check/streams.c \
	tests/check/streams.h \
	tests/check/suites.h \
	tests/check/temporary.c \
	tests/check/temporary.h \
	tests/check/tiers.c \
	tests/check/tiers.h

if THREAD_SANITIZER
sanitizer_sources = tests/check/thread-sanitizer.c
endif
tests_check_suites_SOURCES += $(sanitizer_sources)

# GStreamer's scanner has no sanitizer, and so cannot load the plugin. Only the
# slow unwinder sees through GLib. What the libraries do through memcpy () and
# free () is ordered in ways that TSan cannot see.
if SANITIZER
test_environment += GST_REGISTRY_FORK=no G_SLICE=always-malloc \
	ASAN_OPTIONS='fast_unwind_on_malloc=0 malloc_context_size=10' \
	LSAN_OPTIONS='suppressions=$(abs_srcdir)/tests/leaks.supp' \
	TSAN_OPTIONS='ignore_interceptors_accesses=1 detect_deadlocks=0'
# Or the tests would load every installed plugin, and answer for its faults.
register_other_plugins = $(test_environment) GST_PLUGIN_PATH= \
	GST_REGISTRY_FORK=yes gst-inspect-1.0 --exists fakesink
# GST_READ_UINT32_BE () and its kin are unaligned on purpose.
test_cppflags += -fno-sanitize=alignment -DSANITIZED
endif
EXTRA_DIST += tests/leaks.supp

# make check SUITES="parser decoder" runs some.
check-local: $(check_PROGRAMS) libgstvc2.la
	$(register_other_plugins)
	$(test_environment) tests/check/suites $(SUITES)
