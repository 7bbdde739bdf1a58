"""Writing the renderings of ragcore/lexicon/data/plain. See docs/plain.md."""
