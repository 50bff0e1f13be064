"""The built-in kinds in two groups, for callers that do not yet ask `kind_of`."""

from redraft.checks.kinds import BUILT_IN, KINDS, Property

PROPERTIES = tuple(name for name in BUILT_IN if isinstance(KINDS[name], Property))
OUTSIDE_CODE = tuple(name for name in BUILT_IN if KINDS[name].runs_user_code)
