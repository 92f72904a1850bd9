EXECUTABLE := clkit-browser

libraries := libmicrohttpd md4c-html nlohmann_json
ifeq ($(shell pkg-config --exists $(libraries) 2>/dev/null && echo found),found)
CPPFLAGS += $(shell pkg-config --cflags $(libraries))
LDLIBS += $(shell pkg-config --libs $(libraries))
CXXFLAGS += -O0  # it only waits, and the JSON library's templates are slow to optimise
include ../../common.mk
else
all lint:
	@echo 'Skipping the browser: `make setup browse` installs the packages that it needs.'
endif
