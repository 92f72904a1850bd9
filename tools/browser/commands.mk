commands += browse docs

browser := $(clkit_bin)/clkit-browser

.PHONY: tools/browser lint/page
tools/browser: library
	+@$(make_project) $@

## make browse [port=N]: see, read and run the samples in a web browser
browse: tools/browser tools/clkit
	@[ -x $(browser) ] && exec $(browser) --clkit=$(clkit_bin)/clkit $(if $(port),--port=$(call clkit_quote,$(value port)))

## make docs: write the same pages, without Run, as a static site in dist/site
docs: tools/browser
	@[ -x $(browser) ] && $(browser) --site=dist/site

test: tools/browser

lint: lint/page
# A Node.js that is not Debian's must be told where Debian keeps eslint's modules.
lint/page:
	@NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format=unix tools/browser/page
