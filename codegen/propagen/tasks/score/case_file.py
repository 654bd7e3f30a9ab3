from propagen.cases.files import CaseFile
from propagen.cases.files import open_file as open_cases

__all__ = ["CaseFile", "open_cases"]
