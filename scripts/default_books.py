"""The default library's passages, read from the pinned editions without a store."""

from ragcore import paths
from ragcore.books import Passage
from ragcore.books.catalog import read_catalog
from ragcore.books.download import Downloader
from ragcore.books.mirrors import DEFAULT_HOST
from ragcore.books.reading import read_listing
from ragcore.paths import packaged_corpus


def default_passages() -> list[Passage]:
    catalog = read_catalog(packaged_corpus())
    downloader = Downloader(paths.home() / "downloads", paths.mirror() or DEFAULT_HOST)
    files = [file for listing in catalog.listings for file in listing.files]
    for failure in downloader.fetch(files, lambda *progress: None).values():
        raise SystemExit(str(failure))
    return [
        passage for listing in catalog.listings for passage in read_listing(listing, catalog.errata, downloader.path)
    ]
