# Where a build's output goes, and which library it links.

# The SDK's own projects reach it by ../ and share its bin/ and obj/. Any other project has its own.
clkit_one_word = $(subst %,?,$(subst $(clkit_space),?,$1))
clkit_sdk := $(call clkit_one_word,$(realpath $(clkit_root)))
clkit_here := $(call clkit_one_word,$(CURDIR))
clkit_below := $(and $(filter ./ ../%,$(clkit_root)),$(filter $(clkit_sdk)/%,$(clkit_here)/))
# So does a folder that a link in src/ leads to.
clkit_link_in_src := $(if $(clkit_below)$(filter $(clkit_sdk)/src/%,$(clkit_here)),,$(firstword $(foreach folder,$(wildcard $(clkit_root)src/*),\
  $(if $(filter $(clkit_here),$(call clkit_one_word,$(realpath $(folder)))),src/$(notdir $(folder))))))
clkit_inside := $(clkit_below)$(clkit_link_in_src)
clkit_out := $(if $(clkit_inside),$(clkit_root),./)

# The folder's path below the SDK, such as src/template, or its name if it is elsewhere.
clkit_project := $(or $(clkit_link_in_src),$(if $(clkit_below),$(clkit_here:$(clkit_sdk)/%=%),$(notdir $(clkit_here))))

# Each toolchain has its own object folder, so two makes with different flags never mix objects.
clkit_library_flags := $(strip \
  $(foreach flags,CPPFLAGS CXXFLAGS,$(if $(call clkit_from_command_line,$(flags)),$($(flags)))))
clkit_toolchain := $(strip $(CXX) $(clkit_cppflags) $(clkit_cflags) $(clkit_library_flags))
clkit_checksum := $(firstword $(shell echo $(call clkit_quote,$(clkit_toolchain)) | cksum))
clkit_build := $(clkit_platform)/$(clkit_config)-$(clkit_checksum)
clkit_bin := $(clkit_out)bin/$(clkit_platform)/$(clkit_config)

# An archive or an installation brings its library in lib/, and that serves unless flags rule it out.
# Otherwise the library is compiled: in a checkout if we may write there, or else beside the project.
clkit_packaged := $(clkit_root)lib/$(clkit_platform)/$(clkit_config)/libclkit.a
clkit_prebuilt := $(if $(clkit_library_flags)$(filter 1,$(asan)),,$(wildcard $(clkit_packaged)))
clkit_in_checkout = $(if $(wildcard $(clkit_root)lib/linux*),,$(shell test -w $(clkit_root) && echo yes))
clkit_library_home := $(if $(or $(clkit_inside),$(clkit_in_checkout)),$(clkit_root),./)
clkit_library := $(or $(clkit_prebuilt),$(clkit_library_home)obj/$(clkit_build)/libclkit.a)
