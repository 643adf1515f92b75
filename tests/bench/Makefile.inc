check_PROGRAMS += tests/bench/bench
tests_bench_bench_CPPFLAGS = $(test_cppflags)
tests_bench_bench_LDADD = tests/libsupport.la libelements.la $(GST_TEST_LIBS)
tests_bench_bench_SOURCES = \
	tests/bench/bench.c \
	tests/bench/bench.h \
	tests/bench/files.c \
	tests/bench/foreign.c \
	tests/bench/interfaces.c \
	tests/bench/peers.c \
	tests/bench/pictures.c \
	tests/bench/pipelines.c \
	tests/bench/rivals.c \
	tests/bench/stages.c \
	tests/bench/width.c
EXTRA_DIST += tests/bench/chart.py

# make bench BENCH="--picture photo.jpg stages" passes options and sections.
bench: tests/bench/bench$(EXEEXT) libgstvc2.la
	@$(test_environment) tests/bench/bench $(BENCH)

.PHONY: bench
