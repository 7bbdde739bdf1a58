"""The three Self-RAG gates: need, relevance and support."""
