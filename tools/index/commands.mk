commands += index

## make index: write docs/samples.md from the first lines of each sample's README
index:
	@sh tools/index/index.sh $(notdir $(samples)) >docs/samples.md.tmp && mv docs/samples.md.tmp docs/samples.md
