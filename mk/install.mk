# Installing, and the release tarball. docs/install.md is the guide.

## PREFIX=DIR where to install (default /usr/local)
## DESTDIR=DIR put this before every installed path, to build a package
PREFIX ?= /usr/local
INSTALL_COMMAND = DESTDIR=$(call quote,$(DESTDIR)) PREFIX=$(call quote,$(PREFIX)) \
	mk/install.sh $@ $(BIN) $(LIBRARY) $(OBJ)/lacuna.pc $(TOOLS)

.PHONY: install uninstall dist
install: tools $(OBJ)/lacuna.pc ## install the tools, their man pages and completion, and the library
	@$(INSTALL_COMMAND)

uninstall: ## remove what install put there
	@$(INSTALL_COMMAND)

# All but the prefix. The library is static, so a program links what it needs of the others.
PKG_CONFIG_LINES = 'Name: lacuna' 'Description: Fill the gaps in panel and map data' \
	'Version: $(VERSION)' \
	'Cflags: -I$${prefix}/include/lacuna -D_DEFAULT_SOURCE -fopenmp $(subst -isystem ,-I,$(LIBRARY_INCLUDES))' \
	'Libs: -L$${prefix}/lib -llacuna $(LIBRARIES) -fopenmp $(filter -fsan%,$(SANITIZERS))'
$(OBJ)/lacuna.pc: Makefile mk/build.mk mk/install.mk
	@$(call whole,printf '%s\n' $(PKG_CONFIG_LINES))
tools: $(OBJ)/lacuna.pc

dist: ## pack the sources as lacuna-VERSION.tar.gz
	@mk/dist.sh lacuna-$(VERSION)
