commands += fuzz

## make fuzz [only=NAME] [seconds=60]: run libFuzzer on each parser
fuzz:
	+@$(MAKE) -C tools/fuzz CXX=clang++ asan=1 CXXFLAGS='-O1 -fsanitize=fuzzer-no-link'
	@sh tools/fuzz/run.sh $(clkit_bin)/tests/fuzz $(call clkit_quote,$(or $(seconds),60)) $(call clkit_quote,$(value only))
