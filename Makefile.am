ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE -DGST_USE_UNSTABLE_API $(GLIB_CFLAGS) \
	$(SANITIZER_FLAGS)
# Damaged streams overflow, and must do so alike on every back end.
AM_CFLAGS = -std=gnu23 -fwrapv -fvisibility=hidden -pthread $(warnings)
warnings = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter
if WERROR
warnings += -Werror
endif

noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_DIST = autogen.sh $(wildcard $(addprefix $(srcdir)/,README.md NEWS docs))

include codec/Makefile.inc
include cpu/Makefile.inc
include cuda/Makefile.inc
include debian/Makefile.inc
include gst/Makefile.inc
include tests/Makefile.inc
include tests/bench/Makefile.inc
include tests/conformance/Makefile.inc
include tests/examples/Makefile.inc
include tests/lint/Makefile.inc
include tests/quickstart/Makefile.inc
include tests/fuzz/Makefile.inc
