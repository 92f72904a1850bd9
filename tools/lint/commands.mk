commands += lint

linted := $(programs) $(patsubst %/Makefile,%,$(wildcard tools/*/Makefile tests/*/Makefile bench/*/Makefile))
lint_goals := $(addprefix lint/,$(sort $(linted)))
.PHONY: $(lint_goals) lint/library lint/files

## make lint: formatting, clang-tidy, warnings as errors, the kernel check, shellcheck, flake8 and mypy
lint: lint/files lint/library $(lint_goals)
	@echo 'lint: clean'

lint/files:
	@sh tools/lint/check-files.sh
	@mypy --strict --no-error-summary --cache-dir=obj/mypy $(wildcard tools/*/*.py)
	@MYPYPATH=bench mypy --strict --no-error-summary --cache-dir=obj/mypy --explicit-package-bases $(wildcard bench/*/*.py)
lint/library:
	@$(MAKE) -f shared/mk/library.mk lint
$(lint_goals): lint/%:
	@$(MAKE) -C $* lint
