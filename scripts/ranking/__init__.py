"""The scorer of sentences, and the calibration of `fit`."""
