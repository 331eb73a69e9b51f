# Builds for other machines. They use the rules of build.mk, each in a folder of its own.

MACOS_CC := zig cc -target aarch64-macos
WINDOWS_CC := x86_64-w64-mingw32-gcc
ANOTHER_BUILD = --no-print-directory SANITIZE=
export ZIG_GLOBAL_CACHE_DIR := $(CURDIR)/build/zig
export ZIG_LOCAL_CACHE_DIR := $(CURDIR)/build/zig

.PHONY: portable portable-macos portable-windows windows-example core-objects all-objects aarch64
portable: portable-macos portable-windows ## compile everything for macOS on ARM, and the core for Windows

# bindings/r/rules.mk, which is read later, names the R package's own sources.
core-objects: $$(call objects_of,$(CORE_SOURCES) $$(BINDING_SOURCES))
$(OBJ)/bindings/%.o: COMPILE += $(BINDING_INCLUDES)
all-objects: core-objects $(call objects_of,$(COMMON_SOURCES) $(wildcard tools/*.c tools/*/*.c))

portable-macos: build/macos/include $$(GENERATED)
	@$(MAKE) $(ANOTHER_BUILD) BUILD=macos CC='$(MACOS_CC)' CFLAGS='-O0 -g0 -fno-sanitize=undefined' \
		CPPFLAGS='-isystem $<' STRICT=1 all-objects

# MinGW's own isnan converts to float.
portable-windows: $$(GENERATED)
	@$(MAKE) $(ANOTHER_BUILD) BUILD=windows CC='$(WINDOWS_CC)' CFLAGS='-O0 -Wno-float-conversion' \
		STRICT=1 require_libraries= core-objects

# Only on Windows itself, where MSYS2 has a BLAS to link.
windows-example: portable-windows
	$(WINDOWS_CC) -Icommon examples/impute-array.c $(CORE_SOURCES:%.c=build/windows/%.o) \
		-fopenmp -pthread $(BLAS) -o build/windows/example.exe

# Our libraries' headers lie among the C library's, which a build for macOS must not see.
BORROWED_HEADERS := zlib.h zconf.h readstat.h archive.h archive_entry.h lua5.4-deb-multiarch.h
build/macos/include: mk/portable.mk
	@rm -rf $@ && mkdir -p $@
	@printf '#include <%s>\n' $(BORROWED_HEADERS) | $(CC) $(CPPFLAGS) -M -MG -x c - | tr ' ' '\n' | \
		grep $(BORROWED_HEADERS:%=-e '/%$$') | sort -u | xargs -I {} cp {} $@

# For tests/peers/machines.sh, which runs these tools under qemu.
ARM := $(CURDIR)/build/arm64-root
ARM_LIBRARIES := $(ARM)/usr/lib/aarch64-linux-gnu
build/arm64-root:
	mk/sysroot.sh arm64 $@ zlib1g-dev liblua5.4-dev libopenblas-serial-dev libgomp1

aarch64: | build/arm64-root $$(GENERATED)
	@PKG_CONFIG_SYSROOT_DIR='$(ARM)' \
	PKG_CONFIG_LIBDIR='$(ARM_LIBRARIES)/pkgconfig:$(ARM_LIBRARIES)/openblas-serial/pkgconfig' \
	$(MAKE) $(ANOTHER_BUILD) BUILD=aarch64 CC=aarch64-linux-gnu-gcc CFLAGS=-O3 WITHOUT=readstat \
		CPPFLAGS='--sysroot=$(ARM)' LDFLAGS='--sysroot=$(ARM) -Wl,-rpath-link,$(ARM_LIBRARIES)' tools
