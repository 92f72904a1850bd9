commands += test-portable

## make test-portable [rigs=A,B] [columns=A,B] [only=A,B]: run the samples on simulators, emulators and other drivers
test-portable:
	@$(MAKE) setup setup_for=rigs
	@"$$(sh tests/find-python.sh pytest || echo python3)" tools/rigs/run.py \
	  --rigs=$(call clkit_quote,$(value rigs)) --columns=$(call clkit_quote,$(call typed,columns)) \
	  --only=$(call clkit_quote,$(value only))
