EXTRA_DIST += \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/rules \
	debian/source/format

# Builds from a copy of the sources, so that the package lands here.
deb: distdir
	cd $(distdir) && env -u MAKEFLAGS -u MAKELEVEL CC='$(CC)' \
		dpkg-buildpackage --build=binary --no-sign
	rm -rf $(distdir)

.PHONY: deb
