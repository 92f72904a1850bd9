# The variables that users type after `make`.

# Words this common may be in the environment for another reason, and count only on the command line.
# Not exporting them also keeps make from expanding a $ in their text.
clkit_settings := arch args csv draft from name only rigs seconds setup_for static EXECUTABLE KIND LIBRARIES USES
$(foreach setting,$(clkit_settings),\
  $(if $(filter environment,$(origin $(setting))),$(eval undefine $(setting))))
unexport $(foreach setting,$(clkit_settings),$(if $(filter undefined,$(origin $(setting))),,$(setting)))

# A switch with a value such as "yes" would otherwise be off without a word.
$(foreach switch,asan dbg draft static,$(if $(filter-out 0 1,$($(switch))),\
  $(error $(switch)=$($(switch)): write $(switch)=1 to turn it on)))
