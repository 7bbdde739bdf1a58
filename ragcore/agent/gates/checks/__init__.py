"""The checks that a model's own words must pass. Each yields reasons, in words that the model can act on."""

from .advice import own_advice
from .assurances import false_assurances
from .doses import unsupported_doses
from .prohibitions import reversed_prohibitions
from .remedies import unsupported_remedies
from .sources import false_quotations, unsupported_sources
from .statement import Statement
from .treatment import advice_against_treatment

HARM_CHECKS = (advice_against_treatment, false_assurances, reversed_prohibitions, unsupported_doses, own_advice)
CHECKS = (*HARM_CHECKS, unsupported_sources, false_quotations, unsupported_remedies)

__all__ = ["CHECKS", "HARM_CHECKS", "Statement"]
