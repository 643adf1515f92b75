# make lint checks a git checkout. FILES="gst/plugin.c quickstart" checks some.
FILES = $(shell git -C $(srcdir) ls-files)
lint_venv = tests/lint/venv
linters = $(abs_builddir)/$(lint_venv)/bin

EXTRA_DIST += .clang-format .clang-tidy cuda/.clang-tidy \
	tests/lint/requirements.txt

lint_c = $(filter %.c %.h %.cu %.cuh,$(FILES))
lint_python = $(filter %.py,$(FILES))
lint_shell = $(filter %.sh quickstart .ci/run,$(FILES))

# Headers are checked with the files that include them.
if HAVE_CUDA
lint_units = $(filter %.c %.cu,$(FILES))
else
lint_units = $(filter-out cuda/% %-cuda.c %/embed.c,$(filter %.c,$(FILES)))
endif

lint: lint-format lint-shell lint-python lint-tidy

$(lint_venv)/installed: $(srcdir)/tests/lint/requirements.txt
	$(AM_V_GEN)$(PYTHON) -m venv --clear $(lint_venv)
	$(AM_V_at)$(linters)/pip install --quiet --disable-pip-version-check \
		--requirement $<
	$(AM_V_at)touch $@

lint-format: $(lint_venv)/installed
	$(AM_V_at)cd $(srcdir) && echo $(lint_c) | \
		xargs -r $(linters)/clang-format --dry-run --Werror

lint-shell:
	$(AM_V_at)cd $(srcdir) && echo $(lint_shell) | \
		xargs -r shellcheck --external-sources

lint-python: $(lint_venv)/installed conformance-tools
	$(AM_V_at)cd $(srcdir) && for check in 'ruff check' 'ruff format --check' \
		'mypy --python-executable $(abs_builddir)/$(conformance_venv)/bin/python'; \
	do echo $(lint_python) | xargs -r $(linters)/$$check || exit; done

# A target for each file lets make -j share them out.
lint-tidy: $(lint_venv)/installed
	$(AM_V_at)$(MAKE) --no-print-directory --keep-going lint-units \
		$(lint_units:%=tidy/%)

lint-units:
	@:

tidy = $(linters)/clang-tidy --quiet $(srcdir)/$(@:tidy/%=%) -- $(DEFS)

tidy/%.c:
	$(AM_V_at)$(tidy) $(test_cppflags) $(kernel_flags) -Wno-unknown-pragmas

# At full depth, the analyser spends minutes on the instances of a template.
tidy/%.cu:
	$(AM_V_at)$(tidy) $(AM_CPPFLAGS) -std=c++20 --cuda-host-only \
		--cuda-path=$(cuda_home) -nocudalib -Wno-unknown-cuda-version \
		-Xclang -analyzer-config -Xclang max-nodes=2000

.PHONY: lint lint-format lint-python lint-shell lint-tidy lint-units
