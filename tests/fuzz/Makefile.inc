check_PROGRAMS += tests/fuzz/compare tests/fuzz/seeds
tests_fuzz_compare_LDADD = $(test_libs)
tests_fuzz_seeds_LDADD = $(test_libs)

# make fuzz builds the libFuzzer targets apart from the rest, since they need
# clang, and runs each. What they learn stays in their corpus; add any streams.
FUZZ_CC = clang-22
FUZZ_SECONDS = 20
FUZZ_FLAGS = -seed=1 -max_len=32768 -timeout=60 -print_final_stats=1

fuzz_dir = tests/fuzz/build
fuzz_runs = fuzz-parser fuzz-decoder
fuzz_sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all
fuzz_compile = $(MKDIR_P) $(@D) && $(FUZZ_CC) $(AM_CPPFLAGS) -std=gnu23 \
	-fwrapv -g -O1 $(fuzz_sanitizers) -fsanitize=fuzzer-no-link -MMD -MP \
	-c $< -o $@

fuzz_objects = $(patsubst %.c,$(fuzz_dir)/%.o,$(filter %.c, \
	$(libcodec_la_SOURCES) $(libcpu_la_SOURCES) $(kernel_sources) \
	$(fuzz_tier_sources) tests/support/spans.c tests/support/transcript.c))
if X86_64
fuzz_tier_sources = $(kernel_sources:%=avx2/%) $(kernel_sources:%=avx512/%)
endif

# Tracing each comparison of samples is slow, and leads nowhere new.
$(fuzz_dir)/cpu/%.o: cpu/%.c
	$(AM_V_CC)$(fuzz_compile) -fno-sanitize-coverage=trace-cmp
$(fuzz_dir)/avx2/%.o: %.c
	$(AM_V_CC)$(fuzz_compile) -fno-sanitize-coverage=trace-cmp \
		$(filter -m% -DVC2%,$(libavx2_la_CFLAGS))
$(fuzz_dir)/avx512/%.o: %.c
	$(AM_V_CC)$(fuzz_compile) -fno-sanitize-coverage=trace-cmp \
		$(filter -m% -DVC2%,$(libavx512_la_CFLAGS))
$(fuzz_dir)/%.o: %.c
	$(AM_V_CC)$(fuzz_compile)
-include $(fuzz_objects:.o=.d)

$(fuzz_runs:%=$(fuzz_dir)/%): $(fuzz_dir)/fuzz-%: \
		$(fuzz_dir)/tests/fuzz/%.o $(fuzz_objects)
	$(AM_V_CCLD)$(FUZZ_CC) $(fuzz_sanitizers) -fsanitize=fuzzer $^ \
		$(GLIB_LIBS) -lm $(LDFLAGS) -o $@

$(fuzz_runs): %: $(fuzz_dir)/% tests/fuzz/seeds$(EXEEXT)
	$(MKDIR_P) $<-corpus
	tests/fuzz/seeds $<-corpus
	G_SLICE=always-malloc $< $(FUZZ_FLAGS) -max_total_time=$(FUZZ_SECONDS) \
		-artifact_prefix=$<- $<-corpus

fuzz: $(fuzz_runs)

clean-fuzz:
	rm -rf $(fuzz_dir)
clean-local: clean-fuzz

.PHONY: fuzz $(fuzz_runs) clean-fuzz

EXTRA_DIST += tests/fuzz/decoder.c tests/fuzz/parser.c tests/fuzz/target.h
