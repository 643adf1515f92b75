PYTHON = python3
conformance_venv = tests/conformance/venv
conformance_cases = tests/conformance/cases

EXTRA_DIST += \
	pyproject.toml \
	tests/conformance/formats.py \
	tests/conformance/generate.py \
	tests/conformance/requirements.txt \
	tests/conformance/run.py

# The BBC's tools. Once they are here, make check uses the validator too.
conformance-tools: $(conformance_venv)/installed

$(conformance_venv)/installed: $(srcdir)/tests/conformance/requirements.txt
	$(AM_V_GEN)$(PYTHON) -m venv --clear $(conformance_venv)
	$(AM_V_at)$(conformance_venv)/bin/pip install --quiet --no-deps \
		--disable-pip-version-check --requirement $<
	$(AM_V_at)touch $@

# CONFORMANCE_FLAGS may hold --backend and --jobs.
run_conformance = $(test_environment) $(conformance_venv)/bin/python -B \
	$(srcdir)/tests/conformance/run.py $(conformance_cases) $(CONFORMANCE_FLAGS)

conformance: conformance-tools libgstvc2.la
	$(AM_V_at)$(run_conformance)

conformance-quick: conformance-tools libgstvc2.la
	$(AM_V_at)$(run_conformance) --quick

distclean-local:
	rm -rf $(conformance_venv) $(conformance_cases) $(lint_venv)

.PHONY: conformance conformance-quick conformance-tools
