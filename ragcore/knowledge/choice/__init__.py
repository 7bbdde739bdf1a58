"""Weighing the statements of a multiple-choice question. See docs/exam-questions.md."""
