"""Bringing files, folders and catalogs into the store."""

from .report import Failure, IngestReport
from .run import Ingest

__all__ = ["Failure", "Ingest", "IngestReport"]
