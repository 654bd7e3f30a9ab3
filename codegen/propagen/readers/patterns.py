"""Pieces of regular expressions that the text formats share."""

# Ends every group that `*+` or `++` repeats. It matches nothing, but without it Python
# before 3.11.5 keeps what the group's last, failed try had read.
OR_STOP = r"|(?!)."
# An escaped quote opens no string, or a run of them would be scanned once for each.
STRING = rf'"(?<![\\]")(?:[^"\\\n]|\\.{OR_STOP})*+"'
MULTILINE_STRING = rf'"(?<![\\]")(?:[^"\\]|\\[\s\S]{OR_STOP})*+"'
C_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|(?P<unclosed>\Z))"
