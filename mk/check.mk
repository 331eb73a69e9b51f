# Tests, comparisons with peers, and benchmarks.

## ONLY=NAME run only the test, peer or bench files whose name starts so
## JOBS=N how many tests run at once (default: one for each core)
## QUICK=1 make bench leaves out its two runs of make all
## PEERS=DIR a conda prefix with the peers that Debian lacks: see docs/speed.md
CHECK_ENVIRONMENT = BIN=$(BIN) MIRROR=$(call quote,$(MIRROR)) PEERS=$(call quote,$(PEERS)) OFFLINE=1
scripts_in = $(filter-out %/lib.sh,$(wildcard tests/$1/$(ONLY)*.sh))
UNIT_TESTS := $(patsubst %.c,$(OBJ)/%,$(wildcard tests/unit/$(ONLY)*.c))

$(UNIT_TESTS): %: %.o $(LIBRARY)
	@$(call link,$(TEST_LIBRARIES))

.PHONY: test peers bench
test: tools $(UNIT_TESTS) ## run the tests; those on real data are skipped without it
	@$(CHECK_ENVIRONMENT) SANITIZE=$(SANITIZE) LACKS_FORMATS=$(LACKS_FORMATS) \
		tests/run.sh $(UNIT_TESTS) $(call scripts_in,commands)

peers: tools ## check results against R's packages (after make setup-dev)
	@$(CHECK_ENVIRONMENT) VERBOSE=1 tests/run.sh $(call scripts_in,peers)

bench: tools ## time each tool against its fastest peer, into results/bench.tsv
	@$(CHECK_ENVIRONMENT) tests/bench.sh $(call scripts_in,bench)
