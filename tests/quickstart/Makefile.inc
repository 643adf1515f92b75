EXTRA_DIST += quickstart tests/quickstart/packages.sh
CLEANFILES += quickstart.png quickstart.vc2

check_PROGRAMS += tests/quickstart/demo
tests_quickstart_demo_CPPFLAGS = $(test_cppflags)
tests_quickstart_demo_LDADD = $(GST_TEST_LIBS)
tests_quickstart_demo_SOURCES = tests/quickstart/demo.c $(sanitizer_sources)

installcheck-local: tests/quickstart/demo$(EXEEXT)
	$(register_other_plugins)
	$(test_environment) GST_PLUGIN_PATH='$(plugindir)' tests/quickstart/demo .
