"""Words that the study stores, and that the questions about it look for."""

LEVELS = ["low", "normal", "high"]  # of pressure
ALL_TYPES = "all"  # of action
WITHIN_NOISE = "within noise"  # the verdict on a difference that may well be chance
