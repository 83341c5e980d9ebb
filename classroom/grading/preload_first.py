"""A fork server keeps all that it imports, so looking for garbage meanwhile is time lost."""

import gc

gc.disable()
