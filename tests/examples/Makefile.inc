check_PROGRAMS += tests/examples/player
tests_examples_player_CPPFLAGS = $(test_cppflags)
tests_examples_player_LDADD = $(GST_TEST_LIBS)
tests_examples_player_SOURCES = tests/examples/player.c $(sanitizer_sources)

if HAVE_CUDA
check_PROGRAMS += tests/examples/embed
tests_examples_embed_CPPFLAGS = $(test_cppflags)
tests_examples_embed_LDADD = $(GST_TEST_LIBS)
tests_examples_embed_SOURCES = tests/examples/embed.c $(sanitizer_sources)
endif
