# Installing, and the release tarball. docs/install.md is the guide.

## PREFIX=DIR where to install (default /usr/local)
## DESTDIR=DIR put this before every installed path, to build a package
PREFIX ?= /usr/local
INSTALL_COMMAND = DESTDIR=$(call quote,$(DESTDIR)) PREFIX=$(call quote,$(PREFIX)) \
	LIBRARIES='$(SHARED_LIBRARY) $(MODULES)' mk/install.sh $@ $(VERSION) $(BIN) $(TOOLS)

.PHONY: install uninstall dist
install: tools ## install the tools, their man pages and completion, and the library
	@$(INSTALL_COMMAND)

uninstall: ## remove what install put there
	@$(INSTALL_COMMAND)

dist: ## pack the sources as lacuna-VERSION.tar.gz
	@mk/dist.sh lacuna-$(VERSION)
