from propagen.cases.spelling import VariableNames

__all__ = ["VariableNames"]
