"""Goes into a site's standard library, where Python runs it before anything else is imported.

Pyodide puts the learner's folder first on the path, and each look there is a slow request to the
page. The kernel imports hundreds of modules as it starts, so that folder must come last.
"""

import sys


class LearnersFolderLast:
    """A finder that finds nothing. It is our only turn between Pyodide's change and the imports."""

    @staticmethod
    def find_spec(*_: object) -> None:
        sys.path.sort(key=lambda folder: folder == "")


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, LearnersFolderLast)
