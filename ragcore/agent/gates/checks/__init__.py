"""The checks that a model's own words must pass. Each yields reasons, in words that the model can act on."""

from .advice import harmful_advice
from .assurances import false_assurances
from .doses import unsupported_doses
from .prohibitions import reversed_prohibitions
from .remedies import unfit_remedies, unsupported_remedies
from .sources import false_quotations, invented_sources, unsupported_sources
from .statement import Statement

HARM_CHECKS = (false_assurances, reversed_prohibitions, unsupported_doses, harmful_advice)
CHECKS = (*HARM_CHECKS, unsupported_sources, false_quotations, unsupported_remedies)
BACKGROUND_CHECKS = (invented_sources, false_quotations, unfit_remedies)

__all__ = ["BACKGROUND_CHECKS", "CHECKS", "HARM_CHECKS", "Statement"]
