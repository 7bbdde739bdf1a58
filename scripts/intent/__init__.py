"""The classifiers of questions."""
