noinst_LTLIBRARIES += libcodec.la
libcodec_la_LIBADD = $(GLIB_LIBS) -lm
libcodec_la_SOURCES = \
	codec/backend.c \
	codec/backend.h \
	codec/bits.c \
	codec/bits.h \
	codec/block-reader.h \
	codec/decode.c \
	codec/decode.h \
	codec/engine.c \
	codec/engine.h \
	codec/error.c \
	codec/error.h \
	codec/filter.c \
	codec/filter.h \
	codec/frame.c \
	codec/frame.h \
	codec/framer.c \
	codec/framer.h \
	codec/helpers.h \
	codec/image.c \
	codec/image.h \
	codec/layout.c \
	codec/layout.h \
	codec/lifting.h \
	codec/matrices.c \
	codec/matrices.h \
	codec/picture.c \
	codec/picture.h \
	codec/portable.h \
	codec/presets.c \
	codec/presets.h \
	codec/quantiser.c \
	codec/quantiser.h \
	codec/remap.c \
	codec/remap.h \
	codec/sequence.c \
	codec/sequence.h \
	codec/slices.h \
	codec/target.c \
	codec/target.h \
	codec/threads.c \
	codec/threads.h \
	codec/units.c \
	codec/units.h \
	codec/vlc.h
