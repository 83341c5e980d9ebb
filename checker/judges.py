"""Makes the modules in notebooks/judges/ importable, as `checker.judges.NAME`.

They are lesson content, and so are kept with the lessons. Under this name they can be imported from
any folder, so a lesson that is copied into another course still finds them.
"""

from goldfish.support.paths import NOTEBOOKS

FOLDER = NOTEBOOKS / "judges"

__path__ = [str(FOLDER)]
