commands += setup

## make setup [demo|test|lint|bench|legacy]: install what is missing, for the samples or for that command
setup:
	@MAKE='$(MAKE)' CXX=$(call clkit_quote,$(CXX)) sh tools/setup/setup.sh $(clkit_bin:./%=%) '$(clkit_arch)' \
	  $(filter-out setup,$(setup_for))
