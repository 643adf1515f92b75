# The tests link the elements too, to reach the stages behind them.
noinst_LTLIBRARIES += libelements.la
libelements_la_CPPFLAGS = $(AM_CPPFLAGS) $(GST_CFLAGS) $(CUDA_CFLAGS)
libelements_la_LIBADD = libcpu.la libcodec.la $(GST_LIBS)
libelements_la_SOURCES = \
	gst/gstvc2.c \
	gst/gstvc2.h \
	gst/gstvc2basefilter.c \
	gst/gstvc2basefilter.h \
	gst/gstvc2coefficients.c \
	gst/gstvc2coefficients.h \
	gst/gstvc2container.c \
	gst/gstvc2container.h \
	gst/gstvc2dec.c \
	gst/gstvc2decoding.c \
	gst/gstvc2decoding.h \
	gst/gstvc2device.c \
	gst/gstvc2device.h \
	gst/gstvc2enc.c \
	gst/gstvc2encoding.c \
	gst/gstvc2encoding.h \
	gst/gstvc2entropydec.c \
	gst/gstvc2entropyenc.c \
	gst/gstvc2features.c \
	gst/gstvc2features.h \
	gst/gstvc2filter.c \
	gst/gstvc2formats.c \
	gst/gstvc2formats.h \
	gst/gstvc2gpu.h \
	gst/gstvc2helpers.c \
	gst/gstvc2helpers.h \
	gst/gstvc2index.c \
	gst/gstvc2index.h \
	gst/gstvc2input.c \
	gst/gstvc2input.h \
	gst/gstvc2memory.c \
	gst/gstvc2memory.h \
	gst/gstvc2overlap.c \
	gst/gstvc2overlap.h \
	gst/gstvc2parse-demuxer.c \
	gst/gstvc2parse-output.c \
	gst/gstvc2parse-seek.c \
	gst/gstvc2parse.c \
	gst/gstvc2parse.h \
	gst/gstvc2reorder.c \
	gst/gstvc2reorder.h \
	gst/gstvc2stage.c \
	gst/gstvc2stage.h \
	gst/gstvc2stamps.c \
	gst/gstvc2stamps.h \
	gst/gstvc2timeline.c \
	gst/gstvc2timeline.h \
	gst/gstvc2totals.c \
	gst/gstvc2typefind.c \
	gst/gstvc2watchdog.c \
	gst/gstvc2watchdog.h \
	gst/gstvc2wavelet.c

if HAVE_CUDA
libelements_la_SOURCES += gst/gstvc2gpu-cuda.c
libelements_la_LIBADD += libcuda-host.la
else
libelements_la_SOURCES += gst/gstvc2gpu-none.c
endif

plugin_LTLIBRARIES = libgstvc2.la
libgstvc2_la_SOURCES = gst/plugin.c
libgstvc2_la_CPPFLAGS = $(libelements_la_CPPFLAGS) -DPACKAGE='"$(PACKAGE)"'
libgstvc2_la_LIBADD = libelements.la
libgstvc2_la_LDFLAGS = -module -avoid-version -Wl,--no-undefined \
	-export-symbols-regex '^gst_plugin_vc2_(get_desc|register)$$'

install-data-hook:
	rm -f '$(DESTDIR)$(plugindir)/libgstvc2.la'
	@case ':$(GST_SYSTEM_PLUGIN_DIR):'"$$GST_PLUGIN_PATH:" in \
	*':$(plugindir):'*) ;; \
	*) echo 'GStreamer does not look in $(plugindir). To make it:'; \
	   echo '  export GST_PLUGIN_PATH=$(plugindir)' ;; \
	esac

uninstall-local:
	rm -f '$(DESTDIR)$(plugindir)/libgstvc2.so'
