# On macOS: Homebrew's libraries, and GNU's forms of the commands that the scripts use.

BREW := $(shell brew --prefix 2>/dev/null)
ifdef BREW
SHELL := $(BREW)/bin/bash
# $(call brew_path,FORMULAS,FOLDER) gives that folder of each, ready to go before a search path.
brew_path = $(subst : ,:,$(1:%=$(BREW)/opt/%/$2:))
export PATH := $(call brew_path,coreutils findutils gawk gnu-sed gnu-tar gnu-time grep make,libexec/gnubin)$(PATH)
export PATH := $(call brew_path,lua@5.4,bin)$(BREW)/bin:$(PATH)
override PKG_CONFIG_PATH := $(PKG_CONFIG_PATH):$(call brew_path,libarchive lua@5.4 openblas zlib,lib/pkgconfig)
override CPPFLAGS += -isystem $(BREW)/include -isystem $(BREW)/opt/libomp/include
override LDFLAGS += -L$(BREW)/lib -L$(BREW)/opt/libomp/lib
endif
